use crate::commit_all;
use crate::support::Repo;

/// A clone whose origin has an old bad commit, with the hook installed on its own side.
fn gated(flag: &str) -> Repo {
    let repo = Repo::new();
    commit_all(&repo, &["old and bad"]);
    repo.sh(
        "git init -q --bare ../origin; git remote add origin ../origin; git push -qu origin main",
    );
    let (side, hooks) = if flag == "--pre-push" {
        (repo.clone(), ".git/hooks")
    } else {
        (repo.at("../origin"), "hooks")
    };
    side.write_script(&format!("{hooks}/{}", &flag[2..]), "cat >\"$HOME/input\"");
    side.pith(&["install", flag]).ok();
    repo
}

#[test]
fn only_the_commits_of_the_push_are_checked() {
    for flag in ["--pre-push", "--pre-receive"] {
        let repo = gated(flag);
        let push = |args: &[&str]| repo.git(&[&["push", "-q", "origin"], args].concat());
        let good = commit_all(&repo, &["fix: a"]);
        push(&["main:topic"]).quiet();
        assert!(repo.read("../input").contains(&good));
        commit_all(&repo, &["new and bad", "fix: b"]);
        repo.git(&["tag", "-am", "Any words", "v1"]).ok();
        for refspec in ["main", "main:topic", "main:another", "v1"] {
            let run = push(&[refspec])
                .exits(1)
                .says("new and bad")
                .says("refused the push");
            assert!(!run.stderr.contains("old and bad"));
        }
        repo.git(&["reset", "-q", "--hard", "origin/main"]).ok();
        commit_all(&repo, &["fixup! fix: a"]);
        push(&["--force", "main:topic"])
            .exits(1)
            .says("--autosquash");
        repo.sh("git commit -qn --amend --allow-empty -m 'fix: c'; git tag -am Any v2; git tag tree HEAD^{tree}; git notes add -m note");
        push(&["--force", "main:topic", "v2", "tree", "refs/notes/commits"]).quiet();
        push(&[":topic"]).quiet();
    }
}

#[test]
fn the_receiver_takes_its_policy_from_the_default_branch() {
    let repo = gated("--pre-receive").env("PITH_SKIP", "1");
    repo.stage(".pith.toml", "\u{feff}[rules]\r\ntype-enum = ['wip']\r\n");
    commit_all(&repo, &["wip: allow myself"]);
    repo.git(&["push", "-q"])
        .exits(1)
        .says("`wip` is not a type");
    repo.sh("git commit -q --amend -m 'chore: allow wip'; git push -q");
    commit_all(&repo, &["wip: now allowed"]);
    repo.git(&["push", "-q"]).quiet();
}

#[test]
fn a_broken_policy_blocks_every_push_but_the_one_that_mends_it() {
    let repo = gated("--pre-receive");
    repo.sh("echo '[oops' >.pith.toml; git add .; git commit -qm 'chore: break'; git push -q");
    commit_all(&repo, &["fix: a"]);
    repo.git(&["push", "-q"])
        .exits(1)
        .says(".pith.toml, line 1");
    repo.sh("git rm -q .pith.toml; git commit -qm 'chore: mend'; git push -q");
}
