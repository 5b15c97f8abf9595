//! The features of the earlier commits, and the two ways to use them: finding similar commits, and learning their types.

use std::ops::Range;

use super::features::{Group, Key, KeyMap};
use super::model::{Learner, Row, WIDTH, add_scaled};

const NEIGHBOURS: usize = 25;
/// A neighbour's vote falls with its age in commits, at this scale, down to a floor.
const VOTE_LIFETIME: f32 = 200.0;
const OLDEST_VOTE: f32 = 0.15;
/// A feature that every commit has still counts this much towards likeness.
const LEAST_RARITY: f32 = 0.3;

/// Commits are known by their age: the newest is 0.
#[derive(Debug, Default)]
pub struct Index {
    /// Features are numbered as they appear; each has its key and a count of the commits with it.
    numbers: KeyMap<u32>,
    uses: Vec<(Key, u32)>,
    /// The number and the value of each feature of each commit, and where each commit's lie.
    features: Vec<(u32, f32)>,
    commits: Vec<Range<usize>>,
}

impl Index {
    /// Adds the next older commit.
    pub fn push(&mut self, groups: &[Group]) {
        let start = self.features.len();
        for (key, value) in groups.iter().flat_map(Group::values) {
            let number = *self.numbers.entry(key).or_insert_with(|| {
                self.uses.push((key, 0));
                self.uses.len() as u32 - 1
            });
            self.uses[number as usize].1 += 1;
            self.features.push((number, value));
        }
        self.commits.push(start..self.features.len());
    }

    /// The key of each feature, in the order of their numbers.
    pub fn keys(&self) -> impl Iterator<Item = Key> {
        self.uses.iter().map(|(key, _)| *key)
    }

    /// The numbers and the values of a commit's features.
    pub fn features(&self, age: usize) -> &[(u32, f32)] {
        &self.features[self.commits[age].clone()]
    }

    pub fn keys_of(&self, age: usize) -> impl Iterator<Item = Key> {
        let features = self.features(age).iter();
        features.map(|(number, _)| self.uses[*number as usize].0)
    }

    /// The ages of the commits most like one with these features, each with a vote that grows with
    /// likeness and recency.
    pub fn neighbours(&self, groups: &[Group]) -> Vec<(usize, f32)> {
        let rarity = |uses: u32| {
            let one_in = (self.commits.len() + 1) as f32 / (uses + 1) as f32;
            (one_in.ln() + LEAST_RARITY).powi(2)
        };
        // Likeness is the cosine of two commits' features, with a rare feature counting for more.
        let weights: Vec<f32> = self.uses.iter().map(|(_, uses)| rarity(*uses)).collect();
        let mut is_shared = vec![false; weights.len()];
        let mut own_weight = 0.0;
        for key in groups.iter().flat_map(|group| &group.keys) {
            let Some(number) = self.numbers.get(key) else {
                own_weight += rarity(0);
                continue;
            };
            is_shared[*number as usize] = true;
            own_weight += weights[*number as usize];
        }
        let vote = |age: usize| {
            // A clone without trees knows no commit's paths, so there the newest commits count as alike.
            if weights.is_empty() {
                return (age, recency(age));
            }
            let (mut its_weight, mut shared_weight) = (0.0, 0.0);
            for (number, _) in self.features(age) {
                let weight = weights[*number as usize];
                its_weight += weight;
                shared_weight += weight * f32::from(is_shared[*number as usize]);
            }
            let likeness = shared_weight / (its_weight * own_weight).sqrt().max(f32::EPSILON);
            (age, likeness.powi(3) * recency(age))
        };
        let mut votes: Vec<_> = (0..self.commits.len()).map(vote).collect();
        votes.sort_by(|a, b| b.1.total_cmp(&a.1));
        votes.truncate(NEIGHBOURS);
        votes
    }
}

/// How much a commit's vote counts at this age.
fn recency(age: usize) -> f32 {
    OLDEST_VOTE + (-(age as f32) / VOTE_LIFETIME).exp()
}

/// One pass of learning over the earlier commits, from the oldest on.
pub struct Pass<'a> {
    /// Indexes of the same commits, each with the features of that sort that the new commit has.
    pub parts: &'a [(&'a Index, &'a [Group])],
    /// The place of each commit's type among the types, unless it has none of them.
    pub answers: &'a [Option<usize>],
    pub type_count: usize,
    pub rate: f32,
}

impl Pass<'_> {
    /// The probability of each type for the new commit. `start` gives a feature's weights before any learning.
    pub fn predict(&self, start: impl Fn(Key) -> Row) -> Row {
        // The rows of each index follow those of the one before it.
        let (mut weights, mut first_rows) = (Vec::new(), Vec::new());
        for (index, _) in self.parts {
            first_rows.push(weights.len() as u32);
            weights.extend(index.keys().map(&start));
        }
        let mut learner = Learner::new(weights, self.rate, self.type_count);
        let mut features = Vec::new();
        for (age, answer) in self.answers.iter().enumerate().rev() {
            let Some(answer) = answer else { continue };
            features.clear();
            for ((index, _), first_row) in self.parts.iter().zip(&first_rows) {
                let own = index.features(age).iter();
                features.extend(own.map(|(number, value)| (first_row + number, *value)));
            }
            learner.learn(&features, [0.0; WIDTH], *answer);
        }
        let (mut known, mut offset) = (Vec::new(), [0.0; WIDTH]);
        for ((index, groups), first_row) in self.parts.iter().zip(&first_rows) {
            for (key, value) in groups.iter().flat_map(Group::values) {
                match index.numbers.get(&key) {
                    Some(number) => known.push((first_row + number, value)),
                    None => add_scaled(&mut offset, &start(key), value),
                }
            }
        }
        learner.predict(&known, offset)
    }
}
