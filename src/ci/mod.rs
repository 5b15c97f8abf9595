//! What `check` looks at when it is given nothing: the event's commits in CI, else what is not yet pushed.

mod github;
mod gitlab;

use anyhow::{Result, bail};

use crate::env;
use crate::git::range::{self, Range, short};
use crate::git::repo::Repo;
use crate::text;

pub enum Target {
    Commits(Range),
    /// A pull request's, which a squash makes the subject.
    Title {
        title: String,
        author: String,
    },
}

pub struct Choice {
    pub target: Target,
    /// Completes "Checking …".
    pub description: String,
}

/// What a CI service says has happened.
enum Event {
    Push(Push),
    /// A pull request, a merge request or a merge queue's group.
    Request {
        base: String,
        head: String,
        base_branch: Option<String>,
        title: Option<String>,
        author: String,
    },
    Deletion,
}

struct Push {
    /// `None` for a new branch, a tag, or a run that no push started.
    before: Option<String>,
    after: String,
    /// `None` for a tag.
    branch: Option<String>,
    default_branch: Option<String>,
    is_forced: bool,
    listed: Vec<String>,
}

pub fn is_github() -> bool {
    env::Variable("GITHUB_ACTIONS").is_on()
}

pub fn choose(repo: &Repo, squashes: bool) -> Result<Choice> {
    let event = match (is_github(), env::Variable("GITLAB_CI").is_on()) {
        (true, _) => github::event()?,
        (_, true) => gitlab::event()?,
        _ => return unpushed(repo),
    };
    match event {
        Event::Deletion => Ok(commits(
            Range::default(),
            "nothing, as the push deleted its ref".into(),
        )),
        Event::Request {
            title: Some(title),
            author,
            ..
        } if squashes => Ok(Choice {
            target: Target::Title { title, author },
            description: "the title, which a squash will make the subject".into(),
        }),
        Event::Request {
            base,
            head,
            base_branch,
            ..
        } => {
            let (base, head) = (
                range::require_commit(repo, &base)?,
                range::require_commit(repo, &head)?,
            );
            let description = format!(
                "{}..{}, the commits to be merged",
                short(&base),
                short(&head)
            );
            // The branch may have merged a newer base than the event names.
            let newer_base = base_branch.and_then(|branch| remote_branch(repo, &branch));
            Ok(commits(
                without(repo, Range::between([base], head), newer_base)?,
                description,
            ))
        }
        Event::Push(push) => pushed(repo, push),
    }
}

fn commits(range: Range, description: String) -> Choice {
    Choice {
        target: Target::Commits(range),
        description,
    }
}

/// A range without what a branch already has, unless that is all of it.
fn without(repo: &Repo, range: Range, branch_tip: Option<String>) -> Result<Range> {
    let Some(tip) = branch_tip else {
        return Ok(range);
    };
    let mut narrower = range.clone();
    narrower.known.push(tip);
    Ok(if narrower.is_empty(repo)? {
        range
    } else {
        narrower
    })
}

fn pushed(repo: &Repo, push: Push) -> Result<Choice> {
    let after = range::require_commit(repo, &push.after)?;
    let is_default = push.branch.is_some() && push.branch == push.default_branch;
    if let Some(before) = fast_forward_base(repo, &push, &after)? {
        let description = format!("{}..{}, the pushed commits", short(&before), short(&after));
        let default_tip = push
            .default_branch
            .filter(|_| !is_default)
            .and_then(|branch| remote_branch(repo, &branch));
        return Ok(commits(
            without(repo, Range::between([before], after), default_tip)?,
            description,
        ));
    }
    let Some(default_branch) = push.default_branch.as_ref().filter(|_| !is_default) else {
        return listed(repo, &push, after);
    };
    let local = || range::commit_id(repo, &format!("refs/heads/{default_branch}"));
    let name = text::printable(default_branch);
    let Some(default_tip) = remote_branch(repo, default_branch).or_else(local) else {
        if !range::shallow_edge(repo).is_empty() {
            return Err(range::unknown(repo, &format!("origin/{name}")));
        }
        bail!(
            "this clone lacks the default branch; run `git fetch origin {name}:refs/remotes/origin/{name}` first"
        );
    };
    let description = format!(
        "{}..{}, the commits that are not on {name}",
        short(&default_tip),
        short(&after)
    );
    Ok(commits(Range::between([default_tip], after), description))
}

/// The commit that a push went on from; `None` where it made a new ref or rewrote one.
fn fast_forward_base(repo: &Repo, push: &Push, after: &str) -> Result<Option<String>> {
    let Some(named) = push.before.as_ref().filter(|_| !push.is_forced) else {
        return Ok(None);
    };
    let is_shallow = !range::shallow_edge(repo).is_empty();
    match range::commit_id(repo, named) {
        // A shallow clone cannot tell a rewritten commit from one that it hides.
        None if is_shallow => Err(range::unknown(repo, named)),
        Some(before)
            if before != after
                && (is_shallow
                    || Range::between([after.to_owned()], before.clone()).is_empty(repo)?) =>
        {
            Ok(Some(before))
        }
        _ => Ok(None),
    }
}

/// On the default branch there is no other to compare with.
fn listed(repo: &Repo, push: &Push, after: String) -> Result<Choice> {
    if push.listed.is_empty() {
        let replaced = push
            .before
            .as_ref()
            .and_then(|before| range::commit_id(repo, before));
        return Ok(
            match replaced.map(|before| Range::between([before], after.clone())) {
                Some(range) if !range.is_empty(repo)? => commits(
                    range,
                    format!(
                        "the commits up to {} that the force-push brought",
                        short(&after)
                    ),
                ),
                _ => commits(
                    Range::lone(vec![after.clone()]),
                    format!("{}, the head commit", short(&after)),
                ),
            },
        );
    }
    let ids = push
        .listed
        .iter()
        .map(|id| range::require_commit(repo, id))
        .collect::<Result<Vec<_>>>()?;
    Ok(commits(
        Range::lone(ids),
        format!(
            "the {} that the event lists",
            text::count(push.listed.len(), "commit")
        ),
    ))
}

fn remote_branch(repo: &Repo, branch: &str) -> Option<String> {
    range::commit_id(repo, &format!("refs/remotes/origin/{branch}"))
}

fn unpushed(repo: &Repo) -> Result<Choice> {
    let Some(head) = repo.head() else {
        return Ok(commits(
            Range::default(),
            "nothing, as this branch has no commits".into(),
        ));
    };
    if !repo
        .config
        .0
        .iter()
        .any(|(key, _)| key.starts_with("remote.") && key.ends_with(".url"))
    {
        return Ok(commits(
            Range::lone(vec![head]),
            "HEAD, as there is no remote".into(),
        ));
    }
    Ok(commits(
        Range {
            known_refs: &["--remotes"],
            ..Range::between([], head)
        },
        "the commits of HEAD that are not yet pushed".into(),
    ))
}

fn real_id(id: Option<String>) -> Option<String> {
    id.filter(|id| !range::is_zero(id))
}
