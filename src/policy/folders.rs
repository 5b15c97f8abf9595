//! Patterns such as `packages/*`, and the scopes that `scope-enum` takes from the folders that they name.

use std::collections::{BTreeSet, HashMap};
use std::fs;
use std::path::Path;

use super::Policy;
use crate::git::repo::Repo;

/// A pattern in the form that `matching` takes. The error completes a sentence that starts with the pattern.
pub fn normalize(pattern: &str) -> Result<String, &'static str> {
    // One policy serves Windows and the rest, so both separators do.
    let parts: Vec<&str> = pattern
        .split(['/', '\\'])
        .filter(|part| !matches!(*part, "" | "."))
        .collect();
    let has_drive = pattern.as_bytes().get(1) == Some(&b':');
    if pattern.starts_with(['/', '\\', '~']) || has_drive || parts.contains(&"..") {
        Err("is outside the work tree; name folders from the repository's root")
    } else if parts.iter().any(|part| part.eq_ignore_ascii_case(".git")) {
        Err("is under .git")
    } else if parts.is_empty() {
        Err("names no folder")
    } else if pattern.contains("**") || pattern.contains(['!', '{']) {
        Err(
            "has `**`, `!` or `{`, which git-pith does not read; write a pattern such as `packages/*` for each place",
        )
    } else {
        Ok(parts.join("/"))
    }
}

/// The paths of the folders that match. `subfolders` gives the names in a folder, whose path is empty for the root
/// and otherwise ends in `/`.
pub fn matching(patterns: &[String], subfolders: impl Fn(&str) -> Vec<String>) -> BTreeSet<String> {
    let mut listings: HashMap<String, Vec<String>> = HashMap::new();
    let mut found = BTreeSet::new();
    for pattern in patterns {
        let mut paths = vec![String::new()];
        for part in pattern.split('/') {
            for parent in std::mem::take(&mut paths) {
                let names = listings
                    .entry(parent.clone())
                    .or_insert_with(|| subfolders(&parent));
                let matched = names.iter().filter(|name| matches(part, name));
                paths.extend(matched.map(|name| format!("{parent}{name}/")));
            }
        }
        found.extend(
            paths
                .iter()
                .map(|path| path.trim_end_matches('/').to_owned()),
        );
    }
    found
}

/// The last part of a path.
pub fn name(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}

/// A `*` passes over hidden folders, as in a shell, and over what package managers and Python leave behind.
fn matches(part: &str, name: &str) -> bool {
    let is_hidden = name.starts_with('.') && !part.starts_with('.');
    let is_left_behind = matches!(name, ".git" | "node_modules" | "__pycache__");
    part == name || (!is_hidden && !is_left_behind && fast_glob::glob_match(part, name))
}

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
    matching(patterns, |path| {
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
    matching(patterns, |path| repo.subfolders(commit, path))
}

pub fn names(paths: &BTreeSet<String>) -> BTreeSet<String> {
    let names = paths.iter().map(|path| name(path).to_owned());
    names.collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_star_stands_for_any_run_within_a_name() {
        assert!(matches("*", "api"));
        assert!(matches("plugin-*-*s", "plugin-a-tools"));
        assert!(!matches("plugin-*", "core"));
        assert!(!matches("ab*ba", "aba"));
    }

    #[test]
    fn a_star_skips_hidden_and_installed_folders() {
        assert!(!matches("*", ".cache"));
        assert!(!matches("*", "node_modules"));
    }

    #[test]
    fn each_part_goes_one_folder_down() {
        let subfolders = |path: &str| match path {
            "" => vec!["apps".to_owned(), "docs".to_owned()],
            "apps/" => vec!["web".to_owned()],
            _ => Vec::new(),
        };
        let found = matching(&["*/*".to_owned(), "docs".to_owned()], subfolders);
        assert_eq!(Vec::from_iter(found), ["apps/web", "docs"]);
    }

    #[test]
    fn a_pattern_stays_inside_the_work_tree() {
        assert_eq!(normalize(r".\packages\*\").as_deref(), Ok("packages/*"));
        for pattern in ["../*", "/etc/*", "C:/x", "~/x", "a/../../*", ".git/*"] {
            assert!(normalize(pattern).is_err(), "{pattern}");
        }
    }
}
