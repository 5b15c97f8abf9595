//! The check of one message that is still being written.

use super::Workspace;
use crate::config::policy::Policy;
use crate::console;
use crate::lint::fix::{self, Correction};
use crate::lint::{self, Linter, Problem, Stage};
use crate::message::buffer::Buffer;
use crate::message::sections::{self, Message};
use crate::report::{Entry, human};
use crate::trail::footer::Footer;

pub struct Verdict {
    /// The message as git will store it, which the problems point into.
    pub text: String,
    pub is_skipped: bool,
    pub problems: Vec<Problem>,
    pub correction: Option<Correction>,
}

impl Verdict {
    pub fn of(buffer: &Buffer, linter: &Linter, policy: &Policy) -> Self {
        let text = sections::normalize(&buffer.stored_text()).into_owned();
        let message = Message::parse(&text);
        let is_skipped =
            linter.skips(message.header_line) || policy.ignores_subject(message.header_line);
        let problems = if is_skipped {
            Vec::new()
        } else {
            linter.check(&message, buffer.stored_size())
        };
        let correction = fix::correct(linter, message.header_line, &problems);
        Self {
            text,
            is_skipped,
            problems,
            correction,
        }
    }

    pub fn has_errors(&self) -> bool {
        lint::has_errors(&self.problems)
    }

    pub fn entry(&self) -> Entry<'_> {
        let correction = self.correction.as_ref();
        Entry {
            commit: None,
            text: &self.text,
            is_skipped: self.is_skipped,
            problems: &self.problems,
            correction,
        }
    }

    /// The message with its correction applied, if it has one.
    pub fn corrected(&self, buffer: &Buffer) -> Option<Buffer> {
        let correction = self.correction.as_ref()?;
        let mut corrected = buffer.clone();
        corrected.set_header(&correction.header, correction.adds_blank_line);
        Some(corrected)
    }
}

impl Workspace<'_> {
    /// Whether a message may be committed, once mended if `pith.autofix` allows. Says what is wrong or was changed.
    pub fn admit(&self, buffer: &mut Buffer, stage: Stage) -> bool {
        let prefixer = self.prefixer();
        let linter = Linter {
            prefixer: Some(&prefixer),
            ..Linter::new(&self.policy.rules, stage)
        };
        let mut verdict = Verdict::of(buffer, &linter, self.policy);
        if verdict.problems.is_empty() || self.policy.ignores_author(&self.repo.author()) {
            return true;
        }
        let autofixes = self
            .repo
            .config
            .autofix()
            .inspect_err(|error| console::warn(&format!("{error:#}")))
            .unwrap_or(false);
        if let Some(mut corrected) = verdict
            .corrected(buffer)
            .filter(|_| autofixes && verdict.has_errors())
        {
            if stage == Stage::Writing {
                // A longer subject may leave the snapshot less room.
                Footer::found(&corrected.scan()).stamp(&mut corrected, self.policy.max_bytes());
            }
            let after = Verdict::of(&corrected, &linter, self.policy);
            if !after.has_errors() {
                let subject = after.entry().subject();
                let is_reworded = subject != verdict.entry().subject();
                let change = if is_reworded {
                    format!("corrected the subject to: {subject}")
                } else {
                    "added a blank line under the subject".into()
                };
                console::note(&format!("git-pith: autofix {change}"));
                (*buffer, verdict) = (corrected, after);
            }
        }
        // The verdict stands even if nobody is listening.
        let _ = human::message(&mut anstream::stderr(), &verdict.entry());
        !verdict.has_errors()
    }
}
