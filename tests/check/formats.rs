use crate::commit_all;
use crate::support::Repo;

const HOSTILE: &str =
    "::error::a ##[group]b \x1b[2J\u{9b}\r::stop-commands::c <&\"]]> 100%0A\n::warning::d";

#[test]
fn a_message_commands_no_runner_and_no_terminal() {
    let repo = Repo::new();
    commit_all(&repo, &[HOSTILE, "##[error]x: ##[a]", "fix(\x1b[1m): a."]);
    repo.write(".pith.toml", "[rules]\nscope-enum = ['a']\n");
    for format in ["human", "json", "github", "junit"] {
        for input in [&["--all"][..], &["--message", HOSTILE]] {
            let output = repo
                .pith(&[&["check", "--format", format], input].concat())
                .exits(1)
                .stdout;
            assert!(
                !output.contains(['\x1b', '\r', '\u{9b}']) && !output.contains("##["),
                "{output}"
            );
            let is_ours = |line: &str| format == "github" && line.starts_with("::error title=");
            assert!(
                output
                    .lines()
                    .all(|line| !line.trim_start().starts_with("::") || is_ours(line)),
                "{output}"
            );
        }
    }
}

#[test]
fn github_gets_one_annotation_a_fault_by_itself() {
    let repo = Repo::new().env("GITHUB_ACTIONS", "true");
    let id = commit_all(&repo, &["fix: 100%.\n\nbody\nCloses #1"]);
    let title = format!("{} fix: 100%25.", &id[..10]);
    let expected = format!(
        "::error title=subject-full-stop::{title}%0A1:10: the description must not end with `.` [subject-full-stop]%0Atry: fix: 100%25\n\
         ::warning title=footer-leading-blank::{title}%0A4:1: leave a blank line above the footer [footer-leading-blank]%0Atry: fix: 100%25\n\
         1 commit: 1 checked, 0 skipped, 1 failed\n"
    );
    assert_eq!(repo.pith(&["check", "HEAD"]).exits(1).stdout, expected);
}

#[test]
fn junit_has_one_case_a_commit() {
    let repo = Repo::new();
    let ids = ["fix: <a> & \"b\".", "Merge branch 'a'", "fix: c"]
        .map(|message| commit_all(&repo, &[message])[..10].to_owned());
    let expected = format!(
        r#"<?xml version="1.0" encoding="UTF-8"?>
<testsuites name="git-pith" tests="3" failures="1" errors="0" skipped="1">
  <testsuite name="git-pith" tests="3" failures="1" errors="0" skipped="1">
    <testcase classname="git-pith" name="{} fix: c"></testcase>
    <testcase classname="git-pith" name="{} Merge branch 'a'"><skipped/></testcase>
    <testcase classname="git-pith" name="{} fix: &lt;a&gt; &amp; &quot;b&quot;."><failure type="subject-full-stop" message="the description must not end with `.`">error[subject-full-stop] 1:15: the description must not end with `.`
try: fix: &lt;a&gt; &amp; &quot;b&quot;</failure></testcase>
  </testsuite>
</testsuites>
"#,
        ids[2], ids[1], ids[0]
    );
    assert_eq!(
        repo.pith(&["check", "--all", "--format", "junit"])
            .exits(1)
            .stdout,
        expected
    );
}
