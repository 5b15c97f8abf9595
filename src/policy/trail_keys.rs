//! Reads the policy's keys for task ids, the footer and the text around a header.

use anyhow::Result;
use regex_lite::Regex;

use super::branch_rules::MAX_KEY_CHARS;
use super::entry::Entry;
use super::subject_format::SubjectFormat;
use crate::message::task_id;
use crate::message::trailers::SNAPSHOT_KEY;
use crate::text;

pub fn branch_pattern(entry: &Entry) -> Result<Regex> {
    let pattern = entry.regex(entry.text()?)?;
    if pattern.captures_len() < 2 {
        return Err(
            entry.error("`branch-pattern` needs a group, in parentheses, around the task id")
        );
    }
    Ok(pattern)
}

pub fn default_task(entry: &Entry) -> Result<String> {
    let task = entry.text()?;
    match task_id::fault(task) {
        Some(fault) => Err(entry.error(&format!("the `default` task id {fault}"))),
        None => Ok(task.to_owned()),
    }
}

pub fn tracker_keys(entry: &Entry) -> Result<Vec<String>> {
    let keys = entry.list()?;
    match keys.iter().find(|key| !is_key(key, '_')) {
        Some(key) => Err(entry.error(&format!(
            "{} in `keys` is not a tracker's key; give the letters before the dash, such as \"ENG\" for ENG-123",
            text::quoted(key)
        ))),
        None => Ok(keys),
    }
}

pub fn task_key(entry: &Entry) -> Result<String> {
    let key = entry.text()?;
    if !is_key(key, '-') {
        return Err(
            entry.error("`task-key` must be a trailer's key without its colon, such as \"Refs\"")
        );
    }
    if [SNAPSHOT_KEY, "BREAKING-CHANGE"]
        .iter()
        .any(|taken| taken.eq_ignore_ascii_case(key))
    {
        return Err(entry.error(&format!(
            "`task-key` cannot be `{key}`, which has another meaning"
        )));
    }
    Ok(key.to_owned())
}

pub fn subject_format(entry: &Entry) -> Result<SubjectFormat> {
    SubjectFormat::parse(entry.text()?).map_err(|fault| entry.error(&format!("`format` {fault}")))
}

/// A letter, and then letters, digits and the `joiner`.
fn is_key(text: &str, joiner: char) -> bool {
    text.len() <= MAX_KEY_CHARS
        && text.starts_with(|c: char| c.is_ascii_alphabetic())
        && text
            .chars()
            .all(|c| c.is_ascii_alphanumeric() || c == joiner)
}
