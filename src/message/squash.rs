//! The list of commits that `git merge --squash` leaves as a message, and what a squash keeps of them.

use std::collections::HashSet;

use super::buffer::Buffer;
use super::{sections, trailers};

pub const TITLE: &str = "Squashed commit of the following:";
const INDENT: &str = "    ";
const CO_AUTHOR_KEY: &str = "Co-authored-by";
/// Footers whose key is one word. Any other `Word: text` under a breaking change goes on with its note.
const ONE_WORD_FOOTERS: &[&str] = &["refs", "ref", "closes", "fixes", "resolves", "see"];

#[derive(Debug, Default, PartialEq, Eq)]
pub struct SquashedCommit {
    /// `name <address>`.
    pub author: String,
    pub message: String,
    is_merge: bool,
}

/// Whether the message is git's list, with nobody's text above it.
pub fn is_list(text: &str) -> bool {
    text.trim_start().starts_with(TITLE)
}

/// The commits in git's list, oldest first and without merges.
pub fn commits(list: &str) -> Vec<SquashedCommit> {
    let mut commits: Vec<SquashedCommit> = Vec::new();
    for line in list.lines() {
        if line.starts_with("commit ") {
            commits.push(SquashedCommit::default());
        }
        let Some(commit) = commits.last_mut() else {
            continue;
        };
        if let Some(author) = line.strip_prefix("Author: ") {
            commit.author = author.trim().to_owned();
        } else if line.starts_with("Merge: ") {
            commit.is_merge = true;
        } else if line.is_empty() || line.starts_with(INDENT) {
            commit.message += line.strip_prefix(INDENT).unwrap_or_default();
            commit.message.push('\n');
        }
    }
    commits.retain(|commit| !commit.is_merge);
    commits.reverse();
    for commit in &mut commits {
        commit.message = commit.message.trim_matches('\n').to_owned();
    }
    commits
}

/// Removes the list and returns its lines. What `-s` and `--trailer` put under it stays.
pub fn take_list(buffer: &mut Buffer) -> Vec<String> {
    let mut lines: Vec<_> = buffer
        .content()
        .map(|(span, line)| (span, line.into_owned()))
        .collect();
    // After a conflict, git names the files in comments, which it keeps when no editor opens.
    let is_gits = |line: &str| {
        line == TITLE
            || [INDENT, "Date: ", &buffer.cleanup.marker]
                .iter()
                .any(|start| line.starts_with(start))
    };
    let length = lines
        .iter()
        .rposition(|(_, line)| is_gits(line))
        .map_or(0, |last| last + 1);
    lines.truncate(length);
    buffer.remove(lines.iter().map(|(span, _)| span.clone()));
    lines.into_iter().map(|(_, line)| line).collect()
}

/// Each `BREAKING CHANGE` note once, with all its lines.
pub fn breaking_notes(commits: &[SquashedCommit]) -> Vec<String> {
    let mut notes: Vec<String> = Vec::new();
    for commit in commits {
        let mut is_in_note = false;
        for line in commit.message.lines() {
            if sections::breaking_note(line).is_some() {
                notes.push(line.to_owned());
                is_in_note = true;
            } else if ends_note(line) {
                is_in_note = false;
            } else if is_in_note && let Some(note) = notes.last_mut() {
                note.push('\n');
                note.push_str(line);
            }
        }
    }
    let mut seen = HashSet::new();
    notes
        .iter()
        .map(|note| note.trim_end())
        .filter(|note| seen.insert(*note))
        .map(str::to_owned)
        .collect()
}

fn ends_note(line: &str) -> bool {
    let key = line
        .split([':', ' '])
        .next()
        .unwrap_or_default()
        .to_ascii_lowercase();
    let is_footer = sections::starts_footer(line)
        && (key.contains('-') || ONE_WORD_FOOTERS.contains(&key.as_str()));
    is_footer || line.starts_with("(cherry picked from commit ")
}

/// A `Co-authored-by` line for each co-author, and for each author but the one of the new commit.
/// Those whom `new_text` names already are left out.
pub fn co_author_lines(commits: &[SquashedCommit], new_author: &str, new_text: &str) -> String {
    let mut seen: HashSet<String> = co_authors(new_text).map(address).collect();
    let mut lines = String::new();
    for commit in commits {
        let mut people: Vec<&str> = co_authors(&commit.message).collect();
        if address(&commit.author) != address(new_author) {
            people.insert(0, &commit.author);
        }
        for person in people {
            if !person.is_empty() && seen.insert(address(person)) {
                lines += &format!("{CO_AUTHOR_KEY}: {person}\n");
            }
        }
    }
    lines
}

fn co_authors(message: &str) -> impl Iterator<Item = &str> {
    let found = message.lines().filter_map(trailers::split);
    found
        .filter(|(key, _)| key.eq_ignore_ascii_case(CO_AUTHOR_KEY))
        .map(|(_, person)| person)
}

/// People spell their names in several ways, so the address tells them apart.
fn address(person: &str) -> String {
    person.rsplit('<').next().unwrap_or(person).to_lowercase()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn by(author: &str, message: &str) -> SquashedCommit {
        SquashedCommit {
            author: author.into(),
            message: message.into(),
            is_merge: false,
        }
    }

    #[test]
    fn the_list_is_read_oldest_first_without_merges() {
        let list = "Squashed commit of the following:\n\n\
            commit 3\nAuthor: B <b>\nDate:   now\n\n    fix: b\n\n        code\n\n\
            commit 2\nMerge: 0 1\nAuthor: A <a>\nDate:   now\n\n    Merge it\n\n\
            commit 1\nAuthor: A <a>\nDate:   now\n\n    fix: a\n";
        assert_eq!(
            commits(list),
            [by("A <a>", "fix: a"), by("B <b>", "fix: b\n\n    code")]
        );
    }

    #[test]
    fn a_note_runs_to_the_next_footer() {
        let note = "BREAKING CHANGE: v1 is gone\n\nBefore: a\nAfter: b";
        let commits = [
            by("", &format!("fix!: a\n\n{note}\n\nCloses #1\nmore")),
            by("", &format!("fix: b\n\n{note}")),
        ];
        assert_eq!(breaking_notes(&commits), [note]);
    }

    #[test]
    fn each_other_person_is_named_once() {
        let commits = [
            by("Me <me>", "fix: a\n\nco-authored-by: Bo <bo>"),
            by("Al <al>", "fix: b\n\nCo-authored-by: B. <BO>"),
        ];
        assert_eq!(
            co_author_lines(&commits, "I <me>", ""),
            "Co-authored-by: Bo <bo>\nCo-authored-by: Al <al>\n"
        );
        assert_eq!(
            co_author_lines(&commits, "Al <al>", "Co-authored-by: Bo <bo>"),
            "Co-authored-by: Me <me>\n"
        );
    }
}
