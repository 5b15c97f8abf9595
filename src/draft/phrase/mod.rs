//! Puts findings into English. No other part of drafting writes a word of a description.

pub mod grammar;
mod packages;
mod purposes;
mod sentences;
mod things;
mod verbs;

use std::cmp::Ordering;

pub use purposes::is_fault_report;

use super::finding::{Action, Candidate, Condition, Finding, Noun, Reaction, SentenceKind, Thing};
use super::history::{Commit, History};
use super::text::{compare_versions, spell_out, words};
use super::usage::Usage;
use crate::message::commit_type::CommitType;
use grammar::{is_sure_verb, is_whole};

/// One way to say a finding.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Wording {
    pub text: String,
    /// The name of the pattern that gave it, by which the ranking knows it.
    pub form: &'static str,
    pub has_place: bool,
}

/// The subject that a description will be part of, and the team that will read it.
#[derive(Clone, Copy)]
pub struct Style<'a> {
    /// The drafted type as the team spells it, and the standard one that it means.
    pub kind: &'a str,
    pub meaning: CommitType,
    pub scope: &'a str,
    pub history: &'a History,
    pub neighbours: &'a [(&'a Commit, f32)],
    pub(super) usage: &'a Usage<'a>,
}

/// Texts, each with the name of its form.
type Forms = Vec<(&'static str, String)>;

/// Every way to say a candidate, with its place and without.
pub fn wordings(candidate: &Candidate, style: &Style) -> Vec<Wording> {
    let place = candidate.place.as_ref().map(things::name);
    let mut wordings = Vec::new();
    for (form, text) in forms(&candidate.finding, style) {
        let mut add = |text: &str, has_place| {
            let mut text = tidy(text);
            if has_lost_capitals(&candidate.finding, form) {
                text = style.usage.with_capitals(&grammar::with_capitals(&text));
            }
            wordings.push(Wording {
                text,
                form,
                has_place,
            });
        };
        let Some(place) = place.as_ref().filter(|place| !names_place(&text, place)) else {
            add(&text, false);
            continue;
        };
        let placed = format!(
            "{} {} {place}",
            tidy(&text),
            preposition(&candidate.finding, form, &text)
        );
        add(&placed, true);
        // The place is only left out where it makes the line long, or the scope names it too.
        if placed.len() > SHORT_ENOUGH || spell_out(place) == spell_out(style.scope) {
            add(&text, false);
        }
    }
    wordings
}

/// `update ShowDomains` needs no `in show-domains`.
fn names_place(text: &str, place: &str) -> bool {
    text.split(' ')
        .any(|word| spell_out(word) == spell_out(place))
}

/// Whether the words come from names in code or in git, where `API` and `api` are the same.
fn has_lost_capitals(finding: &Finding, form: &str) -> bool {
    match finding {
        Finding::Stated(sentence) => !matches!(
            sentence.kind,
            SentenceKind::Comment
                | SentenceKind::Entry
                | SentenceKind::QuotedEntry
                | SentenceKind::Note
                | SentenceKind::Routine
        ),
        Finding::Added(thing) | Finding::Touched(thing) => {
            thing.noun == Noun::Topic || form.starts_with("name as")
        }
        _ => false,
    }
}

/// With single spaces, and no punctuation at its end.
fn tidy(text: &str) -> String {
    let words: Vec<&str> = text.split(' ').filter(|word| !word.is_empty()).collect();
    words
        .join(" ")
        .trim_end_matches(['.', ' ', ',', ':', ';'])
        .to_owned()
}

/// A description of up to this many bytes fits beside nearly any prefix.
const SHORT_ENOUGH: usize = 48;

/// Two descriptions as one, with a verb that they share said once.
pub fn both(first: &str, second: &str) -> String {
    match (first.split_once(' '), second.split_once(' ')) {
        (Some((verb, _)), Some((other, rest))) if verb == other => format!("{first} and {rest}"),
        _ => format!("{first} and {}", grammar::lower_first_word(second)),
    }
}

/// The description for any change, whatever names it holds.
pub fn file_count(count: usize, finding: fn(Thing) -> Finding<'static>, style: &Style) -> String {
    forms(&finding(Thing::unnamed(Noun::File, count)), style)
        .swap_remove(0)
        .1
}

fn preposition(finding: &Finding, form: &str, text: &str) -> &'static str {
    match finding {
        Finding::Added(thing)
            if matches!(thing.noun, Noun::File | Noun::SourceFile | Noun::Warning) =>
        {
            "in"
        }
        Finding::Added(_) if form != "name as order" => "to",
        Finding::Stated(_) if text.starts_with("add ") => "to",
        Finding::Stated(_) if text.starts_with("remove ") => "from",
        Finding::Removed(_) | Finding::Edited(Action::Extract | Action::Reexport, _) => "from",
        Finding::Edited(Action::Change, thing) if thing.noun == Noun::ReturnType => "of",
        _ => "in",
    }
}

fn plain(text: String) -> Forms {
    vec![("plain", text)]
}

fn forms(finding: &Finding, style: &Style) -> Forms {
    let name = things::name;
    match finding {
        Finding::Added(thing) => added(thing, style),
        Finding::Removed(thing) => plain(format!("remove {}", name(thing))),
        Finding::Renamed { old, new } => plain(format!("rename {old} to {new}")),
        Finding::Moved { thing, to } => moved(thing, to),
        Finding::Replaced { old, new } => replaced(old, new),
        Finding::Set { name, old, new } => plain(assignment(name, old.as_deref(), new)),
        Finding::Edited(action, thing) => plain(edited(*action, thing, style)),
        Finding::Passed {
            argument,
            callee,
            is_new,
        } => {
            let verb = if *is_new { "pass" } else { "stop passing" };
            plain(format!("{verb} {argument} to {callee}"))
        }
        Finding::Guarded(condition, reaction) => guarded(condition, *reaction),
        Finding::Dependencies(changed) => packages::dependencies(changed, style),
        Finding::Released {
            old,
            new,
            has_notes,
            package,
        } => packages::release(
            &packages::Release {
                old: *old,
                new,
                has_notes: *has_notes,
                package: *package,
            },
            style,
        ),
        Finding::Stated(sentence) => sentences::forms(sentence, style),
        Finding::Touched(thing) if thing.noun == Noun::Topic => {
            // `update error handler` needs no `handling` after it.
            let topic = name(thing);
            let names_actor = topic.ends_with("er") || topic.ends_with("ing");
            let noun = if names_actor { "" } else { " handling" };
            plain(format!("update {topic}{noun}"))
        }
        Finding::Touched(thing) => plain(format!("update {}", name(thing))),
    }
}

fn added(thing: &Thing, style: &Style) -> Forms {
    /// A shorter name reads better as it is written.
    const MIN_WORDS: usize = 3;
    let name = things::name(thing);
    let mut forms = match thing.noun {
        // The words of a fix's new names are as often the fault as the cure, so nothing is added.
        Noun::Topic if style.meaning == CommitType::Fix => {
            return vec![("handle", format!("handle {name}"))];
        }
        Noun::Topic => vec![("support", format!("add {name} support"))],
        Noun::Warning => return plain("log a warning".to_owned()),
        _ => Vec::new(),
    };
    forms.push(("plain", format!("add {name}")));
    if let ([symbol], Noun::Function | Noun::Method | Noun::Type) = (&thing.names[..], thing.noun) {
        let spelled = spell_out(symbol);
        let first = spelled.split(' ').next().unwrap_or_default();
        if words(symbol).count() < MIN_WORDS || !is_whole(&spelled) {
            return forms;
        }
        if thing.noun != Noun::Type && is_sure_verb(first) {
            forms.push(("name as order", spelled));
        } else if !grammar::is_verb(first)
            && !first.ends_with("ed")
            && !["is", "has", "should", "with", "new", "to", "on"].contains(&first)
        {
            forms.push(("name as words", format!("add {spelled}")));
        }
    }
    forms
}

fn moved(thing: &Thing, to: &str) -> Forms {
    let name = things::name(thing);
    let last = crate::change::path::name(to);
    match to {
        "" => plain(format!("move {name}")),
        "/" => plain(format!("move {name} to the root")),
        _ if name.len() + to.len() < SHORT_ENOUGH || last == name => {
            plain(format!("move {name} to {to}"))
        }
        _ => plain(format!("move {name} to {last}")),
    }
}

fn replaced(old: &Thing, new: &Thing) -> Forms {
    if old.noun == Noun::Import {
        return plain(format!(
            "import {} instead of {}",
            things::name(new),
            grammar::list(&old.names)
        ));
    }
    let is_symbolic = !new.names.concat().contains(char::is_alphabetic);
    let (old, new) = (things::name(old), things::name(new));
    if is_symbolic {
        return plain(format!("use {new} instead of {old}"));
    }
    plain(format!("replace {old} with {new}"))
}

fn edited(action: Action, thing: &Thing, style: &Style) -> String {
    let name = things::name(thing);
    let (before, after) = match action {
        Action::AlsoCheck => ("also check", ""),
        Action::Await => ("await", ""),
        Action::Call => ("call", ""),
        Action::Catch if name.is_empty() => ("catch errors", ""),
        Action::Catch => ("catch", ""),
        Action::Change if thing.noun == Noun::ReturnType => ("change the", ""),
        Action::Change => ("change", ""),
        Action::Check => ("check", ""),
        Action::Clear => ("clear", ""),
        Action::Close => ("close", ""),
        Action::Correct if thing.noun == Noun::Quotation => ("correct the spelling of", ""),
        // `fix: fix typo` would say it twice.
        Action::Correct if style.meaning == CommitType::Fix => ("correct", ""),
        Action::Correct => ("fix", ""),
        Action::Deprecate => ("deprecate", ""),
        Action::Document => ("document", ""),
        Action::Expand => ("expand", ""),
        Action::Export => ("export", ""),
        Action::Extract => ("extract", ""),
        Action::FallBack => ("fall back to", ""),
        Action::Format => ("format", ""),
        Action::Handle => ("handle", ""),
        Action::Ignore => ("ignore", ""),
        Action::Import => ("import", ""),
        Action::Invert => ("invert the", ""),
        Action::MakeAsync => ("make", "async"),
        Action::MakeExecutable => ("make", "executable"),
        Action::MakeNonExecutable => ("clear the executable bit of", ""),
        Action::MakePrivate => ("make", "private"),
        Action::MakePublic => ("make", "public"),
        Action::Mention => ("mention", ""),
        Action::Reexport => ("re-export", ""),
        Action::Reorder => ("reorder", ""),
        Action::Reword => ("reword", ""),
        Action::Set => ("set", ""),
        Action::Silence => ("silence", ""),
        Action::Simplify => ("simplify", ""),
        Action::Skip => ("skip", ""),
        Action::StopCalling => ("stop calling", ""),
        Action::StopChecking => ("stop checking", ""),
        Action::StopExporting => ("stop exporting", ""),
        Action::StopIgnoring => ("stop ignoring", ""),
        Action::Throw => ("throw", ""),
        Action::Update => ("update", ""),
        Action::Use => ("use", ""),
    };
    format!("{before} {name} {after}")
}

fn guarded(condition: &Condition, reaction: Reaction) -> Forms {
    let handled = |state: &str, name: &str| {
        let verb = if reaction == Reaction::Fails {
            "reject"
        } else {
            "handle"
        };
        plain(format!("{verb} {state} {name}"))
    };
    let when = match condition {
        Condition::Missing(name) => return plain(format!("handle missing {name}")),
        Condition::Empty(name) => return handled("empty", name),
        Condition::Zero(name) => return handled("zero", name),
        Condition::Is(name, true) => format!("when {name}"),
        Condition::Is(name, false) => format!("unless {name}"),
        Condition::Code(code) => format!("when {code}"),
    };
    plain(match (reaction, condition) {
        (Reaction::Fails, _) => format!("fail {when}"),
        (Reaction::Returns, _) => format!("return early {when}"),
        (Reaction::Skips, _) => format!("skip an item {when}"),
        (Reaction::Other, Condition::Code(code)) => format!("handle the case where {code}"),
        (Reaction::Other, Condition::Is(name, _)) => format!("check {name}"),
        (Reaction::Other, _) => return Vec::new(),
    })
}

fn assignment(name: &str, old: Option<&str>, new: &str) -> String {
    let has_word =
        |wanted: &[&str]| words(name).any(|word| wanted.contains(&word.to_lowercase().as_str()));
    let number = |value: &str| value.replace('_', "").parse::<i64>().ok();
    let is_switch = old.is_some()
        && !has_word(&[
            "disable", "disabled", "no", "skip", "enable", "enabled", "is", "has",
        ])
        && !name.contains('.');
    let is_amount = !has_word(&["port", "version", "id", "edition", "code", "year"]);
    let step = match (old.and_then(number), number(new)) {
        (Some(old), Some(new)) if is_amount => old.cmp(&new),
        _ => Ordering::Equal,
    };
    let is_newer = new.contains('.')
        && old.is_some_and(|old| compare_versions(old, new) == Some(Ordering::Less));
    match (new.to_lowercase().as_str(), step) {
        ("true", _) if is_switch => format!("enable {name}"),
        ("false", _) if is_switch => format!("disable {name}"),
        (_, Ordering::Less) => format!("increase {name} to {new}"),
        (_, Ordering::Greater) => format!("reduce {name} to {new}"),
        _ if is_newer => format!("update {name} to {new}"),
        _ => format!("set {name} to {new}"),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_amount_goes_up_or_down_and_a_port_is_only_set() {
        assert_eq!(
            assignment("TIMEOUT", Some("30"), "60"),
            "increase TIMEOUT to 60"
        );
        assert_eq!(
            assignment("offset", Some("-1"), "-2"),
            "reduce offset to -2"
        );
        assert_eq!(assignment("port", Some("80"), "8080"), "set port to 8080");
    }

    #[test]
    fn a_negative_switch_is_not_enabled() {
        assert_eq!(assignment("cache", Some("false"), "true"), "enable cache");
        assert_eq!(
            assignment("no_cache", Some("false"), "true"),
            "set no_cache to true"
        );
    }
}
