use crate::support::Repo;
use crate::tools::installed_from_copy;

const LISTING: &str = "find .git/hooks* -type f -o -type l | sort | while read -r f; do ls -ldi \"$f\"; cat \"$f\"; done; cat .git/config";

#[test]
fn installing_twice_changes_nothing() {
    let repo = Repo::new();
    repo.write_script(".git/hooks/commit-msg", "true");
    repo.pith(&["install", "--pre-push"])
        .ok()
        .says("git pith task start");
    let first = repo.sh(LISTING).stdout;
    repo.pith(&["install", "--pre-push"])
        .ok()
        .says("Already installed");
    assert_eq!(repo.sh(LISTING).stdout, first);
}

#[test]
fn an_earlier_hook_runs_first_as_itself_and_comes_back_whole() {
    let repo = Repo::new().env("PITH_TASK_ID", "t-1");
    repo.write(".git/hooks/helper.sh", "note() { echo \"$@\" >>ran; }\n");
    repo.write_script(".git/hooks/commit-msg", ". \"$(dirname \"$0\")/helper.sh\"; note \"${0##*/}\" \"$@\"\n! grep -q veto \"$1\" && sed -i.old s/^Fix/fix/ \"$1\"");
    repo.write_script("scripts/prepare", "echo \"${0##*/} $2\" >>ran");
    repo.sh("ln -s ../../scripts/prepare .git/hooks/prepare-commit-msg");
    let before = repo.sh(LISTING).stdout;
    repo.pith(&["install"]).ok().says("still runs");
    repo.commit("Fix: a").quiet();
    assert_eq!(
        repo.read("ran"),
        "prepare-commit-msg message\ncommit-msg .git/COMMIT_EDITMSG\n"
    );
    assert!(repo.trailers().contains("t-1"));
    repo.commit("fix: veto").exits(1);
    repo.pith(&["uninstall"]).ok();
    assert_eq!(repo.sh(LISTING).stdout, before);
    assert!(!repo.exists(".git/hooks.before-pith"));
    repo.pith(&["uninstall"]).ok().says("No git-pith hooks");
    assert_eq!(repo.sh(LISTING).stdout, before);
}

#[test]
fn an_earlier_hook_is_never_overwritten() {
    let repo = Repo::new();
    repo.write_script(".git/hooks/commit-msg", "echo one");
    repo.pith(&["install"]).ok();
    repo.write_script(".git/hooks/commit-msg", "echo two");
    repo.pith(&["install"]).exits(2).says("hooks.before-pith");
    assert!(
        repo.read(".git/hooks.before-pith/commit-msg")
            .contains("one")
            && repo.read(".git/hooks/commit-msg").contains("two")
    );
}

#[test]
fn the_hooks_work_with_a_bare_path_and_say_when_the_binary_is_gone() {
    let repo = installed_from_copy(&Repo::new());
    repo.commit("oops").exits(1).says("expected a type");
    repo.sh("rm \"../it's here/git-pith\"");
    let run = repo.commit("fix: a").exits(1).says("git pith install");
    assert_eq!(run.stderr.lines().count(), 1);
    assert_eq!(repo.read(".git/COMMIT_EDITMSG.saved"), "fix: a\n");
    repo.git(&["commit", "-qnm", "fix: a"]).quiet();
    repo.env("PITH_SKIP", "1").commit("fix: b").quiet();
    repo.pith(&["doctor"]).exits(1).says("which is gone");
}

#[test]
fn a_crash_in_drafting_stops_no_commit() {
    let repo = installed_from_copy(&Repo::new());
    repo.write_script("../it's here/git-pith", "kill -KILL $$");
    repo.stage_anything();
    repo.git(&["commit", "-nm", "fix: a"]).ok();
}

/// Installed hooks are a released format: this text must keep working, and keep being recognised.
#[test]
fn a_format_1_stub_still_runs_and_is_removed() {
    let repo = Repo::new();
    repo.write_script(
        ".git/hooks/commit-msg",
        "# git-pith hook, format 1. `git pith uninstall` removes it.\npith=''\n\
         if [ -x \"$pith\" ] || pith=$(command -v git-pith); then\n    exec \"$pith\" hook commit-msg \"$@\"\nfi",
    );
    repo.commit("oops").exits(1).says("expected a type");
    repo.pith(&["uninstall"]).ok();
    assert!(!repo.exists(".git/hooks/commit-msg"));
}

#[test]
fn a_bad_task_id_installs_nothing() {
    let repo = Repo::new();
    repo.pith(&["install", "--task", "two words"])
        .exits(2)
        .says("white space");
    assert!(!repo.exists(".git/hooks"));
    repo.pith(&["install", "--task", "t-1"])
        .ok()
        .says("TASK-ID: t-1");
}
