//! What a task id is, and what stands in for one.

use anyhow::{Result, bail};

use super::trailers::MAX_ID_CHARS;
use crate::text;

/// The id of a commit that has no task, on the default branch or a detached HEAD.
pub const UNTRACKED: &str = "untracked";
/// An error shows this much of a bad id.
const SHOWN_CHARS: usize = 200;

/// Why `id` is not a task id.
pub fn fault(id: &str) -> Option<&'static str> {
    if id.is_empty() {
        Some("is empty")
    } else if id.contains(['\n', '\r']) {
        Some("has a line break")
    } else if id.contains(char::is_whitespace) {
        Some("has white space")
    } else if id.contains(text::is_control) {
        Some("has a control character")
    } else if id.chars().nth(MAX_ID_CHARS).is_some() {
        Some("is over 80 characters")
    } else {
        None
    }
}

/// `source` says where the id came from, for the error.
pub fn validate(id: &str, source: &str) -> Result<()> {
    match fault(id) {
        Some(fault) => bail!(
            "the task id {} from {source} {fault}; an id is 1 to 80 characters with no white space",
            text::quoted(&text::head(id, SHOWN_CHARS).escape_debug().to_string())
        ),
        None => Ok(()),
    }
}

/// The id that a branch's commits get while there is no task.
pub fn placeholder(branch: &str) -> String {
    let id: String = branch.chars().take(MAX_ID_CHARS).collect();
    if fault(&id).is_none() {
        id
    } else {
        UNTRACKED.to_owned()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_placeholder_is_always_a_valid_id() {
        assert_eq!(placeholder("fix/retry"), "fix/retry");
        assert_eq!(placeholder(&"é".repeat(100)), "é".repeat(80));
        assert_eq!(placeholder("no\u{a0}break"), UNTRACKED);
    }
}
