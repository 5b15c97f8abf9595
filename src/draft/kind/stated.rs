//! The types that need no model: those that the author names, or that a finding implies.

use super::prefix::BranchPrefix;
use crate::change::Class;
use crate::draft::Study;
use crate::draft::finding::{Action, Candidate, Finding, Noun, SentenceKind};
use crate::draft::intent::Origin;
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

/// The type that the author's words name or, in a young repository, that the main finding implies.
pub fn stated_type(study: &Study) -> Option<CommitType> {
    let evidence = study.evidence;
    let is_young = evidence.history.is_young();
    let is_source = study.facts.main_class() == Class::Src;
    let title = study
        .purposes
        .first()
        .filter(|stated| stated.purpose.origin == Origin::TaskTitle);
    let text = evidence
        .words
        .map(str::to_owned)
        .or(title.map(|stated| stated.purpose.text()));
    // What is fixed or added outside the source is as often a chore.
    let opened = |takes_hints| {
        let kind = opening_type(text.as_deref()?, takes_hints)?;
        (kind != CommitType::Fix || is_source || is_young).then_some(kind)
    };
    let by_prefix = || {
        let branch = BranchPrefix::of(study)?;
        // A prefix such as `docs/` on a change to the source is contradicted by it.
        let names_files = matches!(
            branch.kind,
            CommitType::Docs | CommitType::Test | CommitType::Ci
        );
        (evidence.intent.starts_branch && !branch.has_merges && !(names_files && is_source))
            .then_some(branch.kind)
    };
    let by_findings = || {
        let by_purpose = study
            .purposes
            .first()
            .and_then(|stated| opening_type(&stated.purpose.text(), true));
        let implied = study
            .candidates
            .iter()
            .filter(|candidate| candidate.explains >= 0.5);
        let implied = implied.filter_map(|candidate| Some((implied_type(candidate)?, candidate)));
        let order = |candidate: &Candidate| {
            candidate.explains
                + f32::from(!matches!(
                    candidate.finding,
                    Finding::Added(_) | Finding::Removed(_)
                ))
        };
        by_purpose.or(implied
            .max_by(|a, b| order(a.1).total_cmp(&order(b.1)))
            .map(|(kind, _)| kind))
    };
    let stated = opened(false)
        .or(title.and_then(|stated| stated.purpose.kind))
        .or_else(by_prefix);
    if stated.is_some() || !is_young || !is_source {
        return stated;
    }
    opened(true).or_else(by_findings)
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
        Finding::Guarded(..) | Finding::Edited(Action::Catch, _) => Some(CommitType::Fix),
        Finding::Stated(sentence) if sentence.kind == SentenceKind::Entry => {
            opening_type(&sentence.text, true)
                .or_else(|| opening_type(sentence.subject.as_deref()?, true))
        }
        _ => None,
    }
}

/// The type that a subject's first word gives away, or with `takes_hints` merely suggests.
fn opening_type(subject: &str, takes_hints: bool) -> Option<CommitType> {
    let first = subject.split_whitespace().next()?.to_lowercase();
    let mut openers = OPENERS.iter();
    let opener = openers.find(|(_, sure, hints)| {
        sure.contains(&first.as_str()) || (takes_hints && hints.contains(&first.as_str()))
    });
    opener.map(|(kind, ..)| *kind)
}
