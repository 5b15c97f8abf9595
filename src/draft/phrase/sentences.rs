//! Turns what the author wrote, such as a test's name or a branch's, into a description.

use super::grammar::{
    self, Claim, clauses, is_auxiliary, is_sure_verb, is_verb, is_whole, to_imperative,
};
use super::purposes::{HANDLED, order, purpose, topic, without_scope};
use super::{Forms, SHORT_ENOUGH, Style};
use crate::draft::finding::{Sentence, SentenceKind};
use crate::draft::text::{spell_out, without_markup};
use crate::message::commit_type::CommitType;

/// Words that judge a result without saying what it is.
const JUDGEMENTS: &[&str] = &[
    "correct",
    "correctly",
    "expected",
    "success",
    "successfully",
    "ok",
    "valid",
    "basic",
    "properly",
];
/// A name that judges its result needs this many words to say what that result is.
const MIN_JUDGING_WORDS: usize = 6;
/// A longer run of nouns before the verb is a label, and reads badly as a subject.
const MAX_SUBJECT_WORDS: usize = 5;
/// An auxiliary within this many words after the first shows that the first is a noun.
const AUXILIARY_REACH: usize = 3;

pub fn forms(sentence: &Sentence, style: &Style) -> Forms {
    let text = sentence.text.as_str();
    let subject = sentence.subject.as_deref();
    let mut forms = match sentence.kind {
        SentenceKind::Imperative => purpose(text, |clause| order(clause, style)),
        SentenceKind::Topic | SentenceKind::NewTopic => {
            let is_new = sentence.kind == SentenceKind::NewTopic;
            purpose(text, |clause| {
                topic(without_scope(clause, style.scope), is_new, style.meaning)
            })
        }
        SentenceKind::Behaviour => each_clause(text, |name| behaviour(name, subject, style)),
        SentenceKind::TestName => each_clause(text, |name| test_name(name, subject)),
        SentenceKind::Comment => comment(text, subject),
        SentenceKind::Entry => each_clause(&entry_text(text), |clause| {
            entry(clause, subject.unwrap_or_default())
        }),
        SentenceKind::QuotedEntry => each_clause(&entry_text(text), |clause| {
            vec![("plain", format!("add changelog entry \"{clause}\""))]
        }),
        SentenceKind::Note => note(text),
        SentenceKind::Routine => vec![("plain", grammar::lower_first_word(text))],
        SentenceKind::Error => message("fail", text),
        SentenceKind::Warning => message("warn", text),
    };
    let long = forms.iter().filter(|(_, text)| text.len() > SHORT_ENOUGH);
    let terse: Forms = long
        .map(|(form, text)| (*form, grammar::without_articles(text)))
        .collect();
    forms.extend(terse);
    forms
}

/// The forms of a sentence, and of its shorter starts only as long as it may not fit.
pub fn each_clause(text: &str, forms_of: impl Fn(&str) -> Forms) -> Forms {
    let mut forms = Vec::new();
    for clause in clauses(text) {
        forms.extend(forms_of(clause));
        if clause.len() <= SHORT_ENOUGH {
            break;
        }
    }
    forms
}

fn word_count(text: &str) -> usize {
    text.split(' ').count()
}

/// What a new test says that the changed code now does.
fn behaviour(name: &str, subject: Option<&str>, style: &Style) -> Forms {
    const MIN_WORDS: usize = 3;
    let verb = if style.meaning == CommitType::Feat {
        "support"
    } else {
        "handle"
    };
    let name = name.trim_start_matches("it ").trim_start_matches("can ");
    let is_judgement = name.split(' ').any(|word| JUDGEMENTS.contains(&word));
    if word_count(name) + usize::from(subject.is_some()) < MIN_WORDS
        || (is_judgement && word_count(name) < MIN_JUDGING_WORDS)
    {
        return Vec::new();
    }
    let in_subject = |form, text: &str, subject: &str| (form, format!("{text} in {subject}"));
    let Some(claim) = Claim::parse(name) else {
        let first = name.split(' ').next().unwrap_or_default();
        let is_imperative =
            is_sure_verb(first) || (is_verb(first) && name.contains(" the ")) || first == "do";
        let thing = name.trim_start_matches("with ");
        let is_thing = !is_verb(first)
            && word_count(thing) >= 2
            && !thing.split(' ').any(|word| {
                grammar::from_third_person(word).is_some() && !thing.ends_with(word)
                    || is_auxiliary(word)
                    || ["when", "if", "not", "no", "error", "errors", "a"].contains(&word)
            });
        let form = match to_imperative(name) {
            Some(order) if is_imperative => ("bare order", order),
            _ if is_thing && thing.split(' ').any(|word| HANDLED.contains(&word)) => {
                ("special case", format!("{verb} {thing}"))
            }
            _ if is_thing => ("case", format!("{verb} {thing}")),
            _ => return Vec::new(),
        };
        let placed = subject.map(|subject| in_subject(form.0, &form.1, subject));
        return if word_count(thing) < MIN_WORDS {
            placed.into_iter().collect()
        } else {
            placed.into_iter().chain([form]).collect()
        };
    };
    if let Some(thing) = ["works with ", "works for "]
        .iter()
        .find_map(|start| claim.predicate.strip_prefix(start))
    {
        return vec![("case", format!("{verb} {thing}"))];
    }
    let own_subject = Some(claim.subject.as_str()).filter(|subject| !subject.is_empty());
    let mut forms = Vec::new();
    if let Some(order) = to_imperative(&claim.predicate) {
        let is_telling = word_count(&order) >= MIN_WORDS && !order.starts_with("work ");
        match own_subject {
            None if is_telling => forms.push(("order", order.clone())),
            Some(_) if is_telling && word_count(&order) > MIN_WORDS => {
                forms.push(("order without subject", order.clone()))
            }
            _ => {}
        }
        match (own_subject, subject) {
            (None, Some(subject)) => forms.push(in_subject("order in function", &order, subject)),
            (Some(own), _)
                if word_count(own) < MIN_WORDS && !own.split(' ').any(is_verb) && is_telling =>
            {
                forms.push(in_subject("order in subject", &order, own))
            }
            _ => {}
        }
    }
    if let Some(subject) = own_subject
        .or(subject)
        .filter(|subject| word_count(subject) <= MAX_SUBJECT_WORDS)
    {
        forms.push(("ensure", format!("ensure {subject} {}", claim.predicate)));
    }
    forms
}

fn test_name(name: &str, subject: Option<&str>) -> Forms {
    match Claim::parse(name) {
        Some(claim) => {
            let subject = if claim.subject.is_empty() {
                subject.unwrap_or("it")
            } else {
                &claim.subject
            };
            vec![("claim", format!("check that {subject} {}", claim.predicate))]
        }
        None if word_count(name) > 1 && !name.split(' ').next().is_some_and(is_verb) => {
            vec![("case", format!("add test for {name}"))]
        }
        None => Vec::new(),
    }
}

/// A comment that gives an order, or that says what the symbol under it does.
fn comment(text: &str, symbol: Option<&str>) -> Forms {
    const MIN_WORDS: usize = 4;
    let mut text = text.trim_start_matches(|c: char| !c.is_alphabetic());
    for start in symbol.into_iter().chain([
        "We need to",
        "we need to",
        "We must",
        "We",
        "we",
        "NOTE:",
        "Note:",
    ]) {
        text = text
            .strip_prefix(start)
            .and_then(|rest| rest.strip_prefix(' '))
            .unwrap_or(text);
    }
    let first = text.split(' ').next().unwrap_or_default().to_lowercase();
    let describes_result = ["returns", "return", "reports", "gets", "get", "checks"]
        .contains(&first.as_str())
        && symbol.is_some();
    if first.ends_with("ed") && !is_verb(&first) || describes_result {
        return Vec::new();
    }
    each_clause(text, |clause| {
        let has_own_verb = clause
            .split(' ')
            .skip(1)
            .take(AUXILIARY_REACH)
            .any(is_auxiliary);
        let order =
            to_imperative(clause).filter(|order| word_count(order) >= MIN_WORDS && !has_own_verb);
        order.map(|order| ("order", order)).into_iter().collect()
    })
}

/// A changelog entry without its markup, and without a label such as `parser:` before it.
fn entry_text(markdown: &str) -> String {
    let text = without_markup(markdown);
    let after_title = markdown
        .strip_prefix("**")
        .and_then(|rest| rest.split_once("**"));
    match (after_title, text.split_once(": ")) {
        (Some((title, _)), _) if word_count(title) > 2 => without_markup(title),
        (_, Some((label, rest))) if !label.contains(' ') => rest.to_owned(),
        _ => text,
    }
}

/// An entry with no verb of its own takes that of its section, unless it is a sentence.
fn entry(clause: &str, section: &str) -> Forms {
    if let Some(order) = to_imperative(clause) {
        return vec![("order", order)];
    }
    let clause = grammar::lower_first_word(clause);
    if let Some((subject, rest)) = clause
        .split_once(" now ")
        .filter(|(subject, _)| !subject.ends_with(" is") && !subject.ends_with(" are"))
    {
        return to_imperative(rest)
            .map(|order| ("make", format!("make {subject} {order}")))
            .into_iter()
            .collect();
    }
    let is_sentence = clause.contains(" no longer ") || clause.split(' ').any(is_auxiliary);
    match to_imperative(&format!("{} it", section.to_lowercase())) {
        Some(order) if !is_sentence => vec![(
            "under its heading",
            order.replace(" it", &format!(" {clause}")),
        )],
        _ => vec![("as it is", clause)],
    }
}

fn note(markdown: &str) -> Forms {
    const STATES: [&str; 4] = ["requires", "needs", "supports", "cannot"];
    const POINTERS: [&str; 9] = [
        "This", "It", "These", "If", "When", "For", "To", "In", "There",
    ];
    let text = without_markup(markdown);
    let text = text
        .trim_start_matches("Note: ")
        .trim_start_matches("Note that ");
    each_clause(text, |clause| {
        let mut words = clause.split(' ');
        let points_elsewhere = words.next().is_some_and(|first| {
            POINTERS.contains(&first) || first.starts_with(char::is_lowercase)
        });
        if points_elsewhere || !words.any(|word| is_auxiliary(word) || STATES.contains(&word)) {
            return Vec::new();
        }
        vec![(
            "plain",
            format!("note that {}", grammar::lower_first_word(clause)),
        )]
    })
}

/// An error's or a warning's text, if it says what is wrong in a whole clause.
fn message(verb: &str, text: &str) -> Forms {
    let Some(clause) = clauses(text)
        .pop()
        .filter(|clause| !clause.contains(['%', '{', '$', '\\']) && is_whole(clause))
    else {
        return Vec::new();
    };
    let clause = grammar::lower_first_word(clause);
    let Some((subject, rest)) = [" is ", " are "]
        .iter()
        .find_map(|verb| clause.split_once(verb))
    else {
        let thing = clause
            .strip_suffix(" cannot be empty")
            .or(clause.strip_suffix(" must not be empty"));
        return thing
            .map(|thing| ("reject", format!("reject empty {}", spell_out(thing))))
            .into_iter()
            .collect();
    };
    match rest {
        "required" if verb == "fail" => vec![("require", format!("require {subject}"))],
        _ if rest.starts_with("required")
            || rest.starts_with("not allowed")
            || rest.starts_with("only") =>
        {
            Vec::new()
        }
        _ => vec![("when", format!("{verb} when {clause}"))],
    }
}
