//! The scopes that `scope-enum` takes from the names of folders.

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;

use crate::config::folders;
use crate::config::policy::Policy;
use crate::git::repo::Repo;

/// Adds the folders of the work tree and of HEAD. A sparse checkout, or a commit that removes a package, has the
/// folder in HEAD alone.
pub fn add_present(repo: &Repo, policy: &mut Policy) {
    let patterns = policy.rules.scope_folders();
    if patterns.is_empty() {
        return;
    }
    let mut paths = BTreeSet::new();
    if let Some(root) = &repo.work_tree {
        paths = on_disk(root, patterns);
    }
    if let Some(head) = repo.head() {
        paths.extend(in_commit(repo, &head, patterns));
    }
    policy.rules.add_scopes(names(&paths));
}

/// The policy for one commit, which may name a folder that it had or that it removed.
pub fn policy_at(repo: &Repo, policy: &Policy, commit: &str) -> Policy {
    let patterns = policy.rules.scope_folders();
    let mut paths = in_commit(repo, commit, patterns);
    for parent in repo.parents(commit).unwrap_or_default() {
        paths.extend(in_commit(repo, &parent, patterns));
    }
    let mut policy = policy.clone();
    policy.rules.add_scopes(names(&paths));
    policy
}

/// The paths of the folders that match. A symlink is not a folder, so nothing outside the work tree is listed.
pub fn on_disk(root: &Path, patterns: &[String]) -> BTreeSet<String> {
    folders::matching(patterns, |path| {
        let entries = fs::read_dir(root.join(path))
            .into_iter()
            .flatten()
            .flatten();
        entries
            .filter(|entry| entry.file_type().is_ok_and(|kind| kind.is_dir()))
            .filter_map(|entry| entry.file_name().into_string().ok())
            .collect()
    })
}

fn in_commit(repo: &Repo, commit: &str, patterns: &[String]) -> BTreeSet<String> {
    folders::matching(patterns, |path| repo.subfolders(commit, path))
}

pub fn names(paths: &BTreeSet<String>) -> BTreeSet<String> {
    let names = paths.iter().map(|path| folders::name(path).to_owned());
    names.collect()
}
