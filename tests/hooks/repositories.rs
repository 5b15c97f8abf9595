//! It works where git works.

use crate::support::{BINARY, Repo};
use crate::{FOOTER, assert_drafted};

/// Installs, then drafts with the id from the branch, refuses a bad message and checks the result.
#[track_caller]
fn assert_works(repo: &Repo) {
    repo.pith(&["install"]).ok();
    repo.git(&["switch", "-qc", "task-042"]).ok();
    repo.stage_code();
    repo.git(&["commit", "-m", "Add retry"])
        .exits(1)
        .says("try: ");
    repo.git(&["commit", "-q", "--no-edit"])
        .ok()
        .says("not your refused message");
    assert_drafted(repo);
    assert_eq!(repo.trailers(), FOOTER);
    repo.pith(&["check", "HEAD"]).ok();
    assert_eq!(
        repo.pith(&["log", "--format", "json"]).ok().json()[0]["task_id"],
        "task-042"
    );
}

fn with_history() -> Repo {
    let repo = Repo::new();
    repo.stage("lib/a.txt", "a\n");
    (0..3).for_each(|_| drop(repo.commit("docs: add text").ok()));
    repo
}

#[test]
fn a_first_commit() {
    assert_works(&Repo::new());
}

#[test]
fn a_subfolder_that_finds_the_policy_at_the_root() {
    let repo = with_history();
    assert_works(&repo.at("lib"));
    repo.write(".pith.toml", "[rules]\ntype-enum = [\"feat\"]\n");
    repo.at("lib").commit("fix: a").exits(1);
    repo.at("lib")
        .pith(&["check", "--message", "fix: a"])
        .exits(1);
}

#[test]
fn a_linked_worktree() {
    let repo = with_history();
    repo.git(&["worktree", "add", "-q", "../linked"]).ok();
    assert_works(&repo.at("../linked"));
    assert!(repo.exists(".git/hooks/commit-msg"));
}

#[test]
fn a_submodule() {
    let repo = with_history();
    repo.sh("git init -q ../outer; cd ../outer; git submodule -q add ../repo sub");
    assert_works(&repo.at("../outer/sub"));
    assert!(!repo.exists("../outer/.git/hooks/commit-msg"));
}

#[test]
fn a_git_directory_apart_from_its_work_tree() {
    let repo = Repo::folder();
    repo.git(&["init", "-q", "--separate-git-dir=../elsewhere"])
        .ok();
    assert_works(&repo);
    repo.write(".pith.toml", "[rules]\ntype-enum = [\"feat\"]\n");
    repo.commit("fix: a").exits(1);
}

#[test]
fn a_detached_head() {
    let repo = Repo::hooked();
    repo.git(&["switch", "-q", "--detach"]).ok();
    repo.pith(&["task", "start", "task-042"]).ok();
    repo.commit("fix: a").quiet();
    assert_eq!(repo.trailers(), FOOTER);
    repo.pith(&["task", "stop"]).ok().says("Stopped task-042");
}

#[test]
fn sha_256_and_reftable() {
    for (flag, since) in [
        ("--object-format=sha256", 29),
        ("--ref-format=reftable", 45),
    ] {
        let repo = Repo::folder();
        if repo.has_git(since) {
            repo.git(&["init", "-q", flag]).ok();
            repo.commit("chore: start").ok();
            assert_works(&repo);
            repo.sh("git switch -q main; PITH_TASK_ID=other git cherry-pick task-042~0; git pith check --all");
            assert_eq!(repo.trailers(), FOOTER);
        }
    }
}

#[test]
fn a_split_or_sparse_index() {
    for setup in [
        "git update-index --split-index",
        "git sparse-checkout set --sparse-index src",
    ] {
        let repo = with_history();
        repo.sh(setup);
        assert_works(&repo);
    }
}

#[test]
fn shallow_and_partial_clones_with_their_origin_gone() {
    for flag in ["--depth=1", "--filter=blob:none", "--filter=tree:0"] {
        let origin = with_history();
        origin.config("uploadpack.allowFilter", "true");
        origin.sh(&format!(
            "git clone -q {flag} \"file://$PWD\" ../clone; mv .git .gone"
        ));
        assert_works(&origin.at("../clone"));
    }
}

#[test]
fn only_what_the_commit_takes_is_drafted() {
    let repo = Repo::hooked();
    repo.stage("src/retry.py", "\n");
    repo.git(&["commit", "-qm", "chore: add a file"]).ok();
    repo.write("src/retry.py", "def retry(call):\n    return call()\n");
    repo.stage("README.md", "# Title\n");
    repo.git(&["commit", "-q", "--no-edit", "src/retry.py"])
        .quiet();
    assert!(
        repo.subject().contains("retry") && !repo.subject().starts_with("docs"),
        "{}",
        repo.subject()
    );
}

#[test]
fn a_users_own_diff_colour_and_log_settings() {
    let repo = with_history();
    for setting in [
        "color.ui=always",
        "diff.noprefix=true",
        "diff.external=false",
        "diff.suppressBlankEmpty=true",
        "log.showSignature=true",
        "format.pretty=oneline",
        "log.decorate=full",
        "i18n.logOutputEncoding=UTF-16",
    ] {
        let (key, value) = setting.split_once('=').unwrap();
        repo.config(key, value);
    }
    repo.pith(&["install"]).ok();
    repo.stage_code();
    repo.env("GIT_DIFF_OPTS", "-u9")
        .env("PITH_TASK_ID", "t-1")
        .git(&["commit", "-q", "--no-edit"])
        .quiet();
    assert_drafted(&repo);
    repo.pith(&["check", "--all"]).ok().says("4 checked");
}

#[test]
fn config_that_libgit2_cannot_see() {
    let repo = Repo::hooked();
    let counted = repo
        .env("GIT_CONFIG_COUNT", "1")
        .env("GIT_CONFIG_KEY_0", "pith.autofix")
        .env("GIT_CONFIG_VALUE_0", "true");
    counted.commit("Fix: a").ok();
    repo.write("../included", "[pith]\nautofix\n");
    repo.config("remote.origin.url", "https://example.com/a");
    repo.config(
        "includeIf.hasconfig:remote.*.url:https://example.com/**.path",
        "../../included",
    );
    repo.commit("Fix: b").ok();
    assert_eq!(repo.subject(), "fix: b");
}

#[test]
fn an_ordinary_commit_starts_no_child() {
    let repo = Repo::hooked().env("PITH_TASK_ID", "task-042");
    repo.stage_anything();
    let trace = repo.home().join("trace");
    repo.env("GIT_TRACE", &trace)
        .git(&["-c", "user.name=Agent", "commit", "-qm", "fix: a"])
        .quiet();
    let trace = std::fs::read_to_string(trace).unwrap();
    assert_eq!(trace.matches("trace: built-in: git ").count(), 1, "{trace}");
    assert_eq!(repo.trailers(), FOOTER);
}

#[test]
fn the_binary_itself_can_be_the_hook() {
    let repo = Repo::new().env("PITH_TASK_ID", "task-042");
    repo.env("BINARY", BINARY)
        .sh("mkdir .git/hooks; for hook in prepare-commit-msg commit-msg; do ln -s \"$BINARY\" .git/hooks/$hook; done");
    repo.commit("oops").exits(1);
    repo.commit("fix: a").quiet();
    assert_eq!(repo.trailers(), FOOTER);
}

#[test]
fn hook_managers_pass_the_source_in_their_own_ways() {
    let repo = Repo::hooked().env("GIT_EDITOR", ":");
    repo.stage_code();
    repo.write("message", "");
    repo.env("PRE_COMMIT_COMMIT_MSG_SOURCE", "commit")
        .pith(&["hook", "prepare-commit-msg", "message"])
        .quiet();
    assert_eq!(repo.read("message"), "");
    repo.pith(&["hook", "prepare-commit-msg", "message", "{2}", "{3}"])
        .quiet();
    assert!(repo.read("message").starts_with("feat"));
}
