//! Messages that other linters have judged wrongly.

use crate::support::Repo;
use crate::{FOOTER, on_task};

#[test]
fn good_messages_pass_in_silence_and_git_finds_the_footer() {
    let repo = on_task();
    let url = format!("fix: a\n\nsee https://example.com/{}", "x".repeat(120));
    let coauthor = format!(
        "fix: a\n\nCo-authored-by: {} <long@example.com>",
        "Name ".repeat(25)
    );
    for message in [
        "fix: TLS handshake hangs",
        "fix: GitHub login",
        "fix: исправить кэш",
        "fix: 修复缓存",
        "fix(a/b, c)!: keep (x): y",
        "fix: wait...",
        &url,
        &coauthor,
        "fix: a\n\nthe cache was stale,\nsee #12 too\nfor more",
        "fix: a\n\nthe cache was stale,\nsee #12 too",
        "fix: a\n\nthere are two causes.\nFirst: x\nand then y",
        "Reapply \"feat: a\"",
        "feat: a\n\nBREAKING CHANGE: x",
        "fix: a\n\nCloses #12",
        "fix: a\n\nbody\n\n---\nnotes",
        "fix: a\n\nhttps://example.com/x",
        "fix: a\n\n#12 is kept with -m",
    ] {
        repo.commit(message).quiet();
        assert!(
            repo.message().starts_with(message),
            "{message:?} became {:?}",
            repo.message()
        );
        assert!(repo.trailers().ends_with(FOOTER), "{:?}", repo.message());
    }
}

#[test]
fn what_git_cleans_up_is_not_held_against_the_author() {
    let repo = on_task();
    for typed in [
        "fix: a  \r\n\r\nbody\r\n",
        "\n\nfix: a\n\n\n\nbody \t\n\n",
        "\u{feff}fix: a\n\nbody",
    ] {
        repo.commit(typed).quiet();
        assert_eq!(repo.message(), format!("fix: a\n\nbody\n\n{FOOTER}\n"));
    }
}

#[test]
fn a_file_saved_as_utf_16_is_committed_as_text() {
    let repo = on_task();
    let bytes: Vec<u8> = "\u{feff}fix: café\r\n\r\nbody\r\n"
        .encode_utf16()
        .flat_map(u16::to_le_bytes)
        .collect();
    repo.write("../message", bytes);
    repo.stage_anything();
    repo.git(&["commit", "-qF", "../message"]).quiet();
    assert_eq!(repo.message(), format!("fix: café\n\nbody\n\n{FOOTER}\n"));
}

#[test]
fn a_verbose_commit_with_another_comment_character_passes() {
    let repo = on_task();
    repo.config("core.commentChar", ";");
    repo.stage("long.txt", "a long line of the diff ".repeat(100));
    repo.git_typing(&["commit", "-qv"], "fix: a\n\n#12 stays")
        .quiet();
    assert_eq!(repo.message(), format!("fix: a\n\n#12 stays\n\n{FOOTER}\n"));
}

#[test]
fn bad_messages_are_refused_with_a_caret_at_the_fault() {
    let repo = Repo::hooked();
    for (message, column) in [
        ("Revert whatever I want", 7),
        ("Merge sort into the utils", 1),
        ("#12 junk", 1),
        ("fix(api) retry", 9),
        ("feat:add retry", 6),
        ("fix(): retry", 4),
        ("fix: Retry", 6),
        ("fix: TLS HANGS", 6),
        ("fix: 修复.", 10),
    ] {
        let run = repo.commit(message).exits(1);
        assert!(
            run.stderr
                .contains(&format!("1 | {message}\n  | {}^", " ".repeat(column - 1))),
            "{}",
            run.stderr
        );
    }
    assert_eq!(repo.subject(), "chore: start");
}

#[test]
fn a_breaking_change_subject_is_told_to_use_the_mark() {
    Repo::hooked()
        .commit("BREAKING CHANGE: drop v1")
        .exits(1)
        .says("`!`")
        .says("!: drop v1\n");
}

#[test]
fn a_warning_is_shown_and_stops_nothing() {
    Repo::hooked()
        .commit("fix: a\n\nbody\nCloses #12")
        .ok()
        .says("warning[footer-leading-blank]");
}

#[test]
fn ignored_authors_and_subjects_pass_the_hook_as_they_pass_ci() {
    let repo = Repo::hooked();
    repo.env("GIT_AUTHOR_NAME", "helper[bot]")
        .commit("Bump things")
        .quiet();
    repo.write(".pith.toml", "[check]\nignore-subjects = ['^Release ']\n");
    repo.commit("Release 1.0").quiet();
    repo.commit("Released 1.0").exits(1);
}

#[test]
fn pith_skip_turns_both_hooks_off() {
    let repo = on_task().env("PITH_SKIP", "1");
    repo.commit("anything").quiet();
    assert_eq!(repo.message(), "anything\n");
    repo.env("PITH_SKIP", "").commit("anything").exits(1);
}
