//! The branches of the repository that a CI clone came from.

use anyhow::{Error, Result, anyhow};

use crate::git::range;
use crate::git::repo::Repo;
use crate::text;

const USUAL_DEFAULTS: [&str; 2] = ["main", "master"];

/// `origin`, or else the first remote that the clone has.
pub fn remote(repo: &Repo) -> Option<&str> {
    let keys = repo.config.0.iter().map(|(key, _)| key);
    let names: Vec<&str> = keys
        .filter_map(|key| key.strip_prefix("remote.")?.strip_suffix(".url"))
        .collect();
    if names.contains(&"origin") {
        return Some("origin");
    }
    names.first().copied()
}

/// The commit at which the remote has a branch. A local branch stands in only where there is no remote: some services
/// check a pull request out under the name of its base, and that would hide all of its commits.
pub fn tip(repo: &Repo, branch: &str) -> Option<String> {
    let tracked = |remote: &str| range::commit_id(repo, &format!("refs/remotes/{remote}/{branch}"));
    match remote(repo) {
        Some(remote) => tracked(remote),
        None => {
            tracked("origin").or_else(|| range::commit_id(repo, &format!("refs/heads/{branch}")))
        }
    }
}

pub fn require_tip(repo: &Repo, branch: &str) -> Result<String> {
    tip(repo, branch).ok_or_else(|| {
        let (remote, branch) = (remote(repo).unwrap_or("origin"), text::printable(branch));
        missing_error(
            repo,
            &format!("the branch {branch}"),
            &format!("git fetch {remote} {branch}:refs/remotes/{remote}/{branch}"),
        )
    })
}

/// The remote's HEAD, or else `main` or `master`. `built` is the branch that is being built or pushed, which
/// the clone need not have a ref for.
pub fn default(repo: &Repo, built: Option<&str>) -> Option<String> {
    let folder = format!("refs/remotes/{}/", remote(repo).unwrap_or("origin"));
    let head = repo.symbolic_target(&format!("{folder}HEAD"));
    if let Some(name) = head.as_ref().and_then(|head| head.strip_prefix(&folder)) {
        return Some(name.to_owned());
    }
    let usual = USUAL_DEFAULTS
        .into_iter()
        .find(|name| built == Some(name) || tip(repo, name).is_some());
    match usual {
        Some(name) => Some(name.to_owned()),
        None if remote(repo).is_none() => repo.branch(),
        None => None,
    }
}

pub fn require_default(repo: &Repo, built: Option<&str>) -> Result<String> {
    default(repo, built).ok_or_else(|| {
        let remote = remote(repo).unwrap_or("origin");
        let fetch = format!(
            "git fetch {remote} '+refs/heads/*:refs/remotes/{remote}/*' && git remote set-head {remote} --auto"
        );
        missing_error(repo, "the default branch", &fetch)
    })
}

/// The branch that is checked out, if the remote has it and it is not the default one. Any other local name says
/// nothing: some services build every commit on a branch that `git init` made, or that has the base's name.
pub fn checked_out_topic(repo: &Repo) -> Option<String> {
    let branch = repo.branch()?;
    if tip(repo, &branch).is_none() || default(repo, None)? == branch {
        return None;
    }
    Some(branch)
}

fn missing_error(repo: &Repo, what: &str, command: &str) -> Error {
    if range::shallow_commits(repo).is_empty() {
        anyhow!("this clone lacks {what}; run `{command}` first")
    } else {
        anyhow!(
            "this shallow clone lacks {what}; {}, and then run `{command}`",
            range::UNSHALLOW
        )
    }
}
