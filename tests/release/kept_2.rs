//! Kept state 2 and state hash 2. The hash is worked out from `docs/state-hash.md`.

use crate::support::Repo;

const HASH_2: &str = "8c0927d437c8f91d65c8018113af15d92be7f383b31796c88168e7f09b988e52";

fn keeping() -> Repo {
    let repo = Repo::hooked();
    repo.write(".pith.toml", "[state]\nkeep = true\n");
    repo
}

fn manifest(repo: &Repo, key: &str) -> String {
    let name = format!("refs/pith/states/{key}:manifest.json");
    repo.git(&["cat-file", "blob", &name]).ok().stdout
}

#[test]
fn a_database_that_differs_only_in_a_counter_is_kept_under_hash_2() {
    let repo = keeping();
    repo.write(".devs/state.sqlite", "");
    let database = rusqlite::Connection::open(repo.dir.join(".devs/state.sqlite")).unwrap();
    for change in [
        "CREATE TABLE t(a, b); INSERT INTO t VALUES (1, 1.0), ('1', x'31'), (NULL, 'é'), (-2, '');
         CREATE TABLE empty(x); CREATE INDEX i ON t(a); PRAGMA user_version = 1",
        "PRAGMA user_version = 0",
    ] {
        database.execute_batch(change).unwrap();
        repo.commit("fix: a").quiet();
    }
    assert!(repo.message().ends_with(&format!("sha256:{HASH_2}\n")));
    assert_eq!(
        manifest(&repo, HASH_2),
        r#"{"format":2,"kind":"database","database":{"ignore":[],"user_version":0,"application_id":0,"tables":[{"name":"empty","columns":["x"],"key":[],"sequence":null},{"name":"t","columns":["a","b"],"key":[],"sequence":null}]}}"#
    );
    repo.pith(&["state", "restore", "HEAD", "copy"]).quiet();
    repo.pith(&["verify"]).ok();
}

#[test]
fn json_is_kept_with_a_hash_that_is_no_string() {
    let repo = keeping().env("PITH_STATE", r#"{"hash": 7}"#);
    repo.commit("fix: a").quiet();
    assert!(
        repo.message()
            .ends_with("devs-state-snapshot: {\"hash\":7}\n")
    );
    let key = "59041faec06ba6fb445b86777ca739cb79c465f178c0628c0cde034788a23f08";
    assert_eq!(manifest(&repo, key), r#"{"format":2,"kind":"json"}"#);
    repo.pith(&["state", "restore", "HEAD", "copy"]).quiet();
    assert_eq!(repo.read("copy"), r#"{"hash": 7}"#);
}
