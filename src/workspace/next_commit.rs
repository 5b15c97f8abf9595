//! The verdict on the message of the commit that is being made, which also depends on the staged change and on HEAD.

use super::Workspace;
use super::verdict::{Submission, Verdict};
use crate::lint::{Linter, Stage};
use crate::message::buffer::Buffer;
use crate::message::charset::Charset;
use crate::message::wording;
use crate::trail::footer::Footer;
use crate::{env, text};

/// The verdict on a message that is about to be committed, after any autofix.
pub struct FinalVerdict<'a> {
    pub verdict: Verdict<'a>,
    /// What `pith.autofix` changed, in words.
    pub autofixed: Option<String>,
}

impl Workspace<'_> {
    /// As `Verdict::of`, and a correction that lacks a type or a scope gets them from the staged change.
    pub fn judge<'a>(&self, mut submission: Submission<'a>, stage: Stage) -> Verdict<'a> {
        submission.is_exempt |= self.exempts_next_commit(&submission.text);
        let mut verdict = Verdict::of(submission, self.policy, stage);
        let linter = Linter::new(&self.policy.rules, stage);
        if let Some(words) = verdict.words_needing_prefix(&linter)
            && let Some(guess) = self.guess_prefix(&words)
        {
            verdict.correct(&linter, Some(&guess));
        }
        if let Charset::Unknown(name) = self.repo.config.commit_charset()
            && let Some(first) = verdict.problems.first_mut()
        {
            first.message += &format!(
                " (git-pith does not know the i18n.commitEncoding {}, so it reads and corrects only ASCII)",
                text::quoted(&name)
            );
        }
        verdict
    }

    /// Whether the commit that is being made is dated before `since`, or is a root called `Initial commit`.
    fn exempts_next_commit(&self, text: &str) -> bool {
        let is_root = || match self.repo.head() {
            None => true,
            Some(head) => {
                self.repo.is_amending(None)
                    && self.repo.parents(&head).is_ok_and(|ids| ids.is_empty())
            }
        };
        let date = env::GIT_AUTHOR_DATE.get().unwrap_or_default();
        let header = text.lines().next().unwrap_or_default();
        self.policy.ignores_date(&date) || (wording::is_initial_commit(header) && is_root())
    }

    /// Judges a message by `author`. With `autofix`, it applies a correction that leaves no error.
    pub fn judge_and_autofix<'a>(
        &self,
        buffer: &mut Buffer,
        author: &'a str,
        stage: Stage,
        autofix: bool,
    ) -> FinalVerdict<'a> {
        let verdict = self.judge(Submission::of(buffer, Some(author)), stage);
        if autofix
            && verdict.has_errors()
            && let Some(mut corrected) = verdict.corrected(buffer)
        {
            if stage == Stage::Writing {
                // The stamp has already reported any fault in the task.
                let _ = self.add_format(&mut corrected);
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
                return FinalVerdict {
                    verdict: after,
                    autofixed: Some(change),
                };
            }
        }
        FinalVerdict {
            verdict,
            autofixed: None,
        }
    }
}
