//! Reads the recent commits that drafts learn from.

use std::io::{self, BufRead};

use anyhow::Result;

use super::patch::{read_record, status};
use super::program::{Git, Stream};
pub use crate::draft::History;
use crate::draft::{MAX_PATHS, Record};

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

/// `header_in` takes off any text that the team puts around a conventional header.
pub fn read(git: &Git, head: &str, header_in: &dyn Fn(&str) -> &str) -> Result<History> {
    let read = |paths: &[&str]| {
        let mut history = History::default();
        log(git, &[paths, &["-1000", head]].concat(), |record| {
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
        if let Some(start) = first.strip_prefix('\u{1}') {
            let (ids, author) = start.split_once('\u{2}').unwrap_or_default();
            let mut ids = ids.split_whitespace().map(str::to_owned);
            let next = Record {
                id: ids.next().unwrap_or_default(),
                parents: ids.collect(),
                author: author.to_owned(),
                subject: second.into_owned(),
                paths: Vec::new(),
            };
            current.replace(next).iter_mut().for_each(&mut accept);
        } else if let Some(record) = current
            .as_mut()
            .filter(|record| record.paths.len() < MAX_PATHS)
        {
            record.paths.push((status(&first), second.into_owned()));
        }
    }
    current.iter_mut().for_each(accept);
    Ok(())
}
