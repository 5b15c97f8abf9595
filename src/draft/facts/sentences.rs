//! Finds a sentence that a person wrote in the change itself: a changelog's entry, or a test's name.

use super::{Case, Facts, Line, places, release};
use crate::draft::change::outline::heading;
use crate::draft::change::{Class, File, Hunk};
use crate::draft::describe::Wordings;
use crate::draft::english::{self, clauses, is_auxiliary, lower_first_word, to_imperative};
use crate::draft::intent::squash::is_reference;
use crate::draft::text::{sole, without_markup, words};
use crate::draft::vocabulary::{Vocabulary, roots};
use crate::message::fence::Fence;

/// Folders in which each file is one entry of the next changelog.
const FRAGMENT_FOLDERS: &[&str] = &[".changeset/", "changelog.d/"];
/// With fewer words, a test's name is a label.
const MIN_TEST_WORDS: usize = 4;
/// One test does not speak for a larger change than this.
const MAX_TESTED_LINES: usize = 40;
/// Words of a test that holds on to what already worked, or that judges a result without naming it.
#[rustfmt::skip]
const VAGUE_TEST_WORDS: &[&str] = &[
    "still", "unchanged", "unaffected", "existing", "remain", "continue", "usual", "normally",
    "correct", "correctly", "properly", "expected", "successfully", "work", "works", "true", "false",
];

/// `+- Prevented a crash on exit.` as the changelog's one new entry: `prevent a crash on exit`.
pub fn changelog_entry(facts: &Facts) -> Wordings {
    let changelogs = facts.files_of(Class::Changelog);
    // The entries under a new version's heading sum up earlier commits.
    if changelogs
        .iter()
        .any(|file| release::new_heading(file).is_some())
    {
        return Vec::new();
    }
    let entries: Vec<Entry> = changelogs.into_iter().flat_map(new_entries).collect();
    let [entry] = &entries[..] else {
        return Vec::new();
    };
    let text = without_markup(&entry.text);
    // A label such as `parser:` is the scope's business.
    let text = match text.split_once(": ") {
        Some((label, rest)) if !label.contains(' ') => rest,
        _ => &text,
    };
    let clauses = clauses(without_issue_number(text)).into_iter();
    if facts.main_class() == Class::Changelog {
        let quoted = clauses.map(|clause| format!("add changelog entry \"{clause}\""));
        let number = entry
            .text
            .split([' ', '(', ')', '[', ']', ','])
            .rfind(|word| word.starts_with('#') && is_reference(word));
        let numbered = number.map(|number| format!("add changelog entry for {number}"));
        return quoted.chain(numbered).collect();
    }
    clauses
        .map(|clause| as_order(clause, entry.section))
        .collect()
}

/// `#12 Return the address` without its number. A bare number goes only before a capitalised verb,
/// since it belongs to the sentence in `404 pages are cached`.
fn without_issue_number(entry: &str) -> &str {
    let Some((first, rest)) = entry.split_once(' ') else {
        return entry;
    };
    let rest = rest.trim_start_matches(['-', ' ']);
    let is_bare_number = first.trim_matches(['[', ']']).parse::<u64>().is_ok();
    let starts_sentence = rest.starts_with(char::is_uppercase) && to_imperative(rest).is_some();
    if is_reference(first) || (is_bare_number && starts_sentence) {
        rest
    } else {
        entry
    }
}

struct Entry<'a> {
    /// The heading above it.
    section: &'a str,
    text: String,
}

fn new_entries(file: &File) -> Vec<Entry<'_>> {
    let is_fragment = FRAGMENT_FOLDERS
        .iter()
        .any(|folder| file.path.starts_with(folder));
    let is_new = |hunk: &&Hunk| {
        let is_sample =
            hunk.in_block || hunk.lines().any(|line| Fence::of_backticks(line).is_some());
        !is_sample && hunk.deleted.iter().all(|line| bullet(line).is_none())
    };
    let has_moved = |line: &str| file.deleted_lines().any(|old| old == line);
    let mut entries: Vec<Entry> = Vec::new();
    for hunk in file.hunks.iter().filter(is_new) {
        let mut section = heading(&hunk.context).map_or("", |(_, title)| title);
        let mut is_open = false;
        for line in &hunk.added {
            let starts_fragment = is_fragment && !is_open && line.starts_with(char::is_alphabetic);
            if let Some((_, title)) = heading(line) {
                (section, is_open) = (title, false);
            } else if (bullet(line).is_some() || starts_fragment) && !has_moved(line) {
                let text = bullet(line).unwrap_or(line).to_owned();
                entries.push(Entry { section, text });
                is_open = true;
            } else if is_open && let Some(entry) = entries.last_mut() {
                entry.text = format!("{} {}", entry.text, line.trim());
            }
        }
    }
    entries
}

fn bullet(line: &str) -> Option<&str> {
    line.trim_start()
        .strip_prefix(['-', '*', '+'])?
        .strip_prefix(' ')
}

/// An entry that only names a thing takes the verb of its section: `Added`, `Fixed` or `Removed`.
fn as_order(clause: &str, section: &str) -> String {
    if let Some(order) = to_imperative(clause) {
        return order;
    }
    let clause = lower_first_word(clause);
    let is_sentence = clause
        .split(' ')
        .take_while(|word| !["when", "if", "that"].contains(word))
        .any(|word| is_auxiliary(word) || ["now", "longer"].contains(&word));
    let is_verb =
        ["added", "fixed", "removed", "deprecated"].contains(&section.to_lowercase().as_str());
    let under_section = to_imperative(&format!("{section} {clause}"));
    under_section
        .filter(|_| is_verb && !is_sentence)
        .unwrap_or(clause)
}

/// `+it('should ignore trailing spaces', …)` as the one new test of a small change to the source:
/// `ignore trailing spaces`.
pub fn tested_behaviour(facts: &Facts) -> Wordings {
    let [case] = &facts.new_cases[..] else {
        return Vec::new();
    };
    let is_source_change = facts.main_class() == Class::Src && facts.only != Some(Class::Test);
    // Where old assertions had to change, they hold the new behaviour.
    let edits_old_tests = facts
        .deleted
        .iter()
        .any(|line| line.within.is_test && is_assertion(line));
    let is_small = facts.code().count() <= MAX_TESTED_LINES;
    if !is_source_change || edits_old_tests || !is_small {
        return Vec::new();
    }
    let Some(order) = promised_behaviour(case) else {
        return Vec::new();
    };
    let sources = Vocabulary::of_files(&facts.files_of(Class::Src));
    if !roots(&order).iter().any(|root| sources.has(root)) {
        return Vec::new();
    }
    clauses(&order).into_iter().map(str::to_owned).collect()
}

/// What a test's name says that the code does, if it starts with `should` or with a verb such as `keeps`.
fn promised_behaviour(case: &Case) -> Option<String> {
    let name = &case.name.trim_start_matches("it ").replace('`', "");
    let (first, rest) = name.split_once(' ')?;
    let order = match first {
        "should" => to_imperative(rest)?,
        "does" | "doesn't" => to_imperative(name)?,
        _ if english::from_third_person(first).is_some() => to_imperative(name)?,
        _ => return None,
    };
    let is_vague = order
        .split(' ')
        .any(|word| VAGUE_TEST_WORDS.contains(&word));
    // A second verb would have to change its form too.
    let has_second_verb = first != "should" && order.contains(" and ");
    (name.split(' ').count() >= MIN_TEST_WORDS && !is_vague && !has_second_verb).then_some(order)
}

fn is_assertion(line: &Line) -> bool {
    let is_check = |word: &str| {
        let mut checks = ["assert", "expect", "require"].iter();
        checks.any(|check| check.eq_ignore_ascii_case(word))
    };
    words(line.text).any(is_check)
}

/// A change that only adds tests: `add test for empty input`, or `add tests for parse`.
pub fn new_tests(facts: &Facts) -> Wordings {
    let cases = &facts.new_cases[..];
    if facts.only != Some(Class::Test) || cases.is_empty() || !facts.removed_cases.is_empty() {
        return Vec::new();
    }
    let subject = sole(cases.iter().map(|case| case.subject)).flatten();
    let subject =
        subject.or(sole(cases.iter().map(|case| places::tested(case.line.file))).flatten());
    let mut wordings = Vec::new();
    if let [case] = cases
        && !case.name.is_empty()
    {
        let is_verb = |word: &str| is_auxiliary(word) || english::from_third_person(word).is_some();
        let name = case.name.trim_start_matches("it ").trim_end_matches('.');
        let words: Vec<&str> = name.split(' ').collect();
        // A last word such as `filters` is a plural.
        wordings.push(
            match words[..words.len() - 1]
                .iter()
                .position(|word| is_verb(word))
            {
                Some(0) => format!("check that {} {name}", subject.unwrap_or("it")),
                Some(_) => format!("check that {name}"),
                None => format!("add test for {name}"),
            },
        );
    }
    let noun = if cases.len() == 1 { "test" } else { "tests" };
    wordings.extend(subject.map(|subject| format!("add {noun} for {subject}")));
    wordings
}
