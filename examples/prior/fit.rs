//! Fits the prior's three tables, each to what the ones before it leave unexplained.

use std::collections::{HashMap, HashSet};

use git_pith::internal::draft::features::{Group, Key};
use git_pith::internal::draft::model::{Learner, Row, STANDARD_TYPES, WIDTH, add_scaled};
use git_pith::internal::draft::prior::{self, Prior, Table};

/// One commit as one table sees it.
pub struct Example<'a> {
    pub repository: usize,
    pub groups: &'a [Group],
    /// What the earlier tables and the history have scored.
    pub offset: Row,
    pub answer: usize,
}

pub struct Settings {
    pub table: Table,
    /// The share of the repositories that must have a feature, so that none is one project's own.
    pub spread: f32,
    pub rate: f32,
    pub epochs: usize,
}

/// A table's part of the prior's file.
pub fn table(settings: &Settings, examples: &[Example]) -> Vec<u8> {
    let keys = common_keys(examples, settings.spread);
    let rows: HashMap<Key, u32> = keys.iter().copied().zip(0..).collect();
    let features: Vec<_> = examples
        .iter()
        .map(|example| values(settings.table, example.groups, &rows))
        .collect();
    let mut learner = Learner::new(
        vec![[0.0; WIDTH]; keys.len()],
        settings.rate,
        STANDARD_TYPES.len(),
    );
    for epoch in 0..settings.epochs {
        let mut order: Vec<usize> = (0..examples.len()).collect();
        order.sort_by_key(|at| scramble(at + epoch * examples.len()));
        for at in order {
            learner.learn(&features[at], examples[at].offset, examples[at].answer);
        }
    }
    prior::encode(
        settings.table,
        keys.into_iter().zip(learner.weights).collect(),
    )
}

/// Adds a fitted table's scores to the examples' offsets.
pub fn absorb(prior: Prior, table: Table, examples: &mut [Example]) {
    for example in examples {
        add_scaled(
            &mut example.offset,
            &prior.score(table, example.groups),
            1.0,
        );
    }
}

/// A fixed stand-in for a random number, so that the same repositories give the same file.
pub fn scramble(number: usize) -> u64 {
    let mixed = (number as u64 + 1).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    (mixed ^ mixed >> 31).wrapping_mul(0xbf58_476d_1ce4_e5b9) >> 16
}

fn common_keys(examples: &[Example], spread: f32) -> Vec<Key> {
    let mut seen: HashSet<(Key, usize)> = HashSet::new();
    for example in examples {
        seen.extend(
            example
                .groups
                .iter()
                .flat_map(|group| &group.keys)
                .map(|key| (*key, example.repository)),
        );
    }
    let mut seen: Vec<Key> = seen.into_iter().map(|(key, _)| key).collect();
    seen.sort_unstable();
    let repositories = examples
        .iter()
        .map(|example| example.repository)
        .collect::<HashSet<_>>()
        .len();
    let is_common = |run: &&[Key]| run.len() as f32 >= spread * repositories as f32;
    seen.chunk_by(|a, b| a == b)
        .filter(is_common)
        .map(|run| run[0])
        .collect()
}

/// The values that the product gives these features. The history's model can learn any path, so there a
/// feature that the prior lacks still takes its share of the group's weight.
fn values(table: Table, groups: &[Group], rows: &HashMap<Key, u32>) -> Vec<(u32, f32)> {
    let known = |group: &Group| Group {
        weight: group.weight,
        keys: group
            .keys
            .iter()
            .copied()
            .filter(|key| table == Table::Paths || rows.contains_key(key))
            .collect(),
    };
    let groups: Vec<Group> = groups.iter().map(known).collect();
    groups
        .iter()
        .flat_map(Group::values)
        .filter_map(|(key, value)| Some((*rows.get(&key)?, value)))
        .collect()
}
