//! Which task ids a message gets: its own, those of a squash, the present task's, or a stand-in.

use anyhow::Result;

use super::{Workspace, started};
use crate::lint::RuleId;
use crate::message::buffer::Buffer;
use crate::trail::id::{self, UNTRACKED};
use crate::trail::style::FooterWhen;
use crate::trail::{branch, footer, record};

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
        let personal = || self.repo.config.footer_when().ok().flatten();
        self.policy
            .footer
            .when
            .or_else(personal)
            .unwrap_or_default()
    }

    pub fn task_ids(&self, buffer: &Buffer) -> Result<TaskIds> {
        let mut found = buffer.scan().ids();
        let mut source = None;
        if found.is_empty() {
            found = self.squashed_ids(buffer);
            source = (!found.is_empty()).then(|| FROM_SQUASH.to_owned());
        } else if self.footer_when() != FooterWhen::Always
            && !found.iter().any(|id| id == UNTRACKED)
        {
            return Ok(TaskIds::real(found, None));
        }
        let named = match self.id_in_subject(buffer) {
            Some(id) => Some((id, "the subject".to_owned())),
            None => self.named_task()?.map(|task| (task.id, task.source)),
        };
        let named_id = named.as_ref().map(|(id, _)| id.as_str());
        let (mut stand_ins, mut real): (Vec<String>, Vec<String>) = {
            let is_stand_in = self.stand_in_test();
            found
                .into_iter()
                .partition(|id| Some(id.as_str()) != named_id && is_stand_in(id))
        };
        if !real.is_empty() {
            // A squash belongs to the task that the user has named too, but not to one that is merely assumed.
            if let Some(id) = named_id
                && source.is_some()
                && !real.iter().any(|known| known == id)
            {
                real.push(id.to_owned());
            }
            return Ok(TaskIds::real(real, source));
        }
        if let Some((id, source)) = named {
            return Ok(TaskIds::real(vec![id], Some(source)));
        }
        if let Some(task) = self.assumed_task()? {
            return Ok(TaskIds::real(vec![task.id], Some(task.source)));
        }
        if stand_ins.len() > 1 {
            stand_ins.retain(|id| id != UNTRACKED);
        }
        if stand_ins.is_empty() || (source.is_some() && self.requires_task()) {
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
                (id::stand_in(&branch), "the whole branch name")
            }
            _ => (UNTRACKED.to_owned(), "the footer setting `always`"),
        };
        TaskIds {
            ids: vec![id],
            source: Some(source.to_owned()),
            is_stand_in: true,
        }
    }

    fn requires_task(&self) -> bool {
        self.policy.rules.get(RuleId::TaskIdRequired).is_some()
    }

    /// Tells a stand-in that was written earlier: `untracked`, or the name of a branch that has no task.
    fn stand_in_test(&self) -> impl Fn(&str) -> bool {
        let all_branches = std::cell::OnceCell::new();
        move |id| {
            if self.policy.default_task.as_deref() == Some(id) {
                return false;
            }
            if id == UNTRACKED || self.footer_when() != FooterWhen::Always {
                return id == UNTRACKED;
            }
            let is_real = self
                .policy
                .branch_rules
                .task_id(id)
                .is_some_and(|found| found == id)
                || started::on_branch(self.repo, id).is_some_and(|task| task.id == id);
            let gave_it = |branch: &String| id::stand_in(branch) == id;
            !is_real
                && (self.repo.branch().as_ref().is_some_and(gave_it)
                    || all_branches
                        .get_or_init(|| self.repo.known_branch_names())
                        .iter()
                        .any(gave_it))
        }
    }

    /// The id in `task: complete ID`, or in the place of `{task}` in `[subject] format`.
    fn id_in_subject(&self, buffer: &Buffer) -> Option<String> {
        let line = buffer.header();
        let reading = self.policy.format.read(&line, &[]);
        let around = reading.task.filter(|task| branch::looks_like_id(task));
        footer::completed_task(&line[reading.header])
            .or(around)
            .map(str::to_owned)
    }

    /// Oldest first. They count even where the author has replaced git's list with a message of their own.
    fn squashed_ids(&self, buffer: &Buffer) -> Vec<String> {
        let Some(list) = self.repo.squash_message() else {
            return Vec::new();
        };
        record::squashed_ids(&buffer.decode(&list), &buffer.task_key)
    }
}
