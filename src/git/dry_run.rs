//! What `git commit` would take with certain arguments. Git is asked, so that we need not parse them.

use std::collections::HashSet;
use std::ffi::OsString;

use anyhow::{Result, ensure};

use super::index::IndexCopy;
use super::program::{Git, input_file};
use super::repo::Repo;

pub struct DryRunCommit {
    /// Holds each of `paths` as it would be committed.
    pub index: IndexCopy,
    pub paths: HashSet<String>,
}

impl DryRunCommit {
    pub fn of(repo: &Repo, git: &Git, args: &[OsString]) -> Result<Self> {
        let index = IndexCopy::of(repo, git)?;
        let dry_run = [
            "-c",
            "status.renames=false",
            "commit",
            "--dry-run",
            "--porcelain",
            "-z",
            "-uno",
        ];
        let output = index.git.plumbing().args(dry_run).args(args).output()?;
        let complaint = String::from_utf8_lossy(&output.stderr);
        // Git exits with 1 and no error when there is nothing to commit.
        let is_accepted = output.status.success()
            || (output.status.code() == Some(1) && !complaint.contains("error: "));
        ensure!(
            is_accepted,
            "`git commit` refuses these arguments: {}",
            complaint.lines().next().unwrap_or_default()
        );
        let Listing {
            paths,
            removed,
            as_in_work_tree,
        } = Listing::parse(&output.stdout);
        let at_root = Git {
            dir: repo.work_tree.clone(),
            ..index.git.clone()
        };
        update_index(&at_root, &["--force-remove"], &removed)?;
        update_index(
            &at_root,
            &["--add", "--remove", "--ignore-skip-worktree-entries"],
            &as_in_work_tree,
        )?;
        Ok(Self { index, paths })
    }
}

/// What the dry run lists. In the two byte strings, a NUL ends each path.
#[derive(Default)]
struct Listing {
    paths: HashSet<String>,
    removed: Vec<u8>,
    /// The paths that would be committed as the work tree has them.
    as_in_work_tree: Vec<u8>,
}

impl Listing {
    /// Each entry is a path's status in the commit, its status in the work tree, a space and the path.
    fn parse(output: &[u8]) -> Self {
        let mut listing = Self::default();
        for entry in output.split(|byte| *byte == 0) {
            let [in_commit @ b'A'..=b'Z', in_work_tree, b' ', path @ ..] = entry else {
                continue;
            };
            listing
                .paths
                .insert(String::from_utf8_lossy(path).into_owned());
            let list = match (in_commit, in_work_tree) {
                (b'D', _) => &mut listing.removed,
                (_, b' ') => &mut listing.as_in_work_tree,
                _ => continue,
            };
            list.extend_from_slice(path);
            list.push(0);
        }
        listing
    }
}

fn update_index(git: &Git, options: &[&str], paths: &[u8]) -> Result<()> {
    let output = git
        .plumbing()
        .arg("update-index")
        .args(options)
        .args(["-z", "--stdin"])
        .stdin(input_file(paths)?)
        .output()?;
    ensure!(
        output.status.success(),
        "cannot read the change: {}",
        String::from_utf8_lossy(&output.stderr).trim()
    );
    Ok(())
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
        assert_eq!(listing.removed, b"gone\0");
        assert_eq!(listing.as_in_work_tree, b"whole\0");
    }
}
