//! The arguments for tasks, states and reading the trail.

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
    /// A range, or a revision with all its history [default: HEAD]
    pub range: Option<String>,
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
