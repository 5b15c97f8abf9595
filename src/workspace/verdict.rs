//! The verdict on one message. The hooks, `check` and `git pith commit` all get theirs here.

use std::borrow::Cow;

use super::Workspace;
use crate::config::policy::Policy;
use crate::lint::fix::{self, Correction};
use crate::lint::{self, Linter, Problem, Stage};
use crate::message::buffer::Buffer;
use crate::message::header::Prefix;
use crate::message::sections::{self, Message};
use crate::report::Entry;
use crate::trail::footer::Footer;

/// A message, and what else bears on its verdict.
pub struct Submission<'a> {
    /// In the form that `Message::parse` takes.
    pub text: Cow<'a, str>,
    /// The bytes that git stores, in the commit's own encoding.
    pub size: usize,
    /// `name <address>`, where the author is known.
    pub author: Option<&'a str>,
    pub is_merge: bool,
}

impl<'a> Submission<'a> {
    /// A message that is still being written.
    pub fn of(buffer: &Buffer, author: Option<&'a str>) -> Self {
        let text = sections::normalize(&buffer.stored_text()).into_owned();
        Self {
            text: text.into(),
            size: buffer.stored_size(),
            author,
            is_merge: false,
        }
    }
}

pub struct Verdict<'a> {
    /// The message as git stores it, which the problems point into.
    pub text: Cow<'a, str>,
    pub is_skipped: bool,
    pub problems: Vec<Problem>,
    pub correction: Option<Correction>,
}

impl<'a> Verdict<'a> {
    pub fn of(submission: Submission<'a>, policy: &Policy, stage: Stage) -> Self {
        let linter = Linter::new(&policy.rules, stage);
        let message = Message::parse(&submission.text);
        let header = message.header_line;
        let is_skipped = submission.is_merge
            || linter.skips(header)
            || policy.ignores_subject(header)
            || submission
                .author
                .is_some_and(|author| policy.ignores_author(author));
        let problems = if is_skipped {
            Vec::new()
        } else {
            linter.check(&message, submission.size)
        };
        let correction = fix::correct(&linter, header, &problems, None);
        Self {
            text: submission.text,
            is_skipped,
            problems,
            correction,
        }
    }

    pub fn has_errors(&self) -> bool {
        lint::has_errors(&self.problems)
    }

    pub fn header(&self) -> &str {
        self.text.split('\n').next().unwrap_or_default()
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

    fn words_needing_prefix(&self, linter: &Linter) -> Option<String> {
        fix::words_needing_prefix(linter, self.header(), &self.problems)
    }

    fn correct_with(&mut self, linter: &Linter, guess: &Prefix) {
        self.correction = fix::correct(linter, self.header(), &self.problems, Some(guess));
    }
}

/// The last word on a message that is about to be committed.
pub struct Admission<'a> {
    pub verdict: Verdict<'a>,
    /// What `pith.autofix` changed, in words.
    pub autofixed: Option<String>,
}

impl Workspace<'_> {
    /// As `Verdict::of`, and a correction that lacks a type or a scope gets them from the staged change.
    pub fn judge<'a>(&self, submission: Submission<'a>, stage: Stage) -> Verdict<'a> {
        let mut verdict = Verdict::of(submission, self.policy, stage);
        let linter = Linter::new(&self.policy.rules, stage);
        if let Some(words) = verdict.words_needing_prefix(&linter)
            && let Some(guess) = self.guess_prefix(&words)
        {
            verdict.correct_with(&linter, &guess);
        }
        verdict
    }

    /// Judges a message by `author`. With `autofix`, it applies a correction that leaves no error.
    pub fn admit<'a>(
        &self,
        buffer: &mut Buffer,
        author: &'a str,
        stage: Stage,
        autofix: bool,
    ) -> Admission<'a> {
        let verdict = self.judge(Submission::of(buffer, Some(author)), stage);
        if autofix
            && verdict.has_errors()
            && let Some(mut corrected) = verdict.corrected(buffer)
        {
            if stage == Stage::Writing {
                // A longer subject may leave the snapshot less room.
                Footer::found(&corrected.scan()).stamp(&mut corrected, self.policy.max_bytes());
            }
            let after = Verdict::of(Submission::of(&corrected, Some(author)), self.policy, stage);
            if !after.has_errors() {
                let change = if after.header() == verdict.header() {
                    "added a blank line under the subject".to_owned()
                } else {
                    format!("corrected the subject to: {}", after.header())
                };
                *buffer = corrected;
                return Admission {
                    verdict: after,
                    autofixed: Some(change),
                };
            }
        }
        Admission {
            verdict,
            autofixed: None,
        }
    }
}
