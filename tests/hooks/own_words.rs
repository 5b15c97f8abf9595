//! People give the words, and the hooks finish them: at once with `autofix`, or else by the command that they print.

use crate::support::{Repo, Run};
use crate::{FOOTER, on_task};

/// Runs the first command that a refusal prints, as an agent would.
#[track_caller]
fn retry(repo: &Repo, refusal: Run) {
    let refusal = refusal.exits(1);
    let mut in_backticks = refusal.stderr.split('`').skip(1).step_by(2);
    repo.sh(in_backticks.find(|text| text.starts_with("git ")).unwrap());
}

fn finishing() -> Repo {
    let repo = Repo::hooked();
    repo.config("pith.autofix", "true");
    repo
}

/// A history in which changes to `store.py` have the scope `store`.
fn with_scopes() -> Repo {
    let repo = Repo::hooked();
    repo.sh("for n in 1 2 3 4 5 6; do for part in store view; do
               echo \"x = $n\" >$part.py && git add . && PITH_SKIP=1 git commit -qm \"fix($part): mend $n\"
             done; done
             echo 'x = 7' >store.py && git add .");
    repo
}

#[test]
fn the_first_line_has_the_fault_and_the_correction() {
    let repo = with_scopes();
    let run = repo.git(&["commit", "-m", "Fix crash when deleting"]);
    assert_eq!(
        run.stderr.lines().next().unwrap(),
        "git-pith: the subject does not start with a type and a colon; try: fix(store): crash when deleting"
    );
    assert_eq!(run.stderr.matches("pith.autofix").count(), 1);
    retry(&repo, run);
    assert_eq!(repo.message(), "fix(store): crash when deleting\n");
}

#[test]
fn the_printed_command_commits_the_same_thing() {
    let repo = Repo::hooked();
    repo.stage("sub/a b.txt", "one\n");
    repo.stage("other.txt", "one\n");
    repo.git(&["commit", "-m", "chore: add two"]).ok();
    let attempts: [(&str, &[&str]); 4] = [
        (".", &["commit", "-a"]),
        ("sub", &["commit", "a b.txt"]),
        (".", &["-C", "sub", "commit", "--", "a b.txt"]),
        (".", &["-c", "user.name=Al", "commit", "-a"]),
    ];
    for (number, (folder, command)) in attempts.into_iter().enumerate() {
        repo.write("sub/a b.txt", format!("{number}\n"));
        let at = command.iter().position(|word| *word == "commit").unwrap() + 1;
        let args = [&command[..at], &["-m", "Fix the count."], &command[at..]].concat();
        let run = repo.at(folder).git(&args);
        // Only Linux shows a hook the command that runs it.
        if cfg!(target_os = "linux") || number == 0 {
            retry(&repo.at(folder), run);
            assert_eq!(repo.git(&["status", "--porcelain"]).stdout, "");
            assert_eq!(repo.subject(), "fix: fix the count");
        }
    }
    if cfg!(target_os = "linux") {
        assert_eq!(repo.git(&["log", "-1", "--format=%an"]).stdout, "Al\n");
    }
}

#[test]
fn the_printed_command_keeps_a_task_that_only_the_refused_command_had() {
    let repo = Repo::hooked();
    let once = repo
        .env("PITH_TASK_ID", "T-1")
        .env("PITH_STATE", r#"{"step":2}"#);
    retry(&repo, once.commit("Fix typo"));
    assert_eq!(
        repo.message(),
        "fix: typo\n\nTASK-ID: T-1\ndevs-state-snapshot: {\"step\":2}\n"
    );
}

#[test]
fn the_printed_command_keeps_a_reused_commits_author() {
    let repo = Repo::hooked();
    repo.sh("git commit -n --allow-empty -m 'Fix typo' --author='Al <al@example.com>' --date='2020-01-02T03:04:05+01:00'");
    let author = || repo.git(&["log", "-1", "--format=%an %ae %aI"]).stdout;
    let (before, id) = (author(), repo.id("HEAD"));
    repo.stage_anything();
    retry(&repo, repo.git(&["commit", "-C", &id]));
    assert_eq!((repo.subject().as_str(), author()), ("fix: typo", before));
}

#[test]
fn an_amend_with_nothing_staged_is_finished_from_the_commits_change() {
    let repo = Repo::hooked();
    repo.stage("README.md", "# Uploads\n");
    repo.git(&["commit", "-m", "chore: add"]).ok();
    retry(
        &repo,
        repo.git(&["commit", "--amend", "-m", "Describe uploads"]),
    );
    assert_eq!(repo.subject(), "docs: describe uploads");
    retry(
        &repo,
        repo.git(&["commit", "--allow-empty", "-m", "Trigger the build"]),
    );
    assert!(repo.subject().ends_with(": trigger the build"));
}

#[test]
fn no_command_is_offered_that_would_be_refused() {
    let repo = Repo::hooked();
    let run = repo.commit(&format!("Fix typo\n\n{}", "word\n".repeat(300)));
    let run = run.exits(1).says("try: fix: typo").says("fix it there");
    assert!(!run.stderr.contains("To commit it"), "{}", run.stderr);
    let run = repo
        .commit(&format!("Fix {}", "crash ".repeat(20)))
        .exits(1);
    assert!(
        run.stderr
            .starts_with("git-pith: the header is 123 characters long")
    );
}

#[test]
fn autofix_does_all_that_check_fix_does() {
    let repo = on_task();
    repo.write(
        ".pith.toml",
        "[check]\nautofix = true\n[subject]\nformat = \"{header} ({task})\"\n",
    );
    let typed = format!("Fix crash when deleting.\n{}", "It went wrong. ".repeat(8));
    let expected = "fix: crash when deleting (task-042)\n\n".to_owned()
        + &"It went wrong. ".repeat(6)
        + "It went\nwrong. It went wrong.\n";
    let fixed = repo.pith(&["check", "--fix", "--message", &typed]).ok();
    assert_eq!(fixed.stdout, expected);
    let run = repo.commit(&typed).ok();
    assert_eq!(
        run.stderr,
        "git-pith: autofix corrected the subject to: fix: crash when deleting (task-042)\n"
    );
    assert_eq!(repo.message(), format!("{expected}\n{FOOTER}\n"));
}

#[test]
fn a_persons_setting_outranks_the_teams() {
    for (team, person, code) in [
        ("true", "false", 1),
        ("false", "true", 0),
        ("true", "maybe", 1),
    ] {
        let repo = Repo::hooked();
        repo.write(".pith.toml", format!("[check]\nautofix = {team}\n"));
        repo.config("pith.autofix", person);
        repo.commit("Fix typo").exits(code);
    }
}

#[test]
fn a_sentence_keeps_its_nouns_articles_and_names() {
    let repo = finishing();
    for (typed, stored) in [
        ("Fix typo", "fix: typo"),
        ("Fix the crash", "fix: fix the crash"),
        ("Fix TLS handshake", "fix: TLS handshake"),
        ("Fix Safari crash", "fix: fix Safari crash"),
        ("Fix #12", "fix: fix #12"),
        ("Refactor upload queue", "refactor: upload queue"),
        ("Docs are out of date", "docs: docs are out of date"),
    ] {
        repo.commit(typed).ok();
        assert_eq!(repo.subject(), stored);
    }
    repo.commit("Breaking: drop the old API").ok();
    assert!(repo.subject().ends_with("!: drop the old API"));
    repo.commit("修复上传时的崩溃").ok();
    assert!(repo.subject().ends_with(": 修复上传时的崩溃"));
}

#[test]
fn one_word_or_unfinished_work_is_finished_for_nobody() {
    let repo = finishing();
    for word in [
        "wip",
        "asdf.",
        "Fix",
        "WIP: login page",
        "[wip] login page",
        "wip wip",
        "修复",
    ] {
        let run = repo.commit(word).exits(1);
        assert!(!run.stderr.contains("try:"), "{}", run.stderr);
        let fixed = repo.pith(&["check", "--fix", "--message", word]).exits(1);
        assert!(!fixed.stdout.contains("feat"), "{}", fixed.stdout);
    }
    repo.pith(&["commit", "--yes", "-m", "wip"])
        .exits(1)
        .says("one word is too little");
    let hinted = repo.pith(&["suggest", "--hint", "asdf"]).ok();
    assert!(!hinted.stdout.contains("asdf"), "{}", hinted.stdout);
    assert_eq!(repo.subject(), "chore: start");
    repo.pith(&["commit", "--yes", "-m", "wip", "--type", "chore"])
        .ok();
    assert_eq!(repo.subject(), "chore: wip");
}

#[test]
fn a_guessed_scope_gives_way_in_a_full_line() {
    let repo = with_scopes();
    let words = format!("crash {}", "a".repeat(86));
    retry(&repo, repo.git(&["commit", "-m", &format!("Fix {words}")]));
    assert_eq!(repo.subject(), format!("fix: {words}"));
}

#[test]
fn two_close_types_are_both_shown() {
    let repo = Repo::hooked();
    repo.stage("a.py", "def add(x):\n    y = x + 1\n    return y\n");
    repo.git(&["commit", "-m", "feat: add"]).ok();
    repo.stage("a.py", "def add(x):\n    y = (x-2)*x\n    return y\n");
    let run = repo.git(&["commit", "-m", "Clean up the helper"]).exits(1);
    run.says("close call")
        .says("chore: clean up the helper")
        .says("refactor: clean up the helper");
    let run = repo.git(&["commit", "-m", "Fix the helper"]).exits(1);
    assert!(!run.stderr.contains("close call"), "{}", run.stderr);
}
