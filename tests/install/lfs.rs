//! Git LFS uploads its objects, whichever of the two tools was set up first.

use crate::support::Repo;
use crate::tools::{put_released_stub, with_older_git};

const SET_UP_LFS: &str = "git lfs install --skip-repo; git lfs track '*.bin'";

fn with_remote(repo: Repo) -> Repo {
    repo.sh("git init -q --bare ../remote.git; git remote add origin \"file://$HOME/remote.git\"");
    repo
}

fn commit_large_file(repo: &Repo) -> String {
    repo.sh("echo large >file.bin; git add .; git commit -qm 'feat: add a file'")
        .stderr
}

#[track_caller]
fn assert_uploads(repo: &Repo) {
    repo.git(&["push", "origin", "main"]).ok();
    repo.sh("git clone -q \"file://$HOME/remote.git\" ../fresh");
    assert_eq!(repo.read("../fresh/file.bin"), "large\n");
}

#[test]
#[ignore = "needs git-lfs"]
fn objects_are_uploaded_in_either_order() {
    let installs = [
        "git-pith install",
        "git-pith install --pre-push",
        "git-pith install --global",
        "git-pith install --global --pre-push",
        "git-pith install --pre-push; git-pith install --global --pre-push",
        "git config core.hooksPath .githooks; git-pith install --pre-push",
    ];
    for install in installs {
        for steps in [[install, SET_UP_LFS], [SET_UP_LFS, install]] {
            for repo in [Repo::new(), with_older_git(&Repo::new())] {
                let repo = with_remote(repo);
                repo.sh(&steps.join("; "));
                commit_large_file(&repo);
                repo.pith(&["doctor"]).ok().says("a push uploads");
                assert_uploads(&repo.env("PITH_SKIP", "1"));
            }
        }
    }
}

#[test]
#[ignore = "needs git-lfs"]
fn a_commit_renews_the_hooks_of_the_first_release() {
    let folders = [
        ("global", "../.config/git/pith-hooks"),
        ("private", ".git/hooks"),
    ];
    for (kind, folder) in folders {
        let repo = with_remote(Repo::new());
        for hook in ["prepare-commit-msg", "commit-msg", "pre-push"] {
            put_released_stub(
                &repo,
                &format!("{kind}/{hook}"),
                &format!("{folder}/{hook}"),
            );
        }
        if kind == "global" {
            repo.sh("git config --global core.hooksPath \"$HOME/.config/git/pith-hooks\"");
        }
        repo.sh(&format!("{SET_UP_LFS}; echo large >file.bin; git add ."));
        repo.pith(&["doctor"])
            .exits(1)
            .says("leave its files behind");
        assert_eq!(commit_large_file(&repo), "");
        assert_uploads(&repo);
    }
}

#[test]
#[ignore = "needs git-lfs"]
fn a_push_through_a_released_stub_is_stopped_once() {
    let repo = with_remote(Repo::new());
    put_released_stub(&repo, "private/pre-push", ".git/hooks/pre-push");
    repo.sh(SET_UP_LFS);
    commit_large_file(&repo);
    repo.git(&["push", "origin", "main"])
        .exits(1)
        .says("push again");
    assert_uploads(&repo);
}

#[test]
#[ignore = "needs git-lfs and husky"]
fn under_husky_doctor_names_the_missing_line() {
    for cure in [
        "git pith install --pre-push",
        "echo 'git lfs pre-push \"$@\"' >.husky/pre-push",
    ] {
        let repo = with_remote(Repo::new());
        repo.sh(&format!("husky; git pith install; {SET_UP_LFS}"));
        commit_large_file(&repo);
        repo.pith(&["doctor"]).exits(1).says("to .husky/pre-push");
        repo.sh(cure);
        repo.pith(&["doctor"]).ok();
        assert_uploads(&repo);
    }
}
