//! The flags of `check` and `import`, and the variables from which `check` finds a CI event's commits.

use serde_json::json;

use crate::interface::assert_has_fields;
use crate::support::Repo;

#[test]
fn a_message_is_read_from_a_file_or_standard_input_and_fixed() {
    let repo = Repo::new();
    let fixed = repo.pith(&["check", "--fix", "--message", "Fix:retry."]);
    assert_eq!(fixed.ok().stdout, "fix: retry\n");
    repo.write("message", "Fix:retry.\n# a comment\n");
    repo.pith(&["check", "--file", "message"]).exits(1);
    repo.pith(&["check", "--fix", "--file", "message"]).ok();
    assert_eq!(repo.read("message"), "fix: retry\n# a comment\n");
    repo.run("git", &["pith", "check", "--file", "-"], "Bad\n")
        .exits(1);
    repo.pith(&["check", "--file", "missing"]).exits(2);
}

#[test]
fn a_warning_fails_only_a_strict_check() {
    let repo = Repo::new();
    repo.write(".pith.toml", "[rules]\nsubject-full-stop = 'warn'");
    let args = ["check", "--format", "json", "--message", "fix: a stop."];
    assert_has_fields(
        &repo.pith(&args).ok().json()["problems"][0],
        json!({"commit": null, "rule": "subject-full-stop", "level": "warn"}),
    );
    repo.pith(&[&args[..], &["--strict"]].concat()).exits(1);
}

#[test]
fn a_title_is_judged_where_the_team_squashes() {
    let repo = Repo::new();
    repo.commit("chore: start").ok();
    repo.write(".pith.toml", "[check]\nmerge = 'squash'");
    repo.pith(&["check", "--title", "fix: a"]).ok();
    repo.pith(&["check", "--title", "Bad"]).exits(1);
}

#[test]
fn import_writes_a_policy_and_replaces_one_only_by_force() {
    let repo = Repo::new();
    let config = json!({"rules": {"type-enum": [2, "always", ["ship"]]}}).to_string();
    repo.write("config.json", &config);
    let printed = repo.pith(&["import", "config.json", "--stdout"]).ok();
    assert!(!repo.exists(".pith.toml"));
    repo.pith(&["import", "config.json"]).ok();
    assert_eq!(repo.read(".pith.toml").trim(), printed.stdout.trim());
    repo.pith(&["check", "--message", "ship: a"]).ok();
    repo.pith(&["check", "--message", "fix: a"]).exits(1);
    repo.pith(&["import", "config.json"]).exits(2);
    repo.run("git", &["pith", "import", "-", "--force"], &config)
        .ok();
}

#[test]
fn a_job_checks_the_commits_of_its_event() {
    let origin = Repo::new();
    origin.commit("old and bad").ok();
    let base = origin.id("HEAD");
    origin.git(&["switch", "--create", "topic"]).ok();
    origin.commit("new and bad").ok();
    origin.commit("fix: tip").ok();
    let tip = origin.id("HEAD");
    origin.sh("git switch main; git clone . ../ci; git -C ../ci switch --detach origin/topic");
    let event = json!({
        "ref": "refs/heads/topic", "before": base, "after": tip, "repository": {"default_branch": "main"},
    });
    origin.write("../event.json", event.to_string());
    let github = [
        ("GITHUB_ACTIONS", "true"),
        ("GITHUB_EVENT_NAME", "push"),
        ("GITHUB_EVENT_PATH", "../event.json"),
    ];
    let gitlab = [
        ("GITLAB_CI", "true"),
        ("CI_DEFAULT_BRANCH", "main"),
        ("CI_COMMIT_BRANCH", "topic"),
        ("CI_COMMIT_BEFORE_SHA", &base),
        ("CI_COMMIT_SHA", &tip),
    ];
    for variables in [&github[..], &gitlab, &[("CI", "true")]] {
        let mut job = origin.at("../ci");
        for (name, value) in variables {
            job = job.env(name, value);
        }
        let report = job.pith(&["check", "--format", "json"]).exits(1).json();
        assert_eq!(report["checked"], 2, "{variables:?}");
    }
}
