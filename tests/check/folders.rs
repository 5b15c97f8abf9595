//! Scopes from the names of folders, and the day from which the rules apply.

use crate::support::Repo;
use crate::{broken_by, rules_in};

const POLICY: &str = "[rules]\nscope-enum = { folders = ['packages/*'], value = ['deps'] }\n";

#[test]
fn a_folders_name_is_a_scope() {
    let repo = Repo::new();
    repo.write(".pith.toml", POLICY);
    for path in ["api/a", "node_modules/a", ".cache/a", "README"] {
        repo.write(&format!("packages/{path}"), "");
    }
    repo.sh("ln -s ../.. packages/outside");
    let inner = repo.at("packages/api");
    assert_eq!(broken_by(&inner, "fix(api,deps): a"), [""; 0]);
    for scope in ["ui", "node_modules", ".cache", "README", "outside"] {
        assert_eq!(
            broken_by(&inner, &format!("fix({scope}): a")),
            ["scope-enum"]
        );
    }
}

#[test]
fn folders_that_do_not_exist_allow_no_scope() {
    let repo = Repo::new();
    repo.write(
        ".pith.toml",
        "[rules]\nscope-enum = { folders = ['apps/*'] }",
    );
    repo.pith(&["check", "--message", "fix(any): a"])
        .exits(1)
        .says("no folder matches apps/*");
}

#[test]
fn a_commit_may_name_the_package_that_it_adds_or_removes() {
    let repo = Repo::hooked();
    repo.stage(".pith.toml", POLICY);
    repo.commit("chore: add a policy").ok();
    repo.sh("git clone -q --bare . ../server.git; git -C ../server.git pith install --pre-receive");
    repo.stage("packages/old/a", "");
    repo.commit("feat(old): add it").ok();
    repo.git(&["rm", "-rq", "packages/old"]).ok();
    repo.commit("chore(old): remove it").ok();
    repo.pith(&["check", "--all"]).ok();
    repo.git(&["push", "-q", "../server.git", "main"]).ok();
    repo.commit("fix(old): too late")
        .exits(1)
        .says("scope-enum");
}

#[test]
fn commits_authored_before_since_are_skipped() {
    let repo = Repo::hooked();
    repo.write(".pith.toml", "[check]\nsince = 2020-06-01\n");
    let commit = |date: &str, flags: &str| {
        repo.git(&[
            "commit",
            flags,
            "--allow-empty",
            "--date",
            date,
            "-m",
            "bad",
        ])
    };
    commit("2020-05-31T23:59:59-0800", "-q").ok();
    repo.pith(&["check", "--all"]).ok().says("1 skipped");
    commit("2020-06-01T00:00:00+0900", "-q").exits(1);
    commit("2020-06-01T00:00:00+0900", "-qn").ok();
    let report = repo.pith(&["check", "--all", "--format", "json"]).exits(1);
    assert_eq!(rules_in(&report), ["type-empty", "subject-empty"]);
}
