//! `git pith check`.

pub mod history;
mod message;
mod squash;

use std::ffi::OsString;
use std::path::PathBuf;

use anyhow::Result;
use clap::{ArgGroup, Args};

use crate::check::ci;
use crate::check::report::Format;
use crate::console::Outcome;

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
    /// The pull request's title, for a team that squashes, where the CI service does not give it
    #[arg(
        long,
        value_name = "TEXT",
        allow_hyphen_values = true,
        conflicts_with = "input"
    )]
    pub title: Option<String>,
    /// Print the corrected message, or rewrite the file
    #[arg(long, requires = "text")]
    pub fix: bool,
    /// Fail on warnings too
    #[arg(long)]
    pub strict: bool,
    /// How to print the result [default: github on GitHub Actions, else human]
    #[arg(long, value_enum)]
    pub format: Option<Format>,
}

pub fn run(args: &CheckArgs) -> Result<Outcome> {
    let format = match args.format {
        Some(format) => format,
        None if ci::is_github() => Format::Github,
        None => Format::Human,
    };
    let totals = if args.file.is_some() || args.message.is_some() {
        message::run(args, format)?
    } else {
        history::run(args, format)?
    };
    Ok(Outcome::wrong_if(totals.failed > 0))
}
