//! Gives a message its footer and the text of `[subject] format`, or shows what it would get.

use anyhow::{Result, ensure};

use super::ids::TaskIds;
use super::{Workspace, state, task};
use crate::message::buffer::Buffer;
use crate::message::trailers::SNAPSHOT_KEY;
use crate::trail::footer::{self, Footer};
use crate::trail::snapshot::Snapshot;
use crate::trail::style::{FooterWhen, SnapshotWhen};
use crate::{env, text};

/// A preview shows this much of a snapshot.
const PREVIEW_CHARS: usize = 120;

/// Whether a preview may read a large state to hash it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Hashing {
    Now,
    Later,
}

/// The footer that a commit would get, with where its parts come from.
pub struct FooterPreview {
    pub task: TaskIds,
    pub snapshot: Option<String>,
    pub state_source: Option<String>,
}

impl Workspace<'_> {
    /// `fresh` is a snapshot that was read for this very commit, and need not be read again.
    pub fn stamp(&self, buffer: &mut Buffer, fresh: Option<&str>) -> Result<()> {
        buffer.task_key.clone_from(&self.policy.footer.task_key);
        self.add_format(buffer)?;
        if self.footer_when() == FooterWhen::Never {
            return Ok(());
        }
        let scan = buffer.scan();
        let mut footer = Footer::found(&scan);
        let old_ids = std::mem::replace(&mut footer.ids, self.task_ids(buffer)?.ids);
        for id in footer.ids.iter().filter(|id| !buffer.can_hold(id)) {
            ensure!(
                old_ids.contains(id),
                "git config `i18n.commitEncoding` cannot hold the task id {}; use an id in ASCII",
                text::quoted(id)
            );
        }
        if self.policy.footer.snapshot != SnapshotWhen::Never {
            let is_completion =
                footer::is_completion(self.policy.format.inner(&buffer.header()), &scan);
            let from_command = env::GIT_PITH_FRESH_SNAPSHOT.get();
            let is_fresh = |own: &str| [fresh, from_command.as_deref()].contains(&Some(own));
            // A completion brings the snapshot of its task, which only PITH_STATE outranks.
            let keeps_own = scan
                .snapshot()
                .is_some_and(|own| is_fresh(own) || is_completion);
            if !keeps_own || state::inline(None)?.is_some() {
                footer.snapshot = self.snapshot_to_record(None)?.or(footer.snapshot);
            } else if is_completion && let Some(own) = scan.snapshot() {
                self.keep_if_present(own)?;
            }
            footer.snapshot = footer.snapshot.or_else(|| self.empty_snapshot(&footer.ids));
        }
        footer.stamp(buffer, self.policy.max_bytes());
        Ok(())
    }

    /// What stands beside the ids where there is no state.
    fn empty_snapshot(&self, ids: &[String]) -> Option<Snapshot> {
        (self.policy.footer.snapshot == SnapshotWhen::Always && !ids.is_empty())
            .then(Snapshot::empty)
    }

    /// Adds what `[subject] format` puts around the header, where that is missing.
    pub fn add_format(&self, buffer: &mut Buffer) -> Result<()> {
        if self.policy.format.is_plain() {
            return Ok(());
        }
        let task = self.task_ids(buffer)?;
        let id = if task.is_stand_in {
            None
        } else {
            task.ids.first()
        };
        let line = self.policy.format.complete(
            &buffer.header(),
            id.map(String::as_str),
            &buffer.cleanup.marker,
        );
        if buffer.can_hold(&line) {
            buffer.set_header(&line, false);
        }
        Ok(())
    }

    /// Takes out a footer that the next attempt will add again, so that a saved text holds no stale one.
    pub fn unstamp(&self, buffer: &mut Buffer) {
        buffer.task_key.clone_from(&self.policy.footer.task_key);
        let scan = buffer.scan();
        let is_completion =
            footer::is_completion(self.policy.format.inner(&buffer.header()), &scan);
        if scan.ours.is_empty() || is_completion || self.footer_when() == FooterWhen::Never {
            return;
        }
        let mut bare = buffer.clone();
        bare.remove(scan.ours.iter().map(|trailer| trailer.line.clone()));
        if self
            .task_ids(&bare)
            .is_ok_and(|task| task.ids == scan.ids())
            || scan.ids().is_empty()
        {
            *buffer = bare;
        }
    }

    pub fn footer_preview(&self, buffer: &Buffer, hashing: Hashing) -> Result<FooterPreview> {
        let mut preview = FooterPreview {
            task: self.task_ids(buffer)?,
            snapshot: None,
            state_source: None,
        };
        if self.footer_when() == FooterWhen::Never
            || self.policy.footer.snapshot == SnapshotWhen::Never
        {
            return Ok(preview);
        }
        if let Some((value, source)) = self.state_preview(hashing == Hashing::Now)? {
            (preview.snapshot, preview.state_source) = (Some(value), Some(source));
        } else {
            let own = Footer::found(&buffer.scan()).snapshot;
            preview.snapshot = own
                .or_else(|| self.empty_snapshot(&preview.task.ids))
                .map(|snapshot| snapshot.value());
        }
        Ok(preview)
    }

    /// Lines that show the next commit's footer.
    pub fn preview(&self, hashing: Hashing) -> Result<Vec<String>> {
        self.preview_for(&Buffer::plain(""), hashing)
    }

    /// Lines that show the footer that this message will get.
    pub fn preview_for(&self, buffer: &Buffer, hashing: Hashing) -> Result<Vec<String>> {
        let preview = self.footer_preview(buffer, hashing)?;
        let key = &self.policy.footer.task_key;
        let mut lines = Vec::new();
        if self.footer_when() == FooterWhen::Never {
            lines.push("Commits get no footer, because the footer setting is `never`.".to_owned());
            if let (Some(id), Some(source)) = (preview.task.ids.first(), &preview.task.source) {
                lines.push(format!("The task is {id}, from {source}."));
            }
            return Ok(lines);
        }
        lines.extend(preview.task.ids.iter().map(|id| format!("  {key}: {id}")));
        if let Some(value) = &preview.snapshot {
            lines.push(format!(
                "  {SNAPSHOT_KEY}: {}",
                text::ellipsize(value, PREVIEW_CHARS)
            ));
        }
        if !lines.is_empty() {
            lines.insert(
                0,
                format!("The next commit gets this footer{}:", preview.sources()),
            );
        }
        if preview.task.ids.is_empty() || preview.task.is_stand_in {
            let effect = if preview.task.is_stand_in {
                "that id stands in".to_owned()
            } else {
                format!("no {key}")
            };
            lines.push(format!(
                "There is no task, so {effect}; {}.",
                task::HOW_TO_START
            ));
            lines.push(format!("  Why: {}.", self.why_no_task()?));
        }
        Ok(lines)
    }
}

impl FooterPreview {
    fn sources(&self) -> String {
        let mut sources: Vec<String> = self
            .task
            .source
            .iter()
            .map(|source| format!("the id from {source}"))
            .collect();
        match &self.state_source {
            Some(source) => sources.push(format!("the state from {source}")),
            None if self.snapshot == Some(Snapshot::empty().value()) => {
                sources.push("no state".into())
            }
            None => {}
        }
        if sources.is_empty() {
            String::new()
        } else {
            format!(", with {}", sources.join(" and "))
        }
    }
}
