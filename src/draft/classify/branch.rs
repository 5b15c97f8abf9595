//! The type that a branch's name suggests, as `fix/…` does, and how often that was true of the merged branches.

use super::Clues;
use super::choice::Votes;
use super::model::STANDARD_TYPES;
use crate::message::commit_type::CommitType;

/// How often a branch's prefix is presumed to be right, and for how many merges that counts.
const PRESUMED_TRUST: f32 = 0.85;
const PRESUMED_MERGES: f32 = 4.0;

/// A name with fewer words than this describes no change.
pub const MIN_WORDS: usize = 2;
/// A tracker's key in lower case, as in `eng-123`, has at most this many letters.
const MAX_KEY_LETTERS: usize = 4;

/// The type in a name's folders, as in `ann/fix/login`, or at an end of its words, as in `fix-login` and `login-fix`.
pub fn named_type(name: &str) -> Option<CommitType> {
    let mut folders: Vec<&str> = name.split(['/', '+', '(']).collect();
    folders.pop();
    let in_folder = |folder: &&str| CommitType::meant_by(folder.rsplit('-').next()?);
    let words = words(name);
    // `build` and `style` more often open an ordinary phrase, and `bug` more often closes one.
    let opening = CommitType::spelled(words.first().unwrap_or(&""))
        .filter(|named| !matches!(named, CommitType::Build | CommitType::Style));
    let closing = words
        .last()
        .filter(|word| **word != "bug")
        .and_then(|word| CommitType::spelled(word))
        .filter(|named| *named == CommitType::Fix);
    folders.iter().find_map(in_folder).or(opening).or(closing)
}

/// The words of a name's last part, without numbers and the trackers' keys before them.
pub fn words(name: &str) -> Vec<&str> {
    let last_part = name.rsplit('/').next().unwrap_or(name);
    let pieces: Vec<&str> = last_part.split(['-', '_', '#']).collect();
    let is_number = |piece: &str| piece.bytes().all(|byte| byte.is_ascii_digit());
    let is_key = |at: usize| {
        let piece = pieces[at];
        let is_short = at == 0 && piece.len() <= MAX_KEY_LETTERS;
        (is_short || !piece.contains(char::is_lowercase))
            && CommitType::spelled(piece).is_none()
            && pieces.get(at + 1).is_some_and(|next| is_number(next))
    };
    (0..pieces.len())
        .filter(|at| !is_number(pieces[*at]) && !is_key(*at))
        .map(|at| pieces[at])
        .collect()
}

/// What this repository's merges say of the branch's prefix.
pub struct BranchPrefix<'a> {
    pub commit_type: CommitType,
    /// How often any prefix named the type of its branch's first commit.
    trust: f32,
    /// The types of the first commits of branches with a prefix that means the same.
    votes: Votes<'a>,
    pub has_merges: bool,
}

impl<'a> BranchPrefix<'a> {
    pub fn of(clues: &Clues<'a>) -> Option<Self> {
        let commit_type = named_type(clues.evidence.intent.branch.as_deref()?)?;
        let merged = clues.evidence.history.branch_types().into_iter();
        let merged: Vec<_> = merged
            .filter_map(|(name, used)| Some((named_type(name)?, used)))
            .collect();
        let right = merged
            .iter()
            .filter(|(named, used)| CommitType::meant_by(used) == Some(*named))
            .count();
        Some(Self {
            commit_type,
            trust: (right as f32 + PRESUMED_TRUST * PRESUMED_MERGES)
                / (merged.len() as f32 + PRESUMED_MERGES),
            votes: Votes::new(
                merged
                    .iter()
                    .filter(|(named, _)| *named == commit_type)
                    .map(|(_, used)| (*used, 1.0)),
            ),
            has_merges: !merged.is_empty(),
        })
    }

    pub fn share(&self, name: &str) -> f32 {
        let others = (STANDARD_TYPES.len() - 1) as f32;
        let is_named = CommitType::meant_by(name) == Some(self.commit_type);
        self.votes.share(
            name,
            if is_named {
                self.trust
            } else {
                (1.0 - self.trust) / others
            },
            PRESUMED_MERGES,
        )
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_type_is_named_by_a_folder_or_at_an_end_of_the_words() {
        for name in [
            "ann/fix/login",
            "bugfix/12",
            "ENG-12-fix-login",
            "login-fix",
        ] {
            assert_eq!(named_type(name), Some(CommitType::Fix), "{name}");
        }
        for name in ["build-a-cache", "report-a-bug", "prefix-login", ""] {
            assert_eq!(named_type(name), None, "{name}");
        }
    }

    #[test]
    fn a_ticket_is_not_among_the_words() {
        assert_eq!(words("feat/PROJ-12-dark-mode"), ["dark", "mode"]);
        assert_eq!(words("ann/eng-123-dark-mode-2"), ["dark", "mode"]);
    }
}
