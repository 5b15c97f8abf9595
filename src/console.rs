//! Standard output for results, standard error for the rest. A closed pipe is never a panic.

pub mod invocation;
pub mod json_array;
pub mod pager;
pub mod table;

use std::io::{self, BufWriter, Write};
use std::path::Path;

use anstream::{AutoStream, ColorChoice};

use crate::report::human::{ERROR, WARNING};
use crate::text;

const BUFFER_BYTES: usize = 64 * 1024;

/// Buffered, and without colour unless it is a terminal. Flush it to learn of a failure.
pub fn stdout() -> impl Write {
    let colour = AutoStream::choice(&io::stdout());
    buffered(Box::new(io::stdout().lock()), colour)
}

fn buffered(target: Box<dyn Write>, colour: ColorChoice) -> impl Write {
    // The stream writes each run between two colour codes apart, so the buffer goes under it.
    let buffer: Box<dyn Write> = Box::new(BufWriter::with_capacity(BUFFER_BYTES, target));
    AutoStream::new(buffer, colour)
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
pub fn path_for_user(file: &Path) -> String {
    if crate::env::GIT_PREFIX.get().is_some() {
        file.display().to_string()
    } else {
        path(file)
    }
}

/// A path as short as it can be from here.
pub fn path(path: &Path) -> String {
    let here = std::env::current_dir().unwrap_or_default();
    path.strip_prefix(here)
        .unwrap_or(path)
        .display()
        .to_string()
}
