//! The fixed rules that overrule the fitted probabilities, and the policy's list of types.

use super::Clues;
use super::branch::BranchPrefix;
use super::shape::{Shape, type_in_changelog};
use super::topic::Topic;
use super::types::meaning;
use crate::change::Class;
use crate::message::commit_type::CommitType;
use crate::message::header::Header;

/// The share of the probability that a rule gives its type.
const RULE_SHARE: f32 = 0.6;
/// With fewer uses than this, a type may be a slip and not a habit.
const HABIT_USES: usize = 2;
/// An allowed type starts with this probability, so that the total is never zero.
const TRACE: f32 = 1e-6;
/// Substitutes form circles, so the search for an allowed one ends after this many.
const MAX_SUBSTITUTES: usize = 4;

/// Each type with its probability.
pub struct Ranking<'a>(pub Vec<(&'a str, f32)>);

impl Ranking<'_> {
    pub fn apply_rules(&mut self, clues: &Clues) {
        if let Some(topic) = clues.topic {
            self.follow_topic(topic, clues);
        } else if let Some(stated) = stated_type(clues) {
            self.insist(stated.name());
        }
    }

    fn best(&self) -> &str {
        let best = self.0.iter().max_by(|a, b| a.1.total_cmp(&b.1));
        best.map_or("", |(commit_type, _)| commit_type)
    }

    /// Moves a share of all the probability to one type, if that type is known.
    fn favour(&mut self, favoured: &str) {
        if !self
            .0
            .iter()
            .any(|(commit_type, _)| *commit_type == favoured)
        {
            return;
        }
        for (commit_type, probability) in &mut self.0 {
            *probability *= 1.0 - RULE_SHARE;
            if *commit_type == favoured {
                *probability += RULE_SHARE;
            }
        }
    }

    /// Puts a standard type first, unless the team's own name for it leads already.
    fn insist(&mut self, standard: &str) {
        if meaning(self.best()) != Some(standard) {
            self.favour(standard);
        }
    }

    /// Keeps the best type only if the team has used it for such a change before, or the branch names it.
    fn follow_topic(&mut self, topic: Topic, clues: &Clues) {
        let earlier: Vec<&str> = topic
            .commits(clues.evidence.history)
            .map(|commit| commit.kind.as_str())
            .collect();
        let uses = |commit_type: &str| {
            earlier
                .iter()
                .filter(|other| **other == commit_type)
                .count()
        };
        let is_young = clues.evidence.history.is_young();
        let uses_needed = if is_young { HABIT_USES } else { 1 };
        if uses(self.best()) >= uses_needed || self.is_named_by_branch(topic, clues) {
            return;
        }
        let is_habit = |commit_type: &&str| {
            uses(commit_type) >= HABIT_USES && 2 * uses(commit_type) > earlier.len()
        };
        let habit = earlier.iter().copied().find(is_habit);
        self.favour(habit.unwrap_or(topic.usual_type()));
    }

    /// A bump or a CI change on `fix/…` is a fix, while on `feat/…` it only prepares the feature.
    fn is_named_by_branch(&self, topic: Topic, clues: &Clues) -> bool {
        clues.evidence.intent.starts_branch
            && matches!(topic, Topic::Dependencies | Topic::Ci)
            && BranchPrefix::of(clues).is_some_and(|branch| {
                branch.commit_type != CommitType::Feat
                    && meaning(self.best()) == Some(branch.commit_type.name())
            })
    }

    /// The allowed types, each with its own probability and that of the types that it stands in for.
    pub fn among(&self, allowed: &[String]) -> Vec<(String, f32)> {
        // Only the author can say that a task is complete.
        let draftable = allowed.iter().filter(|commit_type| *commit_type != "task");
        let mut names: Vec<&str> = draftable.map(String::as_str).collect();
        if names.is_empty() {
            names = self.0.iter().map(|(commit_type, _)| *commit_type).collect();
        }
        let mut probabilities = vec![TRACE; names.len()];
        for (commit_type, probability) in &self.0 {
            if let Some(at) = nearest(commit_type, &names) {
                probabilities[at] += probability;
            }
        }
        let total: f32 = probabilities.iter().sum();
        let shares = probabilities.iter().map(|probability| probability / total);
        let names = names.into_iter().map(str::to_owned);
        let mut ranked: Vec<(String, f32)> = names.zip(shares).collect();
        ranked.sort_by(|a, b| b.1.total_cmp(&a.1));
        ranked
    }
}

/// Which of the allowed names stands for a type: itself, one that means the same, or a substitute.
fn nearest(commit_type: &str, allowed: &[&str]) -> Option<usize> {
    let named = |commit_type: &str| {
        allowed
            .iter()
            .position(|name| name.eq_ignore_ascii_case(commit_type))
    };
    let meant = |commit_type: CommitType| {
        let means_it = |name: &&str| CommitType::meant_by(name) == Some(commit_type);
        named(commit_type.name()).or_else(|| allowed.iter().position(means_it))
    };
    let substitutes = std::iter::successors(CommitType::meant_by(commit_type), |commit_type| {
        Some(commit_type.substitute())
    });
    named(commit_type).or_else(|| substitutes.take(MAX_SUBSTITUTES).find_map(meant))
}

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

/// The type that the author's words name or, in a young repository, that the shape of the change implies.
fn stated_type(clues: &Clues) -> Option<CommitType> {
    let facts = clues.evidence.facts;
    let is_young = clues.evidence.history.is_young();
    let is_source = facts.main_class() == Class::Src;
    let header = clues.title().and_then(|title| Header::parse(title).ok());
    let of_title = header.and_then(|header| CommitType::meant_by(header.kind()));
    let words = clues.evidence.words.or(clues.title()).unwrap_or_default();
    // What is fixed outside the source is as often a chore, which only the history can tell.
    let is_trusted = |named: &CommitType| *named != CommitType::Fix || is_source || is_young;
    let stated = named_type(words)
        .filter(is_trusted)
        .or(of_title)
        .or_else(|| by_prefix(clues));
    if stated.is_some() || !is_young {
        return stated;
    }
    let purpose = clues.purpose();
    if !is_source {
        let is_unexplained = words.is_empty() && purpose.is_none();
        let is_upkeep = is_unexplained && facts.only == Some(Class::Config);
        return is_upkeep.then_some(CommitType::Chore);
    }
    suggested_type(words)
        .or_else(|| suggested_type(&purpose?))
        .or_else(|| type_in_changelog(facts))
        .or_else(|| Shape::of(facts).map(Shape::usual_type))
}

/// The type of a branch's first commit, where no merges show how far its prefix can be trusted.
fn by_prefix(clues: &Clues) -> Option<CommitType> {
    if !clues.evidence.intent.starts_branch {
        return None;
    }
    let prefix = BranchPrefix::of(clues)?;
    // A prefix such as `docs/` on a change to the source is contradicted by it.
    let is_contradicted =
        prefix.commit_type.names_files() && clues.evidence.facts.main_class() == Class::Src;
    let decides = !prefix.has_merges && !is_contradicted;
    decides.then_some(prefix.commit_type)
}

/// The type that a subject's first word gives away, as `fix` does.
fn named_type(subject: &str) -> Option<CommitType> {
    let first = first_word(subject);
    let opener = OPENERS
        .iter()
        .find(|(_, naming, _)| naming.contains(&first.as_str()));
    opener.map(|(commit_type, ..)| *commit_type)
}

/// The type that its first word gives away or merely suits, as `prevent` does.
fn suggested_type(subject: &str) -> Option<CommitType> {
    let first = first_word(subject);
    let opener = OPENERS
        .iter()
        .find(|(.., suiting)| suiting.contains(&first.as_str()));
    named_type(subject).or(opener.map(|(commit_type, ..)| *commit_type))
}

fn first_word(subject: &str) -> String {
    let first = subject.split_whitespace().next();
    first.unwrap_or_default().to_lowercase()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn order(ranking: &Ranking, allowed: &[&str]) -> Vec<String> {
        let allowed: Vec<String> = allowed.iter().map(|name| name.to_string()).collect();
        let ranked = ranking.among(&allowed).into_iter();
        ranked.map(|(commit_type, _)| commit_type).collect()
    }

    #[test]
    fn a_type_goes_by_the_teams_name_for_it() {
        let ranking = Ranking(vec![("feat", 0.7), ("fix", 0.3)]);
        assert_eq!(
            order(&ranking, &["bugfix", "feature"]),
            ["feature", "bugfix"]
        );
    }

    #[test]
    fn task_is_never_drafted() {
        let ranking = Ranking(vec![("fix", 1.0)]);
        assert_eq!(order(&ranking, &["task", "fix"]), ["fix"]);
    }

    #[test]
    fn a_rule_beats_any_probability() {
        let mut ranking = Ranking(vec![("feat", 1.0), ("fix", 0.0)]);
        ranking.insist("fix");
        assert_eq!(ranking.best(), "fix");
    }

    #[test]
    fn a_first_word_may_name_a_type_or_only_suit_it() {
        assert_eq!(named_type("Fixed the crash"), Some(CommitType::Fix));
        assert_eq!(named_type("prevent a crash"), None);
        assert_eq!(suggested_type("prevent a crash"), Some(CommitType::Fix));
    }
}
