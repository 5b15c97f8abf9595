//! Finds what is put into a line, or taken out of it.

use super::places::{self, MAX_NAMES};
use super::{Candidates, Scene, only_in};
use crate::change::Class;
use crate::change::outline::heading;
use crate::change::symbol::split_name;
use crate::draft::facts::{Edit, Facts, Line};
use crate::draft::finding::{Action, Candidate, Condition, Finding, Noun, Reaction, Thing};
use crate::draft::text::{
    is_identifier, is_path, is_quotable, quoted, setting, sole, tokens, unquote, versions, words,
};
use crate::draft::vocabulary::is_telling;

/// A change with more reworded lines than this is about none of them.
const MAX_EDITS: usize = 40;
const FALLBACK_MARKS: &[&str] = &["?? ", "?: ", "|| ", "or ", ".unwrap_or("];
const JOINERS: &[&str] = &["&&", "||", "and", "or"];
/// A string of fewer words than this is a value, and not a message.
const MIN_SENTENCE_WORDS: usize = 3;

/// The candidates for the findings that most lines share.
fn commonest<'a>(facts: &Facts<'a>, found: Vec<(Finding<'a>, &Edit<'a>)>) -> Candidates<'a> {
    let mut candidates: Vec<Candidate> = Vec::new();
    for (finding, first) in &found {
        if candidates.iter().any(|known| known.finding == *finding) {
            continue;
        }
        let alike = found
            .iter()
            .filter(|(other, _)| other == finding)
            .map(|(_, edit)| *edit);
        // An edit is a deleted line and an added one.
        let share: f32 = alike
            .clone()
            .map(|edit| facts.share_of_part(edit.file, 2))
            .sum();
        let lines = facts
            .new_code
            .iter()
            .filter(|line| alike.clone().any(|edit| is_line_of(edit, line)));
        let place = places::of_lines(lines)
            .or_else(|| places::sole_file(alike.clone().map(|edit| edit.file)));
        candidates.push(
            finding
                .clone()
                .explaining(share.min(1.0), first.file.class)
                .at(place),
        );
    }
    candidates.sort_by(|a, b| b.explains.total_cmp(&a.explains));
    candidates.truncate(2);
    candidates
}

fn is_line_of(edit: &Edit, line: &Line) -> bool {
    std::ptr::eq(edit.hunk, line.hunk) && edit.line == line.text
}

/// `-send(data)` `+send(data, timeout=5)`: `pass timeout to send in upload`.
pub fn in_code<'a>(scene: &Scene<'_, 'a>) -> Candidates<'a> {
    let facts = scene.facts;
    let read = |edit: &Edit<'a>| {
        let line = facts.new_code.iter().find(|line| is_line_of(edit, line))?;
        if edit.is_in_string() {
            return None;
        }
        modifier(edit, line, facts)
            .or_else(|| assigned_literal(edit))
            .or_else(|| {
                if line.is_condition() {
                    condition(edit)
                } else {
                    fallback(edit)
                }
            })
            .or_else(|| argument(edit, line))
            .or_else(|| wrapping_call(edit))
            .or_else(|| new_value(edit, line))
    };
    let edits = facts.edits.iter().take(MAX_EDITS);
    commonest(
        facts,
        edits.filter_map(|edit| Some((read(edit)?, edit))).collect(),
    )
}

fn edited<'a>(action: Action, noun: Noun, name: &str) -> Option<Finding<'a>> {
    Some(Finding::Edited(action, Thing::named(noun, name)))
}

/// A keyword such as `pub` or `await` that comes or goes.
fn modifier<'a>(edit: &Edit, line: &Line, facts: &Facts) -> Option<Finding<'a>> {
    let action = match (edit.old, edit.new) {
        ("" | "private" | "internal" | "protected" | "pub(crate)", "pub" | "public") => {
            Action::MakePublic
        }
        ("(crate)" | "(super)", "") if edit.start == "pub" => Action::MakePublic,
        ("pub", "") | (_, "private") => Action::MakePrivate,
        ("", "export") => Action::Export,
        // The name may have moved to a list of exports.
        ("export", "")
            if facts
                .added
                .iter()
                .any(|line| line.text.starts_with("export {")) =>
        {
            return None;
        }
        ("export", "") => Action::StopExporting,
        ("", "async") => Action::MakeAsync,
        ("", "await") => {
            let callee = edit.end.split('(').next()?.trim();
            return is_path(callee)
                .then(|| Finding::Edited(Action::Await, Thing::named(Noun::Name, callee)));
        }
        ("" | "!", "?") if edit.end.starts_with('.') => {
            return Some(Finding::Guarded(
                Condition::Missing(edit.name_before()?.to_owned()),
                Reaction::Other,
            ));
        }
        _ => return None,
    };
    edited(action, Noun::Name, line.declares?.name)
}

/// `TIMEOUT = 30` becomes `TIMEOUT = 60`.
pub fn assigned_literal<'a>(edit: &Edit) -> Option<Finding<'a>> {
    let is_literal = edit
        .new
        .trim_start_matches('-')
        .starts_with(char::is_numeric)
        || ["true", "false"].contains(&edit.new.to_lowercase().as_str());
    let head = edit.start.trim_end().strip_suffix(['=', ':'])?;
    let is_whole_value = edit.end.trim_matches([',', ';', ')', ' ', '}']).is_empty();
    if !is_literal
        || !is_whole_value
        || !is_quotable(edit.new)
        || head.ends_with(['=', '!', '<', '>', '+', '-', '*'])
    {
        return None;
    }
    // A type may stand between the name and its value.
    let target = head
        .rsplit(['(', ',', '{'])
        .next()?
        .trim_end_matches(':')
        .split(':')
        .next()?;
    let name = tokens(target).filter(|token| is_identifier(token)).last()?;
    let is_switch = !edit.new.contains(char::is_numeric);
    let was_literal = edit.old.contains(char::is_numeric) || is_switch;
    Some(Finding::Set {
        name: name.to_owned(),
        old: was_literal.then(|| edit.old.to_owned()),
        new: edit.new.to_owned(),
    })
}

/// A part that joins or leaves the test of an `if`.
fn condition<'a>(edit: &Edit) -> Option<Finding<'a>> {
    let clause = |part: &'_ str| {
        let rest = JOINERS.iter().find_map(|joiner| {
            part.strip_prefix(&format!("{joiner} "))
                .or(part.strip_suffix(&format!(" {joiner}")))
        })?;
        let rest = rest.trim_start_matches('!').trim_start_matches("not ");
        super::guards::is_readable(rest).then(|| rest.to_owned())
    };
    match (edit.old, edit.new) {
        ("", "!" | "not") | ("!" | "not", "") => {
            let tested = edit
                .end
                .trim_matches([' ', '{', ':'])
                .split([')', '('])
                .next()?;
            is_path(tested)
                .then(|| Finding::Edited(Action::Invert, Thing::named(Noun::Check, tested)))
        }
        // `user.active` becomes `user && user.active`.
        ("", new) if edit.end.starts_with('.') && new.starts_with("&& ") => {
            let name = edit.name_before().filter(|name| new.ends_with(name))?;
            Some(Finding::Guarded(
                Condition::Missing(name.to_owned()),
                Reaction::Other,
            ))
        }
        ("", new) => edited(Action::AlsoCheck, Noun::Value, &clause(new)?),
        (old, "") => edited(Action::StopChecking, Noun::Value, &clause(old)?),
        _ => None,
    }
}

/// `user.name` becomes `user.name ?? user.email`.
fn fallback<'a>(edit: &Edit) -> Option<Finding<'a>> {
    let mark = FALLBACK_MARKS
        .iter()
        .find(|mark| edit.new.starts_with(**mark))?;
    let value = edit.new[mark.len()..].trim_end_matches(')');
    // After `||`, a name that asks a question is another condition.
    let is_question =
        words(value).any(|word| ["is", "has"].contains(&word)) || edit.start.contains("==");
    if !edit.old.is_empty() || is_question || !is_quotable(unquote(value)) {
        return None;
    }
    edited(Action::FallBack, Noun::Value, value)
}

/// An argument that joins or leaves a call, or an item that joins a list.
fn argument<'a>(edit: &Edit, line: &Line) -> Option<Finding<'a>> {
    let (text, is_new) = match (edit.old, edit.new) {
        ("", new) => (new, true),
        (old, "") => (old, false),
        _ => return None,
    };
    let is_separate = |rest: &str| rest.is_empty() || rest.starts_with([',', ')', ']', '}']);
    let stands_alone =
        edit.start.trim_end().ends_with([',', '(', '[', '{']) || is_separate(edit.end.trim_start());
    if !stands_alone
        || line
            .declares
            .is_some_and(|symbol| Some(symbol.name) == edit.call())
    {
        return None;
    }
    // `&verify` and `{ verify: true }` pass `verify` too.
    let text = text
        .trim_start_matches(['&', '{', ' '])
        .trim_end_matches(['}', ' ']);
    let is_string = quoted(text)
        .next()
        .is_some_and(|(inner, _)| inner.len() + 2 == text.len());
    let name = match setting(text) {
        _ if is_string && is_quotable(unquote(text)) => unquote(text),
        Some((name, _)) if is_identifier(name) && edit.call().is_some() => name,
        _ if is_path(text) && tokens(text).any(is_telling) && edit.call().is_some() => text,
        _ => return None,
    };
    Some(match edit.call() {
        Some(callee) => Finding::Passed {
            argument: name.to_owned(),
            callee: callee.to_owned(),
            is_new,
        },
        None if is_new => Finding::Added(Thing::named(Noun::Value, name)),
        None => Finding::Removed(Thing::named(Noun::Value, name)),
    })
}

/// `name` becomes `name.trim()` or `escape(name)`.
fn wrapping_call<'a>(edit: &Edit) -> Option<Finding<'a>> {
    let (head, arguments) = edit.new.split_once('(')?;
    let callee = split_name(head.rsplit(['.', ':']).next()?).0;
    let is_chained = edit.old.is_empty() && head.starts_with('.');
    let is_wrapped = !edit.old.is_empty() && is_path(head) && arguments.starts_with(edit.old);
    if !(is_chained || is_wrapped) || !is_telling(callee) {
        return None;
    }
    edited(Action::Use, Noun::Name, callee)
}

/// `icon: '*'` becomes anything else.
fn new_value<'a>(edit: &Edit, line: &Line) -> Option<Finding<'a>> {
    let (key, _) = setting(edit.start)
        .or_else(|| setting(edit.line).filter(|(key, _)| edit.start.contains(key)))?;
    let is_setting = line.within.function.is_none() && line.declares.is_none();
    (is_setting && is_telling(key))
        .then(|| Finding::Edited(Action::Change, Thing::named(Noun::Name, key)))
}

pub fn is_in_address(edit: &Edit) -> bool {
    edit.start
        .rsplit([' ', '"', '\'', '('])
        .next()
        .is_some_and(|word| word.contains("://"))
}

/// `-cargo build` `+cargo build --locked`: `use --locked in build.sh`. This reads documents,
/// scripts, settings and the strings in code.
pub fn in_text<'a>(scene: &Scene<'_, 'a>) -> Candidates<'a> {
    let facts = scene.facts;
    let edits = facts.edits.iter().take(MAX_EDITS);
    commonest(
        facts,
        edits
            .filter_map(|edit| Some((text_edit(edit, facts)?, edit)))
            .collect(),
    )
}

fn text_edit<'a>(edit: &Edit, facts: &Facts) -> Option<Finding<'a>> {
    let Edit { old, new, .. } = *edit;
    let unnamed = |action, noun| Some(Finding::Edited(action, Thing::unnamed(noun, 1)));
    let is_doc = edit.file.class == Class::Doc;
    if edit.line.to_lowercase().contains("copyright")
        && !format!("{old}{new}").contains(char::is_alphabetic)
    {
        return unnamed(Action::Update, Noun::CopyrightYear);
    }
    if is_in_address(edit) {
        return if is_doc {
            None
        } else {
            unnamed(Action::Update, Noun::Url)
        };
    }
    let flag = |text: &'_ str| {
        let flag = text.split([' ', '=']).next()?;
        (flag.starts_with("--") && flag.len() > "--x".len() && is_quotable(flag))
            .then(|| flag.to_owned())
    };
    match (old, new) {
        ("", _) if let Some(flag) = flag(new) => return edited(Action::Use, Noun::Value, &flag),
        (_, "") if let Some(flag) = flag(old) => {
            return Some(Finding::Removed(Thing::named(Noun::Flag, flag)));
        }
        _ => {}
    }
    let is_code = facts.new_code.iter().any(|line| is_line_of(edit, line));
    if is_code && edit.is_in_string() {
        let is_sentence = quoted(edit.line).any(|(text, _)| {
            text.contains(new)
                && text.split(' ').filter(|word| is_identifier(word)).count() >= MIN_SENTENCE_WORDS
        });
        return match setting(edit.line) {
            _ if is_sentence && edit.file.class != Class::Test => {
                unnamed(Action::Reword, Noun::Message)
            }
            Some((key, _)) if is_telling(key) => edited(Action::Change, Noun::Name, key),
            _ => None,
        };
    }
    let is_version =
        versions(old).next().is_some() && versions(new).next() == Some(new.trim_start_matches('v'));
    if is_version && !is_code && heading(edit.line).is_none() {
        let name = edit
            .name_before()
            .filter(|name| is_telling(name) && name.len() > 2)?;
        return Some(Finding::Set {
            name: name.to_owned(),
            old: Some(old.to_owned()),
            new: new.to_owned(),
        });
    }
    None
}

/// `+    "node_modules",` in a list: `add node_modules to IGNORED`.
pub fn list_items<'a>(scene: &Scene<'_, 'a>) -> Candidates<'a> {
    const MAX_LINES: usize = 40;
    let facts = scene.facts;
    if facts.code().count() > MAX_LINES {
        return Vec::new();
    }
    let items = |lines: &[Line<'a>]| -> Vec<&'a str> { lines.iter().filter_map(item).collect() };
    // A name that is on both sides of the change, if only in an import, has moved.
    let only = |own: &[Line<'a>], other: &[Line<'a>]| {
        let mut names = only_in(&items(own), &[]);
        names.retain(|name| !other.iter().any(|line| line.text.contains(name)));
        names
    };
    let (new, old) = (
        only(&facts.new_code, &facts.deleted),
        only(&facts.old_code, &facts.added),
    );
    let (names, lines, finding): (_, _, fn(Thing) -> Finding<'a>) = match (new.len(), old.len()) {
        (1..=MAX_NAMES, 0) => (new, &facts.new_code, Finding::Added),
        (0, 1..=MAX_NAMES) => (old, &facts.old_code, Finding::Removed),
        _ => return Vec::new(),
    };
    let lines = lines
        .iter()
        .filter(|line| item(line).is_some_and(|name| names.contains(&name)));
    let list = sole(lines.clone().map(|line| list_name(line.within.parent))).flatten();
    let place = list
        .map(|name| Thing::named(Noun::Name, name))
        .or_else(|| places::of_lines(lines.clone()));
    // Where the list is laid out anew around an item, the item explains those lines too.
    let is_alone = facts
        .code()
        .all(|line| item(line).is_some() || line.declares.is_some());
    let share = if is_alone {
        facts.share_of_lines(facts.code())
    } else {
        facts.share_of_lines(lines)
    };
    vec![
        finding(Thing::all(Noun::Value, names.iter().copied()))
            .explaining(share, facts.main_class())
            .at(place),
    ]
}

/// The string or name that is all that a line of a list holds.
fn item<'a>(line: &Line<'a>) -> Option<&'a str> {
    let text = line.text.trim_matches([',', '|', ' ', ';']);
    let is_listed =
        text.len() < line.text.trim_end_matches(';').len() && !line.within.parent.contains("enum ");
    let name = match quoted(text).next() {
        Some((inner, "")) if text.starts_with(['"', '\'']) => inner,
        _ if is_identifier(text) && line.within.function.is_none() => text,
        _ => return None,
    };
    (is_listed && is_quotable(name) && !name.contains(' ')).then_some(name)
}

/// `IGNORED`, for the line `const IGNORED = [`.
fn list_name(opening: &str) -> Option<&str> {
    let head = opening.split_once(['=', ':'])?.0;
    tokens(head).filter(|token| is_telling(token)).last()
}
