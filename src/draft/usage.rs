//! How people write in this project: the words of the team's subjects and of the change's prose.
//!
//! A branch's name and a test's name lose their capitals, and may not be English at all. The
//! project's own sentences show that `windows` is `Windows`, and that `dark mode` is a phrase.

use std::collections::HashSet;

use super::facts::Facts;
use super::features::{Key, KeyMap, key};
use super::history::History;
use super::vocabulary::is_filler;
use crate::change::Class;

const MAX_SUBJECTS: usize = 500;
const MAX_PROSE_LINES: usize = 100;
const MAX_WORDS_IN_LINE: usize = 40;
/// A word is a name if it has capitals this many times as often as not, and more than once.
const CAPITALS_PER_LOWER_CASE: usize = 2;
/// A longer word in capitals, such as `HOSTNAME`, is a variable and no acronym.
const MAX_ACRONYM_LETTERS: usize = 5;

#[derive(Default)]
struct Uses<'a> {
    in_lower_case: usize,
    with_capitals: usize,
    /// The newest spelling with capitals.
    spelling: &'a str,
}

#[derive(Default)]
pub struct Usage<'a> {
    words: KeyMap<Uses<'a>>,
    pairs: HashSet<Key>,
}

impl<'a> Usage<'a> {
    pub fn of(history: &'a History, facts: &Facts<'a>) -> Self {
        let subjects = history.commits().iter().take(MAX_SUBJECTS);
        let comments = facts.added.iter().filter_map(|line| line.comment);
        let documents = facts.files_of(Class::Doc).into_iter();
        // A heading may give every word a capital.
        let documents = documents
            .flat_map(|file| file.added_lines())
            .filter(|line| !line.starts_with('#'));
        let mut usage = Self::default();
        comments
            .chain(documents)
            .take(MAX_PROSE_LINES)
            .for_each(|line| usage.read(line));
        subjects.for_each(|commit| usage.read(commit.description()));
        usage
    }

    fn read(&mut self, sentence: &'a str) {
        let mut previous = "";
        for written in sentence.split(' ').take(MAX_WORDS_IN_LINE) {
            let word = written.trim_end_matches([',', '.']);
            // The first word of a sentence has a capital whatever it is.
            let is_inside = previous.ends_with(char::is_alphanumeric);
            if is_inside && word.bytes().all(|byte| byte.is_ascii_alphanumeric()) {
                self.pairs.insert(pair(previous, word));
                self.count(word);
            }
            previous = written;
        }
    }

    fn count(&mut self, word: &'a str) {
        let uses = self.words.entry(key("", word)).or_default();
        if !word.contains(char::is_uppercase) {
            uses.in_lower_case += 1;
            return;
        }
        uses.with_capitals += 1;
        if uses.spelling.is_empty() {
            uses.spelling = word;
        }
    }

    /// The text, with capitals for the words that usually have them here. Its first word stays as it is.
    pub fn with_capitals(&self, text: &str) -> String {
        let mut words: Vec<&str> = Vec::new();
        for word in text.split(' ') {
            // A branch's name may have parted `DeepSeek` into two words.
            let last = words.last().filter(|_| words.len() > 1);
            if let Some(name) = last.and_then(|last| self.name(&format!("{last}{word}"))) {
                words.pop();
                words.push(name);
            } else if words.is_empty() || word.contains(char::is_uppercase) {
                words.push(word);
            } else {
                words.push(self.name(word).unwrap_or(word));
            }
        }
        words.join(" ")
    }

    /// The spelling of a word that people write as a name.
    fn name(&self, word: &str) -> Option<&'a str> {
        let uses = self.words.get(&key("", word))?;
        let is_name = uses.with_capitals > CAPITALS_PER_LOWER_CASE * uses.in_lower_case + 1
            && uses.spelling.eq_ignore_ascii_case(word)
            && !is_filler(word)
            && (word.len() <= MAX_ACRONYM_LETTERS || uses.spelling.contains(char::is_lowercase));
        is_name.then_some(uses.spelling)
    }

    /// The share of a description's words that people have used here, apart from its verb.
    pub fn share_of_words(&self, description: &str) -> f32 {
        let words = description.split(' ').skip(1);
        share(words.map(|word| self.words.contains_key(&key("", word))))
    }

    /// The same for its pairs of neighbouring words.
    pub fn share_of_pairs(&self, description: &str) -> f32 {
        let pairs = description.split(' ').zip(description.split(' ').skip(1));
        share(pairs.map(|(first, second)| self.pairs.contains(&pair(first, second))))
    }
}

fn pair(first: &str, second: &str) -> Key {
    key("", first).rotate_left(1) ^ key("", second)
}

fn share(answers: impl Iterator<Item = bool>) -> f32 {
    let answers: Vec<bool> = answers.collect();
    answers.iter().filter(|answer| **answer).count() as f32 / answers.len().max(1) as f32
}

#[cfg(test)]
mod tests {
    use super::*;

    fn usage(sentences: &[&'static str]) -> Usage<'static> {
        let mut usage = Usage::default();
        sentences.iter().for_each(|sentence| usage.read(sentence));
        usage
    }

    #[test]
    fn a_name_gets_the_capitals_that_it_usually_has() {
        let usage = usage(&["run on Windows", "skip Windows paths", "add Task type"]);
        assert_eq!(usage.with_capitals("fix windows task"), "fix Windows task");
    }

    #[test]
    fn a_parted_name_is_joined_again() {
        let usage = usage(&["add DeepSeek", "retry DeepSeek calls"]);
        assert_eq!(
            usage.with_capitals("fix deep seek keys"),
            "fix DeepSeek keys"
        );
    }

    #[test]
    fn the_start_of_a_sentence_teaches_no_capital() {
        let usage = usage(&["Paths differ. Paths are long", "Paths: Paths"]);
        assert_eq!(usage.with_capitals("fix paths"), "fix paths");
    }

    #[test]
    fn a_pair_counts_only_in_its_order() {
        let usage = usage(&["add dark mode"]);
        assert_eq!(usage.share_of_pairs("keep dark mode"), 0.5);
        assert_eq!(usage.share_of_pairs("keep mode dark"), 0.0);
    }
}
