//! Earlier subjects as examples of the team's style, and the test for a reply that copies one.

use super::budget::phrase;
use crate::message::header::{self, Header};
use crate::message::wording::without_request_number;

const MAX_EXAMPLES: usize = 5;
const MAX_EXAMPLE_BYTES: usize = 120;

/// The objection to a reply that copies an example. The next prompt then shows none.
pub const COPIED: &str = "it repeats the subject of an earlier commit";

pub fn section(similar: &[String]) -> String {
    let subjects: String = shown(similar)
        .map(|subject| format!("- {}\n", phrase(subject, MAX_EXAMPLE_BYTES)))
        .collect();
    if subjects.is_empty() {
        return subjects;
    }
    format!(
        "Subjects of earlier changes to similar files. Follow their style, not their content:\n{subjects}\n"
    )
}

/// The examples' types and scopes alone, which leaves nothing to copy.
pub fn prefixes_section(similar: &[String]) -> String {
    let mut prefixes = Vec::new();
    for header in shown(similar).filter_map(|subject| Header::parse(subject).ok()) {
        let prefix = header::join(header.commit_type(), header.scope(), false, "");
        let prefix = phrase(prefix.trim_end_matches([':', ' ']), MAX_EXAMPLE_BYTES);
        if !prefixes.contains(&prefix) {
            prefixes.push(prefix);
        }
    }
    if prefixes.is_empty() {
        return String::new();
    }
    format!(
        "Types and scopes of earlier changes to similar files: {}\n\n",
        prefixes.join(", ")
    )
}

/// Whether a subject has an example's description, under whatever type and scope.
pub fn is_copy(subject: &str, similar: &[String]) -> bool {
    shown(similar).any(|example| has_same_words(example, subject))
}

pub fn has_same_words(one: &str, other: &str) -> bool {
    words(one) == words(other)
}

/// A forge added the pull request's number, and a model would make one up to match.
fn shown(similar: &[String]) -> impl Iterator<Item = &str> {
    let subjects = similar.iter().take(MAX_EXAMPLES);
    subjects.map(|subject| without_request_number(subject))
}

fn words(subject: &str) -> Vec<String> {
    let subject = without_request_number(subject);
    let description = subject.split_once(':').map_or(subject, |(_, rest)| rest);
    let words = description.split(|c: char| !c.is_alphanumeric());
    words
        .filter(|word| !word.is_empty())
        .map(str::to_lowercase)
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn similar() -> Vec<String> {
        [
            "fix(net): call `get` twice (#12)",
            "fix(net)!: drop it",
            "docs: explain",
        ]
        .map(String::from)
        .into()
    }

    #[test]
    fn a_copy_is_known_under_another_prefix_or_spelling() {
        for subject in [
            "fix(net): call `get` twice",
            "feat: Call get twice.",
            "Call get twice (#13)",
        ] {
            assert!(is_copy(subject, &similar()), "{subject}");
        }
        assert!(!is_copy("fix(net): call `put` twice", &similar()));
    }

    #[test]
    fn each_prefix_is_shown_once_and_without_its_description() {
        assert!(prefixes_section(&similar()).ends_with("files: fix(net), docs\n\n"));
    }
}
