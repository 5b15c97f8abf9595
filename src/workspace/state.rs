//! The present state, and the footer that a message gets from it and the task.

use std::path::PathBuf;

use anyhow::{Context, Result, anyhow};

use super::{Workspace, task};
use crate::config::policy::DEFAULT_STATE_FILE;
use crate::lint::Stage;
use crate::message::buffer::Buffer;
use crate::message::trailers::{SNAPSHOT_KEY, TASK_KEY};
use crate::state::{self, Kind, StateFile};
use crate::trail::footer::{self, Footer};
use crate::trail::snapshot::Snapshot;
use crate::{env, text};

/// The state that `--state` or else `PITH_STATE` gives.
pub fn inline(flag: Option<&str>) -> Result<Option<Snapshot>> {
    let given = flag
        .map(|json| ("--state", json.to_owned()))
        .or_else(|| Some(("PITH_STATE", env::PITH_STATE.get()?)));
    given
        .map(|(source, json)| {
            Snapshot::from_json(&json).with_context(|| format!("cannot use {source}"))
        })
        .transpose()
}

impl Workspace<'_> {
    pub fn state_file_name(&self) -> &str {
        self.policy
            .state_file
            .as_deref()
            .unwrap_or(DEFAULT_STATE_FILE)
    }

    pub fn state_file(&self) -> Result<Option<StateFile>> {
        let roots: Vec<PathBuf> = self
            .repo
            .work_tree
            .iter()
            .cloned()
            .chain(self.repo.main_work_tree())
            .collect();
        match StateFile::find(&roots, self.state_file_name(), &self.repo.common_dir)? {
            None if self.policy.state_file.is_some() => {
                let cause = anyhow!(
                    "it is missing; create it, or change `file` under [state] in .pith.toml"
                );
                Err(cause.context(state::unreadable(self.state_file_name())))
            }
            found => Ok(found),
        }
    }

    pub fn file_snapshot(&self) -> Result<Option<Snapshot>> {
        self.state_file()?
            .map(|file| file.snapshot(self.policy.summarizes_state))
            .transpose()
    }

    /// Gives a message its footer. `is_fresh` tells a snapshot that was read for this very commit.
    pub fn stamp(&self, buffer: &mut Buffer, is_fresh: impl Fn(&str) -> bool) -> Result<()> {
        let scan = buffer.scan();
        let mut footer = Footer::found(&scan);
        if footer.ids.is_empty() {
            footer.ids.extend(self.task()?.map(|task| task.id));
        }
        let header = buffer.header();
        let keeps_own = scan
            .snapshot()
            .is_some_and(|own| is_fresh(own) || footer::is_completion(&header, &scan));
        let present = match inline(None)? {
            None if !keeps_own => self.file_snapshot()?,
            given => given,
        };
        footer.snapshot = present
            .or(footer.snapshot)
            .or_else(|| (!footer.ids.is_empty()).then(Snapshot::empty));
        footer.stamp(buffer, self.policy.max_bytes());
        Ok(())
    }

    /// As `stamp`, but a replayed commit keeps its message. Returns the stage at which to check it.
    pub fn stamp_unless_replaying(
        &self,
        buffer: &mut Buffer,
        is_fresh: impl Fn(&str) -> bool,
    ) -> Result<Stage> {
        if self.repo.is_replaying() {
            return Ok(Stage::Replaying);
        }
        self.stamp(buffer, is_fresh).map(|()| Stage::Writing)
    }

    /// Lines that show the footer to come. With `hashes` off, no large file is read for them.
    pub fn preview(&self, found: Footer, hashes: bool) -> Result<Vec<String>> {
        let mut lines: Vec<String> = found
            .ids
            .iter()
            .map(|id| format!("  {TASK_KEY}: {id}"))
            .collect();
        let mut sources = Vec::new();
        if let Some(task) = if lines.is_empty() { self.task()? } else { None } {
            lines.push(format!("  {TASK_KEY}: {}", task.id));
            sources.push(format!("the id from {}", task.source));
        }
        let has_task = !lines.is_empty();
        let value = match self.state_preview(hashes)? {
            Some((value, source)) => {
                sources.push(format!("the state from {source}"));
                Some(value)
            }
            None if found.snapshot.is_some() => found.snapshot.map(|snapshot| snapshot.value()),
            None => {
                sources.push("no state".into());
                has_task.then(|| Snapshot::empty().value())
            }
        };
        lines.extend(
            value.map(|value| format!("  {SNAPSHOT_KEY}: {}", text::ellipsize(&value, 120))),
        );
        if !lines.is_empty() {
            let sources = if sources.is_empty() {
                String::new()
            } else {
                format!(", with {}", sources.join(" and "))
            };
            lines.insert(0, format!("The next commit gets this footer{sources}:"));
        }
        if !has_task {
            lines.push(format!(
                "There is no task, so no {TASK_KEY}; {}.",
                task::HOW_TO_START
            ));
        }
        Ok(lines)
    }

    /// The present snapshot and where it comes from.
    pub fn state_preview(&self, hashes: bool) -> Result<Option<(String, String)>> {
        if let Some(snapshot) = inline(None)? {
            return Ok(Some((snapshot.value(), "PITH_STATE".into())));
        }
        let Some(file) = self.state_file()? else {
            return Ok(None);
        };
        let is_cheap = file.kind == Kind::Json
            || (file.kind == Kind::Database && self.policy.summarizes_state);
        let value = if hashes || is_cheap {
            file.snapshot(self.policy.summarizes_state)?.value()
        } else {
            "sha256:...".into()
        };
        Ok(Some((value, file.name)))
    }
}
