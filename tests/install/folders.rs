use crate::stubs::installed_from_copy;
use crate::support::Repo;

#[test]
fn a_tracked_folder_holds_no_path_and_only_warns_colleagues() {
    let repo = Repo::new();
    repo.config("core.hooksPath", ".githooks");
    let repo = installed_from_copy(&repo);
    assert!(!repo.sh("cat .githooks/*").stdout.contains("here"));
    repo.commit("oops").exits(1);
    repo.sh("git add .githooks; git commit -qm 'chore: share the hooks'; git clone -qc core.hooksPath=.githooks . ../colleague");
    let run = repo
        .at("../colleague")
        .commit("oops")
        .ok()
        .says("not installed");
    assert_eq!(run.stderr.lines().count(), 1);
}

#[test]
fn husky_keeps_its_generated_folder_and_its_scripts() {
    for script in [
        None,
        Some(""),
        Some("echo mine >ran"),
        Some("echo mine >ran\nexit 0\n"),
    ] {
        let repo = Repo::new();
        repo.config("core.hooksPath", ".husky/_");
        let runner =
            "script=\"${0%/*}/../${0##*/}\"; [ ! -f \"$script\" ] || exec sh -e \"$script\" \"$@\"";
        ["prepare-commit-msg", "commit-msg"]
            .iter()
            .for_each(|hook| repo.write_script(&format!(".husky/_/{hook}"), runner));
        script
            .iter()
            .for_each(|script| repo.write(".husky/commit-msg", script));
        repo.pith(&["install"]).ok();
        repo.pith(&["install"]).ok().says("Already installed");
        repo.pith(&["doctor"]).ok();
        repo.commit("oops").exits(1).says("expected a type");
        assert_eq!(
            repo.exists("ran"),
            script.is_some_and(|script| !script.is_empty())
        );
        repo.pith(&["uninstall"]).ok();
        assert_eq!(
            repo.exists(".husky/commit-msg")
                .then(|| repo.read(".husky/commit-msg"))
                .as_deref(),
            script
        );
        assert!(repo.read(".husky/_/commit-msg").contains(runner));
    }
}

#[test]
fn a_shared_folder_needs_the_global_flag() {
    let repo = Repo::new();
    repo.git(&["config", "--global", "core.hooksPath", "~/hooks"])
        .ok();
    repo.pith(&["install"]).exits(2).says("--global");
    assert!(!repo.exists("../hooks"));
    repo.pith(&["install", "--global"]).ok();
    repo.commit("oops").exits(1);
    repo.pith(&["uninstall"]).exits(2).says("--global");
    repo.pith(&["uninstall", "--global"]).ok();
    repo.commit("oops").quiet();
}

#[test]
fn a_first_global_install_keeps_each_repositorys_own_hooks() {
    let repo = Repo::new();
    repo.write_script(".git/hooks/pre-commit", "echo pre >>ran");
    repo.write_script(".git/hooks/commit-msg", "echo msg >>ran");
    let config = repo.read("../.gitconfig");
    repo.at("..").pith(&["install", "--global"]).ok();
    repo.commit("oops").exits(1).says("expected a type");
    assert_eq!(repo.read("ran"), "pre\nmsg\n");
    repo.pith(&["uninstall", "--global"]).ok();
    assert_eq!(repo.read("../.gitconfig"), config);
}

#[test]
fn a_global_and_a_local_install_run_once_together() {
    let repo = Repo::hooked();
    repo.pith(&["install", "--global"]).ok();
    let run = repo.commit("fix: a\n\nbody\nCloses #1").ok();
    assert_eq!(run.stderr.matches("warning[").count(), 1);
}

#[test]
fn hooks_that_are_turned_off_or_have_no_commits_are_explained() {
    let repo = Repo::new();
    repo.config("core.hooksPath", "/dev/null");
    repo.pith(&["install"]).exits(2).says("turns hooks off");
    repo.git(&["init", "-q", "--bare", "../bare"]).ok();
    repo.at("../bare")
        .pith(&["install"])
        .exits(2)
        .says("--pre-receive");
}
