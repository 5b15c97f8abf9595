//! Applies the rules' own fixes until none is left.

use super::rule::{Rule, Takes};
use super::{Fix, Linter, Problem, Stage, has_errors};
use crate::message::header::{self, Prefix};
use crate::message::sections::Message;
use crate::message::words;

/// No real header has this many faults; rules that undo each other stop here.
const MAX_ROUNDS: usize = 12;
/// A longer first line is a paragraph, and no correction follows from it.
const MAX_HEADER_BYTES: usize = 2048;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Correction {
    pub header: String,
    /// Whether the header has changed into one with no error left.
    pub is_whole: bool,
    pub adds_blank_line: bool,
}

/// A header whose type or scope has to be guessed. `None` marks the part that is missing.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Incomplete {
    pub commit_type: Option<String>,
    pub scope: Option<String>,
    pub breaking: bool,
    pub description: String,
    /// The type to use when the caller has no guess.
    pub fallback_type: Option<String>,
}

impl Incomplete {
    fn completed(&self, guess: Option<&Prefix>) -> Option<String> {
        let guessed_type = guess.map(|guess| &guess.commit_type);
        let (commit_type, description) = match &self.commit_type {
            Some(commit_type) => (commit_type, self.description.as_str()),
            None => {
                let commit_type = guessed_type.or(self.fallback_type.as_ref())?;
                (
                    commit_type,
                    words::without_repeated_type(commit_type, &self.description),
                )
            }
        };
        let guessed_scope = guess.map(|guess| guess.scope.as_str());
        let guessed_scope = guessed_scope.filter(|scope| scope != commit_type);
        let scope = self.scope.as_deref().or(guessed_scope).unwrap_or_default();
        Some(header::join(commit_type, scope, self.breaking, description))
    }

    /// One word says too little to choose a type by, and `feat: asdf` would make a release. So would unfinished work.
    pub fn fix(self) -> Option<Fix> {
        let has_scope = self.scope.as_ref().is_some_and(|scope| !scope.is_empty());
        let says_too_little = !has_scope && words::is_one_word(&self.description);
        if self.commit_type.is_none()
            && (says_too_little || words::is_unfinished(&self.description))
        {
            return None;
        }
        Some(Fix::NeedsPrefix(self))
    }
}

/// What the fixes make of a message with these problems, if they change it.
/// `guess` is the answer to `words_needing_prefix`.
pub fn correct(
    linter: &Linter,
    header: &str,
    problems: &[Problem],
    guess: Option<&Prefix>,
) -> Option<Correction> {
    let adds_blank_line = problems
        .iter()
        .any(|problem| problem.fix == Some(Fix::BlankLine));
    let passes = |header: &str| !has_errors(&header_problems(linter, header, |_| true));
    let mut corrected = if has_header_fix(problems) {
        fix_header(linter, header, guess)
    } else {
        header.to_owned()
    };
    let mut is_whole = corrected != header && passes(&corrected);
    // A guessed scope gives way where the line has no room for it.
    if !is_whole && let Some(guess) = guess.filter(|guess| !guess.scope.is_empty()) {
        let unscoped = Prefix {
            commit_type: guess.commit_type.clone(),
            scope: String::new(),
        };
        let shorter = fix_header(linter, header, Some(&unscoped));
        if shorter != header && passes(&shorter) {
            (corrected, is_whole) = (shorter, true);
        }
    }
    if corrected == header && !adds_blank_line {
        return None;
    }
    Some(Correction {
        header: corrected,
        is_whole,
        adds_blank_line,
    })
}

/// The author's description, if fixing this header takes a guess at its type or scope.
pub fn words_needing_prefix(linter: &Linter, header: &str, problems: &[Problem]) -> Option<String> {
    if !has_header_fix(problems) {
        return None;
    }
    apply_fixes(linter, header, None).words_needing_prefix
}

/// A header after every fix; unchanged where the fixes do not settle.
pub fn fix_header(linter: &Linter, header: &str, guess: Option<&Prefix>) -> String {
    apply_fixes(linter, header, guess).header
}

struct Corrected {
    header: String,
    words_needing_prefix: Option<String>,
}

fn apply_fixes(linter: &Linter, header: &str, guess: Option<&Prefix>) -> Corrected {
    let mut corrected = Corrected {
        header: header.to_owned(),
        words_needing_prefix: None,
    };
    if header.len() > MAX_HEADER_BYTES {
        return corrected;
    }
    for _ in 0..MAX_ROUNDS {
        // A pattern offers no fix, and matching one in every round could take seconds.
        let problems = header_problems(linter, &corrected.header, |rule| {
            rule.takes != Takes::Pattern
        });
        let mut rewrites = problems
            .into_iter()
            .filter_map(|problem| match problem.fix? {
                Fix::Header(rewritten) => Some(rewritten),
                Fix::NeedsPrefix(incomplete) => {
                    corrected
                        .words_needing_prefix
                        .get_or_insert_with(|| incomplete.description.clone());
                    incomplete.completed(guess)
                }
                Fix::BlankLine => None,
            });
        match rewrites.find(|rewritten| *rewritten != corrected.header) {
            Some(rewritten) => corrected.header = rewritten,
            None => return corrected,
        }
    }
    Corrected {
        header: header.to_owned(),
        ..corrected
    }
}

fn has_header_fix(problems: &[Problem]) -> bool {
    problems
        .iter()
        .any(|problem| matches!(problem.fix, Some(Fix::Header(_) | Fix::NeedsPrefix(_))))
}

fn header_problems(linter: &Linter, header: &str, is_chosen: fn(&Rule) -> bool) -> Vec<Problem> {
    Linter::new(linter.settings, Stage::HeaderOnly).check_by(&Message::parse(header), 0, is_chosen)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rules::setting::Settings;

    fn corrected(header: &str, guess: Option<&Prefix>) -> String {
        let settings = Settings::default();
        fix_header(&Linter::new(&settings, Stage::Writing), header, guess)
    }

    #[test]
    fn several_faults_are_fixed_one_after_another() {
        assert_eq!(corrected("Fix():Retry it.", None), "fix: retry it");
    }

    #[test]
    fn a_sentence_gets_a_type_only_from_a_guess() {
        let guess = Prefix {
            commit_type: "feat".into(),
            scope: "api".into(),
        };
        assert_eq!(corrected("Allow retries", None), "Allow retries");
        assert_eq!(
            corrected("Allow retries", Some(&guess)),
            "feat(api): allow retries"
        );
    }

    #[test]
    fn a_paragraph_is_left_alone() {
        let paragraph = format!("Fix: {}", "a".repeat(MAX_HEADER_BYTES));
        assert_eq!(corrected(&paragraph, None), paragraph);
    }
}
