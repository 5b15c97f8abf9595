//! Gathers what the commands decide on: the repository, its policy, the task, the state and the staged change.

pub mod asking;
pub mod audit;
pub mod commitlint;
pub mod context;
pub mod drafting;
pub mod handover;
pub mod ids;
mod intent;
pub mod message_file;
mod next_commit;
mod offline;
pub mod packages;
pub mod preview;
pub mod saved;
pub mod scopes;
pub mod situation;
mod squashing;
pub mod stamping;
pub mod started;
pub mod state;
pub mod task;
pub mod verdict;

use anyhow::{Context, Result};

use crate::config::entry::FILE;
use crate::config::policy::Policy;
use crate::files;
use crate::git::repo::Repo;

#[derive(Clone, Copy)]
pub struct Workspace<'a> {
    pub repo: &'a Repo,
    pub policy: &'a Policy,
}

/// The policy in the work tree, or in HEAD where there is none.
pub fn policy(repo: &Repo) -> Result<Policy> {
    let Some(root) = &repo.work_tree else {
        return committed_policy(repo, "HEAD");
    };
    match files::in_work_tree(root, FILE, &repo.common_dir)
        .with_context(|| format!("cannot read {FILE}"))?
    {
        Some(path) => parse_policy(repo, &files::read_text(&path)?),
        None => Ok(Policy::default()),
    }
}

/// The defaults, for a command that also works outside a repository.
pub fn policy_if_any(repo: Option<&Repo>) -> Result<Policy> {
    repo.map_or_else(|| Ok(Policy::default()), policy)
}

pub fn committed_policy(repo: &Repo, revision: &str) -> Result<Policy> {
    let object = format!("{revision}:{FILE}");
    let Ok(size) = repo.git.text(["cat-file", "-s", &object]) else {
        return Ok(Policy::default());
    };
    files::ensure_small(size.parse()?, FILE.as_ref())?;
    let source = files::decode(&repo.git.output(["cat-file", "blob", &object])?);
    parse_policy(
        repo,
        &source.with_context(|| format!("cannot read {FILE}"))?,
    )
}

/// A policy with the scopes that it takes from this repository's folders.
pub fn parse_policy(repo: &Repo, source: &str) -> Result<Policy> {
    let mut policy = Policy::parse(source)?;
    scopes::add_present(repo, &mut policy);
    Ok(policy)
}
