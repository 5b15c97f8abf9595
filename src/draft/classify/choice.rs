//! Scores one option among several, such as a type, a scope or a description, by a weighted sum of
//! named signals. The weights are lines of `weights.txt`.

use std::collections::HashMap;

/// What speaks for or against an option.
#[derive(Clone, Debug, Default)]
pub struct Signals(pub Vec<(String, f32)>);

impl Signals {
    pub fn add(&mut self, name: impl Into<String>, value: impl Into<f32>) {
        let value = value.into();
        if value != 0.0 {
            self.0.push((name.into(), value));
        }
    }

    pub fn flag(&mut self, name: impl Into<String>) {
        self.add(name, 1.0);
    }
}

#[derive(Clone, Debug, Default)]
pub struct Weights<'a>(HashMap<&'a str, f32>);

impl<'a> Weights<'a> {
    /// Each line is a weight, a space and a signal's name. Other lines are comments.
    pub fn parse(text: &'a str) -> Self {
        let entry = |line: &'a str| {
            let (weight, name) = line.split_once(' ')?;
            Some((name, weight.parse().ok()?))
        };
        Self(text.lines().filter_map(entry).collect())
    }

    pub fn score(&self, signals: &Signals) -> f32 {
        let weighted = |(name, value): &(String, f32)| Some(self.0.get(name.as_str())? * value);
        signals.0.iter().filter_map(weighted).sum()
    }
}

/// A share as a signal. The floor keeps a share of 0 from ruling an option out.
pub fn log_share(share: f32) -> f32 {
    const FLOOR: f32 = 0.02;
    (share + FLOOR).ln()
}

/// Votes of earlier commits for their types or their scopes.
#[derive(Default)]
pub struct Votes<'a> {
    by_name: HashMap<&'a str, f32>,
    total: f32,
}

impl<'a> Votes<'a> {
    pub fn new(ballots: impl Iterator<Item = (&'a str, f32)>) -> Self {
        let mut votes = Self::default();
        for (name, vote) in ballots {
            *votes.by_name.entry(name).or_default() += vote;
            votes.total += vote;
        }
        votes
    }

    /// The names come newest first, and each counts `decay` times as much as the one before it.
    pub fn fading(names: impl Iterator<Item = &'a str>, decay: f32) -> Self {
        const LEAST_VOTE: f32 = 0.001;
        let votes = std::iter::successors(Some(1.0), |vote| Some(vote * decay));
        Self::new(names.zip(votes.take_while(|vote| *vote > LEAST_VOTE)))
    }

    /// A name's share, as if `extra` more votes had been cast that gave it the share `presumed`.
    pub fn share(&self, name: &str, presumed: f32, extra: f32) -> f32 {
        (self.by_name.get(name).unwrap_or(&0.0) + presumed * extra) / (self.total + extra)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_signal_without_a_weight_counts_for_nothing() {
        let mut signals = Signals::default();
        signals.add("type near", 2.0);
        signals.flag("unknown");
        assert_eq!(
            Weights::parse("# a comment\n0.25 type near\n").score(&signals),
            0.5
        );
    }

    #[test]
    fn newer_votes_count_for_more() {
        let votes = Votes::fading(["new", "old"].into_iter(), 0.5);
        assert_eq!(votes.share("new", 0.0, 0.5), 0.5);
    }
}
