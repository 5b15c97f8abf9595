//! A team that squashes its pull requests.

use serde_json::json;

use crate::support::{Repo, Run};
use crate::{commit_all, rules_in};

/// A clone of a repository that squashes, on a branch with these commits.
fn branch_with(messages: &[&str], rules: &str) -> Repo {
    let repo = Repo::new();
    repo.stage(
        ".pith.toml",
        format!("[check]\nmerge = 'squash'\n[rules]\n{rules}"),
    );
    commit_all(&repo, &["chore: start"]);
    repo.sh("git clone -q --bare . ../origin; git remote add origin ../origin; git fetch -q; git switch -qc topic");
    commit_all(&repo, messages);
    repo
}

fn pull_request(repo: &Repo, title: &str, branch: &str, squash_title: &str) -> Run {
    let event = json!({"pull_request": {
        "title": title,
        "base": {"sha": repo.id("main"), "ref": "main", "repo": {"squash_merge_commit_title": squash_title}},
        "head": {"sha": repo.id("HEAD"), "ref": branch},
    }});
    repo.write("../event.json", event.to_string());
    repo.env("GITHUB_ACTIONS", "true")
        .env("GITHUB_EVENT_NAME", "pull_request")
        .env("GITHUB_EVENT_PATH", "../event.json")
        .pith(&["check", "--format", "json"])
}

#[test]
fn only_a_push_to_the_default_branch_is_judged() {
    let repo = branch_with(&["wip"], "");
    let push = |branch: &str| {
        repo.env("GITLAB_CI", "true")
            .env("CI_DEFAULT_BRANCH", "main")
            .env("CI_COMMIT_BRANCH", branch)
            .pith(&["check"])
    };
    push("topic").ok().says("not judged");
    push("main").exits(1);
}

#[test]
fn a_commit_cannot_reach_the_default_branch_by_way_of_another() {
    for (side, flag) in [(".", "--pre-push"), ("../origin", "--pre-receive")] {
        let repo = branch_with(&["wip"], "");
        repo.at(side).pith(&["install", flag]).ok();
        repo.git(&["push", "origin", "topic"])
            .ok()
            .says("not judged");
        repo.git(&["push", "origin", "topic:main"])
            .exits(1)
            .says("refused the push");
    }
}

#[test]
fn a_lone_commit_is_judged_where_github_will_use_its_subject() {
    let repo = branch_with(&["wip"], "");
    pull_request(&repo, "fix: a", "topic", "PR_TITLE").ok();
    pull_request(&repo, "fix: a", "topic", "COMMIT_OR_PR_TITLE").exits(1);
    repo.sh("git switch -q main; git commit -q --allow-empty -m 'fix: b'; git switch -q topic; git merge -q --no-edit main");
    pull_request(&repo, "fix: a", "topic", "COMMIT_OR_PR_TITLE").exits(1);
    commit_all(&repo, &["more wip"]);
    pull_request(&repo, "fix: a", "topic", "COMMIT_OR_PR_TITLE").ok();
}

#[test]
fn a_pull_request_needs_a_task_id_somewhere() {
    let policy = "task-id-required = 'error'\n[task]\nissue-numbers = true";
    let repo = branch_with(&["wip\n\nTASK-ID: untracked"], policy);
    let broken = |title, branch| rules_in(&pull_request(&repo, title, branch, "PR_TITLE"));
    assert_eq!(
        broken("fix: read UTF-8 3 times", "topic"),
        ["task-id-required"]
    );
    assert_eq!(broken("fix: a, as in #3", "topic"), [""; 0]);
    assert_eq!(broken("fix: a (ENG-12)", "topic"), [""; 0]);
    assert_eq!(broken("fix: a", "ENG-12-retry"), [""; 0]);
    commit_all(&repo, &["wip\n\nTASK-ID: ENG-12", "more wip"]);
    assert_eq!(broken("fix: a", "topic"), [""; 0]);
}

#[test]
fn without_a_title_the_commits_are_judged() {
    let repo = branch_with(&["wip"], "")
        .env("CIRCLECI", "true")
        .env("CIRCLE_PULL_REQUEST", "pull/1");
    repo.pith(&["check"]).exits(1).says("--title");
    repo.pith(&["check", "--title", "fix: a"]).ok();
    repo.pith(&["check", "--title", "Bad"]).exits(1);
}

#[test]
fn an_id_may_stand_in_quotes_or_in_a_commits_subject() {
    let repo = branch_with(&["wip"], "task-id-required = 'error'");
    pull_request(&repo, "fix: a", "topic", "PR_TITLE").exits(1);
    pull_request(&repo, "fix: a, for `ENG-12`", "topic", "PR_TITLE").ok();
    commit_all(&repo, &["[ENG-12] more wip"]);
    pull_request(&repo, "fix: a", "topic", "PR_TITLE").ok();
}

#[test]
fn on_any_other_service_only_a_branch_of_the_remote_goes_unjudged() {
    let repo = branch_with(&["wip"], "").env("CI", "true");
    repo.pith(&["check"]).exits(1);
    repo.git(&["push", "-q", "origin", "topic"]).ok();
    repo.pith(&["check"]).ok().says("not judged");
    repo.git(&["switch", "-qC", "main"]).ok();
    repo.pith(&["check"]).exits(1);
}

#[test]
fn a_title_that_is_not_checked_gets_a_warning() {
    let repo = Repo::new();
    commit_all(&repo, &["fix: a"]);
    repo.pith(&["check", "--title", "Bad"])
        .ok()
        .says("--title is not checked");
}
