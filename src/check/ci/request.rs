//! The commits of a pull request, and what a squash will make of them.

use anyhow::Result;

use super::{Choice, Request, branches, commit_or_head, excluding_branch};
use crate::git::commits;
use crate::git::range::{self, Range, short};
use crate::git::repo::Repo;

pub fn choose(repo: &Repo, request: &Request) -> Result<Choice> {
    let head = commit_or_head(repo, request.head.as_deref())?;
    let base = base(repo, request)?;
    let description = format!(
        "{}..{}, the commits to be merged",
        short(&base),
        short(&head)
    );
    let range = Range::between([base], head.clone());
    // Where we only know the base's branch, that may have merged the request since.
    if request.base.is_none() && range.is_empty(repo)? {
        return Ok(Choice::head(head));
    }
    // The request may have merged a newer base than the event names.
    let base_branch = request.base_branch.as_ref();
    let newer_base = base_branch.and_then(|branch| branches::tip(repo, branch));
    Ok(Choice::commits(
        excluding_branch(repo, range, newer_base)?,
        description,
    ))
}

fn base(repo: &Repo, request: &Request) -> Result<String> {
    match (&request.base, &request.base_branch) {
        (Some(id), None) => range::require_commit(repo, id),
        (Some(id), Some(branch)) => match range::commit_id(repo, id) {
            Some(id) => Ok(id),
            None => branches::require_tip(repo, branch),
        },
        (None, Some(branch)) => branches::require_tip(repo, branch),
        (None, None) => branches::require_tip(repo, &branches::require_default(repo, None)?),
    }
}

/// All of the request's commits. It is an error if the clone hides any.
pub fn whole_range(repo: &Repo, request: &Request) -> Result<Range> {
    let range = choose(repo, request)?.range;
    range.ensure_whole(repo)?;
    Ok(range)
}

/// The commit whose subject the forge will take for the squash, in the place of the title. GitHub does that for a
/// request of one commit, and does not count merges.
pub fn commit_that_names_squash(repo: &Repo, request: &Request) -> Result<Option<String>> {
    if !request.prefers_only_commit {
        return Ok(None);
    }
    if request.commit_count == Some(1) {
        return commit_or_head(repo, request.head.as_deref()).map(Some);
    }
    let range = match whole_range(repo, request) {
        Ok(range) => range,
        // The event counts several commits, so a clone that lacks them can still judge the title.
        Err(_) if request.commit_count.is_some() => return Ok(None),
        Err(error) => return Err(error),
    };
    let mut ids = Vec::new();
    commits::each(repo, &range, &[], |commit| {
        if !commit.is_merge {
            ids.push(commit.id.to_owned());
        }
        let may_be_alone = ids.len() <= 1;
        Ok(may_be_alone)
    })?;
    Ok(if ids.len() == 1 { ids.pop() } else { None })
}
