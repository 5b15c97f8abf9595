//! Questions on the terminal. Each returns `None` where the user backs out.

use std::fmt::Display;
use std::io::{self, BufRead, IsTerminal, Write};

use anyhow::Result;
use inquire::{InquireError, Select, Text};

use crate::env::Variable;
use crate::{console, interrupt, text};

const TERM: Variable = Variable("TERM");
const ROWS_SHOWN: usize = 12;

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

pub fn confirm(question: &str) -> Result<bool> {
    let answer = read_line(&format!("{question} [y/N]"))?.unwrap_or_default();
    Ok(matches!(answer.to_lowercase().as_str(), "y" | "yes"))
}

/// A line that starts as `initial`, to be edited in place.
pub fn edit_line(question: &str, initial: &str) -> Result<Option<String>> {
    if !can_move_cursor() {
        return read_line(question);
    }
    let answer = Text::new(question).with_initial_value(initial).prompt();
    Ok(settle(answer)?.map(|line| line.trim().to_owned()))
}

/// The index of the row that the user picks. Typing narrows the list by each row's first word.
pub fn pick(question: &str, rows: &[impl Display]) -> Result<Option<usize>> {
    let rows: Vec<String> = rows
        .iter()
        .map(|row| text::printable(&row.to_string()))
        .collect();
    if !can_move_cursor() {
        return pick_by_number(question, &rows);
    }
    let scorer = |typed: &str, _: &String, row: &str, index: usize| score(typed, row, index);
    let answer = Select::new(question, rows)
        .with_scorer(&scorer)
        .with_formatter(&|choice| name_of(choice.value).to_owned())
        .with_page_size(ROWS_SHOWN)
        .with_help_message("arrows or letters choose, Enter takes, Esc goes back")
        .raw_prompt();
    Ok(settle(answer)?.map(|choice| choice.index))
}

/// An editor's shell, such as that of Emacs, can only print lines.
fn can_move_cursor() -> bool {
    io::stderr().is_terminal() && TERM.get().as_deref() != Some("dumb")
}

fn pick_by_number(question: &str, rows: &[String]) -> Result<Option<usize>> {
    for (index, row) in rows.iter().enumerate() {
        console::note(&format!("{:>3}  {row}", index + 1));
    }
    let answer = read_line(question)?.unwrap_or_default();
    let is_meant =
        |index: &usize| answer == (index + 1).to_string() || answer == name_of(&rows[*index]);
    Ok((0..rows.len()).find(is_meant))
}

/// A row is a name, and after two spaces perhaps a remark.
fn name_of(row: &str) -> &str {
    row.split("  ").next().unwrap_or(row)
}

/// Higher comes first: the name that was typed, then names that start so, then names that hold it.
/// Among equals, the rows keep their order.
fn score(typed: &str, row: &str, index: usize) -> Option<i64> {
    let (typed, name) = (typed.trim().to_lowercase(), name_of(row).to_lowercase());
    let tests = [
        name.contains(&typed),
        name.starts_with(&typed),
        name == typed,
    ];
    let closeness = tests.iter().rposition(|passes| *passes)?;
    Some(closeness as i64 * i64::from(u32::MAX) - index as i64)
}

/// While the library reads keys, Ctrl-C arrives as one of them and not as a signal.
fn settle<T>(answer: Result<T, InquireError>) -> Result<Option<T>> {
    match answer {
        Ok(answer) => Ok(Some(answer)),
        Err(InquireError::OperationCanceled) => Ok(None),
        Err(InquireError::OperationInterrupted) => {
            console::note("");
            interrupt::leave()
        }
        Err(error) => Err(error.into()),
    }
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
