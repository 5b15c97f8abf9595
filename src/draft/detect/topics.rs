//! Finds the one thing that many new names, tests and documents are about.

use std::collections::{BTreeMap, HashSet};

use super::{Candidates, Scene};
use crate::change::outline::heading;
use crate::change::{Class, Status, path};
use crate::draft::facts::Facts;
use crate::draft::finding::{Finding, Noun, Thing};
use crate::draft::phrase::grammar::{is_conjugated, is_sure_verb};
use crate::draft::text::{distinct, is_word_char, spell_out, tokens, words};
use crate::draft::vocabulary::{is_common, is_filler, is_telling};

const MAX_LINES: usize = 300;
const MAX_NAMES: usize = 120;
const TOPIC_WORDS: std::ops::RangeInclusive<usize> = 2..=4;
/// How much a mention counts in each kind of name.
const IN_SYMBOL: f32 = 2.0;
const IN_OTHER_NAME: f32 = 1.0;
const MAX_FILES: usize = 30;
const MAX_TESTS: usize = 20;
const MAX_HEADINGS: usize = 5;
const MIN_NAME_BYTES: usize = 4;
/// A topic is new only where the code has grown by more than this factor.
const GROWTH: f32 = 1.5;

/// New `StrictRoundingError`, `strict_rounding` and `test_strict_rounding_mode`:
/// `add strict rounding`.
pub fn shared_words<'a>(scene: &Scene<'_, 'a>) -> Candidates<'a> {
    let facts = scene.facts;
    if facts.main_class() != Class::Src || facts.only == Some(Class::Test) {
        return Vec::new();
    }
    let old_names = old_names(facts);
    let names = new_names(facts, &old_names);
    // For each run of words: its score, and how many names have it.
    let mut runs: BTreeMap<String, (f32, usize)> = BTreeMap::new();
    for (name, weight) in &names {
        let words: Vec<&str> = name.split(' ').collect();
        let own = TOPIC_WORDS
            .flat_map(|length| words.windows(length))
            .filter(|run| can_name_a_thing(run));
        for run in distinct(own) {
            let (score, count) = runs.entry(run.join(" ")).or_default();
            *score += weight * (run.len() as f32).sqrt();
            *count += 1;
        }
    }
    let mut ranked: Vec<_> = runs
        .into_iter()
        .filter(|(_, (_, count))| *count > 1)
        .collect();
    ranked.sort_by(|(_, a), (_, b)| b.0.total_cmp(&a.0));
    let old_text: String = old_names.iter().map(|name| squeezed(name) + " ").collect();
    let candidate = |(rank, (topic, (_, count))): (usize, (String, (f32, usize)))| {
        let needle = squeezed(&topic);
        let mentions = |text: &str| squeezed(text).contains(&needle);
        let is_declared = facts
            .new_symbols
            .iter()
            .any(|found| mentions(found.symbol.name));
        let is_tested = facts.new_cases.iter().any(|case| mentions(&case.name));
        let lines = facts.new_code.iter().take(MAX_LINES);
        let lines = lines.filter(|line| mentions(line.text) || line.site().is_some_and(mentions));
        let share = facts.share_of_lines(lines);
        let thing = Thing::named(Noun::Topic, topic);
        let is_new = !old_text.contains(&needle)
            && share > 0.0
            && facts.new_code.len() as f32 > GROWTH * facts.old_code.len() as f32;
        let finding = if is_new {
            Finding::Added(thing)
        } else {
            Finding::Touched(thing)
        };
        finding
            .explaining(share, Class::Src)
            .with_sign("declared", is_declared)
            .with_sign("tested", is_tested)
            .with_sign("first", rank == 0)
            .with_sign("share of names", count as f32 / names.len() as f32)
            .with_sign("names", (count as f32).ln())
    };
    ranked
        .into_iter()
        .take(2)
        .enumerate()
        .map(candidate)
        .collect()
}

fn can_name_a_thing(run: &[&str]) -> bool {
    let is_noun_like = |word: &&str| word.len() > 1 && !is_filler(word) && !is_conjugated(word);
    run.iter().all(is_noun_like)
        && !is_sure_verb(run[0])
        && !["get", "set", "new", "default"].contains(&run[0])
        && run.iter().filter(|word| !is_common(word)).count() >= run.len() - 1
}

fn squeezed(text: &str) -> String {
    text.chars()
        .filter(char::is_ascii_alphanumeric)
        .map(|c| c.to_ascii_lowercase())
        .collect()
}

/// The names that were there before the change.
fn old_names<'a>(facts: &Facts<'a>) -> HashSet<&'a str> {
    let edited = facts
        .files
        .iter()
        .take(MAX_FILES)
        .filter(|file| file.status != Status::Added && file.class == Class::Src);
    let hunks = edited.clone().flat_map(|file| &file.hunks);
    let around = hunks.flat_map(|hunk| hunk.parents.iter().chain([&hunk.before, &hunk.after]));
    let lines = facts.old_code.iter().map(|line| line.text).take(MAX_LINES);
    let names = lines
        .chain(around.map(String::as_str).take(MAX_LINES))
        .flat_map(tokens);
    let paths = edited.map(|file| file.path.as_str());
    names
        .filter(|name| words(name).nth(1).is_some())
        .chain(paths)
        .collect()
}

/// The names that the change brings, as words, each with the weight of a mention in it.
fn new_names(facts: &Facts, old: &HashSet<&str>) -> Vec<(String, f32)> {
    let symbols = facts.new_symbols.iter().map(|found| found.symbol.name);
    let new_files = facts
        .files
        .iter()
        .filter(|file| file.status == Status::Added && file.class == Class::Src);
    let declared = symbols.chain(new_files.map(|file| path::stem(&file.path)));
    let used = facts
        .new_code
        .iter()
        .take(MAX_LINES)
        .flat_map(|line| tokens(line.text));
    let used =
        used.filter(|name| !old.contains(name) && words(name).nth(1).is_some() && is_telling(name));
    let documents = facts
        .files_of(Class::Doc)
        .into_iter()
        .flat_map(|file| file.added_lines().take(MAX_LINES));
    let headings = documents.filter_map(heading).map(|(_, title)| title);
    let tests = facts.new_cases.iter().map(|case| case.name.as_str());
    let others = tests
        .take(MAX_TESTS)
        .chain(headings.take(MAX_HEADINGS))
        .chain(used);
    let weighed = declared
        .map(|name| (name, IN_SYMBOL))
        .chain(others.map(|name| (name, IN_OTHER_NAME)));
    let mut seen = HashSet::new();
    let fresh = weighed
        .filter(|(name, _)| seen.insert(*name))
        .take(MAX_NAMES);
    let is_plain = |c: char| is_word_char(c) || c == ' ' || c == '-';
    fresh
        .map(|(name, weight)| (spell_out(&name.replace(|c| !is_plain(c), " ")), weight))
        .collect()
}

/// The code gains `mirror_url`, and the docs gain an entry for it: `add mirror_url option`.
pub fn documented_name<'a>(scene: &Scene<'_, 'a>) -> Candidates<'a> {
    let facts = scene.facts;
    let documents = [facts.files_of(Class::Doc), facts.files_of(Class::Config)].concat();
    if facts.main_class() != Class::Src || documents.is_empty() {
        return Vec::new();
    }
    let old_lines = documents
        .iter()
        .flat_map(|file| file.deleted_lines())
        .take(MAX_LINES);
    let old_lines = old_lines.chain(facts.old_code.iter().map(|line| line.text).take(MAX_LINES));
    let old_text: String = old_lines.map(squeezed).collect();
    let new_code: Vec<String> = facts
        .new_code
        .iter()
        .take(MAX_LINES)
        .map(|line| squeezed(line.text))
        .collect();
    let lines = documents
        .iter()
        .flat_map(|file| file.added_lines())
        .take(MAX_LINES);
    let mut names = distinct(lines.filter_map(entry_name));
    let new_text = |class| -> String {
        let lines = facts
            .files_of(class)
            .into_iter()
            .flat_map(|file| file.added_lines());
        lines.take(MAX_LINES).map(squeezed).collect()
    };
    let (new_docs, new_settings) = (new_text(Class::Doc), new_text(Class::Config));
    names.retain(|name| {
        let needle = squeezed(name);
        // Code that reads its settings from a file need not spell each name.
        let is_configured = new_docs.contains(&needle) && new_settings.contains(&needle);
        let is_used = new_code.iter().any(|line| line.contains(&needle));
        !old_text.contains(&needle) && (is_used || is_configured)
    });
    let candidate = |name: &&str| {
        let needle = squeezed(name);
        let uses = facts
            .new_code
            .iter()
            .zip(&new_code)
            .filter(|(_, text)| text.contains(&needle));
        let is_function = facts
            .new_symbols
            .iter()
            .any(|found| found.symbol.name == *name);
        let noun = if is_function {
            Noun::Function
        } else {
            Noun::Setting
        };
        Finding::Added(Thing::named(noun, *name))
            .explaining(facts.share_of_lines(uses.map(|(line, _)| line)), Class::Src)
            .with_sign("alone", names.len() == 1)
            .with_sign("rivals", (names.len() as f32).ln())
    };
    names.iter().take(2).map(candidate).collect()
}

/// The name that a heading, a list item, a table row or a sample setting starts with.
fn entry_name(line: &str) -> Option<&str> {
    let item = line
        .trim_start()
        .trim_start_matches(['#', '-', '*', '|'])
        .trim_start_matches([' ', '*', '[']);
    let name = match item.strip_prefix('`') {
        Some(code) => code.split(['`', ' ', '=', '(']).next()?,
        None => {
            crate::draft::text::setting(item)
                .filter(|(key, _)| words(key).nth(1).is_some())?
                .0
        }
    };
    let is_plain = name.chars().all(|c| is_word_char(c) || "-.".contains(c));
    (is_plain && name.len() >= MIN_NAME_BYTES && !words(name).all(is_common)).then_some(name)
}
