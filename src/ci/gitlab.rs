//! GitLab CI describes its pipeline in variables.

use anyhow::{Context, Result};

use super::{Event, Push, real_id};
use crate::env::var;

pub fn event() -> Result<Event> {
    let commit = var("CI_COMMIT_SHA").unwrap_or_else(|| "HEAD".into());
    let base = var("CI_MERGE_REQUEST_DIFF_BASE_SHA");
    if base.is_some()
        || var("CI_PIPELINE_SOURCE").is_some_and(|source| source == "merge_request_event")
    {
        return Ok(Event::Request {
            base: base.context("CI_MERGE_REQUEST_DIFF_BASE_SHA is not set; name the range yourself, as in `git pith check origin/main..HEAD`")?,
            // A merged-results pipeline runs on a trial merge, and names the branch's own tip apart.
            head: var("CI_MERGE_REQUEST_SOURCE_BRANCH_SHA").unwrap_or(commit),
            base_branch: var("CI_MERGE_REQUEST_TARGET_BRANCH_NAME"),
            title: var("CI_MERGE_REQUEST_TITLE").map(|title| without_draft_mark(&title).to_owned()),
            author: var("CI_COMMIT_AUTHOR").unwrap_or_default(),
        });
    }
    let is_tag = var("CI_COMMIT_TAG").is_some();
    Ok(Event::Push(Push {
        before: real_id(var("CI_COMMIT_BEFORE_SHA")).filter(|_| !is_tag),
        after: commit,
        branch: var("CI_COMMIT_BRANCH")
            .or_else(|| var("CI_COMMIT_REF_NAME"))
            .filter(|_| !is_tag),
        default_branch: var("CI_DEFAULT_BRANCH"),
        is_forced: false,
        listed: Vec::new(),
    }))
}

/// The mark has to go before GitLab will merge, so it never reaches the subject.
fn without_draft_mark(title: &str) -> &str {
    let starts = |mark: &&&str| {
        title
            .get(..mark.len())
            .is_some_and(|start| start.eq_ignore_ascii_case(mark))
    };
    ["Draft:", "[Draft]", "(Draft)"]
        .iter()
        .find(starts)
        .map_or(title, |mark| title[mark.len()..].trim_start())
}
