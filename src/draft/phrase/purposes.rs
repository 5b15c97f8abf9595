//! Turns a task's title or a branch's name into a description.

use super::grammar::{self, Claim, to_imperative};
use super::sentences::each_clause;
use super::{Forms, Style};
use crate::message::commit_type::CommitType;

/// Faults that a fix keeps from happening.
#[rustfmt::skip]
const PREVENTED: &[&str] = &[
    "crash", "panic", "leak", "deadlock", "race", "hang", "overflow", "bypass", "loss", "injection",
    "corruption", "flicker", "freeze", "collision", "conflict", "disclosure", "traversal", "spam",
    "duplication", "segfault", "drift", "oom", "xss", "condition", "starvation", "recursion",
];
/// Cases that a fix copes with.
#[rustfmt::skip]
pub const HANDLED: &[&str] = &[
    "error", "failure", "exception", "timeout", "empty", "missing", "null", "nil", "invalid",
    "unknown", "malformed", "stale", "undefined", "large", "long", "nested", "duplicate",
];
/// Things that a fix brings or makes better.
#[rustfmt::skip]
const REMEDIES: &[&str] = &[
    "guard", "check", "validation", "support", "fallback", "toggle", "assertion", "retry", "option",
    "flag", "compat", "compatibility", "protection", "warning",
];
const REDUCED: &[&str] = &["allocation", "latency", "overhead", "noise", "churn"];
/// Faults that no verb but `fix` suits.
const FAULTS: &[&str] = &[
    "bug",
    "issue",
    "regression",
    "typo",
    "mismatch",
    "flake",
    "desync",
    "lint",
    "broken",
    "flaky",
    "wrong",
];

/// A title or a branch's name. `place` is a part of the project that stood before its verb.
pub fn purpose(
    text: &str,
    place: Option<&str>,
    form: impl Fn(&str) -> (&'static str, String),
) -> Forms {
    let text = grammar::lower_first_word(text);
    let mut forms = each_clause(&text, |clause| vec![form(clause)]);
    if forms.is_empty() {
        forms.push(form(&text));
    }
    if let Some(place) = place {
        let placed: Forms = forms
            .iter()
            .map(|(form, text)| (*form, format!("{text} in {place}")))
            .collect();
        forms.extend(placed);
    }
    forms
}

pub fn order(text: &str, style: &Style) -> (&'static str, String) {
    let order = to_imperative(text).unwrap_or_else(|| text.to_owned());
    match order.strip_prefix("fix ") {
        // `fix: fix the crash` would say it twice.
        Some(fault) if style.meaning == CommitType::Fix => topic(fault, false, style),
        _ => ("order", order),
    }
}

/// Gives a noun phrase the verb that suits the type.
pub fn topic(noun_phrase: &str, is_new: bool, style: &Style) -> (&'static str, String) {
    let words: Vec<&str> = noun_phrase.split(' ').collect();
    let has = |list: &[&str]| {
        words.iter().any(|word| {
            list.contains(&word.to_lowercase().trim_end_matches('s')) || list.contains(word)
        })
    };
    let denies = words
        .iter()
        .any(|word| ["not", "no", "never", "without", "cannot"].contains(word));
    let is_clause = Claim::parse(noun_phrase).is_some() && words.len() > 3;
    let is_fault = has(PREVENTED) || has(FAULTS);
    let head = words
        .last()
        .copied()
        .unwrap_or_default()
        .trim_end_matches('s');
    let verb = match style.meaning {
        // `uploads are not retried` reports a fault, and any verb before it would say the opposite.
        _ if denies || is_clause => return ("as it is", noun_phrase.to_owned()),
        CommitType::Fix | CommitType::Perf if REDUCED.contains(&head) => "reduce",
        CommitType::Fix if REMEDIES.contains(&head) && is_new => "add",
        CommitType::Fix
            if REMEDIES.contains(&head) || has(&["detection", "handling", "recovery"]) =>
        {
            "improve"
        }
        CommitType::Fix if PREVENTED.contains(&head) || words[0] == "double" => "prevent",
        CommitType::Fix if is_fault => "resolve",
        CommitType::Fix
            if has(HANDLED) && (HANDLED.contains(&words[0]) || HANDLED.contains(&head)) =>
        {
            "handle"
        }
        CommitType::Fix => "correct",
        _ if is_fault => "fix",
        CommitType::Feat if has(&["improvement", "enhancement", "update", "cleanup", "better"]) => {
            return ("as it is", noun_phrase.to_owned());
        }
        CommitType::Feat => "add",
        CommitType::Docs
            if has(&[
                "doc",
                "readme",
                "guide",
                "documentation",
                "translation",
                "changelog",
            ]) =>
        {
            "update"
        }
        CommitType::Docs => "document",
        CommitType::Test if has(&["test", "coverage"]) => "add",
        CommitType::Test => "cover",
        CommitType::Perf => "optimize",
        CommitType::Refactor => "rework",
        _ => "update",
    };
    (verb, format!("{verb} {noun_phrase}"))
}
