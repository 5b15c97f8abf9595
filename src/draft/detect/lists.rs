//! Finds a dependency that leaves one list of a manifest and joins another.

use super::entries::Entry;
use crate::change::{Class, File};
use crate::draft::finding::{Finding, Noun, Thing};
use crate::draft::text::{quoted, setting, sole};

const EXTRAS: &str = "extras_require";

pub fn moved_dependency<'a>(file: &File, new: &[Entry], old: &[Entry]) -> Option<Finding<'a>> {
    if file.class != Class::Deps {
        return None;
    }
    let (name, list) = into_extra(file).or_else(|| between_lists(file, new, old))?;
    Some(Finding::Moved {
        thing: Thing::named(Noun::Name, name),
        to: list.to_owned(),
    })
}

fn is_name_char(character: char) -> bool {
    character.is_alphanumeric() || "_-./@".contains(character)
}

/// The name that a requirement such as `requests>=2` starts with.
fn name_of(requirement: &str) -> &str {
    requirement
        .split(|c| !is_name_char(c))
        .next()
        .unwrap_or_default()
}

/// In `setup.py`, lists are code and may share a line: `extras_require={"testing": ["requests"]}`.
fn into_extra(file: &File) -> Option<(&str, &str)> {
    let added: Vec<&str> = file.added_lines().collect();
    let (others, extras) = added.split_at(added.iter().position(|line| line.contains(EXTRAS))?);
    let has = |line: &str, name: &str| quoted(line).any(|(text, _)| name_of(text) == name);
    let mut extra = "";
    let mut moved = Vec::new();
    for (text, rest) in extras.iter().flat_map(|line| quoted(line)) {
        let name = name_of(text);
        if rest.starts_with(':') {
            extra = text;
        } else if file
            .deleted_lines()
            .any(|line| !line.contains(EXTRAS) && has(line, name))
            && !others.iter().any(|line| has(line, name))
        {
            moved.push((name, extra));
        }
    }
    sole(moved).filter(|(_, extra)| !extra.is_empty())
}

fn between_lists<'a>(
    file: &'a File,
    new: &[Entry<'a>],
    old: &[Entry<'a>],
) -> Option<(&'a str, &'a str)> {
    let [old] = old else { return None };
    let name = if old.key.is_empty() {
        name_of(old.value)
    } else {
        old.key
    };
    let was_dependency =
        old.parent.to_lowercase().contains("depend") || old.parent.contains("require");
    let has_name = |line: &str| line.split(|c| !is_name_char(c)).any(|word| word == name);
    // An entry that is only rewritten, as to make it optional, stays where it was.
    let stays = new
        .iter()
        .any(|entry| entry.parent == old.parent && entry.key == name);
    if name.is_empty() || !was_dependency || stays {
        return None;
    }
    let holder = |entry: &Entry<'a>| {
        if entry.key == name || (entry.key.is_empty() && has_name(entry.value)) {
            Some(entry.parent)
        } else {
            Some(entry.key).filter(|key| !key.is_empty())
        }
    };
    let is_elsewhere = |entry: &&Entry| (entry.key, entry.parent) != (old.key, old.parent);
    let target = new.iter().filter(is_elsewhere).find_map(holder)?;
    // Under a new section, the list is the last key above the name.
    let position = file.added_lines().position(has_name)?;
    let keys = file.added_lines().take(position + 1).filter_map(setting);
    let list = keys
        .filter(|(key, value)| *key != name && value.starts_with('['))
        .last();
    let list = list.map_or(target, |(key, _)| key);
    (!list.is_empty()).then_some((name, list))
}
