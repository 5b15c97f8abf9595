//! What a commit would hold, staged in a copy of the index. The copy is only read: no commit is ever made from it.

use std::collections::HashSet;
use std::ffi::OsString;
use std::fs::{self, File};
use std::path::Path;

use anyhow::{Context, Result, ensure};
use tempfile::TempDir;

use crate::git::program::Git;
use crate::git::repo::Repo;
use crate::interrupt;

const AS_IN_WORK_TREE: &[&str] = &[
    "--add",
    "--remove",
    "--replace",
    "--ignore-skip-worktree-entries",
];

/// The copy is in the git directory, and goes when this is dropped or on Ctrl-C.
pub struct Preview {
    /// Sees the copy as its index.
    pub git: Git,
    /// Where git's arguments choose the files, those that they choose.
    pub only: Option<HashSet<String>>,
    _folder: TempDir,
    _guard: interrupt::Guard,
}

impl Preview {
    /// The index, with these paths as the work tree has them.
    pub fn with_paths<'a>(repo: &Repo, paths: impl Iterator<Item = &'a [u8]>) -> Result<Self> {
        let preview = Self::of_index(repo)?;
        update_index(repo, &preview.git, AS_IN_WORK_TREE, paths)?;
        Ok(preview)
    }

    /// What `git commit` takes with these arguments. Git is asked, so that we need not parse them.
    pub fn with_arguments(repo: &Repo, args: &[OsString]) -> Result<Self> {
        let mut preview = Self::of_index(repo)?;
        let output = dry_run(&preview.git, args)?;
        let listing = Listing::parse(&output);
        let git = &preview.git;
        update_index(repo, git, &["--force-remove"], listing.removed.into_iter())?;
        update_index(repo, git, AS_IN_WORK_TREE, listing.whole.into_iter())?;
        preview.only = Some(listing.paths);
        Ok(preview)
    }

    fn of_index(repo: &Repo) -> Result<Self> {
        let ask = ["rev-parse", "--path-format=absolute", "--git-path", "index"];
        let original = repo.git.path(&ask)?;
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
            only: None,
            _folder: folder,
            _guard: guard,
        })
    }
}

/// Git compares each entry's time with the index's own, so the copy keeps it.
fn copy_index(from: &Path, to: &Path) -> std::io::Result<()> {
    let mut original = File::open(from)?;
    let mut copy = File::create(to)?;
    std::io::copy(&mut original, &mut copy)?;
    copy.set_modified(original.metadata()?.modified()?)
}

/// Git's list of what it would commit. An argument that it refuses is an error.
fn dry_run(git: &Git, args: &[OsString]) -> Result<Vec<u8>> {
    let output = git
        .plumbing()
        .args(["-c", "status.renames=false", "commit"])
        .args(["--dry-run", "--porcelain", "-z", "-uno"])
        .args(args)
        .output()?;
    let complaint = String::from_utf8_lossy(&output.stderr);
    // Git exits with 1 and no error when there is nothing to commit.
    let is_accepted = output.status.success()
        || (output.status.code() == Some(1) && !complaint.contains("error: "));
    ensure!(
        is_accepted,
        "`git commit` refuses these arguments: {}",
        complaint.lines().next().unwrap_or_default()
    );
    Ok(output.stdout)
}

fn update_index<'a>(
    repo: &Repo,
    git: &Git,
    options: &[&str],
    paths: impl Iterator<Item = &'a [u8]>,
) -> Result<()> {
    let args = [&["update-index"], options, &["-z", "--stdin"]].concat();
    repo.at_top(git)
        .feed(&args, paths)
        .context("cannot read the change")
}

/// What the dry run lists.
#[derive(Default)]
struct Listing<'a> {
    paths: HashSet<String>,
    removed: Vec<&'a [u8]>,
    /// The paths that would be committed as the work tree has them.
    whole: Vec<&'a [u8]>,
}

impl<'a> Listing<'a> {
    /// Each entry is a path's status in the commit, its status in the work tree, a space and the path.
    fn parse(output: &'a [u8]) -> Self {
        let mut listing = Self::default();
        for entry in output.split(|byte| *byte == 0) {
            let [in_commit @ b'A'..=b'Z', in_work_tree, b' ', path @ ..] = entry else {
                continue;
            };
            listing
                .paths
                .insert(String::from_utf8_lossy(path).into_owned());
            if *in_commit == b'D' {
                listing.removed.push(path);
            } else if *in_work_tree == b' ' {
                listing.whole.push(path);
            }
        }
        listing
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_what_would_be_committed_is_listed() {
        let listing = Listing::parse(b"M  whole\0MM partly\0D  gone\0 M unstaged\0");
        assert_eq!(
            listing.paths,
            ["whole", "partly", "gone"].map(String::from).into()
        );
        assert_eq!(listing.removed, [b"gone"]);
        assert_eq!(listing.whole, [b"whole"]);
    }
}
