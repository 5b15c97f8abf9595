//! The change that `git commit` will take, found without touching the index.

mod left_out;

use std::ffi::OsString;

use anyhow::Result;

use crate::console;
use crate::git::dry_run::DryRunCommit;
use crate::git::index::StagedAllIndex;
use crate::git::program::Git;
use crate::workspace::Workspace;
use crate::workspace::drafting::Staged;

pub struct Selection<'a> {
    pub staged: Staged<'a>,
    own_index: &'a Git,
    /// Where nothing was staged, so that all changes are taken.
    all_changes: Option<StagedAllIndex>,
}

impl<'a> Selection<'a> {
    /// `None` if there is nothing to commit.
    pub fn of(workspace: Workspace<'a>, args: &[OsString]) -> Result<Option<Self>> {
        let own_index = &workspace.repo.git;
        if let Some(staged) = change_to_commit(workspace, own_index, args)? {
            return Ok(Some(Self {
                staged,
                own_index,
                all_changes: None,
            }));
        }
        let secret_files = left_out::find(workspace.repo)?;
        for path in &secret_files {
            console::note(&format!(
                "git-pith: left out {path}, which may hold secrets; ignore it in .gitignore, or `git add` it."
            ));
        }
        let all_changes =
            StagedAllIndex::stage(workspace.repo, workspace.state_file_name(), &secret_files)?;
        let staged = change_to_commit(workspace, &all_changes.git, args)?;
        Ok(staged.map(|staged| Self {
            staged,
            own_index,
            all_changes: Some(all_changes),
        }))
    }

    pub fn title(&self) -> &'static str {
        if self.all_changes.is_some() {
            "Nothing is staged, so all changes will be committed:"
        } else {
            "To be committed:"
        }
    }

    /// Sees the index to commit from.
    pub fn git(&self) -> &Git {
        self.all_changes
            .as_ref()
            .map_or(self.own_index, |all_changes| &all_changes.git)
    }

    /// Brings the real index up to the commit that was made.
    pub fn keep(self) -> Result<()> {
        self.all_changes.map_or(Ok(()), StagedAllIndex::adopt)
    }
}

/// Arguments such as `--all` or a path change what a commit takes from an index.
fn change_to_commit<'a>(
    workspace: Workspace<'a>,
    git: &Git,
    args: &[OsString],
) -> Result<Option<Staged<'a>>> {
    if args.is_empty() {
        return workspace.staged(git);
    }
    let dry_run = DryRunCommit::of(workspace.repo, git, args)?;
    let mut staged = workspace.staged(&dry_run.index.git)?;
    if let Some(staged) = &mut staged {
        let files = &mut staged.change.files;
        files.retain(|file| dry_run.paths.contains(&file.path));
    }
    Ok(staged.filter(|staged| !staged.change.is_empty()))
}
