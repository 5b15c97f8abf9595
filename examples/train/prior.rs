//! Fits `prior.bin`: three tables of features, each to what the ones before it leave unexplained.

use std::collections::{BTreeMap, HashMap, HashSet};

use anyhow::Result;
use git_pith::internal::draft::classify::features::{Group, Key};
use git_pith::internal::draft::classify::model::{Learner, Row, STANDARD_TYPES, WIDTH, add_scaled};
use git_pith::internal::draft::classify::prior::{self, Prior, Table};
use git_pith::internal::draft::classify::{content, types};

use crate::cases::{Case, Replay, Setting, Truth, WHOLE_HISTORY};
use crate::fit::{scramble, shuffled};

const COMMITS_EACH: usize = 2000;
/// How much history an example is given, by turns, so that the prior also serves young repositories.
const WINDOWS: [usize; 8] = [WHOLE_HISTORY, WHOLE_HISTORY, 500, 500, 500, 200, 20, 0];
const EPOCHS: usize = 2;

struct Settings {
    table: Table,
    /// The share of the repositories that must have a feature, so that none is one project's own.
    spread: f32,
    rate: f32,
}

const PATHS: Settings = Settings {
    table: Table::Paths,
    spread: 0.5,
    rate: 0.1,
};
const CONTENT: Settings = Settings {
    table: Table::Content,
    spread: 0.55,
    rate: 0.07,
};
const WORDING: Settings = Settings {
    table: Table::Wording,
    spread: 0.35,
    rate: 0.2,
};

/// A commit of a standard type, as one table sees it.
#[derive(Clone)]
struct Example {
    repository: usize,
    groups: Vec<Group>,
    /// What the history and the earlier tables have scored.
    offset: Row,
    answer: usize,
}

pub struct Priors {
    /// Fitted on every repository.
    pub whole: Vec<u8>,
    /// Each was fitted without the repositories whose number leaves that remainder, so that the
    /// weights on top of it learn how far to trust it on a repository that it has never seen.
    pub folds: Vec<Vec<u8>>,
}

pub fn fit(replays: &[Replay]) -> Result<Priors> {
    const FOLDS: usize = 4;
    let mut cases = Vec::new();
    for (repository, replay) in replays.iter().enumerate() {
        for case in replay.cases(Setting::Trunk, COMMITS_EACH) {
            let kind = Truth::of(replay.record(&case)).kind;
            let window = WINDOWS[scramble(case.at) as usize % WINDOWS.len()];
            let answer = STANDARD_TYPES.iter().position(|name| *name == kind);
            cases.extend(answer.map(|answer| (repository, Case { window, ..case }, answer)));
        }
    }
    let (mut of_paths, mut of_content, mut of_wording) = (Vec::new(), Vec::new(), Vec::new());
    for (repository, case, answer) in &cases {
        let example = |groups| Example {
            repository: *repository,
            groups,
            offset: [0.0; WIDTH],
            answer: *answer,
        };
        of_paths.push(example(replays[*repository].paths_and_author(case)));
        of_wording.push(example(content::wording(
            Truth::of(replays[*repository].record(case)).description,
        )));
    }
    let paths = table(&PATHS, &of_paths.iter().collect::<Vec<_>>());
    let standard = STANDARD_TYPES.map(String::from);
    for (repository, case, answer) in &cases {
        of_content.push(replays[*repository].with_clues(case, |clues| Example {
            repository: *repository,
            groups: content::content(clues.evidence.facts),
            offset: types::history_scores(clues, Prior(&paths), &standard),
            answer: *answer,
        })?);
    }
    let without = |fold: Option<usize>| {
        let is_kept = |example: &&Example| Some(example.repository % FOLDS) != fold;
        let of_content: Vec<&Example> = of_content.iter().filter(is_kept).collect();
        let mut bytes = [paths.clone(), table(&CONTENT, &of_content)].concat();
        let mut of_wording: Vec<Example> = of_wording.iter().filter(is_kept).cloned().collect();
        for (example, earlier) in of_wording.iter_mut().zip(of_content) {
            example.offset = earlier.offset;
            add_scaled(
                &mut example.offset,
                &Prior(&bytes).score(Table::Content, &earlier.groups),
                1.0,
            );
        }
        bytes.extend(table(&WORDING, &of_wording.iter().collect::<Vec<_>>()));
        bytes
    };
    Ok(Priors {
        whole: without(None),
        folds: (0..FOLDS).map(|fold| without(Some(fold))).collect(),
    })
}

/// A table's part of the prior's file.
fn table(settings: &Settings, examples: &[&Example]) -> Vec<u8> {
    let keys = common_keys(examples, settings.spread);
    let rows: HashMap<Key, u32> = keys.iter().copied().zip(0..).collect();
    let features: Vec<_> = examples
        .iter()
        .map(|example| values(settings.table, &example.groups, &rows))
        .collect();
    let mut learner = Learner::new(
        vec![[0.0; WIDTH]; keys.len()],
        settings.rate,
        STANDARD_TYPES.len(),
    );
    for at in shuffled(examples.len(), EPOCHS) {
        learner.learn(&features[at], examples[at].offset, examples[at].answer);
    }
    prior::encode(
        settings.table,
        keys.into_iter().zip(learner.weights).collect(),
    )
}

fn common_keys(examples: &[&Example], spread: f32) -> Vec<Key> {
    let mut by_repository: HashMap<usize, HashSet<Key>> = HashMap::new();
    for example in examples {
        let keys = example.groups.iter().flat_map(|group| &group.keys);
        by_repository
            .entry(example.repository)
            .or_default()
            .extend(keys);
    }
    let mut uses: BTreeMap<Key, usize> = BTreeMap::new();
    for key in by_repository.values().flatten() {
        *uses.entry(*key).or_default() += 1;
    }
    uses.retain(|_, uses| *uses as f32 >= spread * by_repository.len() as f32);
    uses.into_keys().collect()
}

/// The values that the product gives these features. The history's model can learn any path, so
/// there a feature that the prior lacks still takes its share of the group's weight.
fn values(table: Table, groups: &[Group], rows: &HashMap<Key, u32>) -> Vec<(u32, f32)> {
    let mut groups = groups.to_vec();
    if table != Table::Paths {
        groups
            .iter_mut()
            .for_each(|group| group.keys.retain(|key| rows.contains_key(key)));
    }
    let values = groups.iter().flat_map(Group::values);
    values
        .filter_map(|(key, value)| Some((*rows.get(&key)?, value)))
        .collect()
}
