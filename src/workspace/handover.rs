//! What `prepare-commit-msg` knows and git does not tell `commit-msg`.

use std::fs;

use serde::{Deserialize, Serialize};

use crate::git::repo::Repo;

const FILE: &str = "handover";

/// An ordinary `git commit -m` has nothing to hand over, and writes no file.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Handover {
    /// What this commit is made on. One that `commit-msg` never took up belongs to an older HEAD.
    pub head: Option<String>,
    /// Git's word for where the message came from, if an editor opens on a message of git's own.
    pub source: Option<String>,
    pub amends_merge: bool,
    /// The marker that `core.commentChar=auto` chose.
    pub marker: Option<String>,
    /// The cleaned template, where nothing was added to it.
    pub template: Option<String>,
    /// A hash that need not be computed again.
    pub snapshot: Option<String>,
}

impl Handover {
    pub fn forget(repo: &Repo) {
        let _ = fs::remove_file(repo.private_file(FILE));
    }

    /// `commit-msg` works without it, so a failure is not worth a word.
    pub fn leave(self, repo: &Repo) {
        if self != Self::default()
            && let Ok(json) = serde_json::to_vec(&Self {
                head: repo.head(),
                ..self
            })
        {
            let _ = fs::write(repo.private_file(FILE), json);
        }
    }

    pub fn take(repo: &Repo) -> Self {
        let Ok(json) = fs::read(repo.private_file(FILE)) else {
            return Self::default();
        };
        Self::forget(repo);
        serde_json::from_slice(&json)
            .ok()
            .filter(|left: &Self| left.head == repo.head())
            .unwrap_or_default()
    }
}
