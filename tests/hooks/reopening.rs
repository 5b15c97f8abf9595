//! A refused text returns on its branch and HEAD, to the same operation or a plain commit, and the hint names
//! a command that takes it up.

use crate::support::{Repo, Run};

const REFUSED: &str = "oops\n\nprecious";

/// The command in the refusal's last line.
fn hinted_command(run: &Run) -> &str {
    run.stderr
        .lines()
        .find(|line| line.starts_with("Nothing was"))
        .unwrap()
        .rsplit('`')
        .nth(1)
        .unwrap()
}

/// Mends the saved text, and runs the hinted command where the user stands.
#[track_caller]
fn follow_hint(repo: &Repo, run: &Run) {
    let file = run
        .stderr
        .rsplit_once("saved in ")
        .unwrap()
        .1
        .split(';')
        .next()
        .unwrap();
    repo.write(file, repo.read(file).replacen("oops", "fix: mended", 1));
    repo.sh(hinted_command(run));
    assert_eq!(repo.message(), "fix: mended\n\nprecious\n");
}

/// `side` has one commit with a bad message, which conflicts with `main` or not.
fn with_bad_commit_on_side(conflicts: bool) -> Repo {
    let repo = Repo::hooked();
    repo.git(&["switch", "-c", "side"]).ok();
    repo.stage("shared.txt", "side\n");
    repo.git(&["commit", "-nm", REFUSED]).ok();
    repo.git(&["switch", "main"]).ok();
    repo.stage(if conflicts { "shared.txt" } else { "other.txt" }, "main\n");
    repo.git(&["commit", "-m", "fix: main"]).ok();
    repo
}

#[test]
fn without_a_terminal_the_hint_commits_the_mended_file() {
    let repo = Repo::hooked();
    let run = repo.commit(REFUSED).exits(1);
    assert_eq!(hinted_command(&run), "git commit -F .git/pith-message");
    follow_hint(&repo, &run);
}

#[test]
fn the_hint_commits_the_same_change_from_the_same_folder() {
    let repo = Repo::hooked();
    repo.stage("sub folder/a.txt", "a\n");
    repo.commit("fix: a").ok();
    let inside = repo.at("sub folder");
    inside.write("a.txt", "b\n");
    follow_hint(&inside, &inside.git(&["commit", "-am", REFUSED]).exits(1));
    assert_eq!(repo.git(&["status", "--porcelain"]).stdout, "");
}

#[test]
#[cfg(target_os = "linux")]
fn the_hint_repeats_paths_and_the_author() {
    let repo = Repo::hooked();
    repo.stage("it's mine.txt", "a\n");
    repo.stage("not yet.txt", "a\n");
    follow_hint(
        &repo,
        &repo
            .git(&[
                "commit",
                "--author",
                "Al <al@example.com>",
                "-m",
                REFUSED,
                "it's mine.txt",
            ])
            .exits(1),
    );
    assert_eq!(
        repo.git(&["show", "--name-only", "--format=%an"]).stdout,
        "Al\n\nit's mine.txt\n"
    );
}

#[cfg(unix)]
#[test]
fn in_a_terminal_the_hint_opens_the_editor() {
    let repo = Repo::hooked();
    repo.stage_anything();
    for (flags, hint) in [
        (&["-m", "oops"][..], "`git commit` reopens"),
        (
            &["--amend", "-m", "oops", "--allow-empty"],
            "`git commit --amend",
        ),
    ] {
        let mut command = repo.command("git");
        command.arg("commit").args(flags);
        let printed = rexpect::session::spawn_command(command, Some(60_000))
            .unwrap()
            .exp_eof()
            .unwrap();
        assert!(printed.contains(hint), "{printed}");
        repo.git(&["reset", "--hard"]).ok();
    }
}

#[test]
fn an_amend_straight_after_the_commit_is_reopened_by_an_amend() {
    let repo = Repo::hooked();
    repo.commit("fix: a").ok();
    let run = repo.git(&["commit", "--amend", "-m", REFUSED]).exits(1);
    assert_eq!(
        hinted_command(&run),
        "git commit --amend -F .git/pith-message"
    );
    repo.git_typing(&["commit", "--amend"], "fix: b").ok();
    assert_eq!(repo.message(), "fix: b\n\nprecious\n");
}

#[test]
fn a_reused_message_is_no_amend() {
    let repo = Repo::hooked();
    repo.commit("fix: a").ok();
    repo.stage_anything();
    let run = repo
        .git_typing(&["commit", "-c", "HEAD~1"], REFUSED)
        .exits(1);
    assert!(!run.stderr.contains("--amend"), "{}", run.stderr);
    repo.git_editing(&["commit", "--amend"], "false").exits(1);
    assert!(repo.seen().starts_with("fix: a\n"), "{}", repo.seen());
    repo.git_typing(&["commit", "-c", "HEAD~1"], "fix: b").ok();
    assert_eq!(repo.message(), "fix: b\n\nprecious\n");
}

#[test]
fn another_operation_does_not_get_the_text() {
    let repo = with_bad_commit_on_side(false);
    repo.git(&["cherry-pick", "-n", "side"]).ok();
    repo.git_editing(&["commit"], ":").exits(1);
    repo.git(&["reset", "--hard"]).ok();
    repo.git_editing(&["revert", "--edit", "HEAD"], ":").ok();
    assert_eq!(repo.subject(), "Revert \"fix: main\"");
}

#[test]
fn another_branch_does_not_get_the_text_and_its_own_still_does() {
    let repo = Repo::hooked();
    repo.commit(REFUSED).exits(1);
    repo.git(&["switch", "-c", "other"]).ok();
    repo.git_editing(&["commit"], "false").exits(1);
    assert!(!repo.seen().contains("precious"), "{}", repo.seen());
    repo.git(&["switch", "main"]).ok();
    repo.git_typing(&["commit"], "fix: a").ok();
    assert_eq!(repo.message(), "fix: a\n\nprecious\n");
}

#[test]
fn a_conflicted_pick_reopens_its_text() {
    let repo = with_bad_commit_on_side(true);
    repo.git(&["cherry-pick", "side"]).exits(1);
    repo.stage("shared.txt", "both\n");
    repo.git(&["commit", "-m", "worse\n\nmy own words"])
        .exits(1);
    repo.git_typing(&["commit"], "fix: both").ok();
    assert_eq!(repo.message(), "fix: both\n\nmy own words\n");
}

#[test]
fn a_draft_in_its_place_says_where_the_text_is() {
    let repo = Repo::hooked();
    repo.commit(REFUSED).exits(1);
    repo.git(&["commit", "--no-edit"])
        .ok()
        .says("warning")
        .says(".git/pith-message");
    assert_eq!(repo.read(".git/pith-message"), format!("{REFUSED}\n"));
}

#[test]
fn a_hundred_thousand_lines_are_reopened_whole() {
    let repo = Repo::hooked();
    let lines: String = (0..100_000)
        .map(|index| format!("Acked-by: P{index} <p>\n"))
        .collect();
    repo.write("../long", format!("oops\n\n{lines}"));
    repo.git(&["commit", "-n", "--allow-empty", "-F", "../long"])
        .ok();
    repo.git(&["commit", "--amend", "--allow-empty", "--no-edit"])
        .exits(1);
    repo.git_editing(&["commit", "--amend", "--allow-empty"], "false")
        .exits(1);
    assert!(repo.seen().starts_with(&format!("oops\n\n{lines}\n#")));
}

#[test]
fn the_editor_shows_the_reason_and_the_correction() {
    let repo = Repo::hooked();
    repo.stage_anything();
    repo.commit("fix: retry it.").exits(1);
    repo.git_typing(&["commit"], "fix: retry it").ok();
    let seen = repo.seen();
    assert!(
        seen.contains("# pith|   line 1: ") && seen.contains("# pith|   try: fix: retry it\n"),
        "{seen}"
    );
    assert_eq!(repo.message(), "fix: retry it\n");
}
