//! The list of commits that `git merge --squash` leaves as a message.

use super::buffer::Buffer;
use super::trailers::{self, Key};

pub const TITLE: &str = "Squashed commit of the following:";

/// Whether the message is git's list, with nobody's text above it.
pub fn is_list(text: &str) -> bool {
    text.trim_start().starts_with(TITLE)
}

/// Removes the list and returns its lines. What `-s` and `--trailer` put under it stays.
pub fn take_list(buffer: &mut Buffer) -> Vec<String> {
    let mut lines: Vec<_> = buffer
        .content()
        .map(|(span, line)| (span, line.into_owned()))
        .collect();
    let last = lines.iter().rposition(|(_, line)| {
        line.starts_with("    ") || line.starts_with("Date: ") || line == TITLE
    });
    lines.truncate(last.map_or(0, |last| last + 1));
    buffer.remove(lines.iter().map(|(span, _)| span.clone()));
    lines.into_iter().map(|(_, line)| line).collect()
}

/// Each task id in the list once, oldest first.
pub fn ids(list: &[String]) -> Vec<&str> {
    let mut seen = std::collections::HashSet::new();
    let ours = list
        .iter()
        .rev()
        .filter_map(|line| trailers::ours(line.trim_start()));
    ours.filter(|(key, id)| {
        *key == Key::Task && !id.is_empty() && !id.contains(' ') && seen.insert(*id)
    })
    .map(|(_, id)| id)
    .collect()
}
