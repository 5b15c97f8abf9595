//! Reads a branch's name: `ann/fix/ENG-12-retry-uploads-x7k2p` is a fix, with the words
//! `retry uploads`.

use crate::draft::text::{humps, is_random};
use crate::message::commit_type::CommitType;

/// Branches that live on, and whose names are about no one change.
const TRUNKS: &[&str] = &[
    "main",
    "master",
    "trunk",
    "dev",
    "develop",
    "development",
    "canary",
    "next",
    "stable",
    "staging",
    "production",
];
/// First parts of the names of branches that are not about one change either.
const TRUNK_FOLDERS: &[&str] = &[
    "release",
    "releases",
    "rel",
    "backport",
    "revert",
    "dependabot",
    "renovate",
];
/// Words that tools and people put in a name, and that say nothing of the change.
#[rustfmt::skip]
const NOISE: &[&str] = &[
    "wip", "tmp", "temp", "pr", "patch", "issue", "issues", "gh", "worktree", "rebased", "followup",
    "task", "ticket", "branch", "misc", "stuff", "changes", "final", "again", "impl",
];
const MONTHS: &[&str] = &[
    "jan", "feb", "mar", "apr", "jun", "jul", "aug", "sep", "oct", "nov", "dec",
];
/// A number of up to this many digits may belong to the word before it, as in `node-20`.
const MAX_PLAIN_NUMBER: usize = 2;

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct BranchName {
    /// The part that names a type, as it is written, in lower case.
    pub prefix: Option<String>,
    pub words: Vec<String>,
}

pub fn is_trunk(branch: &str) -> bool {
    let first = branch.split('/').next().unwrap_or_default();
    let is_version = first
        .trim_start_matches('v')
        .chars()
        .all(|c| c.is_ascii_digit() || ".x".contains(c));
    TRUNKS.contains(&branch)
        || is_version
        || TRUNK_FOLDERS.contains(&first.split('-').next().unwrap_or_default())
            && (first != branch || branch.contains(char::is_numeric))
}

impl BranchName {
    /// `author` is the name of the person committing, which a branch's name may start with.
    pub fn parse(branch: &str, author: &str) -> Self {
        let mut parts: Vec<&str> = branch.split(['/', '+']).collect();
        // A last part such as `2` or `ENG-12` leaves the words to the part before it.
        while parts.len() > 2 && parts.last().is_some_and(|last| words_of(last).is_empty()) {
            parts.pop();
        }
        let mut words = words_of(parts.pop().unwrap_or_default());
        let mut folders = parts.iter().flat_map(|part| part.rsplit('-').next());
        let mut prefix = folders
            .find(|part| CommitType::meant_by(part).is_some())
            .map(str::to_lowercase);
        let is_author = |word: &String| {
            author
                .split([' ', '-', '.'])
                .any(|name| name.eq_ignore_ascii_case(word))
        };
        if words.first().is_some_and(is_author) {
            words.remove(0);
        }
        // Without a folder for it, the type may open or close the words: `fix-login`, `login-fix`.
        let names_type = |word: &String| {
            let kind = CommitType::spelled(word);
            kind.is_some_and(|kind| !matches!(kind, CommitType::Build | CommitType::Style))
        };
        let repeats_prefix = |word: &String| {
            prefix
                .as_deref()
                .is_none_or(|prefix| CommitType::meant_by(prefix) == CommitType::spelled(word))
        };
        if words
            .first()
            .is_some_and(|word| names_type(word) && repeats_prefix(word))
        {
            prefix.get_or_insert(words.remove(0).to_lowercase());
        } else if words
            .last()
            .is_some_and(|word| CommitType::spelled(word) == Some(CommitType::Fix) && word != "bug")
        {
            words.pop();
            prefix.get_or_insert_with(|| "fix".to_owned());
        }
        Self { prefix, words }
    }

    pub fn kind(&self) -> Option<CommitType> {
        CommitType::meant_by(self.prefix.as_deref()?)
    }
}

/// The words of one part of a name, without tickets, dates, counters and random suffixes.
fn words_of(part: &str) -> Vec<String> {
    let mut raw: Vec<&str> = part
        .split(['-', '_', ' ', '#'])
        .filter(|word| !word.is_empty())
        .collect();
    if let [only] = raw[..] {
        raw = humps(only).collect();
    }
    let is_number = |word: &str| word.bytes().all(|byte| byte.is_ascii_digit());
    let mut words: Vec<String> = Vec::new();
    for (at, word) in raw.iter().copied().enumerate() {
        let lower = word.to_lowercase();
        let (previous, next) = (
            at.checked_sub(1).map(|at| raw[at]),
            raw.get(at + 1).copied(),
        );
        let is_last = next.is_none();
        // `ENG-12`, `eng-123` and `bd-a3f8` are tickets, while `utf-8` and `node-20` are not.
        let is_key = next.is_some_and(|next| {
            let is_shouted =
                !word.contains(char::is_lowercase) && word.starts_with(char::is_alphabetic);
            let opens = words.is_empty()
                && word.len() <= 4
                && !crate::draft::phrase::grammar::is_verb(word)
                && CommitType::spelled(word).is_none();
            (is_number(next)
                && (is_shouted || (opens && (next.len() > MAX_PLAIN_NUMBER || word.len() <= 2))))
                || (opens && word.len() <= 3 && is_random(next))
        });
        let belongs_to_word = word.len() <= MAX_PLAIN_NUMBER
            && previous.is_some_and(|previous| {
                words
                    .last()
                    .is_some_and(|last| last.eq_ignore_ascii_case(previous))
                    && CommitType::spelled(previous).is_none()
            })
            && !next.is_some_and(is_number)
            && (!is_last
                || words.len() > 1
                    && (word.len() == 2 || words.last().is_some_and(|last| last == "to")));
        let is_retry = is_last
            && lower.strip_prefix('v').is_some_and(is_number)
            && previous != Some("to")
            && lower.len() == 2;
        let is_numbered_noise = NOISE.contains(&lower.trim_end_matches(char::is_numeric))
            && (words.is_empty() || is_last || next.is_some_and(is_number));
        let is_date = MONTHS.contains(&lower.as_str())
            && (next.is_some_and(is_number) || previous.is_some_and(is_number));
        let is_suffix = is_last
            && at > 0
            && word.len() >= 5
            && word.chars().skip(1).any(char::is_uppercase)
            && word.contains(char::is_lowercase)
            && humps(word).any(|hump| hump.len() < 2 || hump.contains(char::is_numeric));
        if is_key
            || (is_number(word) && !belongs_to_word)
            || is_retry
            || is_numbered_noise
            || is_date
            || is_suffix
            || is_random(word)
        {
            continue;
        }
        let is_capitalized = !word.chars().skip(1).any(char::is_uppercase);
        words.push(if is_capitalized {
            lower
        } else {
            word.to_owned()
        });
    }
    words
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(branch: &str) -> String {
        let name = BranchName::parse(branch, "Ann Lee");
        format!(
            "{}: {}",
            name.prefix.unwrap_or_default(),
            name.words.join(" ")
        )
    }

    #[test]
    fn the_type_may_be_a_folder_or_a_word() {
        for branch in [
            "fix/login-loop",
            "ann/fix/login_loop",
            "codex/fix-login-loop",
            "login-loop-fix",
            "ann-fix-login-loop",
        ] {
            assert_eq!(read(branch), "fix: login loop", "{branch}");
        }
    }

    #[test]
    fn tickets_dates_and_suffixes_are_no_words() {
        for rest in [
            "ENG-12-dark-mode",
            "ma-1234-dark-mode",
            "1234-dark-mode",
            "issue-12-dark-mode",
            "dark-mode-4414",
            "2026-03-01-dark-mode",
            "dark-mode-v2",
            "dark-mode-x7k2p",
            "dark-mode-011CUpXq",
            "dark-mode/ENG-12",
            "darkMode",
        ] {
            assert_eq!(read(&format!("feat/{rest}")), "feat: dark mode", "{rest}");
        }
    }

    #[test]
    fn a_version_stays_with_its_name() {
        assert_eq!(read("chore/bump-node-20"), "chore: bump node 20");
        assert_eq!(read("fix/utf-8-names"), "fix: utf 8 names");
    }

    #[test]
    fn some_names_have_no_words() {
        for branch in ["patch-1", "wip", "ann-patch-2", "issue_5040"] {
            assert_eq!(read(branch), ": ", "{branch}");
        }
    }

    #[test]
    fn a_long_lived_branch_is_a_trunk() {
        assert!(
            ["main", "3.1", "v2.x", "release/next"]
                .into_iter()
                .all(is_trunk)
        );
        assert!(!["fix/main", "release-notes-link"].into_iter().any(is_trunk));
    }
}
