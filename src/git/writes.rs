//! The few things that we change through git: config, the index and commits.

use std::ffi::OsString;
use std::fs::{self, File};
use std::io::Write;
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use tempfile::TempDir;

use super::program::Git;
use super::repo::Repo;
use crate::interrupt;

/// Runs `git config` to change a value. Agents in other worktrees may hold its lock for a moment.
pub fn configure(git: &Git, args: &[impl AsRef<std::ffi::OsStr>]) -> Result<()> {
    let deadline = Instant::now() + Duration::from_secs(3);
    loop {
        let output = git
            .plumbing()
            .arg("config")
            .args(args)
            .output()
            .context("cannot run `git`")?;
        // Status 5 is for unsetting what is not set.
        if matches!(output.status.code(), Some(0 | 5)) {
            return Ok(());
        }
        ensure!(
            Instant::now() < deadline,
            "cannot change git's config: {}",
            String::from_utf8_lossy(&output.stderr).trim()
        );
        std::thread::sleep(Duration::from_millis(15));
    }
}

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

/// Every change in the work tree, staged in a copy of the index. The real one is as it was until `commit` succeeds.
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
        // A pattern, since git refuses a path inside an ignored folder even to exclude it.
        let name: String = database
            .rsplit('/')
            .next()
            .unwrap_or(database)
            .chars()
            .flat_map(|c| ['\\', c])
            .collect();
        let journals = ["wal", "shm", "journal"]
            .map(|suffix| format!(":(top,exclude,glob)**/{name}-{suffix}"));
        let at_root = Git {
            dir: Some(work_tree.clone()),
            ..copy.git.clone()
        };
        let added = at_root
            .porcelain()
            .args(["add", "--all", "--", "."])
            .args(journals)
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

/// Git compares each entry's time with the index's own, so the copy keeps it.
fn copy_index(from: &Path, to: &Path) -> std::io::Result<()> {
    fs::copy(from, to)?;
    File::options()
        .write(true)
        .open(to)?
        .set_modified(fs::metadata(from)?.modified()?)
}

/// Runs `git commit` with the user's hooks and terminal. Returns whether it made a commit.
pub fn commit(
    git: &Git,
    message: &[u8],
    args: &[OsString],
    variables: &[(&str, &str)],
) -> Result<bool> {
    let mut file = tempfile::Builder::new().prefix("pith-message").tempfile()?;
    file.write_all(message)?;
    let mut command = git.porcelain();
    command
        .args(["commit", "--file"])
        .arg(file.path())
        .args(args)
        .envs(variables.iter().copied());
    Ok(command.status().context("cannot run `git`")?.success())
}

/// Where a plain `git push` would send the current branch.
pub struct Push {
    pub branch: String,
    pub remote: String,
    has_upstream: bool,
}

impl Push {
    /// `None` on a detached HEAD, and where no remote is the obvious one.
    pub fn of(repo: &Repo) -> Option<Self> {
        let branch = repo.branch()?;
        let own = |key: &str| repo.config.get_exact(&format!("branch.{branch}.{key}"));
        let remotes = repo.git.text(["remote"]).ok()?;
        let obvious = || {
            remotes
                .lines()
                .find(|name| *name == "origin" || *name == remotes)
        };
        let tracked = own("remote").filter(|remote| *remote != ".");
        let remote = own("pushremote")
            .or(repo.config.get("remote.pushDefault"))
            .or(tracked)
            .or_else(obvious)?;
        Some(Self {
            remote: remote.to_owned(),
            has_upstream: tracked.is_some(),
            branch,
        })
    }

    /// Whether the push succeeded.
    pub fn run(&self, git: &Git) -> Result<bool> {
        let first_time = ["--set-upstream", "--", &self.remote, "HEAD"];
        let args = if self.has_upstream {
            &[][..]
        } else {
            &first_time
        };
        Ok(git
            .porcelain()
            .arg("push")
            .args(args)
            .status()
            .context("cannot run `git`")?
            .success())
    }
}
