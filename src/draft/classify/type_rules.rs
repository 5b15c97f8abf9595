//! The fixed rules that overrule the fitted probabilities, and the policy's list of types.

use super::branch::BranchPrefix;
use super::opening::{self, Opening};
use super::shape::{Shape, type_in_changelog};
use super::types::meaning;
use super::{Clues, Evidence};
use crate::draft::change::Class;
use crate::draft::facts::Facts;
use crate::draft::history::{Commit, History};
use crate::draft::text::{versions, words};
use crate::message::commit_type::CommitType::{self, Chore, Feat, Fix, Perf, Refactor};
use crate::message::header::Header;

/// How many earlier commits of a topic are asked for the team's habit.
const TOPIC_COMMITS: usize = 30;
/// All that a subject may say beside the version, if it only announces a release.
#[rustfmt::skip]
const RELEASE_WORDS: &[&str] = &[
    "release", "releases", "prepare", "prep", "bump", "version", "versions", "publish", "for",
    "to", "from", "the", "new", "update", "changelog",
];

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
    /// The first rule that applies decides.
    pub fn apply_rules(&mut self, clues: &Clues) {
        let words = clues.evidence.words.or(clues.title());
        let opening = words.and_then(|words| Opening::of(words, clues));
        match (opening, clues.topic) {
            (Some(Opening::Names(named)), _) => self.insist(named),
            (Some(Opening::Bumps), topic) => self.follow_bump(topic, clues),
            (_, Some(topic)) => self.follow_topic(topic, clues),
            (Some(Opening::Tidies), None) => self.rule_out(&[Feat, Perf], Chore),
            (None, None) => self.follow_change(clues),
        }
    }

    fn best(&self) -> &str {
        let best = self.0.iter().max_by(|a, b| a.1.total_cmp(&b.1));
        best.map_or("", |(commit_type, _)| commit_type)
    }

    /// Moves a share of all the probability to one type, if that type is known.
    fn favour(&mut self, favoured: &str) {
        if !self.0.iter().any(|(name, _)| *name == favoured) {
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
    fn insist(&mut self, standard: CommitType) {
        if !self.is_led_by(&[standard]) {
            self.favour(standard.name());
        }
    }

    fn rule_out(&mut self, wrong: &[CommitType], instead: CommitType) {
        if self.is_led_by(wrong) {
            self.favour(instead.name());
        }
    }

    fn is_led_by(&self, types: &[CommitType]) -> bool {
        CommitType::meant_by(self.best()).is_some_and(|meant| types.contains(&meant))
    }

    /// A bump is upkeep, by whichever name the team has for that.
    fn follow_bump(&mut self, topic: Option<Topic>, clues: &Clues) {
        if let Some(topic) = topic {
            self.follow_topic(topic, clues);
        }
        let habit = habit(topic.unwrap_or(Topic::Dependencies), clues);
        if habit != Some(self.best()) {
            self.rule_out(
                &[Feat, Fix, Refactor, Perf],
                habit.and_then(CommitType::named).unwrap_or(Chore),
            );
        }
    }

    /// Follows a title's or a branch's own type, and else the shape of the change.
    fn follow_change(&mut self, clues: &Clues) {
        let Evidence {
            facts,
            history,
            words,
            ..
        } = clues.evidence;
        let header = clues.title().and_then(|title| Header::parse(title).ok());
        let of_title = header.and_then(|header| CommitType::meant_by(header.commit_type()));
        let is_source = facts.main_class() == Class::Src;
        if let Some(stated) = of_title.or_else(|| by_prefix(clues)) {
            self.insist(stated);
        } else if history.is_young()
            && words.is_none()
            && let Some(implied) = implied_type(clues)
        {
            self.insist(implied);
        } else if matches!(Shape::of(facts), Some(Shape::Rearranged)) {
            // Whatever the team usually writes, this changes no behaviour, and must cause no release.
            self.rule_out(&[Feat, Fix, Perf], if is_source { Refactor } else { Chore });
        } else if matches!(Shape::of(facts), Some(Shape::Mode)) && words.is_none() {
            self.rule_out(&[Feat, Fix, Perf], Chore);
        }
    }

    /// Keeps the best type only if the team has used it for such a change before, or the branch names it.
    fn follow_topic(&mut self, topic: Topic, clues: &Clues) {
        let earlier = topic.commits(clues.evidence.history);
        let uses = earlier
            .filter(|commit| commit.commit_type == self.best())
            .count();
        let is_young = clues.evidence.history.is_young();
        let uses_needed = if is_young { HABIT_USES } else { 1 };
        if uses < uses_needed && !self.is_named_by_branch(topic, clues) {
            self.favour(habit(topic, clues).unwrap_or(topic.usual_type()));
        }
    }

    /// A bump or a CI change on `fix/…` is a fix, while on `feat/…` it only prepares the feature.
    fn is_named_by_branch(&self, topic: Topic, clues: &Clues) -> bool {
        clues.evidence.intent.starts_branch
            && matches!(topic, Topic::Dependencies | Topic::Ci)
            && BranchPrefix::of(clues).is_some_and(|branch| {
                branch.commit_type != Feat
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

/// The type that the team gave most of its earlier commits of a topic.
fn habit<'a>(topic: Topic, clues: &Clues<'a>) -> Option<&'a str> {
    let commits = topic.commits(clues.evidence.history);
    let earlier: Vec<&str> = commits.map(|commit| commit.commit_type.as_str()).collect();
    earlier.iter().copied().find(|name| {
        let uses = earlier.iter().filter(|other| *other == name).count();
        uses >= HABIT_USES && 2 * uses > earlier.len()
    })
}

/// For a young repository: the type that a title, a branch's name, the changelog or the shape of the change implies.
fn implied_type(clues: &Clues) -> Option<CommitType> {
    let (facts, purpose) = (clues.evidence.facts, clues.purpose());
    if facts.main_class() != Class::Src {
        let is_upkeep = purpose.is_none() && facts.only == Some(Class::Config);
        return is_upkeep.then_some(Chore);
    }
    purpose
        .and_then(|purpose| opening::suited_type(&purpose))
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

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Topic {
    Tests,
    Docs,
    Ci,
    Formatting,
    Dependencies,
    Release,
}

impl Topic {
    pub fn of(facts: &Facts) -> Option<Self> {
        let is_source = facts.main().is_some_and(|file| file.class == Class::Src);
        match facts.only {
            _ if facts.release.is_some_and(|release| release.old.is_some()) => Some(Self::Release),
            _ if is_source && facts.is_formatting() => Some(Self::Formatting),
            Some(Class::Test) => Some(Self::Tests),
            Some(Class::Doc) => Some(Self::Docs),
            Some(Class::Ci) => Some(Self::Ci),
            _ if facts.is_formatting() => Some(Self::Formatting),
            _ if facts.dependencies.are_all => Some(Self::Dependencies),
            _ => None,
        }
    }

    pub fn usual_type(self) -> &'static str {
        match self {
            Self::Tests => "test",
            Self::Docs => "docs",
            Self::Ci => "ci",
            Self::Formatting => "style",
            Self::Dependencies | Self::Release => "chore",
        }
    }

    /// The newest commits that were about it.
    pub fn commits(self, history: &History) -> impl Iterator<Item = &Commit> {
        let commits = history.commits().iter();
        commits
            .filter(move |commit| self.covers(commit))
            .take(TOPIC_COMMITS)
    }

    /// Whether an earlier commit was of this sort, as far as its paths and subject tell.
    pub fn covers(self, commit: &Commit) -> bool {
        let says = |wanted: &[&str]| {
            words(&commit.subject).any(|word| wanted.contains(&word.to_ascii_lowercase().as_str()))
        };
        match self {
            Self::Tests => commit.only == Some(Class::Test),
            Self::Docs => matches!(commit.only, Some(Class::Doc | Class::Changelog)),
            Self::Ci => commit.only == Some(Class::Ci),
            Self::Formatting => {
                !["fix", "feat", "revert", "docs"].contains(&commit.commit_type.as_str())
                    && says(&[
                        "fmt",
                        "rustfmt",
                        "gofmt",
                        "prettier",
                        "formatting",
                        "reformat",
                        "whitespace",
                    ])
            }
            Self::Dependencies => {
                matches!(commit.only, Some(Class::Deps | Class::Lock)) && !announces_release(commit)
            }
            Self::Release => announces_release(commit),
        }
    }
}

pub fn announces_release(commit: &Commit) -> bool {
    let description = commit.description();
    let is_plain = |word: &str| {
        !word.contains(char::is_alphabetic)
            || versions(word).next().is_some()
            || RELEASE_WORDS.contains(&word.to_ascii_lowercase().as_str())
    };
    let is_of_dependency = commit.scope.starts_with("deps")
        || (description.contains('@') && description.contains(" to "));
    !is_of_dependency
        && description.contains('.')
        && versions(description).next().is_some()
        && description.split(' ').all(is_plain)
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
        ranking.insist(Fix);
        assert_eq!(ranking.best(), "fix");
    }
}
