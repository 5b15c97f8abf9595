//! What the commands that read the trail back gather from the history.

use anyhow::Result;

use crate::git::range::Range;
use crate::git::repo::Repo;
use crate::message::record::{self, Record};
use crate::message::task_id::UNTRACKED;
use crate::policy::Policy;

/// The filter that gives each commit its date.
pub const WITH_DATES: &str = "--date=iso-strict";

/// Reads the footers of this repository's commits.
pub struct Trail<'a> {
    pub repo: &'a Repo,
    task_key: String,
}

impl<'a> Trail<'a> {
    pub fn new(repo: &'a Repo, policy: Policy) -> Self {
        let task_key = policy.footer.task_key;
        Self { repo, task_key }
    }

    pub fn records<'m>(&self, message: &'m str) -> Vec<Record<'m>> {
        record::of(message, &self.task_key)
    }
}

pub fn names_a_task(record: &Record) -> bool {
    !record.task_id.is_empty() && record.task_id != UNTRACKED
}

/// The commits that `RANGE` and `--all` ask for; by default HEAD with its history.
pub fn range(repo: &Repo, spec: Option<&str>, has_all_branches: bool) -> Result<Range> {
    let range = match spec {
        Some(spec) => Range::parse(repo, spec)?,
        None => Range::all(repo),
    };
    Ok(Range {
        has_all_branches,
        ..range
    })
}

/// The first `limit` branches that hold a commit, local ones first.
pub fn branches_with(repo: &Repo, commit: &str, limit: usize) -> Result<Vec<String>> {
    let listing = repo.git.text([
        "for-each-ref",
        "--format=%(refname:short)",
        &format!("--count={limit}"),
        &format!("--contains={commit}"),
        "refs/heads",
        "refs/remotes",
    ])?;
    Ok(listing.lines().map(str::to_owned).collect())
}

/// The commits that a merge brought to its first parent.
pub fn merged_by(repo: &Repo, merge: &str) -> Vec<String> {
    let listing = repo
        .git
        .text(["rev-list", &format!("{merge}^@"), &format!("^{merge}^")]);
    // The parents of a shallow clone's oldest commits are hidden.
    listing
        .unwrap_or_default()
        .lines()
        .map(str::to_owned)
        .collect()
}
