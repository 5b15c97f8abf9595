//! The `state` commands and `verify`, with their JSON and their exit codes.

use serde_json::json;

use crate::interface::assert_has_fields;
use crate::support::Repo;

/// Two commits, each of which kept this file with its own content.
fn kept_twice(file: &str, contents: [&str; 2]) -> Repo {
    let repo = Repo::hooked();
    let policy = format!("[state]\nkeep = true\nfile = '{file}'");
    repo.write(".pith.toml", policy);
    for content in contents {
        repo.write(file, content);
        repo.commit("fix: a").ok();
    }
    repo
}

#[test]
fn json_is_shown_compared_and_restored() {
    let repo = kept_twice("state.json", [r#"{ "step": 1 }"#, r#"{"step":2,"z":3}"#]);
    let shown = repo.pith(&["state", "show", "HEAD~", "--format", "json"]);
    assert_eq!(shown.ok().json(), json!({"step": 1}));
    for revisions in [&["HEAD~", "HEAD"][..], &["HEAD~..HEAD"], &["HEAD~"]] {
        let args = [&["state", "diff", "--format", "json"], revisions].concat();
        assert_eq!(
            repo.pith(&args).exits(1).json(),
            json!([{"key": "step", "old": 1, "new": 2}, {"key": "z", "new": 3}])
        );
    }
    repo.pith(&["state", "diff", "HEAD"]).ok();
    repo.pith(&["state", "restore", "HEAD~", "copy"]).ok();
    repo.pith(&["state", "restore", "HEAD", "copy"]).exits(2);
    assert_eq!(repo.read("copy"), r#"{ "step": 1 }"#);
    repo.pith(&["state", "show", "HEAD~2"]).exits(2);
}

#[test]
fn a_plain_file_is_shown_as_it_is_and_compared_by_line() {
    let repo = kept_twice("state.txt", ["one\n", "two\n"]);
    assert_eq!(repo.pith(&["state", "show"]).ok().stdout, "two\n");
    repo.pith(&["state", "show", "--format", "json"]).exits(2);
    let diff = repo.pith(&["state", "diff", "HEAD~", "HEAD", "--format", "json"]);
    let lines = diff.exits(1).json();
    for line in ["-one", "+two"] {
        assert!(lines.as_array().unwrap().contains(&json!({"line": line})));
    }
}

#[test]
fn a_database_is_shown_and_compared_by_row() {
    let repo = Repo::hooked();
    repo.write(".pith.toml", "[state]\nkeep = true");
    repo.write(".devs/state.sqlite", "");
    let database = rusqlite::Connection::open(repo.dir.join(".devs/state.sqlite")).unwrap();
    for change in [
        "CREATE TABLE t(id INTEGER PRIMARY KEY, a); INSERT INTO t VALUES (1, x'31')",
        "UPDATE t SET a = 'b'; INSERT INTO t VALUES (2, NULL)",
    ] {
        database.execute_batch(change).unwrap();
        repo.commit("fix: a").ok();
    }
    let first = json!({"id": 1, "a": {"hex": "31"}});
    let shown = repo.pith(&["state", "show", "HEAD~", "--format", "json"]);
    assert_eq!(shown.ok().json(), json!({"t": [first]}));
    let diff = repo.pith(&["state", "diff", "HEAD~", "HEAD", "--format", "json"]);
    assert_eq!(
        diff.exits(1).json(),
        json!([
            {"table": "t", "old": first, "new": {"id": 1, "a": "b"}},
            {"table": "t", "old": null, "new": {"id": 2, "a": null}},
        ])
    );
}

#[test]
fn states_travel_only_by_their_own_commands() {
    let repo = kept_twice("state.json", [r#"{"step":1}"#, r#"{"step":2}"#]);
    repo.sh("git init --bare ../remote; git remote add origin ../remote; git push -u origin main");
    let refs = repo.git(&["ls-remote", "origin", "refs/pith/*"]).ok();
    assert_eq!(refs.stdout, "");
    repo.pith(&["state", "push"]).ok();
    repo.sh("git clone ../remote ../clone");
    let clone = repo.at("../clone");
    clone.pith(&["state", "show"]).exits(2);
    clone.pith(&["state", "fetch", "origin"]).ok();
    let shown = clone.pith(&["state", "show", "HEAD~", "--format", "json"]);
    assert_eq!(shown.ok().json(), json!({"step": 1}));
}

#[test]
fn verify_names_the_commit_that_recorded_the_present_state() {
    let repo = kept_twice("state.json", [r#"{"step":1}"#, r#"{"step":2}"#]);
    let verify = |revision| repo.pith(&["verify", revision, "--format", "json"]);
    assert_has_fields(&verify("HEAD").ok().json(), json!({"matches": true}));
    assert_has_fields(
        &verify("HEAD~").exits(1).json(),
        json!({"matches": false, "recorded_by": repo.id("HEAD")}),
    );
    assert_has_fields(
        &verify("HEAD~2").exits(2).json(),
        json!({"matches": null, "recorded": null}),
    );
}

#[test]
fn the_task_in_progress_gives_the_id() {
    let repo = Repo::hooked();
    repo.write(".devs/state.sqlite", "");
    rusqlite::Connection::open(repo.dir.join(".devs/state.sqlite"))
        .unwrap()
        .execute_batch(
            "CREATE TABLE tasks(id, status); INSERT INTO tasks VALUES ('T-1', 'done'), ('T-2', 'in_progress')",
        )
        .unwrap();
    repo.commit("fix: a").ok();
    assert!(repo.trailers().starts_with("TASK-ID: T-2\n"));
}
