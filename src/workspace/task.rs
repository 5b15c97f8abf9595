//! Which task a commit belongs to.

use std::fs;

use anyhow::Result;

use super::Workspace;
use crate::git::repo::Repo;
use crate::git::writes;
use crate::trail::id;
use crate::{env, files};

pub const HOW_TO_START: &str = "start one with `git pith task start ID`";

pub struct Task {
    pub id: String,
    /// Where the id came from, to follow "from".
    pub source: String,
}

impl Workspace<'_> {
    /// The task for a message that names none itself.
    pub fn task(&self) -> Result<Option<Task>> {
        let from = |source: &str, id: Option<String>| {
            id.map(|id| Task {
                id,
                source: source.to_owned(),
            })
        };
        let from_branch = || {
            let branch = self.repo.branch()?;
            id::from_branch(&branch, self.policy.branch_pattern.as_ref()).map(str::to_owned)
        };
        let mut task = from(env::PITH_TASK_ID.name(), env::PITH_TASK_ID.get())
            .or_else(|| from("`git pith task start`", started(self.repo)))
            .or_else(|| from("the branch name", from_branch()));
        // A state file that cannot be found is reported where the snapshot is read.
        if let Some(file) = task
            .is_none()
            .then(|| self.state_file().ok().flatten())
            .flatten()
        {
            task = from(
                &format!("the task in progress in {}", file.name),
                file.task_in_progress()?,
            );
        }
        let task = task.or_else(|| {
            from(
                "[task] default in .pith.toml",
                self.policy.default_task.clone(),
            )
        });
        task.map(|task| id::validate(&task.id, &task.source).map(|()| task))
            .transpose()
    }
}

/// Kept in the branch's own config, which git renames and deletes along with it.
fn config_key(branch: &str) -> String {
    format!("branch.{branch}.pithtask")
}

/// A detached HEAD has no branch, so there the task belongs to the worktree.
const DETACHED_FILE: &str = "task";

pub fn started(repo: &Repo) -> Option<String> {
    let id = match repo.branch() {
        Some(branch) => repo.config.get_exact(&config_key(&branch))?.to_owned(),
        None => fs::read_to_string(repo.private_file(DETACHED_FILE))
            .ok()?
            .trim()
            .to_owned(),
    };
    Some(id).filter(|id| !id.is_empty())
}

pub fn start(repo: &Repo, task: &str) -> Result<()> {
    id::validate(task, "the arguments")?;
    match repo.branch() {
        Some(branch) => writes::configure(
            &repo.git,
            &["--local", "--replace-all", "--", &config_key(&branch), task],
        ),
        None => files::write(
            &repo.private_file(DETACHED_FILE),
            format!("{task}\n").as_bytes(),
        ),
    }
}

pub fn stop(repo: &Repo) -> Result<()> {
    match repo.branch() {
        Some(branch) => {
            writes::configure(&repo.git, &["--local", "--unset-all", &config_key(&branch)])
        }
        None => Ok(fs::remove_file(repo.private_file(DETACHED_FILE))?),
    }
}
