//! Learns which words of a repository's branch names are its template: a user's name, a tracker's
//! key, or the words that a tool puts first.
//!
//! Where many branches are named like `kmo-ops-8592-fix-console`, `kmo` opens many of them and `ops`
//! stands before a number in many. Neither is about the change, unless the team's subjects use it too.

use std::collections::HashSet;

use crate::draft::english::is_verb;
use crate::draft::text::distinct;
use crate::message::commit_type::CommitType;

/// A word is a habit once this many names have it in the same role.
const MIN_NAMES: usize = 3;
/// A word is a topic, and no template, unless this many names have it for each subject that does.
const NAMES_PER_SUBJECT: usize = 4;

#[derive(Default)]
pub struct Template<'a> {
    /// The pieces of the last part of each name.
    names: Vec<Vec<&'a str>>,
    subjects: Vec<&'a str>,
}

/// What stands between the dashes of one part of a name.
pub fn pieces(part: &str) -> Vec<&str> {
    let pieces = part.split(['-', '_', ' ', '#']);
    pieces.filter(|piece| !piece.is_empty()).collect()
}

pub fn is_number(text: &str) -> bool {
    text.bytes().all(|byte| byte.is_ascii_digit())
}

impl<'a> Template<'a> {
    pub fn new(names: impl IntoIterator<Item = &'a str>, subjects: Vec<&'a str>) -> Self {
        let last_parts = names.into_iter().filter_map(|name| name.rsplit('/').next());
        Self {
            names: distinct(last_parts).into_iter().map(pieces).collect(),
            subjects,
        }
    }

    /// How many of a name's first pieces belong to the template.
    pub fn opening_length(&self, own: &[&str]) -> usize {
        let is_template = |length: &usize| {
            let opening = &own[..*length];
            // Names that differ only in a counter are attempts at one change.
            let sequels = self.names.iter().filter(|name| starts_with(name, opening));
            let sequels: HashSet<_> = sequels
                .filter_map(|name| sequel(&name[*length..]))
                .collect();
            let word = opening[length - 1];
            !is_verb(word)
                && CommitType::spelled(word).is_none()
                && self.is_habit(sequels.len(), opening)
        };
        // In `work-on-issue-12`, `work` alone is a word of the team's subjects, and `work on issue` is not.
        let before_verb = own.iter().take_while(|word| !is_verb(word)).count();
        (1..=before_verb).rev().find(is_template).unwrap_or(0)
    }

    /// Whether a word stands before many different numbers, as a tracker's key does.
    pub fn is_tracker_key(&self, word: &str) -> bool {
        let pairs = self.names.iter().flat_map(|name| name.windows(2));
        let numbers: HashSet<&str> = pairs
            .filter(|pair| pair[0].eq_ignore_ascii_case(word) && is_number(pair[1]))
            .map(|pair| pair[1])
            .collect();
        !is_verb(word) && self.is_habit(numbers.len(), &[word])
    }

    fn is_habit(&self, names: usize, words: &[&str]) -> bool {
        if names < MIN_NAMES {
            return false;
        }
        let uses = self
            .subjects
            .iter()
            .filter(|subject| uses_as_words(subject, words));
        NAMES_PER_SUBJECT * uses.count() <= names
    }
}

fn starts_with(pieces: &[&str], opening: &[&str]) -> bool {
    pieces.len() >= opening.len()
        && pieces
            .iter()
            .zip(opening)
            .all(|(a, b)| a.eq_ignore_ascii_case(b))
}

/// The first word or ticket's number that tells a name from others with the same opening.
fn sequel<'a>(rest: &[&'a str]) -> Option<&'a str> {
    rest.first().copied().filter(|piece| piece.len() > 1)
}

/// Whether a subject has these words in a row, and not as a ticket such as `OPS-12`.
fn uses_as_words(subject: &str, words: &[&str]) -> bool {
    let own: Vec<&str> = subject
        .split(|c: char| !c.is_alphanumeric())
        .filter(|word| !word.is_empty())
        .collect();
    (0..own.len()).any(|at| {
        starts_with(&own[at..], words)
            && !own
                .get(at + words.len())
                .is_some_and(|next| is_number(next))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn opening_length(names: &str, subjects: &[&str], name: &str) -> usize {
        Template::new(names.split(' '), subjects.to_vec()).opening_length(&pieces(name))
    }

    #[test]
    fn words_that_open_many_names_are_the_template() {
        let by_user = "kmo-dark-mode kmo-fix-login kmo-add-table";
        assert_eq!(opening_length(by_user, &[], "kmo-add-table"), 1);
        let by_tool = "work-on-issue-12-a work-on-issue-13-b work-on-issue-14-c";
        assert_eq!(
            opening_length(by_tool, &["fix: work offline"], "work-on-issue-14-c"),
            3
        );
    }

    #[test]
    fn a_verb_a_word_of_the_subjects_and_a_retried_name_are_not() {
        assert_eq!(opening_length("add-one add-two add-six", &[], "add-six"), 0);
        let names = "docker-logs docker-events docker-tabs";
        assert_eq!(
            opening_length(names, &["feat(docker): list images"], "docker-tabs"),
            0
        );
        assert_eq!(
            opening_length("dark-mode dark-mode-2 dark-mode-3", &[], "dark-mode-3"),
            0
        );
    }

    #[test]
    fn a_word_before_many_numbers_is_a_trackers_key() {
        let names = [
            "a-infra-1",
            "b-infra-22-c",
            "infra-31",
            "node-20",
            "x-node-20",
        ];
        let template = Template::new(names, vec!["fix: retry (INFRA-31)"]);
        assert!(template.is_tracker_key("infra") && !template.is_tracker_key("node"));
    }
}
