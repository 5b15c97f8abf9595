//! The task that `git pith task start` gave a branch, or a worktree's detached HEAD.

use std::fs;
use std::time::UNIX_EPOCH;

use anyhow::Result;

use crate::files;
use crate::git::config;
use crate::git::repo::Repo;
use crate::message::task_id;

/// A branch's task is in the branch's own config, which git renames and deletes along with it.
const ID_KEY: &str = "pithtask";
const TITLE_KEY: &str = "pithtasktitle";
/// A detached HEAD has no branch, so there the task is in files of the worktree.
const ID_FILE: &str = "task";
const TITLE_FILE: &str = "task.title";

pub struct Started {
    pub id: String,
    pub title: Option<String>,
}

pub fn find(repo: &Repo) -> Option<Started> {
    match repo.branch() {
        Some(branch) => {
            on_branch(repo, &branch).or_else(|| inherited_from_detached_head(repo, &branch))
        }
        None => on_detached_head(repo),
    }
}

pub fn on_branch(repo: &Repo, branch: &str) -> Option<Started> {
    let value = |key: &str| non_empty(repo.config.get_exact(&config_key(branch, key))?);
    Some(Started {
        id: value(ID_KEY)?,
        title: value(TITLE_KEY),
    })
}

fn on_detached_head(repo: &Repo) -> Option<Started> {
    let value = |file: &str| non_empty(fs::read_to_string(repo.private_file(file)).ok()?.trim());
    Some(Started {
        id: value(ID_FILE)?,
        title: value(TITLE_FILE),
    })
}

/// The detached HEAD's task, if the user created this branch from there after starting it.
fn inherited_from_detached_head(repo: &Repo, branch: &str) -> Option<Started> {
    let task = on_detached_head(repo)?;
    let started_at = fs::metadata(repo.private_file(ID_FILE))
        .ok()?
        .modified()
        .ok()?
        .duration_since(UNIX_EPOCH)
        .ok()?;
    let creation = repo.reflog(&format!("refs/heads/{branch}")).pop()?;
    let is_new = creation.message.starts_with("branch: Created from ")
        && creation.time.unsigned_abs() >= started_at.as_secs();
    // Git notes a detached HEAD by its commit, so that is where the first switch to the branch must come from.
    let moves = repo.reflog("HEAD");
    let mut visits = moves
        .iter()
        .filter(|entry| entry.time >= creation.time)
        .filter_map(|entry| entry.checkout());
    let (came_from, _) = visits.rfind(|(from, to)| *from == branch || *to == branch)?;
    if is_new && came_from == creation.commit {
        Some(task)
    } else {
        None
    }
}

/// Stores a task that came along from a detached HEAD with its branch, where it outlives the worktree.
pub fn move_to_branch(repo: &Repo) -> Result<()> {
    if !repo.private_file(ID_FILE).exists() {
        return Ok(());
    }
    let Some(branch) = repo.branch() else {
        return Ok(());
    };
    match inherited_from_detached_head(repo, &branch) {
        Some(task) if on_branch(repo, &branch).is_none() => {
            start(repo, &task.id, task.title.as_deref())
        }
        _ => Ok(()),
    }
}

pub fn start(repo: &Repo, task: &str, title: Option<&str>) -> Result<()> {
    task_id::validate(task, "the arguments")?;
    store(repo, [Some(task), title])
}

pub fn stop(repo: &Repo) -> Result<()> {
    store(repo, [None, None])
}

/// Writes the id and the title, or removes those that are `None`.
fn store(repo: &Repo, values: [Option<&str>; 2]) -> Result<()> {
    let Some(branch) = repo.branch() else {
        return store_detached(repo, values);
    };
    for (key, value) in [ID_KEY, TITLE_KEY].into_iter().zip(values) {
        let key = config_key(&branch, key);
        match value {
            Some(value) => {
                config::change(&repo.git, &["--local", "--replace-all", "--", &key, value])?
            }
            None if repo.config.get_exact(&key).is_some() => {
                config::change(&repo.git, &["--local", "--unset-all", &key])?
            }
            None => {}
        }
    }
    if inherited_from_detached_head(repo, &branch).is_some() {
        store_detached(repo, [None, None])?;
    }
    Ok(())
}

fn store_detached(repo: &Repo, values: [Option<&str>; 2]) -> Result<()> {
    for (file, value) in [ID_FILE, TITLE_FILE].into_iter().zip(values) {
        let path = repo.private_file(file);
        match value {
            Some(value) => files::write(&path, format!("{value}\n").as_bytes())?,
            None if path.exists() => fs::remove_file(path)?,
            None => {}
        }
    }
    Ok(())
}

fn config_key(branch: &str, key: &str) -> String {
    format!("branch.{branch}.{key}")
}

fn non_empty(value: &str) -> Option<String> {
    if value.is_empty() {
        None
    } else {
        Some(value.to_owned())
    }
}
