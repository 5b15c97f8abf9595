//! The user's own hooks behave as they did before the install.

use crate::support::Repo;
use crate::tools::put_released_stub;

const LINKS: &str = "for f in .git/hooks/*; do echo \"$f $(readlink \"$f\")\"; done";
const SAY_NAME: &str = "echo \"${0##*/}\" >>ran";

#[test]
fn a_hook_that_links_to_the_earlier_one_still_runs_that() {
    for target in ["commit-msg", "\"$PWD/.git/hooks/commit-msg\""] {
        let repo = Repo::new();
        repo.write_script(".git/hooks/commit-msg", SAY_NAME);
        repo.sh(&format!(
            "for name in pre-commit prepare-commit-msg; do ln -s {target} .git/hooks/$name; done"
        ));
        let before = repo.sh(LINKS).stdout;
        repo.pith(&["install"]).ok();
        repo.commit("fix: a").quiet();
        assert_eq!(
            repo.read("ran"),
            "pre-commit\nprepare-commit-msg\ncommit-msg\n"
        );
        repo.pith(&["doctor"]).ok();
        repo.pith(&["uninstall"]).ok();
        assert_eq!(repo.sh(LINKS).stdout, before);
        assert!(!repo.exists(".git/hooks.before-pith"));
    }
}

#[test]
fn an_earlier_link_to_a_hook_that_stays_still_leads_there() {
    let repo = Repo::new();
    repo.write_script(".git/hooks/pre-push", SAY_NAME);
    repo.sh("ln -s pre-push .git/hooks/commit-msg");
    let before = repo.sh(LINKS).stdout;
    repo.pith(&["install"]).ok();
    repo.commit("fix: a").quiet();
    assert_eq!(repo.read("ran"), "commit-msg\n");
    repo.pith(&["uninstall"]).ok();
    assert_eq!(repo.sh(LINKS).stdout, before);
}

#[test]
fn a_link_that_the_first_release_broke_is_found_and_mended() {
    let repo = Repo::hooked();
    put_released_stub(&repo, "after-earlier/commit-msg", ".git/hooks/commit-msg");
    repo.write_script(".git/hooks.before-pith/commit-msg", SAY_NAME);
    repo.sh("ln -s commit-msg .git/hooks/pre-commit");
    repo.pith(&["doctor"])
        .exits(1)
        .says("a link to a hook that has moved");
    repo.sh("rm ran; git pith install");
    repo.commit("fix: a").quiet();
    assert_eq!(repo.read("ran"), "pre-commit\ncommit-msg\n");
}

#[test]
fn a_dispatcher_sees_a_folder_that_is_made_later() {
    let repo = Repo::new();
    let dispatcher = "for part in \"$0\".d/*; do [ ! -x \"$part\" ] || \"$part\" || exit; done";
    repo.write_script(".git/hooks/commit-msg", dispatcher);
    repo.pith(&["install"]).ok();
    repo.write_script(".git/hooks/commit-msg.d/veto", "echo vetoed; exit 1");
    repo.commit("fix: a").exits(1).says("vetoed");
    repo.pith(&["uninstall"]).ok();
    assert!(!repo.exists(".git/hooks.before-pith"));
}

#[test]
fn uninstall_leaves_the_users_files_beside_the_earlier_hook() {
    let repo = Repo::new();
    repo.write_script(".git/hooks/commit-msg", "true");
    repo.pith(&["install"]).ok();
    repo.sh("cd .git/hooks.before-pith; echo mine >notes.txt; ln -s notes.txt link");
    repo.pith(&["uninstall"]).ok();
    assert_eq!(repo.read(".git/hooks.before-pith/link"), "mine\n");
}

#[test]
fn a_hook_that_already_calls_us_is_left_alone() {
    let repo = Repo::new();
    let script = format!("exec '{}' hook commit-msg \"$@\"", crate::support::BINARY);
    repo.write_script(".git/hooks/commit-msg", &script);
    repo.pith(&["install"]).ok().says("already run by");
    assert!(!repo.exists(".git/hooks.before-pith"));
    repo.pith(&["doctor"]).ok();
}

#[test]
fn a_hook_that_git_ignored_is_kept_and_not_said_to_run() {
    let repo = Repo::new();
    repo.write(".git/hooks/commit-msg", "exit 1\n");
    assert!(!repo.pith(&["install"]).ok().stdout.contains("still runs"));
    repo.commit("fix: a").quiet();
    repo.pith(&["uninstall"]).ok();
    assert_eq!(repo.read(".git/hooks/commit-msg"), "exit 1\n");
}
