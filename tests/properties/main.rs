//! Seeded properties of messages, some of them held against real git.

mod invariants;
mod names;
#[path = "../support/mod.rs"]
mod support;

use git_pith::internal::message::cleanup::{Cleanup, Mode, Settings};
use proptest::prelude::*;
use proptest::strategy::ValueTree;
use proptest::test_runner::TestRunner;
use support::Repo;

#[rustfmt::skip]
const LINES: &[&str] = &[
    "", "", "", " ", "\t", "fix: a", "Some prose here.", "  indented", "\u{c}", "é 修复\u{a0}", "---", "#", "# note", "#12 kept", "; note",
    "# ------------------------ >8 ------------------------", "Signed-off-by: A <a@example.com>", "Reviewed-by: B", "Task: x", "Key : value",
    "Key:", "(cherry picked from commit abcdef1)", "BREAKING CHANGE: x", "Closes #12", "https://example.com/a", "TASK-ID: old", "task-id: two words",
    "devs-state-snapshot: {\"a\": 1}", "Conflicts:", "\tsrc/a.rs",
];

#[rustfmt::skip]
const PIECES: &[&str] = &[
    "fix", "Feat", "feta", "(", ")", "[", "]", "!", ":", "：", " ", " ", ".", "...", "-", "/", ",", "'", "`", "é", "İ", "ß", "😀", "A", "TLS", "a", "1",
    "\n", "\n\n", "\r", "\t", "\x1b", "#1", "BREAKING CHANGE:", "TASK-ID: ", "devs-state-snapshot: ", "task: complete ", "Revert \"", "Merge ",
];

fn messages() -> impl Strategy<Value = String> {
    let line = (
        prop::sample::select(LINES),
        prop::sample::select(&["\n", "\n", "\n", "\n", "\r\n", " \n"][..]),
    );
    (prop::collection::vec(line, 0..9), any::<bool>()).prop_map(|(lines, ends)| {
        let text: String = lines
            .into_iter()
            .flat_map(|(line, end)| [line, end])
            .collect();
        if ends {
            text
        } else {
            text.trim_end_matches('\n').to_owned()
        }
    })
}

#[derive(Debug)]
struct TypedCommit {
    message: String,
    /// The value of `commit.cleanup`.
    mode: &'static str,
    /// The value of `core.commentChar`.
    marker: &'static str,
    opens_editor: bool,
}

fn typed_commits() -> impl Strategy<Value = TypedCommit> {
    let modes =
        prop::sample::select(&["default", "strip", "whitespace", "verbatim", "scissors"][..]);
    let markers = prop::sample::select(&["#", ";"][..]);
    (messages(), modes, markers, any::<bool>()).prop_map(|(message, mode, marker, opens_editor)| {
        TypedCommit {
            message,
            mode,
            marker,
            opens_editor,
        }
    })
}

fn samples<S: Strategy>(strategy: S, count: usize) -> Vec<S::Value> {
    let mut runner = TestRunner::deterministic();
    (0..count)
        .map(|_| strategy.new_tree(&mut runner).unwrap().current())
        .collect()
}

#[test]
fn any_text_is_checked_and_its_fixes_settle() {
    for pieces in samples(
        prop::collection::vec(prop::sample::select(PIECES), 0..12),
        1500,
    ) {
        invariants::checks(pieces.concat().as_bytes());
    }
}

#[test]
fn any_name_gives_a_valid_id_or_none_and_any_subject_is_formatted_once() {
    let name_pieces = [
        "ENG",
        "eng",
        "ABC",
        "task",
        "issue",
        "-",
        "-",
        "/",
        "_",
        "12",
        "2025",
        "é",
        &"9".repeat(90),
    ]
    .map(str::to_owned);
    for pieces in samples(
        prop::collection::vec(prop::sample::select(name_pieces.to_vec()), 0..8),
        3000,
    ) {
        names::gives_sound_ids(&pieces.concat());
    }
    for pieces in samples(
        prop::collection::vec(prop::sample::select(PIECES), 0..6),
        3000,
    ) {
        names::formats_once(&pieces.concat());
        names::formats_once(&format!("fix: {}", pieces.concat()));
    }
}

#[test]
fn stamping_twice_equals_stamping_once() {
    samples(messages(), 3000)
        .iter()
        .for_each(|message| invariants::stamps(message.as_bytes()));
}

#[test]
fn our_clean_up_equals_git_stripspace() {
    let (repo, messages) = (Repo::folder(), samples(messages(), 3000));
    // One run of git serves them all: a line with text keeps each message apart from the next.
    let fenced: String = messages
        .iter()
        .map(|message| format!("<<\n{message}\n"))
        .collect();
    for (mode, flags) in [
        (Mode::Whitespace, &["stripspace"][..]),
        (Mode::Strip, &["stripspace", "--strip-comments"]),
    ] {
        let cleanup = Cleanup {
            mode,
            marker: "#".into(),
            cuts: false,
        };
        assert!(
            cleanup.apply(fenced.as_bytes())
                == repo.run("git", flags, &fenced).ok().stdout.as_bytes()
        );
        for message in &messages[..200] {
            assert_eq!(
                String::from_utf8(cleanup.apply(message.as_bytes())).unwrap(),
                repo.run("git", flags, message).stdout,
                "{message:?}"
            );
        }
    }
}

#[test]
fn we_foresee_what_git_commit_stores() {
    let repo = Repo::new();
    for case in samples(typed_commits(), 250) {
        let TypedCommit {
            message,
            mode,
            marker,
            opens_editor,
        } = case;
        let settings = Settings {
            cleanup: Some(mode.into()),
            marker: Some(marker.into()),
            ..Settings::default()
        };
        repo.write(
            "../typed",
            invariants::buffer(message.as_bytes(), &settings, opens_editor).raw,
        );
        let (cleanup, comments) = (
            format!("commit.cleanup={mode}"),
            format!("core.commentChar={marker}"),
        );
        let args = [
            "-c",
            &cleanup,
            "-c",
            &comments,
            "commit",
            "-q",
            "--allow-empty",
            "--allow-empty-message",
            "-F",
            "../typed",
        ];
        // Git cuts an editor's file at the scissors whenever it has put them there itself.
        repo.git_editing(
            &[
                &args[..],
                if opens_editor {
                    &["--edit", "--verbose"]
                } else {
                    &[]
                },
            ]
            .concat(),
            "cp ../typed \"$1\"",
        )
        .ok();
        let foreseen = invariants::buffer(
            repo.read(".git/COMMIT_EDITMSG").as_bytes(),
            &settings,
            opens_editor,
        )
        .stored_text();
        assert_eq!(
            foreseen,
            repo.message(),
            "{message:?} {mode} {marker} {opens_editor}"
        );
    }
}

#[test]
fn git_finds_our_trailers_and_still_finds_the_others() {
    let repo = Repo::new();
    let mut stored = Vec::new();
    for (message, edits) in samples((messages(), any::<bool>()), 3000) {
        let mut buffer = invariants::buffer(
            format!("fix: a\n{message}").as_bytes(),
            &Settings::default(),
            edits,
        );
        let before = buffer.stored_text();
        invariants::footer().stamp(&mut buffer, 1024);
        stored.extend([before, buffer.stored_text()]);
    }
    let commit = |message: &String| {
        format!(
            "commit refs/heads/main\ncommitter T <t@example.com> 1 +0000\ndata {}\n{message}\n",
            message.len()
        )
    };
    repo.run(
        "git",
        &["fast-import", "--quiet"],
        stored.iter().map(commit).collect::<String>(),
    )
    .ok();
    let log = repo
        .git(&["log", "--reverse", "--format=%(trailers:only,unfold)%x00"])
        .ok()
        .stdout;
    let found: Vec<&str> = log.split_terminator("\0\n").collect();
    assert_eq!(found.len(), stored.len());
    for (messages, found) in stored.chunks(2).zip(found.chunks(2)) {
        let is_ours = |line: &&str| {
            ["task-id", "devs-state-snapshot"]
                .iter()
                .any(|key| line.to_lowercase().starts_with(key))
        };
        let ours: Vec<&str> = found[1].lines().filter(is_ours).collect();
        assert_eq!(
            ours,
            ["TASK-ID: t-1", "devs-state-snapshot: {}"],
            "{messages:#?}"
        );
        // Gits disagree on whether a bare URL is a trailer, and the `Conflicts:` list of very old ones counts as text.
        let is_moot = messages[0].contains("https:") || messages[0].contains("Conflicts:");
        // A key with no value and a squashed commit's subject look like trailers to git, and are text to us.
        let is_text = |line: &&str| line.starts_with("Key:") || line.starts_with("fix: a");
        let mut others = found[0]
            .lines()
            .filter(|line| !is_ours(line) && !is_moot && !is_text(line));
        assert!(others.all(|line| found[1].contains(line)), "{messages:#?}");
    }
}
