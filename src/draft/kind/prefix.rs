//! How far a branch's prefix, such as `fix/`, can be trusted to name the type.

use crate::draft::Study;
use crate::draft::choice::Votes;
use crate::draft::intent::branch::BranchName;
use crate::draft::model::STANDARD_TYPES;
use crate::message::commit_type::CommitType;

/// How often a branch's prefix is presumed to be right, and for how many merges that counts.
const PRESUMED_TRUST: f32 = 0.85;
const PRESUMED_MERGES: f32 = 4.0;

/// What this repository's merges say of the branch's prefix.
pub struct BranchPrefix<'a> {
    pub kind: CommitType,
    /// How often any prefix named the type of its branch's first commit.
    trust: f32,
    /// The types of the first commits of branches with a prefix that means the same.
    votes: Votes<'a>,
    pub has_merges: bool,
}

impl<'a> BranchPrefix<'a> {
    pub fn of(study: &Study<'a>) -> Option<Self> {
        let kind = BranchName::parse(
            study.evidence.intent.branch.as_deref()?,
            study.evidence.author,
        )
        .kind()?;
        let merged = study.evidence.history.branch_types().into_iter();
        let merged: Vec<_> = merged
            .filter_map(|(name, used)| Some((BranchName::parse(name, "").kind()?, used)))
            .collect();
        let right = merged
            .iter()
            .filter(|(named, used)| CommitType::meant_by(used) == Some(*named))
            .count();
        Some(Self {
            kind,
            trust: (right as f32 + PRESUMED_TRUST * PRESUMED_MERGES)
                / (merged.len() as f32 + PRESUMED_MERGES),
            votes: Votes::new(
                merged
                    .iter()
                    .filter(|(named, _)| *named == kind)
                    .map(|(_, used)| (*used, 1.0)),
            ),
            has_merges: !merged.is_empty(),
        })
    }

    pub fn share(&self, name: &str) -> f32 {
        let others = (STANDARD_TYPES.len() - 1) as f32;
        let is_named = CommitType::meant_by(name) == Some(self.kind);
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
