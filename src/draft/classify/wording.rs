//! The features of a subject's words, and the earlier commits that were worded alike.

use super::features::{Group, Key, NO_CLASS, key, numbers, with};
use super::index::Index;
use crate::draft::change::Class;
use crate::draft::facts::Facts;
use crate::draft::history::{Commit, History};
use crate::draft::text::words;

/// The weight of each group of features.
const OPENING: f32 = 1.5;
const WORDS: f32 = 2.1;
const PAIRS: f32 = 1.2;
const MARKS: f32 = 0.6;
const MAX_WORDS: usize = 30;
/// A subject's length is told in steps of this many words.
const LENGTH_STEP: usize = 2;
/// An ending is cut only where this many letters stay, so that `red` and `sing` are whole words.
const MIN_STEM: usize = 3;

/// The author's words, beside the team's earlier ones.
pub struct Wording<'a> {
    pub features: [Group; 4],
    /// The same features for each earlier commit.
    pub index: Index,
    /// The earlier commits with the most similar words, each with how much its type and scope count.
    pub neighbours: Vec<(&'a Commit, f32)>,
}

impl<'a> Wording<'a> {
    pub fn of(subject: &str, facts: &Facts, history: &'a History) -> Self {
        let mut index = Index::default();
        for commit in history.commits() {
            index.push(&features(commit.description(), commit.main));
        }
        let features = features(subject, Some(facts.main_class()));
        Self {
            neighbours: history.at_ages(index.neighbours(&features)),
            features,
            index,
        }
    }
}

/// `main` is the class of the most telling file, since `add` means one thing in a test and another in the source.
pub fn features(subject: &str, main: Option<Class>) -> [Group; 4] {
    let subject = without_pull_request(subject);
    let stems: Vec<Key> = words(subject).take(MAX_WORDS).map(stem).collect();
    let tagged = |tag: &str, stems: &[Key]| {
        let bytes = stems.iter().flat_map(|stem| stem.to_le_bytes());
        with(key(tag, ""), bytes)
    };
    let first = tagged("first", &stems[..stems.len().min(1)]);
    let opening = vec![
        first,
        with(first, [main.map_or(NO_CLASS, |class| class as usize) as u8]),
        tagged("first two", &stems[..stems.len().min(2)]),
    ];
    let mut pairs: Vec<Key> = stems.windows(2).map(|pair| tagged("pair", pair)).collect();
    pairs.extend(stems.last().map(|last| tagged("last", &[*last])));
    let mut marks = vec![numbers("length", [stems.len() / LENGTH_STEP])];
    for byte in subject.bytes() {
        if byte.is_ascii_digit() {
            marks.push(key("mark", "0"));
        } else if byte.is_ascii_punctuation() {
            marks.push(with(key("mark", ""), [byte]));
        }
    }
    [
        Group::new(OPENING, opening),
        Group::new(WORDS, stems),
        Group::new(PAIRS, pairs),
        Group::new(MARKS, marks),
    ]
}

/// A forge adds ` (#12)` later, so the author's own words never have it.
fn without_pull_request(subject: &str) -> &str {
    subject.rsplit_once(" (#").map_or(subject, |(own, _)| own)
}

/// One key for all the forms of a word: `Added`, `adds` and `adding` meet `add`.
pub fn stem(word: &str) -> Key {
    let lowered = word.to_ascii_lowercase();
    let without = |ending: &str| {
        lowered
            .strip_suffix(ending)
            .filter(|rest| rest.len() >= MIN_STEM)
    };
    let mut stem = ["ing", "ed", "s"]
        .into_iter()
        .find_map(without)
        .unwrap_or(&lowered)
        .as_bytes();
    // The forms differ in a last vowel, as in `retry` and `retried`, or in a doubled letter, as in `dropped`.
    while let [.., before, last] = stem
        && stem.len() > MIN_STEM
        && (b"eiys".contains(last) || (before == last && last.is_ascii()))
    {
        stem = &stem[..stem.len() - 1];
    }
    with(key("stem", ""), stem.iter().copied())
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::collections::HashSet;

    #[test]
    fn the_forms_of_a_word_have_one_stem() {
        for forms in [
            "add Added adds adding",
            "fix Fixed fixes",
            "retry retries retried",
            "drop dropped",
            "rename Renamed renaming",
            "process processes",
        ] {
            let stems: HashSet<Key> = forms.split(' ').map(stem).collect();
            assert_eq!(stems.len(), 1, "{forms}");
        }
        assert_ne!(stem("fix"), stem("fixture"));
    }
}
