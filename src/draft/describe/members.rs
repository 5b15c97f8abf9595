//! Describes a flag, field or parameter that comes or goes.

use std::collections::HashSet;

use super::english::plural;
use super::{Brief, Offers, placed};
use crate::change::symbol::{Kind, after_brackets, split_name};
use crate::change::{Class, language, listed};
use crate::draft::facts::{Declaration, Line, declarations};
use crate::draft::text::{distinct, is_identifier, list, quoted, spell_out, tokens, words};

/// New flags and settings, which users see and so matter more than the code behind them.
pub fn options(brief: &Brief) -> Offers {
    if !brief.is_about(Class::Src) || brief.meaning != "feat" {
        return Vec::new();
    }
    let settings = fields(&brief.added, &brief.deleted, ("add", "to"))
        .into_iter()
        .filter(|offer| offer.contains(" option"));
    flags(brief).into_iter().chain(settings).collect()
}

pub fn describe(brief: &Brief) -> Offers {
    let is_small = brief.added.len() + brief.deleted.len() <= 10;
    if !brief.is_about(Class::Src) || (brief.meaning != "feat" && !is_small) {
        return Vec::new();
    }
    let dropped = if brief.added.is_empty() {
        fields(&brief.deleted, &[], ("remove", "from"))
    } else {
        Vec::new()
    };
    [
        flags(brief),
        fields(&brief.added, &brief.deleted, ("add", "to")),
        parameters(brief),
        dropped,
    ]
    .concat()
}

fn flags(brief: &Brief) -> Offers {
    let declared = |lines: &[Line]| -> Vec<String> {
        let declaring = lines.iter().filter(|line| {
            ["add_argument", "option(", "Option(", "addFlag", "addOption"]
                .iter()
                .any(|call| line.text.contains(call) || line.within.parent.contains(call))
        });
        let strings = declaring
            .flat_map(|line| quoted(line.text))
            .flat_map(|(text, _)| text.split([' ', ',']));
        distinct(
            strings
                .filter(|word| word.len() > 3 && word.starts_with("--"))
                .map(str::to_owned),
        )
    };
    let old = declared(&brief.deleted);
    let new: Vec<String> = declared(&brief.added)
        .into_iter()
        .filter(|flag| !old.contains(flag))
        .collect();
    (1..=3)
        .contains(&new.len())
        .then(|| format!("add {} {}", list(&new), plural("option", new.len())))
        .into_iter()
        .collect()
}

/// The name that a line directly inside a type declares.
fn field<'a>(line: &Line<'a>) -> Option<&'a str> {
    let owner = line
        .within
        .owner
        .filter(|owner| owner.kind == Kind::Type && line.within.function.is_none())?;
    let is_direct = tokens(line.within.parent).any(|token| token == owner.name)
        && line.declares.is_none()
        && !line.text.ends_with(':');
    let is_alias = tokens(line.within.parent).any(|token| token == "type")
        && !line.within.parent.ends_with('{');
    let head = line
        .text
        .split([':', '=', ';', '{', ',', '?', '`'])
        .next()?
        .trim();
    let name = match language::of(&line.file.path)?.extensions {
        "go" => {
            Some(split_name(head).0).filter(|_| head.contains([' ', '\t']) && !head.contains('('))
        }
        _ if line.within.parent.contains("enum ") => {
            Some(split_name(head.trim_start_matches("case ")).0)
        }
        _ if head.contains('(') || head == line.text => None,
        _ => head.rsplit([' ', '$', '*']).next(),
    };
    name.filter(|name| {
        is_direct && !is_alias && is_identifier(name) && head.starts_with(char::is_alphabetic)
    })
}

fn fields(lines: &[Line], other_side: &[Line], (verb, preposition): (&str, &str)) -> Offers {
    let other_side: HashSet<&str> = other_side
        .iter()
        .flat_map(|line| tokens(line.text))
        .collect();
    let found: Vec<(&str, &Line)> = lines
        .iter()
        .filter_map(|line| Some((field(line)?, line)))
        .filter(|(name, _)| !other_side.contains(*name))
        .collect();
    let is_old_type = |line: &Line| {
        line.hunk
            .parents
            .iter()
            .any(|parent| parent.trim() == line.within.parent)
    };
    let found: Vec<_> = found
        .into_iter()
        .filter(|(_, line)| is_old_type(line))
        .collect();
    let mut seen = HashSet::new();
    let names: Vec<&str> = found
        .iter()
        .map(|(name, _)| *name)
        .filter(|name| seen.insert(spell_out(name)))
        .collect();
    let Some(owner) = found
        .first()
        .and_then(|(_, line)| line.within.owner)
        .filter(|_| names.len() <= 3)
    else {
        return Vec::new();
    };
    let is_settings = words(owner.name).any(|word| {
        listed(
            "Config Options Opt Opts Settings Args Configuration Cli",
            word,
        )
    });
    let noun = match found[0].1.within.parent.contains("enum ") {
        true => "variant",
        false if is_settings => "option",
        false => "field",
    };
    let is_one_owner = names.len() == 1
        || found
            .iter()
            .all(|(_, line)| line.within.owner == Some(owner));
    placed(
        format!("{verb} {} {}", list(&names), plural(noun, names.len())),
        preposition,
        is_one_owner.then_some(owner.name),
    )
}

/// The names in a signature that is all on one line.
fn parameter_names<'a>(found: &Declaration<'a>) -> Option<Vec<&'a str>> {
    let text = found.line.text;
    let after_name =
        &text[text.find(&format!("{}(", found.symbol.name))? + found.symbol.name.len()..];
    let rest = after_brackets(after_name, '(', ')')?;
    let inner = after_name[1..after_name.len() - rest.len()]
        .trim_end()
        .strip_suffix(')')?;
    let is_name_first = language::of(&found.line.file.path)?.extensions == "go";
    let mut depth = 0;
    let parts = inner.split(|character| {
        depth += i32::from("(<[{".contains(character)) - i32::from(")>]}".contains(character));
        character == ',' && depth <= 0
    });
    let name = |part: &'a str| {
        let mut names = tokens(part.split([':', '=']).next()?).filter(|token| is_identifier(token));
        if is_name_first {
            names.next()
        } else {
            names.last()
        }
    };
    Some(parts.filter_map(name).collect())
}

fn parameters(brief: &Brief) -> Offers {
    let old: Vec<Declaration> = declarations(&brief.deleted).take(20).collect();
    let describe = |new: Declaration| {
        let before = old.iter().find(|old| {
            old.symbol.name == new.symbol.name && std::ptr::eq(old.line.hunk, new.line.hunk)
        })?;
        let (before, after) = (parameter_names(before)?, parameter_names(&new)?);
        let (verb, preposition, more, fewer) = if after.len() > before.len() {
            ("add", "to", after, before)
        } else {
            ("remove", "from", before, after)
        };
        let names: Vec<&str> = more
            .iter()
            .copied()
            .filter(|name| !fewer.contains(name))
            .collect();
        let phrase = format!(
            "{verb} {} {}",
            list(&names),
            plural("parameter", names.len())
        );
        (!names.is_empty() && names.len() == more.len() - fewer.len())
            .then(|| placed(phrase, preposition, new.line.site()))
    };
    declarations(&brief.added)
        .take(20)
        .filter(|found| found.symbol.kind == Kind::Function)
        .find_map(describe)
        .unwrap_or_default()
}

/// Functions that keep their names and parameters, where nothing but their first lines change.
pub fn signatures(brief: &Brief) -> Offers {
    let functions = |lines| {
        declarations(lines)
            .take(50)
            .filter(|found| found.symbol.kind == Kind::Function)
    };
    let (old, new): (Vec<_>, Vec<_>) = (
        functions(&brief.deleted).collect(),
        functions(&brief.added).collect(),
    );
    let pairs = || old.iter().zip(&new);
    let is_same = |(old, new): (&Declaration, &Declaration)| {
        old.symbol.name == new.symbol.name
            && parameter_names(old).is_some_and(|names| Some(names) == parameter_names(new))
    };
    if new.is_empty()
        || old.len() != new.len()
        || brief.lines().count() > 2 * new.len()
        || !pairs().all(is_same)
    {
        return Vec::new();
    }
    let names = distinct(new.iter().map(|found| found.symbol.name));
    let Some(what) = (names.len() <= 2)
        .then(|| list(names))
        .or_else(|| brief.place())
    else {
        return Vec::new();
    };
    let is_hinted =
        |found: &Declaration| found.line.text.contains("->") || found.line.text.contains(": ");
    let keeps_head = |(old, new): (&Declaration, &Declaration)| {
        let head = |found: &Declaration| {
            found
                .line
                .text
                .rsplit_once(" -> ")
                .map(|(head, _)| head.to_owned())
        };
        head(old).is_some() && head(old) == head(new)
    };
    if pairs()
        .all(|(old, new)| !is_hinted(old) && is_hinted(new) && new.line.file.path.ends_with(".py"))
    {
        vec![format!("add type hints to {what}")]
    } else if pairs().all(keeps_head) && new.len() == 1 {
        vec![format!("change the return type of {what}")]
    } else {
        Vec::new()
    }
}
