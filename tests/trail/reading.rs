use serde_json::json;

use crate::support::Repo;

fn commit(repo: &Repo, subject: &str, id: &str, snapshot: &str) -> String {
    repo.commit(&format!(
        "{subject}\n\nTASK-ID: {id}\ndevs-state-snapshot: {snapshot}"
    ))
    .ok();
    repo.id("HEAD")
}

#[test]
fn log_lists_whole_ids_newest_first() {
    let date = "2026-03-01T12:00:00+01:00";
    let (repo, author) = (
        Repo::new().env("GIT_AUTHOR_DATE", date),
        "Tess <tess@example.com>",
    );
    assert_eq!(
        repo.pith(&["log", "--format", "json"]).ok().json(),
        json!([])
    );
    let first = commit(&repo, "task: complete t.1", "t.1", r#"{"projects":3}"#);
    let longer = commit(&repo, "fix: b", "t.10", "{}");
    repo.commit("fix: mention TASK-ID: t.1\n\nabout t.1").ok();
    let last = commit(&repo, "fix: \x1b[2Jc", "t.1", "abc");
    let expected = json!([
        {"commit": last, "subject": "fix: \x1b[2Jc", "task_id": "t.1", "snapshot": "abc", "author": author, "date": date},
        {"commit": first, "subject": "task: complete t.1", "task_id": "t.1", "snapshot": r#"{"projects":3}"#, "author": author, "date": date},
    ]);
    assert_eq!(
        repo.pith(&["log", "--task", "t.1", "--format", "json"])
            .quiet()
            .json(),
        expected
    );
    let table = format!(
        "COMMIT      TASK  STATE  SUBJECT\n{}  t.1   abc    fix: \u{fffd}[2Jc\n{}  t.10  {{}}     fix: b\n",
        &last[..10],
        &longer[..10]
    );
    assert_eq!(repo.pith(&["log", "HEAD~3..HEAD"]).quiet().stdout, table);
    repo.pith(&["log", "--task", "t"])
        .ok()
        .says("No commit belongs to t");
    repo.pith(&["log", "nowhere"])
        .exits(2)
        .says("unknown revision");
}

#[test]
fn log_finds_footers_that_a_squash_left_in_mid_message() {
    let repo = Repo::new();
    let message = "feat: all (#3)\n\n* fix: a\n\nTASK-ID: a\ndevs-state-snapshot: one\n\n    TASK-ID: b\n    devs-state-snapshot: two\n\nthe end";
    repo.commit(message).ok();
    for (id, snapshot) in [("a", "one"), ("b", "two")] {
        assert_eq!(
            repo.pith(&["log", "--task", id, "--format", "json"]).json()[0]["snapshot"],
            snapshot
        );
    }
    repo.pith(&["verify", "--state", r#"{"hash":"two"}"#]).ok();
}

#[test]
fn verify_says_yes_no_or_cannot_tell() {
    let repo = Repo::new();
    commit(&repo, "fix: oldest", "t", r#"{"n":1}"#);
    let newest = commit(&repo, "fix: one", "t", r#"{"n":1}"#);
    commit(&repo, "fix: two", "t", r#"{"n":2}"#);
    let one = repo.env("PITH_STATE", r#"{"n": 1}"#);
    one.pith(&["verify", "HEAD~"]).ok().says("Yes");
    one.pith(&["verify"])
        .exits(1)
        .says(&format!("{} fix: one", &newest[..10]));
    let answer = one.pith(&["verify", "--format", "json"]).exits(1).json();
    assert_eq!(
        (&answer["matches"], &answer["recorded_by"]),
        (&json!(false), &json!(newest))
    );
    one.pith(&["verify", "--state", "{}"])
        .exits(1)
        .says("No commit here");
    repo.pith(&["verify"]).exits(2).says("no present state");
    repo.commit("fix: no footer").ok();
    one.pith(&["verify"]).exits(2).says("recorded no state");
}

#[test]
fn a_cut_snapshot_can_only_be_told_apart() {
    let repo = Repo::hooked();
    let state = |start: &str| {
        repo.env(
            "PITH_STATE",
            format!(r#"{{"k":"{start}{}"}}"#, "x".repeat(1000)),
        )
    };
    state("a").commit("fix: a").ok();
    state("a").pith(&["verify"]).exits(2).says("first 900");
    state("b").pith(&["verify"]).exits(1);
}

#[test]
fn a_database_is_compared_in_the_form_that_devs_recorded() {
    let repo = Repo::new();
    repo.write(".devs/.keep", "");
    let database = rusqlite::Connection::open(repo.dir.join(".devs/state.sqlite")).unwrap();
    database
        .execute_batch("CREATE TABLE projects(a); INSERT INTO projects VALUES (1)")
        .unwrap();
    commit(
        &repo,
        "task: complete t",
        "t",
        r#"{"projects":1,"requirements":0}"#,
    );
    repo.pith(&["verify"]).ok();
    commit(&repo, "task: complete t", "t", "0123abcd");
    repo.pith(&["verify"]).exits(2).says("another program");
}
