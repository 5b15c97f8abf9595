//! The commits that a push brought.

use anyhow::Result;

use super::{Choice, Push, branches, commit_or_head, excluding_branch};
use crate::git::range::{self, Range, short};
use crate::git::repo::Repo;
use crate::text;

pub fn choose(repo: &Repo, mut push: Push, squashes: bool) -> Result<Choice> {
    if push.default_branch.is_none() {
        push.default_branch = branches::default(repo, push.branch.as_deref());
    }
    let is_default = push.branch.is_some() && push.branch == push.default_branch;
    if squashes
        && !is_default
        && push.default_branch.is_some()
        && let Some(branch) = &push.branch
    {
        return Ok(Choice::nothing(&not_judged(branch)));
    }
    // On another branch we start from the default one, so that a second build cannot hide what the first refused.
    if is_default && push.before.is_none() {
        push.before = push.last_built.take();
    }
    let after = commit_or_head(repo, push.after.as_deref())?;
    if let Some(before) = fast_forward_base(repo, &push, &after)? {
        let description = format!("{}..{}, the pushed commits", short(&before), short(&after));
        let mut range = Range::between([before], after);
        if !is_default && let Some(default_branch) = &push.default_branch {
            range = excluding_branch(repo, range, branches::tip(repo, default_branch))?;
        }
        return Ok(Choice::commits(range, description));
    }
    if is_default {
        on_default_branch(repo, &push, after)
    } else {
        off_default_branch(repo, push, after)
    }
}

/// Why a team that squashes has nothing to check on this branch.
pub fn not_judged(branch: &str) -> String {
    format!("a push to {branch} is not judged with `merge = \"squash\"`; its pull request is")
}

/// The commit that a push went on from; `None` where it made a new ref or rewrote one.
fn fast_forward_base(repo: &Repo, push: &Push, after: &str) -> Result<Option<String>> {
    let Some(named) = &push.before else {
        return Ok(None);
    };
    if push.is_forced {
        return Ok(None);
    }
    // A shallow clone cannot tell a rewritten commit from one that it hides.
    let is_shallow = !range::shallow_commits(repo).is_empty();
    let before = match range::commit_id(repo, named) {
        Some(before) if before != after => before,
        None if is_shallow => return Err(range::unknown(repo, named)),
        _ => return Ok(None),
    };
    let dropped = Range::between([after.to_owned()], before.clone());
    if is_shallow || dropped.is_empty(repo)? {
        return Ok(Some(before));
    }
    Ok(None)
}

fn off_default_branch(repo: &Repo, push: Push, after: String) -> Result<Choice> {
    let name = match push.default_branch {
        Some(name) => name,
        None => branches::require_default(repo, None)?,
    };
    let tip = branches::require_tip(repo, &name)?;
    let description = format!(
        "{}..{}, the commits that are not on {name}",
        short(&tip),
        short(&after)
    );
    let range = Range::between([tip], after.clone());
    if !push.may_be_empty && range.is_empty(repo)? {
        return Ok(Choice::head(after));
    }
    Ok(Choice::commits(range, description))
}

/// On the default branch there is no other to compare with.
fn on_default_branch(repo: &Repo, push: &Push, after: String) -> Result<Choice> {
    if !push.listed.is_empty() {
        let ids = push.listed.iter().map(|id| range::require_commit(repo, id));
        let count = text::count(push.listed.len(), "commit");
        let range = Range::lone(ids.collect::<Result<_>>()?);
        return Ok(Choice::commits(
            range,
            format!("the {count} that the event lists"),
        ));
    }
    if let Some(before) = &push.before
        && let Some(replaced) = range::commit_id(repo, before)
    {
        let description = format!(
            "the commits up to {} that the force-push brought",
            short(&after)
        );
        let range = Range::between([replaced], after.clone());
        if !range.is_empty(repo)? {
            return Ok(Choice::commits(range, description));
        }
    }
    Ok(Choice::head(after))
}
