//! `git pith check`.

pub mod history;
mod message;
mod squash;

use anyhow::Result;

use super::Outcome;
use crate::ci;
use crate::cli::CheckArgs;
use crate::report::Format;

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
