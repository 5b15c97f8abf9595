//! Reads and writes many blobs and trees through a few long-running git commands. Unlike libgit2, these work in
//! SHA-256 and reftable repositories.

use std::io::{BufRead, Read, Seek, Write};
use std::process::{ChildStdin, Stdio};

use anyhow::{Context, Result, anyhow, bail, ensure};
use sha1::Sha1;
use sha2::{Digest, Sha256};
use tempfile::NamedTempFile;

use super::program::{Git, Stream};
use crate::{files, text};

/// A git command that answers each request on its standard input with a line.
struct BatchCommand {
    /// `None` once the command has ended.
    running: Option<(ChildStdin, Stream)>,
}

impl BatchCommand {
    fn start(git: &Git, args: &[&str]) -> Result<Self> {
        let mut command = git.plumbing();
        command.arg("--no-replace-objects").args(args);
        command.env("GIT_FLUSH", "1").stdin(Stdio::piped());
        let mut stream = Stream::start(&mut command)?;
        let input = stream.take_stdin().context("cannot talk to git")?;
        Ok(Self {
            running: Some((input, stream)),
        })
    }

    fn ask(&mut self, request: &[u8]) -> Result<String> {
        let (input, stream) = self.running.as_mut().context("git has stopped")?;
        let mut answer = String::new();
        if input.write_all(&[request, b"\n"].concat()).is_ok() {
            stream.stdout.read_line(&mut answer)?;
        }
        match answer.strip_suffix('\n') {
            Some(line) => Ok(line.to_owned()),
            None => Err(self.failure()),
        }
    }

    /// Reads the content that follows an answer, and the line feed after it.
    fn read_content(&mut self, length: usize) -> Result<Vec<u8>> {
        let (_, stream) = self.running.as_mut().context("git has stopped")?;
        let mut content = vec![0; length + 1];
        if stream.stdout.read_exact(&mut content).is_err() {
            return Err(self.failure());
        }
        content.pop();
        Ok(content)
    }

    /// Git's own words for why it stopped answering.
    fn failure(&mut self) -> anyhow::Error {
        let complaint = self.running.take().and_then(|(input, stream)| {
            drop(input);
            stream.finish().err()
        });
        complaint.unwrap_or_else(|| anyhow!("git stopped early"))
    }
}

pub struct BlobReader(BatchCommand);

impl BlobReader {
    pub fn start(git: &Git) -> Result<Self> {
        BatchCommand::start(git, &["cat-file", "--batch"]).map(Self)
    }

    pub fn read(&mut self, id: &str) -> Result<Vec<u8>> {
        let answer = self.0.ask(id.as_bytes())?;
        let Some((_, size)) = answer.split_once(" blob ") else {
            bail!("the object {id} is missing");
        };
        let size = size.parse()?;
        ensure!(size <= files::MAX_BYTES, "the object {id} is over 16 MiB");
        self.0.read_content(size)
    }
}

#[derive(Clone)]
pub enum TreeEntry {
    Blob { name: String, id: String },
    Tree { name: String, id: String },
}

pub struct ObjectWriter {
    uses_sha256: bool,
    finder: BatchCommand,
    blob_writer: BatchCommand,
    tree_writer: BatchCommand,
    /// `hash-object` takes many blobs only by their paths, so each new one passes through this file.
    scratch: NamedTempFile,
}

impl ObjectWriter {
    pub fn start(git: &Git) -> Result<Self> {
        Ok(Self {
            finder: BatchCommand::start(git, &["cat-file", "--batch-check"])?,
            blob_writer: BatchCommand::start(
                git,
                &["hash-object", "-w", "--no-filters", "--stdin-paths"],
            )?,
            tree_writer: BatchCommand::start(git, &["mktree", "--batch"])?,
            uses_sha256: git.text(["rev-parse", "--show-object-format"])? == "sha256",
            scratch: NamedTempFile::new().context("cannot make a temporary file")?,
        })
    }

    /// Stores a blob unless the repository has it, and returns its id. Working the id out here is several times
    /// faster than handing git every blob.
    pub fn blob(&mut self, content: &[u8]) -> Result<String> {
        let id = if self.uses_sha256 {
            blob_id::<Sha256>(content)
        } else {
            blob_id::<Sha1>(content)
        };
        if self.finder.ask(id.as_bytes())?.contains(" blob ") {
            return Ok(id);
        }
        let file = self.scratch.as_file_mut();
        file.rewind()?;
        file.write_all(content)
            .context("cannot write a temporary file")?;
        file.set_len(content.len() as u64)?;
        let path = self.scratch.path().as_os_str();
        self.blob_writer.ask(path.as_encoded_bytes())
    }

    pub fn tree(&mut self, entries: &[TreeEntry]) -> Result<String> {
        let line = |entry: &TreeEntry| match entry {
            TreeEntry::Blob { name, id } => format!("100644 blob {id}\t{name}\n"),
            TreeEntry::Tree { name, id } => format!("040000 tree {id}\t{name}\n"),
        };
        let listing: String = entries.iter().map(line).collect();
        self.tree_writer.ask(listing.as_bytes())
    }
}

fn blob_id<Hasher: Digest>(content: &[u8]) -> String {
    let hasher = Hasher::new_with_prefix(format!("blob {}\0", content.len()));
    text::hex(&hasher.chain_update(content).finalize())
}

/// The path and the id of every blob under a tree, in git's order.
pub fn blobs_under(git: &Git, tree: &str) -> Result<Vec<(String, String)>> {
    let listing = git.text(["--no-replace-objects", "ls-tree", "-r", "--full-tree", tree])?;
    let entry = |line: &str| {
        let (facts, path) = line.split_once('\t')?;
        Some((path.to_owned(), facts.split_once(" blob ")?.1.to_owned()))
    };
    Ok(listing.lines().filter_map(entry).collect())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_blobs_id_is_the_one_that_git_gives_it() {
        assert_eq!(
            blob_id::<Sha1>(b""),
            "e69de29bb2d1d6434b8b29ae775ad8c2e48c5391"
        );
        assert_eq!(
            blob_id::<Sha256>(b""),
            "473a0f4c3be8a93681a267e3b1e9a7dcda1185436fe141f7749120a303721813"
        );
    }
}
