//! Reads the keys and items on the changed lines of a settings file.

use crate::change::Hunk;
use crate::change::outline::indent;
use crate::draft::text::{setting, unquote};

/// Keys that mean little without the one around them.
#[rustfmt::skip]
const VAGUE_KEYS: &[&str] = &[
    "enabled", "enable", "name", "value", "type", "version", "run", "with", "uses", "if", "path",
    "url", "level", "default", "description", "env", "cmds", "steps", "jobs", "properties",
];
const MAX_VALUE_BYTES: usize = 32;

/// A key with its value, or an item of a list.
#[derive(Clone, Copy, PartialEq)]
pub struct Entry<'a> {
    /// Empty for an item of a list.
    pub key: &'a str,
    pub value: &'a str,
    pub parent: &'a str,
    /// Whether the line starts a member of a list.
    pub is_member: bool,
}

pub fn is_named(key: &str) -> bool {
    !key.is_empty() && !VAGUE_KEYS.contains(&key)
}

/// Whether a value is short and plain enough to quote.
pub fn is_plain(value: &str) -> bool {
    (1..=MAX_VALUE_BYTES).contains(&value.len())
        && value
            .chars()
            .all(|c| c.is_ascii_alphanumeric() || "-_./*@".contains(c))
}

fn is_section(line: &str) -> bool {
    line.starts_with('[') && line.ends_with(']') && !line.contains([',', ' '])
}

/// What a line calls the lines under it. The first key of a list's member is only their sibling,
/// but an id names them.
pub fn holder(line: &str) -> &str {
    let line = line.trim();
    match setting(line) {
        _ if is_section(line) => line.trim_matches(['[', ']']),
        Some(("id", id)) if line.starts_with("- ") && is_plain(id) => id,
        Some((_, value)) if line.starts_with("- ") && !value.is_empty() => "",
        Some((key, _)) => key,
        None => "",
    }
}

/// The outermost entries on one side of a hunk.
pub fn entries<'a>(hunk: &'a Hunk, lines: &'a [String]) -> Vec<Entry<'a>> {
    let has_content = |line: &&String| {
        line.contains(char::is_alphanumeric)
            && !line.trim_start().starts_with(['#', ';'])
            && !line.trim_start().starts_with("//")
    };
    let lines = lines.iter().filter(has_content);
    let outermost = lines.clone().map(|line| indent(line)).min();
    let opening = hunk.parents.last().map_or("", |parent| parent.trim());
    let parent = holder(opening);
    let is_in_text = opening.ends_with(['|', '>']) || hunk.before.trim_end().ends_with("= \"\"\"");
    let mut found = Vec::new();
    for line in lines
        .filter(|line| Some(indent(line)) == outermost)
        .map(|line| line.trim())
    {
        if is_section(line) && !is_in_text {
            found.push(Entry {
                key: holder(line),
                value: "",
                parent: "",
                is_member: false,
            });
            break;
        }
        let item = ("", unquote(line.trim_start_matches("- ")));
        let (key, value) = if is_in_text {
            ("", line)
        } else {
            setting(line).unwrap_or(item)
        };
        found.push(Entry {
            key,
            value,
            parent,
            is_member: line.starts_with("- "),
        });
    }
    found
}
