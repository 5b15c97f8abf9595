//! What `.gitattributes` says about paths.

use std::collections::HashSet;

use anyhow::{Result, ensure};

use super::program::{Git, GitVersion, input_file};
use super::repo::Repo;

/// Git passes over the `.gitattributes` of a folder that a sparse checkout leaves out.
const WHOLE_INDEX: [&str; 2] = ["-c", "core.sparseCheckout=false"];

/// The paths, from the repository's root, that have the attribute `linguist-generated`. HEAD's attributes count too,
/// since they need not be checked out or in the index.
pub fn generated(repo: &Repo, paths: &[&str]) -> Result<HashSet<String>> {
    let at_root = Git {
        dir: repo.work_tree.clone(),
        ..repo.git.clone()
    };
    let mut marked = check(&at_root, paths, &[])?;
    if let Some(head) = repo.head() {
        marked.extend(in_commit(at_root, paths, &head)?);
    }
    Ok(marked)
}

fn in_commit(git: Git, paths: &[&str], commit: &str) -> Result<HashSet<String>> {
    let marked = check(&git, paths, &["--source", commit]);
    if marked.is_ok() || GitVersion::on_path_is_at_least(GitVersion::WITH_ATTRIBUTE_SOURCE) {
        return marked;
    }
    let folder = tempfile::tempdir()?;
    let index = Some(folder.path().join("index"));
    let git = Git { index, ..git };
    git.output([&WHOLE_INDEX[..], &["read-tree", commit]].concat())?;
    check(&git, paths, &["--cached"])
}

fn check(git: &Git, paths: &[&str], source: &[&str]) -> Result<HashSet<String>> {
    let list = input_file(paths.join("\0").as_bytes())?;
    // Unlike our plumbing, this lets a partial clone fetch a `.gitattributes` that it lacks.
    let mut command = git.porcelain();
    command.args(WHOLE_INDEX).arg("check-attr").args(source);
    command.args(["-z", "--stdin", "linguist-generated"]);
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
