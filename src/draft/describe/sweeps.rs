//! Describes one edit that recurs through a change, in files of any kind.

use std::collections::{BTreeMap, HashSet};

use super::edits::is_quotable;
use super::english::plural;
use super::settings::is_sensitive;
use super::statements::is_telling;
use super::{Brief, Offers, placed};
use crate::change::{Class, Hunk};
use crate::draft::text::{distinct, is_word_char, list, words};

const MAX_HUNKS: usize = 200;

fn hunks<'a>(brief: &Brief<'a>) -> Vec<&'a Hunk> {
    brief
        .focus
        .iter()
        .flat_map(|file| &file.hunks)
        .take(MAX_HUNKS)
        .collect()
}

/// Names as they are written in code or on a command line.
fn names(lines: &[String]) -> impl Iterator<Item = &str> {
    lines
        .iter()
        .flat_map(|line| line.split(|character| !is_word_char(character) && character != '-'))
}

/// A name that gives way to another in most hunks, and on much of their lines.
pub fn replacement(brief: &Brief) -> Offers {
    let hunks = hunks(brief);
    let before: HashSet<&str> = hunks.iter().flat_map(|hunk| names(&hunk.deleted)).collect();
    let after: HashSet<&str> = hunks.iter().flat_map(|hunk| names(&hunk.added)).collect();
    let is_name = |name: &str| {
        is_quotable(name)
            && name.split('-').any(is_telling)
            && (words(name).count() > 1 || !brief.is_about(Class::Doc))
    };
    let mut uses: BTreeMap<(&str, &str), usize> = BTreeMap::new();
    for hunk in hunks
        .iter()
        .filter(|hunk| hunk.added.len().abs_diff(hunk.deleted.len()) <= 4)
    {
        let lost = distinct(
            names(&hunk.deleted)
                .filter(|name| !after.contains(name) && is_name(name))
                .take(20),
        );
        let gained = distinct(
            names(&hunk.added)
                .filter(|name| !before.contains(name) && is_name(name))
                .take(20),
        );
        for pair in lost
            .iter()
            .flat_map(|old| gained.iter().map(move |new| (*old, *new)))
        {
            *uses.entry(pair).or_default() += 1;
        }
    }
    let most = uses.values().copied().max().unwrap_or(0);
    let leading: Vec<_> = uses
        .into_iter()
        .filter(|(_, count)| *count == most)
        .collect();
    let [((old, new), _)] = leading[..] else {
        return Vec::new();
    };
    let lines = || {
        hunks
            .iter()
            .flat_map(|hunk| hunk.lines())
            .filter(|line| line.contains(char::is_alphanumeric))
    };
    let with_them = || lines().filter(|line| line.contains(old) || line.contains(new));
    let may_be_secret =
        with_them().any(|line| is_sensitive(&line.replace(old, "").replace(new, "")));
    if most < 3
        || 5 * most < 2 * hunks.len()
        || 3 * with_them().count() < lines().count()
        || may_be_secret
    {
        return Vec::new();
    }
    placed(format!("replace {old} with {new}"), "in", brief.place())
}

/// Command-line flags that come or go in a few lines of a script, a pipeline or a document.
pub fn flags(brief: &Brief) -> Offers {
    let hunks = hunks(brief);
    let lines = || hunks.iter().flat_map(|hunk| hunk.lines());
    if lines().count() > 12
        || brief
            .lines()
            .any(|line| line.text.starts_with(['"', '\'', '`']))
    {
        return Vec::new();
    }
    let after = distinct(
        hunks
            .iter()
            .flat_map(|hunk| &hunk.added)
            .flat_map(|line| flags_on(line)),
    );
    let before = distinct(
        hunks
            .iter()
            .flat_map(|hunk| &hunk.deleted)
            .flat_map(|line| flags_on(line)),
    );
    let new: Vec<&str> = after
        .iter()
        .copied()
        .filter(|flag| !before.contains(flag))
        .collect();
    let old: Vec<&str> = before
        .iter()
        .copied()
        .filter(|flag| !after.contains(flag))
        .collect();
    let is_entry = |flag: &&str| {
        lines().any(|line| {
            line.trim_start_matches([' ', '|', '`', '*'])
                .starts_with(flag)
        })
    };
    let phrase = match (new.len(), old.len()) {
        (1..=2, 0) if brief.is_about(Class::Doc) && new.iter().all(is_entry) => {
            format!("document {} {}", list(&new), plural("flag", new.len()))
        }
        _ if hunks
            .iter()
            .any(|hunk| hunk.added.len() != hunk.deleted.len()) =>
        {
            return Vec::new();
        }
        _ if brief.is_about(Class::Doc) && !hunks.iter().all(|hunk| hunk.in_block) => {
            return Vec::new();
        }
        (1..=2, 0) => format!("use {}", list(new)),
        (0, 1..=2) => format!("drop {}", list(old)),
        (1, 1) => format!("use {} instead of {}", list(new), list(old)),
        _ => return Vec::new(),
    };
    placed(phrase, "in", brief.place())
}

/// The long flags on a line, without their values. A style sheet's `--name:` and `var(--name)` are none.
fn flags_on(line: &str) -> impl Iterator<Item = &str> {
    let words = line
        .split([' ', '`', '='])
        .map(|word| word.trim_end_matches(['.', ',']));
    words.filter(|word| word.starts_with("--") && word.len() > 3 && is_quotable(word))
}
