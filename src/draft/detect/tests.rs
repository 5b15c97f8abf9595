//! Finds what new tests say about a change.

use std::cmp::Reverse;

use super::{Candidates, Scene, places};
use crate::change::Class;
use crate::draft::facts::{Case, Line};
use crate::draft::finding::{Finding, Noun, Sentence, SentenceKind, Thing};
use crate::draft::phrase::grammar::{is_conjugated, is_sure_verb};
use crate::draft::text::{distinct, sole, spell_out, words};
use crate::draft::vocabulary::{self, is_filler, roots};

const MAX_CASES: usize = 30;
/// The ranking chooses among this many of the tests that are nearest to the source change.
const NEAREST: usize = 3;

/// Words of a test that holds on to what already worked.
#[rustfmt::skip]
const GUARD_MARKS: &[&str] = &[
    "still", "unchanged", "unaffected", "existing", "remain", "continue", "backward", "usual",
    "normally", "no regression", "work fine", "as before", "not affect", "not change", "not break",
];
/// Tests count as removed, or as added, only where that side is this many times the other.
const DELETED_LINES_PER_ADDED: usize = 5;
const NEW_TESTS_PER_OLD: usize = 3;
/// Words are the tests' topic if this share of their names has them.
const SHARED_BY: f32 = 0.75;
/// Only so much of a name and of a change is read.
const MAX_NAME_WORDS: usize = 20;
const MAX_CODE_LINES: usize = 400;

/// `+it('keeps inner spaces', …)` and no source: `check that parse keeps inner spaces`.
pub fn changed<'a>(scene: &Scene<'_, 'a>) -> Candidates<'a> {
    let facts = scene.facts;
    let (new, old) = (&facts.new_cases[..], &facts.removed_cases[..]);
    let test_lines = |lines: &[Line]| lines.iter().filter(|line| line.within.is_test).count();
    // Where other lines arrive as tests go, those were merged or rewritten.
    let only_deletes =
        DELETED_LINES_PER_ADDED * test_lines(&facts.added) <= test_lines(&facts.deleted);
    let (cases, finding): (_, fn(Thing) -> Finding<'a>) = match new.len() {
        0 if !old.is_empty() && only_deletes => (old, Finding::Removed),
        1.. if old.len() <= new.len() / NEW_TESTS_PER_OLD => (new, Finding::Added),
        _ => return Vec::new(),
    };
    let share = facts.share_of_lines(
        facts
            .added
            .iter()
            .chain(&facts.deleted)
            .filter(|line| line.within.is_test),
    );
    let file = sole(cases.iter().map(|case| places::tested(case.line.file))).flatten();
    let subject = sole(cases.iter().map(|case| case.subject)).flatten();
    let tests_of = |name: &str| {
        finding(Thing {
            count: cases.len(),
            ..Thing::named(Noun::Test, name)
        })
    };
    let mut found = Vec::new();
    if let [case, ..] = new {
        let name = Sentence::new(SentenceKind::TestName, &case.name).about(case.subject.or(file));
        found.push((
            Finding::Stated(name),
            if new.len() == 1 {
                "only test"
            } else {
                "first test"
            },
        ));
    }
    if let Some(shared) = shared_words(cases, file.unwrap_or_default()) {
        found.push((tests_of(&shared), "shared words"));
    }
    found.extend(subject.map(|subject| (tests_of(subject), "subject")));
    found.extend(file.map(|file| (tests_of(file), "file")));
    let candidate = |(finding, sign): (Finding<'a>, _)| {
        finding.explaining(share, Class::Test).with_sign(sign, true)
    };
    found.into_iter().map(candidate).collect()
}

/// The longest run of words that most of the names share, if it names a thing.
fn shared_words(cases: &[Case], subject: &str) -> Option<String> {
    const MAX_WORDS: usize = 5;
    let names: Vec<Vec<&str>> = cases
        .iter()
        .take(MAX_CASES)
        .map(|case| case.name.split(' ').take(MAX_NAME_WORDS).collect())
        .collect();
    let is_thing = |run: &&[&str]| {
        !run.iter()
            .any(|word| is_filler(word) || is_conjugated(word))
            && !is_sure_verb(run[0])
            && run.join(" ") != spell_out(subject)
    };
    let is_shared = |run: &&[&str]| {
        let with_it = names
            .iter()
            .filter(|name| name.windows(run.len()).any(|other| other == *run));
        with_it.count() as f32 >= SHARED_BY * names.len() as f32
    };
    let [first, _, ..] = &names[..] else {
        return None;
    };
    let mut runs = (2..=MAX_WORDS)
        .rev()
        .flat_map(|length| first.windows(length));
    runs.find(|run| is_thing(run) && is_shared(run))
        .map(|run| run.join(" "))
}

/// `+it('should ignore trailing spaces', …)` beside a change to the source:
/// `ignore trailing spaces`.
pub fn behaviour<'a>(scene: &Scene<'_, 'a>) -> Candidates<'a> {
    let (facts, vocabulary) = (scene.facts, scene.vocabulary);
    let is_source = facts.main_class() == Class::Src && facts.only != Some(Class::Test);
    if !is_source || facts.removed_cases.len() >= facts.new_cases.len() {
        return Vec::new();
    }
    let cases = facts
        .new_cases
        .iter()
        .take(MAX_CASES)
        .filter(|case| !is_guard(case));
    // Some tests only cover what already worked. The new code's words point to those that did not.
    let gained = |case: &Case| {
        roots(&case.name)
            .into_iter()
            .filter(|root| vocabulary.is_gained(*root))
            .count()
    };
    let mut ranked: Vec<(usize, &Case)> = cases.enumerate().collect();
    ranked
        .sort_by_cached_key(|(position, case)| Reverse(gained(case) + usize::from(*position == 0)));
    let most_gained = ranked
        .iter()
        .map(|(_, case)| gained(case))
        .max()
        .unwrap_or(0);
    let edits_assertions = facts.deleted.iter().any(is_assertion);
    let sites = distinct(facts.code().take(MAX_CODE_LINES).filter_map(Line::site));
    let share = facts.share_of_lines(facts.code()) / facts.new_cases.len() as f32;
    let candidate = |(position, case): (usize, &Case)| {
        let roots = roots(&case.name);
        let sentence = about_site(case, &sites);
        let is_of_site = sentence
            .subject
            .as_deref()
            .is_some_and(|subject| sites.contains(&subject));
        Finding::Stated(sentence)
            .explaining(share, Class::Src)
            .with_sign("first", position == 0)
            .with_sign("prose", case.is_prose)
            .with_sign("of a changed function", is_of_site)
            .with_sign("nearest", gained(case) == most_gained && most_gained > 0)
            .with_sign(
                "gained",
                vocabulary::share(&roots, |root| vocabulary.is_gained(root)),
            )
            .with_sign("edits assertions", edits_assertions)
            .with_sign("fails", words(&case.name).any(is_failure))
    };
    // Where old assertions had to change, they hold the new behaviour, unless the name shows it.
    ranked.retain(|(_, case)| gained(case) > 0 || (!edits_assertions && most_gained == 0));
    // Failing that, a test that names the changed function is nearer than one that does not.
    let site_roots = roots(&sites.join(" "));
    let names_site = |case: &Case| {
        roots(&case.name)
            .iter()
            .any(|root| site_roots.contains(root))
    };
    if most_gained == 0 && ranked.iter().any(|(_, case)| names_site(case)) {
        ranked.retain(|(_, case)| names_site(case));
    }
    ranked.into_iter().take(NEAREST).map(candidate).collect()
}

/// `TestExecEmptyCommand`, beside a change to `Exec`, names the function and then the case.
fn about_site(case: &Case, sites: &[&str]) -> Sentence {
    let sentence =
        |text: &str, subject| Sentence::new(SentenceKind::Behaviour, text).about(subject);
    if let Some(subject) = case.subject {
        let site = sites.iter().find(|site| site.eq_ignore_ascii_case(subject));
        return sentence(&case.name, Some(site.unwrap_or(&subject)));
    }
    let rests = sites
        .iter()
        .filter(|site| !places::is_vague(site))
        .filter_map(|site| {
            let rest = case
                .name
                .strip_prefix(spell_out(site).trim_start())?
                .strip_prefix(' ')?;
            Some((*site, rest))
        });
    match rests.min_by_key(|(_, rest)| rest.len()) {
        Some((site, rest)) if !case.is_prose => sentence(rest, Some(site)),
        _ => sentence(&case.name, None),
    }
}

fn is_failure(word: &str) -> bool {
    [
        "error",
        "errors",
        "fails",
        "throws",
        "raises",
        "invalid",
        "exception",
    ]
    .contains(&word)
}

fn is_assertion(line: &Line) -> bool {
    let is_check = |word: &str| {
        ["assert", "expect", "require"]
            .iter()
            .any(|check| check.eq_ignore_ascii_case(word))
    };
    line.within.is_test && words(line.text).any(is_check)
}

fn is_guard(case: &Case) -> bool {
    let name = case.name.to_lowercase();
    GUARD_MARKS.iter().any(|mark| name.contains(mark))
}
