//! Describes what code declares: functions and types that come, go or move.

use std::collections::HashSet;

use super::english::plural;
use super::{Brief, Offers, files, placed};
use crate::change::symbol::Kind;
use crate::change::{File, Status, path};
use crate::draft::facts::{Declaration, Line, declarations};
use crate::draft::text::{list, sole, spell_out, tokens, words};

/// Every new symbol meets every removed one, so each meeting reads few lines.
const MAX_COMPARED: usize = 500;

/// The symbols worth naming: no members of a type that is named too, and the most prominent kind first.
fn prominent<'a>(all: &[Declaration<'a>]) -> Vec<Declaration<'a>> {
    let names: HashSet<&str> = all.iter().map(|found| found.symbol.name).collect();
    let is_member = |found: &Declaration| {
        found
            .line
            .within
            .owner
            .is_some_and(|owner| names.contains(owner.name))
    };
    let outer = || {
        all.iter()
            .filter(|found| !is_member(found) && !found.symbol.is_constructor())
    };
    let standing = |found: &Declaration| {
        (
            found.symbol.kind != Kind::Constant,
            found.symbol.exported,
            !found.symbol.name.starts_with('_'),
        )
    };
    let best = outer().map(standing).max();
    outer()
        .filter(|found| Some(standing(found)) == best)
        .copied()
        .collect()
}

fn succeeds(brief: &Brief, new: &Declaration, old: &Declaration) -> bool {
    let has_its_body = || {
        let old_body = brief
            .deleted
            .iter()
            .take(MAX_COMPARED)
            .filter(|line| line.within.function == Some(old.symbol));
        let new_body = brief
            .added
            .iter()
            .take(MAX_COMPARED)
            .filter(|line| line.within.function == Some(new.symbol));
        share_moved(new_body, &old_body.copied().collect::<Vec<_>>()) >= 60
    };
    new.symbol.kind == old.symbol.kind
        && (std::ptr::eq(new.line.hunk, old.line.hunk)
            || new.symbol.name.eq_ignore_ascii_case(old.symbol.name)
            || has_its_body())
}

/// The new symbols, without overloads and those that take the place or the body of a removed one.
fn brand_new<'a>(brief: &Brief<'a>) -> Vec<Declaration<'a>> {
    let mut old: Vec<&Declaration> = brief.facts.removed_symbols.iter().take(20).collect();
    let is_new = |new: &&Declaration| {
        old.iter()
            .position(|old| succeeds(brief, new, old))
            .map(|at| old.remove(at))
            .is_none()
    };
    let is_overload = |found: &&Declaration| {
        found
            .line
            .hunk
            .added
            .iter()
            .any(|line| line.ends_with("@overload"))
    };
    brief
        .facts
        .new_symbols
        .iter()
        .take(200)
        .filter(|found| !is_overload(found))
        .filter(is_new)
        .copied()
        .collect()
}

/// `parse_line`, or `greet function` where the name alone would read as a plain word.
fn names(symbols: &[Declaration]) -> String {
    let noun = |found: &Declaration| match found.symbol.kind {
        Kind::Function if found.line.within.owner.is_some() => "method",
        Kind::Function => "function",
        Kind::Constant => "constant",
        _ => "",
    };
    let text = list(symbols.iter().map(|found| found.symbol.name));
    let is_plain = symbols
        .iter()
        .all(|found| !spell_out(found.symbol.name).contains(' '));
    match sole(symbols.iter().map(noun)).filter(|noun| is_plain && !noun.is_empty()) {
        Some(noun) => format!("{text} {}", plural(noun, symbols.len())),
        None => text,
    }
}

fn offer(brief: &Brief, verb: &str, preposition: &str, symbols: &[Declaration]) -> Offers {
    let is_namesake = |line: &&Line| {
        line.declares
            .is_some_and(|symbol| symbols.iter().take(3).any(|found| found.symbol == symbol))
    };
    let owner = sole(
        brief
            .lines()
            .filter(is_namesake)
            .map(|line| line.within.owner.map(|owner| owner.name)),
    )
    .flatten();
    let property = sole(symbols.iter().map(|found| accessed(found.symbol.name)))
        .flatten()
        .filter(|_| symbols.len() > 1);
    let lists = (1..=symbols.len().min(3))
        .rev()
        .map(|count| names(&symbols[..count]));
    property
        .into_iter()
        .chain(lists)
        .flat_map(|what| placed(format!("{verb} {what}"), preposition, owner))
        .collect()
}

/// What a getter or setter is for.
fn accessed(name: &str) -> Option<String> {
    let words = spell_out(name);
    ["get ", "set ", "with ", "is "]
        .iter()
        .find_map(|verb| words.strip_prefix(verb))
        .map(|property| format!("{property} property"))
}

/// What new files are for: the symbol that one is named after, or the few that they declare.
pub fn heart_of(brief: &Brief, new_files: &[&File]) -> Option<String> {
    let is_inside = |found: &&Declaration| {
        found.line.file.status == Status::Added && found.symbol.kind != Kind::Constant
    };
    let symbols = prominent(
        &brief
            .facts
            .new_symbols
            .iter()
            .filter(is_inside)
            .copied()
            .collect::<Vec<_>>(),
    );
    let is_namesake = |found: &&Declaration| {
        spell_out(found.symbol.name) == spell_out(path::stem(&found.line.file.path))
    };
    let namesakes: Vec<Declaration> = symbols.iter().filter(is_namesake).copied().collect();
    let is_entry = |found: &Declaration| super::is_vague(found.symbol.name);
    match (namesakes.len(), symbols.len()) {
        (1..=2, _) => Some(names(&namesakes)),
        (3.., _) => Some(format!("{} and related types", namesakes[0].symbol.name))
            .filter(|_| namesakes[0].symbol.kind == Kind::Type),
        (_, 1..=2) if new_files.len() <= 2 && !symbols.iter().any(is_entry) => {
            Some(names(&symbols))
        }
        _ => None,
    }
}

/// The share of `lines` that lie in the symbols, in percent.
fn share(lines: &[Line], symbols: &[Declaration]) -> usize {
    let names: HashSet<&str> = symbols.iter().map(|found| found.symbol.name).collect();
    let is_inside = |line: &&Line| line.symbols().any(|symbol| names.contains(symbol.name));
    100 * lines.iter().filter(is_inside).count() / lines.len().max(1)
}

/// The share of `lines` that are among `others` too, in percent.
fn share_moved<'a>(lines: impl Iterator<Item = &'a Line<'a>>, others: &[Line]) -> usize {
    let others: HashSet<&str> = others.iter().map(|line| line.text).collect();
    let (moved, all) = lines
        .filter(|line| line.text.len() > 3)
        .fold((0, 0), |(moved, all), line| {
            (moved + usize::from(others.contains(line.text)), all + 1)
        });
    100 * moved / all.max(1)
}

pub fn added(brief: &Brief) -> Offers {
    let all = &brand_new(brief);
    let mut symbols = prominent(all);
    // Where not all can be named, the largest are.
    if (4..=20).contains(&symbols.len()) {
        symbols.sort_by_cached_key(|found| std::cmp::Reverse(share(&brief.added, &[*found])));
    }
    let Some(first) = symbols.first() else {
        return Vec::new();
    };
    let body = brief
        .added
        .iter()
        .filter(|line| line.within.function == Some(first.symbol));
    let is_tidying = !matches!(brief.meaning, "fix" | "feat") || brief.history.is_young();
    if is_tidying
        && symbols.len() == 1
        && share_moved(body, &brief.deleted) >= 60
        && brief.facts.removed_symbols.is_empty()
    {
        let source = sole(brief.deleted.iter().filter_map(Line::site));
        return placed(format!("extract {}", first.symbol.name), "from", source);
    }
    let is_the_point = match brief.meaning {
        "feat" => {
            share(&brief.added, all) >= 40
                || first.symbol.exported && first.symbol.kind != Kind::Constant
        }
        _ => share(&brief.added, all) >= 95 && brief.deleted.is_empty(),
    };
    if is_the_point && brief.added.len() > brief.deleted.len() {
        offer(brief, "add", "to", &symbols)
    } else {
        Vec::new()
    }
}

/// New symbols that serve a change elsewhere.
pub fn helpers(brief: &Brief) -> Offers {
    let all = brand_new(brief);
    let symbols = prominent(&all);
    let Some(first) = symbols.first().filter(|_| share(&brief.added, &all) >= 30) else {
        return Vec::new();
    };
    let callers = brief
        .added
        .iter()
        .filter(|line| tokens(line.text).any(|token| token == first.symbol.name));
    let caller = sole(
        callers
            .filter_map(Line::site)
            .filter(|site| *site != first.symbol.name),
    );
    let mut offers = offer(brief, "add", "to", &symbols);
    if let Some(caller) = caller.filter(|caller| {
        symbols.len() == 1
            && first.symbol.kind != Kind::Type
            && words(first.symbol.name).count() > 1
            && !super::is_vague(caller)
    }) {
        offers.insert(0, format!("use new {} in {caller}", first.symbol.name));
    }
    offers
}

pub fn removed(brief: &Brief) -> Offers {
    let (old, new) = (
        prominent(&brief.facts.removed_symbols),
        prominent(&brief.facts.new_symbols),
    );
    match (&old[..], &new[..]) {
        ([old], [new]) if succeeds(brief, new, old) => {
            vec![format!(
                "replace {} with {}",
                old.symbol.name, new.symbol.name
            )]
        }
        ([_, ..], _)
            if brief.deleted.len() >= 2 * brief.added.len()
                && share(&brief.deleted, &brief.facts.removed_symbols) >= 25 =>
        {
            offer(brief, "remove", "from", &old)
        }
        _ => Vec::new(),
    }
}

pub fn moved(brief: &Brief) -> Offers {
    if share_moved(brief.added.iter(), &brief.deleted) < 70
        || share_moved(brief.deleted.iter(), &brief.added) < 60
    {
        return Vec::new();
    }
    let old: Vec<Declaration> = declarations(&brief.deleted).take(500).collect();
    let origin = |new: &Declaration| {
        old.iter()
            .find(|old| old.symbol.name == new.symbol.name)
            .map(|old| old.line)
    };
    let is_moved =
        |new: &Declaration| origin(new).is_some_and(|old| !std::ptr::eq(old.hunk, new.line.hunk));
    let symbols = prominent(
        &declarations(&brief.added)
            .take(500)
            .filter(is_moved)
            .collect::<Vec<_>>(),
    );
    let Some(target) =
        sole(symbols.iter().map(|found| &found.line.file.path)).map(|_| symbols[0].line.file)
    else {
        return Vec::new();
    };
    let source = origin(&symbols[0]).map_or(target, |line| line.file);
    let what = if symbols.len() <= 3 {
        list(symbols.iter().map(|found| found.symbol.name))
    } else {
        "code".to_owned()
    };
    let (from, to) = (files::label(source), files::label(target));
    match std::ptr::eq(source, target) {
        true => vec![format!("move {what} within {to}")],
        false if what == to => vec![format!("move {what} to its own file")],
        false if from == to => vec![format!("move {what} to {}", target.path)],
        false => vec![
            format!("move {what} to {to}"),
            format!("move code from {from} to {to}"),
        ],
    }
}
