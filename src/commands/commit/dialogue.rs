//! What `git pith commit` shows, and its main question, which is answered by a line as in `git add --patch`.

use anyhow::Result;

use super::changes::Part;
use crate::change::File;
use crate::commands::questions;
use crate::compose::Draft;
use crate::console;
use crate::prompt::file_line;

const MAX_LISTED: usize = 20;
const MAX_REMOVED_NAMES: usize = 3;
const MORE_KEYS: &str = "Enter accepts. Change the type (t), scope (s), description (d), body (b) or breaking mark (!).";
const QUESTION: &str = "Accept (y), cancel (n), edit (e) or regenerate (r)?";

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Choice {
    Accept,
    Cancel,
    /// Take the check's correction.
    Correct,
    Edit,
    Regenerate,
    /// With the new value, where it followed the key, as in `t fix`.
    Change(Part, Option<String>),
}

pub fn show_files(takes_all_changes: bool, files: &[File]) {
    console::note(if takes_all_changes {
        "Nothing is staged, so all changes will be committed:"
    } else {
        "To be committed:"
    });
    for file in files.iter().take(MAX_LISTED) {
        console::note(&format!("  {}", file_line(file)));
    }
    if files.len() > MAX_LISTED {
        console::note(&format!("  and {} more", files.len() - MAX_LISTED));
    }
}

pub fn show_message(title: &str, message: &str) {
    console::note("");
    console::note(title);
    for line in message.lines() {
        console::note(format!("  {line}").trim_end());
    }
    console::note("");
}

/// What the author should know before they accept a draft, with the key that deals with it.
pub fn show_cautions(draft: &Draft) {
    if draft.is_weak {
        questions::explain(
            "This is a weak guess. Reword it (d), or let a model draft with `git pith connect`.",
        );
    }
    if !draft.removed_names.is_empty() {
        let names = draft.removed_names.iter().take(MAX_REMOVED_NAMES);
        let names = names.map(String::as_str).collect::<Vec<_>>().join(", ");
        questions::explain(&format!(
            "This may be breaking (!): it removes or renames the public {names}."
        ));
    }
}

pub fn choose() -> Result<Choice> {
    loop {
        questions::explain(MORE_KEYS);
        let Some(answer) = questions::read_line(QUESTION)? else {
            return Ok(Choice::Cancel);
        };
        if let Some(choice) = parse(&answer) {
            return Ok(choice);
        }
    }
}

fn parse(answer: &str) -> Option<Choice> {
    let (key, value) = match answer.split_once(' ') {
        Some((key, value)) => (key, Some(value.trim().to_owned())),
        None => (answer, None),
    };
    Some(match (key.to_lowercase().as_str(), value) {
        ("" | "y" | "yes" | "accept", None) => Choice::Accept,
        ("n" | "no" | "cancel" | "q", None) => Choice::Cancel,
        ("c" | "correct", None) => Choice::Correct,
        ("e" | "edit", None) => Choice::Edit,
        ("r" | "regenerate", None) => Choice::Regenerate,
        ("t" | "type", value) => Choice::Change(Part::Type, value),
        ("s" | "scope", value) => Choice::Change(Part::Scope, value),
        ("d" | "description", value) => Choice::Change(Part::Description, value),
        ("b" | "body", value) => Choice::Change(Part::Body, value),
        ("!", value) => Choice::Change(Part::BreakingNote, value),
        _ => return None,
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_value_may_follow_its_key_and_keeps_its_case() {
        let description = Some("mend OAuth".to_owned());
        assert_eq!(
            parse("D  mend OAuth"),
            Some(Choice::Change(Part::Description, description))
        );
        assert_eq!(parse("t"), Some(Choice::Change(Part::Type, None)));
    }

    #[test]
    fn only_a_plain_yes_or_an_empty_line_accepts() {
        assert_eq!(parse(""), Some(Choice::Accept));
        assert_eq!(parse("yes but"), None);
    }
}
