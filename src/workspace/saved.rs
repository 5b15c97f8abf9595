//! The text of a refused commit, which git would overwrite on the next attempt.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::Result;
use sha2::{Digest, Sha256};

use super::handover::Handover;
use crate::files;
use crate::git::repo::Repo;
use crate::trail::snapshot;

/// The text alone, so that `git commit -F` takes it.
const TEXT: &str = "message";
/// The one before, in case a second refusal replaced a text that was still wanted.
const PREVIOUS: &str = "message.old";
/// Where the text was refused: HEAD, a space and the occasion's word, then the branch on a second line.
/// Format 1 has no second line, and so fits any branch.
const ORIGIN: &str = "message.origin";

/// The kind of commit that a text was written for.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Occasion {
    New,
    Amend,
    /// `-c` or `-C` with this revision.
    Reuse(String),
    /// A squash, a revert or a cherry-pick. The hash of what it left in the git directory tells it from any other.
    Prepared(String),
}

impl Occasion {
    /// That of the commit which runs this hook.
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
        let stops = [repo.is_picking(), repo.is_reverting()].map(u8::from);
        Self::Prepared(snapshot::label(
            &Sha256::new()
                .chain_update(stops)
                .chain_update(message)
                .finalize(),
        ))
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
pub fn keep(repo: &Repo, text: &[u8], occasion: &Occasion) -> Result<PathBuf> {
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
        format!("{head} {}\n{branch}", occasion.word()).as_bytes(),
    )?;
    Ok(path)
}

/// Saves a file that is too large to read. It is not reopened.
pub fn keep_copy(repo: &Repo, file: &Path) -> Result<PathBuf> {
    make_room(repo);
    let path = path(repo);
    files::replace(&path, b"", fs::File::open(file)?)?;
    Ok(path)
}

fn make_room(repo: &Repo) {
    retire(repo);
    let _ = fs::rename(path(repo), repo.private_file(PREVIOUS));
}

/// What the saved text was written for, if it was refused on this branch and HEAD.
pub fn occasion(repo: &Repo) -> Option<Occasion> {
    let origin = fs::read_to_string(repo.private_file(ORIGIN)).ok()?;
    let (first_line, is_this_branch) = match origin.split_once('\n') {
        Some((first_line, branch)) => (first_line, branch == repo.branch().unwrap_or_default()),
        None => (origin.as_str(), true),
    };
    let (head, word) = first_line.split_once(' ')?;
    let is_here = is_this_branch && head == repo.head().unwrap_or_default() && path(repo).is_file();
    is_here.then(|| Occasion::from_word(word))
}

/// Stops offering the text. It stays on disk until the next refusal needs its place.
pub fn retire(repo: &Repo) {
    let _ = fs::remove_file(repo.private_file(ORIGIN));
}
