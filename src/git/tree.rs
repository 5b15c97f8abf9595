//! Lists the folders that a commit holds.

use git2::{ObjectType, Repository};

use super::repo::Repo;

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
