//! The command line. Its names and flags are a promise: add to them, but change none.

mod check;
mod connect;
mod draft;
mod setup;
mod trail;

use std::ffi::OsString;

use clap::{Parser, Subcommand, ValueEnum};

pub use check::*;
pub use connect::*;
pub use draft::*;
pub use setup::*;
pub use trail::*;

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
    /// Set a team up: propose a .pith.toml from this repository, install the hooks and print the CI job
    Init {
        /// Accept the proposal without asking
        #[arg(long, short)]
        yes: bool,
    },
    /// Set up the hooks in this repository
    Install(InstallArgs),
    /// Remove the hooks, and put back any that were there before
    Uninstall {
        /// Remove the hooks that `install --global` set up
        #[arg(long)]
        global: bool,
    },
    /// Diagnose the set-up, and show the footer that the next commit would get
    Doctor,
    /// Choose a model to write the drafts; with no name, list the providers that this machine has
    Connect(ConnectArgs),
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
        /// Print a few lines for AGENTS.md: the rules here, and how to name the task
        #[arg(long, conflicts_with = "rule")]
        for_agents: bool,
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
    /// Open, compare, restore or share the states that `[state] keep` stores
    #[command(subcommand)]
    State(StateCommand),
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
