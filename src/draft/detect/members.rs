//! Finds the flags, fields and parameters that come or go.

use std::collections::HashSet;

use super::places::{self, MAX_NAMES};
use super::{Candidates, Scene, only_in};
use crate::change::Class;
use crate::change::language::{self, Trait};
use crate::change::symbol::{Kind, after_brackets, split_name};
use crate::draft::facts::{Declaration, Facts, Line, declarations};
use crate::draft::finding::{Action, Candidate, Finding, Noun, Thing};
use crate::draft::text::{distinct, is_identifier, quoted, sole, spell_out, tokens, words};

/// Calls that declare a command-line flag with its dashes.
const DASHED_DECLARERS: &[&str] = &["add_argument", "option(", "Option(", "addFlag", "addOption"];
/// Calls whose first string is the name of a flag, without its dashes.
const BARE_DECLARERS: &[&str] = &[
    "Flags().",
    "flag.Bool",
    "flag.String",
    "flag.Int",
    ".long(",
    "addFlag(",
    "addOption(",
];
/// A type with one of these words in its name holds settings.
#[rustfmt::skip]
const SETTINGS_WORDS: &[&str] = &[
    "Config", "Options", "Opt", "Opts", "Settings", "Args", "Configuration", "Cli", "Props",
];

/// The share of the change that lies on lines with one of the names, in any spelling.
fn share_of_uses(facts: &Facts, names: &[String]) -> f32 {
    const MAX_LINES: usize = 600;
    let spellings: Vec<String> = names
        .iter()
        .map(|name| name.to_lowercase().replace(['_', '-'], ""))
        .collect();
    let has_name = |line: &&Line| {
        let text = line.text.to_lowercase().replace(['_', '-'], "");
        spellings.iter().any(|name| text.contains(name))
    };
    facts.share_of_lines(facts.code().take(MAX_LINES).filter(has_name))
}

/// `+parser.add_argument("--dry-run")`: `add --dry-run option`.
pub fn flags<'a>(scene: &Scene<'_, 'a>) -> Candidates<'a> {
    let facts = scene.facts;
    let declared =
        |lines: &[Line]| -> Vec<String> { lines.iter().filter_map(declared_flag).collect() };
    let (after, before) = (declared(&facts.new_code), declared(&facts.old_code));
    let (names, finding): (_, fn(Thing) -> Finding<'a>) =
        match (only_in(&after, &before), only_in(&before, &after)) {
            (new, old) if new.is_empty() => (old, Finding::Removed),
            (new, _) => (new, Finding::Added),
        };
    if facts.main_class() != Class::Src || !(1..=MAX_NAMES).contains(&names.len()) {
        return Vec::new();
    }
    let share = share_of_uses(facts, &names);
    vec![finding(Thing::all(Noun::Setting, names)).explaining(share, Class::Src)]
}

fn declared_flag(line: &Line) -> Option<String> {
    let calls = |declarers: &[&str]| {
        declarers
            .iter()
            .any(|call| line.text.contains(call) || line.within.parent.contains(call))
    };
    let is_name = |name: &str| {
        name.len() > 1
            && name
                .chars()
                .all(|c| c.is_ascii_lowercase() || c.is_ascii_digit() || c == '-')
    };
    let mut parts = quoted(line.text).flat_map(|(text, _)| text.split([' ', ',']));
    if let Some(flag) = parts.find(|word| word.strip_prefix("--").is_some_and(is_name)) {
        return calls(DASHED_DECLARERS).then(|| flag.to_owned());
    }
    let (name, _) = quoted(line.text).next()?;
    let only_reads = ["Get", "Lookup", "Changed", "Mark", ".Set("]
        .iter()
        .any(|call| line.text.contains(call));
    let is_declared = BARE_DECLARERS.iter().any(|call| line.text.contains(call)) && !only_reads;
    (is_declared && is_name(name)).then(|| format!("--{name}"))
}

/// `+    pub verbose: bool,` in `struct Config`: `add verbose option to Config`.
pub fn fields<'a>(scene: &Scene<'_, 'a>) -> Candidates<'a> {
    let facts = scene.facts;
    if facts.main_class() != Class::Src {
        return Vec::new();
    }
    let added = fields_only_in(facts, &facts.new_code, &facts.old_code, Finding::Added);
    let removed = fields_only_in(facts, &facts.old_code, &facts.new_code, Finding::Removed);
    added.into_iter().chain(removed).collect()
}

fn fields_only_in<'a>(
    facts: &Facts,
    lines: &[Line],
    other_side: &[Line],
    finding: fn(Thing) -> Finding<'a>,
) -> Option<Candidate<'a>> {
    let mut fields: Vec<(&str, &Line)> = lines
        .iter()
        .filter_map(|line| Some((field(line)?, line)))
        .collect();
    if fields.is_empty() {
        return None;
    }
    let other_side: HashSet<&str> = other_side
        .iter()
        .flat_map(|line| tokens(line.text))
        .collect();
    fields.retain(|(name, _)| !other_side.contains(name));
    let is_setting = |line: &Line| {
        line.within
            .owner
            .is_some_and(|owner| words(owner.name).any(|word| SETTINGS_WORDS.contains(&word)))
    };
    // Users see a setting, so it matters more than the fields that serve it.
    if fields.iter().any(|(_, line)| is_setting(line)) {
        fields.retain(|(_, line)| is_setting(line));
    }
    let mut seen = HashSet::new();
    let names = fields.iter().map(|(name, _)| (*name).to_owned());
    let names: Vec<String> = names.filter(|name| seen.insert(spell_out(name))).collect();
    let (_, first) = fields.first()?;
    let noun = match first.within.parent.contains("enum ") {
        true => Noun::Variant,
        false if is_setting(first) => Noun::Setting,
        false => Noun::Field,
    };
    if names.len() > MAX_NAMES {
        return None;
    }
    // `add dry_run option` needs no `to Options`.
    let owner = match noun {
        Noun::Setting => None,
        _ => sole(fields.iter().map(|(_, line)| line.within.owner)).flatten(),
    };
    let (share, is_list) = (share_of_uses(facts, &names), names.len() > 1);
    let candidate = finding(Thing::all(noun, names)).explaining(share, Class::Src);
    Some(
        candidate
            .at(owner.map(|owner| Thing::named(Noun::Name, owner.name)))
            .with_sign("list", is_list),
    )
}

/// The name that a line declares directly inside a type that was there before.
fn field<'a>(line: &Line<'a>) -> Option<&'a str> {
    let (owner, parent) = (line.within.owner?, line.within.parent);
    let is_direct = owner.kind == Kind::Type
        && line.within.function.is_none()
        && line.declares.is_none()
        && !line.text.ends_with(':')
        && tokens(parent).any(|token| token == owner.name);
    let is_alias = tokens(parent).any(|token| token == "type") && !parent.ends_with('{');
    let is_old_type = line.hunk.parents.iter().any(|open| open.trim() == parent);
    let head = line
        .text
        .split([':', '=', ';', '{', ',', '?', '`'])
        .next()?
        .trim();
    if !is_direct || is_alias || !is_old_type || !head.starts_with(char::is_alphabetic) {
        return None;
    }
    let name = if parent.contains("enum ") {
        split_name(head.trim_start_matches("case ")).0
    } else if head.contains('(') {
        return None;
    } else if language::has(&line.file.path, Trait::NameBeforeType) {
        head.split_once([' ', '\t'])?.0
    } else if head == line.text {
        return None;
    } else {
        head.rsplit([' ', '$', '*']).next()?
    };
    is_identifier(name).then_some(name)
}

/// `-def fetch(url):` `+def fetch(url, timeout=5):`: `add timeout parameter to fetch`.
pub fn signatures<'a>(scene: &Scene<'_, 'a>) -> Candidates<'a> {
    const MAX_FUNCTIONS: usize = 20;
    let facts = scene.facts;
    let functions = |lines: &[Line<'a>]| -> Vec<Declaration<'a>> {
        declarations(lines)
            .filter(|found| found.symbol.kind == Kind::Function)
            .take(MAX_FUNCTIONS)
            .collect()
    };
    let old = functions(&facts.old_code);
    let with_old = |new: Declaration<'a>| {
        let is_same = |old: &&Declaration| {
            old.symbol.name == new.symbol.name && std::ptr::eq(old.line.hunk, new.line.hunk)
        };
        Some((*old.iter().find(is_same)?, new))
    };
    let mut changes: Vec<(Finding, Line)> = functions(&facts.new_code)
        .into_iter()
        .filter_map(with_old)
        .filter_map(|(old, new)| Some((signature_change(&old, &new)?, new.line)))
        .collect();
    changes.extend(lone_parameters(
        &facts.new_code,
        &facts.old_code,
        Finding::Added,
    ));
    changes.extend(lone_parameters(
        &facts.old_code,
        &facts.new_code,
        Finding::Removed,
    ));
    let Some((finding, _)) = changes.first() else {
        return Vec::new();
    };
    let alike = changes
        .iter()
        .filter(|(other, _)| other == finding)
        .map(|(_, line)| line);
    let share = match finding {
        Finding::Added(thing) | Finding::Removed(thing) if thing.noun == Noun::Parameter => {
            // The signature's other version lacks the name, and is a part of this change too.
            share_of_uses(facts, &thing.names) + facts.share_of_lines(alike.clone())
        }
        // Each new line stands for its old one too.
        _ => 2.0 * facts.share_of_lines(alike.clone()),
    };
    vec![
        finding
            .clone()
            .explaining(share.min(1.0), Class::Src)
            .at(places::of_lines(alike)),
    ]
}

fn signature_change<'a>(old: &Declaration, new: &Declaration) -> Option<Finding<'a>> {
    let (before, after) = (parameter_names(old)?, parameter_names(new)?);
    let (gained, lost) = (only_in(&after, &before), only_in(&before, &after));
    let (old, new) = (old.line, new.line);
    let is_hinted = |line: &Line| line.text.contains("->") || line.text.contains(": ");
    let head = |text: &'_ str| text.rsplit_once(" -> ").map(|(head, _)| head.to_owned());
    Some(match (gained.is_empty(), lost.is_empty()) {
        (false, true) => Finding::Added(Thing::all(Noun::Parameter, gained)),
        (true, false) => Finding::Removed(Thing::all(Noun::Parameter, lost)),
        (true, true) if !is_hinted(&old) && is_hinted(&new) => {
            Finding::Added(Thing::unnamed(Noun::TypeHint, 2))
        }
        (true, true) if head(old.text).is_some() && head(old.text) == head(new.text) => {
            Finding::Edited(Action::Change, Thing::unnamed(Noun::ReturnType, 1))
        }
        _ => return None,
    })
}

/// The parameters that have a line of their own, in a signature that was there before.
fn lone_parameters<'a>(
    lines: &[Line<'a>],
    other_side: &[Line],
    finding: fn(Thing) -> Finding<'a>,
) -> Vec<(Finding<'a>, Line<'a>)> {
    let parameter = |line: &Line<'a>| {
        let (function, parent) = (line.within.function?, line.within.parent);
        let is_in_signature = parent.ends_with(&format!("{}(", function.name))
            && line.hunk.context == parent
            && !line.hunk.after.trim().is_empty()
            && line.text.ends_with(',');
        if !is_in_signature {
            return None;
        }
        let name = parameter_name(line.text, &line.file.path)?;
        let is_kept = other_side
            .iter()
            .any(|other| std::ptr::eq(other.hunk, line.hunk) && other.text.contains(name));
        (!is_kept).then(|| (finding(Thing::named(Noun::Parameter, name)), *line))
    };
    lines.iter().filter_map(parameter).collect()
}

/// The names in a signature that is all on one line.
fn parameter_names<'a>(found: &Declaration<'a>) -> Option<Vec<&'a str>> {
    let (text, name) = (found.line.text, found.symbol.name);
    let after_name = &text[text.find(&format!("{name}("))? + name.len()..];
    let rest = after_brackets(after_name, '(', ')')?;
    let inner = after_name[1..after_name.len() - rest.len()]
        .trim_end()
        .strip_suffix(')')?;
    let mut depth = 0;
    let parts = inner.split(|c| {
        depth += i32::from("(<[{".contains(c)) - i32::from(")>]}".contains(c));
        c == ',' && depth <= 0
    });
    Some(distinct(parts.filter_map(|part| {
        parameter_name(part, &found.line.file.path)
    })))
}

fn parameter_name<'a>(parameter: &'a str, path: &str) -> Option<&'a str> {
    let mut names =
        tokens(parameter.split([':', '=']).next()?).filter(|token| is_identifier(token));
    if language::has(path, Trait::NameBeforeType) {
        names.next()
    } else {
        names.last()
    }
}
