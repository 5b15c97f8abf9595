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
use crate::project::Project;
use crate::state::present;
use crate::text;
use crate::trail::ids;
use crate::trail::stamp;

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

pub fn footer(project: &Project, buffer: &Buffer, hashing: Hashing) -> Result<FooterPreview> {
    let mut preview = FooterPreview {
        task: ids::of_message(project, buffer)?,
        snapshot: None,
        state_source: None,
    };
    if project.footer_when() == FooterWhen::Never
        || project.policy.footer.snapshot == SnapshotWhen::Never
    {
        return Ok(preview);
    }
    if let Some((value, source)) = present::preview(project, hashing == Hashing::Now)? {
        (preview.snapshot, preview.state_source) = (Some(value), Some(source));
    } else {
        let own = Footer::found(&buffer.scan()).snapshot;
        preview.snapshot = own
            .or_else(|| stamp::empty_snapshot(project, &preview.task.ids))
            .map(|snapshot| snapshot.value());
    }
    Ok(preview)
}

/// Lines that show the next commit's footer, and why it has no task if it has none.
pub fn next_commit(project: &Project, hashing: Hashing) -> Result<Vec<String>> {
    preview_lines(project, &Buffer::plain(""), hashing, true)
}

/// Lines that show the footer that this message will get. Most people have no task, and need not hear of
/// that at each commit unless the policy asks for one.
pub fn lines_for(project: &Project, buffer: &Buffer) -> Result<Vec<String>> {
    preview_lines(
        project,
        buffer,
        Hashing::Later,
        project.policy.requires_task(),
    )
}

fn preview_lines(
    project: &Project,
    buffer: &Buffer,
    hashing: Hashing,
    explains_missing_task: bool,
) -> Result<Vec<String>> {
    let preview = footer(project, buffer, hashing)?;
    let key = &project.policy.footer.task_key;
    let mut lines = Vec::new();
    if project.footer_when() == FooterWhen::Never {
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
    let lacks_task = preview.task.ids.is_empty() || preview.task.is_placeholder;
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
        lines.push(format!("  Why: {}.", task::why_none(project)?));
    }
    Ok(lines)
}

impl FooterPreview {
    fn sources(&self) -> String {
        let mut sources = Vec::new();
        // A placeholder is explained under the footer.
        if let Some(source) = &self.task.source
            && !self.task.is_placeholder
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
