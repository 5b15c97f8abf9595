//! Reads footers back out of a stored message.

use std::collections::{HashMap, HashSet};

use super::id;
use crate::message::scan::Scan;
use crate::message::squash;
use crate::message::trailers::{self, Key, TASK_KEY};

/// Either value may be empty, but not both.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Record<'a> {
    pub task_id: &'a str,
    pub snapshot: &'a str,
}

/// Each task of a message once, with the last snapshot that follows it.
pub fn of<'a>(message: &'a str, task_key: &str) -> Vec<Record<'a>> {
    let mut records: Vec<Record> = Vec::new();
    let mut places = HashMap::new();
    let (mut waiting, mut last) = (Vec::new(), "");
    for (key, value) in footer_lines(message, task_key) {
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

/// Each id in the list that `git merge --squash` writes, once and oldest first.
pub fn squashed_ids(list: &str, task_key: &str) -> Vec<String> {
    let mut seen = HashSet::new();
    let mut ids = Vec::new();
    for commit in squash::commits(list) {
        let named = of(&commit.message, task_key)
            .into_iter()
            .map(|record| record.task_id.to_owned());
        ids.extend(named.filter(|id| !id.is_empty() && seen.insert(id.clone())));
    }
    ids
}

/// The state that a commit was made with: after a squash, the last of its snapshots.
pub fn snapshot(message: &str) -> Option<&str> {
    footer_lines(message, TASK_KEY)
        .filter(|(key, _)| *key == Key::Snapshot)
        .map(|(_, value)| value)
        .last()
}

/// The key and the value of each of our trailers, in the order of the message.
fn footer_lines<'a>(
    message: &'a str,
    task_key: &str,
) -> impl Iterator<Item = (Key, &'a str)> + use<'a> {
    let Scan {
        ours: mut found,
        indented,
        ..
    } = Scan::of_text(message, task_key);
    found.extend(indented);
    found.sort_by_key(|trailer| trailer.line.start);
    found.into_iter().filter_map(|trailer| {
        let (_, value) = trailers::split(message[trailer.line].lines().next()?.trim_start())?;
        (!value.is_empty()).then_some((trailer.key, value))
    })
}
