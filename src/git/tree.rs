//! What a commit or the index holds: its folders, and the files that differ.

use git2::{ObjectType, Repository};

use super::program::Git;
use super::repo::Repo;
use anyhow::Result;

/// The options with which a diff lists each file with its modes and objects.
pub const RAW_LIST: &[&str] = &[
    "-r",
    "-z",
    "--raw",
    "--no-abbrev",
    "--ignore-submodules=none",
];

impl Repo {
    /// The names of the folders and submodules in `path`, which is empty or ends in `/`. There are none where the
    /// commit lacks the path, or the clone lacks the commit's trees.
    pub fn subfolders(&self, commit: &str, path: &str) -> Vec<String> {
        let tree = format!("{commit}:{path}");
        if let Some(library) = &self.library {
            return from_library(library, &tree).unwrap_or_default();
        }
        let listing = self
            .git
            .text(["ls-tree", "-d", "-z", "--name-only", "--full-tree", &tree])
            .unwrap_or_default();
        listing.split_terminator('\0').map(str::to_owned).collect()
    }
}

fn from_library(library: &Repository, tree: &str) -> Option<Vec<String>> {
    let tree = library.revparse_single(tree).ok()?.into_tree().ok()?;
    let folders = tree
        .iter()
        .filter(|entry| entry.kind() != Some(ObjectType::Blob));
    let names = folders.map(|entry| String::from_utf8_lossy(entry.name_bytes()).into_owned());
    Some(names.collect())
}

/// Each staged file with its mode and object, to compare one staged change with another. Empty if there is none.
pub fn staged_listing(git: &Git, head: Option<&str>) -> Result<Vec<u8>> {
    let base = commit_or_empty_tree(git, head)?;
    let diff = ["diff-index", "--cached", "--ita-invisible-in-index", &base];
    git.output([&diff[..], RAW_LIST, &["--"]].concat())
}

pub fn commit_or_empty_tree(git: &Git, commit: Option<&str>) -> Result<String> {
    match commit {
        Some(commit) => Ok(commit.to_owned()),
        None => empty_tree(git),
    }
}

/// The id of the tree with no files, which depends on the repository's hash function.
pub fn empty_tree(git: &Git) -> Result<String> {
    git.text(["hash-object", "-t", "tree", "--stdin"])
}
