//! The command line. Its names and flags are a promise: add to them, but change none.

use std::ffi::OsString;
use std::path::PathBuf;

use clap::{ArgGroup, Args, Parser, Subcommand, ValueEnum};

use crate::report;

/// Drafts a Conventional Commits subject, adds a task footer and checks the message, on every `git commit`.
#[derive(Parser)]
#[command(
    name = "git-pith",
    bin_name = "git pith",
    version,
    max_term_width = 100
)]
#[command(after_help = "Exit codes: 0 fine, 1 the thing checked is wrong, 2 could not run.")]
pub struct Cli {
    #[command(subcommand)]
    pub command: Command,
}

#[derive(Subcommand)]
pub enum Command {
    /// Set up the hooks in this repository
    Install(InstallArgs),
    /// Remove the hooks, and put back any that were there before
    Uninstall {
        /// Remove them from the hooks folder that all repositories share
        #[arg(long)]
        global: bool,
    },
    /// Diagnose the set-up, and show the footer that the next commit would get
    Doctor,
    /// Print a subject for the staged change
    Suggest(SuggestArgs),
    /// Draft a subject, ask, and commit; with nothing staged, take all changes
    Commit(CommitArgs),
    /// Check messages; with no argument, a CI event's commits or those not yet pushed
    Check(CheckArgs),
    /// Describe a rule, or list them all
    Explain {
        /// A rule's name, such as subject-case
        rule: Option<String>,
    },
    /// Convert a commitlint config into .pith.toml
    Import(ImportArgs),
    /// Start, show or complete the current task
    #[command(subcommand)]
    Task(TaskCommand),
    /// List the commits that carry a task footer, newest first
    Log(LogArgs),
    /// Say whether the present state is the one that a commit recorded: 0 yes, 1 no, 2 cannot tell
    Verify(VerifyArgs),
    /// Print completions for a shell
    Completions {
        /// The shell to complete in
        shell: clap_complete::Shell,
    },
    /// Print the manual page, in roff
    Man,
    /// Print the JSON Schema of .pith.toml
    Schema,
    /// What the installed hooks run
    Hook {
        /// prepare-commit-msg, commit-msg, pre-push or pre-receive
        name: String,
        /// The arguments that git gave the hook
        #[arg(trailing_var_arg = true, allow_hyphen_values = true)]
        args: Vec<OsString>,
    },
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, ValueEnum)]
pub enum Format {
    #[default]
    Human,
    Json,
}

#[derive(Args)]
pub struct InstallArgs {
    /// Also start this task
    #[arg(long, value_name = "ID")]
    pub task: Option<String>,
    /// Also check commits before they are pushed
    #[arg(long)]
    pub pre_push: bool,
    /// Check commits that are pushed to this repository
    #[arg(long)]
    pub pre_receive: bool,
    /// Install in the hooks folder that all repositories share
    #[arg(long)]
    pub global: bool,
}

#[derive(Args)]
pub struct SuggestArgs {
    /// An agent's notes on the change, as JSON; - is standard input [default: $PITH_CONTEXT]
    #[arg(long, value_name = "FILE")]
    pub context: Option<PathBuf>,
    /// Print what a provider would be sent, and send nothing
    #[arg(long)]
    pub show_prompt: bool,
    /// Exit 2 if the provider fails, and draft nothing in its place
    #[arg(long)]
    pub no_fallback: bool,
    /// How to print the result
    #[arg(long, value_enum, default_value_t)]
    pub format: Format,
}

#[derive(Args)]
pub struct CommitArgs {
    /// Commit the draft without asking, and never push; required where there is no terminal
    #[arg(long, short)]
    pub yes: bool,
    /// An agent's notes on the change, as JSON [default: $PITH_CONTEXT]
    #[arg(long, value_name = "FILE")]
    pub context: Option<PathBuf>,
    /// Passed on to `git commit`, such as --signoff, --all or a path
    #[arg(last = true, value_name = "GIT-COMMIT-ARGS")]
    pub git_args: Vec<OsString>,
}

#[derive(Args)]
#[command(group(ArgGroup::new("input").args(["range", "all", "file", "message"])), group(ArgGroup::new("text").args(["file", "message"])))]
pub struct CheckArgs {
    /// A range such as main..HEAD, or one commit
    #[arg(value_name = "RANGE | REV")]
    pub range: Option<String>,
    /// Check HEAD's whole history
    #[arg(long)]
    pub all: bool,
    /// Check an editor's file; - is standard input
    #[arg(long, value_name = "FILE")]
    pub file: Option<PathBuf>,
    /// Check text as `git commit -m` would take it
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    pub message: Option<OsString>,
    /// Print the corrected message, or rewrite the file
    #[arg(long, requires = "text")]
    pub fix: bool,
    /// Fail on warnings too
    #[arg(long)]
    pub strict: bool,
    /// How to print the result [default: github on GitHub Actions, else human]
    #[arg(long, value_enum)]
    pub format: Option<report::Format>,
}

#[derive(Args)]
pub struct ImportArgs {
    /// A JSON or YAML config, a package.json, or - for standard input
    pub file: PathBuf,
    /// Replace a .pith.toml that is already there
    #[arg(long)]
    pub force: bool,
    /// Print the result, and write no file
    #[arg(long, conflicts_with = "force")]
    pub stdout: bool,
}

#[derive(Subcommand)]
pub enum TaskCommand {
    /// Give this branch's commits a task id
    Start {
        /// 1 to 80 characters, with no white space
        id: String,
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
