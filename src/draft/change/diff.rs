//! Reads the staged change, or a commit's, as plain data.

use std::cmp::Reverse;
use std::collections::HashMap;

use anyhow::Result;

use super::patch::{self, Entry};
use super::{Change, File};
use crate::git::program::{Git, Stream};
use crate::git::tracked::{RAW_LIST, commit_or_empty_tree};
use crate::path;

/// A larger change is sampled from this many of its files.
const MAX_SAMPLED: usize = 100;
/// Keeps a command line well within the 32 KiB that Windows allows.
const MAX_PATHSPEC_BYTES: usize = 24_000;

/// The wide context shows what encloses each changed line. `-l` bounds the search for renames.
const PATCH: &[&str] = &[
    "-p",
    "-U300",
    "-M",
    "-l300",
    "--no-ext-diff",
    "--no-textconv",
    "--submodule=short",
];

/// What the index changes. `head` is `None` on a first commit.
pub fn read(git: &Git, head: Option<&str>) -> Result<Change> {
    let base = commit_or_empty_tree(git, head)?;
    let diff = Diff {
        git,
        command: &["diff-index", "--cached", "--ita-invisible-in-index", &base],
    };
    Ok(Change {
        files: diff.files()?,
        is_first: head.is_none(),
    })
}

/// What changed from one commit or tree to another.
pub fn of_commit(git: &Git, parent: &str, commit: &str) -> Result<Change> {
    Ok(Change {
        files: Diff {
            git,
            command: &["diff-tree", parent, commit],
        }
        .files()?,
        is_first: false,
    })
}

struct Diff<'a> {
    git: &'a Git,
    command: &'a [&'a str],
}

impl Diff<'_> {
    fn files(&self) -> Result<Vec<File>> {
        let (mut stream, mut entries) = self.start(PATCH, &[])?;
        if entries.is_empty() {
            if stream.finish().is_ok() {
                return Ok(Vec::new());
            }
            // A partial clone may lack contents, but listing files and exact renames needs none.
            (stream, entries) = self.start(&["-M100%"], &[])?;
            stream.finish()?;
        } else if entries.len() <= MAX_SAMPLED {
            sample(stream, &mut entries)?;
            return Ok(into_files(entries));
        } else {
            drop(stream);
        }
        let mut files = into_files(entries);
        self.sample_some(&mut files)?;
        Ok(files)
    }

    fn start(&self, options: &[&str], pathspecs: &[String]) -> Result<(Stream, Vec<Entry>)> {
        let mut command = self.git.plumbing();
        // Above the threshold git calls a file binary without loading it.
        command
            .args(["-c", "core.bigFileThreshold=1m"])
            .args(self.command)
            .args(RAW_LIST)
            .args(options);
        let mut stream = Stream::start(command.arg("--").args(pathspecs))?;
        let entries = patch::read_list(&mut stream.stdout)?;
        Ok((stream, entries))
    }

    fn sample_some(&self, files: &mut [File]) -> Result<()> {
        let pathspecs = pathspecs_to_sample(files);
        if pathspecs.is_empty() {
            return Ok(());
        }
        let (stream, mut entries) = self.start(PATCH, &pathspecs)?;
        // Git may list the two paths of a rename as two files.
        entries.truncate(2 * MAX_SAMPLED);
        sample(stream, &mut entries)?;
        let mut sampled: HashMap<_, _> = into_files(entries)
            .into_iter()
            .map(|file| (file.path.clone(), file))
            .collect();
        for file in files {
            if let Some(sampled) = sampled.remove(&file.path)
                && sampled.old_path == file.old_path
            {
                *file = sampled;
            }
        }
        Ok(())
    }
}

fn into_files(entries: Vec<Entry>) -> Vec<File> {
    entries.into_iter().map(|entry| entry.file).collect()
}

/// A file whose content git cannot read stays unsampled, as do those after it.
fn sample(mut stream: Stream, entries: &mut [Entry]) -> Result<()> {
    let last = patch::read_patch(&mut stream.stdout, entries)?;
    if let (Some(last), Err(_)) = (last, stream.finish()) {
        last.counted = false;
        last.whole = false;
        last.reformatted = false;
        (last.added, last.deleted) = (0, 0);
    }
    Ok(())
}

/// Pathspecs for the files to sample. Each kind of file in each part of the tree takes a turn, so that
/// one edited source file is read even beside thousands of added ones.
fn pathspecs_to_sample(files: &[File]) -> Vec<String> {
    let mut turns: HashMap<_, usize> = HashMap::new();
    let mut queue = Vec::new();
    for file in files.iter().filter(|file| !file.counted) {
        let kind = (
            path::folders(&file.path).next(),
            path::extension(&file.path),
            file.status as u8,
            file.rank(),
        );
        let turn = turns.entry(kind).or_default();
        queue.push(((*turn, Reverse(file.rank())), file));
        *turn += 1;
    }
    queue.sort_by_key(|(order, _)| *order);
    let paths = queue
        .iter()
        .take(MAX_SAMPLED)
        .flat_map(|(_, file)| file.old_path.iter().chain([&file.path]));
    let mut bytes = 0;
    let fits = |pathspec: &String| {
        bytes += pathspec.len();
        bytes <= MAX_PATHSPEC_BYTES
    };
    paths
        .map(|path| format!(":(top,literal){path}"))
        .take_while(fits)
        .collect()
}
