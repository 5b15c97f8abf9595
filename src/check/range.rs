//! Checks the commits of a range.

use std::io::Write;

use anyhow::Result;

use super::report::{Entry, Report};
use super::verdict;
use crate::git::commits;
use crate::git::range::Range;
use crate::git::repo::Repo;
use crate::policy::Policy;

/// Adds each commit of a range to the report.
pub fn judge_range(
    repo: &Repo,
    policy: &Policy,
    range: &Range,
    report: &mut Report<impl Write>,
) -> Result<()> {
    range.ensure_whole(repo)?;
    let filters: &[&str] = match policy.since {
        Some(_) => &[verdict::DATE_FILTER],
        None => &[],
    };
    commits::each(repo, range, filters, |commit| {
        let verdict = verdict::of_commit(repo, policy, commit);
        report.add(&Entry {
            commit: Some(commit.id),
            ..verdict.entry()
        })?;
        Ok(true)
    })
}
