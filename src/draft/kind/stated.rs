//! The types that need no model: those that the author names, or that a finding implies.

use super::prefix::BranchPrefix;
use crate::change::Class;
use crate::draft::Study;
use crate::draft::finding::{Action, Candidate, Finding, Noun, SentenceKind};
use crate::draft::intent::Origin;
use crate::draft::intent::purpose::Purpose;
use crate::message::commit_type::CommitType;

/// For each type, the first words that all but name it, and those that suit it.
#[rustfmt::skip]
const OPENERS: [(CommitType, &[&str], &[&str]); 8] = [
    (CommitType::Fix, &["fix", "fixes", "fixed", "repair", "bugfix", "hotfix"],
        &["prevent", "prevented", "avoid", "correct", "ensure", "catch", "guard", "resolve"]),
    (CommitType::Feat, &[], &["add", "adds", "added", "implement", "introduce", "support", "allow"]),
    (CommitType::Refactor, &["refactor", "refactored", "restructure", "simplify", "extract"],
        &["move", "rename", "remove", "reorder"]),
    (CommitType::Docs, &["document", "documented"], &[]),
    (CommitType::Test, &["test"], &[]),
    (CommitType::Perf, &["optimize", "optimise", "speed"], &[]),
    (CommitType::Style, &["reformat"], &[]),
    (CommitType::Revert, &["revert"], &[]),
];

/// A finding that explains less of the change than this says nothing of its type.
const LEAST_SHARE: f32 = 0.5;

/// The type that the author's words name or, in a young repository, that the main finding implies.
pub fn stated_type(study: &Study) -> Option<CommitType> {
    let is_young = study.evidence.history.is_young();
    let is_source = study.facts.main_class() == Class::Src;
    let purpose = study.purposes.first().map(|stated| &stated.purpose);
    let title = purpose.filter(|purpose| purpose.origin == Origin::TaskTitle);
    let own_words = study.evidence.words.map(str::to_owned);
    let words = own_words.or(title.map(Purpose::text)).unwrap_or_default();
    // What is fixed outside the source is as often a chore, which only the history can tell.
    let is_trusted = |kind: &CommitType| *kind != CommitType::Fix || is_source || is_young;
    let stated = named_type(&words)
        .filter(is_trusted)
        .or(title.and_then(|title| title.kind))
        .or_else(|| by_prefix(study));
    if stated.is_some() || !is_young {
        return stated;
    }
    if !is_source {
        let is_unexplained = words.is_empty() && purpose.is_none();
        let is_upkeep = is_unexplained && study.facts.only == Some(Class::Config);
        return is_upkeep.then_some(CommitType::Chore);
    }
    suggested_type(&words)
        .or_else(|| suggested_type(&purpose?.text()))
        .or_else(|| by_findings(study))
}

/// The type of a branch's first commit, where no merges show how far its prefix can be trusted.
fn by_prefix(study: &Study) -> Option<CommitType> {
    if !study.evidence.intent.starts_branch {
        return None;
    }
    let prefix = BranchPrefix::of(study)?;
    // A prefix such as `docs/` on a change to the source is contradicted by it.
    let is_contradicted = prefix.kind.names_files() && study.facts.main_class() == Class::Src;
    let decides = !prefix.has_merges && !is_contradicted;
    decides.then_some(prefix.kind)
}

fn by_findings(study: &Study) -> Option<CommitType> {
    let candidates = study.candidates.iter();
    let telling =
        candidates.filter(|found| found.explains >= LEAST_SHARE && implied_type(found).is_some());
    // A rename also adds and removes a name, so the more particular finding wins.
    let strength = |found: &Candidate| {
        let is_particular = !matches!(found.finding, Finding::Added(_) | Finding::Removed(_));
        found.explains + f32::from(is_particular)
    };
    implied_type(telling.max_by(|a, b| strength(a).total_cmp(&strength(b)))?)
}

fn implied_type(candidate: &Candidate) -> Option<CommitType> {
    match &candidate.finding {
        _ if candidate.class != Class::Src => None,
        Finding::Added(thing)
            if matches!(
                thing.noun,
                Noun::Logging | Noun::Warning | Noun::TypeHint | Noun::Value
            ) =>
        {
            None
        }
        Finding::Added(_) => Some(CommitType::Feat),
        Finding::Removed(_) | Finding::Renamed { .. } | Finding::Moved { .. } => {
            Some(CommitType::Refactor)
        }
        Finding::Edited(Action::Extract | Action::Reorder, _) => Some(CommitType::Refactor),
        Finding::Edited(Action::MakeExecutable | Action::MakeNonExecutable, _) => {
            Some(CommitType::Chore)
        }
        Finding::Guarded(..) | Finding::Edited(Action::Catch, _) => Some(CommitType::Fix),
        Finding::Stated(sentence) if sentence.kind == SentenceKind::Entry => {
            suggested_type(&sentence.text).or_else(|| suggested_type(sentence.subject.as_deref()?))
        }
        _ => None,
    }
}

/// The type that a subject's first word gives away, as `fix` does.
fn named_type(subject: &str) -> Option<CommitType> {
    let first = first_word(subject);
    let opener = OPENERS
        .iter()
        .find(|(_, naming, _)| naming.contains(&first.as_str()));
    opener.map(|(kind, ..)| *kind)
}

/// The type that its first word gives away or merely suits, as `prevent` does.
fn suggested_type(subject: &str) -> Option<CommitType> {
    let first = first_word(subject);
    let opener = OPENERS
        .iter()
        .find(|(.., suiting)| suiting.contains(&first.as_str()));
    named_type(subject).or(opener.map(|(kind, ..)| *kind))
}

fn first_word(subject: &str) -> String {
    let first = subject.split_whitespace().next();
    first.unwrap_or_default().to_lowercase()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_first_word_may_name_a_type_or_only_suit_it() {
        assert_eq!(named_type("Fixed the crash"), Some(CommitType::Fix));
        assert_eq!(named_type("prevent a crash"), None);
        assert_eq!(suggested_type("prevent a crash"), Some(CommitType::Fix));
    }
}
