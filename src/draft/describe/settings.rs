//! Describes changes to settings, pipelines and build files by their keys.

use super::english::{lower_title, plural};
use super::{Brief, Offers, files, placed};
use crate::change::outline::indent;
use crate::change::{Class, File, Hunk, Status, listed, path};
use crate::draft::text::{
    compare_versions, distinct, list, setting, short_list, sole, unquote, words,
};

/// Keys that mean little without the one around them.
const VAGUE_KEYS: &str = "enabled enable name value type version run with uses if path url level default description env cmds";

#[derive(Clone, Copy, PartialEq)]
struct Entry<'a> {
    /// Empty for an item of a list.
    key: &'a str,
    value: &'a str,
    parent: &'a str,
    /// Whether the line starts a member of a list.
    is_member: bool,
}

pub fn describe(brief: &Brief) -> Offers {
    let focus = &brief.focus;
    let is_settings = |file: &&File| {
        (matches!(
            file.class,
            Class::Config | Class::Ci | Class::Build | Class::Deps
        ) || listed("toml json yml yaml", path::extension(&file.path)))
            && file.status == Status::Modified
            && file.whole
    };
    let Some(main) = focus.first().filter(|_| focus.iter().all(is_settings)) else {
        return Vec::new();
    };
    let hunks: Vec<&Hunk> = focus.iter().flat_map(|file| &file.hunks).collect();
    let place = sole(focus.iter().map(|file| files::label(file)));
    let place = place.as_deref();
    let (new, old) = (entries(&hunks, true), entries(&hunks, false));
    let mut offers = if main.name() == ".gitignore" && focus.len() == 1 {
        ignored(&new, &old)
    } else {
        keyed(main, &new, &old, place)
    };
    let key = sole(hunks.iter().map(|hunk| {
        hunk.parents
            .iter()
            .rev()
            .map(|parent| holder(parent))
            .find(|key| is_named(key))
    }))
    .flatten();
    let step = |hunk: &&'_ Hunk| {
        hunk.parents
            .iter()
            .rev()
            .find_map(|parent| Some(lower_title(unquote(parent.trim().strip_prefix("- name:")?))))
    };
    if let Some(step) = sole(hunks.iter().map(step))
        .flatten()
        .filter(|step| main.class == Class::Ci && !step.contains(['$', '|']))
    {
        offers.extend(placed(format!("update \"{step}\" step"), "in", place));
    }
    offers.extend(
        key.zip(place)
            .map(|(key, place)| format!("update {key} in {place}")),
    );
    offers
}

fn is_named(key: &str) -> bool {
    !key.is_empty() && !listed(VAGUE_KEYS, key) && !listed("steps jobs properties", key)
}

fn key_of(line: &str) -> &str {
    let line = line.trim();
    match setting(line) {
        _ if line.starts_with('[') => line.trim_matches(['[', ']']),
        Some((key, _)) => key,
        None => "",
    }
}

/// What a line calls the lines under it. The first key of a list's member is only their sibling, but an id names them.
fn holder(line: &str) -> &str {
    match setting(line)
        .filter(|(_, value)| line.trim_start().starts_with("- ") && !value.is_empty())
    {
        Some(("id", id)) if is_plain(id) => id,
        Some(_) => "",
        None => key_of(line),
    }
}

/// The outermost entries on one side of each hunk.
fn entries<'a>(hunks: &[&'a Hunk], is_added: bool) -> Vec<Entry<'a>> {
    let mut found = Vec::new();
    for hunk in hunks {
        let lines = if is_added { &hunk.added } else { &hunk.deleted };
        let lines = || {
            lines.iter().filter(|line| {
                line.contains(char::is_alphanumeric)
                    && !line.trim_start().starts_with(['#', ';'])
                    && !line.trim_start().starts_with("//")
            })
        };
        let outermost = lines().map(|line| indent(line)).min();
        let parent = hunk.parents.last().map_or("", |parent| holder(parent));
        for line in lines()
            .filter(|line| Some(indent(line)) == outermost)
            .map(|line| line.trim())
        {
            if line.starts_with('[') && line.ends_with(']') {
                found.push(Entry {
                    key: key_of(line),
                    value: "",
                    parent: "",
                    is_member: false,
                });
                break;
            }
            let (key, value) =
                setting(line).unwrap_or(("", unquote(line.trim_start_matches("- "))));
            found.push(Entry {
                key,
                value,
                parent,
                is_member: line.starts_with("- "),
            });
        }
    }
    found
}

fn ignored(new: &[Entry], old: &[Entry]) -> Offers {
    let patterns = |entries: &[Entry]| {
        let is_plain = entries.len() <= 3
            && entries
                .iter()
                .all(|entry| entry.key.is_empty() && !entry.value.starts_with('!'));
        is_plain.then(|| list(entries.iter().map(|entry| entry.value.trim_matches('/'))))
    };
    match (new, old) {
        ([_, ..], []) => patterns(new).map(|patterns| format!("ignore {patterns}")),
        ([], [_, ..]) => patterns(old).map(|patterns| format!("stop ignoring {patterns}")),
        _ => None,
    }
    .into_iter()
    .collect()
}

fn keyed(file: &File, new: &[Entry], old: &[Entry], place: Option<&str>) -> Offers {
    let is_same =
        |a: &Entry, b: &Entry| a.key == b.key && a.parent == b.parent && !a.key.is_empty();
    let (new, old): (Vec<&Entry>, Vec<&Entry>) = (
        new.iter().filter(|entry| !old.contains(entry)).collect(),
        old.iter().filter(|entry| !new.contains(entry)).collect(),
    );
    let all = || new.iter().chain(&old);
    let Some(first) = all().next() else {
        return Vec::new();
    };
    let is_one_setting = all().all(|entry| is_same(entry, first))
        && sole(new.iter().map(|entry| entry.value)).is_some();
    if is_one_setting
        && (!old.is_empty() || (is_quotable(first) && !first.is_member))
        && !is_step(first)
    {
        let name = if listed(VAGUE_KEYS, first.key) && is_named(first.parent) {
            format!("{}.{}", first.parent, first.key)
        } else {
            first.key.to_owned()
        };
        let phrase = match old.first() {
            _ if !is_named(&name) && !is_quotable(first) => return Vec::new(),
            _ if first.parent == "scripts" && !old.is_empty() => format!("update {name} script"),
            _ if first.parent == "scripts" => format!("add {name} script"),
            before if is_quotable(first) => assignment(
                name.trim_end_matches(".enabled"),
                before.map(|entry| entry.value),
                first.value,
            ),
            _ => format!("update {name}"),
        };
        return placed(phrase, "in", place);
    }
    match (&new[..], &old[..]) {
        (entries, []) => listed_entries(file, ("add", "to"), entries, place),
        ([], entries) => listed_entries(file, ("remove", "from"), entries, place),
        ([new], [old])
            if new.value == old.value
                && is_named(new.key)
                && is_named(old.key)
                && new.parent == old.parent =>
        {
            placed(format!("replace {} with {}", old.key, new.key), "in", place)
        }
        ([new], [old])
            if new.key.is_empty() && old.key.is_empty() && is_quotable(new) && is_quotable(old) =>
        {
            placed(
                format!("replace {} with {}", old.value, new.value),
                "in",
                place,
            )
        }
        _ => {
            let keys = distinct(all().map(|entry| entry.key));
            let is_few = keys.len() <= 3 && keys.iter().all(|key| is_named(key));
            let updated = if is_few {
                placed(format!("update {}", list(keys)), "in", place)
            } else {
                Vec::new()
            };
            let own = |side: &[&Entry], other: &[&Entry], change| {
                let is_own = |entry: &&Entry| {
                    !other
                        .iter()
                        .any(|other| other.key == entry.key && other.parent == entry.parent)
                };
                listed_entries(
                    file,
                    change,
                    &side.iter().copied().filter(is_own).collect::<Vec<_>>(),
                    place,
                )
            };
            // Beside a new or dropped block, a few edited lines only make room for it.
            match (file.added, file.deleted) {
                (added, deleted) if added >= 4 * deleted => {
                    [own(&new, &old, ("add", "to")), updated].concat()
                }
                (added, deleted) if deleted >= 4 * added => {
                    [own(&old, &new, ("remove", "from")), updated].concat()
                }
                _ => updated,
            }
        }
    }
}

fn is_step(entry: &Entry) -> bool {
    entry.parent == "steps" && listed("name uses run", entry.key)
}

fn listed_entries(
    file: &File,
    (verb, preposition): (&str, &str),
    entries: &[&Entry],
    place: Option<&str>,
) -> Offers {
    let name = |entry: &&Entry| match entry.key {
        "name" if is_step(entry) => Some(format!("\"{}\"", lower_title(entry.value))),
        "uses" if is_step(entry) => entry.value.split('@').next().map(str::to_owned),
        "run" if is_step(entry) => Some(format!("\"{}\"", entry.value))
            .filter(|_| entry.value.len() > 2 && entry.value.split(' ').count() <= 3),
        "" => Some(entry.value.to_owned()).filter(|_| is_quotable(entry) && is_named(entry.parent)),
        key if entry.is_member => {
            Some(format!("{} {key} entry", entry.value)).filter(|_| is_quotable(entry))
        }
        key => Some(key.to_owned()).filter(|key| is_named(key)),
    };
    let names = entries
        .iter()
        .filter(|entry| entry.key != ".PHONY")
        .map(name)
        .collect::<Option<Vec<_>>>()
        .map(distinct);
    let Some(names) = names.filter(|names| !names.is_empty()) else {
        return Vec::new();
    };
    let first = entries[0];
    let noun = match sole(entries.iter().map(|entry| entry.parent)) {
        Some("steps") => "step",
        Some("jobs") => "job",
        Some("scripts") => "script",
        Some("")
            if file.name().eq_ignore_ascii_case("makefile")
                && !names.concat().contains(char::is_uppercase) =>
        {
            "target"
        }
        Some(parent) if first.key.is_empty() || is_named(parent) && !is_sensitive(parent) => {
            return placed(
                format!("{verb} {} {preposition} {parent}", short_list(&names)),
                "in",
                place,
            );
        }
        _ => "",
    };
    let noun = if noun.is_empty() {
        String::new()
    } else {
        plural(noun, names.len())
    };
    placed(
        format!("{verb} {} {noun}", short_list(&names)),
        preposition,
        place,
    )
}

/// Whether a text names something whose value should not be repeated.
pub fn is_sensitive(text: &str) -> bool {
    words(text).any(crate::secrets::may_name_secret)
}

/// Whether a value is short, plain and harmless.
fn is_quotable(entry: &Entry) -> bool {
    let is_flag = listed("true false", entry.value);
    is_plain(entry.value) && (is_flag || !(is_sensitive(entry.key) || is_sensitive(entry.parent)))
}

fn is_plain(value: &str) -> bool {
    (1..=24).contains(&value.len())
        && value
            .chars()
            .all(|character| character.is_ascii_alphanumeric() || "-_./*@".contains(character))
}

pub fn assignment(name: &str, old: Option<&str>, new: &str) -> String {
    let is_number = |value: &str| {
        value
            .bytes()
            .all(|byte| byte.is_ascii_digit() || byte == b'_')
    };
    let is_negative =
        words(name).any(|word| listed("disable disabled no skip", &word.to_lowercase()));
    let numbers = old
        .filter(|old| is_number(old) && is_number(new))
        .and_then(|old| {
            compare_versions(
                &format!("{}.0", old.replace('_', "")),
                &format!("{}.0", new.replace('_', "")),
            )
        });
    let is_amount =
        !words(name).any(|word| listed("port version id edition code year", &word.to_lowercase()));
    match (new.to_lowercase().as_str(), numbers.filter(|_| is_amount)) {
        ("true", _) if !is_negative => format!("enable {name}"),
        ("false", _) if !is_negative => format!("disable {name}"),
        (_, Some(std::cmp::Ordering::Less)) => format!("increase {name} to {new}"),
        (_, Some(std::cmp::Ordering::Greater)) => format!("reduce {name} to {new}"),
        _ => format!("set {name} to {new}"),
    }
}

/// Style sheets, by the selector that holds the change.
pub fn styles(brief: &Brief) -> Offers {
    if !brief
        .focus
        .iter()
        .all(|file| listed("css scss less", path::extension(&file.path)))
    {
        return Vec::new();
    }
    let hunks = brief.focus.iter().flat_map(|file| &file.hunks);
    let selector = sole(hunks.map(|hunk| {
        hunk.parents
            .first()
            .map(|parent| parent.trim_end_matches(['{', ' ']))
    }))
    .flatten();
    let selector = selector.filter(|selector| !selector.starts_with('@') && selector.len() <= 30);
    selector
        .map(|selector| placed(format!("update {selector} styles"), "in", brief.place()))
        .unwrap_or_default()
}
