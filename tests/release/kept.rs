//! Kept state 1, and state hash 1 under `[state] ignore`. The bytes are written out from `docs/states.md`.

use crate::support::Repo;

const TABLE: &str = "CREATE TABLE t(a, b, secret NOT NULL)";
const POLICY: &str = "[state]\nkeep = true\nignore = ['logs', 't.secret']\n";
/// From the Python in `docs/state-hash.md`.
const DATABASE_KEY: &str = "93a6ea0d74895b510636faf7abde9fd7238e590f2374fbe560f127017cc76a8b";
const DATABASE_MANIFEST: &str = r#"{"format":1,"kind":"database","database":{"ignore":["logs","t.secret"],"user_version":3,"application_id":0,"tables":[{"name":"t","columns":["a","b"],"key":[],"sequence":null}]}}"#;

fn database_files() -> Vec<(&'static str, Vec<u8>)> {
    let schema = [
        b"T\0\0\0\0\0\0\0\x05tableT\0\0\0\0\0\0\0\x01tT\0\0\0\0\0\0\0\x25",
        TABLE.as_bytes(),
        b"T\0\0\0\0\0\0\0\x01t\n",
    ];
    let rows = b"I\xff\xff\xff\xff\xff\xff\xff\xfeR\x3f\xf0\0\0\0\0\0\0\n\
                 T\0\0\0\0\0\0\0\x02\xc3\xa9N\n\
                 B\0\0\0\0\0\0\0\x01\x31N\n";
    let rowids =
        b"I\0\0\0\0\0\0\0\x01I\0\0\0\0\0\0\0\x02\nI\0\0\0\0\0\0\0\x07I\0\0\0\0\0\0\0\x07\n";
    vec![
        ("manifest.json", DATABASE_MANIFEST.into()),
        ("rowids-0/00000000", rowids.into()),
        ("rows-0/00000000", rows.into()),
        ("schema/00000000", schema.concat()),
    ]
}

/// Builds a tree with git alone, and returns its id.
fn tree_of(repo: &Repo, files: &[(&str, Vec<u8>)]) -> String {
    let repo = repo.env("GIT_INDEX_FILE", repo.home().join("index"));
    for (path, bytes) in files {
        let blob = repo
            .run("git", &["hash-object", "-w", "--stdin"], bytes)
            .ok();
        let entry = format!("100644,{},{path}", blob.stdout.trim());
        repo.git(&["update-index", "--add", "--cacheinfo", &entry])
            .ok();
    }
    repo.git(&["write-tree"]).ok().stdout.trim().to_owned()
}

/// A repository whose HEAD recorded `snapshot`, with these files kept under `key`.
fn stored(snapshot: &str, key: &str, files: &[(&str, Vec<u8>)]) -> Repo {
    let repo = Repo::new();
    repo.commit(&format!("fix: a\n\ndevs-state-snapshot: {snapshot}"))
        .ok();
    let name = format!("refs/pith/states/{key}");
    repo.git(&["update-ref", &name, &tree_of(&repo, files)])
        .ok();
    repo
}

#[test]
fn a_kept_database_is_restored() {
    let repo = stored(
        &format!("sha256:{DATABASE_KEY}"),
        DATABASE_KEY,
        &database_files(),
    );
    repo.pith(&["state", "restore", "HEAD", "copy"]).quiet();
    let copy = rusqlite::Connection::open(repo.dir.join("copy")).unwrap();
    let query = "SELECT group_concat(rowid || ':' || quote(a) || ',' || quote(b), ' ') FROM t";
    let rows: String = copy.query_row(query, [], |row| row.get(0)).unwrap();
    assert_eq!(rows, "1:-2,1.0 2:'é',NULL 7:X'31',NULL");
}

#[test]
fn a_database_is_kept_as_those_bytes() {
    let repo = Repo::hooked();
    repo.write(".pith.toml", POLICY);
    repo.write(".devs/state.sqlite", "");
    let database = rusqlite::Connection::open(repo.dir.join(".devs/state.sqlite")).unwrap();
    database
        .execute_batch(&format!(
            "PRAGMA user_version = 3; {TABLE}; CREATE TABLE logs(line UNIQUE);
             INSERT INTO t(rowid, a, b, secret) VALUES (1, -2, 1.0, 1), (2, 'é', NULL, 2), (7, x'31', NULL, 3)"
        ))
        .unwrap();
    repo.commit("fix: a").quiet();
    assert_eq!(
        repo.id(&format!("refs/pith/states/{DATABASE_KEY}")),
        tree_of(&repo, &database_files())
    );
}

#[test]
fn kept_json_and_plain_files_are_restored_wherever_they_were_cut() {
    // The SHA-256 of `abc`, which is the JSON's `hash` and the plain file's content.
    let key = "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad";
    for (kind, snapshot, content) in [
        ("json", "abc", r#"{ "hash": "abc", "n": 1 }"#),
        ("file", &format!("sha256:{key}"), "abc"),
    ] {
        let files = [
            (
                "manifest.json",
                format!(r#"{{"format":1,"kind":"{kind}"}}"#).into(),
            ),
            ("content/00000000", content[..2].into()),
            ("content/00000001", content[2..].into()),
        ];
        let repo = stored(snapshot, key, &files);
        repo.pith(&["state", "restore", "HEAD", "copy"]).quiet();
        assert_eq!(repo.read("copy"), content);
    }
}

#[test]
fn kept_json_with_no_hash_of_its_own_is_found_by_its_snapshot() {
    // The SHA-256 of `{"a":1}`.
    let key = "015abd7f5cc57a2dd94b7590f04ad8084273905ee33ec5cebeae62276a97f862";
    let files = [
        ("manifest.json", r#"{"format":1,"kind":"json"}"#.into()),
        ("content/00000000", r#"{ "a": 1.0 }"#.into()),
    ];
    for snapshot in [r#"{"a":1}"#, &format!("sha256:{key}")] {
        let repo = stored(snapshot, key, &files);
        repo.pith(&["state", "restore", "HEAD", "copy"]).quiet();
        assert_eq!(repo.read("copy"), r#"{ "a": 1.0 }"#);
    }
}

#[test]
fn a_kept_database_has_its_counters_and_versions() {
    let table = "CREATE TABLE t(id INTEGER PRIMARY KEY AUTOINCREMENT)";
    let key = "f68b90e1be712a5ac009c4b44252f5f9f892f722f31d137fe60636c0115fb1a9";
    let manifest = r#"{"format":1,"kind":"database","database":{"ignore":[],"user_version":3,"application_id":7,"tables":[{"name":"t","columns":["id"],"key":["id"],"sequence":8}]}}"#;
    let schema = [
        b"T\0\0\0\0\0\0\0\x05tableT\0\0\0\0\0\0\0\x01tT\0\0\0\0\0\0\0\x34",
        table.as_bytes(),
        b"T\0\0\0\0\0\0\0\x01t\n",
    ];
    let files = [
        ("manifest.json", manifest.into()),
        ("rows-0/00000000", b"I\0\0\0\0\0\0\0\x05\n".into()),
        ("schema/00000000", schema.concat()),
    ];
    let repo = stored(&format!("sha256:{key}"), key, &files);
    repo.pith(&["state", "restore", "HEAD", "copy"]).quiet();
    let copy = rusqlite::Connection::open(repo.dir.join("copy")).unwrap();
    let query = "SELECT concat_ws(' ', id, seq, user_version, application_id)
                 FROM t, sqlite_sequence, pragma_user_version, pragma_application_id";
    let values: String = copy.query_row(query, [], |row| row.get(0)).unwrap();
    assert_eq!(values, "5 8 3 7");
}
