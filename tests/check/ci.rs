use serde_json::{Value, json};

use crate::commit_all;
use crate::support::{Repo, Run};

const ZEROS: &str = "0000000000000000000000000000000000000000";
const GONE: &str = "1111111111111111111111111111111111111111";

/// A CI checkout of `topic`: `main` is an old bad commit and `base`; `topic` adds `bad` and `tip`.
struct Checkout {
    repo: Repo,
    base: String,
    bad: String,
    tip: String,
}

fn checkout(clone_flags: &str) -> Checkout {
    let origin = Repo::new();
    let base = commit_all(&origin, &["old and bad", "fix: base"]);
    origin.git(&["switch", "-qc", "topic"]).ok();
    let (bad, tip) = (
        commit_all(&origin, &["new and bad"]),
        commit_all(&origin, &["fix: tip"]),
    );
    origin.sh(&format!(
        "git clone -q {clone_flags} \"file://$PWD\" ../ci; git -C ../ci switch -q --detach"
    ));
    Checkout {
        repo: origin.at("../ci"),
        base,
        bad,
        tip,
    }
}

fn github(repo: &Repo, name: &str, mut event: Value) -> Run {
    event["repository"] = json!({"default_branch": "main"});
    repo.write("../event.json", event.to_string());
    let repo = repo
        .env("GITHUB_ACTIONS", "true")
        .env("GITHUB_EVENT_NAME", name)
        .env("GITHUB_EVENT_PATH", "../event.json");
    repo.pith(&["check", "--format", "json"])
}

fn gitlab(repo: &Repo, variables: &[(&str, &str)]) -> Run {
    let start = repo
        .env("GITLAB_CI", "true")
        .env("CI_DEFAULT_BRANCH", "main");
    variables
        .iter()
        .fold(start, |repo, (name, value)| repo.env(name, value))
        .pith(&["check", "--format", "json"])
}

/// The exit code and how many commits were checked.
#[track_caller]
fn outcome(run: Run) -> (i32, u64) {
    (
        run.code,
        run.says("Checking ").json()["checked"].as_u64().unwrap(),
    )
}

#[test]
fn github_pushes() {
    let Checkout {
        repo,
        base,
        bad,
        tip,
    } = checkout("");
    let push = |reference: &str, before: &str, more: Value| {
        let mut event = json!({"ref": reference, "before": before, "after": tip});
        event
            .as_object_mut()
            .unwrap()
            .extend(more.as_object().unwrap().clone());
        outcome(github(&repo, "push", event))
    };
    assert_eq!(push("refs/heads/topic", &bad, json!({})), (0, 1));
    assert_eq!(push("refs/heads/topic", &base, json!({})), (1, 2));
    assert_eq!(
        push("refs/heads/topic", ZEROS, json!({"created": true})),
        (1, 2)
    );
    assert_eq!(
        push("refs/heads/topic", GONE, json!({"forced": true})),
        (1, 2)
    );
    assert_eq!(push("refs/tags/v1", ZEROS, json!({})), (1, 2));
    assert_eq!(push("refs/tags/v1", ZEROS, json!({"after": base})), (0, 0));
    assert_eq!(
        push(
            "refs/heads/topic",
            &tip,
            json!({"deleted": true, "after": ZEROS})
        ),
        (0, 0)
    );
    assert_eq!(
        push(
            "refs/heads/main",
            GONE,
            json!({"forced": true, "commits": [{"id": bad}, {"id": tip}]})
        ),
        (1, 2)
    );
    assert_eq!(
        push("refs/heads/main", ZEROS, json!({"commits": []})),
        (0, 1)
    );
}

#[test]
fn github_pull_requests_merge_queues_and_manual_runs() {
    let Checkout {
        repo, base, tip, ..
    } = checkout("");
    let request = |title: &str, login: &str| {
        let request = json!({"title": title, "user": {"login": login}, "base": {"sha": base, "ref": "main"}, "head": {"sha": tip}});
        outcome(github(
            &repo,
            "pull_request",
            json!({"pull_request": request}),
        ))
    };
    assert_eq!(request("fix: good", "a"), (1, 2));
    assert_eq!(
        outcome(github(
            &repo,
            "merge_group",
            json!({"merge_group": {"base_sha": base, "head_sha": tip}})
        )),
        (1, 2)
    );
    assert_eq!(
        outcome(github(&repo, "workflow_dispatch", json!({}))),
        (1, 2)
    );
    repo.write(".pith.toml", "[check]\nmerge = 'squash'\n");
    assert_eq!(
        [
            request("fix: good", "a"),
            request("Bad", "a"),
            request("Bad", "renovate[bot]")
        ],
        [(0, 1), (1, 1), (0, 0)]
    );
    let squashed = commit_all(
        &repo,
        &[&format!(
            "fix: all (#3)\n\n* {}",
            "a long line of the forge's ".repeat(50)
        )],
    );
    assert_eq!(
        outcome(github(
            &repo,
            "push",
            json!({"ref": "refs/heads/main", "before": tip, "after": squashed})
        )),
        (0, 1)
    );
}

#[test]
fn a_branch_that_merged_the_default_one_is_not_blamed_for_it() {
    let Checkout {
        repo, base, tip, ..
    } = checkout("");
    repo.git(&["switch", "-q", "--detach", &base]).ok();
    repo.git(&[
        "update-ref",
        "refs/remotes/origin/main",
        &commit_all(&repo, &["bad on main"]),
    ])
    .ok();
    repo.sh(&format!(
        "git switch -q --detach {tip}; git merge -q --no-edit origin/main"
    ));
    let after = commit_all(&repo, &["fix: after"]);
    assert_eq!(
        outcome(github(
            &repo,
            "push",
            json!({"ref": "refs/heads/topic", "before": tip, "after": after})
        )),
        (0, 1)
    );
}

#[test]
fn gitlab_branches_and_merge_requests() {
    let Checkout {
        repo,
        base,
        bad,
        tip,
    } = checkout("");
    let push = |branch, before| {
        outcome(gitlab(
            &repo,
            &[
                ("CI_COMMIT_SHA", &tip),
                ("CI_COMMIT_BRANCH", branch),
                ("CI_COMMIT_BEFORE_SHA", before),
            ],
        ))
    };
    assert_eq!(
        [
            push("topic", &bad),
            push("topic", ZEROS),
            push("topic", GONE),
            push("main", GONE)
        ],
        [(0, 1), (1, 2), (1, 2), (0, 1)]
    );
    let request = [
        ("CI_COMMIT_SHA", tip.as_str()),
        ("CI_MERGE_REQUEST_DIFF_BASE_SHA", &base),
        ("CI_MERGE_REQUEST_TITLE", "Draft: fix: a"),
    ];
    assert_eq!(outcome(gitlab(&repo, &request)), (1, 2));
    assert_eq!(
        outcome(gitlab(
            &repo,
            &[
                &request[..],
                &[("CI_MERGE_REQUEST_SOURCE_BRANCH_SHA", &bad)]
            ]
            .concat()
        )),
        (1, 1)
    );
    repo.write(".pith.toml", "[check]\nmerge = 'squash'\n");
    assert_eq!(outcome(gitlab(&repo, &request)), (0, 1));
}

#[test]
fn a_checkout_that_lacks_the_range_says_how_to_fetch_it() {
    let Checkout {
        repo, base, tip, ..
    } = checkout("--depth=1");
    for before in [base.as_str(), ZEROS] {
        github(
            &repo,
            "push",
            json!({"ref": "refs/heads/topic", "before": before, "after": tip}),
        )
        .exits(2)
        .says("fetch-depth: 0");
    }
    let Checkout { repo, tip, .. } = checkout("--single-branch");
    gitlab(
        &repo,
        &[("CI_COMMIT_SHA", &tip), ("CI_COMMIT_BRANCH", "topic")],
    )
    .exits(2)
    .says("git fetch origin main:");
}

#[test]
fn a_malformed_event_is_never_a_pass() {
    let Checkout { repo, .. } = checkout("");
    github(&repo, "pull_request", json!({}))
        .exits(2)
        .says("has no `pull_request.base.sha`");
    github(&repo, "push", json!({"after": "--all"}))
        .exits(2)
        .says("unknown revision");
    github(&repo, "push", json!({"after": ""})).exits(2);
    let repo = repo
        .env("GITHUB_ACTIONS", "true")
        .env("GITHUB_EVENT_NAME", "push");
    repo.pith(&["check"])
        .exits(2)
        .says("GITHUB_EVENT_PATH is not set");
    for content in ["{", "[]", "{}"] {
        repo.write("event", content);
        repo.env("GITHUB_EVENT_PATH", "event")
            .pith(&["check"])
            .exits(2)
            .says("malformed")
            .says("name the range yourself");
    }
}
