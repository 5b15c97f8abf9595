//! Fits `prior.bin`: where learning from a history starts, and what the patch adds to that.

use std::cmp::Reverse;
use std::collections::{BTreeMap, HashSet};

use anyhow::Result;
use git_pith::internal::draft::classify::features::{Group, Key, KeyMap};
use git_pith::internal::draft::classify::index::Index;
use git_pith::internal::draft::classify::model::{self, Learner, Row, STANDARD_TYPES, WIDTH};
use git_pith::internal::draft::classify::prior::{self, Table};
use git_pith::internal::draft::classify::{content, wording};
use git_pith::internal::draft::facts::Facts;

use crate::cases::Replay;
use crate::fit::shuffled;

const FOLDS: usize = 3;
/// The patches of this many of each repository's newest commits are read.
const PATCHES_EACH: usize = 400;
/// The share of the repositories that must have a feature, so that none is one project's own.
const PATHS_SPREAD: f32 = 0.2;
const WORDS_SPREAD: f32 = 0.1;
const CONTENT_SPREAD: f32 = 0.35;
/// How quickly the shared weights of a starting table learn, and how quickly each repository's own do.
const SHARED_RATE: f32 = 0.13;
const OWN_RATE: f32 = 0.25;
const CONTENT_RATE: f32 = 0.07;
const CONTENT_EPOCHS: usize = 2;
/// How far the model of the history is trusted; the table for the patch is fitted around this.
const HISTORY_WEIGHT: f32 = 0.75;
/// One patch in this many is fitted as if there were no history, so that young repositories are served too.
const WITHOUT_HISTORY: usize = 8;
const ZERO: Row = [0.0; WIDTH];

pub struct Priors {
    /// Fitted on every repository.
    pub whole: Vec<u8>,
    /// Each was fitted without the repositories whose number leaves that remainder, so that the
    /// weights on top of it learn how far to trust it on a repository that it has never seen.
    pub folds: Vec<Vec<u8>>,
}

/// A repository's commits of the standard types, newest first.
#[derive(Default)]
struct Commits {
    answers: Vec<usize>,
    paths: Index,
    paths_and_words: Index,
    /// Only for the newest.
    patches: Vec<Vec<Group>>,
}

impl Commits {
    fn of(replay: &Replay) -> Result<Self> {
        let mut commits = Self::default();
        for (at, lesson) in replay.lessons() {
            let commit = &lesson.commit;
            let Some(answer) = STANDARD_TYPES
                .iter()
                .position(|name| *name == commit.commit_type)
            else {
                continue;
            };
            let words = wording::features(commit.description(), commit.main);
            commits.answers.push(answer);
            commits.paths.push(&lesson.features);
            commits
                .paths_and_words
                .push(&[lesson.features.clone(), words].concat());
            if commits.patches.len() < PATCHES_EACH {
                let change = replay.repository.change(at)?;
                commits.patches.push(content::content(&Facts::of(&change)));
            }
        }
        Ok(commits)
    }
}

pub fn fit(replays: &[Replay]) -> Result<Priors> {
    let all: Vec<Commits> = replays.iter().map(Commits::of).collect::<Result<_>>()?;
    let without = |fold: Option<usize>| {
        let numbered = all.iter().enumerate();
        let kept = numbered.filter(|(number, _)| Some(number % FOLDS) != fold);
        let kept: Vec<&Commits> = kept.map(|(_, commits)| commits).collect();
        let paths = starting_table(&kept, |commits| &commits.paths, PATHS_SPREAD);
        let words = starting_table(&kept, |commits| &commits.paths_and_words, WORDS_SPREAD);
        let content = content_table(&kept, &paths.scores);
        [
            prior::encode(Table::Paths, paths.rows),
            prior::encode(Table::PathsAndWords, words.rows),
            prior::encode(Table::Content, content),
        ]
        .concat()
    };
    Ok(Priors {
        whole: without(None),
        folds: (0..FOLDS).map(|fold| without(Some(fold))).collect(),
    })
}

struct StartingTable {
    rows: Vec<(Key, Row)>,
    /// For each repository's commits with a patch, what was scored before the answer was seen.
    scores: Vec<Vec<Row>>,
}

/// Goes through all the histories side by side, oldest first. Each repository also has weights of its
/// own, as it will in the product, so the shared ones do not take on one team's habits.
fn starting_table(all: &[&Commits], index: fn(&Commits) -> &Index, spread: f32) -> StartingTable {
    let (keys, rows) = common_keys(all.iter().map(|commits| index(commits).keys()), spread);
    let learner = |count, rate| Learner::new(vec![ZERO; count], rate, STANDARD_TYPES.len());
    let mut shared = learner(keys.len(), SHARED_RATE);
    let (mut own, mut order, mut scores) = (Vec::new(), Vec::new(), Vec::new());
    for (number, commits) in all.iter().enumerate() {
        own.push(learner(index(commits).keys().count(), OWN_RATE));
        order.extend((0..commits.answers.len()).map(|age| (number, age)));
        scores.push(vec![ZERO; commits.patches.len()]);
    }
    order.sort_by_key(|(number, age)| {
        Reverse(age * usize::from(u16::MAX) / all[*number].answers.len())
    });
    for (number, age) in order {
        let (index, answer) = (index(all[number]), all[number].answers[age]);
        let features = index.features(age);
        let keyed = index.keys_of(age).zip(features);
        let common: Vec<(u32, f32)> = keyed
            .filter_map(|(key, (_, value))| Some((*rows.get(&key)?, *value)))
            .collect();
        let (by_shared, by_own) = (
            shared.score(&common, ZERO),
            own[number].score(features, ZERO),
        );
        if let Some(score) = scores[number].get_mut(age) {
            *score = by_shared;
            model::add_scaled(score, &by_own, f32::from(age % WITHOUT_HISTORY != 0));
        }
        shared.learn(&common, by_own, answer);
        own[number].learn(features, by_shared, answer);
    }
    StartingTable {
        rows: keys.into_iter().zip(shared.weights).collect(),
        scores,
    }
}

/// Fits the patch to what the paths and the history leave unexplained.
fn content_table(all: &[&Commits], by_history: &[Vec<Row>]) -> Vec<(Key, Row)> {
    let keys_of_each = all.iter().map(|commits| {
        let groups = commits.patches.iter().flatten();
        groups.flat_map(|group| group.keys.iter().copied())
    });
    let (keys, rows) = common_keys(keys_of_each, CONTENT_SPREAD);
    let mut examples = Vec::new();
    for (commits, scores) in all.iter().zip(by_history) {
        for ((patch, score), answer) in commits.patches.iter().zip(scores).zip(&commits.answers) {
            // As in the product, a group's weight is shared among the features that the table knows.
            let mut groups = patch.clone();
            for group in &mut groups {
                group.keys.retain(|key| rows.contains_key(key));
            }
            let values = groups.iter().flat_map(Group::values);
            let features: Vec<_> = values.map(|(key, value)| (rows[&key], value)).collect();
            let logs = model::log(&model::softmax(score, STANDARD_TYPES.len()));
            examples.push((features, logs.map(|log| HISTORY_WEIGHT * log), *answer));
        }
    }
    let mut learner = Learner::new(vec![ZERO; keys.len()], CONTENT_RATE, STANDARD_TYPES.len());
    for at in shuffled(examples.len(), CONTENT_EPOCHS) {
        let (features, offset, answer) = &examples[at];
        learner.learn(features, *offset, *answer);
    }
    keys.into_iter().zip(learner.weights).collect()
}

/// The keys that this share of the repositories have, and the place of each among them.
fn common_keys(
    repositories: impl ExactSizeIterator<Item = impl Iterator<Item = Key>>,
    spread: f32,
) -> (Vec<Key>, KeyMap<u32>) {
    let needed = spread * repositories.len() as f32;
    let mut uses: BTreeMap<Key, usize> = BTreeMap::new();
    for key in repositories.flat_map(HashSet::<Key>::from_iter) {
        *uses.entry(key).or_default() += 1;
    }
    uses.retain(|_, uses| *uses as f32 >= needed);
    let keys: Vec<Key> = uses.into_keys().collect();
    let rows = keys.iter().copied().zip(0..).collect();
    (keys, rows)
}
