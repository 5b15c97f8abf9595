//! The commits that are drafted again, each with what a hook would have known when it was made.

use std::collections::HashMap;

use anyhow::Result;
use git_pith::internal::draft::classify::model::STANDARD_TYPES;
use git_pith::internal::draft::classify::{Clues, Evidence};
use git_pith::internal::draft::facts::Facts;
use git_pith::internal::draft::intent::Intent;
use git_pith::internal::draft::merges::{self, Node};
use git_pith::internal::draft::{History, Lesson, Record};

use crate::corpus::Repository;

/// As many commits as the product reads.
const WHOLE_HISTORY: usize = 1000;

#[derive(Clone, Copy, Debug, PartialEq, Eq, clap::ValueEnum)]
pub enum Setting {
    /// The newest commits, as if each were made on the trunk
    Trunk,
    /// The first commits of merged branches
    First,
    /// Their later commits
    Later,
}

#[derive(Clone)]
pub struct Case {
    /// Its place among the repository's records.
    pub at: usize,
    pub intent: Intent,
    /// How many earlier commits it may learn from.
    pub window: usize,
    /// Whether the author's description is given, as with `--hint`.
    pub has_words: bool,
}

/// A repository whose commits are ready to be put into histories.
pub struct Replay {
    pub repository: Repository,
    lessons: Vec<Option<Lesson>>,
}

impl Replay {
    pub fn new(repository: Repository) -> Self {
        let mut scratch = History::default();
        let lessons = repository
            .records
            .iter()
            .map(|record| scratch.lesson(record))
            .collect();
        Self {
            repository,
            lessons,
        }
    }

    pub fn record(&self, case: &Case) -> &Record {
        &self.repository.records[case.at]
    }

    /// Newest first.
    pub fn cases(&self, setting: Setting, count: usize) -> Vec<Case> {
        let records = &self.repository.records;
        let nodes: Vec<Node> = records
            .iter()
            .map(|record| Node {
                id: &record.id,
                parents: &record.parents,
                subject: &record.subject,
            })
            .collect();
        let mut on_branches = HashMap::new();
        for branch in merges::merged_branches(&nodes) {
            for (position, at) in branch.commits.into_iter().enumerate() {
                on_branches.insert(at, (branch.name, position == 0));
            }
        }
        let case = |at: usize| {
            let intent = match (setting, on_branches.get(&at)) {
                (Setting::Trunk, _) => Intent::default(),
                (_, Some((name, is_first))) if *is_first == (setting == Setting::First) => Intent {
                    branch: Some((*name).to_owned()),
                    starts_branch: *is_first,
                    ..Intent::default()
                },
                _ => return None,
            };
            Some(Case {
                at,
                intent,
                window: WHOLE_HISTORY,
                has_words: false,
            })
        };
        self.repository
            .conventional()
            .filter_map(case)
            .take(count)
            .collect()
    }

    /// The commits that can be drafted again, each with its place, newest first.
    pub fn lessons(&self) -> impl Iterator<Item = (usize, &Lesson)> {
        let places = self.repository.conventional();
        places.filter_map(|at| Some((at, self.lessons[at].as_ref()?)))
    }

    /// Reads a case as the product would, under the default policy.
    pub fn with_clues<T>(&self, case: &Case, read: impl FnOnce(&Clues) -> T) -> Result<T> {
        let record = self.record(case);
        let mut history = History::default();
        for at in self.repository.ancestors(case.at).take(case.window) {
            history.push_lesson(&self.repository.records[at], self.lessons[at].as_ref());
        }
        let description = record.header().map(|header| header.subject());
        let change = self.repository.change(case.at)?;
        let evidence = Evidence {
            facts: &Facts::of(&change),
            history: &history,
            author: &record.author,
            intent: &case.intent,
            words: if case.has_words { description } else { None },
            types: &STANDARD_TYPES.map(String::from),
            scopes: &[],
        };
        Ok(read(&Clues::of(evidence)))
    }
}

/// What the author wrote, in lower case.
pub struct Truth {
    pub commit_type: String,
    pub scope: String,
}

impl Truth {
    pub fn of(record: &Record) -> Self {
        let header = record
            .header()
            .expect("only conventional commits are cases");
        Self {
            commit_type: header.commit_type().to_lowercase(),
            scope: header.scope().trim().to_lowercase(),
        }
    }
}
