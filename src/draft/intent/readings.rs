//! The ways to read the words of a branch's name as a sentence.
//!
//! People often start with the part of the project: `gemini-skip-readonly-files` means
//! `skip readonly files in gemini`, and `log-viewer-false-errors` is about `false errors in log viewer`.

use super::spellings::Spellings;
use crate::change::Class;
use crate::draft::facts::Facts;
use crate::draft::finding::{Candidate, Finding, Noun, Sentence, SentenceKind, Thing};
use crate::draft::phrase::grammar::{is_conjugated, is_link, is_sure_verb, is_verb};
use crate::draft::phrase::is_fault_report;
use crate::draft::text;
use crate::draft::vocabulary::is_filler;

/// The paths of this many files say which part of the project a change is in.
const MAIN_FILES: usize = 5;
const MAX_PLACE_WORDS: usize = 3;
/// Fewer words than this say too little without their place.
const MIN_OBJECT_WORDS: usize = 2;
const IMPERATIVE_OPENERS: &[&str] = &["dont", "do", "never", "always", "only"];
const ACTION_ENDINGS: &[&str] = &["er", "ing", "ion", "ment"];
const MOSTLY_VERBS: &[&str] = &[
    "change", "check", "pin", "set", "split", "support", "update",
];
/// Before one of these, a verb is a name: `stop-command`.
const NAMED_THINGS: &[&str] = &["command", "button", "flag", "option", "tool"];

/// The plainest reading comes first. `support` is the share of the words that the diff shows.
pub fn of<'a>(words: &[String], facts: &Facts, support: f32) -> Vec<Candidate<'a>> {
    let name = Name {
        words,
        facts,
        spellings: Spellings::of(facts),
    };
    let topic = if mostly_adds(facts) {
        SentenceKind::NewTopic
    } else {
        SentenceKind::Topic
    };
    let reading = |kind, start: usize| {
        let (place, rest) = words.split_at(start);
        let text = match kind {
            SentenceKind::Imperative => {
                format!("{} {}", rest[0], name.spellings.restore(&rest[1..]))
            }
            _ => name.spellings.restore(rest),
        };
        let candidate =
            Finding::Stated(Sentence::new(kind, text)).explaining(support, facts.main_class());
        if place.is_empty() {
            return candidate;
        }
        let place = Thing::named(Noun::Topic, name.spellings.restore(place));
        candidate.at(Some(place)).with_sign("parted", true)
    };
    if name.starts_with_verb() {
        return vec![reading(SentenceKind::Imperative, 0)];
    }
    if let Some(at) = name.inner_verb(is_sure_verb) {
        return vec![reading(SentenceKind::Imperative, at)];
    }
    let mut readings = vec![reading(topic, 0)];
    // `filter-sensitive-data` may be an order, although a path has `filter` as a noun.
    if words.len() > MIN_OBJECT_WORDS && is_verb(&words[0]) && !name.is_no_imperative() {
        readings.push(reading(SentenceKind::Imperative, 0).with_sign("doubtful verb", true));
    }
    if let Some(length) = name.place_length() {
        readings.push(reading(topic, length));
    }
    if let Some(at) = name.inner_verb(is_verb).filter(|at| name.is_place(*at)) {
        readings.push(reading(SentenceKind::Imperative, at).with_sign("doubtful verb", true));
    }
    readings
}

/// In `rebase-drop-loses-notes`, the word before `loses` is its subject and no verb.
fn is_outcome(word: &str) -> bool {
    is_conjugated(word) || ["breaks", "crashes", "hangs", "leaks", "loses"].contains(&word)
}

/// With far more new lines than old ones, the change brings the thing and does not mend it.
fn mostly_adds(facts: &Facts) -> bool {
    const NEW_STATEMENTS_PER_OLD: usize = 2;
    const NEW_LINES_PER_OLD: usize = 10;
    if facts.main_class() == Class::Src {
        return facts.new_code.len() >= NEW_STATEMENTS_PER_OLD * facts.old_code.len();
    }
    let files = facts.files_of(facts.main_class());
    let added: usize = files.iter().map(|file| file.added).sum();
    let deleted: usize = files.iter().map(|file| file.deleted).sum();
    added > NEW_LINES_PER_OLD * deleted
}

struct Name<'n, 'a> {
    words: &'n [String],
    facts: &'n Facts<'a>,
    spellings: Spellings<'a>,
}

impl Name<'_, '_> {
    fn starts_with_verb(&self) -> bool {
        let [first, second, ..] = self.words else {
            return false;
        };
        if IMPERATIVE_OPENERS.contains(&first.as_str()) {
            return true;
        }
        if self.is_no_imperative() {
            return false;
        }
        // In `log-viewer-crash`, the first word is a noun because the code or a path has it as one.
        let is_noun_here = self.spellings.is_joined(first, second) || self.is_in_paths(first);
        // So it is in `cache-invalidation` and `upload-retry`, whose second word names an action or who does it.
        let names_action =
            is_sure_verb(second) || ACTION_ENDINGS.iter().any(|end| second.ends_with(end));
        let is_compound =
            self.words.len() == 2 && names_action && !MOSTLY_VERBS.contains(&first.as_str());
        is_sure_verb(first) || (is_verb(first) && !is_noun_here && !is_compound)
    }

    /// Whether the later words show that the first is not meant as a verb.
    fn is_no_imperative(&self) -> bool {
        let names_thing = matches!(self.words, [_, last] if NAMED_THINGS.contains(&last.as_str()));
        // `remove-button-not-shown` reports a fault.
        let reports_fault =
            self.words.iter().any(|word| word == "not") || is_fault_report(self.words);
        // In `send-file-crash`, the verb belongs to the name of the changed function.
        let opens_function =
            (2..self.words.len()).any(|length| self.spellings.is_changed(&self.words[..length]));
        names_thing || reports_fault || opens_function
    }

    /// The position of a verb that follows the first words, and has an object.
    fn inner_verb(&self, is_wanted: fn(&str) -> bool) -> Option<usize> {
        (1..=MAX_PLACE_WORDS).find(|at| {
            let Some([before, word, after, _, ..]) = self.words.get(at - 1..) else {
                return false;
            };
            is_wanted(word)
                && !self.is_in_paths(word)
                && !is_filler(before)
                && !is_link(after)
                && !is_outcome(after)
                && !is_fault_report(&self.words[*at..])
                && !self.spellings.is_joined(before, word)
        })
    }

    /// How many of the first words only say where the change is.
    fn place_length(&self) -> Option<usize> {
        let longest = self
            .words
            .len()
            .checked_sub(MIN_OBJECT_WORDS)?
            .min(MAX_PLACE_WORDS);
        let length = (1..=longest).rev().find(|length| self.is_place(*length))?;
        let (last, rest) = (&self.words[length - 1], &self.words[length..]);
        // With a word such as `on` in it, the rest has a place already or is not whole.
        let stands_alone =
            !rest.iter().any(|word| is_link(word)) && !self.spellings.is_joined(last, &rest[0]);
        stands_alone.then_some(length)
    }

    fn is_place(&self, length: usize) -> bool {
        self.words[..length]
            .iter()
            .all(|word| self.is_in_paths(word))
    }

    fn is_in_paths(&self, word: &str) -> bool {
        let files = self.facts.files.iter().take(MAIN_FILES);
        files
            .flat_map(|file| text::words(&file.path))
            .any(|part| part.eq_ignore_ascii_case(word))
    }
}
