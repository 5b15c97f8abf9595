//! The words and operators of a patch or a subject, as features.

use std::cmp::Reverse;

use super::is_source;
use crate::change::{Class, File};
use crate::draft::facts::Facts;
use crate::draft::features::{Key, KeyMap, key, with};
use crate::draft::text::{tokens, words};

/// Only so much of a change is read, which keeps a large one quick.
const MAX_FILES: usize = 12;
const MAX_LINES_OF_FILE: usize = 150;
const MAX_SOURCE_LINES: usize = 300;
const MAX_WORDS_OF_LINE: usize = 40;
const MAX_COMMENTS: usize = 20;
const MAX_TEST_NAMES: usize = 10;
const MAX_WORDS_OF_SUBJECT: usize = 30;
/// How many of the words that a file gained, lost and kept are features.
const MAX_GAINED: usize = 60;
const MAX_LOST: usize = 40;
const MAX_KEPT: usize = 15;

#[rustfmt::skip]
const OPERATORS: &[&str] = &[
    "?", "&", "|", "!", "=", "<", "if", "else", "return", "try", "catch", "throw", "await",
    "import", "export", "pub", "public", "private", "null", "nil",
];

/// Which operators and keywords the source has more of, fewer of, or as many of as before.
pub fn operators(facts: &Facts) -> Vec<Key> {
    let mut balances: KeyMap<i32> = KeyMap::default();
    for (lines, step) in [(&facts.added, 1), (&facts.deleted, -1)] {
        let code = lines
            .iter()
            .filter(|line| is_source(line) && line.comment.is_none());
        let found = code
            .take(MAX_SOURCE_LINES)
            .flat_map(|line| tokens(line.text));
        for operator in found.filter(|token| OPERATORS.contains(token)) {
            *balances.entry(key("sign", operator)).or_default() += step;
        }
    }
    let with_trend =
        |(operator, balance): (Key, i32)| with(operator, [(balance.signum() + 1) as u8]);
    balances.into_iter().map(with_trend).collect()
}

/// The words that each file most gained, lost and kept.
pub fn of_diff(facts: &Facts) -> Vec<Key> {
    let is_telling = |file: &&&File| file.rank() > 0 || file.class == Class::Changelog;
    let mut keys = Vec::new();
    for file in facts.files.iter().filter(is_telling).take(MAX_FILES) {
        let counts = count_words(file);
        let gained = top(&counts, MAX_GAINED, |uses| uses.added - uses.deleted);
        let lost = top(&counts, MAX_LOST, |uses| uses.deleted - uses.added);
        let kept = top(&counts, MAX_KEPT, |uses| uses.added.min(uses.deleted));
        for (tag, list) in (0..).zip([gained, lost, kept]) {
            keys.extend(list.into_iter().map(|word| with(word, [tag, file.rank()])));
        }
    }
    keys
}

/// How often a word stands on a file's added and deleted lines.
#[derive(Default)]
struct Uses {
    added: i32,
    deleted: i32,
}

fn count_words(file: &File) -> KeyMap<Uses> {
    fn keys<'a>(lines: impl Iterator<Item = &'a str>) -> impl Iterator<Item = Key> {
        lines
            .take(MAX_LINES_OF_FILE)
            .flat_map(|line| words(line).take(MAX_WORDS_OF_LINE))
            .map(|word| key("diff", word))
    }
    let mut counts: KeyMap<Uses> = KeyMap::default();
    for word in keys(file.added_lines()) {
        counts.entry(word).or_default().added += 1;
    }
    for word in keys(file.deleted_lines()) {
        counts.entry(word).or_default().deleted += 1;
    }
    counts
}

/// The words with the highest measure above zero.
fn top(counts: &KeyMap<Uses>, limit: usize, measure: fn(&Uses) -> i32) -> Vec<Key> {
    let mut ranked: Vec<(Reverse<i32>, Key)> = counts
        .iter()
        .map(|(word, uses)| (Reverse(measure(uses)), *word))
        .filter(|(Reverse(measured), _)| *measured > 0)
        .collect();
    ranked.sort_unstable();
    ranked.iter().take(limit).map(|(_, word)| *word).collect()
}

/// The words in which the author explains the change: new comments and the names of new tests.
pub fn of_prose(facts: &Facts) -> Vec<Key> {
    let comments = facts.added.iter().filter_map(|line| line.comment);
    let names = facts.new_cases.iter().map(|case| case.name.as_str());
    let texts = comments
        .take(MAX_COMMENTS)
        .chain(names.take(MAX_TEST_NAMES));
    let keys = texts.flat_map(words).map(|word| key("prose", word));
    keys.collect()
}

pub fn first_of_subject(subject: &str) -> Vec<Key> {
    let first = words(subject).take(1);
    first.map(|word| key("first word", word)).collect()
}

pub fn of_subject(subject: &str) -> Vec<Key> {
    let all = words(subject).take(MAX_WORDS_OF_SUBJECT);
    all.map(|word| key("word", word)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_words_that_grew_are_gained_and_the_most_come_first() {
        let uses = |added, deleted| Uses { added, deleted };
        let counts = KeyMap::from_iter([(1, uses(2, 1)), (2, uses(5, 0)), (3, uses(1, 1))]);
        assert_eq!(top(&counts, 9, |uses| uses.added - uses.deleted), [2, 1]);
    }
}
