//! Hook stubs of format 1. The files in `stubs/` are as the release wrote them, with `BINARY` for its path.

use crate::support::{BINARY, ROOT, Repo};

/// Writes one kind of released stub into a folder.
pub fn put_stubs(repo: &Repo, kind: &str, folder: &str) {
    for entry in std::fs::read_dir(format!("{ROOT}/tests/release/stubs/{kind}")).unwrap() {
        let entry = entry.unwrap();
        let script = std::fs::read_to_string(entry.path())
            .unwrap()
            .replace("BINARY", BINARY);
        let path = format!("{folder}/{}", entry.file_name().to_str().unwrap());
        match script.strip_prefix("#!/bin/sh\n") {
            Some(body) => repo.write_script(&path, body.trim_end()),
            None => repo.write(&path, script),
        }
    }
}

pub fn started() -> Repo {
    let repo = Repo::new().env("PITH_TASK_ID", "T-1");
    repo.commit("chore: start").ok();
    repo
}

#[track_caller]
fn assert_drafts_stamps_and_checks(repo: &Repo) {
    repo.commit("Bad").exits(1).says("type-empty");
    repo.commit("fix: mine").ok();
    assert_eq!(
        repo.message(),
        "fix: mine\n\nTASK-ID: T-1\ndevs-state-snapshot: {}\n"
    );
    repo.stage_anything();
    repo.git(&["commit", "--no-edit"]).ok();
    assert!(repo.subject().contains(": "), "{}", repo.subject());
}

#[track_caller]
fn assert_checks_nothing(repo: &Repo) {
    repo.commit("Bad").ok();
    assert_eq!(repo.message(), "Bad\n");
}

/// The stubs work as they are, and after a newer `install`, and a newer `uninstall` removes them.
#[track_caller]
pub fn assert_lifetime(set_up: impl Fn() -> Repo, flags: &[&str], after_uninstall: impl Fn(&Repo)) {
    for installs_again in [false, true] {
        let repo = set_up();
        if installs_again {
            repo.pith(&[&["install"], flags].concat()).ok();
        }
        assert_drafts_stamps_and_checks(&repo);
        repo.pith(&[&["uninstall"], flags].concat()).ok();
        assert_checks_nothing(&repo);
        after_uninstall(&repo);
    }
}

#[test]
fn private_stubs() {
    let set_up = || {
        let repo = started();
        put_stubs(&repo, "private", ".git/hooks");
        repo.pith(&["doctor"]).ok();
        repo
    };
    assert_lifetime(set_up, &[], |repo| {
        assert!(!repo.exists(".git/hooks/commit-msg"))
    });
}

#[test]
fn push_stubs() {
    let repo = started();
    repo.git(&["init", "--bare", "--template=", "../remote"])
        .ok();
    repo.git(&["remote", "add", "origin", "../remote"]).ok();
    repo.git(&["push", "origin", "main"]).ok();
    put_stubs(&repo, "private", ".git/hooks");
    put_stubs(&repo, "private", "../remote/hooks");
    repo.git(&["commit", "--allow-empty", "--no-verify", "-m", "Bad"])
        .ok();
    repo.git(&["push", "origin", "main"])
        .exits(1)
        .says("type-empty");
    repo.git(&["push", "--no-verify", "origin", "main"])
        .exits(1)
        .says("pre-receive hook declined");
}

#[test]
fn stubs_that_run_an_earlier_hook() {
    let earlier = "echo \"${0##*/}\" >>.git/ran";
    let set_up = || {
        let repo = started();
        put_stubs(&repo, "after-earlier", ".git/hooks");
        repo.write_script(".git/hooks.before-pith/commit-msg", earlier);
        repo.write_script(".git/hooks.before-pith/pre-push", earlier);
        repo
    };
    assert_lifetime(set_up, &[], |repo| {
        assert_eq!(repo.read(".git/ran"), "commit-msg\n".repeat(4));
        for hook in ["commit-msg", "pre-push"] {
            assert_eq!(
                repo.read(&format!(".git/hooks/{hook}")),
                format!("#!/bin/sh\n{earlier}\n")
            );
        }
    });
}

#[test]
fn tracked_stubs() {
    let set_up = || {
        let repo = started();
        put_stubs(&repo, "tracked", ".githooks");
        repo.config("core.hooksPath", ".githooks");
        repo.config("pith.binary", BINARY);
        repo
    };
    assert_lifetime(set_up, &[], |repo| {
        assert!(!repo.exists(".githooks/commit-msg"))
    });
}

#[test]
fn husky_blocks() {
    let set_up = || {
        let repo = started();
        put_stubs(&repo, "husky", ".husky");
        for hook in ["prepare-commit-msg", "commit-msg"] {
            let run = format!("[ ! -f .husky/{hook} ] || sh -e .husky/{hook} \"$@\"");
            repo.write_script(&format!(".husky/_/{hook}"), &run);
        }
        repo.config("core.hooksPath", ".husky/_");
        repo.config("pith.binary", BINARY);
        repo
    };
    assert_lifetime(set_up, &[], |repo| {
        assert_eq!(repo.read("ran"), "mine\n".repeat(4));
        assert_eq!(repo.read(".husky/commit-msg"), "echo mine >>ran\nexit 0\n");
    });
}

#[test]
fn global_stubs() {
    let set_up = || {
        let repo = started();
        let folder = repo.home().join(".config/git/pith-hooks");
        put_stubs(&repo, "global", folder.to_str().unwrap());
        repo.git(&[
            "config",
            "--global",
            "core.hooksPath",
            folder.to_str().unwrap(),
        ])
        .ok();
        repo.write_script(".git/hooks/pre-commit", "echo own >>.git/ran");
        repo
    };
    assert_lifetime(set_up, &["--global"], |repo| {
        assert_eq!(repo.read(".git/ran"), "own\n".repeat(4));
        repo.git(&["config", "core.hooksPath"]).exits(1);
    });
}
