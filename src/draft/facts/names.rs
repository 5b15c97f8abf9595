//! Describes a change to code by the functions, types and options that come, go or change.

use std::collections::HashSet;

use super::places::{self, MAX_NAMES, placed};
use super::{Declaration, Extent, Facts, Line};
use crate::draft::change::symbol::Kind;
use crate::draft::change::{Class, Status};
use crate::draft::describe::Wordings;
use crate::draft::english::{list, list_of};
use crate::draft::text::{distinct, is_identifier, quoted, sole, tokens, words};

/// Function names that would fit almost any function.
#[rustfmt::skip]
const VAGUE_NAMES: &[&str] = &[
    "main", "run", "module", "handler", "handle", "process", "execute", "apply", "call", "create",
    "load", "provide", "setup", "default", "build", "init", "new", "props",
];
/// Only so many new fields are looked at.
const MAX_FIELDS: usize = 20;
/// In a larger change, a new field of the settings only serves something else.
const MAX_LINES_OF_OPTION: usize = 100;
/// Calls that declare a command-line flag with its dashes.
const DASHED_DECLARERS: &[&str] = &["add_argument", "option(", "Option(", "addFlag", "addOption"];
/// Calls whose first string is the name of a flag, without its dashes.
const BARE_DECLARERS: &[&str] = &["Flags().Bool", "Flags().String", "Flags().Int", ".long("];
/// A type with one of these words in its name holds settings.
#[rustfmt::skip]
const SETTINGS_WORDS: &[&str] = &[
    "Args", "Cli", "Config", "Configuration", "Opt", "Options", "Opts", "Settings",
];

fn is_vague(name: &str) -> bool {
    VAGUE_NAMES
        .iter()
        .any(|vague| vague.eq_ignore_ascii_case(name))
}

/// `+def parse_line(text):` in `class Reader`: `add parse_line to Reader`.
pub fn added_or_removed(facts: &Facts, extent: Extent) -> Wordings {
    // Where one name comes as another goes, the code may only have been renamed.
    let (verb, preposition, symbols, lines) =
        match (&facts.new_symbols[..], &facts.removed_symbols[..]) {
            (new, []) => ("add", "to", new, &facts.new_code),
            ([], old) => ("remove", "from", old, &facts.old_code),
            _ => return Vec::new(),
        };
    let named = prominent(symbols);
    if !(1..=MAX_NAMES).contains(&named.len())
        || named.iter().any(|found| is_vague(found.symbol.name))
    {
        return Vec::new();
    }
    let declared: HashSet<&str> = symbols.iter().map(|found| found.symbol.name).collect();
    let is_theirs = |line: &&Line| {
        let is_frame = line.text.starts_with(['@', '#', '[']) || line.text == "end";
        let is_beside = |found: &Declaration| std::ptr::eq(found.line.hunk, line.hunk);
        (is_frame && symbols.iter().any(is_beside))
            || line.symbols().any(|symbol| declared.contains(symbol.name))
    };
    let (own, all) = (lines.iter().filter(is_theirs).count(), facts.code().count());
    let applies = match extent {
        Extent::Whole => {
            named.len() == 1
                && own == all
                && facts
                    .main_files()
                    .iter()
                    .all(|file| file.is_code() && file.whole)
        }
        Extent::Part => 2 * own >= all,
    };
    if !applies || own == 0 {
        return Vec::new();
    }
    let names = distinct(named.iter().map(|found| found.symbol.name));
    let owner = sole(named.iter().map(|found| found.line.within.owner)).flatten();
    // One plain word would not read as a name.
    let is_word = |found: &&Declaration| {
        found.symbol.kind == Kind::Function && words(found.symbol.name).count() == 1
    };
    let things = if named.iter().all(is_word) && owner.is_none() {
        list_of(&names, "function")
    } else {
        list(names)
    };
    placed(
        format!("{verb} {things}"),
        preposition,
        owner.map(|owner| owner.name.to_owned()),
    )
}

/// The symbols worth naming: no members of a type that is among them, and the most prominent kind.
fn prominent<'s, 'a>(all: &'s [Declaration<'a>]) -> Vec<&'s Declaration<'a>> {
    let names: HashSet<&str> = all.iter().map(|found| found.symbol.name).collect();
    let is_outer = |found: &&Declaration| {
        let owner = found.line.within.owner;
        !owner.is_some_and(|owner| names.contains(owner.name)) && !found.symbol.is_constructor()
    };
    let standing =
        |found: &Declaration| (found.symbol.kind != Kind::Constant, found.symbol.exported);
    let best = all.iter().filter(is_outer).map(standing).max();
    all.iter()
        .filter(is_outer)
        .filter(|found| Some(standing(found)) == best)
        .collect()
}

/// The one new flag, or else the one new field: `add --dry-run option`, `add email field to User`.
pub fn option_or_field(facts: &Facts) -> Wordings {
    if facts.main_class() != Class::Src {
        return Vec::new();
    }
    let is_new = |name: &str| !facts.old_code.iter().any(|line| line.text.contains(name));
    let flags = facts.new_code.iter().filter_map(declared_flag);
    if let Some(flag) = sole(flags.filter(|flag| is_new(flag))) {
        return vec![format!("add --{flag} option")];
    }
    let fields = facts.new_code.iter().filter_map(declared_field);
    let fields: Vec<(&str, &str)> = fields
        .take(MAX_FIELDS)
        .filter(|(name, _)| is_new(name))
        .collect();
    let is_settings = |owner| {
        words(owner)
            .last()
            .is_some_and(|word| SETTINGS_WORDS.contains(&word))
    };
    let settings = fields.iter().filter(|(_, owner)| is_settings(owner));
    if let Some(name) = sole(settings.map(|(name, _)| name))
        && facts.new_code.len() <= MAX_LINES_OF_OPTION
    {
        return vec![format!("add {name} option")];
    }
    // Users see an option. Another field is worth naming only where the change does little else.
    let is_most = |name| {
        let uses = facts
            .new_code
            .iter()
            .filter(|line| line.text.contains(name));
        2 * uses.count() >= facts.new_code.len()
    };
    match fields[..] {
        [(name, owner)] if is_most(name) => {
            placed(format!("add {name} field"), "to", Some(owner.to_owned()))
        }
        _ => Vec::new(),
    }
}

/// The name of a flag, without its dashes.
fn declared_flag<'a>(line: &Line<'a>) -> Option<&'a str> {
    let is_name = |name: &str| {
        name.len() > 1
            && name
                .chars()
                .all(|c| c.is_ascii_lowercase() || c.is_ascii_digit() || c == '-')
    };
    let mut parts = quoted(line.text).flat_map(|(text, _)| text.split([' ', ',']));
    if let Some(flag) = parts.find_map(|word| word.strip_prefix("--").filter(|name| is_name(name)))
    {
        let calls = |call: &&str| line.text.contains(call) || line.within.parent.contains(call);
        return DASHED_DECLARERS.iter().any(calls).then_some(flag);
    }
    let (name, _) = quoted(line.text).next()?;
    let is_declared = BARE_DECLARERS.iter().any(|call| line.text.contains(call));
    (is_declared && is_name(name)).then_some(name)
}

/// The `verbose` and the `Config` of `pub verbose: bool,` directly inside an old `struct Config`.
fn declared_field<'a>(line: &Line<'a>) -> Option<(&'a str, &'a str)> {
    let (owner, parent) = (line.within.owner?, line.within.parent);
    let is_in_type = owner.kind == Kind::Type
        && tokens(parent).any(|token| token == owner.name)
        && !tokens(parent).any(|token| token == "enum")
        && line.hunk.parents.iter().any(|open| open.trim() == parent);
    if !is_in_type || line.declares.is_some() || line.text.ends_with(':') {
        return None;
    }
    // Go names a setting in its field's tag, as in `yaml:"verbose,omitempty"`.
    let name = match line.text.split_once('`') {
        Some((_, tag)) => quoted(tag).next()?.0.split(',').next()?,
        None => line
            .text
            .split_once(':')?
            .0
            .trim_end_matches('?')
            .rsplit(' ')
            .next()?,
    };
    is_identifier(name).then_some((name, owner.name))
}

/// The one or two old functions that hold every changed line: `update pick_port in config`.
pub fn touched(facts: &Facts) -> Wordings {
    let files = facts.main_files();
    if !files
        .iter()
        .all(|file| file.whole && file.status == Status::Modified)
    {
        return Vec::new();
    }
    let sites: Option<Vec<&str>> = facts.code().map(Line::site).collect();
    let sites = distinct(sites.unwrap_or_default());
    let is_old = |site: &&str| {
        let declares = |lines: &[Line]| {
            lines
                .iter()
                .any(|line| line.declares.is_some_and(|symbol| symbol.name == *site))
        };
        declares(&facts.added) == declares(&facts.deleted)
    };
    if !(1..MAX_NAMES).contains(&sites.len())
        || !sites.iter().all(|site| is_old(site) && !is_vague(site))
    {
        return Vec::new();
    }
    let file = places::sole_name(&files).filter(|name| !sites.contains(&name.as_str()));
    placed(format!("update {}", list(&sites)), "in", file)
}
