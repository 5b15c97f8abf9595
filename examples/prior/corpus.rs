//! Reads a local repository's conventional commits.

use std::collections::HashMap;
use std::path::Path;

use anyhow::{Result, ensure};
use git_pith::internal::draft::Record;
use git_pith::internal::git::history;
use git_pith::internal::git::program::Git;

pub struct Repository {
    pub git: Git,
    /// Every commit, newest first.
    pub records: Vec<Record>,
    /// Those that a person wrote, that have one parent and a conventional subject, and that change something.
    pub cases: Vec<Case>,
}

pub struct Case {
    /// Its place among the records.
    pub at: usize,
    pub commit: String,
    pub parent: String,
    /// In lower case.
    pub kind: String,
    pub scope: String,
    pub description: String,
}

impl Repository {
    pub fn read(path: &Path) -> Result<Self> {
        let git = Git {
            dir: Some(path.to_owned()),
            index: None,
        };
        let records = history::records(&git)?;
        let graph = git.text([
            "log",
            "--topo-order",
            "--no-show-signature",
            "--format=%H %T %P",
        ])?;
        let rows: Vec<Vec<&str>> = graph
            .lines()
            .map(|line| line.split(' ').collect())
            .collect();
        ensure!(
            rows.len() == records.len(),
            "{} changed while it was read",
            path.display()
        );
        let trees: HashMap<&str, &str> = rows
            .iter()
            .filter_map(|row| Some((*row.first()?, *row.get(1)?)))
            .collect();
        let case = |(at, (row, record)): (usize, (&Vec<&str>, &Record))| {
            let [commit, tree, parent] = row[..] else {
                return None;
            };
            let header = record
                .header()
                .filter(|_| trees.get(parent).is_some_and(|before| *before != tree))?;
            Some(Case {
                at,
                commit: commit.to_owned(),
                parent: parent.to_owned(),
                kind: header.kind().to_lowercase(),
                scope: header.scope().trim().to_lowercase(),
                description: header.subject().to_owned(),
            })
        };
        let cases = rows
            .iter()
            .zip(&records)
            .enumerate()
            .filter_map(case)
            .collect();
        Ok(Self {
            git,
            records,
            cases,
        })
    }
}
