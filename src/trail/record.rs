//! Reads footers back out of a stored message.

use std::collections::HashMap;

use super::id;
use crate::message::trailers::{self, Key};

/// Either value may be empty, but not both.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Record<'a> {
    pub task_id: &'a str,
    pub snapshot: &'a str,
}

/// Each task of a message once, with the last snapshot that follows it.
pub fn of(message: &str) -> Vec<Record<'_>> {
    let mut records: Vec<Record> = Vec::new();
    let mut places = HashMap::new();
    let (mut waiting, mut last) = (Vec::new(), "");
    for (key, value) in footer_lines(message) {
        if key == Key::Snapshot {
            last = value;
            waiting
                .drain(..)
                .for_each(|index: usize| records[index].snapshot = value);
        } else if id::fault(value).is_none() {
            waiting.push(*places.entry(value).or_insert_with(|| {
                records.push(Record {
                    task_id: value,
                    snapshot: last,
                });
                records.len() - 1
            }));
        }
    }
    if records.is_empty() && !last.is_empty() {
        records.push(Record {
            task_id: "",
            snapshot: last,
        });
    }
    records
}

/// The state that a commit was made with: after a squash, the last of its snapshots.
pub fn snapshot(message: &str) -> Option<&str> {
    footer_lines(message)
        .filter(|(key, _)| *key == Key::Snapshot)
        .map(|(_, value)| value)
        .last()
}

/// A squash leaves footers in mid-message, and may indent them.
fn footer_lines(message: &str) -> impl Iterator<Item = (Key, &str)> {
    let last_paragraph = message.trim_end().rfind("\n\n").unwrap_or(message.len());
    let lines = trailers::lines(message).skip(1);
    let candidates = lines.filter(move |(span, line)| {
        span.start > last_paragraph || trailers::is_exact(line.trim_start())
    });
    candidates
        .filter_map(|(_, line)| trailers::ours(line.trim_start()))
        .filter(|(_, value)| !value.is_empty())
}
