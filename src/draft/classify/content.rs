//! The features of a change's patch, for the model of types.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashSet};

use super::features::{
    Group, Key, KeyMap, NO_CLASS, bucket, key, numbers, set, touches, with, without_patch,
};
use super::shape::{Shape, is_member, type_in_changelog};
use crate::draft::change::{Class, File};
use crate::draft::facts::{Facts, Line};
use crate::draft::text::{tokens, words};

/// The weight of each group of features. The paths count little, since the history has judged them already.
const PATHS: f32 = 0.5;
const SIZES: f32 = 1.2;
const TRAITS: f32 = 1.5;
const SHAPES: f32 = 1.5;
const OPERATORS: f32 = 1.0;
const DIFF_WORDS: f32 = 1.5;
const PROSE: f32 = 1.0;
/// In the place of a class's number: all files together, and the statements of the source.
const ALL_FILES: usize = NO_CLASS;
const STATEMENTS: usize = NO_CLASS - 1;
/// The share of the changed lines that are new is rounded to this many steps.
const GROWTH_STEPS: usize = 6;
/// The share of the new lines that only moved is rounded down to this many steps.
const MOVED_STEPS: usize = 5;
/// Beside that share, this many buckets of the change's size count as one.
const MOVED_SIZE_BUCKETS: usize = 3;
/// Only so much of a change is read, which keeps a large one quick.
const MAX_FILES: usize = 12;
const MAX_LINES_OF_FILE: usize = 150;
const MAX_SOURCE_LINES: usize = 300;
const MAX_WORDS_OF_LINE: usize = 40;
const MAX_COMMENTS: usize = 20;
const MAX_CHANGELOG_LINES: usize = 4;
const MAX_TEST_NAMES: usize = 10;
/// How many of the words that a file gained, lost and kept are features.
const MAX_GAINED: usize = 60;
const MAX_LOST: usize = 40;
const MAX_KEPT: usize = 15;
#[rustfmt::skip]
const TELLING_TOKENS: &[&str] = &[
    "?", "&", "|", "!", "=", "<", "if", "else", "return", "try", "catch", "throw", "await",
    "import", "export", "pub", "public", "private", "null", "nil",
];

/// What the patch adds to the features of its paths.
pub fn content(facts: &Facts) -> Vec<Group> {
    let [paths, classes, _author, bias] = without_patch(&touches(&facts.change.files), "");
    vec![
        Group::new(PATHS, paths.keys),
        classes,
        bias,
        Group::new(SIZES, sizes(facts)),
        Group::new(TRAITS, traits(facts)),
        Group::new(SHAPES, shapes(facts)),
        Group::new(OPERATORS, operators(facts)),
        Group::new(DIFF_WORDS, of_diff(facts)),
        Group::new(PROSE, of_prose(facts)),
    ]
}

fn is_source(line: &Line) -> bool {
    line.file.class == Class::Src && !line.within.is_test
}

fn is_statement(line: &Line) -> bool {
    is_source(line) && line.is_code()
}

#[derive(Default)]
struct Size {
    files: usize,
    hunks: usize,
    added: usize,
    deleted: usize,
}

/// How large a change is, and how much of it is new, for each class of file.
fn sizes(facts: &Facts) -> Vec<Key> {
    let mut sizes: BTreeMap<usize, Size> = BTreeMap::new();
    for file in facts.files.iter().filter(|file| file.class != Class::Lock) {
        for class in [file.class as usize, ALL_FILES] {
            let size = sizes.entry(class).or_default();
            size.files += 1;
            size.hunks += file.hunks.len();
            size.added += file.added;
            size.deleted += file.deleted;
        }
    }
    let count = |lines: &[Line]| lines.iter().filter(|line| is_statement(line)).count();
    let statements = Size {
        added: count(&facts.added),
        deleted: count(&facts.deleted),
        ..Size::default()
    };
    sizes.insert(STATEMENTS, statements);
    let keys = sizes.iter().flat_map(|(class, size)| size.keys(*class));
    keys.collect()
}

impl Size {
    fn keys(&self, class: usize) -> [Key; 7] {
        let (added, deleted) = (self.added, self.deleted);
        let lines = added + deleted;
        let growth = (GROWTH_STEPS * added + lines / 2) / lines.max(1);
        // Features of two numbers get wider buckets, so that each pair is seen often enough.
        let wide_bucket = |count| bucket(count) / 2;
        let net = wide_bucket(added.abs_diff(deleted));
        [
            numbers("files of", [class, bucket(self.files)]),
            numbers("hunks", [class, bucket(self.hunks)]),
            numbers("added", [class, bucket(added)]),
            numbers("deleted", [class, bucket(deleted)]),
            numbers("growth", [class, growth]),
            numbers("net", [class, net, usize::from(added > deleted)]),
            numbers("shape", [class, wide_bucket(added), wide_bucket(deleted)]),
        ]
    }
}

/// Its symbols, its tests, and the flags that hold for it.
fn traits(facts: &Facts) -> Vec<Key> {
    let main = facts.main().map_or(NO_CLASS, |file| file.class as usize);
    let only = facts.only.map_or(NO_CLASS, |class| class as usize);
    let new_symbols = || facts.new_symbols.iter().map(|found| found.symbol);
    let exported = new_symbols().filter(|symbol| symbol.exported).count();
    let mut keys = vec![
        numbers("only", [only, main]),
        numbers("new symbols", [bucket(facts.new_symbols.len())]),
        numbers("exported", [bucket(exported)]),
        numbers("removed symbols", [bucket(facts.removed_symbols.len())]),
        numbers("new tests", [bucket(facts.new_cases.len()), main]),
        numbers("together", [parts(facts), main]),
        moved_lines(facts),
    ];
    for symbol in new_symbols() {
        let kind = [symbol.kind as usize, usize::from(symbol.exported)];
        keys.push(numbers("new kind", kind));
    }
    for (name, holds) in flags(facts) {
        if holds {
            keys.extend([key("flag", name), numbers(name, [main])]);
        }
    }
    keys
}

/// Which of new symbols, removed symbols, new tests and documents the change has, as one number.
fn parts(facts: &Facts) -> usize {
    let present = [
        !facts.new_symbols.is_empty(),
        !facts.removed_symbols.is_empty(),
        !facts.new_cases.is_empty(),
        facts.files.iter().any(|file| file.class == Class::Doc),
    ];
    set((0..present.len()).filter(|at| present[*at]))
}

fn moved_lines(facts: &Facts) -> Key {
    let old_lines: HashSet<&str> = facts.deleted.iter().map(|line| line.text).collect();
    let is_moved = |line: &&Line| old_lines.contains(line.text);
    let moved = facts.added.iter().filter(is_moved).count();
    let share = MOVED_STEPS * moved / facts.added.len().max(1);
    let size = bucket(facts.added.len()) / MOVED_SIZE_BUCKETS;
    numbers("moved", [share, size])
}

#[rustfmt::skip]
fn flags(facts: &Facts) -> [(&'static str, bool); 14] {
    let dependencies = &facts.dependencies.changed;
    let adds = |is_wanted: fn(&Line) -> bool| facts.added.iter().any(is_wanted);
    let changed = || facts.added.iter().chain(&facts.deleted);
    let mut statements = changed().filter(|line| is_statement(line));
    [
        ("release", facts.release.is_some()),
        ("only dependencies", facts.dependencies.are_all),
        ("dependencies", !dependencies.is_empty()),
        ("new dependency", dependencies.iter().any(|dependency| dependency.old.is_none())),
        ("typo", facts.is_typo()),
        ("formatting", facts.is_formatting()),
        ("only edits", facts.is_all_edits()),
        ("mostly edits", facts.edits.len() > facts.new_code.len() / 2),
        ("new comment", adds(|line| is_source(line) && line.comment.is_some())),
        ("cites an issue", adds(cites_issue)),
        ("no code", !facts.added.is_empty() && !changed().any(Line::is_code)),
        ("new member", adds(|line| is_statement(line) && is_member(line))),
        ("only in functions", statements.all(|line| line.within.function.is_some())),
        ("changed test", facts.deleted.iter().any(|line| line.within.is_test)),
    ]
}

/// A comment such as `// #123` has lost its marks, and so starts with the number.
fn cites_issue(line: &Line) -> bool {
    line.comment
        .is_some_and(|text| text.contains("issues/") || text.starts_with(char::is_numeric))
}

/// The shape of the change, and how a new changelog entry opens, which all but names the type.
fn shapes(facts: &Facts) -> Vec<Key> {
    let shape = Shape::of(facts).map(|shape| numbers("shape of", [shape as usize]));
    let mut keys: Vec<Key> = shape.into_iter().collect();
    keys.extend(type_in_changelog(facts).map(|named| key("changelog type", named.name())));
    let changelogs = facts.files_of(Class::Changelog);
    if let Some(hunk) = changelogs.iter().flat_map(|file| &file.hunks).next() {
        let lines = hunk.added.iter().take(MAX_CHANGELOG_LINES);
        let openings = lines
            .chain([&hunk.context])
            .filter_map(|line| words(line).next());
        keys.extend(openings.map(|word| key("changelog", word)));
    }
    keys
}

/// Which operators and keywords the source has more of, fewer of, or as many of as before.
fn operators(facts: &Facts) -> Vec<Key> {
    let mut balances: KeyMap<i32> = KeyMap::default();
    for (lines, step) in [(&facts.added, 1), (&facts.deleted, -1)] {
        let code = lines
            .iter()
            .filter(|line| is_source(line) && line.comment.is_none());
        let found = code
            .take(MAX_SOURCE_LINES)
            .flat_map(|line| tokens(line.text));
        for operator in found.filter(|token| TELLING_TOKENS.contains(token)) {
            *balances.entry(key("sign", operator)).or_default() += step;
        }
    }
    let with_trend =
        |(operator, balance): (Key, i32)| with(operator, [(balance.signum() + 1) as u8]);
    balances.into_iter().map(with_trend).collect()
}

/// The words that each file most gained, lost and kept.
fn of_diff(facts: &Facts) -> Vec<Key> {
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
fn of_prose(facts: &Facts) -> Vec<Key> {
    let comments = facts.added.iter().filter_map(|line| line.comment);
    let names = facts.new_cases.iter().map(|case| case.name.as_str());
    let texts = comments
        .take(MAX_COMMENTS)
        .chain(names.take(MAX_TEST_NAMES));
    let keys = texts.flat_map(words).map(|word| key("prose", word));
    keys.collect()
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
