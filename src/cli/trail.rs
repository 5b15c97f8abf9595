//! The arguments for tasks, states and reading the trail.

use std::ffi::OsString;
use std::path::PathBuf;

use clap::{Args, Subcommand};

use super::Format;

#[derive(Subcommand)]
pub enum TaskCommand {
    /// Give this branch's commits a task id
    Start {
        /// 1 to 80 characters, with no white space
        id: String,
        /// What the task is for; the draft of its first commit starts from these words
        title: Vec<String>,
    },
    /// End the started task, with no commit
    Stop,
    /// Show the task id and the state, and where each comes from
    Show {
        /// How to print the result
        #[arg(long, value_enum, default_value_t)]
        format: Format,
    },
    /// List the tasks of a history, with their status
    List(TaskListArgs),
    /// Stage everything, commit it as `task: complete ID` and end the started task
    Complete {
        /// The task; by default the current one
        id: Option<String>,
        #[command(flatten)]
        state: StateArg,
    },
    /// Print the message that completes a task
    Message {
        /// The task
        id: String,
        #[command(flatten)]
        state: StateArg,
    },
}

#[derive(Args)]
pub struct StateArg {
    /// The state, as a JSON object; outranks PITH_STATE and the state file
    #[arg(long = "state", value_name = "JSON")]
    pub json: Option<String>,
}

#[derive(Args)]
pub struct LogArgs {
    /// Only the commits of this task
    #[arg(long, value_name = "ID")]
    pub task: Option<String>,
    /// Only the commits that have no task
    #[arg(long, conflicts_with = "task")]
    pub untraced: bool,
    #[command(flatten)]
    pub commits: CommitsArgs,
    /// How to print the result
    #[arg(long, value_enum, default_value_t)]
    pub format: Format,
    /// Only the commits that touch these paths
    #[arg(last = true, value_name = "PATH")]
    pub paths: Vec<OsString>,
}

#[derive(Args)]
pub struct TaskListArgs {
    #[command(flatten)]
    pub commits: CommitsArgs,
    /// How to print the result
    #[arg(long, value_enum, default_value_t)]
    pub format: Format,
}

#[derive(Args)]
pub struct CommitsArgs {
    /// A range, or a revision with all its history [default: HEAD]
    pub range: Option<String>,
    /// Read every branch
    #[arg(long)]
    pub all: bool,
}

#[derive(Subcommand)]
pub enum StateCommand {
    /// Print the state that a commit recorded
    Show {
        /// The commit
        #[arg(default_value = "HEAD")]
        rev: String,
        /// How to print the result
        #[arg(long, value_enum, default_value_t)]
        format: Format,
    },
    /// Print what changed between two states; exit 1 if they differ
    Diff(StateDiffArgs),
    /// Write the state that a commit recorded to a new file
    Restore {
        /// The commit
        rev: String,
        /// The file to create; it must not exist
        file: PathBuf,
    },
    /// Send the kept states to a remote; they may hold secrets
    Push {
        /// A remote's name or URL; by default the one that `git push` uses
        remote: Option<String>,
    },
    /// Bring the kept states from a remote
    Fetch {
        /// A remote's name or URL; by default the one that `git fetch` uses
        remote: Option<String>,
    },
}

#[derive(Args)]
pub struct StateDiffArgs {
    /// The commit whose state is the old side
    #[arg(value_name = "REV")]
    pub old: String,
    /// The commit whose state is the new side; by default the present state
    #[arg(value_name = "REV")]
    pub new: Option<String>,
    /// How to print the result
    #[arg(long, value_enum, default_value_t)]
    pub format: Format,
}

#[derive(Args)]
pub struct VerifyArgs {
    /// The commit whose snapshot to compare
    #[arg(default_value = "HEAD")]
    pub rev: String,
    #[command(flatten)]
    pub state: StateArg,
    /// How to print the result
    #[arg(long, value_enum, default_value_t)]
    pub format: Format,
}
