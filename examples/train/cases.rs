//! The commits that are drafted again, each with what a hook would have known when it was made.

use std::collections::HashMap;

use anyhow::Result;
use git_pith::internal::change::Class;
use git_pith::internal::draft::classify::features::{self, Group, Touch};
use git_pith::internal::draft::classify::model::STANDARD_TYPES;
use git_pith::internal::draft::classify::{Clues, Evidence};
use git_pith::internal::draft::facts::Facts;
use git_pith::internal::draft::intent::Intent;
use git_pith::internal::draft::merges::{self, Node};
use git_pith::internal::draft::{History, Lesson, Record};

use crate::corpus::Repository;

/// As many commits as the product reads.
pub const WHOLE_HISTORY: usize = 1000;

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

    /// The features that a commit gives the model of the history.
    pub fn paths_and_author(&self, case: &Case) -> Vec<Group> {
        let record = self.record(case);
        let touches = record.paths.iter().map(|(status, path)| Touch {
            path,
            status: *status,
            class: Class::of(path),
        });
        features::without_patch(&touches.collect::<Vec<_>>(), &record.author).to_vec()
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

/// What the author wrote, with the type and the scope in lower case.
pub struct Truth<'a> {
    pub kind: String,
    pub scope: String,
    pub description: &'a str,
}

impl<'a> Truth<'a> {
    pub fn of(record: &'a Record) -> Self {
        let header = record
            .header()
            .expect("only conventional commits are cases");
        Self {
            kind: header.kind().to_lowercase(),
            scope: header.scope().trim().to_lowercase(),
            description: header.subject(),
        }
    }
}
