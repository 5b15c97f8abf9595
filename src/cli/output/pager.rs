//! Standard output through git's pager, where a person is reading.

use std::io::{self, IsTerminal, Write};
use std::process::{Child, Stdio};
use std::sync::{Arc, Mutex, PoisonError};

use anstream::{AutoStream, ColorChoice};
use anyhow::Result;

use crate::git::repo::Repo;
use crate::{env, interrupt};

/// Git pages this alias as it pages its own commands. `core.pager`, `GIT_PAGER`, `--no-pager` and the defaults for
/// `less` then all mean what they mean to git, on every platform.
const PAGED_COPY: [&str; 4] = ["--paginate", "-c", "alias.pith-page=!cat", "pith-page"];

/// Whether the output ends up on a terminal, directly or through a pager that git has started.
pub fn has_reader() -> bool {
    io::stdout().is_terminal() || env::GIT_PAGER_IN_USE.is_on()
}

/// Lets `write` print, and returns once the reader has left the pager.
pub fn page<T>(repo: &Repo, write: impl FnOnce(&mut dyn Write) -> Result<T>) -> Result<T> {
    let colour = colour_choice(repo);
    let print_to = |target: Box<dyn Write>| {
        let mut out = crate::console::buffered(target, colour);
        let result = write(&mut out)?;
        out.flush()?;
        Ok(result)
    };
    if !io::stdout().is_terminal() {
        return print_to(Box::new(io::stdout().lock()));
    }
    // Ctrl-C must wait for the pager too, or it and the shell would fight over the terminal.
    let ((input, pager), _guard) = interrupt::guard(|| {
        let mut command = repo.git.porcelain();
        let mut child = command.args(PAGED_COPY).stdin(Stdio::piped()).spawn()?;
        let input = child.stdin.take().ok_or(io::ErrorKind::BrokenPipe)?;
        let pager = Arc::new(Mutex::new(child));
        Ok(((input, Arc::clone(&pager)), move || wait_for(&pager)))
    })?;
    let result = print_to(Box::new(input));
    wait_for(&pager);
    result
}

fn wait_for(pager: &Mutex<Child>) {
    let _ = pager.lock().unwrap_or_else(PoisonError::into_inner).wait();
}

fn colour_choice(repo: &Repo) -> ColorChoice {
    if env::NO_COLOR.get().is_some() {
        return ColorChoice::Never;
    }
    if !has_reader() {
        return match repo.config.get("color.ui") {
            Some("always") => ColorChoice::AlwaysAnsi,
            _ => AutoStream::choice(&io::stdout()),
        };
    }
    // Git answers for a terminal here, since our own copy of the config lacks `git -c color.ui=…`.
    let is_on = |key: &str| {
        let answer = repo.git.text(["config", "--get-colorbool", key, "true"]);
        answer.is_ok_and(|answer| answer == "true")
    };
    if is_on("color.ui") && is_on("color.pager") {
        ColorChoice::AlwaysAnsi
    } else {
        ColorChoice::Never
    }
}
