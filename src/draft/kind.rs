//! Ranks the types.

use super::Evidence;
use super::describe::{self, Brief};
use super::facts::Facts;
use super::features::{self, Group};
use super::history::History;
use super::model::{self, Row, STANDARD_TYPES, WIDTH, add_scaled};
use super::prior::{Prior, Table};
use super::topic::Topic;
use crate::change::{Class, listed};
use crate::message::commit_type::CommitType;

/// How far the model of the history is trusted; the prior's other tables are fitted around this.
const HISTORY_WEIGHT: f32 = 0.75;
const TEAM_WORDS_WEIGHT: f32 = 0.6;
/// The share of the probability that a rule gives its type.
const RULE_SHARE: f32 = 0.6;

/// For each type, the first words that all but name it, and those that suit it.
const OPENERS: [(&str, &str, &str); 8] = [
    (
        "fix",
        "fix fixes fixed repair bugfix hotfix",
        "prevent avoid correct ensure catch guard resolve",
    ),
    (
        "feat",
        "",
        "add adds added implement introduce support allow",
    ),
    (
        "refactor",
        "refactor refactored restructure simplify extract",
        "move rename remove reorder",
    ),
    ("docs", "document documented", ""),
    ("test", "test", ""),
    ("perf", "optimize optimise speed", ""),
    ("style", "reformat", ""),
    ("revert", "revert", ""),
];

/// The standard type that a name stands for.
pub fn meaning(name: &str) -> Option<&'static str> {
    CommitType::meant_by(name).map(CommitType::name)
}

fn column(kind: &str) -> Option<usize> {
    STANDARD_TYPES.iter().position(|other| *other == kind)
}

/// The scores that the history gives `types`, to which the prior's tables add theirs.
pub fn history_scores(prior: Prior, history: &History, types: &[&str], light: &[Group]) -> Row {
    model::log(&history.predict(prior, types, light)).map(|score| HISTORY_WEIGHT * score)
}

pub fn rank(
    prior: Prior,
    evidence: &Evidence,
    facts: &Facts,
    light: &[Group],
) -> Vec<(String, f32)> {
    let own = evidence.history.habitual_types();
    let types: Vec<&str> = STANDARD_TYPES
        .into_iter()
        .chain(own.iter().map(String::as_str))
        .take(WIDTH)
        .collect();
    let mut scores = history_scores(prior, evidence.history, &types, light);
    let mut shipped = prior.score(Table::Content, &features::content(facts));
    if let Some(words) = evidence.words {
        add_scaled(
            &mut shipped,
            &prior.score(Table::Wording, &features::wording(words)),
            1.0,
        );
        add_scaled(
            &mut scores,
            &evidence.history.word_scores(&types, words),
            TEAM_WORDS_WEIGHT,
        );
    }
    // The prior knows nothing of a team's own type: it scores as what it means, or else as average.
    let average = model::softmax(&scores, STANDARD_TYPES.len())
        .iter()
        .zip(shipped)
        .map(|(share, score)| share * score)
        .sum();
    for (score, kind) in scores.iter_mut().zip(&types) {
        *score += meaning(kind)
            .and_then(column)
            .map_or(average, |at| shipped[at]);
    }
    let mut ranking = Ranking(
        types
            .into_iter()
            .zip(model::softmax(
                &scores,
                STANDARD_TYPES.len() + own.len().min(WIDTH - STANDARD_TYPES.len()),
            ))
            .collect(),
    );
    ranking.apply_rules(evidence, facts);
    ranking.among(evidence.types)
}

struct Ranking<'a>(Vec<(&'a str, f32)>);

impl Ranking<'_> {
    fn best(&self) -> &str {
        self.0
            .iter()
            .max_by(|a, b| a.1.total_cmp(&b.1))
            .map_or("", |(kind, _)| kind)
    }

    fn give(&mut self, kind: &str, share: f32) {
        if self.0.iter().any(|(other, _)| *other == kind) {
            for (other, probability) in &mut self.0 {
                *probability =
                    *probability * (1.0 - share) + if *other == kind { share } else { 0.0 };
            }
        }
    }

    /// Puts first the type that the team uses for this meaning.
    fn insist(&mut self, standard: &str) {
        if meaning(self.best()) != Some(standard) {
            self.give(standard, RULE_SHARE);
        }
    }

    fn apply_rules(&mut self, evidence: &Evidence, facts: &Facts) {
        let history = evidence.history;
        let Some(topic) = Topic::of(facts) else {
            return self.agree_with_words(evidence, facts);
        };
        let alike: Vec<&str> = history
            .commits()
            .iter()
            .filter(|commit| topic.covers(commit))
            .take(30)
            .map(|commit| commit.kind.as_str())
            .collect();
        if matches!(topic, Topic::Release | Topic::Formatting) {
            // Paths say little about these, but the last few such commits do.
            alike
                .iter()
                .take(4)
                .rev()
                .for_each(|kind| self.give(kind, 0.25));
        }
        let uses = |kind: &str| alike.iter().filter(|other| **other == kind).count();
        let habit = alike
            .iter()
            .max_by_key(|kind| uses(kind))
            .filter(|kind| uses(kind) >= 2 && 2 * uses(kind) > alike.len());
        let is_attested = uses(self.best()) >= 2 || (!history.is_young() && uses(self.best()) == 1);
        if !is_attested {
            self.give(habit.unwrap_or(&topic.usual_type()), RULE_SHARE);
        }
    }

    /// Makes the type suit the author's words or, in a young repository, the description that would be drafted.
    fn agree_with_words(&mut self, evidence: &Evidence, facts: &Facts) {
        let is_young = evidence.history.is_young();
        let is_source = facts.main().is_some_and(|file| file.class == Class::Src);
        // What is fixed or added outside the source is as often a chore.
        let by_author = evidence
            .words
            .and_then(|words| opening_type(words, is_young && is_source))
            .filter(|kind| *kind != "fix" || is_source || is_young);
        let by_draft = || {
            let brief =
                (is_young && is_source).then(|| Brief::new(evidence, facts, &[], "feat", ""))?;
            let description = describe::offers(&brief).next()?;
            let adds_nothing_new = ["add import", "add logging", "add comment"]
                .iter()
                .any(|start| description.starts_with(start));
            opening_type(&description, true).filter(|_| !adds_nothing_new)
        };
        if let Some(kind) = by_author.or_else(by_draft) {
            self.insist(kind);
        }
    }

    /// The allowed types, each with the probability of those that it stands in for.
    fn among(&self, allowed: &[String]) -> Vec<(String, f32)> {
        let mut ranked: Vec<(String, f32)> = allowed
            .iter()
            .filter(|kind| *kind != "task")
            .map(|kind| (kind.clone(), 1e-6))
            .collect();
        if ranked.is_empty() {
            ranked = self
                .0
                .iter()
                .map(|(kind, _)| ((*kind).to_owned(), 0.0))
                .collect();
        }
        for (kind, probability) in &self.0 {
            let stand_in =
                |kind: &&str| CommitType::named(kind).map(|kind| kind.substitute().name());
            let named = |kind: &str| {
                ranked
                    .iter()
                    .position(|(name, _)| name.eq_ignore_ascii_case(kind))
            };
            let meant = |kind| {
                named(kind).or_else(|| {
                    ranked
                        .iter()
                        .position(|(name, _)| meaning(name) == Some(kind))
                })
            };
            let heir = named(kind).or_else(|| {
                std::iter::successors(meaning(kind), stand_in)
                    .take(4)
                    .find_map(meant)
            });
            if let Some(at) = heir {
                ranked[at].1 += probability;
            }
        }
        let total: f32 = ranked.iter().map(|(_, probability)| probability).sum();
        ranked
            .iter_mut()
            .for_each(|(_, probability)| *probability /= total);
        ranked.sort_by(|a, b| b.1.total_cmp(&a.1));
        ranked
    }
}

/// The type that a subject's first word gives away; a mere hint counts only where there is no history to ask.
fn opening_type(subject: &str, is_young: bool) -> Option<&'static str> {
    let first = subject.split_whitespace().next()?.to_lowercase();
    OPENERS
        .iter()
        .find(|(_, sure, hints)| listed(sure, &first) || (is_young && listed(hints, &first)))
        .map(|(kind, ..)| *kind)
}
