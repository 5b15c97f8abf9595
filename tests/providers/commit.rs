//! `git pith commit` with no terminal.

use crate::support::Repo;
use crate::{SUBJECT, staged};

fn status(repo: &Repo) -> String {
    repo.git(&["status", "--porcelain"]).ok().stdout
}

/// `old.txt` is changed, `new.txt` untracked and `src/retry.py` staged.
fn mixed() -> Repo {
    let repo = Repo::new();
    repo.stage("old.txt", "one\n");
    repo.git(&["commit", "-m", "chore: start"]).ok();
    repo.write("old.txt", "two\n");
    repo.write("new.txt", "new\n");
    repo.stage_code();
    repo.with_command(&format!("cat >.git/prompt; echo '{SUBJECT}'"))
}

#[test]
fn without_a_terminal_it_needs_yes() {
    let repo = staged();
    repo.run("git", &["pith", "commit"], "y\n")
        .exits(2)
        .says("--yes");
    assert_eq!(repo.subject(), "chore: start");
}

#[test]
fn the_footer_is_added_once_with_or_without_hooks() {
    for repo in [mixed(), staged().with_command(&format!("echo '{SUBJECT}'"))] {
        repo.env("PITH_TASK_ID", "task-1")
            .pith(&["commit", "--yes", "--", "--signoff"])
            .quiet();
        let footer =
            "TASK-ID: task-1\ndevs-state-snapshot: {}\nSigned-off-by: Tess <tess@example.com>";
        assert_eq!(repo.message(), format!("{SUBJECT}\n\n{footer}\n"));
    }
}

#[test]
fn the_draft_is_of_what_git_will_take() {
    struct Case {
        args: &'static [&'static str],
        status_after: &'static str,
        drafts_staged_file: bool,
        drafts_unstaged_file: bool,
    }
    let cases = [
        Case {
            args: &[],
            status_after: " M old.txt\n?? new.txt\n",
            drafts_staged_file: true,
            drafts_unstaged_file: false,
        },
        Case {
            args: &["-a"],
            status_after: "?? new.txt\n",
            drafts_staged_file: true,
            drafts_unstaged_file: true,
        },
        Case {
            args: &["../old.txt"],
            status_after: "A  src/retry.py\n?? new.txt\n",
            drafts_staged_file: false,
            drafts_unstaged_file: true,
        },
    ];
    for case in cases {
        let repo = mixed();
        repo.at("src")
            .pith(&[&["commit", "--yes", "--"], case.args].concat())
            .quiet();
        assert_eq!(status(&repo), case.status_after);
        assert_eq!(
            ["+def retry", "+two"].map(|line| repo.read(".git/prompt").contains(line)),
            [case.drafts_staged_file, case.drafts_unstaged_file]
        );
    }
}

#[test]
fn with_nothing_staged_it_takes_everything_even_at_first() {
    let repo = Repo::new();
    repo.write("README.md", "# Title\n");
    repo.pith(&["commit", "--yes"]).quiet();
    assert_eq!(status(&repo), "");
    repo.pith(&["check", "--strict", "HEAD"]).ok();
    repo.pith(&["commit", "--yes"])
        .exits(1)
        .says("nothing to commit");
}

#[test]
fn where_no_commit_is_made_the_index_is_as_it_was() {
    let repo = mixed();
    repo.git(&["reset", "--quiet"]).ok();
    let before = status(&repo);
    repo.pith(&["commit", "--yes", "--", "--dry-run"]).exits(1);
    repo.pith(&["commit", "--yes", "--", "--no-such-flag"])
        .exits(2)
        .says("no-such-flag");
    repo.env("PITH_STATE", "{")
        .pith(&["commit", "--yes"])
        .exits(2)
        .says("PITH_STATE");
    repo.write_script(".git/hooks/pre-commit", "exit 1");
    repo.pith(&["commit", "--yes"])
        .exits(1)
        .says("Nothing was committed");
    assert_eq!(
        (status(&repo), repo.subject().as_str()),
        (before, "chore: start")
    );
}

#[test]
fn a_message_that_exists_is_never_drafted_over() {
    let repo = mixed();
    for args in [
        &["--amend"][..],
        &["--amen"],
        &["-am", "fix: it"],
        &["--fixup=HEAD"],
    ] {
        repo.pith(&[&["commit", "--yes", "--"], args].concat())
            .exits(2)
            .says("give it to `git commit`");
    }
    repo.sh(
        "git checkout -b side && git commit -m 'feat: add' && git checkout main && git merge --no-ff --no-commit side",
    );
    repo.pith(&["commit", "--yes"])
        .exits(2)
        .says("finish it with `git commit`");
    assert!(!repo.exists(".git/prompt"));
}

#[test]
fn taking_everything_leaves_out_new_keys_and_env_files() {
    let repo = Repo::new();
    repo.stage("tracked.env", "A=1\n");
    repo.git(&["commit", "-m", "chore: start"]).ok();
    let key = format!("-----BEGIN {}-----\nabc\n", ["PRIVATE", "KEY"].join(" "));
    repo.write("deploy [1]", key);
    for path in [
        "tracked.env",
        "api/.env",
        "api/.env.example",
        "id_rsa",
        "id_rsa.pub",
    ] {
        repo.write(path, "A=2\n");
    }
    let run = repo.at("api").pith(&["commit", "--yes"]).ok();
    run.says("left out api/.env,").says("left out id_rsa,");
    assert_eq!(status(&repo), "?? api/.env\n?? \"deploy [1]\"\n?? id_rsa\n");
    repo.pith(&["commit", "--yes"])
        .exits(1)
        .says("left out")
        .says("nothing to commit");
}

#[test]
fn flags_settle_parts_of_the_draft() {
    let repo = staged();
    let flags = [
        "--hint",
        "try twice",
        "--type",
        "perf",
        "--scope",
        "net",
        "--breaking",
    ];
    repo.pith(&[&["commit", "--yes"], &flags[..]].concat())
        .quiet();
    assert_eq!(repo.message(), "perf(net)!: try twice\n");
}

#[test]
fn the_hooks_do_not_hash_the_state_again() {
    let repo = staged();
    repo.write(".pith.toml", "[state]\nfile = \"state.bin\"\n");
    repo.write("state.bin", "before");
    // Only a second reading could see this change.
    repo.write_script(".git/hooks/pre-commit", "printf after >state.bin");
    repo.pith(&["commit", "--yes"]).quiet();
    repo.write("state.bin", "before");
    repo.pith(&["verify"]).ok();
}
