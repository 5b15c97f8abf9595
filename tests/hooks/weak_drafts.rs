//! A weak draft is committed only if it is saved, or with a line that says so.

use crate::support::Repo;

/// A change of which we know only where it is.
fn unclear() -> Repo {
    let repo = Repo::hooked();
    repo.stage("calc.py", "def add(x):\n    y = x + 1\n    return y\n");
    repo.git(&["commit", "-qm", "feat: add"]).ok();
    repo.write(
        "calc.py",
        "def add(x):\n    y = (x - 2) * x\n    return y\n",
    );
    repo
}

#[test]
fn quitting_without_saving_aborts_and_says_how_to_take_it() {
    let repo = unclear();
    let run = repo.git_editing(&["commit", "-qa"], ":").exits(1);
    assert!(repo.seen().contains("save the file to take it"));
    assert_eq!(repo.subject(), "feat: add");
    let run = run
        .says("you did not save it")
        .says("`git commit --no-edit -a`");
    repo.sh(run.stderr.rsplit('`').nth(1).unwrap());
    assert!(repo.seen().starts_with(&repo.subject()));
}

#[test]
fn saving_takes_it_however_the_editor_writes() {
    for save in [
        r#"cat "$HOME/seen" >"$1""#,
        r#"cp "$1" "$1.new" && mv "$1.new" "$1""#,
        r#"touch "$1""#,
    ] {
        let repo = unclear();
        repo.git_editing(&["commit", "-qa"], save).quiet();
        assert!(repo.seen().starts_with(&repo.subject()));
    }
}

#[test]
fn a_sure_draft_needs_no_saving() {
    let repo = unclear().env("PITH_HINT", "square the sum");
    repo.git_editing(&["commit", "-qa"], ":").quiet();
    assert!(repo.subject().ends_with(": square the sum"));
}

#[test]
fn with_no_editor_it_is_committed_and_one_line_shows_it() {
    for command in [
        "git commit -qa --no-edit",
        "git commit -qa -m ''",
        "GIT_EDITOR=true git commit -qa",
        "GIT_EDITOR=: git commit -qa",
        "unset GIT_EDITOR; git -c core.editor=true commit -qa",
        "unset GIT_EDITOR; EDITOR=$(which true) git commit -qa",
    ] {
        let repo = unclear();
        let run = repo.sh(command).says("--amend");
        assert_eq!(run.stderr.lines().count(), 1, "{command}");
        run.says(&format!("\"{}\"", repo.subject()));
    }
}
