//! Finds one word, name or value that takes the place of another, in files of any kind.

use std::collections::{BTreeMap, HashSet};

use super::{Candidates, Scene, edits, places, symbols};
use crate::change::{Class, File, Hunk};
use crate::draft::facts::{Declaration, Edit, Facts, is_respelling};
use crate::draft::finding::{Action, Finding, Noun, Thing};
use crate::draft::text::{
    distinct, is_identifier, is_quotable, is_word_char, setting, tokens, words,
};
use crate::draft::vocabulary::is_telling;

const MAX_HUNKS: usize = 200;
/// A hunk that gains or loses more names than this is more than a replacement.
const MAX_NAMES_IN_HUNK: usize = 3;
const BINDERS: &[&str] = &["let", "const", "var", "val", "mut"];
/// A name is only renamed if its body stays, so that one changed line in this many has the name.
const LINES_PER_RENAMED_LINE: usize = 3;
/// A hunk whose sides differ by more lines than this does more than replace a name.
const MAX_UNEVEN_LINES: usize = 4;

/// `-// the recieved text` `+// the received text`: `fix typo in a.js`.
pub fn typo<'a>(scene: &Scene<'_, 'a>) -> Candidates<'a> {
    let facts = scene.facts;
    if !facts.is_typo() {
        return Vec::new();
    }
    let typos = Thing::unnamed(
        Noun::Typo,
        distinct(facts.edits.iter().map(|edit| edit.old)).len(),
    );
    let file = places::sole_file(facts.edits.iter().map(|edit| edit.file));
    vec![
        Finding::Edited(Action::Correct, typos)
            .explaining(1.0, facts.main_class())
            .at(file),
    ]
}

/// `-runShell(a)` `+spawnChild(a)`: `replace runShell with spawnChild`, or `rename …` where the
/// declaration changes too.
pub fn replaced<'a>(scene: &Scene<'_, 'a>) -> Candidates<'a> {
    let facts = scene.facts;
    let files = facts
        .files
        .iter()
        .filter(|file| file.rank() > 0 && !file.reformatted);
    let hunks = files.flat_map(|file| file.hunks.iter().map(move |hunk| (*file, hunk)));
    let hunks: Vec<(&File, &Hunk)> = hunks.take(MAX_HUNKS).collect();
    let mut uses: BTreeMap<(&str, &str), usize> = BTreeMap::new();
    for pair in edited_pairs(facts)
        .chain(exchanged_names(&hunks))
        .chain(succeeding_symbols(facts))
    {
        *uses.entry(pair).or_default() += 1;
    }
    let mut pairs: Vec<_> = uses.into_iter().collect();
    pairs.sort_by_key(|(_, uses)| std::cmp::Reverse(*uses));
    let rivals = (pairs.len() as f32).ln();
    let candidate = |((old, new), _): ((&'a str, &'a str), usize)| {
        let has = |lines: &[String], name| lines.iter().filter(|line| line.contains(name)).count();
        let lines_of = |hunk: &Hunk| 2 * has(&hunk.deleted, old).min(has(&hunk.added, new));
        let own: Vec<_> = hunks
            .iter()
            .filter(|(_, hunk)| lines_of(hunk) > 0)
            .collect();
        let share: f32 = own
            .iter()
            .map(|(file, hunk)| facts.share_of_part(file, lines_of(hunk)))
            .sum();
        let class = own
            .first()
            .map_or(facts.main_class(), |(file, _)| file.class);
        let edit = facts
            .edits
            .iter()
            .find(|edit| (edit.old, edit.new) == (old, new));
        let (finding, is_local) = finding(facts, old, new, edit)?;
        // Two names that merely meet in one hunk may have nothing to do with each other.
        let is_symbol = facts
            .new_symbols
            .iter()
            .any(|found| found.symbol.name == new);
        if edit.is_none() && own.len() < 2 && !is_symbol {
            return None;
        }
        let lines = facts.new_code.iter().filter(|line| line.text.contains(new));
        let place = places::of_lines(lines)
            .or_else(|| places::sole_file(own.iter().map(|(file, _)| *file)));
        let candidate =
            finding
                .explaining(share.min(1.0), class)
                .at(if is_local { place } else { None });
        Some(
            candidate
                .with_sign("rivals", rivals)
                .with_sign("hunks", (own.len().max(1) as f32).ln())
                .with_sign("exact", edit.is_some()),
        )
    };
    pairs.into_iter().take(2).filter_map(candidate).collect()
}

/// The finding for a pair, and whether a reader needs its place to make sense of it.
fn finding<'a>(
    facts: &Facts,
    old: &str,
    new: &str,
    edit: Option<&Edit>,
) -> Option<(Finding<'a>, bool)> {
    let named = |symbols: &'_ [Declaration], name| {
        symbols.iter().position(|found| found.symbol.name == name)
    };
    let renamed = Finding::Renamed {
        old: old.to_owned(),
        new: new.to_owned(),
    };
    let replaced = |noun| Finding::Replaced {
        old: Thing::named(noun, old),
        new: Thing::named(noun, new),
    };
    if named(&facts.removed_symbols, old).is_some() && named(&facts.new_symbols, new).is_some() {
        let with_name = facts
            .code()
            .filter(|line| line.text.contains(old) || line.text.contains(new));
        let is_rename = LINES_PER_RENAMED_LINE * with_name.count() >= facts.code().count();
        return Some((
            if is_rename {
                renamed
            } else {
                replaced(Noun::Name)
            },
            false,
        ));
    }
    let Some(edit) = edit else {
        return Some((replaced(Noun::Value), true));
    };
    let is_bound = tokens(edit.start)
        .last()
        .is_some_and(|keyword| BINDERS.contains(&keyword));
    let is_gone = !facts
        .new_code
        .iter()
        .any(|line| tokens(line.text).any(|token| token == old));
    if is_bound && is_gone && is_identifier(new) {
        return Some((renamed, true));
    }
    // Other detectors say these better.
    let is_setting = !edit.file.is_code()
        && edit.file.class != Class::Doc
        && setting(edit.line).is_some_and(|(_, value)| value == new);
    if is_setting
        || edits::assigned_literal(edit).is_some()
        || edits::is_in_address(edit)
        || facts.is_typo()
    {
        return None;
    }
    let is_technical = |text: &str| {
        text.contains(['_', '-', '.', '/']) || (words(text).count() > 1 && !text.contains(' '))
    };
    let is_code = (edit.file.is_code() && !edit.is_in_string())
        || edit.hunk.in_block
        || edit.start.matches('`').count() % 2 == 1;
    if is_code || (is_technical(old) && is_technical(new)) {
        return Some((replaced(Noun::Value), true));
    }
    if is_respelling(old, new) {
        return Some((
            Finding::Edited(Action::Correct, Thing::named(Noun::Quotation, new)),
            true,
        ));
    }
    Some((replaced(Noun::Quotation), true))
}

/// The pairs that single lines show.
fn edited_pairs<'a>(facts: &Facts<'a>) -> impl Iterator<Item = (&'a str, &'a str)> {
    let pairs = facts
        .edits
        .iter()
        .filter(|edit| edit.file.class != Class::Changelog)
        .map(|edit| (edit.old, edit.new));
    pairs.filter(|(old, new)| is_quotable(old) && is_quotable(new))
}

/// The names that leave the change altogether, each with those that join it in the same hunk.
fn exchanged_names<'a>(hunks: &[(&File, &'a Hunk)]) -> Vec<(&'a str, &'a str)> {
    fn names(lines: &[String]) -> impl Iterator<Item = &str> {
        lines
            .iter()
            .flat_map(|line| line.split(|c| !is_word_char(c)))
    }
    let is_even = |hunk: &Hunk| {
        !hunk.deleted.is_empty()
            && !hunk.added.is_empty()
            && hunk.added.len().abs_diff(hunk.deleted.len()) <= MAX_UNEVEN_LINES
    };
    let even: Vec<_> = hunks
        .iter()
        .filter(|(file, hunk)| file.is_code() && is_even(hunk))
        .collect();
    if even.is_empty() {
        return Vec::new();
    }
    let before: HashSet<&str> = hunks
        .iter()
        .flat_map(|(_, hunk)| names(&hunk.deleted))
        .collect();
    let after: HashSet<&str> = hunks
        .iter()
        .flat_map(|(_, hunk)| names(&hunk.added))
        .collect();
    let mut pairs = Vec::new();
    for (_, hunk) in even {
        let only = |lines: &'a [String], other: &HashSet<&str>| {
            let code = lines
                .iter()
                .filter(|line| !line.trim_start().starts_with(['/', '#', '*']));
            let outside_strings = code.flat_map(|line| line.split(['"', '\'', '`']).step_by(2));
            let names = outside_strings.flat_map(|code| code.split(|c| !is_word_char(c)));
            distinct(
                names.filter(|name| !other.contains(name) && is_telling(name) && is_quotable(name)),
            )
        };
        let (lost, gained) = (only(&hunk.deleted, &after), only(&hunk.added, &before));
        if lost.len() + gained.len() <= MAX_NAMES_IN_HUNK {
            pairs.extend(
                lost.iter()
                    .flat_map(|old| gained.iter().map(move |new| (*old, *new))),
            );
        }
    }
    pairs
}

fn succeeding_symbols<'a>(facts: &Facts<'a>) -> Option<(&'a str, &'a str)> {
    let ([old], [new]) = (&facts.removed_symbols[..], &facts.new_symbols[..]) else {
        return None;
    };
    symbols::succeeds(facts, new, old).then_some((old.symbol.name, new.symbol.name))
}

/// The same lines in another order: `reorder imports in app`.
pub fn reordered<'a>(scene: &Scene<'_, 'a>) -> Candidates<'a> {
    fn sorted<'a>(lines: impl Iterator<Item = &'a str>) -> Vec<&'a str> {
        let lines = lines.map(|line| line.trim_end().trim_end_matches(','));
        let mut lines: Vec<&str> = lines.filter(|line| !line.is_empty()).collect();
        lines.sort_unstable();
        lines
    }
    let facts = scene.facts;
    let files = facts.files_of(facts.main_class());
    let is_shuffled = |file: &&File| {
        let may_be = file.whole && file.added > 0 && file.deleted > 0 && !file.reformatted;
        may_be && sorted(file.added_lines()) == sorted(file.deleted_lines())
    };
    if files.is_empty() || !files.iter().all(is_shuffled) {
        return Vec::new();
    }
    let noun = if !facts.new_code.is_empty() {
        Noun::Code
    } else if facts.added.iter().any(|line| line.is_import) {
        Noun::Import
    } else {
        Noun::Entry
    };
    let place = places::of_lines(facts.code()).or_else(|| places::sole_file(files.iter().copied()));
    let finding = Finding::Edited(Action::Reorder, Thing::unnamed(noun, 2));
    vec![
        finding
            .explaining(facts.share_of_files(&files), facts.main_class())
            .at(place),
    ]
}
