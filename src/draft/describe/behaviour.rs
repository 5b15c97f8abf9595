//! Takes the description from what the author wrote about the change: a new test's name, or a comment.

use std::collections::HashSet;

use super::english::{
    also_terse, clauses, from_third_person, imperative, is_verb, plural, third_person,
};
use super::{Brief, Offers, files, is_vague, placed};
use crate::change::{Class, listed};
use crate::draft::facts::{Case, Line};
use crate::draft::text::{distinct, list, sole, spell_out, words};

/// Describes a change that only touches tests.
pub fn tests(brief: &Brief) -> Offers {
    let facts = brief.facts;
    let Some(main) = brief
        .focus
        .first()
        .filter(|main| main.class == Class::Test || facts.only == Some(Class::Test))
    else {
        return Vec::new();
    };
    let (verb, cases) = match (&facts.new_cases[..], &facts.removed_cases[..]) {
        ([], []) => return Vec::new(),
        (new, old) if new.len() > old.len() && old.len() <= new.len() / 3 => ("add", new),
        // Where other lines arrive as tests go, those were merged or rewritten.
        ([], old) if 5 * main.added <= main.deleted => ("remove", old),
        _ => return Vec::new(),
    };
    let subject = Some(files::tested(cases[0].line.file)).filter(|name| !name.is_empty());
    let noun = plural("test", cases.len());
    let mut offers = Vec::new();
    if let [case] = cases {
        for name in clauses(&case.name).into_iter().chain([case.name.as_str()]) {
            offers.push(match claim(name, subject.unwrap_or("it")) {
                Some(claim) if verb == "add" => format!("check that {claim}"),
                Some(_) => format!("remove test \"{name}\""),
                None => format!("{verb} test for {name}"),
            });
        }
    } else if let Some(shared) = shared_words(cases, subject.unwrap_or("")) {
        offers.push(format!("{verb} tests for {shared}"));
    } else if cases.len() == 2 && cases.iter().all(|case| claim(&case.name, "").is_none()) {
        offers.push(format!(
            "{verb} tests for {}",
            list(cases.iter().map(|case| &case.name))
        ));
    }
    let is_one_file = sole(cases.iter().map(|case| &case.line.file.path)).is_some();
    offers.extend(
        subject
            .filter(|_| is_one_file)
            .map(|subject| format!("{verb} {noun} for {subject}")),
    );
    offers.extend(
        (main.class == Class::Src).then(|| format!("{verb} {noun} in {}", files::label(main))),
    );
    offers
}

/// The longest run of words that most of the names share, if it names a thing.
fn shared_words(cases: &[Case], subject: &str) -> Option<String> {
    let names: Vec<Vec<&str>> = cases
        .iter()
        .take(30)
        .map(|case| case.name.split(' ').take(20).collect())
        .collect();
    let is_thing = |run: &&[&str]| {
        let is_filler = |word: &&str| {
            is_finite(word)
                || listed(
                    "a an the it with when without if for on to in and not no be of from expect correct result",
                    word,
                )
        };
        !run.iter().any(is_filler)
            && (run.len() > 1 || (run[0].len() > 5 && !is_verb(run[0])))
            && run.join(" ") != spell_out(subject)
    };
    let is_shared = |run: &&[&str]| {
        4 * names
            .iter()
            .filter(|name| name.windows(run.len()).any(|other| other == *run))
            .count()
            >= 3 * names.len()
    };
    (1..=4)
        .rev()
        .find_map(|length| names[0].windows(length).filter(is_thing).find(is_shared))
        .map(|run| run.join(" "))
}

fn is_finite(word: &str) -> bool {
    listed("should is are does doesn't has can cannot works must", word)
        || (from_third_person(word).is_some()
            && !listed(
                "imports exports updates changes lists maps logs blocks filters builds outputs limits",
                word,
            ))
}

/// A name that says what is so, as a clause with a subject.
fn claim(name: &str, subject: &str) -> Option<String> {
    let words: Vec<&str> = name.trim_start_matches("it ").split(' ').collect();
    let at = words
        .iter()
        .position(|word| is_finite(&word.to_lowercase()))?;
    // In `fails when the list is empty`, the verb that was found is not the main one.
    if words[..at].iter().any(|word| {
        listed(
            "when if that where while with before after from until",
            word,
        )
    }) {
        return None;
    }
    let subject = if at == 0 {
        subject.to_owned()
    } else {
        words[..at].join(" ")
    };
    let is_plural = at > 0 && subject.ends_with('s') && !subject.ends_with("ss");
    let predicate = match (words[at].to_lowercase().as_str(), &words[at + 1..]) {
        ("should", ["not", "be", rest @ ..]) => {
            format!(
                "{} not {}",
                if is_plural { "are" } else { "is" },
                rest.join(" ")
            )
        }
        ("should", ["be", rest @ ..]) if is_plural => format!("are {}", rest.join(" ")),
        ("should", ["not", rest @ ..]) if is_plural => format!("do not {}", rest.join(" ")),
        ("should", rest) if is_plural => rest.join(" "),
        ("should", [adverb, verb, rest @ ..])
            if adverb.ends_with("ly") && !is_verb(adverb)
                || listed("still always also", adverb) =>
        {
            format!("{adverb} {} {}", third_person(verb), rest.join(" "))
        }
        ("should", [verb, rest @ ..]) => format!("{} {}", third_person(verb), rest.join(" ")),
        (verb, rest) => format!("{verb} {}", rest.join(" ")),
    };
    Some(format!("{subject} {predicate}"))
}

/// What a new test says that the changed code now does.
pub fn stated(brief: &Brief) -> Offers {
    let facts = brief.facts;
    let is_behaviour = matches!(brief.meaning, "fix" | "feat" | "perf")
        && brief.is_about(Class::Src)
        && facts.only != Some(Class::Test);
    if !is_behaviour || facts.removed_cases.len() >= facts.new_cases.len() {
        return Vec::new();
    }
    let source = facts
        .added
        .iter()
        .filter(|line| !line.within.is_test && line.file.class == Class::Src);
    let mut written: HashSet<String> = source.take(400).flat_map(|line| roots(line.text)).collect();
    if facts.new_cases.len() == 2 {
        // Words that the old code had too cannot tell the new behaviour from the old.
        for root in brief
            .deleted
            .iter()
            .take(400)
            .flat_map(|line| roots(line.text))
        {
            written.remove(&root);
        }
    }
    let support = |case: &Case| {
        distinct(roots(&case.name))
            .iter()
            .filter(|root| written.contains(*root))
            .count()
    };
    // Among several, some tests only guard what already worked; the new code's words point to the one that did not.
    let mut cases: Vec<&Case> = facts
        .new_cases
        .iter()
        .take(50)
        .filter(|case| !is_guard(case))
        .collect();
    let opening = |case: &&Case| case.name.split(' ').take(5).collect::<Vec<_>>().join(" ");
    let say_the_same =
        cases.len() > 1 && cases[0].is_prose && sole(cases.iter().map(opening)).is_some();
    let least = match if say_the_same { 1 } else { cases.len() } {
        // Where old assertions had to change, they hold the new behaviour.
        1 => usize::from(facts.deleted.iter().any(is_assertion)),
        2 => 1,
        _ => 2,
    };

    cases.retain(|case| support(case) >= least);
    cases.sort_by_key(|case| std::cmp::Reverse(support(case)));
    let verb = if brief.meaning == "feat" {
        "support"
    } else {
        "handle"
    };
    let orders = |case: &&Case| {
        let orders = clauses(&case.name)
            .into_iter()
            .filter_map(|name| as_order(name, case.is_prose, verb));
        about_site(brief, case, verb)
            .into_iter()
            .chain(orders)
            .collect::<Vec<_>>()
    };
    cases
        .iter()
        .take(2)
        .flat_map(orders)
        .flat_map(also_terse)
        .collect()
}

fn is_assertion(line: &Line) -> bool {
    line.within.is_test
        && words(line.text).any(|word| listed("assert expect require", &word.to_lowercase()))
}

/// Whether a test's name says that it holds on to what already worked.
fn is_guard(case: &Case) -> bool {
    let name = case.name.to_lowercase();
    let marks = "still unchanged unaffected existing remain remains continue continues backward backwards usual normally";
    words(&name).any(|word| listed(marks, word))
        || [
            "no regression",
            "work fine",
            "as before",
            "not affect",
            "not change",
            "not break",
        ]
        .iter()
        .any(|mark| name.contains(mark))
}

/// `TestExecEmptyCommand`, beside a change to `Exec`, names the function and then the case.
fn about_site(brief: &Brief, case: &Case, verb: &str) -> Offers {
    let sites = distinct(
        brief
            .lines()
            .take(400)
            .filter_map(Line::site)
            .filter(|site| !is_vague(site)),
    );
    let rests = sites.iter().filter_map(|site| {
        Some((
            *site,
            case.name
                .strip_prefix(spell_out(site).trim_start())?
                .strip_prefix(' ')?,
        ))
    });
    let Some((site, rest)) = rests
        .min_by_key(|(_, rest)| rest.len())
        .filter(|_| !case.is_prose)
    else {
        return Vec::new();
    };
    let rest = rest.strip_prefix("with ").unwrap_or(rest);
    let is_thing = (2..=5).contains(&rest.split(' ').count())
        && !rest.split(' ').next().is_some_and(|first| {
            is_verb(first) || listed("no without for on in from to by", first)
        })
        && !words(rest).any(|word| {
            is_finite(word) || listed("when if not should ok success error errors fails", word)
        });
    let phrase = match rest.split(' ').next().is_some_and(is_finite) {
        true => as_order(rest, false, verb),
        false => is_thing.then(|| format!("{verb} {rest}")),
    };
    phrase
        .map(|phrase| placed(phrase, "in", Some(site)))
        .unwrap_or_default()
}

/// The starts of a text's longer words, so that `cached` meets `cache`.
fn roots(text: &str) -> impl Iterator<Item = String> {
    let telling = words(text).map(str::to_lowercase).filter(|word| {
        word.len() > 3
            && !listed(
                "when with should return returns from that this true false",
                word,
            )
    });
    telling.map(|word| word.chars().take(5).collect())
}

fn as_order(name: &str, is_prose: bool, verb: &str) -> Option<String> {
    let name = name.trim_start_matches("it ");
    let bare = ["should ", "Should ", "can "]
        .iter()
        .find_map(|modal| name.strip_prefix(modal));
    let text = bare.unwrap_or(name);
    let length = text.split(' ').count();
    let is_judgement = words(text).any(|word| {
        listed(
            "correct correctly expected success successfully ok valid basic",
            word,
        )
    });
    if length < 3 || (is_judgement && length < 5) {
        return None;
    }
    if let Some(thing) = ["work with ", "works with ", "work for ", "works for "]
        .iter()
        .find_map(|start| text.strip_prefix(start))
    {
        return Some(format!("{verb} {thing}"));
    }
    let starts_with_verb = bare.is_some()
        || text
            .split(' ')
            .next()
            .is_some_and(|first| is_finite(&first.to_lowercase()));
    match claim(text, "") {
        _ if starts_with_verb => imperative(text),
        // In `ignore carriage returns`, the last word is no verb.
        Some(_)
            if is_prose
                && !text.split(' ').rev().skip(1).any(is_finite)
                && !text.ends_with(" works")
                && let Some(order) = imperative(text) =>
        {
            Some(order)
        }
        // A long run of nouns before the verb is a label, and reads badly as a subject.
        Some(claim) => Some(format!("ensure {claim}"))
            .filter(|_| is_prose || text.split(' ').take(5).any(is_finite)),
        None if is_prose && !text.starts_with("a ") => imperative(text).or_else(|| {
            Some(format!("{verb} {text}")).filter(|_| {
                !words(text).any(|word| {
                    is_finite(word)
                        || from_third_person(word).is_some() && text.contains(&format!("{word} a "))
                        || word == "when"
                })
            })
        }),
        // `parse_with_comments` names a situation, where `parse_list` may only name a function.
        None if length > 3
            && (text.contains(" with ") || text.contains(" without "))
            && !words(text).any(is_finite) =>
        {
            Some(format!("{verb} {text}")).filter(|_| imperative(text).is_none())
        }
        None => None,
    }
}

/// A new comment in the code that gives an order, such as `Skip files that are gone`.
pub fn commented(brief: &Brief) -> Offers {
    let facts = brief.facts;
    if brief.added.is_empty() || brief.added.len() > 40 || !brief.is_about(Class::Src) {
        return Vec::new();
    }
    let old: HashSet<&str> = facts
        .deleted
        .iter()
        .filter_map(|line| line.comment)
        .collect();
    let is_same_comment = |a: &Line, b: &Line| {
        std::ptr::eq(a.hunk, b.hunk) && a.comment.is_some() == b.comment.is_some()
    };
    let blocks = facts.added.chunk_by(is_same_comment).filter(|block| {
        let first = &block[0];
        let is_new = first.comment.is_some_and(|text| !old.contains(text))
            && !first.hunk.before.trim_start().starts_with(['/', '#', '*']);
        is_new
            && first.within.function.is_some()
            && !first.within.is_test
            && first.file.class == Class::Src
    });
    let texts: Vec<String> = blocks
        .map(|block| {
            block
                .iter()
                .filter_map(|line| line.comment)
                .collect::<Vec<_>>()
                .join(" ")
        })
        .collect();
    let orders = texts
        .iter()
        .filter(|_| texts.len() <= 2)
        .flat_map(|text| clauses(text.trim_start_matches(|first: char| !first.is_alphabetic())));
    let is_order = |clause: &&str| {
        clause.split(' ').count() >= 4
            && !clause
                .split(' ')
                .next()
                .is_some_and(|first| first.ends_with("ed"))
    };
    orders
        .filter(is_order)
        .filter_map(imperative)
        .flat_map(also_terse)
        .collect()
}
