//! Questions on the terminal. Each returns `None` where the user backs out.

use std::cell::RefCell;
use std::io::{self, BufRead, IsTerminal, Write};

use anyhow::Result;
use inquire::list_option::ListOption;
use inquire::{InquireError, Select};
use rustyline::error::ReadlineError;
use rustyline::{Behavior, Config, DefaultEditor};

use crate::env::TERM;
use crate::trail::style::FooterWhen;
use crate::{console, interrupt, text};

const ROWS_SHOWN: usize = 12;
const DEFAULT_WIDTH: usize = 80;
/// The columns that a list needs beside a row.
const POINTER_WIDTH: usize = 3;
/// With no limit, a lone Esc would wait to be the start of a shortcut, and swallow the next key.
const ESCAPE_MILLISECONDS: u16 = 100;
/// One step of closeness outweighs any difference in the order of the rows.
const MORE_THAN_ANY_ROWS: i64 = 1 << 32;
const NEW_NAME: &str = "(new)  use what you type";

/// A whole line, as `git add --patch` reads its answers. `None` at the end of the input.
pub fn read_line(question: &str) -> Result<Option<String>> {
    write!(io::stderr(), "{} ", text::printable(question))?;
    let mut answer = Vec::new();
    if io::stdin().lock().read_until(b'\n', &mut answer)? == 0 {
        console::note("");
        return Ok(None);
    }
    Ok(Some(String::from_utf8_lossy(&answer).trim().to_owned()))
}

/// Only a yes confirms.
pub fn confirm(question: &str) -> Result<bool> {
    let answer = read_line(&format!("{question} [y/N]"))?.unwrap_or_default();
    Ok(matches!(answer.to_lowercase().as_str(), "y" | "yes"))
}

/// Asks until the answer is yes or no. Enter takes the default, and so does the end of the input.
pub fn yes_or_no(question: &str, default: bool) -> Result<bool> {
    let choices = if default { "[Y/n]" } else { "[y/N]" };
    loop {
        let answer = read_line(&format!("{question} {choices}"))?.unwrap_or_default();
        match answer.to_lowercase().as_str() {
            "" => return Ok(default),
            "y" | "yes" => return Ok(true),
            "n" | "no" => return Ok(false),
            _ => console::note("Answer y or n."),
        }
    }
}

/// The question of `install --ask` and `init` that stands for `autofix`.
pub fn wants_words_finished(whose: &str, default: bool) -> Result<bool> {
    explain(
        "git-pith can turn \"Fix crash when deleting\" into \"fix(store): crash when deleting\". \
         Otherwise it refuses such a message, and shows the correction.",
    );
    yes_or_no(&format!("Finish {whose} words?"), default)
}

/// The question of `install --ask` and `init` that stands for the footer's `when`.
pub fn footer_when(default: FooterWhen) -> Result<FooterWhen> {
    explain("A footer names the task that a commit belongs to, or else its branch.");
    let question = "Put a footer on every commit, and not only on those with a task?";
    Ok(if yes_or_no(question, default == FooterWhen::Always)? {
        FooterWhen::Always
    } else {
        FooterWhen::Task
    })
}

/// Prints a sentence, wrapped to the terminal's width.
pub fn explain(sentence: &str) {
    for line in textwrap::wrap(sentence, terminal_width()) {
        console::note(&line);
    }
}

/// A line that starts as `initial`, to be edited in place with the keys of a shell.
pub fn edit_line(question: &str, initial: &str) -> Result<Option<String>> {
    let question = text::printable(question);
    if !can_move_cursor() {
        // An empty line cannot clear a text that was never shown.
        return Ok(match read_line(&question)? {
            Some(line) if line.is_empty() => Some(initial.into()),
            answer => answer,
        });
    }
    let config = Config::builder()
        .behavior(Behavior::PreferTerm)
        .keyseq_timeout(Some(ESCAPE_MILLISECONDS))
        .build();
    let mut editor = DefaultEditor::with_config(config)?;
    match editor.readline_with_initial(&format!("{question} "), (initial, "")) {
        // Pasted text may hold line breaks.
        Ok(line) => Ok(Some(line.trim().replace(['\r', '\n'], " "))),
        Err(ReadlineError::Eof) => Ok(None),
        Err(ReadlineError::Interrupted) => interrupted(),
        Err(error) => Err(error.into()),
    }
}

/// The name of the row that the user picks. Typing narrows the list, and with `takes_new_name` what is
/// typed can be the answer itself.
pub fn pick(question: &str, mut rows: Vec<String>, takes_new_name: bool) -> Result<Option<String>> {
    if !can_move_cursor() {
        return pick_by_number(question, &rows);
    }
    if takes_new_name {
        rows.push(NEW_NAME.into());
    }
    // A row that wraps would push the list out of a small window.
    let width = terminal_width().saturating_sub(POINTER_WIDTH);
    let shown = rows
        .iter()
        .map(|row| text::ellipsize(&text::printable(row), width).into_owned());
    let typed = RefCell::new(String::new());
    let scorer = |input: &str, _: &String, _: &str, index: usize| {
        typed.replace(input.trim().to_owned());
        score(input, &rows[index], index)
    };
    let echo = |choice: ListOption<&String>| match rows[choice.index].as_str() {
        NEW_NAME => typed.borrow().clone(),
        row => text::printable(name_of(row)),
    };
    let answer = Select::new(question, shown.collect())
        .with_scorer(&scorer)
        .with_formatter(&echo)
        .with_page_size(ROWS_SHOWN)
        .with_help_message("arrows or letters choose; Esc goes back")
        .raw_prompt();
    match answer.map(|choice| rows[choice.index].as_str()) {
        Ok(NEW_NAME) if typed.borrow().is_empty() => {
            Ok(edit_line(question, "")?.filter(|name| !name.is_empty()))
        }
        Ok(NEW_NAME) => Ok(Some(typed.take())),
        Ok(row) => Ok(Some(name_of(row).to_owned())),
        Err(InquireError::OperationCanceled) => Ok(None),
        Err(InquireError::OperationInterrupted) => interrupted(),
        Err(error) => Err(error.into()),
    }
}

/// An editor's shell, such as that of Emacs, can only print lines.
fn can_move_cursor() -> bool {
    io::stderr().is_terminal() && TERM.get().as_deref() != Some("dumb")
}

fn terminal_width() -> usize {
    terminal_size::terminal_size().map_or(DEFAULT_WIDTH, |(width, _)| width.0.into())
}

/// An answer that is no row's number is taken for a name.
fn pick_by_number(question: &str, rows: &[String]) -> Result<Option<String>> {
    for (index, row) in rows.iter().enumerate() {
        console::note(&format!("{:>3}  {row}", index + 1));
    }
    let Some(answer) = read_line(question)?.filter(|answer| !answer.is_empty()) else {
        return Ok(None);
    };
    let row = answer
        .parse::<usize>()
        .ok()
        .and_then(|number| rows.get(number.checked_sub(1)?));
    Ok(Some(row.map_or(answer, |row| name_of(row).to_owned())))
}

/// A row is a name, and after two spaces perhaps a remark.
fn name_of(row: &str) -> &str {
    row.split("  ").next().unwrap_or(row)
}

/// Higher comes first: the name that was typed, then names that start so, then names that hold it.
/// Among equals, the rows keep their order.
fn score(typed: &str, row: &str, index: usize) -> Option<i64> {
    if row == NEW_NAME {
        return Some(i64::MIN);
    }
    let (typed, name) = (typed.trim().to_lowercase(), name_of(row).to_lowercase());
    let closeness = if name == typed {
        2
    } else if name.starts_with(&typed) {
        1
    } else if name.contains(&typed) {
        0
    } else {
        return None;
    };
    Some(closeness * MORE_THAN_ANY_ROWS - index as i64)
}

/// While a library reads single keys, Ctrl-C arrives as one of them and not as a signal.
fn interrupted() -> ! {
    console::note("");
    interrupt::leave()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn typing_prefers_the_start_of_a_name_and_ignores_remarks() {
        assert!(score("f", "fix  mends a bug", 5) > score("f", "perf  faster", 0));
        assert!(score("ui", "ui", 5) > score("ui", "uikit", 0));
        assert!(score("", "fix", 0) > score("", "feat", 1));
        assert_eq!(score("bug", "fix  mends a bug", 0), None);
    }
}
