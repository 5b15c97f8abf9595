//! `git pith log`.

use std::io::Write;

use anyhow::Result;
use serde::Serialize;
use unicode_width::UnicodeWidthStr;

use super::Outcome;
use crate::cli::{Format, LogArgs};
use crate::git::commits;
use crate::git::range::{self, Range};
use crate::git::repo::Repo;
use crate::message::sections;
use crate::report::human::STRONG;
use crate::report::json;
use crate::trail::{id, record};
use crate::{console, text};

/// The table's columns are as wide as this many rows need, so that a long history streams.
const ROWS_PER_PAGE: usize = 1000;

#[derive(Serialize)]
struct Row<'a> {
    commit: &'a str,
    subject: &'a str,
    task_id: &'a str,
    snapshot: &'a str,
}

pub fn run(args: &LogArgs) -> Result<Outcome> {
    let repo = Repo::open()?;
    let mut out = console::stdout();
    if args.format == Format::Json {
        let mut separator = "[";
        each_row(&repo, args, |row| {
            Ok(write!(
                out,
                "{}{}",
                std::mem::replace(&mut separator, ","),
                json::inert(row)?
            )?)
        })?;
        writeln!(out, "{}]", separator.trim_start_matches(','))?;
    } else {
        let mut table = Table::default();
        each_row(&repo, args, |row| table.add(&mut out, row))?;
        table.write(&mut out)?;
        if !table.has_title {
            console::note(
                &args
                    .task
                    .as_ref()
                    .map_or("No commit has a task footer.".into(), |task| {
                        format!("No commit belongs to {task}.")
                    }),
            );
        }
    }
    out.flush()?;
    if !range::shallow_edge(&repo).is_empty() {
        console::warn(
            "this clone is shallow, so older commits are missing; `git fetch --unshallow` brings them",
        );
    }
    Ok(Outcome::Fine)
}

fn each_row(repo: &Repo, args: &LogArgs, mut visit: impl FnMut(&Row) -> Result<()>) -> Result<()> {
    let range = match &args.range {
        Some(spec) => Range::parse(repo, spec)?,
        None => Range::all(repo),
    };
    args.task
        .iter()
        .try_for_each(|task| id::validate(task, "--task"))?;
    // Git finds the candidates faster than we could read every message.
    let wanted = args.task.as_ref().map(|task| format!("--grep={task}"));
    let filters: Vec<&str> = wanted
        .iter()
        .flat_map(|grep| ["--fixed-strings", grep])
        .collect();
    commits::each(repo, &range, &filters, |commit| {
        let message = sections::normalize(commit.message);
        let subject = message.lines().next().unwrap_or_default();
        for record in record::of(&message, crate::message::trailers::TASK_KEY)
            .iter()
            .filter(|record| args.task.as_ref().is_none_or(|task| task == record.task_id))
        {
            visit(&Row {
                commit: commit.id,
                subject,
                task_id: record.task_id,
                snapshot: record.snapshot,
            })?;
        }
        Ok(true)
    })
}

#[derive(Default)]
struct Table {
    rows: Vec<[String; 4]>,
    widths: [usize; 3],
    has_title: bool,
}

impl Table {
    fn add(&mut self, out: &mut impl Write, row: &Row) -> Result<()> {
        let cell = |value: &str, limit: usize| match value {
            "" => "-".to_owned(),
            _ => text::ellipsize(&text::printable(text::head(value, 600)), limit).into_owned(),
        };
        self.rows.push([
            range::short(row.commit).into(),
            cell(row.task_id, 160),
            cell(row.snapshot, 32),
            cell(row.subject, 120),
        ]);
        if self.rows.len() == ROWS_PER_PAGE {
            self.write(out)
        } else {
            Ok(())
        }
    }

    fn write(&mut self, out: &mut impl Write) -> Result<()> {
        let needs_title = !self.has_title && !self.rows.is_empty();
        if needs_title {
            self.rows
                .insert(0, ["COMMIT", "TASK", "STATE", "SUBJECT"].map(str::to_owned));
            self.has_title = true;
        }
        for (column, width) in self.widths.iter_mut().enumerate() {
            *width = self
                .rows
                .iter()
                .map(|row| row[column].width())
                .fold(*width, usize::max);
        }
        for (index, row) in self.rows.drain(..).enumerate() {
            let style = if needs_title && index == 0 {
                STRONG
            } else {
                anstyle::Style::new()
            };
            let padded: String = row
                .iter()
                .zip(self.widths)
                .map(|(cell, width)| format!("{cell}{:1$}", "", width - cell.width() + 2))
                .collect();
            writeln!(out, "{style}{padded}{}{style:#}", row[3])?;
        }
        Ok(())
    }
}
