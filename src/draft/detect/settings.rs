//! Finds what happens to settings, pipelines and build files, by their keys.

use super::entries::{Entry, entries, holder, is_named, is_plain};
use super::places::{self, MAX_NAMES};
use super::{Candidates, Scene, lists};
use crate::change::{Class, File, Status, path};
use crate::draft::facts::Facts;
use crate::draft::finding::{Action, Finding, Noun, Thing};
use crate::draft::text::{distinct, sole, unquote};

const MAX_FILES: usize = 8;
const MAX_ENTRIES: usize = 100;
/// Beside a new or dropped block of this many times their size, edited lines only make room for it.
const BLOCK_FACTOR: usize = 4;
/// Longer names of steps and selectors do not fit a subject.
const MAX_STEP_WORDS: usize = 6;
const MAX_SELECTOR_BYTES: usize = 30;

/// The settings files of a change in groups that changed alike, such as a monorepo's manifests.
fn groups<'a>(facts: &Facts<'a>) -> Vec<Vec<&'a File>> {
    let is_settings = |file: &&File| {
        let is_data = ["toml", "json", "yml", "yaml"].contains(&path::extension(&file.path));
        let is_tooling = matches!(
            file.class,
            Class::Config | Class::Ci | Class::Build | Class::Deps
        );
        (is_tooling || is_data)
            && file.rank() > 0
            && file.status == Status::Modified
            && file.whole
            && !file.reformatted
    };
    let mut groups: Vec<Vec<&File>> = Vec::new();
    for file in facts
        .files
        .iter()
        .copied()
        .filter(is_settings)
        .take(MAX_ENTRIES)
    {
        let is_alike = |other: &File| {
            other.added_lines().eq(file.added_lines()) && other.deleted == file.deleted
        };
        match groups.iter_mut().find(|group| is_alike(group[0])) {
            Some(group) => group.push(file),
            None => groups.push(vec![file]),
        }
    }
    groups.truncate(MAX_FILES);
    groups
}

/// `-timeout: 30` `+timeout: 10`: `reduce timeout to 10 in config.yml`.
pub fn changed<'a>(scene: &Scene<'_, 'a>) -> Candidates<'a> {
    let facts = scene.facts;
    // The lines of a dependency or a release are settings too, but are better told as what they are.
    if facts.dependencies.are_all || facts.release.is_some() {
        return Vec::new();
    }
    let mut candidates = Vec::new();
    for files in groups(facts) {
        let file = files[0];
        let after: Vec<Entry> = file
            .hunks
            .iter()
            .flat_map(|hunk| entries(hunk, &hunk.added))
            .take(MAX_ENTRIES)
            .collect();
        let before: Vec<Entry> = file
            .hunks
            .iter()
            .flat_map(|hunk| entries(hunk, &hunk.deleted))
            .take(MAX_ENTRIES)
            .collect();
        let new: Vec<Entry> = after
            .iter()
            .copied()
            .filter(|entry| !before.contains(entry))
            .collect();
        let old: Vec<Entry> = before
            .iter()
            .copied()
            .filter(|entry| !after.contains(entry))
            .collect();
        let found = if file.name() == ".gitignore" {
            ignored(&new, &old)
        } else {
            keyed(file, &new, &old)
        };
        if let Some((finding, parent)) = found {
            let needs_no_place = matches!(
                finding,
                Finding::Edited(Action::Ignore | Action::StopIgnoring, _) | Finding::Moved { .. }
            );
            let place = match parent {
                Some(parent) => Some(Thing::named(Noun::Name, parent)),
                None if needs_no_place => None,
                None => places::sole_file(files.iter().copied()),
            };
            candidates.push(
                finding
                    .explaining(facts.share_of_files(&files), file.class)
                    .at(place),
            );
        }
    }
    candidates
}

/// A finding, with the key that is its place if that says more than the file's name.
type Found<'a> = Option<(Finding<'a>, Option<&'a str>)>;

fn ignored<'a>(new: &[Entry], old: &[Entry]) -> Found<'a> {
    let (entries, action) = match (new.len(), old.len()) {
        (1..=MAX_NAMES, 0) => (new, Action::Ignore),
        (0, 1..=MAX_NAMES) => (old, Action::StopIgnoring),
        _ => return None,
    };
    let are_patterns = entries
        .iter()
        .all(|entry| entry.key.is_empty() && !entry.value.starts_with('!'));
    let patterns = Thing::all(
        Noun::Value,
        entries.iter().map(|entry| entry.value.trim_matches('/')),
    );
    are_patterns.then_some((Finding::Edited(action, patterns), None))
}

fn keyed<'a>(file: &'a File, new: &[Entry<'a>], old: &[Entry<'a>]) -> Found<'a> {
    if let Some(moved) = lists::moved_dependency(file, new, old) {
        return Some((moved, None));
    }
    let first = new.first().or(old.first())?;
    let is_one_key = new
        .iter()
        .chain(old)
        .all(|entry| (entry.key, entry.parent) == (first.key, first.parent));
    let is_one_value = sole(new.iter().map(|entry| entry.value)).is_some();
    let is_set = !old.is_empty() || (is_plain(first.value) && !first.is_member);
    if is_one_key && is_one_value && is_set && !first.key.is_empty() && !is_step(first) {
        return one_setting(file, first, old.first());
    }
    // A key that the other side of the file has, in whatever guise, neither comes nor goes.
    let only = |own: &[Entry<'a>], is_added: bool| -> Vec<Entry<'a>> {
        let is_on_other_side = |entry: &Entry| {
            let name = if entry.key.is_empty() || is_step(entry) {
                entry.value
            } else {
                entry.key
            };
            let has_name = |line: &str| {
                line.split(|c: char| !c.is_alphanumeric() && !"_-./@*".contains(c))
                    .any(|word| word == name)
            };
            if is_added {
                file.deleted_lines().any(has_name)
            } else {
                file.added_lines().any(has_name)
            }
        };
        own.iter()
            .copied()
            .filter(|entry| !is_on_other_side(entry))
            .collect()
    };
    let replaced = |old: &str, new: &str| {
        Some((
            Finding::Replaced {
                old: Thing::named(Noun::Value, old),
                new: Thing::named(Noun::Value, new),
            },
            None,
        ))
    };
    match (new, old) {
        ([new], [old])
            if new.value == old.value
                && new.key != old.key
                && is_named(new.key)
                && is_named(old.key) =>
        {
            replaced(old.key, new.key)
        }
        ([new], [old])
            if new.key.is_empty()
                && old.key.is_empty()
                && is_plain(new.value)
                && is_plain(old.value) =>
        {
            replaced(old.value, new.value)
        }
        _ if old.is_empty() || file.added >= BLOCK_FACTOR * file.deleted => {
            listed(file, &only(new, true), Finding::Added)
        }
        _ if new.is_empty() || file.deleted >= BLOCK_FACTOR * file.added => {
            listed(file, &only(old, false), Finding::Removed)
        }
        _ => None,
    }
}

fn one_setting<'a>(file: &File, entry: &Entry<'a>, before: Option<&Entry>) -> Found<'a> {
    let name = match entry.key {
        "enabled" | "enable" if is_named(entry.parent) => entry.parent.to_owned(),
        key if !is_named(key) && is_named(entry.parent) => format!("{}.{key}", entry.parent),
        key => key.to_owned(),
    };
    let finding = if file.deleted > 0
        && before.is_some()
        && ["description", "help", "summary"].contains(&entry.key)
    {
        let owner = is_named(entry.parent).then_some(entry.parent);
        Finding::Edited(
            Action::Reword,
            Thing {
                count: 1,
                ..Thing::all(Noun::Description, owner)
            },
        )
    } else if entry.parent == "scripts" {
        let script = Thing::named(Noun::Script, name);
        if before.is_some() {
            Finding::Touched(script)
        } else {
            Finding::Added(script)
        }
    } else if is_plain(entry.value) {
        Finding::Set {
            name,
            old: before.map(|entry| entry.value.to_owned()),
            new: entry.value.to_owned(),
        }
    } else {
        return None;
    };
    Some((finding, None))
}

fn is_step(entry: &Entry) -> bool {
    entry.parent == "steps" && ["name", "uses", "run"].contains(&entry.key)
}

/// Entries that all come, or all go.
fn listed<'a>(file: &File, entries: &[Entry<'a>], finding: fn(Thing) -> Finding<'a>) -> Found<'a> {
    let name = |entry: &Entry<'a>| match entry.key {
        "uses" if is_step(entry) => entry.value.split('@').next(),
        _ if is_step(entry) => (entry.value.len() > 2
            && entry.value.split(' ').count() <= MAX_STEP_WORDS)
            .then_some(entry.value),
        "" => (is_plain(entry.value) && is_named(entry.parent)).then_some(entry.value),
        _ if entry.is_member => is_plain(entry.value).then_some(entry.value),
        key => is_named(key).then_some(key),
    };
    let names = entries
        .iter()
        .filter(|entry| entry.key != ".PHONY")
        .map(name);
    let names = distinct(names.collect::<Option<Vec<_>>>()?);
    if !(1..=MAX_NAMES).contains(&names.len()) {
        return None;
    }
    let is_makefile = file.name().eq_ignore_ascii_case("makefile");
    let (noun, place) = match sole(entries.iter().map(|entry| entry.parent)) {
        Some("steps") => (Noun::Step, None),
        Some("jobs") => (Noun::Job, None),
        Some("scripts") => (Noun::Script, None),
        Some("") if is_makefile && !names.concat().contains(char::is_uppercase) => {
            (Noun::Target, None)
        }
        Some(parent) if is_named(parent) => (Noun::Value, Some(parent)),
        _ => (Noun::Value, None),
    };
    Some((finding(Thing::all(noun, names)), place))
}

/// Any change under the key `cache`: `update cache in config.yml`. Also a step of a pipeline, or a
/// selector of a style sheet.
pub fn touched<'a>(scene: &Scene<'_, 'a>) -> Candidates<'a> {
    let facts = scene.facts;
    let mut found: Vec<(Vec<&File>, Thing)> = Vec::new();
    for files in groups(facts) {
        let hunks = &files[0].hunks;
        let innermost = |read: fn(&str) -> Option<&str>| {
            sole(
                hunks
                    .iter()
                    .map(|hunk| hunk.parents.iter().rev().find_map(|parent| read(parent))),
            )
            .flatten()
        };
        let keys = distinct(
            hunks
                .iter()
                .flat_map(|hunk| entries(hunk, &hunk.added))
                .map(|entry| entry.key),
        );
        let thing =
            if let Some(step) = innermost(step_name).filter(|step| !step.contains(['$', '|'])) {
                Thing::named(Noun::Step, step)
            } else if (1..=2).contains(&keys.len()) && keys.iter().all(|key| is_named(key)) {
                Thing::all(Noun::Name, keys)
            } else if let Some(key) =
                innermost(|parent| Some(holder(parent)).filter(|key| is_named(key)))
            {
                Thing::named(Noun::Name, key)
            } else {
                continue;
            };
        found.push((files, thing));
    }
    let sheets = facts
        .files
        .iter()
        .filter(|file| ["css", "scss", "less"].contains(&path::extension(&file.path)));
    found.extend(
        sheets
            .take(1)
            .filter_map(|file| Some((vec![*file], Thing::named(Noun::Style, selector(file)?)))),
    );
    let candidate = |(files, thing): (Vec<&File>, Thing)| {
        let candidate =
            Finding::Touched(thing).explaining(facts.share_of_files(&files), files[0].class);
        candidate.at(places::sole_file(files))
    };
    found.into_iter().map(candidate).collect()
}

fn step_name(line: &str) -> Option<&str> {
    line.trim().strip_prefix("- name:").map(unquote)
}

fn selector(sheet: &File) -> Option<&str> {
    let selector =
        sole(sheet.hunks.iter().map(|hunk| hunk.parents.first()))??.trim_end_matches(['{', ' ']);
    (!selector.starts_with('@') && selector.len() <= MAX_SELECTOR_BYTES).then_some(selector)
}
