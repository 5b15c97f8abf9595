//! What the commands of `acd79da` do with their flags: setting up, drafting, committing and reading the trail.

use serde_json::{Value, json};

use crate::interface::assert_has_fields;
use crate::support::Repo;

/// One field of each row that a command prints as JSON.
#[track_caller]
fn column(repo: &Repo, args: &[&str], field: &str) -> Vec<Value> {
    let (command, rest) = args.split_at(if args[0] == "task" { 2 } else { 1 });
    let rows = repo
        .pith(&[command, &["--format", "json"], rest].concat())
        .ok()
        .json();
    let rows = rows.as_array().unwrap().iter();
    rows.map(|row| row[field].clone()).collect()
}

#[test]
fn init_writes_a_policy_and_installs_the_hooks_once() {
    let repo = Repo::new();
    repo.commit("chore: start").ok();
    assert_ne!(repo.pith(&["init"]).code, 0, "no terminal needs --yes");
    assert!(!repo.exists(".pith.toml"));
    repo.pith(&["init", "--yes"]).ok();
    let policy = repo.read(".pith.toml");
    repo.commit("Bad").exits(1);
    repo.commit("fix: a").ok();
    assert_eq!(repo.trailers(), "TASK-ID: untracked");
    repo.pith(&["init", "-y"]).ok();
    assert_eq!(repo.read(".pith.toml"), policy);
}

#[test]
fn the_step_that_init_put_in_package_json_installs_the_hooks() {
    let repo = Repo::new();
    repo.env("npm_lifecycle_event", "prepare")
        .sh("git-pith install || exit 0");
    repo.commit("Bad").exits(1);
}

#[test]
fn install_sets_the_footer_and_starts_a_task() {
    let repo = Repo::new();
    for when in ["never", "task", "always"] {
        repo.pith(&["install", "--footer", when]).ok();
        let setting = repo.git(&["config", "pith.footer"]).ok().stdout;
        assert_eq!(setting.trim(), when);
    }
    repo.pith(&["install", "--footer", "sometimes"]).exits(2);
    repo.pith(&["install", "--task", "T-1"]).ok();
    repo.commit("fix: a").ok();
    assert_eq!(repo.trailers(), "TASK-ID: T-1\ndevs-state-snapshot: {}");
}

#[test]
fn suggest_takes_the_authors_words_and_parts() {
    let repo = Repo::hooked();
    repo.stage_code();
    let flags = ["--type", "perf", "--scope", "net", "--breaking"];
    let hint = ["--hint", "survive a flaky network"];
    let args = [&["suggest", "--format", "json"][..], &flags, &hint].concat();
    let draft = repo.pith(&args).ok().json();
    assert_has_fields(
        &draft,
        json!({
            "subject": "perf(net)!: survive a flaky network", "type": "perf", "scope": "net",
            "description": "survive a flaky network", "body": null, "source": "offline", "weak": false,
        }),
    );
    let plain = repo
        .env("PITH_HINT", "survive a flaky network")
        .pith(&["suggest", "--type", "fix", "--scope", ""]);
    assert_eq!(plain.ok().stdout, "fix: survive a flaky network\n");
    repo.pith(&["suggest", "--type", "unheard"]).exits(2);
    assert!(repo.pith(&["suggest", "--format", "json"]).ok().json()["weak"].is_boolean());
}

#[test]
fn suggest_keeps_the_subject_of_a_range_of_one() {
    let repo = Repo::hooked();
    repo.commit("fix(api): retry the upload").ok();
    let subject = repo.pith(&["suggest", "HEAD~..HEAD"]).ok().stdout;
    assert_eq!(subject, "fix(api): retry the upload\n");
}

#[test]
fn an_agents_context_gives_the_subject() {
    let repo = Repo::hooked();
    repo.stage_code();
    let subject = "fix(upload): retry when the connection drops";
    let context = json!({"coding": {"commit_message": subject}, "unknown": 1});
    repo.write("../context.json", context.to_string());
    let by_flag = repo.pith(&[
        "suggest",
        "--format",
        "json",
        "--context",
        "../context.json",
    ]);
    let by_variable = repo
        .env("PITH_CONTEXT", "../context.json")
        .pith(&["suggest", "--format", "json"]);
    for run in [by_flag, by_variable] {
        let expected = json!({"subject": subject, "source": "context"});
        assert_has_fields(&run.ok().json(), expected);
    }
    repo.pith(&["suggest", "--context", "missing"]).exits(2);
    repo.env("PITH_CONTEXT", "missing").pith(&["suggest"]).ok();
    repo.pith(&["commit", "--yes", "--context", "../context.json"])
        .ok();
    assert_eq!(repo.subject(), subject);
}

#[test]
fn commit_needs_no_hooks_and_passes_arguments_to_git() {
    let repo = Repo::new().env("PITH_TASK_ID", "T-1");
    repo.commit("chore: start").ok();
    repo.write("notes.txt", "text\n");
    repo.pith(&["commit"]).exits(2);
    let parts = ["--type", "fix", "--scope", "net", "--breaking"];
    let rest = ["--hint", "survive a flaky network", "--", "--signoff"];
    repo.pith(&[&["commit", "--yes"][..], &parts, &rest].concat())
        .ok();
    assert_eq!(repo.subject(), "fix(net)!: survive a flaky network");
    let trailers = repo.trailers();
    let mut trailers: Vec<&str> = trailers.lines().collect();
    trailers.sort_unstable();
    let signed = "Signed-off-by: Tess <tess@example.com>";
    assert_eq!(
        trailers,
        [signed, "TASK-ID: T-1", "devs-state-snapshot: {}"]
    );
    assert_eq!(repo.git(&["status", "--porcelain"]).ok().stdout, "");
}

#[test]
fn a_task_is_started_shown_and_completed() {
    let repo = Repo::hooked();
    let show = || repo.pith(&["task", "show", "--format", "json"]).ok().json();
    assert_has_fields(&show(), json!({"task_id": null, "title": null}));
    assert!(show()["why_no_task"].is_string());
    repo.pith(&["task", "complete"]).exits(2);
    repo.pith(&["task", "start", "two words"]).exits(2);

    repo.pith(&["task", "start", "T-1", "Resume uploads"]).ok();
    assert_has_fields(
        &show(),
        json!({"task_id": "T-1", "title": "Resume uploads", "why_no_task": null}),
    );
    let message = "task: complete T-1\n\nTASK-ID: T-1\ndevs-state-snapshot: {\"step\":2}\n";
    let state = ["--state", r#"{"step":2}"#];
    let printed = repo.pith(&[&["task", "message", "T-1"][..], &state].concat());
    assert_eq!(printed.ok().stdout, message);
    repo.write("notes.txt", "text\n");
    repo.pith(&[&["task", "complete"][..], &state].concat())
        .ok();
    assert_eq!(repo.message(), message);
    assert_eq!(show()["task_id"], Value::Null);

    let head = repo.id("HEAD");
    repo.pith(&["task", "complete", "T-2"]).ok();
    assert_eq!(repo.id("HEAD"), head, "a clean tree makes no commit");
}

/// `main` has a commit with no task, two of A-1 and a reverted one of B-2. `side` has one of C-3.
fn history() -> Repo {
    let repo = Repo::new();
    for (day, path, message) in [
        (1, "start", "chore: start"),
        (2, "src/a", "fix: a\n\nTASK-ID: A-1"),
        (3, "docs/a", "task: complete A-1\n\nTASK-ID: A-1"),
        (4, "src/b", "fix: b\n\nTASK-ID: B-2"),
    ] {
        repo.stage(path, path);
        repo.env("GIT_AUTHOR_DATE", format!("2026-03-0{day}T12:00:00+01:00"))
            .git(&["commit", "-m", message])
            .ok();
    }
    repo.sh("git revert --no-edit HEAD; git switch -c side");
    repo.commit("fix: c\n\nTASK-ID: C-3").ok();
    repo.git(&["switch", "main"]).ok();
    repo
}

#[test]
fn log_selects_commits() {
    let repo = history();
    let subjects = |args: &[&str]| column(&repo, &[&["log"], args].concat(), "subject");
    assert_eq!(subjects(&[]), ["fix: b", "task: complete A-1", "fix: a"]);
    assert_eq!(subjects(&["--task", "b-2"]), ["fix: b"]);
    assert_eq!(subjects(&["--all", "--task", "C-3"]), ["fix: c"]);
    assert_eq!(subjects(&["main..side"]), ["fix: c"]);
    assert_eq!(subjects(&["--", "docs"]), ["task: complete A-1"]);
    assert_eq!(subjects(&["--untraced", "main~"]), ["chore: start"]);
    assert_has_fields(
        &repo.pith(&["log", "--format", "json"]).ok().json()[0],
        json!({"snapshot": "", "author": "Tess <tess@example.com>", "date": "2026-03-04T12:00:00+01:00"}),
    );
    repo.pith(&["log", "no-such-revision"]).exits(2);
}

#[test]
fn task_list_gives_each_status() {
    let repo = history();
    let listed = |args: &[&str], field| column(&repo, &[&["task", "list"], args].concat(), field);
    assert_eq!(listed(&[], "task_id"), ["B-2", "A-1"]);
    assert_eq!(listed(&[], "status"), ["reverted", "complete"]);
    assert_eq!(listed(&["main..side"], "status"), ["open"]);
    assert_eq!(listed(&["--all"], "task_id").len(), 3);
    assert_has_fields(
        &repo.pith(&["task", "list", "--format", "json"]).ok().json()[1],
        json!({
            "commits": 2, "authors": ["Tess <tess@example.com>"],
            "first": "2026-03-02T12:00:00+01:00", "last": "2026-03-03T12:00:00+01:00",
        }),
    );
}

#[test]
fn the_manuals_are_printed() {
    let repo = Repo::folder();
    for shell in ["bash", "zsh", "fish", "elvish", "powershell"] {
        repo.pith(&["completions", shell]).ok().says("git-pith");
    }
    repo.pith(&["man"]).ok().says(".TH");
    assert!(repo.pith(&["schema"]).ok().json()["properties"]["rules"].is_object());
    repo.pith(&["explain"]).ok().says("type-enum");
    repo.pith(&["explain", "type-enum"]).ok().says("type-enum");
    repo.pith(&["explain", "--for-agents"]).ok().says("feat");
    repo.pith(&["explain", "no-such-rule"]).exits(2);
}

#[test]
#[cfg(unix)]
fn a_link_that_is_named_after_a_hook_works_as_that_hook() {
    let repo = Repo::new();
    repo.write(".git/hooks/.keep", "");
    std::os::unix::fs::symlink(
        crate::support::BINARY,
        repo.dir.join(".git/hooks/commit-msg"),
    )
    .unwrap();
    repo.commit("Bad").exits(1);
    repo.commit("fix: a").ok();
}
