//! Reads the recent commits that drafts learn from.

use std::io::{self, BufRead};

use anyhow::Result;

pub use super::History;
use super::change::patch::{read_record, status};
use super::{MAX_PATHS, Record};
use crate::git::program::{Git, Stream};

/// `log` is not plumbing, so each setting that would change its output is overruled. A shallow clone's
/// oldest commit would list every file as added; like any root, it shows none.
#[rustfmt::skip]
const LOG: &[&str] = &[
    "-c", "log.showRoot=false", "-c", "log.mailmap=false", "-c", "diff.relative=false",
    "log", "-z", "--format=%x01%H %P%x02%an%x00%s", "--encoding=UTF-8", "--no-show-signature", "--no-color",
    "--no-decorate", "--no-notes",
];
/// Finding renames would need contents, which a partial clone lacks.
const PATHS: &[&str] = &[
    "--name-status",
    "--no-renames",
    "--ignore-submodules=none",
    "-O/dev/null",
];

const NEWEST_COMMITS: &str = "--max-count=1000";
/// The format in `LOG` puts these before a commit's ids and before its author.
const COMMIT_MARK: char = '\u{1}';
const AUTHOR_MARK: char = '\u{2}';

/// `header_in` takes off any text that the team puts around a conventional header.
pub fn read(git: &Git, head: &str, header_in: &dyn Fn(&str) -> &str) -> Result<History> {
    let read = |paths: &[&str]| {
        let mut history = History::default();
        log(git, &[paths, &[NEWEST_COMMITS, head]].concat(), |record| {
            record.subject = header_in(&record.subject).to_owned();
            history.push(record)
        })
        .map(|()| history)
    };
    // A clone without trees still has the subjects to learn from.
    read(PATHS).or_else(|_| read(&[]))
}

/// The newest commits of HEAD, each before its parents, for the trainer.
pub fn records(git: &Git, count: usize) -> Result<Vec<Record>> {
    let mut records = Vec::new();
    let limit = format!("-{count}");
    log(
        git,
        &[PATHS, &["--date-order", &limit]].concat(),
        |record| records.push(record.clone()),
    )?;
    Ok(records)
}

fn log(git: &Git, arguments: &[&str], accept: impl FnMut(&mut Record)) -> Result<()> {
    let mut stream = Stream::start(git.plumbing().args(LOG).args(arguments).arg("--"))?;
    parse(&mut stream.stdout, accept)?;
    stream.finish()
}

/// Hands over each commit as soon as it is read, so that learning overlaps with git's work.
fn parse(input: &mut impl BufRead, mut accept: impl FnMut(&mut Record)) -> io::Result<()> {
    let mut current: Option<Record> = None;
    let (mut first, mut second) = (Vec::new(), Vec::new());
    // Fields come in pairs: the ids with the author and then the subject, or a status and a path.
    while read_record(input, 0, &mut first)? && read_record(input, 0, &mut second)? {
        let (first, second) = (
            String::from_utf8_lossy(first.trim_ascii_start()),
            String::from_utf8_lossy(&second),
        );
        if let Some(start) = first.strip_prefix(COMMIT_MARK) {
            let (ids, author) = start.split_once(AUTHOR_MARK).unwrap_or_default();
            let mut ids = ids.split_whitespace().map(str::to_owned);
            let next = Record {
                id: ids.next().unwrap_or_default(),
                parents: ids.collect(),
                author: author.to_owned(),
                subject: second.into_owned(),
                paths: Vec::new(),
            };
            if let Some(mut finished) = current.replace(next) {
                accept(&mut finished);
            }
        } else if let Some(record) = &mut current
            && record.paths.len() < MAX_PATHS
        {
            record.paths.push((status(&first), second.into_owned()));
        }
    }
    if let Some(last) = &mut current {
        accept(last);
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::draft::change::Status;

    #[test]
    fn each_commit_gets_the_paths_that_follow_it() {
        let log = b"\x01b a\x02Ann\0fix: two\0\nA\0new.rs\0\x01a \x02Tess\0feat: one\0";
        let mut records = Vec::new();
        parse(&mut &log[..], |record| records.push(record.clone())).unwrap();
        let [newer, root] = &records[..] else {
            panic!("not two commits")
        };
        assert_eq!((&*newer.author, &*newer.subject), ("Ann", "fix: two"));
        assert_eq!(newer.parents, ["a"]);
        assert_eq!(newer.paths, [(Status::Added, "new.rs".to_owned())]);
        assert!(root.parents.is_empty() && root.paths.is_empty());
    }
}
