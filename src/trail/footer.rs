//! Puts our trailers where git finds them, within the size of a message.

use anyhow::{Result, ensure};

use super::id;
use super::snapshot::Snapshot;
use crate::message::buffer::Buffer;
use crate::message::trailers::{self, Key, SNAPSHOT_KEY, Scan, TASK_KEY};
use crate::text;

pub const MAX_MESSAGE_BYTES: usize = 1024;
const COMPLETION: &str = "task: complete ";

#[derive(Clone, Debug, Default)]
pub struct Footer {
    /// One, or several where commits were squashed.
    pub ids: Vec<String>,
    pub snapshot: Option<Snapshot>,
}

impl Footer {
    /// The footer that a message holds: each id once, and the last snapshot.
    pub fn found(scan: &Scan) -> Self {
        Self {
            ids: scan.ids(),
            snapshot: scan.snapshot().map(Snapshot::verbatim),
        }
    }

    /// Makes this the message's only footer. JSON gives way to its hash where the message would pass `max_bytes`,
    /// or where the commit encoding lacks one of its characters.
    pub fn stamp(&self, buffer: &mut Buffer, max_bytes: usize) {
        place(
            buffer,
            &self.ids,
            self.snapshot.as_ref().map(Snapshot::value),
        );
        if let Some(snapshot) = &self.snapshot
            && let Some(hash) = snapshot.stand_in()
            && (buffer.stored_size() > max_bytes || !buffer.can_hold(&snapshot.value()))
        {
            place(buffer, &self.ids, Some(hash));
        }
    }
}

fn place(buffer: &mut Buffer, ids: &[String], snapshot: Option<String>) {
    let ids = ids.iter().map(|id| (Key::Task, id.as_str()));
    let wanted: Vec<_> = ids
        .chain(snapshot.as_deref().map(|value| (Key::Snapshot, value)))
        .collect();
    let scan = buffer.scan();
    let present = scan
        .ours
        .iter()
        .map(|trailer| (trailer.key, trailer.value.as_str()));
    if present.eq(wanted.iter().copied())
        && scan.ours.iter().all(|trailer| scan.is_visible(trailer))
    {
        return;
    }
    let scan = if scan.ours.is_empty() {
        scan
    } else {
        buffer.remove(scan.ours.into_iter().map(|trailer| trailer.line));
        buffer.scan()
    };
    // To git, a list under `Changes:` is a trailer too.
    let has_value = |line: &str| trailers::split(line).is_some_and(|(_, value)| !value.is_empty());
    let block = scan.block.filter(|block| {
        scan.ours.is_empty()
            && buffer
                .decode(&buffer.raw[block.clone()])
                .lines()
                .any(has_value)
    });
    // A paragraph of our own would hide the trailers above it from git; joining prose would hide ours.
    let (at, mut lines) = block.map_or((scan.end, "\n".to_owned()), |block| {
        (block.end, String::new())
    });
    for (key, value) in wanted {
        lines += &format!(
            "{}: {value}\n",
            if key == Key::Task {
                TASK_KEY
            } else {
                SNAPSHOT_KEY
            }
        );
    }
    buffer.splice(at..at, &lines);
}

pub fn completion_subject(id: &str) -> String {
    format!("{COMPLETION}{id}")
}

/// Whether this is the `task: complete ID` of a task that the message names in its footer.
pub fn is_completion(header: &str, scan: &Scan) -> bool {
    header
        .strip_prefix(COMPLETION)
        .is_some_and(|id| scan.values(Key::Task).any(|named| named == id))
}

/// As far as a header alone can show it.
pub fn is_completion_header(header: &str) -> bool {
    header
        .strip_prefix(COMPLETION)
        .is_some_and(|id| id::fault(id).is_none())
}

/// The whole message that completes a task, with its final line break.
pub fn completion(id: &str, snapshot: Snapshot, max_bytes: usize) -> Result<String> {
    id::validate(id, "the arguments")?;
    let mut buffer = Buffer::plain(&completion_subject(id));
    Footer {
        ids: vec![id.to_owned()],
        snapshot: Some(snapshot),
    }
    .stamp(&mut buffer, max_bytes);
    let size = buffer.raw.len();
    ensure!(
        size <= max_bytes,
        "the message would be {size} bytes and the limit is {max_bytes}: {} must go from the state's `hash` or the id",
        text::count(size - max_bytes, "byte")
    );
    Ok(String::from_utf8(buffer.raw)?)
}
