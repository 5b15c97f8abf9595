//! `git pith task list`.

use std::io::Write;

use anyhow::Result;
use clap::Args;

use super::Format;
use super::log::{self, CommitsArgs};
use super::output::pager;
use super::output::table::{self, Cell, Table};
use crate::check::report::json;
use crate::console::{self, Outcome};
use crate::git::commits;
use crate::git::repo::Repo;
use crate::message::sections;
use crate::trail::audit::{History, Status, TaskSummary, TracedCommit};
use crate::trail::history;

#[derive(Args)]
pub struct TaskListArgs {
    #[command(flatten)]
    pub commits: CommitsArgs,
    /// How to print the result
    #[arg(long, value_enum, default_value_t)]
    pub format: Format,
}

const MAX_AUTHORS_CHARS: usize = 80;

pub fn run(args: &TaskListArgs) -> Result<Outcome> {
    let repo = Repo::open()?;
    let tasks = summaries(&repo, args)?;
    if args.format == Format::Json {
        console::result(&json::inert(&tasks)?)?;
    } else if tasks.is_empty() {
        console::note("No commit has a task.");
    } else {
        pager::page(&repo, |out| print_table(out, &tasks))?;
    }
    log::warn_if_shallow(&repo);
    Ok(Outcome::Fine)
}

fn summaries(repo: &Repo, args: &TaskListArgs) -> Result<Vec<TaskSummary>> {
    let trail = log::trail(repo);
    let range = history::range(repo, args.commits.range.as_deref(), args.commits.all)?;
    let mut history = History::default();
    commits::each(repo, &range, &[history::WITH_DATES], |commit| {
        let message = sections::normalize(commit.message);
        let records = trail.records(&message).into_iter();
        let task_ids: Vec<&str> = records
            .filter(history::names_a_task)
            .map(|record| record.task_id)
            .collect();
        let mut merged_ids = Vec::new();
        if commit.is_merge && history.has_revert_of(commit.id) {
            merged_ids = history::merged_by(repo, commit.id);
        }
        history.add(&TracedCommit {
            id: commit.id,
            author: commit.author,
            date: commit.date,
            message: &message,
            task_ids: &task_ids,
            merged_ids: &merged_ids,
        });
        Ok(true)
    })?;
    Ok(history.summaries())
}

fn print_table(out: &mut dyn Write, tasks: &[TaskSummary]) -> Result<()> {
    let titles = ["TASK", "STATUS", "COMMITS", "FIRST", "LAST", "AUTHORS"];
    let mut table = Table::new(out, titles);
    for task in tasks {
        table.add(row(task))?;
    }
    Ok(table.finish()?)
}

fn row(task: &TaskSummary) -> Vec<Cell> {
    let status_style = match task.status {
        Status::Open => table::YELLOW,
        Status::Complete => table::GREEN,
        Status::Reverted => table::RED,
    };
    let day = |date: &str| date.split('T').next().unwrap_or_default().to_owned();
    let names: Vec<&str> = task
        .authors
        .iter()
        .map(|author| author.split(" <").next().unwrap_or_default())
        .collect();
    vec![
        log::task_cell(&task.task_id),
        (task.status.name().into(), status_style),
        (task.commits.to_string(), table::PLAIN),
        (day(&task.first), table::FAINT),
        (day(&task.last), table::FAINT),
        (
            log::cell(&names.join(", "), MAX_AUTHORS_CHARS),
            table::PLAIN,
        ),
    ]
}
