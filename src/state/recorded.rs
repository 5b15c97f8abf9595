//! The states that commits record in their footers.

use std::collections::HashSet;

use anyhow::Result;

use super::kept;
use crate::files;
use crate::git::commits;
use crate::git::range::Range;
use crate::git::repo::Repo;
use crate::message::{record, sections};
use crate::policy::entry::FILE;
use crate::project::Project;

/// The snapshot in a commit's footer.
pub fn recorded_snapshot(repo: &Repo, commit: &str) -> Result<Option<String>> {
    let mut recorded = None;
    commits::each(repo, &Range::lone(vec![commit.to_owned()]), &[], |commit| {
        recorded = record::snapshot(&sections::normalize(commit.message)).map(str::to_owned);
        Ok(true)
    })?;
    Ok(recorded)
}

/// The refs of the states that the commits on branches and tags record, whether or not they are kept.
pub fn states_on_branches(repo: &Repo) -> Result<HashSet<String>> {
    let mut names = HashSet::new();
    each_recorded_state(repo, &["--branches", "--remotes", "--tags"], |name| {
        names.insert(name);
        true
    })?;
    Ok(names)
}

/// Whether any commit that git can still reach, even by a reflog, records the state of this ref.
pub fn is_recorded(repo: &Repo, state_ref: &str) -> Result<bool> {
    let mut is_found = false;
    each_recorded_state(repo, &["--all", "--reflog"], |name| {
        is_found |= name == state_ref;
        !is_found
    })?;
    Ok(is_found)
}

/// `tips` are options of `git rev-list`. `visit` gets the name of each state's ref, and returns whether to go on.
fn each_recorded_state(
    repo: &Repo,
    tips: &[&str],
    mut visit: impl FnMut(String) -> bool,
) -> Result<()> {
    commits::each(repo, &Range::default(), tips, |commit| {
        let message = sections::normalize(commit.message);
        Ok(record::snapshots(&message).all(|snapshot| visit(kept::ref_name(snapshot))))
    })
}

/// The `[state] ignore` that a commit was made under: its own, or the present one if `.pith.toml` is untracked.
pub fn ignore_list_of(project: &Project, commit: &str) -> Vec<String> {
    let git = &project.repo.git;
    let present = || project.policy.state_ignore.clone();
    if let Ok(bytes) = git.output(["cat-file", "blob", &format!("{commit}:{FILE}")]) {
        return ignore_list_in(&bytes).unwrap_or_else(present);
    }
    let is_tracked = git.output(["cat-file", "-e", &format!("HEAD:{FILE}")]);
    if is_tracked.is_ok() {
        return Vec::new();
    }
    present()
}

/// Reads this one key, so that a fault elsewhere in an old policy does not matter. `None` if it is not TOML.
fn ignore_list_in(policy: &[u8]) -> Option<Vec<String>> {
    let policy: toml::Table = files::decode(policy).ok()?.parse().ok()?;
    match policy.get("state").and_then(|state| state.get("ignore")) {
        Some(list) => list.clone().try_into().ok(),
        None => Some(Vec::new()),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_ignore_list_is_read_from_a_policy_with_other_faults() {
        let policy = b"unknown = 1\n[state]\nignore = ['logs']";
        assert_eq!(ignore_list_in(policy).unwrap(), ["logs"]);
        assert_eq!(ignore_list_in(b"[rules]"), Some(Vec::new()));
        assert_eq!(ignore_list_in(b"not TOML"), None);
    }
}
