use crate::support::Repo;
use crate::{commit_all, rules_in};

#[test]
fn a_report_names_each_failing_commit_and_ends_with_the_counts() {
    let repo = Repo::new();
    commit_all(&repo, &["old and bad"]);
    let bad = commit_all(&repo, &["fix: a", "Fix b"]);
    commit_all(&repo.env("GIT_AUTHOR_NAME", "dependabot[bot]"), &["Bump x"]);
    let expected = format!(
        "{} Fix b\n  error[type-empty, subject-empty] 1:4: expected a colon and a space here\n  try: fix: b\n\n\
         3 commits: 2 checked, 1 skipped, 1 failed\n",
        &bad[..10]
    );
    assert_eq!(
        repo.pith(&["check", "HEAD~3..HEAD"]).exits(1).stdout,
        expected
    );
    repo.pith(&["check", "HEAD~2"]).ok().says("1 checked");
    repo.pith(&["check", ":/Fix b"]).exits(1).says("1 checked");
    repo.pith(&["check", "--all"])
        .exits(1)
        .says("3 checked, 1 skipped, 2 failed");
    repo.pith(&["check", "HEAD..HEAD"])
        .ok()
        .says("nothing to check");
    assert_eq!(
        repo.pith(&["check", &bad, "--format", "json"]).json()["problems"][0]["commit"],
        bad.as_str()
    );
}

#[test]
fn stored_messages_are_read_whole_and_as_they_are() {
    let repo = Repo::new();
    let verdict = |message: &str| {
        rules_in(&repo.pith(&["check", "--format", "json", &commit_all(&repo, &[message])]))
    };
    assert_eq!(verdict(""), ["message-empty"]);
    assert_eq!(verdict("fix: a\r\n\r\nbody\r\n"), [""; 0]);
    assert_eq!(verdict("fix: a \n"), ["header-trim"]);
    let sized = |size: usize| {
        format!(
            "fix: a\n\n{}{}\n",
            "0123456789\n".repeat(90),
            "x".repeat(size - 999)
        )
    };
    assert_eq!(verdict(&sized(1024)), [""; 0]);
    assert_eq!(verdict(&sized(1025)), ["message-max-bytes"]);
}

#[test]
fn an_unknown_revision_is_never_a_pass() {
    let repo = Repo::new();
    repo.pith(&["check", "HEAD"])
        .exits(2)
        .says("no commits yet");
    commit_all(&repo, &["fix: a"]);
    repo.write("file", "");
    repo.pith(&["check", "^main"]).exits(2).says("give a range");
    for spec in [
        "nowhere",
        "nowhere..HEAD",
        "HEAD~9..HEAD",
        "HEAD^{tree}",
        "file",
        "../repo",
        &"1".repeat(40),
        &format!("{}..HEAD", "1".repeat(40)),
    ] {
        assert_eq!(
            repo.pith(&["check", spec, "--format", "json"])
                .exits(2)
                .says("unknown revision")
                .stdout,
            ""
        );
    }
}

#[test]
fn a_shallow_clone_that_hides_part_of_the_range_is_never_a_pass() {
    let origin = Repo::new();
    origin
        .git(&["tag", "base", &commit_all(&origin, &["fix: base"])])
        .ok();
    commit_all(&origin, &["hidden and bad", "fix: a", "fix: b"]);
    origin.sh("git clone -q --depth=2 \"file://$PWD\" ../clone; cd ../clone; git fetch -q --depth=1 origin tag base");
    let clone = origin.at("../clone");
    for spec in ["--all", "base..HEAD", "HEAD~3..HEAD"] {
        clone
            .pith(&["check", spec])
            .exits(2)
            .says("git fetch --unshallow");
    }
    for spec in ["HEAD~..HEAD", "HEAD~"] {
        clone.pith(&["check", spec]).ok();
    }
    clone
        .git(&["fetch", "-q", "--depth=3", "origin", "main"])
        .ok();
    clone
        .pith(&["check", "base..HEAD"])
        .exits(1)
        .says("hidden and bad");
}

#[test]
fn with_no_argument_it_takes_what_is_not_yet_pushed() {
    let repo = Repo::new();
    commit_all(&repo, &["old and bad", "fix: a"]);
    repo.pith(&["check"])
        .ok()
        .says("Checking HEAD")
        .says("1 checked");
    repo.git(&["clone", "-q", ".", "../clone"]).ok();
    let clone = repo.at("../clone");
    clone.pith(&["check"]).ok().says("nothing to check");
    commit_all(&clone, &["new and bad", "fix: b"]);
    clone
        .pith(&["check"])
        .exits(1)
        .says("not yet pushed")
        .says("2 checked");
}

#[test]
fn ignore_lists_replace_the_defaults() {
    let repo = Repo::new();
    repo.write(
        ".pith.toml",
        "[check]\nignore-authors = ['^Release$', '@ci\\.example$']\nignore-subjects = ['^WIP']\n",
    );
    commit_all(&repo.env("GIT_AUTHOR_NAME", "Release"), &["bad"]);
    commit_all(&repo.env("GIT_AUTHOR_EMAIL", "a@ci.example"), &["bad"]);
    commit_all(&repo, &["WIP"]);
    repo.pith(&["check", "--all"]).ok().says("3 skipped");
    commit_all(&repo.env("GIT_AUTHOR_NAME", "x[bot]"), &["bad"]);
    repo.pith(&["check", "--all"]).exits(1);
}
