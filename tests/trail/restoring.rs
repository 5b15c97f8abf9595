//! `git pith state restore`, on the schemas that real databases have.

use rusqlite::Connection;
use rusqlite::functions::FunctionFlags;

use crate::support::Repo;
use crate::{DATABASE, keeping, sql};

/// Commits, puts the restored database in the original's place, and checks it as `verify` and SQLite do.
/// Returns it with what `restore` warned of.
#[track_caller]
fn round_trip(repo: &Repo) -> (Connection, String) {
    repo.commit("fix: a").quiet();
    std::fs::remove_file(repo.dir.join(DATABASE)).unwrap();
    let warnings = repo
        .pith(&["state", "restore", "HEAD", DATABASE])
        .ok()
        .stderr;
    repo.pith(&["verify"]).ok();
    (Connection::open(repo.dir.join(DATABASE)).unwrap(), warnings)
}

#[track_caller]
fn restored(policy: &str, schema: &str) -> (Repo, Connection) {
    let repo = keeping(policy);
    sql(&repo, schema);
    let (database, warnings) = round_trip(&repo);
    assert_eq!(warnings, "");
    assert_eq!(answer(&database, "* FROM pragma_integrity_check"), "ok");
    assert_eq!(
        answer(&database, "count(*) FROM pragma_foreign_key_check"),
        "0"
    );
    (repo, database)
}

#[track_caller]
fn answer(database: &Connection, selection: &str) -> String {
    let query = format!("SELECT CAST((SELECT {selection}) AS TEXT)");
    database.query_row(&query, [], |row| row.get(0)).unwrap()
}

#[test]
fn unusual_tables_and_values_come_back() {
    let (_repo, database) = restored(
        "",
        r#"PRAGMA user_version = 7;
        CREATE TABLE "a ""b"(k TEXT, n INT, PRIMARY KEY (n DESC, k)) WITHOUT ROWID;
        INSERT INTO "a ""b" VALUES ('x', 1), ('y', 2);
        CREATE TABLE old(a REAL UNIQUE ON CONFLICT IGNORE, _rowid_ DEFAULT 'own', twice AS (a * 2) STORED, half AS (a / 2));
        INSERT INTO old(a) VALUES (1), (9e999), (NULL), (CAST(x'ff00fe' AS TEXT)), (zeroblob(700000));
        ALTER TABLE old RENAME TO renamed; ALTER TABLE renamed ADD COLUMN added NOT NULL DEFAULT 'later';
        CREATE INDEX partial ON renamed(lower(a)) WHERE a > 0;
        CREATE TABLE counted(id INTEGER PRIMARY KEY AUTOINCREMENT, parent REFERENCES renamed(a));
        INSERT INTO counted VALUES (3, 1), (9, NULL); DELETE FROM counted WHERE id = 9;"#,
    );
    assert_eq!(answer(&database, "twice FROM renamed WHERE a = 1"), "2.0");
    assert_eq!(answer(&database, "seq FROM sqlite_sequence"), "9");
    assert_eq!(answer(&database, "* FROM pragma_user_version"), "7");
}

#[test]
fn an_empty_database_and_a_utf16_one_come_back() {
    restored("", "");
    restored(
        "",
        "PRAGMA encoding = 'UTF-16'; CREATE TABLE é(a); INSERT INTO é VALUES ('😀')",
    );
}

#[test]
fn triggers_do_not_fire_and_still_work_afterwards() {
    let (_repo, database) = restored(
        "",
        "CREATE TABLE t(a); CREATE TABLE audit(a); CREATE VIEW v AS SELECT a FROM t;
         CREATE TRIGGER copy AFTER INSERT ON T BEGIN INSERT INTO audit VALUES (new.a); END;
         CREATE TRIGGER through INSTEAD OF INSERT ON v BEGIN INSERT INTO t VALUES (new.a); END;
         INSERT INTO v VALUES (1)",
    );
    database.execute_batch("INSERT INTO v VALUES (2)").unwrap();
    assert_eq!(answer(&database, "group_concat(a) FROM audit"), "1,2");
}

#[test]
fn virtual_tables_still_find_their_rows() {
    let (_repo, database) = restored(
        "",
        "CREATE TABLE docs(body); INSERT INTO docs VALUES ('gone'), ('red fox'), ('blue jay');
         DELETE FROM docs WHERE body = 'gone';
         CREATE VIRTUAL TABLE search USING fts5(body, content = docs);
         INSERT INTO search(search) VALUES ('rebuild');
         CREATE VIRTUAL TABLE older USING fts4(body); INSERT INTO older VALUES ('green owl');
         CREATE VIRTUAL TABLE boxes USING rtree(id, low, high); INSERT INTO boxes VALUES (5, 1, 2)",
    );
    assert_eq!(answer(&database, "body FROM search('fox')"), "red fox");
    assert_eq!(
        answer(&database, "body FROM older WHERE older MATCH 'owl'"),
        "green owl"
    );
    assert_eq!(answer(&database, "id FROM boxes WHERE low < 3"), "5");
}

#[test]
fn an_applications_own_extensions_give_a_warning() {
    let repo = keeping("");
    let original = sql(&repo, "");
    let flags = FunctionFlags::SQLITE_DETERMINISTIC;
    original
        .create_scalar_function("score", 1, flags, |_| Ok(1))
        .unwrap();
    original
        .create_collation("backwards", |a: &str, b: &str| b.cmp(a))
        .unwrap();
    original
        .execute_batch(
            "CREATE TABLE t(a TEXT COLLATE backwards PRIMARY KEY CHECK (score(a)), b AS (score(a)) NOT NULL) WITHOUT ROWID;
             CREATE INDEX by_score ON t(score(a)); INSERT INTO t VALUES ('a'), ('b');
             PRAGMA writable_schema = ON;
             INSERT INTO sqlite_master VALUES ('table', 'near', 'near', 0, 'CREATE VIRTUAL TABLE near USING vec0(a)')",
        )
        .unwrap();
    drop(original);
    let (_, warning) = round_trip(&repo);
    for word in ["`backwards`", "`score`", "REINDEX"] {
        assert!(warning.contains(word), "{warning}");
    }
}

#[test]
fn placeholders_meet_the_constraints_of_ignored_columns() {
    // Each definition comes with the value that the original has in row `n`.
    for (definition, value) in [
        ("TEXT", "'private'"),
        ("TEXT NOT NULL UNIQUE", "'private' || n"),
        (
            "BLOB NOT NULL UNIQUE CHECK (length(x) = 16)",
            "randomblob(16)",
        ),
        ("INTEGER PRIMARY KEY", "n * 5"),
        ("INTEGER NOT NULL UNIQUE CHECK (x > 1000)", "n + 5000"),
        ("REAL NOT NULL CHECK (x > 0 AND x < 1)", "0.25"),
        ("TEXT NOT NULL CHECK (x IN ('open', 'done'))", "'done'"),
        (
            "TEXT NOT NULL UNIQUE CHECK (length(x) = 40)",
            "printf('%040d', n + 9)",
        ),
        (
            "TEXT NOT NULL UNIQUE CHECK (x LIKE '%@%.org')",
            "n || '@b.org'",
        ),
        (
            "TEXT NOT NULL CHECK (json_type(x) = 'object')",
            "'{\"a\":1}'",
        ),
        ("TEXT CHECK (n < 2 OR x IS NOT NULL)", "'private'"),
        ("INTEGER NOT NULL CHECK (x >= n * n)", "99"),
        ("TEXT NOT NULL REFERENCES users", "'ann'"),
    ] {
        let (_repo, database) = restored(
            "ignore = ['t.x']",
            &format!(
                "CREATE TABLE users(name TEXT PRIMARY KEY); INSERT INTO users VALUES ('ann');
                 CREATE TABLE t(n INTEGER, x {definition}) STRICT;
                 INSERT INTO t SELECT n, {value} FROM (SELECT 1 AS n UNION SELECT 2 UNION SELECT 3)"
            ),
        );
        let leaked = answer(&database, "count(*) FROM t WHERE x LIKE 'private%'");
        assert_eq!(leaked, "0", "{definition}");
    }
}

#[test]
fn placeholders_are_found_for_several_columns_at_once() {
    let (_repo, database) = restored(
        "ignore = ['t.key', 't.started', 't.ended', 't.kind']",
        "CREATE TABLE t(key TEXT PRIMARY KEY, started INT NOT NULL, ended INT NOT NULL, kind TEXT NOT NULL,
           CONSTRAINT ordered CHECK (ended > started), CONSTRAINT known CHECK (kind IN ('a', 'b'))) WITHOUT ROWID;
         CREATE UNIQUE INDEX once ON t(started + 0);
         INSERT INTO t VALUES ('x', 5, 6, 'a'), ('y', 6, 9, 'b'), ('z', 7, 9, 'b')",
    );
    assert_eq!(answer(&database, "count(*) FROM t"), "3");
}

#[test]
fn a_check_that_no_placeholder_meets_is_a_warning() {
    let repo = keeping("ignore = ['t.x']");
    sql(
        &repo,
        "CREATE TABLE t(x INT NOT NULL CHECK (x * x = 1522756)); INSERT INTO t VALUES (1234)",
    );
    assert!(round_trip(&repo).1.contains("every CHECK of the table `t`"));
}

#[test]
fn restore_never_overwrites() {
    let repo = keeping("");
    sql(&repo, "CREATE TABLE t(a)");
    repo.commit("fix: a").quiet();
    repo.sh("mkdir out; cd out; echo mine >file; ln -s nowhere link; touch stale-wal");
    for (name, cause) in [
        ("file", "never overwrites"),
        ("link", "never overwrites"),
        ("stale", "stale-wal exists"),
        ("no/folder", "does not exist"),
    ] {
        let restore = ["state", "restore", "HEAD", name];
        repo.at("out").pith(&restore).exits(2).says(cause);
    }
    assert_eq!(repo.read("out/file"), "mine\n");
    assert_eq!(repo.sh("ls -A out").stdout, "file\nlink\nstale-wal\n");
}

#[test]
fn an_ignored_json_column_can_feed_a_required_generated_one() {
    let (_repo, database) = restored(
        "ignore = ['t.data']",
        r#"CREATE TABLE t(id, data TEXT NOT NULL, name AS (json_extract(data, '$.user.name')) STORED NOT NULL);
           INSERT INTO t VALUES (7, '{"user": {"name": "Ann"}}')"#,
    );
    assert_eq!(answer(&database, "id FROM t"), "7");
}
