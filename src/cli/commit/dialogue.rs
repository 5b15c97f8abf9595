//! What `git pith commit` shows, and its main question, which is answered by a line as in `git add --patch`.

use anyhow::Result;

use super::parts::Part;
use crate::cli::questions;
use crate::console;
use crate::draft::change::File;
use crate::draft::compose::Draft;
use crate::message::words;
use crate::provider::prompt::file_line;

const MAX_LISTED: usize = 20;
const MAX_REMOVED_NAMES: usize = 3;
const MORE_KEYS: &str = "Enter accepts. Type a new description, or change the type (t), scope (s), description (d), body (b) or breaking mark (!).";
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
    /// A line that is no key: the new description, or the whole subject.
    Words(String),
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
        questions::explain("This is a weak guess. For a better one, type what the change is for.");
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
        questions::explain("That is no key, and one word is too little for a description.");
    }
}

/// `None` for one word that is no key, which is more likely a slip than a description.
fn parse(answer: &str) -> Option<Choice> {
    let (key, value) = match answer.split_once(' ') {
        Some((key, value)) => (key, Some(value.trim().to_owned())),
        None => (answer, None),
    };
    // `scope the cache to a user` is a description.
    let is_name = |value: &Option<String>| {
        key.len() == 1 || value.as_ref().is_none_or(|value| !value.contains(' '))
    };
    Some(match (key.to_lowercase().as_str(), value) {
        ("" | "y" | "yes" | "accept", None) => Choice::Accept,
        ("n" | "no" | "cancel" | "q", None) => Choice::Cancel,
        ("c" | "correct", None) => Choice::Correct,
        ("e" | "edit", None) => Choice::Edit,
        ("r" | "regenerate", None) => Choice::Regenerate,
        ("t" | "type", value) if is_name(&value) => Choice::Change(Part::Type, value),
        ("s" | "scope", value) if is_name(&value) => Choice::Change(Part::Scope, value),
        ("d", value) | ("description", value @ None) => Choice::Change(Part::Description, value),
        ("b", value) | ("body", value @ None) => Choice::Change(Part::Body, value),
        ("!", value) => Choice::Change(Part::BreakingNote, value),
        _ if words::is_one_word(answer) => return None,
        _ => Choice::Words(answer.to_owned()),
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
        assert_eq!(parse("yy"), None);
    }

    #[test]
    fn a_sentence_that_starts_with_a_keys_name_is_a_description() {
        for line in [
            "yes but",
            "scope the cache",
            "body size limit",
            "edit drafts",
        ] {
            assert_eq!(parse(line), Some(Choice::Words(line.into())));
        }
    }
}
