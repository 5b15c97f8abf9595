//! Questions on the terminal, answered a line at a time as with `git add --patch`.

use anyhow::Result;

use crate::change::File;
use crate::commands::questions;
use crate::console;
use crate::prompt::file_line;

const MAX_LISTED: usize = 20;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Choice {
    Accept,
    Cancel,
    Edit,
    Regenerate,
}

pub fn show_files(title: &str, files: &[File]) {
    console::note(title);
    files
        .iter()
        .take(MAX_LISTED)
        .for_each(|file| console::note(&format!("  {}", file_line(file))));
    if files.len() > MAX_LISTED {
        console::note(&format!("  and {} more", files.len() - MAX_LISTED));
    }
}

pub fn show_message(title: &str, message: &str) {
    console::note("");
    console::note(title);
    message
        .lines()
        .for_each(|line| console::note(format!("  {line}").trim_end()));
    console::note("");
}

/// There is no default, so that a stray Enter commits nothing.
pub fn choose() -> Result<Choice> {
    loop {
        match ask("Accept (y), cancel (n), edit (e) or regenerate (r)?")?.as_deref() {
            Some("y" | "yes" | "accept") => return Ok(Choice::Accept),
            Some("n" | "no" | "cancel" | "q") | None => return Ok(Choice::Cancel),
            Some("e" | "edit") => return Ok(Choice::Edit),
            Some("r" | "regenerate") => return Ok(Choice::Regenerate),
            Some(_) => {}
        }
    }
}

pub use questions::confirm;

fn ask(question: &str) -> Result<Option<String>> {
    Ok(questions::read_line(question)?.map(|answer| answer.to_lowercase()))
}
