//! `install` and `uninstall` can race, be killed or lose their output, and the earlier hook survives.

use std::process::{Child, Stdio};

use crate::support::{BINARY, Repo};

const EARLIER: &str = "echo mine >>ran";

fn with_earlier_hook() -> Repo {
    let repo = Repo::new();
    repo.write_script(".git/hooks/commit-msg", EARLIER);
    repo
}

fn start(repo: &Repo, command: &str) -> Child {
    let mut process = repo.command(BINARY);
    process.arg(command).stdout(Stdio::null());
    process.spawn().unwrap()
}

#[track_caller]
fn assert_uninstalled(repo: &Repo) {
    let listing = repo.sh("find .git/hooks* ! -type d").stdout;
    assert_eq!(listing, ".git/hooks/commit-msg\n");
    assert!(repo.read(".git/hooks/commit-msg").contains(EARLIER));
}

#[test]
fn runs_at_the_same_time_take_turns() {
    let repo = with_earlier_hook();
    for _ in 0..5 {
        let runs =
            ["install", "uninstall", "install", "uninstall"].map(|command| start(&repo, command));
        for mut run in runs {
            assert!(run.wait().unwrap().success());
        }
    }
    repo.pith(&["uninstall"]).ok();
    assert_uninstalled(&repo);
}

/// What the folders can hold after a kill, as the commands that lead there.
const HALF_DONE: &[&str] = &[
    "mkdir hooks.before-pith",
    "mkdir hooks.before-pith; ln hooks/commit-msg hooks.before-pith/",
    "mkdir hooks.before-pith; mv hooks/commit-msg hooks.before-pith/",
    "mkdir hooks.before-pith; ln hooks/commit-msg hooks.before-pith/; echo '#!/bin' >hooks/.pith-newAb12Cd",
    "git -C .. pith install; mv hooks.before-pith/commit-msg hooks/",
    "git -C .. pith install; rm hooks/commit-msg",
];

#[test]
fn a_run_that_was_killed_can_be_finished_or_undone() {
    for state in HALF_DONE {
        for installs_again in [false, true] {
            let repo = with_earlier_hook();
            repo.at(".git").sh(state);
            if installs_again {
                repo.pith(&["install"]).ok();
                repo.commit("Bad").exits(1);
                assert_eq!(repo.read("ran"), "mine\n", "{state}");
            }
            repo.pith(&["uninstall"]).ok();
            assert_uninstalled(&repo);
        }
    }
}

#[test]
fn the_work_is_done_although_nobody_reads_the_output() {
    let repo = with_earlier_hook();
    repo.config("core.hooksPath", ".githooks");
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let mut install = repo.command(BINARY);
    install.args(["install", "--task", "t-1"]).stdout(writer);
    assert!(install.status().unwrap().success());
    repo.git(&["config", "pith.binary"]).ok();
    repo.commit("fix: a").quiet();
    assert!(repo.trailers().contains("t-1"));
}

/// Other systems refuse such names.
#[cfg(target_os = "linux")]
#[test]
fn folders_whose_names_are_not_utf_8_get_their_hooks() {
    // libgit2 cannot open a SHA-256 repository, so there git itself is asked for the folders.
    for format in ["sha1", "sha256"] {
        let repo = Repo::folder().env("BINARY", BINARY).env("FORMAT", format);
        let run = repo.sh(
            "name=$(printf 'caf\\351'); git init -q --object-format=$FORMAT \"$name\"; cd \"$name\"
             cp \"$BINARY\" .git/; .git/git-pith install
             touch new; git pith task complete t-1; test -z \"$(git status --short)\"
             PATH=/usr/bin:/bin; ! git commit --allow-empty -m Bad",
        );
        run.says("type-empty");
        assert_eq!(std::fs::read_dir(&repo.dir).unwrap().count(), 1);
    }
}
