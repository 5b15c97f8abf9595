//! What `git commit` would take with certain arguments. Git is asked, so that we need not parse them.

use std::collections::HashSet;
use std::ffi::OsString;
use std::io::{Seek, Write};

use anyhow::{Result, ensure};

use super::program::Git;
use super::repo::Repo;
use super::writes::IndexCopy;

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
        // Status 1 with no word is for nothing to commit.
        let is_sound = output.status.success()
            || (output.status.code() == Some(1) && !complaint.contains("error: "));
        ensure!(
            is_sound,
            "`git commit` refuses these arguments: {}",
            complaint.lines().next().unwrap_or_default()
        );
        let (mut paths, mut removed, mut renewed) = (HashSet::new(), Vec::new(), Vec::new());
        // entry = status-in-the-commit status-in-the-work-tree SP path NUL
        for entry in output.stdout.split_inclusive(|byte| *byte == 0) {
            let [taken @ b'A'..=b'Z', left, b' ', path @ .., 0] = entry else {
                continue;
            };
            paths.insert(String::from_utf8_lossy(path).into_owned());
            match (taken, left) {
                (b'D', _) => removed.extend_from_slice(&entry[3..]),
                (_, b' ') => renewed.extend_from_slice(&entry[3..]),
                _ => {}
            }
        }
        let at_root = Git {
            dir: repo.work_tree.clone(),
            ..index.git.clone()
        };
        update(&at_root, &["--force-remove"], &removed)?;
        update(
            &at_root,
            &["--add", "--remove", "--ignore-skip-worktree-entries"],
            &renewed,
        )?;
        Ok(Self { index, paths })
    }
}

fn update(git: &Git, options: &[&str], paths: &[u8]) -> Result<()> {
    let mut list = tempfile::tempfile()?;
    list.write_all(paths)?;
    list.rewind()?;
    let output = git
        .plumbing()
        .arg("update-index")
        .args(options)
        .args(["-z", "--stdin"])
        .stdin(list)
        .output()?;
    ensure!(
        output.status.success(),
        "cannot read the change: {}",
        String::from_utf8_lossy(&output.stderr).trim()
    );
    Ok(())
}
