//! For people: carets for one message, a few lines a commit for a range.

use std::io::{self, Write};

use super::{Entry, Render, Totals, level_word, snippet};
use crate::message::header::{Expected, Header};
use crate::message::words;
use crate::rules::setting::Level;
use crate::rules::{Problem, RuleId};
use crate::style::{ERROR, HELP, STRONG, WARNING};
use crate::{invocation, text};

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

/// A line that stands alone, with the corrected subject. `rival` is that subject with a type that is nearly as likely.
pub fn refusal(
    out: &mut dyn Write,
    entry: &Entry,
    corrected: Option<&str>,
    rival: Option<&str>,
) -> io::Result<()> {
    let mut errors = entry
        .faults()
        .map(|(problem, _)| problem)
        .filter(|problem| problem.level == Level::Error);
    let Some(first) = errors.next() else {
        return Ok(());
    };
    let fault = in_plain_words(first, entry, corrected.is_some());
    write!(out, "git-pith: {}", invocation::adapt(&fault))?;
    let others = errors.count();
    if others > 0 {
        write!(out, " (and {})", text::count(others, "more problem"))?;
    }
    let Some(corrected) = corrected.map(text::printable) else {
        return writeln!(out);
    };
    writeln!(out, "; {HELP}try{HELP:#}: {STRONG}{corrected}{STRONG:#}")?;
    match rival.map(text::printable) {
        Some(rival) => writeln!(out, "The type is a close call; it may also be: {rival}"),
        None => Ok(()),
    }
}

/// A problem's own message points into a snippet, which a refusal's first line lacks.
fn in_plain_words(problem: &Problem, entry: &Entry, has_correction: bool) -> String {
    let subject = entry.subject();
    let lacks_type = problem.rule == RuleId::TypeEmpty
        && Header::parse(&subject)
            .is_err_and(|fault| matches!(fault.expected, Expected::Type | Expected::Colon));
    if !lacks_type && problem.line > 1 {
        format!("line {}: {}", problem.line, problem.message)
    } else if !lacks_type {
        problem.message.clone()
    } else if has_correction {
        "the subject does not start with a type and a colon".into()
    } else if words::is_one_word(&subject) {
        "the subject has no type, and one word is too little to choose one by; say what changed"
            .into()
    } else {
        "the subject does not start with a type and a colon, as \"fix: retry the upload\" does"
            .into()
    }
}

pub fn snippets(out: &mut dyn Write, entry: &Entry) -> io::Result<()> {
    for (problem, rules) in entry.faults() {
        writeln!(out, "{}\n", snippet::render(entry.text, problem, &rules))?;
    }
    Ok(())
}

pub fn message(out: &mut dyn Write, entry: &Entry) -> io::Result<()> {
    snippets(out, entry)?;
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
