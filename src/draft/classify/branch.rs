//! The type that a branch's name suggests, as `fix/…` does, and how often that was true of the merged branches.

use super::Clues;
use super::choice::Votes;
use super::model::STANDARD_TYPES;
use crate::draft::intent::branch::BranchName;
use crate::draft::intent::template::Template;
use crate::message::commit_type::CommitType;

/// How often a branch's prefix is presumed to be right, and for how many merges that counts.
const PRESUMED_TRUST: f32 = 0.85;
const PRESUMED_MERGES: f32 = 4.0;

/// A name with fewer words than this describes no change.
pub const MIN_WORDS: usize = 2;

pub fn read(name: &str, author: &str) -> BranchName {
    BranchName::parse(name, author, &Template::default())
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
        let commit_type = clues.branch.as_ref()?.commit_type?;
        let merged = clues.evidence.history.branch_types().into_iter();
        let merged: Vec<_> = merged
            .filter_map(|(name, used)| Some((read(name, "").commit_type?, used)))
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
