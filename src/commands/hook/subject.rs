//! The three ways in which `prepare-commit-msg` fills a message: a draft, a squash, and a refused text.

use std::collections::HashSet;
use std::fs;

use anyhow::Result;

use super::draft_notes::draft_comments;
use crate::compose::Draft;
use crate::config::personal::DraftMode;
use crate::console;
use crate::draft::intent::squash::is_breaking;
use crate::git::repo::Repo;
use crate::lint::Stage;
use crate::message::buffer::Buffer;
use crate::message::header::{self, Header};
use crate::message::squash::{self, SquashedCommit};
use crate::message::trailers;
use crate::message::wording::{self, Wording};
use crate::plan::{Situation, Source};
use crate::trail::footer::Footer;
use crate::trail::style::FooterWhen;
use crate::workspace::drafting::DraftOptions;
use crate::workspace::verdict::{Submission, Verdict};
use crate::workspace::{Workspace, saved};

/// What a step did, and what it has to say in the editor.
#[derive(Default)]
pub struct Filled {
    /// Whether it put a subject on the first line.
    pub has_subject: bool,
    pub notes: Vec<String>,
    pub squash_list: Vec<String>,
}

/// Starts from the text that was refused.
pub fn reopen(repo: &Repo, source: Source, buffer: &mut Buffer) -> Result<Filled> {
    let given = buffer.stored_text();
    buffer.set_text(&fs::read(saved::path(repo))?);
    let reopened = buffer.stored_text();
    let present: HashSet<&str> = reopened.lines().collect();
    // Keep what `-s` and `--trailer` have just added. Where git filled in a message, keep only the
    // Signed-off-by and Co-authored-by lines: other trailers may belong to that old message.
    let is_added = |line: &&str| {
        let is_from_flag = source == Source::Plain || wording::names_a_person(line);
        trailers::split(line).is_some() && is_from_flag && !present.contains(line)
    };
    let last_paragraph = given.rsplit("\n\n").next().unwrap_or_default();
    let added: String = last_paragraph
        .lines()
        .filter(is_added)
        .flat_map(|line| [line, "\n"])
        .collect();
    if !added.is_empty() {
        buffer.add_trailers(&added);
    }
    let notes = vec!["This is your last message, which was refused.".into()];
    Ok(Filled {
        has_subject: true,
        notes,
        ..Filled::default()
    })
}

pub fn draft(workspace: Workspace, situation: &Situation, buffer: &mut Buffer) -> Filled {
    let Some(offer) = Offer::make(workspace, situation, buffer, &[]) else {
        return Filled::default();
    };
    // With no editor, git would commit a template's comments.
    if offer.fills && situation.source == Source::Template && !situation.editor_opens {
        buffer.retain_lines(|cleanup, line| !cleanup.is_comment(line));
    }
    offer.write(buffer)
}

/// Replaces git's list with one message that keeps what the squashed commits must not lose.
pub fn squash(workspace: Workspace, situation: &Situation, buffer: &mut Buffer) -> Filled {
    let mut squashed = buffer.clone();
    let list = squash::take_list(&mut squashed);
    let commits = squash::commits(&list.join("\n"));
    let mut filled = Filled::default();
    let kept_text = match &commits[..] {
        [only] if passes_check(workspace, only) => {
            filled.has_subject = true;
            filled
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
    squashed.prepend_text(&kept_text, filled.has_subject);
    if !filled.has_subject {
        // A body has to leave room for all that the squash keeps.
        let mut with_co_authors = squashed.clone();
        with_co_authors.add_trailers(&co_authors);
        let messages: Vec<String> = commits
            .iter()
            .map(|commit| without_format(workspace, &commit.message))
            .collect();
        match Offer::make(workspace, situation, &with_co_authors, &messages) {
            Some(offer) => filled = offer.write(&mut squashed),
            // Nobody could type a subject, so the list is left for the check to refuse.
            None if !situation.editor_opens => return filled,
            None => {}
        }
    }
    if !co_authors.is_empty() {
        squashed.add_trailers(&co_authors);
    }
    // With an editor, `--no-verify` would skip the footer, and lose the ids.
    if situation.editor_opens && filled.has_subject {
        add_squashed_ids(workspace, situation, &mut squashed);
    }
    *buffer = squashed;
    Filled {
        squash_list: list,
        ..filled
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

struct Offer {
    draft: Draft,
    /// Whether it goes on the first line. Otherwise it is only a comment.
    fills: bool,
}

impl Offer {
    /// `None` where no draft is wanted, or none can be made.
    fn make(
        workspace: Workspace,
        situation: &Situation,
        buffer: &Buffer,
        squashed: &[String],
    ) -> Option<Self> {
        let mode = workspace.repo.config.draft_mode().unwrap_or_else(|error| {
            console::warn(&format!("{error:#}"));
            DraftMode::Fill
        });
        if mode == DraftMode::Off || (mode == DraftMode::Comment && !situation.editor_opens) {
            return None;
        }
        // A rebase may make many commits, and waits for no provider.
        let options = DraftOptions {
            squashed,
            reserved_bytes: buffer.stored_size(),
            stays_offline: situation.operation.replays(),
            ..DraftOptions::default()
        };
        let draft = workspace
            .staged(&workspace.repo.git)
            .and_then(|staged| staged.map(|staged| staged.draft_as(options)).transpose());
        match draft {
            Ok(draft) => Some(Self {
                draft: within_charset(draft?, buffer),
                fills: mode == DraftMode::Fill,
            }),
            Err(error) => {
                console::warn(&format!("no draft: {error:#}"));
                None
            }
        }
    }

    fn write(self, buffer: &mut Buffer) -> Filled {
        if self.fills {
            let gap = if buffer.raw.starts_with(b"\n") {
                ""
            } else {
                "\n"
            };
            buffer.splice(0..0, &format!("{}\n{gap}", self.draft.text()));
        }
        Filled {
            has_subject: self.fills,
            notes: draft_comments(self.draft, self.fills),
            squash_list: Vec::new(),
        }
    }
}

/// A draft that names what `i18n.commitEncoding` cannot spell gives way to one that it can.
fn within_charset(mut draft: Draft, buffer: &Buffer) -> Draft {
    const PLAIN_DESCRIPTION: &str = "update the staged files";
    draft.body.take_if(|body| !buffer.can_hold(body));
    draft
        .alternatives
        .retain(|subject| buffer.can_hold(subject));
    if !buffer.can_hold(&draft.subject)
        && let Ok(header) = Header::parse(&draft.subject)
    {
        let scope = if buffer.can_hold(header.scope()) {
            header.scope()
        } else {
            ""
        };
        let description = if buffer.can_hold(header.subject()) {
            header.subject()
        } else {
            PLAIN_DESCRIPTION
        };
        draft.subject = header::join(header.kind(), scope, header.breaking, description);
        draft.is_weak = true;
    }
    draft
}
