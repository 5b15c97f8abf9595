use crate::support::{BINARY, Repo};
use crate::tools::{assert_checks_once, installed_from_copy, with_bare_path, with_older_git};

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

const HUSKY_RUNNER: &str =
    "script=\"${0%/*}/../${0##*/}\"; [ ! -f \"$script\" ] || exec sh -e \"$script\" \"$@\"";

/// A repository whose hooks are run as husky runs them.
fn like_husky() -> Repo {
    let repo = Repo::new();
    repo.config("core.hooksPath", ".husky/_");
    for hook in ["prepare-commit-msg", "commit-msg"] {
        repo.write_script(&format!(".husky/_/{hook}"), HUSKY_RUNNER);
    }
    repo
}

#[test]
fn a_husky_script_that_ends_in_a_failure_still_stops_the_commit() {
    for script in [
        "! grep -q wip \"$1\"",
        "grep -qv wip \"$1\" && true\n# a comment\n",
        "[ -z \"$CI\" ] || exit 0\n! grep -q wip \"$1\"\n",
    ] {
        let repo = like_husky();
        repo.write(".husky/commit-msg", script);
        repo.pith(&["install"]).ok();
        repo.commit("fix: wip").exits(1);
        repo.commit("fix: done").quiet();
    }
}

#[test]
fn husky_keeps_its_generated_folder_and_its_scripts() {
    for script in [
        None,
        Some(""),
        Some("echo mine >ran"),
        Some("echo mine >ran\nexit 0\n"),
    ] {
        let repo = like_husky();
        script
            .iter()
            .for_each(|script| repo.write(".husky/commit-msg", script));
        repo.pith(&["install"]).ok();
        repo.pith(&["install"]).ok().says("Already installed");
        repo.commit("oops").exits(1).says("expected a type");
        assert_eq!(
            repo.exists("ran"),
            script.is_some_and(|script| !script.is_empty())
        );
        repo.pith(&["doctor"]).ok();
        repo.pith(&["uninstall"]).ok();
        assert_eq!(
            repo.exists(".husky/commit-msg")
                .then(|| repo.read(".husky/commit-msg"))
                .as_deref(),
            script
        );
        assert!(repo.read(".husky/_/commit-msg").contains(HUSKY_RUNNER));
    }
}

#[test]
fn a_binary_from_npm_is_named_as_it_has_to_be_typed() {
    let repo = like_husky().env("BINARY", BINARY);
    repo.write("web/package.json", "{}");
    repo.sh("mkdir web/node_modules; cp \"$BINARY\" web/node_modules; web/node_modules/git-pith install");
    let repo = with_bare_path(&repo);
    repo.stage(".pith.toml", "[rules]\ntask-id-required = \"warn\"\n");
    repo.git_typing(&["commit", "-q"], "fix: a").ok();
    assert!(repo.seen().contains("`npx --no git-pith task start ID`"));
    assert!(!repo.seen().contains("`git pith"));
    repo.sh("rm -r web/node_modules");
    repo.commit("Bad").ok().says("run 'npm install'");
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
    let repo = with_older_git(&Repo::new());
    repo.write_script(".git/hooks/pre-commit", "echo pre >>ran");
    repo.write_script(".git/hooks/commit-msg", "echo msg >>ran");
    let config = repo.read("../.gitconfig");
    repo.at("..")
        .pith(&["install", "--global"])
        .ok()
        .says("pre-commit and lefthook");
    repo.commit("oops").exits(1).says("expected a type");
    assert_eq!(repo.read("ran"), "pre\nmsg\n");
    repo.pith(&["uninstall", "--global"]).ok();
    assert_eq!(repo.read("../.gitconfig"), config);
}

#[test]
fn a_global_install_says_that_it_does_not_reach_a_repository_with_its_own_folder() {
    let warning = "the global hooks do not run here";
    let repo = with_older_git(&Repo::new());
    let first = repo.pith(&["install", "--global"]).ok();
    assert!(!first.stderr.contains(warning), "{}", first.stderr);
    repo.config("core.hooksPath", ".githooks");
    repo.pith(&["install", "--global"]).ok().says(warning);
    repo.pith(&["install"]).ok();
    assert_checks_once(&repo);
}

#[test]
fn a_global_and_a_local_install_run_once_together() {
    for repo in [Repo::hooked(), with_older_git(&Repo::hooked())] {
        repo.pith(&["install", "--global"]).ok();
        assert_checks_once(&repo);
    }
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

#[test]
fn a_forwarding_folder_that_others_use_goes_on_forwarding() {
    let repo = with_older_git(&Repo::new());
    repo.write_script(".git/hooks/commit-msg", "echo mine >>ran");
    repo.pith(&["install", "--global"]).ok();
    repo.write_script("../.config/git/pith-hooks/post-commit", "true");
    repo.pith(&["uninstall", "--global"])
        .ok()
        .says("is not ours");
    repo.commit("oops").quiet();
    assert_eq!(repo.read("ran"), "mine\n");
}

#[test]
fn tracked_stubs_run_in_a_clone_that_converts_line_ends() {
    // As on Windows, git does not see the executable bit where the stubs are made.
    let repo = Repo::new();
    repo.config("core.fileMode", "false");
    repo.config("core.hooksPath", "tools/hooks");
    repo.pith(&["install"]).ok().says("as executable");
    repo.sh("git add .; git commit -qm 'chore: share the hooks'");
    repo.sh("git clone -qc core.hooksPath=tools/hooks -c core.autocrlf=true . ../colleague");
    assert_checks_once(&repo.at("../colleague"));
    repo.pith(&["uninstall"]).ok();
    assert_eq!(repo.sh("ls -A tools/hooks").stdout, "");
}

#[test]
fn the_footer_flag_sets_git_config_in_the_same_scope() {
    let repo = Repo::new();
    repo.pith(&["install", "--footer", "sometimes"])
        .exits(2)
        .says("always");
    repo.pith(&["install", "--global", "--footer", "never"])
        .ok();
    repo.pith(&["install", "--footer", "always"]).ok();
    let settings = repo.sh("git config --show-scope --get-all pith.footer");
    assert_eq!(settings.stdout, "global\tnever\nlocal\talways\n");
}

#[test]
fn install_points_to_connect_until_a_provider_is_chosen() {
    let repo = Repo::new();
    repo.pith(&["install"]).ok().says("git pith connect");
    repo.sh("git config pith.provider command; git config pith.command true");
    assert!(!repo.pith(&["install"]).ok().stdout.contains("connect"));
}

#[test]
fn the_global_folder_passes_on_a_rare_hook_once_a_repository_has_it() {
    let guard = "! grep -q refs/heads/forbidden";
    for first_use in [
        "git-pith install --global",
        "git commit --allow-empty -m 'fix: a'",
    ] {
        let repo = crate::tools::with_older_git(&Repo::new());
        repo.commit("chore: start").ok();
        repo.pith(&["install", "--global"]).ok();
        assert!(!repo.exists("../.config/git/pith-hooks/reference-transaction"));
        repo.write_script(".git/hooks/reference-transaction", guard);
        repo.pith(&["doctor"]).exits(1).says("does not run yet");
        repo.sh(first_use);
        repo.git(&["branch", "forbidden"]).exits(128);
        repo.pith(&["doctor"]).ok();
        repo.pith(&["uninstall", "--global"]).ok();
        assert!(!repo.exists("../.config/git/pith-hooks"));
    }
}
