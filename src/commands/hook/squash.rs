//! Makes one message out of the commits of a `git merge --squash`.

use super::subject::{OfferedDraft, SubjectOutcome, draft};
use crate::console;
use crate::draft::intent::squash::is_breaking;
use crate::lint::Stage;
use crate::message::buffer::Buffer;
use crate::message::squash::{self, SquashedCommit};
use crate::message::wording::{self, Wording};
use crate::plan::Situation;
use crate::trail::footer::Footer;
use crate::trail::style::FooterWhen;
use crate::workspace::Workspace;
use crate::workspace::verdict::{Submission, Verdict};

/// Replaces git's list with one message that keeps what the squashed commits must not lose.
pub fn fill(workspace: Workspace, situation: &Situation, buffer: &mut Buffer) -> SubjectOutcome {
    let mut squashed = buffer.clone();
    let list = squash::take_list(&mut squashed);
    let commits = squash::commits(&list.join("\n"));
    let mut outcome = SubjectOutcome::default();
    let kept_text = match &commits[..] {
        [only] if passes_check(workspace, only) => {
            outcome.has_subject = true;
            outcome
                .notes
                .push("This is the message of the one squashed commit.".into());
            only.message.clone()
        }
        _ => squash::breaking_notes(&commits).join("\n\n"),
    };
    let known_lines = format!("{}\n{kept_text}", squashed.stored_text());
    let co_authors = squash::co_author_lines(&commits, &workspace.repo.author(), &known_lines);
    if !buffer.can_hold(&kept_text) || !buffer.can_hold(&co_authors) {
        // Git's list holds the same text in its own bytes, so it stays.
        return draft(workspace, situation, buffer);
    }
    squashed.prepend_text(&kept_text, outcome.has_subject);
    if !outcome.has_subject {
        // A body has to leave room for all that the squash keeps.
        let mut with_co_authors = squashed.clone();
        with_co_authors.add_trailers(&co_authors);
        let messages: Vec<String> = commits
            .iter()
            .map(|commit| without_format(workspace, &commit.message))
            .collect();
        match OfferedDraft::make(workspace, situation, &with_co_authors, &messages) {
            Some(offer) => outcome = offer.write(&mut squashed),
            // Nobody could type a subject, so the list is left for the check to refuse.
            None if !situation.editor_opens => return outcome,
            None => {}
        }
    }
    if !co_authors.is_empty() {
        squashed.add_trailers(&co_authors);
    }
    // With an editor, `--no-verify` would skip the footer, and lose the ids.
    if situation.editor_opens && outcome.has_subject {
        add_squashed_ids(workspace, situation, &mut squashed);
    }
    *buffer = squashed;
    SubjectOutcome {
        squash_list: list,
        ..outcome
    }
}

/// A message that the author gave for a squash is theirs, so what it leaves out is only pointed out.
pub fn warn_of_unmarked_break(workspace: Workspace, buffer: &Buffer) {
    let Some(list) = workspace.repo.squash_message() else {
        return;
    };
    let is_breaking = |message: &str| is_breaking(&without_format(workspace, message));
    let commits = squash::commits(&buffer.decode(&list));
    if commits.iter().any(|commit| is_breaking(&commit.message))
        && !is_breaking(&buffer.stored_text())
    {
        console::warn(
            "a squashed commit is marked as breaking, and your message has no `!` and no BREAKING CHANGE note",
        );
    }
}

fn add_squashed_ids(workspace: Workspace, situation: &Situation, buffer: &mut Buffer) {
    if situation.footer != FooterWhen::Never
        && let Ok(task) = workspace.task_ids(buffer)
        && task.is_from_squash()
    {
        Footer {
            ids: task.ids,
            snapshot: None,
        }
        .stamp(buffer, usize::MAX);
    }
}

/// The footer is added later, so the rules that ask for one are left out, as for a replayed commit.
fn passes_check(workspace: Workspace, commit: &SquashedCommit) -> bool {
    let buffer = Buffer::plain(&commit.message);
    let verdict = Verdict::of(
        Submission::of(&buffer, None),
        workspace.policy,
        Stage::Replaying,
    );
    !verdict.has_errors() && wording::of(verdict.header()) != Wording::Autosquash
}

fn without_format(workspace: Workspace, message: &str) -> String {
    let (first_line, rest) = message.split_at(message.find('\n').unwrap_or(message.len()));
    format!("{}{rest}", workspace.policy.format.inner(first_line))
}
