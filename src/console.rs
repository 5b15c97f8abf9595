//! Standard output for results, standard error for the rest. A closed pipe is never a panic.

pub mod json_array;
pub mod pager;
pub mod table;

pub mod invocation;

use std::io::{self, BufWriter, Write};

use anstream::AutoStream;

use crate::report::human::{ERROR, WARNING};
use crate::text;

/// Buffered, and without colour unless it is a terminal. Flush it to learn of a failure.
pub fn stdout() -> impl Write {
    let choice = AutoStream::choice(&io::stdout());
    // The stream writes each run between two colour codes apart, so the buffer goes under it.
    AutoStream::new(
        Box::new(BufWriter::with_capacity(64 * 1024, io::stdout().lock())) as Box<dyn Write>,
        choice,
    )
}

/// Prints a line of a result, as it is.
pub fn result(line: &str) -> io::Result<()> {
    writeln!(io::stdout(), "{line}")
}

/// Prints a line that may hold someone else's text.
pub fn line(line: &str) -> io::Result<()> {
    result(&for_user(line))
}

pub fn note(line: &str) {
    let _ = writeln!(io::stderr(), "{}", for_user(line));
}

pub fn warn(line: &str) {
    let _ = writeln!(
        anstream::stderr(),
        "git-pith: {WARNING}warning{WARNING:#}: {}",
        for_user(line)
    );
}

pub fn error(error: &anyhow::Error) {
    let _ = writeln!(
        anstream::stderr(),
        "git-pith: {ERROR}error{ERROR:#}: {}",
        for_user(&format!("{error:#}"))
    );
}

/// Safe for a terminal, and with commands as this user has to type them.
fn for_user(line: &str) -> String {
    text::printable(&invocation::adapt(line))
}

/// A path that is right where the user stands. Git runs a hook at the top of the work tree, wherever that is.
pub fn path_for_user(file: &std::path::Path) -> String {
    if crate::env::GIT_PREFIX.get().is_some() {
        file.display().to_string()
    } else {
        path(file)
    }
}

/// A path as short as it can be from here.
pub fn path(path: &std::path::Path) -> String {
    let here = std::env::current_dir().unwrap_or_default();
    path.strip_prefix(here)
        .unwrap_or(path)
        .display()
        .to_string()
}
