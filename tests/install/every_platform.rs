//! What differs on Windows, where paths have another form and few users can make symbolic links.

use crate::support::Repo;

#[test]
fn a_second_global_install_keeps_the_hooks_on() {
    let repo = Repo::new();
    repo.pith(&["install", "--global"]).ok();
    let second = repo
        .pith(&["install", "--global"])
        .ok()
        .says("Already installed");
    assert!(!second.stdout.contains(r"\\?\"), "{}", second.stdout);
    repo.commit("Bad").exits(1).says("type-empty");
}

#[test]
fn an_earlier_hook_loads_a_helper_and_uninstall_leaves_the_users_files() {
    let repo = Repo::new();
    repo.write(".git/hooks/lib/note.sh", "echo loaded >ran\n");
    repo.write_script(".git/hooks/commit-msg", ". \"${0%/*}/lib/note.sh\"");
    repo.pith(&["install"]).ok();
    repo.commit("fix: a").quiet();
    assert_eq!(repo.read("ran"), "loaded\n");

    repo.write(".git/hooks.before-pith/notes.txt", "mine");
    repo.pith(&["uninstall"]).ok();
    assert_eq!(repo.read(".git/hooks.before-pith/notes.txt"), "mine");
    assert!(repo.exists(".git/hooks/lib/note.sh") && !repo.exists(".git/hooks.before-pith/lib"));
}

#[test]
fn a_new_tracked_folder_gets_executable_stubs_with_no_path() {
    let repo = Repo::new();
    repo.config("core.hooksPath", ".githooks");
    repo.pith(&["install"]).ok();
    assert!(!repo.read(".githooks/commit-msg").contains("pith='"));
    repo.git(&["add", "."]).ok();
    repo.git(&["ls-files", "--stage", ".githooks/commit-msg"])
        .ok()
        .says("100755");
}
