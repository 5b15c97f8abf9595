//! Which task ids a message gets: its own, those of a squash, the present task's, or a stand-in.
//!
//! A *stand-in* takes the place of an id where every commit gets a footer and there is no task.

use std::cell::LazyCell;

use anyhow::Result;

use super::started;
use crate::message::buffer::Buffer;
use crate::message::task_id::{self, UNTRACKED};
use crate::message::{footer, record};
use crate::policy::footer_style::FooterWhen;
use crate::policy::{branch_rules, personal};
use crate::project::Workspace;
use crate::rules::RuleId;

#[derive(Default)]
pub struct TaskIds {
    pub ids: Vec<String>,
    /// Where they came from, to follow "from"; `None` for those that the message holds.
    pub source: Option<String>,
    /// Whether they only stand in for a task.
    pub is_stand_in: bool,
}

impl TaskIds {
    fn real(ids: Vec<String>, source: Option<String>) -> Self {
        Self {
            ids,
            source,
            is_stand_in: false,
        }
    }

    pub fn is_from_squash(&self) -> bool {
        self.source.as_deref() == Some(FROM_SQUASH)
    }
}

const FROM_SQUASH: &str = "the squashed commits";

impl Workspace<'_> {
    /// A wrong `pith.footer` counts as unset here; `commit-msg` and `doctor` report it.
    pub fn footer_when(&self) -> FooterWhen {
        let personal = || personal::footer_when(&self.repo.config).ok().flatten();
        self.policy
            .footer
            .when
            .or_else(personal)
            .unwrap_or_default()
    }

    pub fn task_ids(&self, buffer: &Buffer) -> Result<TaskIds> {
        self.task_ids_given(buffer.scan().ids(), buffer)
    }

    /// As `task_ids`, for a caller that has read the ids in the message's footer already.
    pub fn task_ids_given(&self, own: Vec<String>, buffer: &Buffer) -> Result<TaskIds> {
        let may_hold_stand_in =
            self.footer_when() == FooterWhen::Always || own.iter().any(|id| id == UNTRACKED);
        if !own.is_empty() && !may_hold_stand_in {
            return Ok(TaskIds::real(own, None));
        }
        let (found, source) = if own.is_empty() {
            (self.squashed_ids(buffer), Some(FROM_SQUASH.to_owned()))
        } else {
            (own, None)
        };
        let is_from_squash = source.is_some();
        let named = match self.id_in_subject(buffer) {
            Some(id) => Some((id, "the subject".to_owned())),
            None => self.named_task()?.map(|task| (task.id, task.source)),
        };
        let named_id = named.as_ref().map(|(id, _)| id);
        let (mut stand_ins, mut real) = self.split_off_stand_ins(found, named_id);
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
        if let Some(task) = self.assumed_task()? {
            return Ok(TaskIds::real(vec![task.id], Some(task.source)));
        }
        // A branch's name says more than `untracked`.
        if stand_ins.len() > 1 {
            stand_ins.retain(|id| id != UNTRACKED);
        }
        if stand_ins.is_empty() || (is_from_squash && self.requires_task()) {
            return Ok(self.stand_in());
        }
        Ok(TaskIds {
            ids: stand_ins,
            source,
            is_stand_in: true,
        })
    }

    /// What a commit with no task gets, if anything.
    fn stand_in(&self) -> TaskIds {
        if self.footer_when() != FooterWhen::Always || self.requires_task() {
            return TaskIds::default();
        }
        let (id, source) = match self.repo.branch() {
            Some(branch) if !self.repo.is_default_branch(&branch) => {
                (task_id::stand_in(&branch), "the whole branch name")
            }
            _ => (UNTRACKED.to_owned(), "the footer setting `always`"),
        };
        TaskIds {
            ids: vec![id],
            source: Some(source.to_owned()),
            is_stand_in: true,
        }
    }

    pub fn requires_task(&self) -> bool {
        self.policy.rules.get(RuleId::TaskIdRequired).is_some()
    }

    /// Gives the stand-ins among ids that were written earlier, and then the real ids. A stand-in is `untracked`,
    /// or the name of a branch that has no task. The id that the user has `named` is always real.
    fn split_off_stand_ins(
        &self,
        ids: Vec<String>,
        named: Option<&String>,
    ) -> (Vec<String>, Vec<String>) {
        // Listing the branches takes time, so it is done only if an id could be the name of one.
        let all_branches = LazyCell::new(|| self.repo.known_branch_names());
        ids.into_iter().partition(|id| {
            if Some(id) == named || Some(id) == self.policy.default_task.as_ref() {
                return false;
            }
            if id == UNTRACKED {
                return true;
            }
            if self.footer_when() != FooterWhen::Always || self.is_task_of_branch_so_named(id) {
                return false;
            }
            let gives_id = |branch: &String| task_id::stand_in(branch) == *id;
            self.repo.branch().as_ref().is_some_and(gives_id) || all_branches.iter().any(gives_id)
        })
    }

    /// A branch may be named after its task, as `ENG-204` is.
    fn is_task_of_branch_so_named(&self, id: &str) -> bool {
        self.policy.branch_rules.task_id(id).as_deref() == Some(id)
            || started::on_branch(self.repo, id).is_some_and(|task| task.id == id)
    }

    /// The id in `task: complete ID`, or in the place of `{task}` in `[subject] format`.
    fn id_in_subject(&self, buffer: &Buffer) -> Option<String> {
        let line = buffer.header();
        let reading = self.policy.format.read(&line, &[]);
        let around = reading
            .task
            .filter(|task| branch_rules::looks_like_id(task));
        footer::completed_task(&line[reading.header])
            .or(around)
            .map(str::to_owned)
    }

    /// Oldest first. They count even where the author has replaced git's list with a message of their own.
    fn squashed_ids(&self, buffer: &Buffer) -> Vec<String> {
        record::squashed_ids(&self.squashed_commits(), &buffer.task_key)
    }
}
