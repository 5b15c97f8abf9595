//! Which task ids a message gets: its own, those of a squash, the present task's, or a placeholder.
//!
//! A *placeholder* takes the place of an id where every commit gets a footer and there is no task.

use std::cell::LazyCell;

use anyhow::Result;

use super::started;
use crate::message::buffer::Buffer;
use crate::message::task_id::{self, UNTRACKED};
use crate::message::{footer, record};
use crate::policy::branch_rules;
use crate::policy::footer_style::FooterWhen;
use crate::project::Project;
use crate::trail::task;

const FROM_SQUASH: &str = "the squashed commits";

#[derive(Default)]
pub struct TaskIds {
    pub ids: Vec<String>,
    /// Where they came from, to follow "from"; `None` for those that the message holds.
    pub source: Option<String>,
    /// Whether they only stand in for a task.
    pub is_placeholder: bool,
}

impl TaskIds {
    fn real(ids: Vec<String>, source: Option<String>) -> Self {
        Self {
            ids,
            source,
            is_placeholder: false,
        }
    }

    pub fn is_from_squash(&self) -> bool {
        self.source.as_deref() == Some(FROM_SQUASH)
    }
}

pub fn of_message(project: &Project, buffer: &Buffer) -> Result<TaskIds> {
    given_own(project, buffer.scan().ids(), buffer)
}

/// As `task_ids`, for a caller that has read the ids in the message's footer already.
pub fn given_own(project: &Project, own: Vec<String>, buffer: &Buffer) -> Result<TaskIds> {
    let may_hold_placeholder =
        project.footer_when() == FooterWhen::Always || own.iter().any(|id| id == UNTRACKED);
    if !own.is_empty() && !may_hold_placeholder {
        return Ok(TaskIds::real(own, None));
    }
    let (found, source) = if own.is_empty() {
        (squashed_ids(project, buffer), Some(FROM_SQUASH.to_owned()))
    } else {
        (own, None)
    };
    let is_from_squash = source.is_some();
    let named = match id_in_subject(project, buffer) {
        Some(id) => Some((id, "the subject".to_owned())),
        None => task::named(project)?.map(|task| (task.id, task.source)),
    };
    let named_id = named.as_ref().map(|(id, _)| id);
    let (mut placeholders, mut real) = split_off_placeholders(project, found, named_id);
    if !real.is_empty() {
        // A squash belongs to the task that the user has named too, but not to one that is merely assumed.
        if let Some(id) = named_id
            && is_from_squash
            && !real.contains(id)
        {
            real.push(id.clone());
        }
        return Ok(TaskIds::real(real, source));
    }
    if let Some((id, source)) = named {
        return Ok(TaskIds::real(vec![id], Some(source)));
    }
    if let Some(task) = task::assumed(project)? {
        return Ok(TaskIds::real(vec![task.id], Some(task.source)));
    }
    // A branch's name says more than `untracked`.
    if placeholders.len() > 1 {
        placeholders.retain(|id| id != UNTRACKED);
    }
    if placeholders.is_empty() || (is_from_squash && project.policy.requires_task()) {
        return Ok(placeholder(project));
    }
    Ok(TaskIds {
        ids: placeholders,
        source,
        is_placeholder: true,
    })
}

/// What a commit with no task gets, if anything.
fn placeholder(project: &Project) -> TaskIds {
    if project.footer_when() != FooterWhen::Always || project.policy.requires_task() {
        return TaskIds::default();
    }
    let (id, source) = match project.repo.branch() {
        Some(branch) if !project.repo.is_default_branch(&branch) => {
            (task_id::placeholder(&branch), "the whole branch name")
        }
        _ => (UNTRACKED.to_owned(), "the footer setting `always`"),
    };
    TaskIds {
        ids: vec![id],
        source: Some(source.to_owned()),
        is_placeholder: true,
    }
}

/// Gives the placeholders among ids that were written earlier, and then the real ids. A placeholder is `untracked`,
/// or the name of a branch that has no task. The id that the user has `named` is always real.
fn split_off_placeholders(
    project: &Project,
    ids: Vec<String>,
    named: Option<&String>,
) -> (Vec<String>, Vec<String>) {
    // Listing the branches takes time, so it is done only if an id could be the name of one.
    let all_branches = LazyCell::new(|| project.repo.known_branch_names());
    ids.into_iter().partition(|id| {
        if Some(id) == named || Some(id) == project.policy.default_task.as_ref() {
            return false;
        }
        if id == UNTRACKED {
            return true;
        }
        if project.footer_when() != FooterWhen::Always || is_task_of_branch_so_named(project, id) {
            return false;
        }
        let gives_id = |branch: &String| task_id::placeholder(branch) == *id;
        project.repo.branch().as_ref().is_some_and(gives_id) || all_branches.iter().any(gives_id)
    })
}

/// A branch may be named after its task, as `ENG-204` is.
fn is_task_of_branch_so_named(project: &Project, id: &str) -> bool {
    project.policy.branch_rules.task_id(id).as_deref() == Some(id)
        || started::on_branch(project.repo, id).is_some_and(|task| task.id == id)
}

/// The id in `task: complete ID`, or in the place of `{task}` in `[subject] format`.
fn id_in_subject(project: &Project, buffer: &Buffer) -> Option<String> {
    let line = buffer.header();
    let reading = project.policy.format.read(&line, &[]);
    let around = reading
        .task
        .filter(|task| branch_rules::looks_like_id(task));
    footer::completed_task(&line[reading.header])
        .or(around)
        .map(str::to_owned)
}

/// Oldest first. They count even where the author has replaced git's list with a message of their own.
fn squashed_ids(project: &Project, buffer: &Buffer) -> Vec<String> {
    record::squashed_ids(&project.repo.squashed_commits(), &buffer.task_key)
}
