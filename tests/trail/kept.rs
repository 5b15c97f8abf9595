//! `[state] ignore` and `keep`, and `git pith state show` and `diff`.

use serde_json::json;

use crate::support::{ROOT, Repo};
use crate::{DATABASE, assert_stops, keeping, kept_refs, recorded, snapshot, sql};

const TASKS: &str = "
    CREATE TABLE tasks(id INTEGER PRIMARY KEY, status TEXT, git_commit_hash TEXT);
    CREATE TABLE agent_logs(line); CREATE INDEX by_line ON agent_logs(line);
    CREATE TRIGGER on_log AFTER INSERT ON Agent_Logs BEGIN SELECT 1; END;
    INSERT INTO tasks VALUES (1, 'done', 'private'), (2, 'open', NULL);
    INSERT INTO agent_logs VALUES ('private');";
const IGNORE: &str = "ignore = ['agent_logs', 'TASKS.git_commit_hash']";

#[test]
fn ignored_tables_and_columns_do_not_change_the_hash() {
    let repo = keeping(IGNORE);
    sql(&repo, TASKS);
    let before = snapshot(&repo);
    sql(
        &repo,
        "UPDATE tasks SET git_commit_hash = 'x'; DROP TABLE agent_logs",
    );
    assert_eq!(snapshot(&repo), before);
    sql(&repo, "UPDATE tasks SET status = 'x'");
    assert_ne!(snapshot(&repo), before);
}

#[test]
fn the_documented_python_gives_the_same_hash() {
    let page = std::fs::read_to_string(format!("{ROOT}/docs/state-hash.md")).unwrap();
    let (_, program) = page.split_once("```python\n").unwrap();
    let (program, _) = program.split_once("```").unwrap();
    let names = ["agent_logs", "TASKS.git_commit_hash", "search", "one.only"];
    let repo = keeping(&format!("ignore = {names:?}"));
    if repo.command("python3").arg("-V").output().is_err() {
        return eprintln!("skipped: there is no python3");
    }
    sql(&repo, TASKS);
    sql(
        &repo,
        "CREATE VIRTUAL TABLE search USING fts5(body); INSERT INTO search VALUES ('a');
         CREATE TABLE one(only); INSERT INTO one VALUES (1), (2);
         CREATE TABLE odd(a); INSERT INTO odd VALUES (CAST(x'ff' AS TEXT)), (x'ff'), (0.5)",
    );
    let run = repo.run("python3", &[&["-", DATABASE], &names[..]].concat(), program);
    assert_eq!(run.ok().stdout.trim(), snapshot(&repo));
}

#[test]
fn verify_reads_the_database_under_the_commits_own_list() {
    let repo = keeping(IGNORE);
    sql(&repo, TASKS);
    repo.commit("fix: under an untracked policy").quiet();
    sql(&repo, "INSERT INTO agent_logs VALUES (1)");
    repo.pith(&["verify"]).ok();
    repo.git(&["add", ".pith.toml"]).ok();
    repo.commit("fix: under a tracked policy").quiet();
    repo.write(".pith.toml", "[state]\nignore = ['tasks']\n");
    repo.pith(&["verify"]).ok();
    sql(&repo, "DELETE FROM tasks");
    repo.pith(&["verify"]).exits(1);
}

#[test]
fn verify_cannot_tell_without_a_present_state() {
    let repo = Repo::hooked();
    repo.env("PITH_TASK_ID", "t").commit("fix: a").quiet();
    repo.pith(&["verify"]).exits(2).says("no present state");
}

#[test]
fn doctor_warns_of_a_name_that_matches_nothing() {
    let repo = keeping("ignore = ['agent_log', 'tasks.status', 'other']");
    repo.pith(&["doctor"]).ok().says("matches nothing");
    sql(&repo, TASKS);
    let report = repo.pith(&["doctor"]).ok().says("`agent_log` in [state]");
    assert!(!report.stdout.contains("tasks.status"));
    assert_eq!(report.stdout.matches("did you mean").count(), 1);
    report.says("did you mean `agent_logs`?");
}

#[test]
fn a_summary_cannot_be_kept() {
    let run = keeping("form = 'summary'").pith(&["check", "--all"]);
    run.exits(2).says("line 3").says("share one summary");
}

#[test]
fn only_a_commit_keeps_a_state() {
    let repo = keeping("");
    sql(&repo, TASKS);
    repo.stage_code();
    for command in [
        &["doctor"][..],
        &["task", "show"],
        &["task", "message", "t"],
        &["suggest"],
    ] {
        repo.pith(command).ok();
    }
    assert_eq!(kept_refs(&repo).len(), 0);
    repo.pith(&["uninstall"]).ok();
    repo.pith(&["commit", "--yes"]).ok();
    repo.pith(&["state", "show"]).ok().says("tasks (2 rows)");
    let complete = ["task", "complete", "t", "--state", r#"{"step":2}"#];
    repo.pith(&complete).ok();
    assert_eq!(repo.pith(&["state", "show"]).json(), json!({"step": 2}));
}

#[test]
fn a_completion_that_brings_its_own_snapshot_is_kept_too() {
    let repo = keeping("");
    sql(&repo, TASKS);
    let message = repo.pith(&["task", "message", "t"]).ok().stdout;
    repo.commit(&message).quiet();
    repo.pith(&["state", "show"]).ok();
}

#[test]
fn show_prints_tables_without_what_is_ignored() {
    let repo = keeping(IGNORE);
    sql(&repo, TASKS);
    repo.commit("fix: a").quiet();
    assert_eq!(
        repo.pith(&["state", "show"]).quiet().stdout,
        "tasks (2 rows)\nid  status\n1   done\n2   open\n"
    );
    assert_eq!(
        repo.pith(&["state", "show", "--format", "json"]).json(),
        json!({"tasks": [{"id": 1, "status": "done"}, {"id": 2, "status": "open"}]})
    );
    let objects = repo.git(&["cat-file", "--batch-all-objects", "--batch"]);
    assert!(!objects.ok().stdout.contains("private"));
}

#[test]
fn diff_names_the_tables_and_rows_that_changed() {
    let repo = keeping(IGNORE);
    sql(&repo, TASKS);
    repo.commit("fix: a").quiet();
    sql(&repo, "INSERT INTO agent_logs VALUES (1)");
    assert_eq!(repo.pith(&["state", "diff", "HEAD"]).quiet().stdout, "");
    sql(
        &repo,
        "UPDATE tasks SET status = 'done' WHERE id = 2; DELETE FROM tasks WHERE id = 1;
         CREATE TABLE notes(a); INSERT INTO notes VALUES (x'00'), (x'00')",
    );
    let expected = "\
sqlite_master
  + type='table', name='notes', sql='CREATE TABLE notes(a)'
notes
  + a=x'00'
  + a=x'00'
tasks
  ~ id=2: status 'open' -> 'done'
  - id=1, status='done'
";
    assert_eq!(
        repo.pith(&["state", "diff", "HEAD"]).exits(1).stdout,
        expected
    );
    repo.commit("fix: b").quiet();
    let between = ["state", "diff", "HEAD~", "HEAD", "--format", "json"];
    assert_eq!(repo.pith(&between[..4]).exits(1).stdout, expected);
    assert_eq!(
        repo.pith(&between).exits(1).json()[4],
        json!({"table": "tasks", "old": {"id": 1, "status": "done"}, "new": null})
    );
}

#[test]
fn inline_json_is_kept_whole_whatever_the_footer_holds() {
    let repo = keeping("");
    let states = [
        json!({"step": 1}),
        json!({"hash": "{3F25}", "step": 2}),
        json!({"text": "a".repeat(1000), "step": 3}),
        json!({"text": "a".repeat(1000), "step": 4}),
    ];
    for state in &states {
        let inline = repo.env("PITH_STATE", state.to_string());
        inline.commit("fix: a").quiet();
        assert_eq!(snapshot(&inline), recorded(&repo, "HEAD"));
    }
    for (age, state) in states.iter().rev().enumerate() {
        let shown = repo.pith(&["state", "show", &format!("HEAD~{age}")]);
        assert_eq!(&shown.ok().json(), state);
    }
    let diff = repo.pith(&["state", "diff", "HEAD~", "HEAD"]).exits(1);
    assert_eq!(diff.stdout, "~ step: 3 -> 4\n");
}

#[test]
fn files_come_back_byte_for_byte() {
    struct Case {
        file: &'static str,
        old: &'static str,
        new: &'static str,
        diff_says: &'static str,
    }
    let cases = [
        Case {
            file: "s.json",
            old: "\u{feff}{ \"a\": 1.0 }\r\n",
            new: "{}",
            diff_says: "- a: 1\n",
        },
        Case {
            file: "s.txt",
            old: "a\r\nb\n",
            new: "a\r\nc\n",
            diff_says: "-b\n+c\n",
        },
        Case {
            file: "s.bin",
            old: "",
            new: "\0",
            diff_says: "The binary files differ.\n",
        },
    ];
    for case in cases {
        let name = case.file;
        let repo = keeping(&format!("file = '{name}'"));
        repo.config("core.autocrlf", "input");
        repo.write(name, case.old);
        repo.commit("fix: a").ok();
        repo.pith(&["state", "diff", "HEAD"]).ok();
        repo.write(name, case.new);
        repo.pith(&["state", "diff", "HEAD"])
            .exits(1)
            .says(case.diff_says);
        repo.pith(&["state", "restore", "HEAD", "copy"]).quiet();
        assert_eq!(repo.read("copy"), case.old);
    }
}

#[test]
fn a_changed_row_stores_little_again() {
    let repo = keeping("");
    sql(
        &repo,
        "CREATE TABLE other(a); CREATE TABLE big(n, text);
         WITH RECURSIVE counter(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM counter LIMIT 4000)
         INSERT INTO big SELECT n, printf('%d %d %d %.500c', n * n, n * 7919, n * n * n, 'x') FROM counter;
         DELETE FROM big WHERE n % 10 = 0",
    );
    let stored_by = |change: &str| {
        let total = || {
            let list = [
                "cat-file",
                "--batch-all-objects",
                "--batch-check=%(objectsize)",
            ];
            let sizes = repo.git(&list).ok().stdout;
            sizes
                .lines()
                .map(|size| size.parse::<usize>().unwrap())
                .sum::<usize>()
        };
        let before = total();
        sql(&repo, change);
        repo.commit("fix: a").quiet();
        total() - before
    };
    assert!(stored_by("") > 1_800_000);
    assert!(stored_by("INSERT INTO other VALUES (1); VACUUM") < 5000);
    assert!(stored_by("UPDATE big SET text = 'short' WHERE n = 1001") < 600_000);
}

#[test]
fn a_state_that_was_not_kept_names_the_setting() {
    let repo = Repo::hooked();
    repo.env("PITH_STATE", r#"{"a":1}"#)
        .commit("fix: a")
        .quiet();
    for revision in ["HEAD", "HEAD~"] {
        let run = repo.pith(&["state", "show", revision]);
        run.exits(2).says("keep = true");
    }
}

#[test]
fn a_damaged_state_is_refused_and_the_next_commit_mends_it() {
    let repo = keeping("");
    sql(&repo, TASKS);
    repo.commit("fix: a").quiet();
    let name = &kept_refs(&repo)[0];
    for (damage, cause) in [
        (
            format!("git update-ref {name} HEAD^{{tree}}"),
            "no manifest",
        ),
        (
            format!("git update-ref {name} $(git ls-tree {name} | grep -v rows-1 | git mktree)"),
            "does not give the recorded snapshot",
        ),
        (
            format!("rm -f .git/objects/$(git rev-parse {name}:rows-1/00000000 | sed 's,..,&/,')"),
            "is missing",
        ),
    ] {
        repo.sh(&damage);
        let restore = ["state", "restore", "HEAD", "copy"];
        repo.pith(&restore).exits(2).says("corrupt").says(cause);
        assert!(!repo.exists("copy"));
        repo.commit("fix: b").quiet();
        repo.pith(&["state", "show", "HEAD~"]).ok();
    }
}

#[test]
fn a_state_that_cannot_be_kept_stops_the_commit() {
    let repo = keeping("");
    sql(&repo, TASKS);
    repo.git(&["update-ref", "refs/pith/states", "HEAD"]).ok();
    assert_stops(&repo, DATABASE, "cannot keep");
}

#[test]
fn diff_takes_two_dots_as_git_does() {
    let repo = keeping("");
    for state in [r#"{"a":1}"#, r#"{"a":2}"#] {
        repo.env("PITH_STATE", state).commit("fix: a").quiet();
    }
    for range in ["HEAD~..HEAD", "HEAD~.."] {
        let run = repo.pith(&["state", "diff", range]).exits(1);
        assert_eq!(run.stdout, "~ a: 1 -> 2\n");
    }
}

fn all_objects(repo: &Repo) -> String {
    repo.git(&["cat-file", "--batch-all-objects", "--batch"])
        .ok()
        .stdout
}

#[test]
fn nothing_is_kept_until_the_ignore_list_matches() {
    for name in [
        "agent_log",
        "tasks.hash",
        "task.git_commit_hash",
        "main.agent_logs",
    ] {
        let repo = keeping(&format!("ignore = ['{name}']"));
        sql(&repo, TASKS);
        for subject in ["fix: a", "fix: b"] {
            let run = repo.commit(subject).ok().says(name);
            assert_eq!(run.stderr.matches("not kept").count(), 1);
        }
        repo.pith(&["verify"]).ok();
        assert!(kept_refs(&repo).is_empty() && !all_objects(&repo).contains("private"));
        repo.write(".pith.toml", format!("[state]\nkeep = true\n{IGNORE}\n"));
        repo.commit("fix: c").quiet();
        repo.pith(&["state", "show"]).ok();
    }
}

#[test]
fn json_is_not_kept_under_a_list_that_cannot_apply_to_it() {
    let json = r#"{"hash":"a","notes":"private"}"#;
    let in_file = keeping("file = 's.json'\nignore = ['notes']");
    in_file.write("s.json", json);
    for repo in [
        in_file,
        keeping("ignore = ['notes']").env("PITH_STATE", json),
    ] {
        repo.commit("fix: a").ok().says("not kept");
        assert!(!all_objects(&repo).contains("private"));
    }
}

#[test]
fn a_full_text_table_keeps_no_copy_of_ignored_text() {
    struct Case {
        ignored: &'static str,
        definition: &'static str,
        filling: &'static str,
    }
    const NOTES: &str = "CREATE TABLE notes(id INTEGER PRIMARY KEY, title, body);";
    const OWN_ROW: &str = "INSERT INTO search(title, body) VALUES ('owl', 'private')";
    const REBUILT: &str = "INSERT INTO notes VALUES (1, 'owl', 'private'); INSERT INTO search(search) VALUES ('rebuild')";
    let cases = [
        Case {
            ignored: "search.body",
            definition: "fts5(title, body)",
            filling: OWN_ROW,
        },
        Case {
            ignored: "SEARCH.Body",
            definition: "FTS5(tokenize = 'porter', [title], /* a, b */ \"body\" UNINDEXED)",
            filling: OWN_ROW,
        },
        Case {
            ignored: "search.body",
            definition: "fts4(title TEXT, body TEXT)",
            filling: OWN_ROW,
        },
        Case {
            ignored: "search.body",
            definition: "fts3(tokenize porter, title, body)",
            filling: OWN_ROW,
        },
        Case {
            ignored: "notes.body",
            definition: "fts5(title, body, content = 'notes', content_rowid = id)",
            filling: REBUILT,
        },
        Case {
            ignored: "search.body",
            definition: "fts4(title, body, content=notes)",
            filling: REBUILT,
        },
        Case {
            ignored: "notes.body",
            definition: "fts5(title, body, content = shown, content_rowid = id); CREATE VIEW shown AS SELECT id, title, body FROM notes",
            filling: REBUILT,
        },
        Case {
            ignored: "notes.body",
            definition: "fts5(title, body)",
            filling: "CREATE TRIGGER copy AFTER INSERT ON notes BEGIN INSERT INTO search VALUES (new.title, new.body); END;
             INSERT INTO notes VALUES (1, 'owl', 'private')",
        },
    ];
    for case in cases {
        let Case {
            ignored,
            definition,
            filling,
        } = case;
        let repo = keeping(&format!("ignore = ['{ignored}']"));
        sql(
            &repo,
            &format!("{NOTES} CREATE VIRTUAL TABLE search USING {definition}; {filling}"),
        );
        repo.commit("fix: a").quiet();
        assert!(!all_objects(&repo).contains("privat"), "{definition}");
        repo.pith(&["state", "diff", "HEAD"]).quiet();
        std::fs::remove_file(repo.dir.join(DATABASE)).unwrap();
        repo.pith(&["state", "restore", "HEAD", DATABASE]).quiet();
        repo.pith(&["verify"]).ok();
        let found = "SELECT title FROM search WHERE search MATCH 'owl'";
        let restored = sql(
            &repo,
            "INSERT INTO search(search) VALUES ('integrity-check')",
        );
        assert_eq!(
            restored.query_row(found, [], |row| row.get(0)),
            Ok("owl".to_owned())
        );
    }
}

#[test]
fn a_hash_that_covered_the_full_text_copies_still_verifies() {
    let repo = Repo::hooked();
    sql(
        &repo,
        "CREATE VIRTUAL TABLE search USING fts5(body); INSERT INTO search VALUES ('a')",
    );
    repo.commit("fix: a").quiet();
    repo.write(".pith.toml", "[state]\nignore = ['search.body']\n");
    assert_ne!(snapshot(&repo), recorded(&repo, "HEAD"));
    repo.pith(&["verify"]).ok();
}

#[test]
fn each_commit_restores_its_own_counters() {
    let repo = keeping("");
    sql(
        &repo,
        "CREATE TABLE t(id INTEGER PRIMARY KEY AUTOINCREMENT)",
    );
    let steps = [
        ("PRAGMA user_version = 1", "1 0 0"),
        ("PRAGMA user_version = 2", "2 0 0"),
        ("PRAGMA application_id = 5", "2 5 0"),
        ("INSERT INTO t VALUES (9); DELETE FROM t", "2 5 9"),
    ];
    for (change, _) in steps {
        sql(&repo, change);
        let expected = snapshot(&repo);
        repo.commit("fix: a").quiet();
        assert_eq!(recorded(&repo, "HEAD"), expected);
        repo.pith(&["verify"]).ok();
    }
    repo.pith(&["verify", "HEAD~3"])
        .exits(1)
        .says(&repo.id("HEAD")[..10]);
    repo.pith(&["state", "diff", "HEAD~", "HEAD"])
        .exits(1)
        .says("AUTOINCREMENT");
    let counters = "SELECT user_version || ' ' || application_id || ' ' || ifnull((SELECT seq FROM sqlite_sequence), 0)
                    FROM pragma_user_version, pragma_application_id";
    for (age, (_, expected)) in steps.iter().rev().enumerate() {
        let commit = format!("HEAD~{age}");
        std::fs::remove_file(repo.dir.join(DATABASE)).unwrap();
        repo.pith(&["state", "restore", &commit, DATABASE]).quiet();
        repo.pith(&["verify", &commit]).ok();
        let found: String = sql(&repo, "")
            .query_row(counters, [], |row| row.get(0))
            .unwrap();
        assert_eq!(found, *expected);
    }
}

#[test]
fn a_hash_that_is_no_string_tells_kept_states_apart() {
    let repo = keeping("");
    let states = [
        json!({"hash": 111}),
        json!({"hash": 222}),
        json!({"hash": [1], "a": 1}),
        json!({"a": 1}),
    ];
    for state in &states {
        repo.env("PITH_STATE", state.to_string())
            .commit("fix: a")
            .quiet();
    }
    for (age, state) in states.iter().rev().enumerate() {
        let commit = format!("HEAD~{age}");
        assert_eq!(&repo.pith(&["state", "show", &commit]).ok().json(), state);
        repo.pith(&["verify", &commit, "--state", &state.to_string()])
            .ok();
    }
    repo.pith(&["verify", "HEAD~3", "--state", r#"{"hash":222}"#])
        .exits(1);
}

#[test]
fn verify_does_not_vouch_for_a_hash_that_was_not_recorded() {
    let repo = Repo::hooked();
    repo.env("PITH_STATE", r#"{"hash":111}"#)
        .commit("fix: a")
        .quiet();
    repo.pith(&["verify", "--state", r#"{"hash":222}"#])
        .exits(2)
        .says("not a string");
}

#[test]
fn a_commit_says_when_its_hash_stands_for_another_state() {
    let repo = keeping("");
    let with = |json: &str| repo.env("PITH_STATE", json);
    with(r#"{"hash":"a","n":0}"#).commit("refused").exits(1);
    with(r#"{"hash":"a","n":1}"#).commit("fix: a").quiet();
    with(r#"{ "hash": "a", "n": 1 }"#).commit("fix: b").quiet();
    let run = with(r#"{"hash":"a","n":2}"#).commit("fix: c").ok();
    assert_eq!(
        run.stderr.matches("stands for a different state").count(),
        1
    );
    assert_eq!(
        repo.pith(&["state", "show", "HEAD~2"]).json(),
        json!({"hash": "a", "n": 1})
    );
}

#[test]
fn a_state_in_a_later_format_is_not_replaced() {
    let repo = keeping("").env("PITH_STATE", r#"{"a":1}"#);
    repo.commit("fix: a").quiet();
    let name = &kept_refs(&repo)[0];
    repo.sh(&format!(
        r#"manifest=$(echo '{{"format":99}}' | git hash-object -w --stdin)
           git update-ref {name} $(printf '100644 blob %s\tmanifest.json\n' $manifest | git mktree)"#
    ));
    repo.commit("fix: b").quiet();
    repo.pith(&["state", "show"])
        .exits(2)
        .says("newer git-pith");
}

#[test]
fn a_state_with_a_secret_is_recorded_as_its_hash_and_kept_whole() {
    let state = json!({"name": "DB_PASSWORD", "value": "x9"});
    let repo = keeping("file = 's.json'");
    repo.write("s.json", format!("{state:#}"));
    repo.commit("fix: a").quiet();
    let hash = recorded(&repo, "HEAD");
    assert!(hash.starts_with("sha256:"));
    assert!(
        git_pith::task_message("t", Some(&state.to_string()))
            .unwrap()
            .ends_with(&hash)
    );
    assert_eq!(repo.pith(&["state", "show"]).json(), state);
    repo.pith(&["verify"]).ok();
}
