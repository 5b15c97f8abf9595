//! Puts a draft into a message.

use super::draft_notes::draft_comments;
use super::situation::{Situation, Source};
use crate::console;
use crate::console::spinner::Spinner;
use crate::draft::compose::Draft;
use crate::draft::staged;
use crate::draft::staged::DraftOptions;
use crate::draft::staged::Staged;
use crate::message::buffer::Buffer;
use crate::message::header::{self, Header};
use crate::policy::personal::{self, DraftMode};
use crate::project::Project;
use crate::provider::asking;
use crate::provider::context::Context;
use anyhow::Result;

/// What a step did, and what it has to say in the editor.
#[derive(Default)]
pub struct SubjectOutcome {
    /// Whether it put a subject on the first line.
    pub has_subject: bool,
    /// Whether that subject is a weak draft.
    pub is_weak: bool,
    pub notes: Vec<String>,
    pub squash_list: Vec<String>,
}

pub fn draft(project: &Project, situation: &Situation, buffer: &mut Buffer) -> SubjectOutcome {
    let Some(offer) = OfferedDraft::make(project, situation, buffer, &[]) else {
        return SubjectOutcome::default();
    };
    // With no editor, git would commit a template's comments.
    if offer.fills && situation.source == Source::Template && !situation.editor_opens {
        buffer.retain_lines(|cleanup, line| !cleanup.is_comment(line));
    }
    offer.write(buffer)
}

/// A draft, and how it is to be shown.
pub struct OfferedDraft {
    draft: Draft,
    /// Whether it goes on the first line. Otherwise it is only a comment.
    fills: bool,
}

impl OfferedDraft {
    /// `None` where no draft is wanted, or none can be made.
    pub fn make(
        project: &Project,
        situation: &Situation,
        buffer: &Buffer,
        squashed: &[String],
    ) -> Option<Self> {
        let mode = personal::draft_mode(&project.repo.config).unwrap_or_else(|error| {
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
        let draft = staged::read(project, &project.repo.git).and_then(|staged| {
            staged
                .map(|staged| ask_for_draft(&staged, options, None))
                .transpose()
        });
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

    pub fn write(self, buffer: &mut Buffer) -> SubjectOutcome {
        if self.fills {
            let gap = if buffer.raw.starts_with(b"\n") {
                ""
            } else {
                "\n"
            };
            buffer.splice(0..0, &format!("{}\n{gap}", self.draft.text()));
        }
        SubjectOutcome {
            has_subject: self.fills,
            is_weak: self.fills && self.draft.is_weak,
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

/// Drafts with a spinner while a provider is at work, and prints what went wrong on the way.
pub fn ask_for_draft(
    staged: &Staged,
    options: DraftOptions,
    context: Option<&Context>,
) -> Result<Draft> {
    let drafted = asking::draft(staged, options, context, Spinner::start)?;
    drafted.warning.iter().for_each(|line| console::warn(line));
    Ok(drafted.draft)
}
