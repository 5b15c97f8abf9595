//! The commit that an amend replaces.

use anyhow::{Context, Result, ensure};

use super::Workspace;
use super::drafting::Staged;
use crate::change::Change;
use crate::draft::History;
use crate::env;
use crate::git::program::Git;
use crate::git::range::Range;
use crate::git::{commits, history, staged};

impl<'a> Workspace<'a> {
    /// HEAD's change together with what is staged in the index that `git` sees; `None` if they undo each other.
    pub fn amended(&self, git: &Git) -> Result<Option<Staged<'a>>> {
        let head = self.repo.head().context("there is no commit to amend")?;
        let parents = self.repo.parents(&head)?;
        ensure!(
            parents.len() <= 1,
            "the last commit is a merge, which has its own message; amend it with `git commit --amend`"
        );
        let parent = parents.first().map(String::as_str);
        let change = staged::read(git, parent)?;
        let history = parent.and_then(|parent| {
            history::read(git, parent, &|line| self.policy.format.inner(line)).ok()
        });
        Ok((!change.is_empty()).then_some(Staged {
            workspace: *self,
            change,
            history: history.unwrap_or_default(),
            is_whole_branch: false,
        }))
    }

    /// What the author's words are about. `None` outside a commit, if nothing is staged.
    pub(super) fn change_being_committed(&self) -> Option<Staged<'a>> {
        let git = &self.repo.git;
        let staged = if self.repo.is_amending(None) {
            self.amended(git)
        } else {
            self.staged(git)
        };
        // With `--allow-empty` the words are all that there is. Git gives its hooks the author's date.
        let nothing = env::GIT_AUTHOR_DATE.get().map(|_| Staged {
            workspace: *self,
            change: Change::default(),
            history: History::default(),
            is_whole_branch: false,
        });
        staged.ok()?.or(nothing)
    }

    pub fn head_message(&self) -> Result<String> {
        let mut message = String::new();
        commits::each(self.repo, &Range::all(self.repo), &["-1"], |commit| {
            commit.message.clone_into(&mut message);
            Ok(false)
        })?;
        Ok(message)
    }
}
