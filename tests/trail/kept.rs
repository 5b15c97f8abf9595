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
    for (name, old, new, change) in [
        ("s.json", "\u{feff}{ \"a\": 1.0 }\r\n", "{}", "- a: 1\n"),
        ("s.txt", "a\r\nb\n", "a\r\nc\n", "-b\n+c\n"),
        ("s.bin", "", "\0", "The binary files differ.\n"),
    ] {
        let repo = keeping(&format!("file = '{name}'"));
        repo.config("core.autocrlf", "input");
        repo.write(name, old);
        repo.commit("fix: a").ok();
        repo.pith(&["state", "diff", "HEAD"]).ok();
        repo.write(name, new);
        repo.pith(&["state", "diff", "HEAD"]).exits(1).says(change);
        repo.pith(&["state", "restore", "HEAD", "copy"]).quiet();
        assert_eq!(repo.read("copy"), old);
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
