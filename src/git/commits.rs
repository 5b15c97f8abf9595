//! Streams the messages of a range, newest first.

use std::io::{BufRead, Read};

use anyhow::{Context, Result};

use super::range::{self, Range};
use super::repo::Repo;
use crate::files;
use crate::message::charset::Charset;

const FORMAT: &str = "--format=%H %P%n%an <%ae>%n%e%n%B%x00";
const DATED_FORMAT: &str = "--format=%H %P%n%an <%ae>%ad%n%e%n%B%x00";

pub struct Commit<'a> {
    pub id: &'a str,
    pub is_merge: bool,
    pub is_root: bool,
    /// The author's. It is empty unless a `--date=` filter asks for it, since it costs git time.
    pub date: &'a str,
    /// `name <address>`.
    pub author: &'a str,
    pub message: &'a str,
    /// In bytes as git stores it.
    pub size: usize,
}

/// `filters` are options of `git rev-list`. `visit` returns whether to go on.
pub fn each(
    repo: &Repo,
    range: &Range,
    filters: &[&str],
    mut visit: impl FnMut(&Commit) -> Result<bool>,
) -> Result<()> {
    let shallow = range::shallow_commits(repo);
    let is_dated = filters.iter().any(|filter| filter.starts_with("--date="));
    let format = if is_dated { DATED_FORMAT } else { FORMAT };
    let mut stream = range.list(
        repo,
        &[&["--encoding=UTF-8", "--no-commit-header", format], filters].concat(),
    )?;
    let mut record = Vec::new();
    loop {
        record.clear();
        (&mut stream.stdout)
            .take(files::MAX_BYTES as u64)
            .read_until(0, &mut record)?;
        let unread = match record.pop() {
            Some(0) => 0,
            Some(_) if record.len() > 1 => stream.stdout.skip_until(0)?,
            _ => return stream.finish(),
        };
        let text = encoding_rs::UTF_8
            .decode_without_bom_handling(record.trim_ascii_start())
            .0;
        let mut commit = parse(repo, &text).context("cannot read the output of `git rev-list`")?;
        commit.size += unread;
        if shallow.contains(commit.id) {
            let parents = repo.parents(commit.id)?.len();
            (commit.is_merge, commit.is_root) = (parents > 1, parents == 0);
        }
        if !visit(&commit)? {
            return Ok(());
        }
    }
}

fn stored_size(repo: &Repo, id: &str) -> Option<usize> {
    let commit = repo.raw_commit(id).ok()?;
    let headers_end = memchr::memmem::find(&commit, b"\n\n")? + "\n\n".len();
    Some(commit.len() - headers_end)
}

fn parse<'a>(repo: &Repo, record: &'a str) -> Option<Commit<'a>> {
    let mut fields = record.splitn(4, '\n');
    let (id, parents) = fields.next()?.split_once(' ')?;
    let (author, encoding, message) = (fields.next()?, fields.next()?, fields.next()?);
    let (author, date) = author.split_at(author.rfind('>')? + 1);
    // Git has converted the message to UTF-8 for us. Where we cannot convert it back, the commit itself tells.
    let size = match Charset::named(encoding).encode(message) {
        Some(bytes) => bytes.len(),
        None => stored_size(repo, id)?,
    };
    Some(Commit {
        id,
        is_merge: parents.contains(' '),
        is_root: parents.is_empty(),
        date,
        author,
        message,
        size,
    })
}

impl Repo {
    pub fn head_message(&self) -> Result<String> {
        let mut message = String::new();
        each(self, &Range::all(self), &["-1"], |commit| {
            commit.message.clone_into(&mut message);
            Ok(false)
        })?;
        Ok(message)
    }
}
