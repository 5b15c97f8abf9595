//! Shows the footer that a commit would get.

use anyhow::Result;

use super::ids::TaskIds;
use super::task;
use crate::message::buffer::Buffer;
use crate::message::footer::Footer;
use crate::message::snapshot::Snapshot;
use crate::message::task_id::UNTRACKED;
use crate::message::trailers::SNAPSHOT_KEY;
use crate::policy::footer_style::{FooterWhen, SnapshotWhen};
use crate::project::Workspace;
use crate::text;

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

    /// Lines that show the next commit's footer, and why it has no task if it has none.
    pub fn preview(&self, hashing: Hashing) -> Result<Vec<String>> {
        self.preview_lines(&Buffer::plain(""), hashing, true)
    }

    /// Lines that show the footer that this message will get. Most people have no task, and need not hear of
    /// that at each commit unless the policy asks for one.
    pub fn preview_for(&self, buffer: &Buffer) -> Result<Vec<String>> {
        self.preview_lines(buffer, Hashing::Later, self.requires_task())
    }

    fn preview_lines(
        &self,
        buffer: &Buffer,
        hashing: Hashing,
        explains_missing_task: bool,
    ) -> Result<Vec<String>> {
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
        let lacks_task = preview.task.ids.is_empty() || preview.task.is_stand_in;
        if lacks_task && explains_missing_task {
            let effect = match preview.task.ids.first() {
                Some(id) if id == UNTRACKED => format!("`{UNTRACKED}` stands in"),
                Some(_) => "the branch's name stands in".to_owned(),
                None => format!("no {key}"),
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
        let mut sources = Vec::new();
        // A stand-in is explained under the footer.
        if let Some(source) = &self.task.source
            && !self.task.is_stand_in
        {
            sources.push(format!("the id from {source}"));
        }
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
