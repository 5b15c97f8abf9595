//! Puts our trailers where git finds them, within the size of a message.

use std::collections::HashSet;
use std::ops::Range;

use anyhow::{Result, ensure};

use super::buffer::Buffer;
use super::commit_type::CommitType;
use super::header::Header;
use super::scan::Scan;
use super::snapshot::Snapshot;
use super::trailers::{Key, SNAPSHOT_KEY, Syntax, TASK_KEY};
use super::{cleanup, task_id, wording};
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
        self.stamp_scanned(buffer, buffer.scan(), max_bytes);
    }

    /// As `stamp`, for a caller that has scanned the message already.
    pub fn stamp_scanned(&self, buffer: &mut Buffer, scan: Scan, max_bytes: usize) {
        write_trailers(
            buffer,
            scan,
            &self.ids,
            self.snapshot.as_ref().map(Snapshot::value),
        );
        if let Some(snapshot) = &self.snapshot
            && let Some(hash) = snapshot.fallback_hash()
            && (is_too_long(buffer, max_bytes) || !buffer.can_hold(&snapshot.value()))
        {
            write_trailers(buffer, buffer.scan(), &self.ids, Some(hash));
        }
    }
}

/// As in the check, the line of `cherry-pick -x` does not count.
fn is_too_long(buffer: &Buffer, max_bytes: usize) -> bool {
    let notes = buffer
        .content()
        .filter(|(_, line)| wording::is_cherry_pick_note(line));
    let note_bytes: usize = notes.map(|(_, line)| line.len() + 1).sum();
    buffer.stored_size().saturating_sub(note_bytes) > max_bytes
}

fn write_trailers(buffer: &mut Buffer, old: Scan, ids: &[String], snapshot: Option<String>) {
    let ids = ids.iter().map(|id| (Key::Task, id.as_str()));
    let wanted: Vec<_> = ids
        .chain(snapshot.as_deref().map(|value| (Key::Snapshot, value)))
        .collect();
    let is_as_wanted = |scan: &Scan| {
        let present = scan.ours.iter();
        let present = present.map(|trailer| (trailer.key, trailer.value.as_str()));
        present.eq(wanted.iter().copied())
    };
    // `--trailer` rewrites our lines with this user's separator, which colleagues could not read.
    let colleagues_read_it = || {
        let usual = Syntax::default();
        buffer.trailer_syntax == usual || is_as_wanted(&buffer.scan_with(&usual))
    };
    let is_visible = old.ours.iter().all(|trailer| old.is_visible(trailer));
    if is_as_wanted(&old) && is_visible && colleagues_read_it() {
        return;
    }
    let lines = footer_lines(&wanted, &old, &buffer.task_key);
    buffer.remove(old.ours.iter().map(|trailer| trailer.line.clone()));
    if lines.is_empty() {
        return;
    }
    // A paragraph of our own would hide the trailers above it from git; joining prose would hide ours.
    let scan = if old.ours.is_empty() {
        old
    } else {
        buffer.scan()
    };
    match scan.block {
        // Where the scan still finds one of ours, that paragraph is an example that our footer had followed.
        Some(block) if scan.ours.is_empty() && has_real_trailer(buffer, block.clone()) => {
            if buffer.trailer_syntax.separators.contains(':') {
                buffer.splice(block.end..block.end, &lines);
            } else {
                // To this git our lines are prose, so they go above the trailers that it reads.
                buffer.splice(block.start..block.start, &format!("{lines}\n"));
            }
        }
        _ => buffer.splice(scan.end..scan.end, &format!("\n{lines}")),
    }
}

fn footer_lines(wanted: &[(Key, &str)], old: &Scan, task_key: &str) -> String {
    // An id that was written under `TASK-ID` stays there when the team moves to another key.
    let mut under_default_key = HashSet::new();
    if !task_key.eq_ignore_ascii_case(TASK_KEY) {
        let trailers = old.ours.iter().filter(|trailer| !trailer.has_team_key);
        under_default_key.extend(trailers.map(|trailer| trailer.value.as_str()));
    }
    let mut lines = String::new();
    for (key, value) in wanted {
        let name = match key {
            Key::Snapshot => SNAPSHOT_KEY,
            Key::Task if under_default_key.contains(value) => TASK_KEY,
            Key::Task => task_key,
        };
        lines += &format!("{name}: {value}\n");
    }
    lines
}

/// To git, a list under `Changes:` is a trailer too, and so is the subject of a squashed commit.
fn has_real_trailer(buffer: &Buffer, block: Range<usize>) -> bool {
    let is_subject = |line: &str| {
        Header::parse(line).is_ok_and(|header| CommitType::named(header.commit_type()).is_some())
    };
    let has_value = |line: &str| {
        let trailer = buffer.trailer_syntax.split(line);
        trailer.is_some_and(|(_, value)| !value.is_empty())
    };
    buffer
        .decode(&buffer.raw[block])
        .lines()
        .any(|line| has_value(line) && !is_subject(line))
}

/// `-s` and `--trailer` add nothing when the message already ends in that line. Our footer stands after it,
/// so git has added it again, and that repetition is ours to undo.
pub fn drop_repeated_trailer(buffer: &mut Buffer) {
    let scan = buffer.scan();
    let (Some(block), Some(last)) = (&scan.block, scan.ours.last()) else {
        return;
    };
    let Some(first) = scan.ours.iter().find(|trailer| scan.is_visible(trailer)) else {
        return;
    };
    let above = cleanup::lines(&buffer.raw[block.start..first.line.start]).next_back();
    let below = cleanup::lines(&buffer.raw[last.line.end..block.end]).next();
    if let Some(line) = below
        && above == below
    {
        let repeated = last.line.end..last.line.end + line.len();
        buffer.remove([repeated]);
    }
}

pub fn completion_subject(id: &str) -> String {
    format!("{COMPLETION}{id}")
}

/// The id in `task: complete ID`.
pub fn completed_task(header: &str) -> Option<&str> {
    header
        .strip_prefix(COMPLETION)
        .filter(|id| task_id::fault(id).is_none())
}

/// Whether this is the `task: complete ID` of a task that the message names in its footer.
pub fn is_completion(header: &str, scan: &Scan) -> bool {
    completed_task(header).is_some_and(|id| scan.values(Key::Task).any(|named| named == id))
}

/// As far as a header alone can show it.
pub fn is_completion_header(header: &str) -> bool {
    completed_task(header).is_some()
}

/// The whole message that completes a task, with its final line break.
pub fn completion(
    id: &str,
    snapshot: Option<Snapshot>,
    task_key: &str,
    max_bytes: usize,
) -> Result<String> {
    task_id::validate(id, "the arguments")?;
    let mut buffer = Buffer::plain(&completion_subject(id));
    buffer.task_key = task_key.to_owned();
    Footer {
        ids: vec![id.to_owned()],
        snapshot,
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

#[cfg(test)]
mod tests {
    use super::*;

    fn stamped(text: &str, snapshot: &str, max_bytes: usize) -> String {
        let mut buffer = Buffer::plain(text);
        let footer = Footer {
            ids: vec!["T-1".into()],
            snapshot: Some(Snapshot::verbatim(snapshot)),
        };
        footer.stamp(&mut buffer, max_bytes);
        buffer.stored_text()
    }

    #[test]
    fn the_footer_joins_trailers_and_stands_apart_from_all_else() {
        for (last_paragraph, gap) in [
            ("Refs: 1", "\n"),
            ("Closes #1", "\n\n"),
            ("fix: a squashed subject", "\n\n"),
        ] {
            let text = format!("fix: a\n\n{last_paragraph}");
            let expected = format!("{text}{gap}TASK-ID: T-1\ndevs-state-snapshot: {{}}\n");
            assert_eq!(stamped(&text, "{}", MAX_MESSAGE_BYTES), expected);
        }
    }

    #[test]
    fn json_that_does_not_fit_gives_way_to_its_hash() {
        let json = format!(r#"{{"a":"{}"}}"#, "x".repeat(200));
        assert!(stamped("fix: a", &json, 300).contains(&json));
        assert!(stamped("fix: a", &json, 200).contains("devs-state-snapshot: sha256:"));
    }

    #[test]
    fn only_a_line_that_repeats_the_one_above_the_footer_is_dropped() {
        for (below, kept) in [("A: 1\n", ""), ("A: 2\n", "A: 2\n")] {
            let mut buffer = Buffer::plain(&format!("fix: a\n\nA: 1\nTASK-ID: x\n{below}"));
            drop_repeated_trailer(&mut buffer);
            assert_eq!(
                buffer.stored_text(),
                format!("fix: a\n\nA: 1\nTASK-ID: x\n{kept}")
            );
        }
    }
}
