//! Turns a task's title or a branch's name into a description.

use super::grammar::{self, Claim, to_imperative};
use super::sentences::each_clause;
use super::{Forms, SHORT_ENOUGH, Style};
use crate::message::commit_type::CommitType;

/// Faults that a fix keeps from happening.
#[rustfmt::skip]
const PREVENTED: &[&str] = &[
    "crash", "panic", "leak", "deadlock", "race", "hang", "overflow", "bypass", "loss", "injection",
    "corruption", "flicker", "freeze", "collision", "conflict", "disclosure", "traversal", "spam",
    "duplication", "segfault", "drift", "oom", "xss", "ssrf", "condition", "starvation", "recursion",
];
/// Cases that a fix copes with.
#[rustfmt::skip]
pub const HANDLED: &[&str] = &[
    "error", "failure", "exception", "timeout", "empty", "missing", "null", "nil", "invalid",
    "unknown", "malformed", "stale", "undefined", "large", "long", "nested", "duplicate",
];
const HANDLED_NOUNS: &[&str] = &["error", "failure", "exception", "timeout"];
/// Things that a fix brings or makes better.
#[rustfmt::skip]
const REMEDIES: &[&str] = &[
    "guard", "check", "validation", "support", "fallback", "toggle", "assertion", "retry", "option",
    "flag", "compat", "compatibility", "protection", "warning",
];
const REDUCED: &[&str] = &["allocation", "latency", "overhead", "noise", "churn"];
/// Faults that no verb but `fix` suits.
#[rustfmt::skip]
const FAULTS: &[&str] = &[
    "regression", "typo", "mismatch", "flake", "desync", "broken", "flaky", "wrong",
];
/// Faults only where they end the phrase: `login issue`, but `issue template`.
const CLOSING_FAULTS: &[&str] = &["bug", "issue", "lint"];

/// Nouns for the work itself, each with its verb: `parser-cleanup` gives `clean up parser`.
#[rustfmt::skip]
const KINDS_OF_WORK: &[(&str, &str)] = &[
    ("bump", "bump"), ("cleanup", "clean up"), ("consolidation", "consolidate"),
    ("enhancement", "enhance"), ("hardening", "harden"), ("improvement", "improve"),
    ("optimization", "optimize"), ("overhaul", "overhaul"), ("parallelization", "parallelize"),
    ("polish", "polish"), ("redesign", "redesign"), ("refactor", "refactor"),
    ("refactoring", "refactor"), ("rework", "rework"), ("rewrite", "rewrite"),
    ("simplification", "simplify"), ("speedup", "speed up"), ("tweak", "tweak"),
];
/// Nouns that name the work only on a change that mends or tidies: a feature may be `item removal`.
#[rustfmt::skip]
const KINDS_OF_UPKEEP: &[(&str, &str)] = &[
    ("migration", "migrate"), ("removal", "remove"), ("rename", "rename"), ("update", "update"),
    ("upgrade", "upgrade"),
];
/// Nouns for what a fix that mostly adds code makes the program do.
#[rustfmt::skip]
const NEW_BEHAVIOURS: &[(&str, &str)] = &[
    ("caching", "cache"), ("dedup", "deduplicate"), ("deduplication", "deduplicate"),
    ("detection", "detect"), ("escaping", "escape"), ("handling", "handle"),
    ("isolation", "isolate"), ("normalization", "normalize"), ("persistence", "persist"),
    ("preservation", "preserve"), ("redaction", "redact"), ("sanitization", "sanitize"),
    ("support", "support"), ("validation", "validate"),
];
/// Comparatives that open a name, each with its verb.
#[rustfmt::skip]
const COMPARATIVES: &[(&str, &str)] = &[
    ("better", "improve"), ("clearer", "clarify"), ("faster", "speed up"), ("fewer", "reduce"),
    ("improved", "improve"), ("simpler", "simplify"), ("smaller", "shrink"),
];
/// Qualities that close a name: `hints-optional` gives `make hints optional`.
const QUALITIES: &[&str] = &[
    "optional",
    "configurable",
    "idempotent",
    "atomic",
    "deterministic",
    "required",
];
/// Things that a page is, and that are added or updated rather than documented.
#[rustfmt::skip]
const DOCUMENTS: &[&str] = &[
    "badge", "changelog", "doc", "documentation", "example", "faq", "guide", "link", "page",
    "readme", "section", "translation", "tutorial",
];
/// Words that no plain noun phrase has: denials, reports of a fault, and pronouns.
#[rustfmt::skip]
const SENTENCE_WORDS: &[&str] = &[
    "not", "no", "never", "without", "cannot", "cant", "can't", "wont", "won't", "isnt", "isn't",
    "fail", "fails", "I", "we", "you",
];
/// Small words of other languages, whose phrases take no English verb.
#[rustfmt::skip]
const FOREIGN_WORDS: &[&str] = &[
    "de", "del", "der", "des", "du", "el", "et", "fuer", "la", "las", "les", "los", "para", "pour", "und",
];
/// Of fewer words than this, one that ends in `s` is a plural and not the verb of a clause.
const MIN_CLAUSE_WORDS: usize = 4;

/// A description of more bytes than this leaves no room for a type and a scope.
const LONG: usize = 60;
/// A long text can be cut before one of these words, and still be true.
const CUTS: &[&str] = &[
    "after", "by", "during", "for", "from", "in", "on", "that", "when", "with",
];
/// Verbs that take a fault as their object.
#[rustfmt::skip]
const CURING_VERBS: &[&str] = &[
    "avoid", "catch", "correct", "cover", "detect", "eliminate", "fix", "guard", "handle", "ignore",
    "log", "prevent", "reduce", "remove", "repair", "report", "resolve", "stop", "suppress",
    "tolerate",
];
/// Faults that no order asks for.
const MISHAPS: &[&str] = &[
    "bug",
    "crash",
    "deadlock",
    "hang",
    "leak",
    "panic",
    "regression",
];

/// Whether words that start with a verb only name a fault, as `rebuild dialog crash` does.
pub fn is_fault_report(words: &[String]) -> bool {
    let [verb, .., last] = words else {
        return false;
    };
    let has_link = words.iter().any(|word| grammar::is_link(word));
    MISHAPS.contains(&last.as_str()) && !has_link && !CURING_VERBS.contains(&verb.as_str())
}

/// The forms of a title or a branch's name, and of its first clause if it is long.
pub fn purpose(text: &str, forms_of: impl Fn(&str) -> Forms) -> Forms {
    let text = grammar::lower_first_word(text);
    let forms = each_clause(&text, &forms_of);
    if forms.iter().any(|(_, text)| text.len() <= LONG) {
        return forms;
    }
    let whole = if forms.is_empty() {
        forms_of(&text)
    } else {
        forms
    };
    let shortened = start_of(&text).map(forms_of).unwrap_or_default();
    [whole, shortened].concat()
}

/// The longest start of a long text that fits any line, and that ends before a word such as `when`.
fn start_of(text: &str) -> Option<&str> {
    if text.len() <= LONG {
        return None;
    }
    let ends = text.match_indices(' ').map(|(at, _)| at);
    let mut ends = ends
        .filter(|end| (LONG / 3..=SHORT_ENOUGH).contains(end))
        .rev();
    let is_before_link = |end: &usize| {
        let next = text[end + 1..].split(' ').next().unwrap_or_default();
        CUTS.contains(&next) && grammar::is_whole(&text[..*end])
    };
    ends.find(is_before_link).map(|end| &text[..end])
}

pub fn order(text: &str, style: &Style) -> Forms {
    let order = to_imperative(text).unwrap_or_else(|| text.to_owned());
    match order.strip_prefix("fix ") {
        // `fix: fix the crash` would say it twice.
        Some(fault) if style.meaning == CommitType::Fix => topic(fault, false, style.meaning),
        _ => vec![("order", order)],
    }
}

/// `fix(telegram): correct OAuth links` need not name Telegram again.
pub fn without_scope<'a>(noun_phrase: &'a str, scope: &str) -> &'a str {
    match noun_phrase.split_once(' ') {
        Some((first, rest)) if first.eq_ignore_ascii_case(scope) && stands_alone(rest) => rest,
        _ => noun_phrase,
    }
}

fn stands_alone(words: &str) -> bool {
    words
        .split_once(' ')
        .is_some_and(|(first, _)| !grammar::is_link(first) && !grammar::is_conjugated(first))
}

/// Gives a noun phrase a verb. `is_new` says that the change mostly adds lines.
pub fn topic(noun_phrase: &str, is_new: bool, kind: CommitType) -> Forms {
    let phrase = NounPhrase(noun_phrase.split(' ').collect());
    // `uploads are not retried` reports a fault, and any verb before it would say the opposite.
    if phrase.is_sentence() {
        return vec![("as it is", noun_phrase.to_owned())];
    }
    if let Some(order) = phrase.with_own_verb(kind) {
        return vec![("with its own verb", order)];
    }
    let verb = match kind {
        CommitType::Fix => phrase.verb_of_fix(is_new),
        _ => phrase.verb_of(kind, is_new),
    };
    let mut forms = vec![(verb, format!("{verb} {noun_phrase}"))];
    if kind == CommitType::Fix && is_new {
        forms.extend(
            phrase
                .with_head_as_verb(NEW_BEHAVIOURS)
                .map(|order| ("noun as verb", order)),
        );
    }
    forms
}

/// Its words; there is at least one.
struct NounPhrase<'a>(Vec<&'a str>);

fn singular(word: &str) -> String {
    let word = word.to_lowercase();
    match word.strip_suffix('s') {
        Some(rest) if !rest.ends_with('s') => rest.to_owned(),
        _ => word,
    }
}

fn verb_for(word: &str, verbs: &[(&str, &'static str)]) -> Option<&'static str> {
    let found = verbs.iter().find(|(noun, _)| *noun == singular(word));
    found.map(|(_, verb)| *verb)
}

impl NounPhrase<'_> {
    fn has(&self, list: &[&str]) -> bool {
        self.0
            .iter()
            .any(|word| list.contains(&singular(word).as_str()))
    }

    fn starts_with(&self, list: &[&str]) -> bool {
        list.contains(&singular(self.0[0]).as_str())
    }

    /// The last word says what the thing is.
    fn ends_with(&self, list: &[&str]) -> bool {
        list.contains(&singular(self.0[self.0.len() - 1]).as_str())
    }

    /// `empty rows` and `parse errors` are cases to cope with, while an `error page` is a thing.
    fn is_special_case(&self) -> bool {
        self.ends_with(HANDLED) || (self.starts_with(HANDLED) && !self.starts_with(HANDLED_NOUNS))
    }

    /// Whether the words are more than an English noun phrase, and so have to stay as they are.
    fn is_sentence(&self) -> bool {
        let words = &self.0;
        let is_clause = words.len() >= MIN_CLAUSE_WORDS && Claim::parse(&words.join(" ")).is_some();
        // In `survive a flaky network`, the article shows that the first word is a verb.
        let has_unknown_verb = words
            .get(1)
            .is_some_and(|word| ["a", "an", "the"].contains(word));
        let is_mark = |word: &&str| {
            grammar::is_auxiliary(word) || SENTENCE_WORDS.contains(word) || !word.is_ascii()
        };
        let is_foreign = words[1..].iter().any(|word| FOREIGN_WORDS.contains(word));
        is_clause || has_unknown_verb || is_foreign || words.iter().any(is_mark)
    }

    fn names_fault(&self) -> bool {
        self.has(FAULTS) || self.ends_with(CLOSING_FAULTS)
    }

    fn with_head_as_verb(&self, verbs: &[(&str, &'static str)]) -> Option<String> {
        let (head, rest) = self.0.split_last()?;
        let object = rest.join(" ");
        let has_whole_object = grammar::is_whole(&object) && !rest.contains(&"and");
        let verb = verb_for(head, verbs)?;
        has_whole_object.then(|| format!("{verb} {object}"))
    }

    /// The order that the phrase holds already, in a noun or an adjective.
    fn with_own_verb(&self, kind: CommitType) -> Option<String> {
        let [first, _, ..] = self.0[..] else {
            return None;
        };
        if let Some(verb) = verb_for(first, COMPARATIVES) {
            return Some(format!("{verb} {}", self.0[1..].join(" ")));
        }
        if self.ends_with(QUALITIES) {
            return Some(format!("make {}", self.0.join(" ")));
        }
        // In a fix, `cache cleanup` and `profile update` are what is mended.
        match kind {
            CommitType::Fix if !self.ends_with(&["hardening", "improvement", "tweak"]) => None,
            CommitType::Feat if self.ends_with(&["cleanup", "rewrite"]) => None,
            CommitType::Fix | CommitType::Feat => self.with_head_as_verb(KINDS_OF_WORK),
            _ => self
                .with_head_as_verb(KINDS_OF_WORK)
                .or_else(|| self.with_head_as_verb(KINDS_OF_UPKEEP)),
        }
    }

    fn verb_of_fix(&self, is_new: bool) -> &'static str {
        if self.ends_with(REDUCED) {
            "reduce"
        } else if self.ends_with(REMEDIES) && is_new {
            "add"
        } else if self.ends_with(REMEDIES) || self.has(&["detection", "handling", "recovery"]) {
            "improve"
        } else if self.ends_with(PREVENTED) || self.starts_with(&["double"]) {
            "prevent"
        } else if self.has(PREVENTED) || self.names_fault() {
            "resolve"
        } else if self.is_special_case() {
            "handle"
        } else {
            "correct"
        }
    }

    fn verb_of(&self, kind: CommitType, is_new: bool) -> &'static str {
        match kind {
            CommitType::Perf if self.ends_with(REDUCED) => "reduce",
            _ if self.ends_with(&["noise"]) => "reduce",
            // A feature may well be `dependency injection` or `typo detection`.
            CommitType::Feat => "add",
            _ if self.names_fault() || self.ends_with(PREVENTED) => "fix",

            CommitType::Docs if !self.has(DOCUMENTS) => "document",
            CommitType::Test if !self.has(&["test", "coverage"]) => "cover",
            CommitType::Perf => "optimize",
            CommitType::Refactor => "rework",
            _ if is_new => "add",
            _ => "update",
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn first_form(noun_phrase: &str, kind: CommitType) -> String {
        topic(noun_phrase, false, kind).remove(0).1
    }

    #[test]
    fn a_fault_is_prevented_and_a_special_case_is_handled() {
        assert_eq!(
            first_form("data loss", CommitType::Fix),
            "prevent data loss"
        );
        assert_eq!(
            first_form("empty rows", CommitType::Fix),
            "handle empty rows"
        );
    }

    #[test]
    fn a_noun_for_the_work_becomes_the_verb() {
        assert_eq!(
            first_form("parser cleanup", CommitType::Refactor),
            "clean up parser"
        );
        assert_eq!(
            first_form("latency optimizations", CommitType::Perf),
            "optimize latency"
        );
        assert_eq!(
            first_form("better errors", CommitType::Feat),
            "improve errors"
        );
        assert_eq!(
            first_form("hints optional", CommitType::Fix),
            "make hints optional"
        );
    }

    #[test]
    fn the_same_noun_stays_where_it_is_what_the_program_does() {
        assert_eq!(
            first_form("item removal", CommitType::Feat),
            "add item removal"
        );
        assert_eq!(
            first_form("cache cleanup", CommitType::Fix),
            "correct cache cleanup"
        );
    }

    #[test]
    fn a_fault_is_fixed_and_never_added() {
        assert_eq!(
            first_form("typos in faq", CommitType::Docs),
            "fix typos in faq"
        );
        assert_eq!(
            first_form("issue template", CommitType::Chore),
            "update issue template"
        );
    }

    #[test]
    fn nobody_orders_a_crash() {
        let reports =
            |name: &str| is_fault_report(&name.split('-').map(String::from).collect::<Vec<_>>());
        assert!(reports("rebuild-dialog-crash"));
        assert!(!reports("avoid-dialog-crash") && !reports("restart-on-crash"));
    }

    #[test]
    fn the_scope_is_not_said_twice() {
        assert_eq!(
            without_scope("Telegram link previews", "telegram"),
            "link previews"
        );
        assert_eq!(
            without_scope("telegram links", "telegram"),
            "telegram links"
        );
        assert_eq!(without_scope("cache is stale", "cache"), "cache is stale");
    }

    #[test]
    fn a_sentence_or_another_language_gets_no_verb() {
        for text in [
            "uploads are slow",
            "survive a flaky network",
            "erro de login",
            "исправить вход",
        ] {
            assert_eq!(first_form(text, CommitType::Fix), text);
        }
    }

    #[test]
    fn a_long_text_is_cut_before_a_linking_word() {
        let text = "retry dropped uploads of large files when the proxy closes an idle connection";
        assert_eq!(start_of(text), Some("retry dropped uploads of large files"));
    }

    #[test]
    fn a_denial_gets_no_verb() {
        assert_eq!(
            first_form("button not shown", CommitType::Fix),
            "button not shown"
        );
    }
}
