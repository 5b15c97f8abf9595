//! The arguments for drafting a message.

use std::ffi::OsString;
use std::path::PathBuf;

use clap::Args;

use super::Format;

/// What the author can settle about a draft.
#[derive(Args)]
pub struct DraftArgs {
    /// What the change is for, in your own words [default: $PITH_HINT]
    #[arg(long, value_name = "TEXT")]
    pub hint: Option<String>,
    /// Use this type
    #[arg(long = "type", value_name = "T")]
    pub kind: Option<String>,
    /// Use this scope; '' for none
    #[arg(long, value_name = "S")]
    pub scope: Option<String>,
    /// Mark the change as breaking, with `!`
    #[arg(long)]
    pub breaking: bool,
    /// Ask the provider for a short body too [default: git config pith.body]
    #[arg(long)]
    pub body: bool,
}

#[derive(Args)]
pub struct SuggestArgs {
    /// Give one subject for these commits, such as main..HEAD, and not for the staged change
    pub range: Option<String>,
    #[command(flatten)]
    pub draft: DraftArgs,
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
    /// What changed, in your own words, as --hint; each further -m is a paragraph of the body
    #[arg(
        long,
        short,
        value_name = "WORDS",
        conflicts_with = "hint",
        allow_hyphen_values = true
    )]
    pub message: Vec<String>,
    /// Take the changes to all tracked files, as `git commit -a` does
    #[arg(long, short)]
    pub all: bool,
    /// Add what is staged to the last commit and draft its subject anew; its body and its task stay
    #[arg(long)]
    pub amend: bool,
    #[command(flatten)]
    pub draft: DraftArgs,
    /// An agent's notes on the change, as JSON [default: $PITH_CONTEXT]
    #[arg(long, value_name = "FILE")]
    pub context: Option<PathBuf>,
    /// Passed on to `git commit`, such as --signoff, --all or a path
    #[arg(last = true, value_name = "GIT-COMMIT-ARGS")]
    pub git_args: Vec<OsString>,
}
