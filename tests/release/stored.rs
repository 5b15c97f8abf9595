//! Footer 1, state hash 1, `.pith.toml` 1, started task 1 and saved message 1.

use serde_json::json;

use crate::support::Repo;

const DATABASE: &str = "CREATE TABLE t(a, b);
INSERT INTO t VALUES (1, 1.0), ('1', x'31'), (NULL, 'é'), (-2, '');
CREATE TABLE empty(x);
CREATE INDEX i ON t(a);";
const DATABASE_HASH: &str =
    "sha256:6ff034234155304e48ab2c8cf64f91d2c53d02e32e2985b6a6e618bcb70534a3";

/// The task and the snapshot of each row that `log` gives for one commit with this message.
fn read_back(message: &str) -> Vec<(String, String)> {
    let repo = Repo::new();
    repo.commit(message).ok();
    let rows = repo.pith(&["log", "--format", "json"]).ok().json();
    let text = |value: &serde_json::Value| value.as_str().unwrap().to_owned();
    rows.as_array()
        .unwrap()
        .iter()
        .map(|row| (text(&row["task_id"]), text(&row["snapshot"])))
        .collect()
}

#[test]
fn footers_are_read_back() {
    let cut = format!("{}...", "a".repeat(900));
    for snapshot in [
        "{}",
        r#"{"projects":3,"requirements":42}"#,
        DATABASE_HASH,
        "any hash",
        &cut,
    ] {
        let message =
            format!("fix: a\n\nTASK-ID: phase_1.task-042\ndevs-state-snapshot: {snapshot}");
        assert_eq!(
            read_back(&message),
            [("phase_1.task-042".into(), snapshot.into())]
        );
        Repo::new().pith(&["check", "--message", &message]).ok();
    }
    assert_eq!(
        read_back("fix: a\n\ndevs-state-snapshot: {\"a\":1}"),
        [(String::new(), "{\"a\":1}".into())]
    );
    assert_eq!(
        read_back(
            "fix: a\n\nSigned-off-by: T <t@example.com>\nTASK-ID: é#1\ndevs-state-snapshot: {}"
        ),
        [("é#1".into(), "{}".into())]
    );
}

#[test]
fn footers_that_a_squash_repeats_are_read_back() {
    let both = [
        ("A-1".to_owned(), "one".to_owned()),
        ("B-2".to_owned(), "two".to_owned()),
    ];
    let by_a_forge = "fix: a (#1)\n\n* fix: a\n\nTASK-ID: A-1\ndevs-state-snapshot: one\n\n\
                      * fix: b\n\nTASK-ID: B-2\ndevs-state-snapshot: two\n\n---------\n\nCo-authored-by: T <t@example.com>";
    assert_eq!(read_back(by_a_forge), both);
    let entry = |id: &str, snapshot: &str| {
        format!(
            "commit {}\nAuthor: T <t@example.com>\nDate:   Thu Jan 1 00:00:00 2026 +0000\n\n    \
             fix: a\n\n    TASK-ID: {id}\n    devs-state-snapshot: {snapshot}\n",
            "1".repeat(40)
        )
    };
    let by_git = format!(
        "Squashed commit of the following:\n\n{}\n{}",
        entry("A-1", "one"),
        entry("B-2", "two")
    );
    assert_eq!(read_back(&by_git), both);
}

#[test]
fn a_repository_with_no_new_setting_gets_the_same_footers() {
    let repo = Repo::hooked();
    repo.commit("fix: no task").ok();
    assert_eq!(repo.message(), "fix: no task\n");
    repo.env("PITH_STATE", r#"{"b": 1.0, "a": [2]}"#)
        .commit("fix: a state")
        .ok();
    assert_eq!(
        repo.message(),
        "fix: a state\n\ndevs-state-snapshot: {\"b\":1,\"a\":[2]}\n"
    );
    repo.git(&["switch", "--create", "feature/PROJ-12-retry"])
        .ok();
    repo.commit("fix: a task").ok();
    assert_eq!(
        repo.message(),
        "fix: a task\n\nTASK-ID: PROJ-12\ndevs-state-snapshot: {}\n"
    );
}

#[test]
fn recorded_states_still_verify() {
    let repo = Repo::new();
    repo.write(".devs/.keep", "");
    rusqlite::Connection::open(repo.dir.join(".devs/state.sqlite"))
        .unwrap()
        .execute_batch(DATABASE)
        .unwrap();
    repo.write("state.txt", "abc");
    repo.write("state.json", "{\"b\": 1.0,\n \"a\": \"x\"}");
    for (policy, snapshot) in [
        ("", DATABASE_HASH),
        (
            "[state]\nform = 'summary'",
            r#"{"projects":0,"requirements":0}"#,
        ),
        (
            "[state]\nfile = 'state.txt'",
            "sha256:ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad",
        ),
        ("[state]\nfile = 'state.json'", r#"{"b":1,"a":"x"}"#),
    ] {
        repo.write(".pith.toml", policy);
        repo.commit(&format!(
            "fix: a\n\nTASK-ID: T-1\ndevs-state-snapshot: {snapshot}"
        ))
        .ok();
        repo.pith(&["verify"]).ok();
        repo.pith(&["task", "message", "T-1"])
            .ok()
            .says(&format!("devs-state-snapshot: {snapshot}\n"));
    }
}

#[test]
fn started_tasks_are_found() {
    let repo = Repo::hooked();
    repo.config("branch.main.pithtask", "on-branch");
    repo.commit("fix: a").ok();
    assert_eq!(
        repo.trailers(),
        "TASK-ID: on-branch\ndevs-state-snapshot: {}"
    );
    repo.pith(&["task", "stop"]).ok().says("on-branch");

    repo.git(&["switch", "--detach"]).ok();
    repo.write(".git/pith-task", "detached\n");
    repo.commit("fix: b").ok();
    assert_eq!(
        repo.trailers(),
        "TASK-ID: detached\ndevs-state-snapshot: {}"
    );
    repo.pith(&["task", "stop"]).ok().says("detached");
}

#[test]
fn a_saved_message_is_reopened() {
    for (source, command) in [("", &["commit"][..]), ("commit", &["commit", "--amend"])] {
        let repo = Repo::hooked();
        repo.write(".git/pith-message", "Bad words\n\nA long body.\n");
        repo.write(
            ".git/pith-message.origin",
            format!("{} {source}", repo.id("HEAD")),
        );
        repo.stage_anything();
        repo.git_typing(command, "fix: good words").ok();
        assert!(
            repo.seen().starts_with("Bad words\n\nA long body.\n"),
            "{}",
            repo.seen()
        );
        assert_eq!(repo.message(), "fix: good words\n\nA long body.\n");
    }
}

#[test]
fn a_policy_with_every_key_and_rule_loads_and_holds() {
    let repo = Repo::hooked();
    repo.write(".pith.toml", include_str!("pith.toml"));
    repo.write("state/now.json", r#"{"step": 1}"#);
    let footer = "\n\nRefs: #1\nSigned-off-by: T <t@example.com>";
    repo.commit(&format!("fix(api): retry the upload\n\nIt failed.{footer}"))
        .quiet();
    assert!(
        repo.trailers()
            .ends_with("TASK-ID: general\ndevs-state-snapshot: {\"step\":1}")
    );
    repo.commit(&format!(
        "docs(api): retry the upload\n\nIt failed.{footer}"
    ))
    .exits(1)
    .says("type-enum");
    repo.commit("Release 1.0").ok();
    repo.git(&["switch", "--create", "issue/77"]).ok();
    assert_eq!(
        repo.pith(&["task", "show", "--format", "json"]).json()["task_id"],
        json!("77")
    );
    repo.stage_code();
    assert_eq!(repo.pith(&["suggest"]).ok().stdout, "task: complete 77\n");
}
