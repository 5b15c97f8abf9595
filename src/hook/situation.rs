//! Gathers the `Situation` that the hooks and `git pith commit` decide on.

use super::handover::Handover;
use super::plan::{Operation, SavedFor, Situation, Source, TextKind};
use super::saved::{self, CommitKind};
use crate::git::repo::Repo;
use crate::message::buffer::Buffer;
use crate::project::Workspace;

/// What git is doing. It needs no message, so a merge passes even with one that we cannot read.
pub fn operation(repo: &Repo, handover: &Handover) -> Operation {
    let may_amend = matches!(handover.source, Source::Message | Source::Commit);
    let amends_merge =
        || may_amend && repo.is_amending(handover.reused.as_deref()) && repo.head_is_merge();
    if repo.is_merging() || amends_merge() {
        Operation::Merge
    } else if repo.is_picking() {
        Operation::Pick
    } else if repo.is_rebasing() {
        Operation::Rebase
    } else {
        Operation::Ordinary
    }
}

impl Workspace<'_> {
    /// The situation, but for any refused text, which only `prepare-commit-msg` looks for.
    pub fn situation(
        &self,
        buffer: &Buffer,
        source: Source,
        editor_opens: bool,
        operation: Operation,
    ) -> Situation {
        Situation {
            source,
            editor_opens,
            operation,
            text: TextKind::of(buffer, source),
            saved: None,
            footer: self.footer_when(),
        }
    }
}

/// Whether a text was refused on this branch and HEAD, and whether this commit may start from it.
pub fn saved_for(repo: &Repo, handover: &Handover) -> Option<SavedFor> {
    let refused = saved::refused_kind(repo)?;
    let is_this_commit = match handover.source {
        Source::Plain | Source::Template => true,
        // The author has just given another text.
        Source::Message => false,
        Source::Merge | Source::Squash | Source::Commit => {
            refused == CommitKind::present(repo, handover)
        }
    };
    Some(if is_this_commit {
        SavedFor::ThisCommit
    } else {
        SavedFor::AnotherCommit
    })
}
