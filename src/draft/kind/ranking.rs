//! The probabilities of the types, and the fixed rules that overrule the fitted ones.

use super::prefix::BranchPrefix;
use super::{commits_about, meaning};
use crate::draft::Study;
use crate::draft::topic::Topic;
use crate::message::commit_type::CommitType;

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
    fn best(&self) -> &str {
        let best = self.0.iter().max_by(|a, b| a.1.total_cmp(&b.1));
        best.map_or("", |(kind, _)| kind)
    }

    /// Moves a share of all the probability to one type, if that type is known.
    fn favour(&mut self, favoured: &str) {
        if !self.0.iter().any(|(kind, _)| *kind == favoured) {
            return;
        }
        for (kind, probability) in &mut self.0 {
            *probability *= 1.0 - RULE_SHARE;
            if *kind == favoured {
                *probability += RULE_SHARE;
            }
        }
    }

    /// Puts a standard type first, unless the team's own name for it leads already.
    pub fn insist(&mut self, standard: &str) {
        if meaning(self.best()) != Some(standard) {
            self.favour(standard);
        }
    }

    /// Keeps the best type only if the team has used it for such a change before, or the branch names it.
    pub fn follow_topic(&mut self, topic: Topic, study: &Study) {
        let earlier: Vec<&str> = commits_about(topic, study)
            .map(|commit| commit.kind.as_str())
            .collect();
        let uses = |kind: &str| earlier.iter().filter(|other| **other == kind).count();
        let is_young = study.evidence.history.is_young();
        let uses_needed = if is_young { HABIT_USES } else { 1 };
        if uses(self.best()) >= uses_needed || self.is_named_by_branch(topic, study) {
            return;
        }
        let is_habit = |kind: &&str| uses(kind) >= HABIT_USES && 2 * uses(kind) > earlier.len();
        let habit = earlier.iter().copied().find(is_habit);
        self.favour(habit.unwrap_or(topic.usual_type()));
    }

    /// A bump or a CI change on `fix/…` is a fix, while on `feat/…` it only prepares the feature.
    fn is_named_by_branch(&self, topic: Topic, study: &Study) -> bool {
        study.evidence.intent.starts_branch
            && matches!(topic, Topic::Dependencies | Topic::Ci)
            && BranchPrefix::of(study).is_some_and(|branch| {
                branch.kind != CommitType::Feat && meaning(self.best()) == Some(branch.kind.name())
            })
    }

    /// The allowed types, each with its own probability and that of the types that it stands in for.
    pub fn among(&self, allowed: &[String]) -> Vec<(String, f32)> {
        // Only the author can say that a task is complete.
        let draftable = allowed.iter().filter(|kind| *kind != "task");
        let mut names: Vec<&str> = draftable.map(String::as_str).collect();
        if names.is_empty() {
            names = self.0.iter().map(|(kind, _)| *kind).collect();
        }
        let mut probabilities = vec![TRACE; names.len()];
        for (kind, probability) in &self.0 {
            if let Some(at) = nearest(kind, &names) {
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
fn nearest(kind: &str, allowed: &[&str]) -> Option<usize> {
    let named = |kind: &str| {
        allowed
            .iter()
            .position(|name| name.eq_ignore_ascii_case(kind))
    };
    let meant = |kind: CommitType| {
        let means_it = |name: &&str| CommitType::meant_by(name) == Some(kind);
        named(kind.name()).or_else(|| allowed.iter().position(means_it))
    };
    let substitutes =
        std::iter::successors(CommitType::meant_by(kind), |kind| Some(kind.substitute()));
    named(kind).or_else(|| substitutes.take(MAX_SUBSTITUTES).find_map(meant))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn order(ranking: &Ranking, allowed: &[&str]) -> Vec<String> {
        let allowed: Vec<String> = allowed.iter().map(|name| name.to_string()).collect();
        let ranked = ranking.among(&allowed).into_iter();
        ranked.map(|(kind, _)| kind).collect()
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
}
