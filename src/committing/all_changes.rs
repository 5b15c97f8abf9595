//! "All changes": what `git status` shows, but for the new files that nobody means to commit.

use std::collections::HashSet;
use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use crate::git::program::{literal_pathspecs, path_from_bytes};
use crate::git::repo::Repo;
use crate::git::status::Unstaged;
use crate::secrets;

/// Enough to reach a key that follows a chain of certificates.
const READ_BYTES: u64 = 16 * 1024;
/// What SQLite adds to a database's name for the files that it keeps beside it.
const JOURNAL_ENDINGS: [&str; 3] = ["-wal", "-shm", "-journal"];
/// The entry with which `git update-index --index-info` removes a path.
const NO_MODE: &str = "0";

#[derive(Default)]
pub struct AllChanges {
    /// The tracked files that differ from the index.
    changed: Vec<Unstaged>,
    /// The tracked files that a new folder has replaced, and those in a folder that a new file has replaced.
    displaced: Vec<Unstaged>,
    new: Vec<Vec<u8>>,
    pub left_out: Vec<LeftOut>,
}

/// An untracked file that is not taken.
pub struct LeftOut {
    path: String,
    reason: Reason,
}

enum Reason {
    Secret,
    State,
    Repository,
}

impl LeftOut {
    pub fn sentence(&self) -> String {
        let reason = match self.reason {
            Reason::Secret => "may hold secrets; ignore it in .gitignore, or `git add` it",
            Reason::State => "holds the state; ignore it in .gitignore",
            Reason::Repository => "is another repository; ignore it in .gitignore, or `git add` it",
        };
        format!("left out {}, which {reason}.", self.path)
    }
}

impl AllChanges {
    /// `state_file` is named from the top of the work tree.
    pub fn find(repo: &Repo, state_file: &str) -> Result<Self> {
        let root = repo.work_tree.as_deref();
        let root = root.context("this repository has no work tree")?;
        let status = repo.status()?;
        let state_files = state_files(root, state_file);
        let removed: HashSet<&Vec<u8>> = status.removed.iter().collect();
        let mut all = Self::default();
        for path in status.untracked {
            // After `git rm --cached`, taking the file again would undo what the user staged.
            if removed.contains(&path) {
                continue;
            }
            match reason_to_leave_out(root, &path, &state_files)? {
                Some(reason) => all.left_out.push(LeftOut {
                    path: String::from_utf8_lossy(&path).into_owned(),
                    reason,
                }),
                None => all.new.push(path),
            }
        }
        let is_displaced = displaced_by(&all.new);
        let (displaced, changed) = status.unstaged.into_iter().partition(is_displaced);
        Ok(Self {
            changed,
            displaced,
            ..all
        })
    }

    /// The paths to commit as the work tree has them. A displaced file goes with the one that replaces it.
    pub fn paths(&self) -> impl Iterator<Item = &[u8]> {
        let changed = self.changed.iter().map(|file| &file.path);
        changed.chain(&self.new).map(Vec::as_slice)
    }

    /// Tells git the names of the new files, without which `git commit` would not take them. Nothing is staged.
    pub fn announce(&self, repo: &Repo) -> Result<()> {
        if self.new.is_empty() {
            return Ok(());
        }
        let pathspecs = literal_pathspecs(self.new.iter().map(Vec::as_slice));
        let add = [
            "add",
            "--intent-to-add",
            "--pathspec-from-file=-",
            "--pathspec-file-nul",
        ];
        repo.git.feed(&add, pathspecs)
    }

    /// Undoes `announce` for the files that nobody has staged or committed since.
    pub fn withdraw(&self, repo: &Repo) -> Result<()> {
        if self.new.is_empty() {
            return Ok(());
        }
        let ours: HashSet<&Vec<u8>> = self.new.iter().collect();
        let mut announced = repo.status_of_tracked()?.unstaged;
        announced.retain(|file| file.is_announced && ours.contains(&file.path));
        if announced.is_empty() {
            return Ok(());
        }
        let paths: Vec<Vec<u8>> = announced.iter().map(|file| file.path.clone()).collect();
        let is_displaced = displaced_by(&paths);
        let removals = announced.iter().map(|file| {
            let object = file.index_entry.rsplit(|byte| *byte == b' ').next();
            let entry = [NO_MODE.as_bytes(), b" ", object.unwrap_or_default()].concat();
            index_line(&entry, &file.path)
        });
        let returns = self.displaced.iter().filter(|file| is_displaced(file));
        let returns = returns.map(|file| index_line(&file.index_entry, &file.path));
        let update = ["update-index", "-z", "--index-info"];
        repo.at_top(&repo.git)
            .feed(&update, removals.chain(returns))
    }
}

fn index_line(entry: &[u8], path: &[u8]) -> Vec<u8> {
    [entry, b"\t", path].concat()
}

/// Tells whether a tracked file cannot stand in the index beside these new ones.
fn displaced_by(new: &[Vec<u8>]) -> impl Fn(&Unstaged) -> bool + use<> {
    let files: HashSet<Vec<u8>> = new.iter().cloned().collect();
    let folders = new.iter().flat_map(|path| folders_above(path));
    let folders: HashSet<Vec<u8>> = folders.map(<[u8]>::to_vec).collect();
    move |tracked| {
        folders.contains(&tracked.path)
            || folders_above(&tracked.path).any(|folder| files.contains(folder))
    }
}

fn folders_above(path: &[u8]) -> impl Iterator<Item = &[u8]> {
    memchr::memchr_iter(b'/', path).map(|end| &path[..end])
}

/// The state file and its journals, under the policy's name for it and at the place that a link leads to.
fn state_files(root: &Path, name: &str) -> HashSet<PathBuf> {
    let named = root.join(name);
    let real = || {
        let real = named.canonicalize().ok()?;
        Some(root.join(real.strip_prefix(root.canonicalize().ok()?).ok()?))
    };
    let mut files = HashSet::new();
    for file in real().into_iter().chain([named.clone()]) {
        for ending in JOURNAL_ENDINGS {
            let mut journal = file.clone().into_os_string();
            journal.push(ending);
            files.insert(journal.into());
        }
        files.insert(file);
    }
    files
}

fn reason_to_leave_out(
    root: &Path,
    path: &[u8],
    state_files: &HashSet<PathBuf>,
) -> Result<Option<Reason>> {
    if path.ends_with(b"/") {
        return Ok(Some(Reason::Repository));
    }
    let file = root.join(path_from_bytes(path.to_vec())?);
    if state_files.contains(&file) {
        return Ok(Some(Reason::State));
    }
    let name = String::from_utf8_lossy(path);
    let is_secret =
        start_of(&file).is_some_and(|start| secrets::is_secret_to_commit(&name, &start));
    Ok(is_secret.then_some(Reason::Secret))
}

/// `None` for a link, whose target's content a commit does not take.
fn start_of(file: &Path) -> Option<String> {
    if !file.symlink_metadata().ok()?.is_file() {
        return None;
    }
    let mut bytes = Vec::new();
    // A file that cannot be read is judged by its name.
    let _ = File::open(file).and_then(|file| file.take(READ_BYTES).read_to_end(&mut bytes));
    Some(encoding_rs::UTF_8.decode(&bytes).0.into_owned())
}
