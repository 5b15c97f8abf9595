//! Streams the messages of a range, newest first.

use std::io::{BufRead, Read};

use anyhow::{Context, Result};

use super::range::{self, Range};
use super::repo::Repo;
use crate::config::personal;
use crate::files;

const FORMAT: &str = "--format=%H %P%n%an <%ae>%n%e%n%B%x00";

pub struct Commit<'a> {
    pub id: &'a str,
    pub is_merge: bool,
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
    let edge = range::shallow_edge(repo);
    let mut stream = range.list(
        repo,
        &[&["--encoding=UTF-8", "--no-commit-header", FORMAT], filters].concat(),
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
        let mut commit = parse(&text).context("cannot read the output of `git rev-list`")?;
        commit.size += unread;
        if edge.contains(commit.id) {
            commit.is_merge = repo.parents(commit.id)?.len() > 1;
        }
        if !visit(&commit)? {
            return Ok(());
        }
    }
}

fn parse(record: &str) -> Option<Commit<'_>> {
    let mut fields = record.splitn(4, '\n');
    let (id, parents) = fields.next()?.split_once(' ')?;
    let (author, encoding, message) = (fields.next()?, fields.next()?, fields.next()?);
    let size = if encoding.is_empty() {
        message.len()
    } else {
        personal::encoding_named(encoding).encode(message).0.len()
    };
    Some(Commit {
        id,
        is_merge: parents.contains(' '),
        author,
        message,
        size,
    })
}
