//! Commands, flags, exit codes and JSON fields. A later release may add to them.

use serde_json::{Value, json};

use crate::support::Repo;

const FLAGS: &[(&str, &str)] = &[
    ("install", "--task --pre-push --pre-receive --global"),
    ("uninstall", "--global"),
    ("doctor", ""),
    ("suggest", "--context --show-prompt --no-fallback --format"),
    ("commit", "--yes -y --context"),
    ("check", "--all --file --message --fix --strict --format"),
    ("explain", ""),
    ("import", "--force --stdout"),
    ("task start", ""),
    ("task stop", ""),
    ("task show", "--format"),
    ("task complete", "--state"),
    ("task message", "--state"),
    ("log", "--task --format"),
    ("verify", "--state --format"),
    ("completions", ""),
    ("man", ""),
    ("schema", ""),
    ("hook", ""),
    // Since `acd79da`.
    ("init", "--yes -y"),
    ("install", "--footer"),
    ("connect", "--model --global"),
    ("suggest", "--hint --type --scope --breaking --body"),
    ("commit", "--hint --type --scope --breaking --body"),
    ("check", "--title"),
    ("explain", "--for-agents"),
    ("task list", "--all --format"),
    ("log", "--all --untraced"),
    ("state show", "--format"),
    ("state diff", "--format"),
    ("state restore", ""),
    ("state push", ""),
    ("state fetch", ""),
];

#[track_caller]
pub fn assert_has_fields(document: &Value, expected: Value) {
    for (field, value) in expected.as_object().unwrap() {
        assert_eq!(document.get(field), Some(value), "{field} in {document}");
    }
}

#[test]
fn every_command_has_its_flags() {
    let repo = Repo::folder();
    for (command, flags) in FLAGS {
        let args: Vec<&str> = command.split(' ').chain(["-h"]).collect();
        let help = repo.pith(&args).ok().stdout;
        let words: Vec<&str> = help.split([' ', ',', '\n']).collect();
        for flag in flags.split_whitespace() {
            assert!(words.contains(&flag), "{command} {flag}");
        }
    }
}

#[test]
fn exit_codes() {
    let repo = Repo::hooked();
    repo.pith(&["check", "--message", "fix: a"]).exits(0);
    repo.pith(&["check", "--message", "Bad"]).exits(1);
    repo.pith(&["check", "no-such-revision"]).exits(2);
    repo.pith(&["suggest"]).exits(2);
    repo.pith(&["verify"]).exits(2);
    repo.pith(&["--no-such-flag"]).exits(2);
    repo.pith(&["hook", "prepare-commit-msg", "no-such-file"])
        .exits(0);
    repo.pith(&["doctor"]).exits(0);
    Repo::new().pith(&["doctor"]).exits(1);
}

#[test]
fn check_as_json() {
    let repo = Repo::new();
    repo.commit("chore: start").ok();
    repo.commit("fix: a stop.").ok();
    let report = repo
        .pith(&["check", "--all", "--format", "json"])
        .exits(1)
        .json();
    assert_has_fields(&report, json!({"checked": 2, "skipped": 0}));
    let problem = &report["problems"][0];
    let place = json!({"commit": repo.id("HEAD"), "rule": "subject-full-stop", "level": "error", "line": 1, "column": 12});
    assert_has_fields(problem, place);
    assert!(problem["message"].is_string());
    repo.pith(&["check", "--all", "--format", "junit"])
        .exits(1)
        .says("<failure type=\"subject-full-stop\"");
    repo.pith(&["check", "--all", "--format", "github"])
        .exits(1)
        .says("::error title=subject-full-stop::");
}

#[test]
fn suggest_as_json() {
    let repo = Repo::hooked();
    repo.stage("README.md", "# Uploader\n");
    let draft = repo.pith(&["suggest", "--format", "json"]).ok().json();
    let description = draft["description"].as_str().unwrap();
    let subject = format!("docs: {description}");
    assert_has_fields(
        &draft,
        json!({"subject": subject, "type": "docs", "scope": null, "source": "offline"}),
    );
    assert!(draft["alternatives"].is_array());
}

#[test]
fn the_trail_as_json() {
    let repo = Repo::hooked()
        .env("PITH_TASK_ID", "T-1")
        .env("PITH_STATE", r#"{"a":1}"#);
    repo.commit("fix: a").ok();
    let (commit, state) = (repo.id("HEAD"), r#"{"a":1}"#);
    assert_has_fields(
        &repo.pith(&["task", "show", "--format", "json"]).ok().json(),
        json!({"task_id": "T-1", "task_source": "PITH_TASK_ID", "snapshot": state, "state_source": "PITH_STATE"}),
    );
    assert_has_fields(
        &repo
            .pith(&["log", "--task", "T-1", "--format", "json"])
            .ok()
            .json()[0],
        json!({"commit": commit, "subject": "fix: a", "task_id": "T-1", "snapshot": state}),
    );
    let answer = repo
        .pith(&["verify", "--state", r#"{"a":2}"#, "--format", "json"])
        .exits(1)
        .json();
    assert_has_fields(
        &answer,
        json!({"commit": commit, "matches": false, "recorded": state, "present": r#"{"a":2}"#, "recorded_by": null}),
    );
    assert!(answer["message"].is_string());
}

#[test]
fn the_library_function() {
    assert_eq!(
        git_pith::task_message("T-1", None).unwrap(),
        "task: complete T-1\n\nTASK-ID: T-1\ndevs-state-snapshot: {}"
    );
}
