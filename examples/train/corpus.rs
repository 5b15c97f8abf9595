//! Reads a local repository's commits, and keeps what git gave in a cache.

use std::collections::HashSet;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use git_pith::internal::draft::change::{Change, diff};
use git_pith::internal::draft::{Record, git_log};
use git_pith::internal::git::program::Git;
use serde::Serialize;
use serde::de::DeserializeOwned;

/// Enough for the oldest commit that is drafted to have a whole history behind it.
const RECORDS: usize = 5000;

pub struct Repository {
    pub name: String,
    git: Git,
    cache: PathBuf,
    /// Newest first, and each before its parents.
    pub records: Vec<Record>,
}

impl Repository {
    pub fn read(path: &Path, cache: &Path) -> Result<Self> {
        let git = Git {
            dir: Some(path.to_owned()),
            index: None,
        };
        let head = git.text(["rev-parse", "HEAD"])?;
        let cache = cache.join(head);
        fs::create_dir_all(&cache).with_context(|| format!("cannot make {}", cache.display()))?;
        let records = cached(&cache.join("log"), || git_log::records(&git, RECORDS))?;
        Ok(Self {
            name: path.display().to_string(),
            git,
            cache,
            records,
        })
    }

    /// The places of the commits that a person wrote with a conventional subject, newest first.
    pub fn conventional(&self) -> impl Iterator<Item = usize> {
        (0..self.records.len()).filter(|at| {
            let record = &self.records[*at];
            record.parents.len() == 1 && !record.paths.is_empty() && record.header().is_some()
        })
    }

    /// What was staged when a commit was made.
    pub fn change(&self, at: usize) -> Result<Change> {
        let record = &self.records[at];
        cached(&self.cache.join(&record.id), || {
            diff::of_commit(&self.git, &record.parents[0], &record.id)
        })
    }

    /// The places of a commit's ancestors, newest first.
    pub fn ancestors(&self, at: usize) -> impl Iterator<Item = usize> {
        let parents = |at: usize| self.records[at].parents.iter().map(String::as_str);
        let mut awaited: HashSet<&str> = parents(at).collect();
        (at + 1..self.records.len()).filter(move |older| {
            let is_ancestor = awaited.remove(self.records[*older].id.as_str());
            if is_ancestor {
                awaited.extend(parents(*older));
            }
            is_ancestor
        })
    }
}

fn cached<T: Serialize + DeserializeOwned>(
    file: &Path,
    read: impl FnOnce() -> Result<T>,
) -> Result<T> {
    if let Ok(bytes) = fs::read(file)
        && let Ok(value) = serde_json::from_slice(&bytes)
    {
        return Ok(value);
    }
    let value = read()?;
    fs::write(file, serde_json::to_vec(&value)?)
        .with_context(|| format!("cannot write {}", file.display()))?;
    Ok(value)
}
