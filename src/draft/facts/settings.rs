//! Describes a change to one file of settings, one pipeline or one build file, by its keys.

use super::places::{self, MAX_NAMES, placed};
use super::{Extent, Facts};
use crate::draft::change::outline::indent;
use crate::draft::change::{Class, File, Hunk, Status};
use crate::draft::describe::Wordings;
use crate::draft::english::{list, list_of, lower_title};
use crate::draft::safety::may_be_secret;
use crate::draft::text::{distinct, is_random, is_word_char, setting, sole};

const MAX_VALUE_BYTES: usize = 30;
const MAX_STEP_WORDS: usize = 6;
/// Keys that mean little without the one above them.
const VAGUE_KEYS: &[&str] = &["enabled", "enable", "name", "type", "value", "version"];

/// A line that stands outermost in its hunk.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Entry<'a> {
    /// The key or the section that holds it.
    parent: &'a str,
    /// Empty for a line that is only a value.
    key: &'a str,
    value: &'a str,
    /// Whether it opens an item of a list, where its key names nothing.
    is_item: bool,
}

/// `-timeout: 30` `+timeout: 10`: `set timeout to 10 in config.yml`. Also keys that come or go.
pub fn changed(facts: &Facts, extent: Extent) -> Wordings {
    let [file] = facts.main_files()[..] else {
        return Vec::new();
    };
    let is_tooling = matches!(
        file.class,
        Class::Config | Class::Ci | Class::Build | Class::Deps
    );
    if !is_tooling || file.status != Status::Modified || !file.whole || file.reformatted {
        return Vec::new();
    }
    let after: Vec<Entry> = file
        .hunks
        .iter()
        .flat_map(|hunk| entries(hunk, &hunk.added, &hunk.deleted))
        .collect();
    let before: Vec<Entry> = file
        .hunks
        .iter()
        .flat_map(|hunk| entries(hunk, &hunk.deleted, &hunk.added))
        .collect();
    let (after, before) = (distinct(after), distinct(before));
    let told = match (&after[..], &before[..]) {
        ([], []) => None,
        ([new], [old])
            if (new.key, new.parent) == (old.key, old.parent)
                && file.added == file.deleted
                && facts.is_all_edits() =>
        {
            set(new, file).filter(|_| !may_be_secret(new.value, facts))
        }
        (new, []) => listed(Direction::Added, new, file, facts),
        ([], old) => listed(Direction::Removed, old, file, facts),
        _ => None,
    };
    match told {
        Some((wordings, known)) if known == extent => wordings,
        _ => Vec::new(),
    }
}

/// The outermost of `lines` that the other side of the hunk lacks, even with a comma more or less.
fn entries<'a>(hunk: &'a Hunk, lines: &'a [String], other: &[String]) -> Vec<Entry<'a>> {
    let is_own = |line: &&String| {
        let is_same = |other: &String| other.trim_end_matches(',') == line.trim_end_matches(',');
        let is_comment = line.trim_start().starts_with(['#', '/']) && line.contains(' ');
        line.contains(char::is_alphanumeric) && !is_comment && !other.iter().any(is_same)
    };
    let own: Vec<&String> = lines.iter().filter(is_own).collect();
    let outermost = own.iter().map(|line| indent(line)).min();
    let parent = hunk
        .parents
        .last()
        .map_or("", |parent| match setting(parent) {
            Some((key, _)) => key,
            None => parent.trim_matches(['[', ']']),
        });
    let entry = |line: &'a String| {
        let (key, value) = setting(line).unwrap_or(("", line.trim()));
        Entry {
            parent,
            key,
            value,
            is_item: line.trim_start().starts_with("- "),
        }
    };
    own.into_iter()
        .filter(|line| Some(indent(line)) == outermost)
        .map(entry)
        .collect()
}

fn is_plain(text: &str) -> bool {
    (1..=MAX_VALUE_BYTES).contains(&text.len())
        && text.chars().all(|c| is_word_char(c) || "-./@*".contains(c))
        && !text.ends_with('.')
        && !is_random(text)
}

/// A switch, a number or one word says all. What a version or a path means, only the author knows.
fn set(entry: &Entry, file: &File) -> Option<(Wordings, Extent)> {
    let Entry {
        parent, key, value, ..
    } = *entry;
    if !is_plain(key) || !is_plain(value) {
        return None;
    }
    let name = if VAGUE_KEYS.contains(&key) && is_plain(parent) {
        format!("{parent}.{key}")
    } else {
        key.to_owned()
    };
    let is_exact = value.chars().all(char::is_alphanumeric) && key != "version";
    let wordings = placed(
        format!("set {name} to {value}"),
        "in",
        places::names(&[file]),
    );
    Some((
        wordings,
        if is_exact {
            Extent::Whole
        } else {
            Extent::Part
        },
    ))
}

#[derive(Clone, Copy, PartialEq)]
enum Direction {
    Added,
    Removed,
}

/// Jobs, steps, scripts, targets and ignored paths are named for what they do. Other keys are not.
fn listed(
    direction: Direction,
    entries: &[Entry],
    file: &File,
    facts: &Facts,
) -> Option<(Wordings, Extent)> {
    let entries: Vec<&Entry> = entries
        .iter()
        .filter(|entry| entry.key != ".PHONY")
        .collect();
    if !(1..=MAX_NAMES).contains(&entries.len())
        || entries
            .iter()
            .any(|entry| may_be_secret(entry.value, facts) && entry.key.is_empty())
    {
        return None;
    }
    let (verb, preposition) = match direction {
        Direction::Added => ("add", "to"),
        Direction::Removed => ("remove", "from"),
    };
    if file.name() == ".gitignore" {
        let patterns: Vec<&str> = entries
            .iter()
            .map(|entry| entry.value.trim_matches('/'))
            .collect();
        let verb = if direction == Direction::Added {
            "ignore"
        } else {
            "stop ignoring"
        };
        let are_plain = patterns.iter().all(|pattern| is_plain(pattern));
        return are_plain.then(|| (vec![format!("{verb} {}", list(&patterns))], Extent::Whole));
    }
    let parent = sole(entries.iter().map(|entry| entry.parent)).unwrap_or_default();
    let is_makefile = file.name().eq_ignore_ascii_case("makefile");
    let is_recipe = is_makefile && !parent.is_empty();
    let name = |entry: &&Entry| match entry.key {
        "name" if parent == "steps" && entry.value.split(' ').count() <= MAX_STEP_WORDS => {
            Some(format!("\"{}\"", lower_title(entry.value)))
        }
        _ if parent == "steps" || entry.is_item || is_recipe => None,
        key => is_plain(key).then(|| key.to_owned()),
    };
    let names = distinct(entries.iter().map(name).collect::<Option<Vec<_>>>()?);
    let (things, known) = match parent {
        "steps" => (list_of(&names, "step"), Extent::Whole),
        "jobs" => (list_of(&names, "job"), Extent::Whole),
        "scripts" => (list_of(&names, "script"), Extent::Whole),
        "" if is_makefile && !names.concat().contains(char::is_uppercase) => {
            (list_of(&names, "target"), Extent::Whole)
        }
        "" if direction == Direction::Removed => (list(&names), Extent::Whole),
        _ => (list(&names), Extent::Part),
    };
    Some((
        placed(
            format!("{verb} {things}"),
            preposition,
            places::names(&[file]),
        ),
        known,
    ))
}
