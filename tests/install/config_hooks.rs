//! Hooks in git's config.

use crate::support::{BINARY, Repo};
use crate::tools::{assert_checks_once, with_bare_path, with_older_git};

fn installed_globally() -> Repo {
    let repo = Repo::new();
    assert!(repo.has_git(54));
    repo.pith(&["install", "--global"])
        .ok()
        .says("in git's config");
    repo
}

#[test]
#[ignore = "needs git 2.54"]
fn a_global_install_sets_no_hooks_path_and_moves_no_hook() {
    let repo = installed_globally().env("PITH_TASK_ID", "t-1");
    repo.write_script(".git/hooks/commit-msg", "echo mine >>ran");
    repo.git(&["config", "core.hooksPath"]).exits(1);
    repo.pith(&["install", "--global"])
        .ok()
        .says("Already installed");
    repo.stage_code();
    with_bare_path(&repo)
        .git(&["commit", "-q", "--no-edit"])
        .quiet();
    assert!(repo.subject().contains("retry") && repo.trailers().contains("t-1"));
    assert_eq!(repo.read("ran"), "mine\n");
    assert_checks_once(&repo);
    repo.pith(&["doctor"]).ok().says("in git's config");
    repo.pith(&["uninstall"]).ok().says("uninstall --global");
    repo.pith(&["uninstall", "--global"]).ok();
    assert!(!repo.read("../.gitconfig").contains("pith"));
}

#[test]
#[ignore = "needs git 2.54"]
fn a_config_hook_gives_way_to_the_repositorys_own_stub() {
    for hooks_path in [".git/hooks", ".githooks"] {
        let repo = installed_globally();
        repo.config("core.hooksPath", hooks_path);
        repo.pith(&["install"]).ok();
        assert_checks_once(&repo);
        repo.sh(&format!("chmod -x {hooks_path}/*"));
        assert_checks_once(&repo);
    }
}

#[test]
#[ignore = "needs git 2.54"]
fn a_missing_binary_is_explained_and_stops_no_drafting() {
    let repo = Repo::new().env("BINARY", BINARY);
    repo.sh("cp \"$BINARY\" ..; ../git-pith install --global; rm ../git-pith");
    let repo = with_bare_path(&repo);
    repo.commit("fix: a").exits(1).says("--remove-section");
    repo.git(&["commit", "-qnm", "fix: a"]).quiet();
}

#[test]
#[ignore = "needs git 2.54"]
fn doctor_sees_a_hook_that_the_user_wrote_or_turned_off() {
    let repo = Repo::new();
    for hook in ["prepare-commit-msg", "commit-msg"] {
        repo.config(
            &format!("hook.my-{hook}.command"),
            &format!("'{BINARY}' hook {hook}"),
        );
        repo.config(&format!("hook.my-{hook}.event"), hook);
    }
    repo.pith(&["doctor"]).ok().says("hook.my-commit-msg");
    with_older_git(&repo)
        .pith(&["doctor"])
        .exits(1)
        .says("needs git 2.54");
    repo.config("hook.my-commit-msg.enabled", "false");
    repo.pith(&["doctor"]).exits(1).says("not installed");
}
