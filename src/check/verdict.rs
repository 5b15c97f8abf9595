//! The verdict on one message. The hooks, `check` and `git pith commit` all get theirs here.

use std::borrow::Cow;
use std::ops::Range;

use super::report::Entry;
use crate::git::commits::Commit;
use crate::git::repo::Repo;
use crate::message::buffer::Buffer;
use crate::message::header::Prefix;
use crate::message::sections::{self, Message};
use crate::message::wording;
use crate::policy::{Policy, folders};
use crate::rules::fix::{self, Correction};
use crate::rules::{self, Linter, Problem, RuleId, Stage};

/// The lead in probability under which the type is a close call.
pub const CLEAR_LEAD: f32 = 0.25;

/// Asks `commits::each` for the date in the form that `since` is compared with.
pub const DATE_FILTER: &str = "--date=raw";

/// A message, and what else bears on its verdict.
pub struct Submission<'a> {
    /// In the form that `Message::parse` takes.
    pub text: Cow<'a, str>,
    /// The bytes that git stores, in the commit's own encoding.
    pub size: usize,
    /// `name <address>`, where the author is known.
    pub author: Option<&'a str>,
    /// Whether it passes whatever it says, as a merge or a commit from before `since` does.
    pub is_exempt: bool,
}

impl<'a> Submission<'a> {
    /// A message that is still being written.
    pub fn of(buffer: &Buffer, author: Option<&'a str>) -> Self {
        let text = sections::normalize(&buffer.stored_text()).into_owned();
        Self {
            text: text.into(),
            size: buffer.stored_size(),
            author,
            is_exempt: false,
        }
    }
}

pub struct Verdict<'a> {
    /// The message as git stores it, which the problems point into.
    pub text: Cow<'a, str>,
    pub is_skipped: bool,
    pub problems: Vec<Problem>,
    pub correction: Option<Correction>,
    /// The corrected subject with another type, where that is nearly as likely.
    pub rival: Option<String>,
    /// Where the conventional header is in the first line.
    inner_header: Range<usize>,
}

impl<'a> Verdict<'a> {
    pub fn of(submission: Submission<'a>, policy: &Policy, stage: Stage) -> Self {
        let linter = Linter::new(&policy.rules, stage);
        let task_key = &policy.footer.task_key;
        let message = Message::parse_with_key(&submission.text, task_key);
        let line = message.header_line;
        let header = if policy.format.is_plain() {
            0..line.len()
        } else {
            policy.format.read(line, &message.scan.ids()).header
        };
        let is_skipped = submission.is_exempt
            || linter.skips(line)
            || policy.ignores_subject(line)
            || submission
                .author
                .is_some_and(|author| policy.ignores_author(author));
        let problems = if is_skipped {
            Vec::new()
        } else if header.len() == line.len() {
            linter.check(&message, submission.size)
        } else {
            // The rules read the header inside `[subject] format`, as if nothing stood around it.
            let inner = [&line[header.clone()], &submission.text[line.len()..]].concat();
            let problems =
                linter.check(&Message::parse_with_key(&inner, task_key), submission.size);
            problems
                .into_iter()
                .map(|problem| in_whole_message(problem, &message, &header))
                .collect()
        };
        let mut verdict = Self {
            text: submission.text,
            is_skipped,
            problems,
            correction: None,
            rival: None,
            inner_header: header,
        };
        verdict.correct(&linter, None);
        verdict
    }

    pub fn into_owned(self) -> Verdict<'static> {
        Verdict {
            text: self.text.into_owned().into(),
            ..self
        }
    }

    pub fn has_errors(&self) -> bool {
        rules::has_errors(&self.problems)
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

    pub fn words_needing_prefix(&self, linter: &Linter) -> Option<String> {
        fix::words_needing_prefix(
            linter,
            &self.text[self.inner_header.clone()],
            &self.problems,
        )
    }

    /// `prefixes` are the guesses with their probabilities, likeliest first.
    pub fn correct_with_likeliest(&mut self, linter: &Linter, prefixes: &[(Prefix, f32)]) {
        let Some(((best, best_odds), others)) = prefixes.split_first() else {
            return;
        };
        if let Some((next, odds)) = others.first()
            && best_odds - odds < CLEAR_LEAD
        {
            self.correct(linter, Some(next));
            let whole = self.correction.take().filter(|found| found.is_whole);
            self.rival = whole.map(|found| found.header);
        }
        self.correct(linter, Some(best));
        let chosen = self.correction.as_ref().map(|found| &found.header);
        // The author's own first word may have settled the type.
        self.rival.take_if(|rival| Some(&*rival) == chosen);
    }

    fn correct(&mut self, linter: &Linter, guess: Option<&Prefix>) {
        if self.problems.is_empty() {
            return;
        }
        let (line, inner) = (self.header(), self.inner_header.clone());
        let mut correction = fix::correct(linter, &line[inner.clone()], &self.problems, guess);
        if let Some(Correction { header, .. }) = &mut correction {
            *header = [&line[..inner.start], header, &line[inner.end..]].concat();
        }
        // A line that we could not decode would be written back garbled.
        let is_garbled = |correction: &Correction| {
            correction.header != line && line.contains(char::REPLACEMENT_CHARACTER)
        };
        self.correction = correction.filter(|correction| !is_garbled(correction));
    }
}

/// Moves a problem that was found without the text around the header to its place in the whole message.
fn in_whole_message(problem: Problem, message: &Message, header: &Range<usize>) -> Problem {
    let around = message.header_line.len() - header.len();
    let moved = |offset: usize| {
        let is_in_header = offset <= header.len();
        if is_in_header {
            offset + header.start
        } else {
            offset + around
        }
    };
    let span = moved(problem.span.start)..moved(problem.span.end);
    let (line, column) = message.position(span.start);
    Problem {
        span,
        line,
        column,
        ..problem
    }
}

/// The verdict on a commit in history.
pub fn of_commit<'a>(repo: &Repo, policy: &Policy, commit: &Commit<'a>) -> Verdict<'a> {
    let stage = if policy.squashes {
        Stage::Squashed
    } else {
        Stage::Stored
    };
    let is_initial = commit.is_root
        && wording::is_initial_commit(commit.message.lines().next().unwrap_or_default());
    let judge = |policy: &Policy| {
        let submission = Submission {
            text: sections::normalize(commit.message),
            size: commit.size,
            author: Some(commit.author),
            is_exempt: commit.is_merge || is_initial || policy.ignores_date(commit.date),
        };
        Verdict::of(submission, policy, stage)
    };
    let verdict = judge(policy);
    // Reading the commit's own folders takes time, so that is done only where the present ones refuse its scope.
    let refuses_scope = |problem: &Problem| problem.rule == RuleId::ScopeEnum;
    if verdict.problems.iter().any(refuses_scope) && !policy.rules.scope_folders().is_empty() {
        return judge(&folders::policy_at(repo, policy, commit.id));
    }
    verdict
}

#[cfg(test)]
mod tests {
    use super::*;

    fn rival(message: &str, odds_of_fix: f32) -> Option<String> {
        let policy = Policy::default();
        let submission = Submission::of(&Buffer::plain(message), None);
        let mut verdict = Verdict::of(submission, &policy, Stage::Writing);
        let prefix = |commit_type: &str| Prefix {
            commit_type: commit_type.into(),
            scope: String::new(),
        };
        let guesses = [(prefix("feat"), 0.5), (prefix("fix"), odds_of_fix)];
        verdict.correct_with_likeliest(&Linter::new(&policy.rules, Stage::Writing), &guesses);
        verdict.rival
    }

    #[test]
    fn a_second_type_is_offered_only_where_it_is_close_and_differs() {
        assert_eq!(rival("Retry uploads", 0.4).unwrap(), "fix: retry uploads");
        assert_eq!(rival("Retry uploads", 0.1), None);
        assert_eq!(rival("Refactor uploads", 0.4), None);
    }
}
