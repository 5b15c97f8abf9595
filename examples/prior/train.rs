//! Turns repositories into examples, and those into the prior's file.

use git_pith::internal::change::Change;
use git_pith::internal::draft::facts::Facts;
use git_pith::internal::draft::features::{self, Group};
use git_pith::internal::draft::kind::history_scores;
use git_pith::internal::draft::model::{Row, STANDARD_TYPES, WIDTH};
use git_pith::internal::draft::prior::{Prior, Table};
use git_pith::internal::draft::{History, Record};

use crate::corpus::{Case, Repository};
use crate::fit::{self, Example, Settings};

pub const COMMITS_EACH: usize = 2300;
/// How much history an example is given, by turns, so that the prior also serves young repositories.
const WINDOWS: [usize; 8] = [1000, 1000, 1000, 1000, 1000, 200, 20, 0];

const PATHS: Settings = Settings {
    table: Table::Paths,
    spread: 0.6,
    rate: 0.1,
    epochs: 2,
};
const CONTENT: Settings = Settings {
    table: Table::Content,
    spread: 0.7,
    rate: 0.07,
    epochs: 2,
};
const WORDING: Settings = Settings {
    table: Table::Wording,
    spread: 0.4,
    rate: 0.2,
    epochs: 2,
};

/// A commit of a standard type, as features.
pub struct Sample {
    repository: usize,
    at: usize,
    answer: usize,
    light: [Group; 4],
    content: Vec<Group>,
    wording: Vec<Group>,
}

impl Sample {
    pub fn new(repository: usize, case: &Case, record: &Record, change: &Change) -> Option<Self> {
        Some(Self {
            repository,
            at: case.at,
            answer: STANDARD_TYPES.iter().position(|kind| *kind == case.kind)?,
            light: features::light(&features::touches(&change.files), &record.author),
            content: features::content(&Facts::of(change)),
            wording: features::wording(&case.description),
        })
    }

    fn example<'a>(&self, groups: &'a [Group], offset: Row) -> Example<'a> {
        Example {
            repository: self.repository,
            groups,
            offset,
            answer: self.answer,
        }
    }

    /// What the commits before this one say of its type.
    fn history_scores(&self, prior: Prior, records: &[Record]) -> Row {
        let window = WINDOWS[fit::scramble(self.at) as usize % WINDOWS.len()];
        let mut history = History::default();
        records
            .iter()
            .skip(self.at + 1)
            .take(window)
            .for_each(|record| history.push(record));
        history_scores(prior, &history, &STANDARD_TYPES, &self.light)
    }
}

fn paths_table(samples: &[Sample]) -> Vec<u8> {
    let examples: Vec<_> = samples
        .iter()
        .map(|sample| sample.example(&sample.light, [0.0; WIDTH]))
        .collect();
    fit::table(&PATHS, &examples)
}

pub fn prior(repositories: &[Repository], samples: &[Sample]) -> Vec<u8> {
    let mut bytes = paths_table(samples);
    let offset = |sample: &Sample| {
        sample.history_scores(Prior(&bytes), &repositories[sample.repository].records)
    };
    let mut examples: Vec<_> = samples
        .iter()
        .map(|sample| sample.example(&sample.content, offset(sample)))
        .collect();
    bytes.extend(fit::table(&CONTENT, &examples));
    fit::absorb(Prior(&bytes), Table::Content, &mut examples);
    examples
        .iter_mut()
        .zip(samples)
        .for_each(|(example, sample)| example.groups = &sample.wording);
    bytes.extend(fit::table(&WORDING, &examples));
    bytes
}
