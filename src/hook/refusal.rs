//! Tells a refused author where their text is, and the commands that take it up again.

use std::io::{self, IsTerminal};
use std::path::{Path, PathBuf};

use anyhow::Result;

use super::saved::{self, CommitKind};
use crate::git::commit_command::CommitCommand;
use crate::git::repo::Repo;
use crate::message::buffer::Buffer;
use crate::policy::personal::{self, AUTOFIX_KEY};
use crate::{console, env, files, shell};

/// What the author has to do before a second attempt.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Remedy {
    /// Nothing, since a command that commits the correction has been printed.
    Offered,
    EditText,
    /// The cause is elsewhere, as in the policy or the state.
    FixSetup,
}

/// Saves a correction and prints the command that commits it. The footer stays in it, since the task may have come
/// from a variable that was set for the refused command alone.
pub fn offer_correction(repo: &Repo, corrected: &Buffer, kind: &CommitKind) -> Remedy {
    let Ok(path) = saved::keep_correction(repo, &corrected.stored()) else {
        return Remedy::EditText;
    };
    let command = SecondAttempt::of(kind).with_file(repo, &path);
    console::note(&format!("To commit it corrected, run `{command}`."));
    match personal::autofix(&repo.config) {
        Ok(None) => console::note(&format!(
            "With the git config {AUTOFIX_KEY}=true, that is done at once."
        )),
        Ok(Some(_)) => {}
        Err(error) => console::warn(&format!("{error:#}")),
    }
    Remedy::Offered
}

/// `kind` is `None` for a text that no editor will reopen. `original` is git's own file, which the next commit
/// overwrites.
pub fn say_where_saved(
    repo: &Repo,
    saved: Result<PathBuf>,
    kind: Option<&CommitKind>,
    remedy: Remedy,
    original: &Path,
) {
    let advice = match saved {
        Ok(path) => advice(repo, &path, kind, remedy),
        Err(error) => format!(
            "Copy your message out of {} before you try again: {error:#}",
            files::shown_to_user(original)
        ),
    };
    console::note(&format!("Nothing was committed. {advice}"));
}

fn advice(repo: &Repo, path: &Path, kind: Option<&CommitKind>, remedy: Remedy) -> String {
    let attempt = SecondAttempt::of(kind.unwrap_or(&CommitKind::New));
    let saved = format!("Your message is saved in {}", attempt.name_of(path));
    if kind.is_none() {
        return format!("{saved}.");
    }
    if io::stderr().is_terminal() {
        return format!("{saved}; `{}` reopens it.", attempt.in_editor());
    }
    let command = attempt.with_file(repo, path);
    match remedy {
        Remedy::Offered => format!("{saved}."),
        Remedy::EditText => format!("{saved}; fix it there, then run `{command}`."),
        Remedy::FixSetup => format!("{saved}; put that error right, then run `{command}`."),
    }
}

/// The `git commit` that runs this hook, to be typed again with another source for its message.
pub struct SecondAttempt<'a> {
    command: CommitCommand,
    kind: &'a CommitKind,
}

impl<'a> SecondAttempt<'a> {
    pub fn of(kind: &'a CommitKind) -> Self {
        Self {
            command: CommitCommand::running().unwrap_or_else(guess_command),
            kind,
        }
    }

    pub fn with_no_editor(&self) -> String {
        self.line(&["--no-edit"])
    }

    fn in_editor(&self) -> String {
        match self.kind {
            CommitKind::Reuse(revision) => self.line(&["-c", revision]),
            _ => self.line(&[]),
        }
    }

    fn with_file(&self, repo: &Repo, path: &Path) -> String {
        let mut options = vec!["-F".to_owned(), self.name_of(path)];
        let cleanup = self.command.cleanup.as_ref();
        options.extend(cleanup.map(|mode| format!("--cleanup={mode}")));
        // `-c` and `-C` also took the other commit's author, and `-F` cannot stand beside them.
        let resets_author = self.command.repeated.contains(&"--reset-author".into());
        if matches!(self.kind, CommitKind::Reuse(_)) && !resets_author {
            options.push(format!("--author={}", repo.author()));
            let date = env::GIT_AUTHOR_DATE.get();
            options.extend(date.map(|date| format!("--date={date}")));
        }
        self.line(&options.iter().map(String::as_str).collect::<Vec<_>>())
    }

    /// Git's own options may move it to another folder, where only the whole path is right.
    fn name_of(&self, path: &Path) -> String {
        let may_move = |option: &String| option == "-C" || option.starts_with("--");
        if self.command.gits_options.iter().any(may_move) {
            path.display().to_string()
        } else {
            files::shown_to_user(path)
        }
    }

    fn line(&self, message_options: &[&str]) -> String {
        let mut words = vec!["git"];
        words.extend(self.command.gits_options.iter().map(String::as_str));
        words.push("commit");
        if *self.kind == CommitKind::Amend {
            words.push("--amend");
        }
        words.extend(message_options);
        words.extend(self.command.repeated.iter().map(String::as_str));
        let quoted: Vec<String> = words.into_iter().map(shell::quote).collect();
        quoted.join(" ")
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
