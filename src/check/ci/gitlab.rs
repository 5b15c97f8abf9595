//! GitLab CI describes its pipeline in variables.

use anyhow::{Result, ensure};

use super::{Event, NAME_THE_RANGE, Push, Request, real_id};
use crate::env::Variable;

pub const GITLAB_CI: Variable = Variable("GITLAB_CI");
// Woodpecker has these four too.
pub const COMMIT_AUTHOR: Variable = Variable("CI_COMMIT_AUTHOR");
pub const COMMIT_BRANCH: Variable = Variable("CI_COMMIT_BRANCH");
pub const COMMIT_SHA: Variable = Variable("CI_COMMIT_SHA");
pub const COMMIT_TAG: Variable = Variable("CI_COMMIT_TAG");
const COMMIT_BEFORE_SHA: Variable = Variable("CI_COMMIT_BEFORE_SHA");
const COMMIT_REF_NAME: Variable = Variable("CI_COMMIT_REF_NAME");
const DEFAULT_BRANCH: Variable = Variable("CI_DEFAULT_BRANCH");
const PIPELINE_SOURCE: Variable = Variable("CI_PIPELINE_SOURCE");
const REQUEST_BASE_SHA: Variable = Variable("CI_MERGE_REQUEST_DIFF_BASE_SHA");
const REQUEST_SOURCE_BRANCH: Variable = Variable("CI_MERGE_REQUEST_SOURCE_BRANCH_NAME");
const REQUEST_SOURCE_SHA: Variable = Variable("CI_MERGE_REQUEST_SOURCE_BRANCH_SHA");
const REQUEST_TARGET_BRANCH: Variable = Variable("CI_MERGE_REQUEST_TARGET_BRANCH_NAME");
const REQUEST_TITLE: Variable = Variable("CI_MERGE_REQUEST_TITLE");

pub fn event() -> Result<Event> {
    let base = REQUEST_BASE_SHA.get();
    if base.is_some() || PIPELINE_SOURCE.get().as_deref() == Some("merge_request_event") {
        ensure!(
            base.is_some(),
            "{} is not set; {NAME_THE_RANGE}",
            REQUEST_BASE_SHA.name()
        );
        return Ok(Event::Request(Request {
            base,
            base_branch: REQUEST_TARGET_BRANCH.get(),
            // A merged-results pipeline runs on a trial merge, and names the branch's own tip apart.
            head: REQUEST_SOURCE_SHA.get().or_else(|| COMMIT_SHA.get()),
            head_branch: REQUEST_SOURCE_BRANCH.get(),
            title: REQUEST_TITLE
                .get()
                .map(|title| without_draft_mark(&title).to_owned()),
            author: COMMIT_AUTHOR.get().unwrap_or_default(),
            ..Request::default()
        }));
    }
    let mut push = Push {
        after: COMMIT_SHA.get(),
        default_branch: DEFAULT_BRANCH.get(),
        may_be_empty: true,
        ..Push::default()
    };
    if COMMIT_TAG.get().is_none() {
        push.before = real_id(COMMIT_BEFORE_SHA.get());
        push.branch = COMMIT_BRANCH.get().or_else(|| COMMIT_REF_NAME.get());
    }
    Ok(Event::Push(push))
}

/// The mark has to go before GitLab will merge, so it never reaches the subject.
fn without_draft_mark(title: &str) -> &str {
    for mark in ["Draft:", "[Draft]", "(Draft)"] {
        if let Some((start, rest)) = title.split_at_checked(mark.len())
            && start.eq_ignore_ascii_case(mark)
        {
            return rest.trim_start();
        }
    }
    title
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_draft_mark_is_no_part_of_the_title() {
        for title in ["Draft: fix: a", "[draft] fix: a", "(Draft)fix: a", "fix: a"] {
            assert_eq!(without_draft_mark(title), "fix: a");
        }
    }
}
