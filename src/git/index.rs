//! Copies of the index, in which changes can be staged without touching the user's own.

use std::fs::{self, File};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use tempfile::TempDir;

use super::program::Git;
use super::repo::Repo;
use crate::interrupt;

/// A copy of an index in the git directory, which goes when it is dropped or on Ctrl-C.
pub struct IndexCopy {
    /// Sees the copy as its index.
    pub git: Git,
    original: PathBuf,
    _folder: TempDir,
    _guard: interrupt::Guard,
}

impl IndexCopy {
    /// Copies the index that `git` sees.
    pub fn of(repo: &Repo, git: &Git) -> Result<Self> {
        let original = git.path(&["rev-parse", "--path-format=absolute", "--git-path", "index"])?;
        let (folder, guard) = interrupt::guard(|| {
            let folder = tempfile::Builder::new()
                .prefix("pith-index")
                .tempdir_in(&repo.git_dir)?;
            let path = folder.path().to_owned();
            Ok((folder, move || drop(fs::remove_dir_all(&path))))
        })
        .context("cannot write in the git directory")?;
        let index = folder.path().join("index");
        if original.exists() {
            copy_index(&original, &index)?;
        }
        Ok(Self {
            git: Git {
                dir: None,
                index: Some(index),
            },
            original,
            _folder: folder,
            _guard: guard,
        })
    }
}

/// Every change in the work tree, staged in a copy of the index. The real one is as it was until `adopt`.
pub struct StagedAllIndex {
    /// Sees the copy as its index.
    pub git: Git,
    copy: IndexCopy,
}

impl StagedAllIndex {
    /// `database` is the state file, whose journals are never staged. Nor are the paths in `left_out`.
    pub fn stage(repo: &Repo, database: &str, left_out: &[String]) -> Result<Self> {
        let work_tree = repo
            .work_tree
            .as_ref()
            .context("this repository has no work tree")?;
        let conflicts = repo.git.output(["ls-files", "--unmerged", "--", ":/"])?;
        ensure!(
            conflicts.is_empty(),
            "some files have unresolved conflicts; resolve them and `git add` them first"
        );
        let copy = IndexCopy::of(repo, &repo.git)?;
        let at_root = Git {
            dir: Some(work_tree.clone()),
            ..copy.git.clone()
        };
        let added = at_root
            .porcelain()
            .args(["add", "--all", "--", "."])
            .args(without_journals(database))
            .args(
                left_out
                    .iter()
                    .map(|path| format!(":(top,exclude,literal){path}")),
            )
            .status()
            .context("cannot run `git`")?;
        ensure!(added.success(), "`git add` failed, so nothing was staged");
        Ok(Self {
            git: copy.git.clone(),
            copy,
        })
    }

    pub fn is_empty(&self) -> Result<bool> {
        let status = self
            .git
            .plumbing()
            .args([
                "diff",
                "--cached",
                "--quiet",
                "--no-ext-diff",
                "--no-relative",
                "--ignore-submodules=none",
            ])
            .status()?;
        Ok(status.success())
    }

    /// Makes the copy the real index, once it has been committed.
    pub fn adopt(self) -> Result<()> {
        let index = self.git.index.as_ref().context("no index was staged")?;
        fs::rename(index, &self.copy.original)
            .context("cannot update the index; run `git reset` to bring it up to date")
    }
}

/// Pathspecs that leave out a database's journals. They are patterns, since git refuses a path inside an ignored
/// folder even to exclude it.
fn without_journals(database: &str) -> [String; 3] {
    let name = database.rsplit('/').next().unwrap_or(database);
    let escaped: String = name.chars().flat_map(|c| ['\\', c]).collect();
    ["wal", "shm", "journal"].map(|suffix| format!(":(top,exclude,glob)**/{escaped}-{suffix}"))
}

/// Git compares each entry's time with the index's own, so the copy keeps it.
fn copy_index(from: &Path, to: &Path) -> std::io::Result<()> {
    fs::copy(from, to)?;
    File::options()
        .write(true)
        .open(to)?
        .set_modified(fs::metadata(from)?.modified()?)
}
