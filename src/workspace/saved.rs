//! The text of a refused commit, which git would overwrite on the next attempt.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::Result;

use super::{Workspace, message_file};
use crate::files;
use crate::git::repo::Repo;
use crate::message::buffer::Buffer;
use crate::message::trailers::Key;
use crate::trail::footer;

/// The text alone, so that `git commit -F` takes it.
const TEXT: &str = "message";
/// The one before, in case a second refusal replaced a text that was still wanted.
const PREVIOUS: &str = "message.old";
/// HEAD, a space, and git's word for the kind of commit.
const ORIGIN: &str = "message.origin";

pub const HOW_TO_RESUME: &str = "; a plain `git commit` reopens it";

pub struct Saved {
    pub text: Vec<u8>,
    /// Empty for an ordinary commit.
    pub source: String,
}

pub fn path(repo: &Repo) -> PathBuf {
    repo.private_file(TEXT)
}

/// Saves what the author wrote. `source` is git's word for the kind of commit.
pub fn keep_refused(repo: &Repo, mut buffer: Buffer, source: &str) -> Result<PathBuf> {
    if !message_file::editor_opens() && !repo.is_replaying() {
        unstamp(repo, &mut buffer);
    }
    keep(repo, &buffer.stored(), source)
}

/// Takes out a footer that `prepare-commit-msg` added and the next attempt will add again, lest it go stale.
fn unstamp(repo: &Repo, buffer: &mut Buffer) {
    let (policy, scan) = (super::policy(repo).unwrap_or_default(), buffer.scan());
    let task = (!scan.ours.is_empty())
        .then(|| {
            Workspace {
                repo,
                policy: &policy,
            }
            .task()
            .ok()
            .flatten()
        })
        .flatten();
    let is_current = scan
        .values(Key::Task)
        .all(|id| task.as_ref().is_some_and(|task| task.id == id));
    if is_current && !footer::is_completion(&buffer.header(), &scan) {
        buffer.remove(scan.ours.into_iter().map(|trailer| trailer.line));
    }
}

fn keep(repo: &Repo, text: &[u8], source: &str) -> Result<PathBuf> {
    let path = path(repo);
    if fs::read(&path).is_ok_and(|old| old != text) {
        retire(repo);
    }
    files::write(&path, text)?;
    files::write(
        &repo.private_file(ORIGIN),
        format!("{} {source}", repo.head().unwrap_or_default()).as_bytes(),
    )?;
    Ok(path)
}

/// For a file that is too large to read.
pub fn keep_copy(repo: &Repo, file: &Path) -> Result<PathBuf> {
    retire(repo);
    let path = path(repo);
    files::replace(&path, b"", fs::File::open(file)?).map(|()| path)
}

/// The text that was refused on this HEAD.
pub fn find(repo: &Repo) -> Option<Saved> {
    let origin = fs::read_to_string(repo.private_file(ORIGIN)).ok()?;
    let (_, source) = origin
        .split_once(' ')
        .filter(|(head, _)| *head == repo.head().unwrap_or_default())?;
    Some(Saved {
        text: fs::read(path(repo)).ok()?,
        source: source.to_owned(),
    })
}

/// Stops offering the text, but keeps it on disk.
pub fn retire(repo: &Repo) {
    if fs::rename(path(repo), repo.private_file(PREVIOUS)).is_ok() {
        let _ = fs::remove_file(repo.private_file(ORIGIN));
    }
}
