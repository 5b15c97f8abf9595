//! Reads footers back out of a stored message.

use std::collections::{HashMap, HashSet};

use super::scan::Scan;
use super::squash::SquashedCommit;
use super::task_id;
use super::trailers::{self, Key, TASK_KEY};

/// Either value may be empty, but not both.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Record<'a> {
    pub task_id: &'a str,
    pub snapshot: &'a str,
}

/// Each task of a message once, with the last snapshot that follows it.
pub fn of<'a>(message: &'a str, task_key: &str) -> Vec<Record<'a>> {
    let mut records: Vec<Record> = Vec::new();
    let mut index_of_id = HashMap::new();
    let mut awaiting_snapshot: Vec<usize> = Vec::new();
    let mut last = "";
    for (key, value) in footer_lines(message, task_key) {
        if key == Key::Snapshot {
            last = value;
            for index in awaiting_snapshot.drain(..) {
                records[index].snapshot = value;
            }
        } else if task_id::fault(value).is_none() {
            let index = *index_of_id.entry(value).or_insert(records.len());
            if index == records.len() {
                records.push(Record {
                    task_id: value,
                    snapshot: last,
                });
            }
            awaiting_snapshot.push(index);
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

/// Each id that the commits of a squash name, once and oldest first.
pub fn squashed_ids(commits: &[SquashedCommit], task_key: &str) -> Vec<String> {
    let mut seen = HashSet::new();
    let mut ids = Vec::new();
    for commit in commits {
        let named = of(&commit.message, task_key)
            .into_iter()
            .map(|record| record.task_id.to_owned());
        ids.extend(named.filter(|id| !id.is_empty() && seen.insert(id.clone())));
    }
    ids
}

/// The state that a commit was made with: after a squash, the last of its snapshots.
pub fn snapshot(message: &str) -> Option<&str> {
    snapshots(message).last()
}

pub fn snapshots(message: &str) -> impl Iterator<Item = &str> {
    footer_lines(message, TASK_KEY)
        .filter(|(key, _)| *key == Key::Snapshot)
        .map(|(_, value)| value)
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_task_gets_the_last_snapshot_that_follows_it() {
        let message = "fix: a\n\nTASK-ID: A\ndevs-state-snapshot: 1\n\nTASK-ID: B\ndevs-state-snapshot: 2\n\n\
                       TASK-ID: A\ndevs-state-snapshot: 3\n";
        let pairs: Vec<_> = of(message, TASK_KEY)
            .iter()
            .map(|record| (record.task_id, record.snapshot))
            .collect();
        assert_eq!(pairs, [("A", "3"), ("B", "2")]);
        assert_eq!(snapshot(message), Some("3"));
    }

    #[test]
    fn a_snapshot_alone_is_a_record_without_a_task() {
        let records = of("fix: a\n\ndevs-state-snapshot: {}", TASK_KEY);
        assert_eq!(
            records,
            [Record {
                task_id: "",
                snapshot: "{}"
            }]
        );
    }
}
