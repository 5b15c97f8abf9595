//! Which remote git would choose for the current branch, and pushing the branch there.

use anyhow::{Context, Result};

use super::program::Git;
use super::repo::Repo;

const USUAL_REMOTE: &str = "origin";
/// What `branch.NAME.remote` says where the upstream is another local branch.
const THIS_REPOSITORY: &str = ".";

/// The remote of a plain `git fetch`.
pub fn to_fetch_from(repo: &Repo) -> &str {
    upstream_remote(repo).unwrap_or(USUAL_REMOTE)
}

/// The remote of a plain `git push`.
pub fn to_push_to(repo: &Repo) -> &str {
    configured_push_remote(repo).unwrap_or(USUAL_REMOTE)
}

/// A remote may push to another address than it fetches from.
pub fn push_address<'a>(repo: &'a Repo, remote: &'a str) -> &'a str {
    let key = format!("remote.{remote}.pushurl");
    repo.config.get_exact(&key).unwrap_or(remote)
}

fn upstream_remote(repo: &Repo) -> Option<&str> {
    branch_setting(repo, "remote").filter(|remote| *remote != THIS_REPOSITORY)
}

fn configured_push_remote(repo: &Repo) -> Option<&str> {
    branch_setting(repo, "pushremote")
        .or(repo.config.get("remote.pushDefault"))
        .or(upstream_remote(repo))
}

fn branch_setting<'a>(repo: &'a Repo, key: &str) -> Option<&'a str> {
    let branch = repo.branch()?;
    repo.config.get_exact(&format!("branch.{branch}.{key}"))
}

/// `origin` if there is such a remote, or else the only one.
fn obvious_remote(repo: &Repo) -> Option<String> {
    let listing = repo.git.text(["remote"]).ok()?;
    let names: Vec<&str> = listing.lines().collect();
    match names[..] {
        [only] => Some(only.to_owned()),
        _ if names.contains(&USUAL_REMOTE) => Some(USUAL_REMOTE.to_owned()),
        _ => None,
    }
}

/// Where a plain `git push` would send the current branch.
pub struct Push {
    pub branch: String,
    pub remote: String,
    has_upstream: bool,
}

impl Push {
    /// `None` on a detached HEAD, and where no remote is the obvious one.
    pub fn of(repo: &Repo) -> Option<Self> {
        let branch = repo.branch()?;
        let remote = match configured_push_remote(repo) {
            Some(remote) => remote.to_owned(),
            None => obvious_remote(repo)?,
        };
        Some(Self {
            remote,
            has_upstream: upstream_remote(repo).is_some(),
            branch,
        })
    }

    /// Whether the push succeeded.
    pub fn run(&self, git: &Git) -> Result<bool> {
        let mut command = git.porcelain();
        command.arg("push");
        if !self.has_upstream {
            command.args(["--set-upstream", "--", &self.remote, "HEAD"]);
        }
        Ok(command.status().context("cannot run `git`")?.success())
    }
}
