//! For people: carets for one message, a few lines a commit for a range.

use std::io::{self, Write};

use anstyle::{AnsiColor, Style};

use super::{Entry, Render, Totals, level_word, snippet};
use crate::console::invocation;
use crate::lint::setting::Level;

pub const ERROR: Style = AnsiColor::BrightRed.on_default().bold();
pub const WARNING: Style = AnsiColor::Yellow.on_default().bold();
pub const HELP: Style = AnsiColor::BrightCyan.on_default().bold();
pub const STRONG: Style = Style::new().bold();

pub struct Human {
    pub is_range: bool,
}

impl Render for Human {
    fn entry(&mut self, out: &mut dyn Write, entry: &Entry, _fails: bool) -> io::Result<()> {
        match entry.commit {
            _ if entry.problems.is_empty() => Ok(()),
            Some(_) => commit(out, entry),
            None => message(out, entry),
        }
    }

    fn finish(&mut self, out: &mut dyn Write, totals: Totals) -> io::Result<()> {
        if self.is_range {
            writeln!(out, "{}", totals.summary())
        } else {
            Ok(())
        }
    }
}

pub fn message(out: &mut dyn Write, entry: &Entry) -> io::Result<()> {
    for (problem, rules) in entry.faults() {
        writeln!(out, "{}\n", snippet::render(entry.text, problem, &rules))?;
    }
    match entry.suggestion() {
        Some(subject) => writeln!(out, "{HELP}try{HELP:#}: {STRONG}{subject}{STRONG:#}\n"),
        None => Ok(()),
    }
}

fn commit(out: &mut dyn Write, entry: &Entry) -> io::Result<()> {
    writeln!(out, "{STRONG}{}{STRONG:#}", entry.title())?;
    for (problem, rules) in entry.faults() {
        let style = if problem.level == Level::Error {
            ERROR
        } else {
            WARNING
        };
        let (word, line, column) = (level_word(problem.level), problem.line, problem.column);
        writeln!(
            out,
            "  {style}{word}[{rules}]{style:#} {line}:{column}: {}",
            invocation::adapt(&problem.message)
        )?;
    }
    if let Some(subject) = entry.suggestion() {
        writeln!(out, "  {HELP}try{HELP:#}: {subject}")?;
    }
    writeln!(out)
}
