//! The text of a refused commit, which git would overwrite on the next attempt.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::Result;
use sha2::{Digest, Sha256};

use super::handover::Handover;
use crate::files;
use crate::git::repo::Repo;
use crate::message::snapshot;

/// The text alone, so that `git commit -F` takes it.
const TEXT: &str = "message";
/// The one before, in case a second refusal replaced a text that was still wanted.
const PREVIOUS: &str = "message.old";
/// The text as the check would pass it, for the command that a refusal prints.
const CORRECTED: &str = "message.corrected";
/// Where the text was refused: HEAD, a space and `CommitKind::word`, then the branch on a second line.
/// Format 1 has no second line, and so fits any branch.
const ORIGIN: &str = "message.origin";

/// The kind of commit that a text was written for.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum CommitKind {
    New,
    Amend,
    /// `-c` or `-C` with this revision.
    Reuse(String),
    /// A squash, a revert or a cherry-pick. The hash of what it left in the git directory tells it from any other.
    Prepared(String),
}

impl CommitKind {
    /// The kind of the commit that runs this hook.
    pub fn present(repo: &Repo, handover: &Handover) -> Self {
        if repo.is_amending(handover.reused.as_deref()) {
            return Self::Amend;
        }
        if let Some(revision) = &handover.reused {
            return Self::Reuse(revision.clone());
        }
        let Some(message) = repo.squash_message().or_else(|| repo.merge_message()) else {
            return Self::New;
        };
        let stopped_operations = [repo.is_picking(), repo.is_reverting()].map(u8::from);
        let hasher = Sha256::new_with_prefix(stopped_operations).chain_update(message);
        Self::Prepared(snapshot::sha256_text(&hasher.finalize()))
    }

    fn word(&self) -> String {
        match self {
            Self::New => String::new(),
            Self::Amend => "commit".to_owned(),
            Self::Reuse(revision) => format!("reuse {revision}"),
            Self::Prepared(hash) => format!("prepared {hash}"),
        }
    }

    fn from_word(word: &str) -> Self {
        match word.split_once(' ') {
            Some(("reuse", revision)) => Self::Reuse(revision.to_owned()),
            Some(("prepared", hash)) => Self::Prepared(hash.to_owned()),
            _ if word == "commit" => Self::Amend,
            _ => Self::New,
        }
    }
}

pub fn path(repo: &Repo) -> PathBuf {
    repo.private_file(TEXT)
}

/// Saves a text, for the next editor on this branch and HEAD to start from.
pub fn keep(repo: &Repo, text: &[u8], kind: &CommitKind) -> Result<PathBuf> {
    let path = path(repo);
    if fs::read(&path).is_ok_and(|old| old != text) {
        make_room(repo);
    }
    files::write(&path, text)?;
    let (head, branch) = (
        repo.head().unwrap_or_default(),
        repo.branch().unwrap_or_default(),
    );
    files::write(
        &repo.private_file(ORIGIN),
        format!("{head} {}\n{branch}", kind.word()).as_bytes(),
    )?;
    Ok(path)
}

pub fn keep_correction(repo: &Repo, text: &[u8]) -> Result<PathBuf> {
    let path = repo.private_file(CORRECTED);
    files::write(&path, text)?;
    Ok(path)
}

/// Removes the correction of an earlier message, which a command from the shell's history would commit by mistake.
pub fn forget_correction(repo: &Repo) {
    let _ = fs::remove_file(repo.private_file(CORRECTED));
}

/// Saves a file that is too large to read. It is not reopened.
pub fn keep_copy(repo: &Repo, file: &Path) -> Result<PathBuf> {
    make_room(repo);
    let path = path(repo);
    files::replace(&path, b"", fs::File::open(file)?)?;
    Ok(path)
}

fn make_room(repo: &Repo) {
    stop_offering(repo);
    let _ = fs::rename(path(repo), repo.private_file(PREVIOUS));
}

/// What the saved text was written for, if it was refused on this branch and HEAD.
pub fn refused_kind(repo: &Repo) -> Option<CommitKind> {
    let origin = fs::read_to_string(repo.private_file(ORIGIN)).ok()?;
    let (first_line, is_this_branch) = match origin.split_once('\n') {
        Some((first_line, branch)) => (first_line, branch == repo.branch().unwrap_or_default()),
        None => (origin.as_str(), true),
    };
    let (head, word) = first_line.split_once(' ')?;
    let is_here = is_this_branch && head == repo.head().unwrap_or_default() && path(repo).is_file();
    if !is_here {
        return None;
    }
    Some(CommitKind::from_word(word))
}

/// The warning for a commit that gets a draft while a refused text is waiting.
pub fn passed_over(repo: &Repo) -> String {
    let path = files::shown_to_user(&path(repo));
    format!("this commit gets a draft, and not your refused message, which is still in {path}")
}

/// Stops offering the text. It stays on disk until the next refusal needs its place.
pub fn stop_offering(repo: &Repo) {
    let _ = fs::remove_file(repo.private_file(ORIGIN));
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_kind_is_read_back_from_its_word() {
        for kind in [
            CommitKind::New,
            CommitKind::Amend,
            CommitKind::Reuse(":/two words".into()),
            CommitKind::Prepared("sha256:ab".into()),
        ] {
            assert_eq!(CommitKind::from_word(&kind.word()), kind);
        }
    }
}
