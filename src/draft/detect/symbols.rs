//! Finds the functions, types and constants that come, go, move or change.

use std::collections::{HashMap, HashSet};

use super::places::{self, MAX_NAMES};
use super::{Candidates, Scene};
use crate::change::symbol::Kind;
use crate::change::{Class, Status, path};
use crate::draft::facts::{Declaration, Facts, Line, declarations};
use crate::draft::finding::{Action, Candidate, Finding, Noun, Thing};
use crate::draft::text::{distinct, sole, spell_out, tokens};

/// Of more symbols than this, only the first are looked at.
const MAX_SYMBOLS: usize = 30;
/// With this share of its lines on the other side of the change too, code has moved.
const MOVED_SHARE: f32 = 0.6;
/// Each removed symbol is compared with every new one, so fewer of them are read.
const MAX_REMOVED_SYMBOLS: usize = MAX_SYMBOLS / 3;
/// Code has been simplified if less than this share of its lines is left.
const SHRUNK_TO: f32 = 2.0 / 3.0;

/// The symbols worth naming: no members of a type that is among them, and the most prominent kind.
fn prominent<'a>(all: &[Declaration<'a>]) -> Vec<Declaration<'a>> {
    let names: HashSet<&str> = all.iter().map(|found| found.symbol.name).collect();
    let is_outer = |found: &&Declaration| {
        let owner = found.line.within.owner;
        !owner.is_some_and(|owner| names.contains(owner.name)) && !found.symbol.is_constructor()
    };
    let standing =
        |found: &Declaration| (found.symbol.kind != Kind::Constant, found.symbol.exported);
    let best = all.iter().filter(is_outer).map(standing).max();
    let outer = all.iter().filter(is_outer);
    outer
        .filter(|found| Some(standing(found)) == best)
        .copied()
        .take(MAX_SYMBOLS)
        .collect()
}

fn thing(symbols: &[Declaration]) -> Thing {
    let noun = |found: &Declaration| match found.symbol.kind {
        Kind::Function if found.line.within.owner.is_some() => Noun::Method,
        Kind::Function => Noun::Function,
        Kind::Constant => Noun::Constant,
        _ => Noun::Type,
    };
    let noun = sole(symbols.iter().map(noun)).unwrap_or(Noun::Name);
    Thing::all(noun, symbols.iter().map(|found| found.symbol.name))
}

fn owner(symbols: &[Declaration]) -> Option<Thing> {
    let owner = sole(symbols.iter().map(|found| found.line.within.owner))??;
    Some(Thing::named(Noun::Name, owner.name))
}

/// The lines that are part of the symbols.
fn bodies<'l, 'a>(lines: &'l [Line<'a>], symbols: &[Declaration]) -> Vec<&'l Line<'a>> {
    let is_wanted = |name: &str| symbols.iter().any(|found| found.symbol.name == name);
    lines
        .iter()
        .filter(|line| line.symbols().any(|symbol| is_wanted(symbol.name)))
        .collect()
}

/// The share of `lines` that are among `others` too.
fn share_among<'l, 'a: 'l>(
    lines: impl IntoIterator<Item = &'l Line<'a>>,
    others: &HashSet<&str>,
) -> f32 {
    let lines = lines.into_iter().filter(|line| line.declares.is_none());
    let (found, all) = lines.fold((0, 0), |(found, all), line| {
        (found + usize::from(others.contains(line.text)), all + 1)
    });
    found as f32 / all.max(1) as f32
}

fn texts<'a>(lines: &[Line<'a>]) -> HashSet<&'a str> {
    lines.iter().map(|line| line.text).collect()
}

/// Whether a new symbol takes the place or the body of a removed one.
pub fn succeeds(facts: &Facts, new: &Declaration, old: &Declaration) -> bool {
    if new.symbol.kind != old.symbol.kind {
        return false;
    }
    if std::ptr::eq(new.line.hunk, old.line.hunk)
        || spell_out(new.symbol.name) == spell_out(old.symbol.name)
    {
        return true;
    }
    let old_body = bodies(&facts.old_code, &[*old])
        .into_iter()
        .map(|line| line.text)
        .collect();
    share_among(bodies(&facts.new_code, &[*new]), &old_body) >= MOVED_SHARE
}

/// The new symbols, without overloads and the successors of removed ones.
fn brand_new<'a>(facts: &Facts<'a>) -> Vec<Declaration<'a>> {
    const MAX_COMPARED: usize = 8;
    let mut old: Vec<&Declaration> = facts.removed_symbols.iter().take(MAX_COMPARED).collect();
    let mut new = Vec::new();
    for found in facts.new_symbols.iter().take(MAX_SYMBOLS) {
        let is_overload = found
            .line
            .hunk
            .added
            .iter()
            .any(|line| line.ends_with("@overload"));
        match old.iter().position(|old| succeeds(facts, found, old)) {
            Some(predecessor) => drop(old.remove(predecessor)),
            None if is_overload => {}
            None => new.push(*found),
        }
    }
    new
}

/// `+def parse_line(text):` in `class Reader`: `add parse_line to Reader`.
pub fn added<'a>(scene: &Scene<'_, 'a>) -> Candidates<'a> {
    let facts = scene.facts;
    let all = brand_new(facts);
    let mut symbols = prominent(&all);
    symbols.sort_by_cached_key(|found| std::cmp::Reverse(bodies(&facts.new_code, &[*found]).len()));
    let old_lines = texts(&facts.old_code);
    let share_of_all = facts.share_of_lines(bodies(&facts.added, &all));
    let candidate = |named: &[Declaration<'a>]| {
        let body = bodies(&facts.added, named);
        let first = named[0];
        let uses = facts
            .new_code
            .iter()
            .filter(|line| tokens(line.text).any(|token| token == first.symbol.name));
        let callers = distinct(
            uses.filter_map(Line::site)
                .filter(|site| *site != first.symbol.name),
        );
        let is_helper = callers
            .iter()
            .any(|caller| all.iter().any(|new| new.symbol.name == *caller));
        let is_namesake =
            spell_out(first.symbol.name) == spell_out(path::stem(&first.line.file.path));
        let is_extracted = share_among(bodies(&facts.new_code, named), &old_lines) >= MOVED_SHARE;
        let candidate = if is_extracted {
            let source = sole(facts.old_code.iter().filter_map(Line::site));
            // The lines that it was taken from count too.
            let share = (2.0 * facts.share_of_lines(body)).min(1.0);
            Finding::Edited(Action::Extract, thing(named))
                .explaining(share, Class::Src)
                .at(source.map(|name| Thing::named(Noun::Name, name)))
        } else {
            Finding::Added(thing(named))
                .explaining(facts.share_of_lines(body), Class::Src)
                .at(owner(named))
        };
        candidate
            .with_sign("public", first.symbol.exported)
            .with_sign("all new", share_of_all)
            .with_sign("helper", is_helper)
            .with_sign("unused", callers.is_empty())
            .with_sign("vague", places::is_vague(first.symbol.name))
            .with_sign(
                "names its file",
                is_namesake && first.line.file.status == Status::Added,
            )
            .with_sign("alone", named.len() == symbols.len())
            .with_sign("list", named.len() > 1)
    };
    let mut candidates: Vec<Candidate> = symbols.chunks(1).take(MAX_NAMES).map(candidate).collect();
    if (2..=MAX_NAMES).contains(&symbols.len()) {
        candidates.push(candidate(&prominent(&all)));
    }
    candidates
}

/// `-def parse_line(text):` and its body: `remove parse_line`.
pub fn removed<'a>(scene: &Scene<'_, 'a>) -> Candidates<'a> {
    let facts = scene.facts;
    let mut symbols = prominent(&facts.removed_symbols);
    let successors = prominent(&facts.new_symbols);
    symbols.truncate(MAX_REMOVED_SYMBOLS);
    symbols.retain(|old| {
        !successors
            .iter()
            .take(MAX_NAMES)
            .any(|new| succeeds(facts, new, old))
    });
    let is_whole_list = symbols.len() <= MAX_NAMES;
    if !is_whole_list {
        symbols.sort_by_cached_key(|found| {
            std::cmp::Reverse(bodies(&facts.old_code, &[*found]).len())
        });
        symbols.truncate(1);
    }
    if symbols.is_empty() {
        return Vec::new();
    }
    let share = facts.share_of_lines(bodies(&facts.deleted, &symbols));
    let only_deletes = facts.old_code.len() as f32 / facts.code().count().max(1) as f32;
    let candidate = Finding::Removed(thing(&symbols))
        .explaining(share, Class::Src)
        .at(owner(&symbols));
    vec![
        candidate
            .with_sign("alone", is_whole_list)
            .with_sign("deletes", only_deletes),
    ]
}

/// `parse_line` leaves `reader.py` and joins `parser.py`: `move parse_line to parser`.
pub fn moved<'a>(scene: &Scene<'_, 'a>) -> Candidates<'a> {
    let facts = scene.facts;
    let old: HashMap<&str, Line> = declarations(&facts.old_code)
        .map(|found| (found.symbol.name, found.line))
        .collect();
    let has_moved = |new: &Declaration| {
        old.get(new.symbol.name)
            .is_some_and(|old| !std::ptr::eq(old.file, new.line.file))
    };
    let symbols = prominent(
        &declarations(&facts.new_code)
            .filter(has_moved)
            .collect::<Vec<_>>(),
    );
    if sole(symbols.iter().map(|found| &found.line.file.path)).is_none() {
        return Vec::new();
    }
    let (target, source) = (symbols[0].line.file, old[symbols[0].symbol.name].file);
    let kept = share_among(bodies(&facts.new_code, &symbols), &texts(&facts.old_code));
    if kept < MOVED_SHARE {
        return Vec::new();
    }
    let names = symbols.iter().map(|found| found.symbol.name);
    let thing = match symbols.len() {
        ..=MAX_NAMES => Thing::all(Noun::Name, names),
        _ => Thing::named(Noun::Code, places::module(source)),
    };
    let module = places::module(target);
    let is_ambiguous = module == places::module(source) || thing.names == [module];
    let to = if is_ambiguous { &target.path } else { module };
    let lines = [
        bodies(&facts.added, &symbols),
        bodies(&facts.deleted, &symbols),
    ]
    .concat();
    vec![
        Finding::Moved {
            thing,
            to: to.to_owned(),
        }
        .explaining(facts.share_of_lines(lines), Class::Src),
    ]
}

/// Any change inside `pick_port`: `update pick_port in config`.
pub fn touched<'a>(scene: &Scene<'_, 'a>) -> Candidates<'a> {
    let facts = scene.facts;
    let come_or_go = facts.new_symbols.iter().chain(&facts.removed_symbols);
    let come_or_go: HashSet<&str> = come_or_go.map(|found| found.symbol.name).collect();
    let mut by_site: HashMap<&str, Vec<&Line>> = HashMap::new();
    for line in facts.code() {
        if let Some(site) = line
            .site()
            .filter(|site| !come_or_go.contains(site) && !places::is_vague(site))
        {
            by_site.entry(site).or_default().push(line);
        }
    }
    let mut sites: Vec<(&str, Vec<&Line>)> = by_site.into_iter().collect();
    sites.sort_by_key(|(name, lines)| (std::cmp::Reverse(lines.len()), *name));
    let has_shrunk = (facts.new_code.len() as f32) < SHRUNK_TO * facts.old_code.len() as f32
        && !facts.new_code.is_empty()
        && facts.main_class() == Class::Src;
    let mut candidates = Vec::new();
    for count in 1..=sites.len().min(2) {
        let lines = || {
            sites[..count]
                .iter()
                .flat_map(|(_, lines)| lines.iter().copied())
        };
        let thing = Thing::all(Noun::Name, sites[..count].iter().map(|(name, _)| *name));
        let mut findings = vec![Finding::Touched(thing.clone())];
        if has_shrunk {
            findings.push(Finding::Edited(Action::Simplify, thing));
        }
        let file = places::file_of_lines(lines());
        for finding in findings {
            let candidate = finding.explaining(facts.share_of_lines(lines()), facts.main_class());
            candidates.push(candidate.at(file.clone()).with_sign("list", count > 1));
        }
    }
    candidates
}
