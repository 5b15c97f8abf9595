//! Drafts, comments and templates.

use crate::support::Repo;
use crate::{FOOTER, assert_drafted, on_task};

#[test]
fn leaving_the_editor_accepts_the_draft() {
    for flags in [
        &[][..],
        &["-v"],
        &["-s"],
        &["-a"],
        &["src/retry.py"],
        &["--trailer", "Refs: 1"],
    ] {
        let repo = on_task();
        repo.stage_code();
        repo.git_editing(&[&["commit", "-q"], flags].concat(), ":")
            .quiet();
        assert_drafted(&repo);
        assert!(
            repo.trailers().ends_with(FOOTER),
            "{flags:?}: {}",
            repo.message()
        );
        assert_eq!(repo.trailers().contains("Signed-off-by"), flags == ["-s"]);
        assert!(!repo.message().contains('#'), "{}", repo.message());
        for comment in [
            "# pith| Alternatives:",
            "# pith|   TASK-ID: task-042",
            "# pith| To abort",
        ] {
            assert!(repo.seen().contains(comment), "{}", repo.seen());
        }
    }
}

#[test]
fn with_no_editor_the_draft_is_used_as_it_is() {
    for flags in [
        &["--no-edit"][..],
        &["-m", ""],
        &["-s", "-m", ""],
        &["-m", "", "--trailer", "Refs: 1"],
        &["--no-edit", "--no-verify"],
    ] {
        let repo = on_task();
        repo.stage_code();
        repo.git(&[&["commit", "-q"], flags].concat()).quiet();
        assert_drafted(&repo);
        assert!(
            repo.trailers().ends_with(FOOTER),
            "{flags:?}: {}",
            repo.message()
        );
        assert!(!repo.message().contains('#'));
    }
}

#[test]
fn a_users_own_colon_editor_still_has_its_comments_stripped() {
    let repo = on_task().env("GIT_EDITOR", ":");
    (0..60)
        .for_each(|index| repo.write(&format!("an untracked file with a long name {index}"), ""));
    repo.stage_code();
    repo.git(&["commit", "-q"]).quiet();
    assert_eq!(repo.message(), format!("{}\n\n{FOOTER}\n", repo.subject()));
}

#[test]
fn a_missing_task_is_mentioned_only_where_the_policy_needs_one() {
    let repo = Repo::hooked();
    repo.stage_code();
    repo.git_typing(&["commit", "-q"], "fix: a").quiet();
    assert!(!repo.seen().contains("task"));
    assert_eq!(repo.message().lines().count(), 1);
    repo.stage(".pith.toml", "[rules]\ntask-id-required = \"error\"\n");
    repo.git_typing(&["commit", "-q"], "fix: b").exits(1);
    assert!(repo.seen().contains("git pith task start"));
}

#[test]
fn a_message_with_no_subject_aborts() {
    let repo = on_task();
    repo.stage_code();
    for flags in [&[][..], &["-s"], &["--allow-empty-message"]] {
        repo.git_typing(&[&["commit", "-q"], flags].concat(), "")
            .exits(1)
            .says("aborted");
    }
    repo.git_typing(&["commit", "-q"], FOOTER)
        .exits(1)
        .says("aborted");
    assert_eq!(repo.subject(), "chore: start");
}

#[test]
fn nothing_staged_gets_no_draft() {
    let repo = on_task();
    repo.git_editing(&["commit", "--allow-empty"], ":").exits(1);
    assert!(repo.seen().starts_with('\n'));
    repo.git(&["commit", "--allow-empty", "--no-edit", "--no-verify"])
        .exits(1);
}

#[test]
fn the_draft_can_be_a_comment_or_off() {
    let repo = on_task();
    repo.stage_code();
    repo.git_editing(&["-c", "pith.draft=comment", "commit"], ":")
        .exits(1);
    assert!(
        repo.seen().starts_with('\n') && repo.seen().contains("# pith|   feat"),
        "{}",
        repo.seen()
    );
    repo.git_editing(&["-c", "pith.draft=off", "commit"], ":")
        .exits(1);
    assert!(!repo.seen().contains("feat"));
    repo.git(&["-c", "pith.draft=comment", "commit", "--no-edit"])
        .exits(1);
}

#[test]
fn no_comment_of_ours_is_ever_committed() {
    for mode in ["strip", "whitespace", "verbatim", "scissors", "default"] {
        let repo = on_task();
        let (setting, flag) = (
            format!("commit.cleanup={mode}"),
            format!("--cleanup={mode}"),
        );
        for way in [
            &["-c", &setting, "commit"][..],
            &["commit", &flag],
            &["-c", "core.commentChar=auto", "commit", &flag],
        ] {
            for extra in ["-q", "--no-verify", "-v"] {
                repo.stage_anything();
                repo.git_editing(&[way, &[extra]].concat(), ":").ok();
                assert!(
                    !repo.message().contains("pith|"),
                    "{way:?} {extra}:\n{}",
                    repo.message()
                );
                assert_eq!(
                    repo.trailers() == FOOTER,
                    extra != "--no-verify",
                    "{way:?} {extra}:\n{}",
                    repo.message()
                );
            }
        }
    }
}

#[test]
fn any_comment_marker_is_followed() {
    let repo = on_task();
    let mut markers = vec![("core.commentChar", "%"), ("core.commentChar", "auto")];
    markers.extend(repo.has_git(45).then_some(("core.commentString", "//")));
    for (key, marker) in markers {
        repo.config(key, marker);
        repo.commit("fix: a\n\n# a heading").ok();
        repo.git_editing(&["commit", "-q", "--amend"], ":").ok();
        assert_eq!(
            repo.message(),
            format!("fix: a\n\n# a heading\n\n{FOOTER}\n"),
            "{marker}"
        );
    }
}

#[test]
fn a_template_that_starts_blank_or_with_a_comment_gets_a_draft() {
    for template in ["\n\nWhy: speed\n", "# say why\nWhy: speed\n"] {
        for editing in ["--edit", "--no-edit"] {
            let repo = on_task();
            repo.write("../template", template);
            repo.stage_code();
            repo.git_editing(&["commit", "-qt", "../template", editing], ":")
                .quiet();
            assert_drafted(&repo);
            assert_eq!(
                repo.message(),
                format!("{}\n\nWhy: speed\n{FOOTER}\n", repo.subject())
            );
        }
    }
}

#[test]
fn an_unedited_template_with_its_own_subject_still_aborts() {
    let repo = on_task();
    repo.write("../template", "feat: describe it\n");
    repo.stage_code();
    repo.git_editing(&["commit", "-t", "../template"], ":")
        .exits(1)
        .says("did not edit");
    repo.git(&["commit", "-t", "../template", "--no-edit"])
        .exits(1);
    repo.git_typing(&["commit", "-qt", "../template"], "feat: mine")
        .quiet();
    assert_eq!(repo.message(), format!("feat: mine\n\n{FOOTER}\n"));
}

#[test]
fn the_task_style_drafts_the_completion_while_a_task_is_known() {
    let repo = Repo::hooked();
    repo.write(
        ".pith.toml",
        "[subject]\nstyle = \"task\"\n[rules]\ntype-enum = [\"feat\"]\n",
    );
    repo.stage_code();
    assert!(repo.pith(&["suggest"]).ok().stdout.starts_with("feat"));
    repo.env("PITH_TASK_ID", "task-042")
        .git(&["commit", "-q", "--no-edit"])
        .quiet();
    assert_eq!(
        repo.message(),
        format!("task: complete task-042\n\n{FOOTER}\n")
    );
}

#[test]
fn a_huge_diff_below_the_scissors_is_no_obstacle() {
    let repo = on_task();
    repo.stage(
        "big.txt",
        "a line of text that is repeated often\n".repeat(500_000),
    );
    repo.git_typing(&["commit", "-qv"], "docs: add a big file")
        .quiet();
    assert_eq!(
        repo.message(),
        format!("docs: add a big file\n\n{FOOTER}\n")
    );
    assert!(repo.seen().len() > 17 << 20);
}

#[test]
fn an_editor_that_saves_with_a_bom_and_crlf_changes_nothing() {
    let repo = on_task();
    repo.stage_code();
    let as_notepad =
        r#"{ printf '\357\273\277'; awk '{ printf "%s\r\n", $0 }' "$HOME/seen"; } >"$1""#;
    repo.git_editing(&["commit", "-qv"], as_notepad).quiet();
    assert_drafted(&repo);
    assert_eq!(repo.message(), format!("{}\n\n{FOOTER}\n", repo.subject()));
}

#[test]
fn a_comment_string_works_whether_or_not_this_git_knows_it() {
    let repo = on_task();
    repo.config("core.commentString", "//");
    repo.stage_code();
    repo.git_editing(&["commit", "-qv"], ":").quiet();
    assert_eq!(repo.message(), format!("{}\n\n{FOOTER}\n", repo.subject()));
}

#[test]
fn a_comment_of_the_authors_does_not_hide_the_scissors_mode() {
    let repo = on_task();
    repo.stage_code();
    repo.git_editing(
        &[
            "commit",
            "-qne",
            "-m",
            "fix: a",
            "-m",
            "#12 x",
            "--cleanup=scissors",
        ],
        ":",
    )
    .quiet();
    assert_eq!(repo.message(), "fix: a\n\n#12 x\n");
}
