//! What `.gitattributes` says about paths.

use std::collections::HashSet;

use anyhow::{Result, ensure};

use super::program::{Git, input_file};
use super::repo::Repo;

/// The paths, from the repository's root, that have the attribute `linguist-generated`.
pub fn generated(repo: &Repo, paths: &[&str]) -> Result<HashSet<String>> {
    let list = input_file(paths.join("\0").as_bytes())?;
    let at_root = Git {
        dir: repo.work_tree.clone(),
        ..repo.git.clone()
    };
    let mut command = at_root.plumbing();
    command.args(["check-attr", "-z", "--stdin", "linguist-generated"]);
    let output = command.stdin(list).output()?;
    let complaint = String::from_utf8_lossy(&output.stderr);
    ensure!(
        output.status.success(),
        "cannot read git's attributes: {}",
        complaint.trim()
    );
    // Each entry is a path, the attribute and its value.
    let listing = String::from_utf8_lossy(&output.stdout);
    let fields: Vec<&str> = listing.split('\0').collect();
    let entries = fields.as_chunks::<3>().0.iter();
    let marked =
        entries.filter(|[_, _, value]| !matches!(*value, "unspecified" | "unset" | "false"));
    Ok(marked.map(|[path, ..]| (*path).to_owned()).collect())
}
