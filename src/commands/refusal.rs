//! Tells a refused author where their text is, and the command that takes it up again.

use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};

use anyhow::Result;

use crate::git::commit_command::CommitCommand;
use crate::workspace::saved::CommitKind;
use crate::{console, env};

pub struct Refusal {
    pub saved: Result<PathBuf>,
    /// `None` for a text that no editor will reopen.
    pub kind: Option<CommitKind>,
    /// Otherwise the cause is elsewhere, as in the policy or the state.
    pub is_text_at_fault: bool,
}

impl Refusal {
    /// `original` is git's own file, which the next commit overwrites.
    pub fn explain(&self, original: &Path) {
        let advice = match &self.saved {
            Ok(path) => self.advice(path),
            Err(error) => format!(
                "Copy your message out of {} before you try again: {error:#}",
                console::path_for_user(original)
            ),
        };
        console::note(&format!("Nothing was committed. {advice}"));
    }

    fn advice(&self, path: &Path) -> String {
        let command = CommitCommand::running().unwrap_or_else(guess_command);
        let file = if command.gits_options.is_empty() {
            console::path_for_user(path)
        } else {
            path.display().to_string()
        };
        let Some(kind) = &self.kind else {
            return format!("Your message is saved in {file}.");
        };
        let mut words = vec!["git"];
        words.extend(command.gits_options.iter().map(String::as_str));
        words.push("commit");
        let is_terminal = io::stderr().is_terminal();
        match kind {
            CommitKind::Amend => words.push("--amend"),
            CommitKind::Reuse(revision) if is_terminal => words.extend(["-c", revision]),
            _ => {}
        }
        if !is_terminal {
            words.extend(["-F", &file]);
        }
        words.extend(command.repeated.iter().map(String::as_str));
        let line = words
            .iter()
            .map(|word| crate::shell::quote(word))
            .collect::<Vec<_>>()
            .join(" ");
        if is_terminal {
            format!("Your message is saved in {file}; `{line}` reopens it.")
        } else if self.is_text_at_fault {
            format!("Your message is saved in {file}; mend it there, then run `{line}`.")
        } else {
            format!("Your message is saved in {file}; put that error right, then run `{line}`.")
        }
    }
}

/// `git commit -a` hands its hooks the locked index. So do `--include` and `--patch`, which are far rarer.
fn guess_command() -> CommitCommand {
    let index = env::GIT_INDEX_FILE.get().unwrap_or_default();
    let repeated = if index.ends_with("index.lock") {
        vec!["-a".to_owned()]
    } else {
        Vec::new()
    };
    CommitCommand {
        repeated,
        ..CommitCommand::default()
    }
}
