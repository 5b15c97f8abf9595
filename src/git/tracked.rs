//! Reads from the index or from a commit what need not be checked out: a small file of the repository's root, the names
//! of folders, and the list of staged files.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};
use std::process::Stdio;

use anyhow::{Context, Result, bail, ensure};
use git2::{ErrorCode, ObjectType, Repository};

use super::program::{Git, Stream};
use super::repo::Repo;
use crate::{env, files};

const SYMLINK_MODE: &str = "120000";
const MAX_SYMLINKS: usize = 8;
/// The index is sorted by path, so a dotfile of the root is among its first few hundred entries.
const INDEX_START_BYTES: u64 = 64 * 1024;

/// The options with which a diff lists each file with its modes and objects.
pub const RAW_LIST: &[&str] = &[
    "-r",
    "-z",
    "--raw",
    "--no-abbrev",
    "--ignore-submodules=none",
];

pub struct TrackedFile {
    pub content: Vec<u8>,
    /// Whether git sees it as deleted. Otherwise git has only left it out of the work tree.
    pub is_deleted: bool,
}

struct Entry {
    id: String,
    is_symlink: bool,
    skips_work_tree: bool,
}

impl Repo {
    /// The index's file, or else HEAD's. Finding that there is none takes no child process.
    pub fn tracked_file(&self, name: &str) -> Result<Option<TrackedFile>> {
        if !self.index_may_have(name) && !self.commit_may_have("HEAD", name) {
            return Ok(None);
        }
        // Each file on the way counts, since a link may be checked out while its target is not.
        let mut is_deleted = false;
        let content = self.read_through_links(name, |path| {
            let Some(entry) = self.index_entry(path)? else {
                // A clone with `--no-checkout` has no index at all.
                is_deleted = self.index_path().exists();
                return self.commit_entry("HEAD", path);
            };
            is_deleted = !entry.skips_work_tree;
            Ok(Some(entry))
        })?;
        Ok(content.map(|content| TrackedFile {
            content,
            is_deleted,
        }))
    }

    /// `None` only where the commit is known to have no such file, or HEAD has no commit yet.
    pub fn committed_file(&self, revision: &str, name: &str) -> Result<Option<Vec<u8>>> {
        if !self.commit_may_have(revision, name) {
            return Ok(None);
        }
        self.read_through_links(name, |path| self.commit_entry(revision, path))
    }

    fn read_through_links(
        &self,
        name: &str,
        mut find: impl FnMut(&str) -> Result<Option<Entry>>,
    ) -> Result<Option<Vec<u8>>> {
        let mut path = name.to_owned();
        for _ in 0..MAX_SYMLINKS {
            let Some(entry) = find(&path)? else {
                ensure!(path == name, "it leads to {path}, which is not tracked");
                return Ok(None);
            };
            let content = self.fetch_output(&["cat-file", "blob", &entry.id], name)?;
            if !entry.is_symlink {
                return Ok(Some(content));
            }
            path = link_target(&path, &String::from_utf8_lossy(&content))
                .context("it leads outside the work tree")?;
        }
        bail!("it leads through too many symlinks")
    }

    fn index_path(&self) -> PathBuf {
        let named = env::GIT_INDEX_FILE.get_os();
        named.map_or_else(|| self.git_dir.join("index"), PathBuf::from)
    }

    /// Parsing a large index would take longer than the whole hook, so this only looks for the name.
    fn index_may_have(&self, name: &str) -> bool {
        let mut start = Vec::with_capacity(INDEX_START_BYTES as usize);
        if let Ok(index) = File::open(self.index_path()) {
            let _ = index.take(INDEX_START_BYTES).read_to_end(&mut start);
        }
        // Version 4 of the index leaves out the dot, which a path shares with the one before it.
        let ending = format!("{}\0", name.trim_start_matches('.'));
        let is_in_folder = |at: usize| start[..at].ends_with(b"/") || start[..at].ends_with(b"/.");
        memchr::memmem::find_iter(&start, &ending).any(|at| !is_in_folder(at))
    }

    fn commit_may_have(&self, revision: &str, name: &str) -> bool {
        let Some(library) = &self.library else {
            return true;
        };
        let tree = if revision == "HEAD" {
            library.head().and_then(|head| head.peel_to_tree())
        } else {
            let commit = library.revparse_single(revision);
            commit.and_then(|commit| commit.peel_to_tree())
        };
        match tree {
            Ok(tree) => tree.get_name(name).is_some(),
            Err(error) => error.code() != ErrorCode::UnbornBranch,
        }
    }

    fn index_entry(&self, path: &str) -> Result<Option<Entry>> {
        let pathspec = format!(":(top,literal){path}");
        let args = ["ls-files", "-tsz", "--full-name", "--", &pathspec];
        let listing = self.fetch_output(&args, path)?;
        let listing = String::from_utf8_lossy(&listing);
        Ok(match fields_for(path, &listing)[..] {
            [tag, mode, id, _stage] => Some(Entry {
                id: id.to_owned(),
                is_symlink: mode == SYMLINK_MODE,
                skips_work_tree: tag == "S",
            }),
            _ => None,
        })
    }

    fn commit_entry(&self, revision: &str, path: &str) -> Result<Option<Entry>> {
        let args = ["ls-tree", "-z", "--full-tree", revision, "--", path];
        let listing = match self.fetch_output(&args, path) {
            Err(_) if revision == "HEAD" && self.head().is_none() => return Ok(None),
            listing => listing?,
        };
        let listing = String::from_utf8_lossy(&listing);
        match fields_for(path, &listing)[..] {
            [] => Ok(None),
            [mode, "blob", id] => Ok(Some(Entry {
                id: id.to_owned(),
                is_symlink: mode == SYMLINK_MODE,
                skips_work_tree: false,
            })),
            _ => bail!("it is not a regular file"),
        }
    }

    /// What git prints about the file `name`. A partial clone fetches what it lacks, as it would for a checkout.
    fn fetch_output(&self, args: &[&str], name: &str) -> Result<Vec<u8>> {
        let mut command = self.git.porcelain();
        command.args(args).stdin(Stdio::null());
        let mut stream = Stream::start(command.env_remove("GIT_LITERAL_PATHSPECS"))?;
        let output = files::read_start(&mut stream.stdout, Path::new(name))?;
        files::ensure_small(output.len(), Path::new(name))?;
        stream.finish()?;
        Ok(output)
    }
}

/// The words before `path` in a listing of `ls-files -z` or `ls-tree -z`.
fn fields_for<'a>(path: &str, listing: &'a str) -> Vec<&'a str> {
    let mut entries = listing.split('\0').filter_map(|line| line.split_once('\t'));
    match entries.find(|(_, listed)| *listed == path) {
        Some((fields, _)) => fields.split(' ').collect(),
        None => Vec::new(),
    }
}

/// Where a link leads, from the repository's root. `None` if that is outside it.
fn link_target(link: &str, target: &str) -> Option<String> {
    if target.starts_with('/') {
        return None;
    }
    let mut parts: Vec<&str> = link.split('/').collect();
    parts.pop();
    for part in target.split('/') {
        match part {
            "" | "." => {}
            ".." => drop(parts.pop()?),
            name => parts.push(name),
        }
    }
    Some(parts.join("/"))
}

impl Repo {
    /// The names of the folders and submodules in `path`, which is empty or ends in `/`. There are none where the
    /// commit lacks the path, or the clone lacks the commit's trees.
    pub fn subfolders(&self, commit: &str, path: &str) -> Vec<String> {
        let tree = format!("{commit}:{path}");
        if let Some(library) = &self.library {
            return subfolders_from_library(library, &tree).unwrap_or_default();
        }
        let listing = self
            .git
            .text(["ls-tree", "-d", "-z", "--name-only", "--full-tree", &tree])
            .unwrap_or_default();
        listing.split_terminator('\0').map(str::to_owned).collect()
    }
}

fn subfolders_from_library(library: &Repository, tree: &str) -> Option<Vec<String>> {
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_link_stays_in_the_repository() {
        assert_eq!(link_target("a/b", "./../c//d").unwrap(), "c/d");
        assert_eq!(link_target("a/b", "../../c"), None);
        assert_eq!(link_target("a", "/c"), None);
    }
}
