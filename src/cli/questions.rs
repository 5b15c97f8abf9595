//! Questions on the terminal. Each returns `None` where the user backs out.

use std::io::{self, BufRead, IsTerminal, Write};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use anyhow::Result;
use rustyline::error::ReadlineError;
use rustyline::hint::{Hint, Hinter};
use rustyline::history::DefaultHistory;
use rustyline::validate::{ValidationContext, ValidationResult, Validator};
use rustyline::{
    Behavior, Cmd, ConditionalEventHandler, Config, Event, EventContext, EventHandler, KeyCode,
    KeyEvent, Modifiers, RepeatCount,
};

use crate::env::TERM;
use crate::policy::footer_style::FooterWhen;
use crate::{console, interrupt, text};

const ROWS_SHOWN: usize = 12;
const DEFAULT_SIZE: (usize, usize) = (80, 24);
/// The columns that a list needs beside a row.
const POINTER_WIDTH: usize = 3;
/// The question stands above a list, and the help below it.
const LINES_AROUND_LIST: usize = 2;
const LIST_HELP: &str = "[arrows or letters choose; Esc goes back]";
/// With no limit, a lone Esc would wait to be the start of a shortcut, and swallow the next key.
const ESCAPE_MILLISECONDS: u16 = 100;
const NEW_NAME: &str = "(new)  use what you type";

type Editor = rustyline::Editor<Picker, DefaultHistory>;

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
    let (width, _) = window_size();
    for line in textwrap::wrap(sentence, width) {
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
    let line = read_edited(&mut editor()?, &question, initial)?;
    // Pasted text may hold line breaks.
    Ok(line.map(|line| line.trim().replace(['\r', '\n'], " ")))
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
    let picker = Picker(Arc::new(Mutex::new(List {
        rows,
        ..List::default()
    })));
    let mut editor = editor()?;
    editor.set_helper(Some(picker.clone()));
    for key in LIST_KEYS {
        editor.bind_sequence(key, EventHandler::Conditional(Box::new(picker.clone())));
    }
    if read_edited(&mut editor, question, "")?.is_none() {
        return Ok(None);
    }
    let answer = picker.list().answer();
    if answer.as_deref() == Some("") {
        return Ok(edit_line(question, "")?.filter(|name| !name.is_empty()));
    }
    Ok(answer)
}

fn editor() -> Result<Editor> {
    let config = Config::builder()
        .behavior(Behavior::PreferTerm)
        .keyseq_timeout(Some(ESCAPE_MILLISECONDS))
        .build();
    Ok(Editor::with_config(config)?)
}

fn read_edited(editor: &mut Editor, question: &str, initial: &str) -> Result<Option<String>> {
    match editor.readline_with_initial(&format!("{question} "), (initial, "")) {
        Ok(line) => Ok(Some(line)),
        Err(ReadlineError::Eof) => Ok(None),
        // While the editor reads single keys, Ctrl-C arrives as one of them and not as a signal.
        Err(ReadlineError::Interrupted) => {
            console::note("");
            interrupt::leave()
        }
        Err(error) => Err(error.into()),
    }
}

/// An editor's shell, such as that of Emacs, can only print lines.
fn can_move_cursor() -> bool {
    io::stderr().is_terminal() && TERM.get().as_deref() != Some("dumb")
}

/// The columns and the lines.
fn window_size() -> (usize, usize) {
    let size = terminal_size::terminal_size();
    size.map_or(DEFAULT_SIZE, |(width, height)| {
        (width.0.into(), height.0.into())
    })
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

/// The rows to pick from, and where the user is among them.
#[derive(Default)]
struct List {
    rows: Vec<String>,
    typed: String,
    /// The pointer's place among the rows that match.
    place: usize,
    is_cancelled: bool,
}

impl List {
    fn narrow_to(&mut self, typed: &str) {
        if self.typed != typed.trim() {
            self.typed = typed.trim().to_owned();
            self.place = 0;
        }
    }

    /// The name that was typed comes first, then names that start so, then names that hold it.
    /// Among equals, the rows keep their order.
    fn matches(&self) -> Vec<&str> {
        let typed = self.typed.to_lowercase();
        let [mut same, mut starting, mut holding, mut new] = [const { Vec::new() }; 4];
        for row in self.rows.iter().map(String::as_str) {
            let name = name_of(row).to_lowercase();
            if row == NEW_NAME {
                new.push(row);
            } else if name == typed {
                same.push(row);
            } else if name.starts_with(&typed) {
                starting.push(row);
            } else if name.contains(&typed) {
                holding.push(row);
            }
        }
        [same, starting, holding, new].concat()
    }

    /// An arrow goes round from one end of the list to the other, and a page key stops there.
    fn press(&mut self, key: KeyCode) {
        let last = self.matches().len().saturating_sub(1);
        self.place = match key {
            KeyCode::Up | KeyCode::Char('P') => self.place.checked_sub(1).unwrap_or(last),
            KeyCode::PageUp => self.place.saturating_sub(ROWS_SHOWN),
            KeyCode::PageDown => last.min(self.place + ROWS_SHOWN),
            _ => (self.place + 1) % (last + 1),
        };
    }

    fn answer(&self) -> Option<String> {
        if self.is_cancelled {
            return None;
        }
        match *self.matches().get(self.place)? {
            NEW_NAME => Some(self.typed.clone()),
            row => Some(name_of(row).to_owned()),
        }
    }

    /// The lines under the question. A row that wraps would push the list out of a small window.
    fn drawn(&self, (width, height): (usize, usize)) -> String {
        let matches = self.matches();
        let count = height
            .saturating_sub(LINES_AROUND_LIST)
            .clamp(1, ROWS_SHOWN);
        let end = (self.place.saturating_sub(count / 2) + count).min(matches.len());
        let start = end.saturating_sub(count);
        let room = width.saturating_sub(POINTER_WIDTH);
        let mut lines = String::new();
        for (place, row) in matches.iter().enumerate().take(end).skip(start) {
            let mark = if place == self.place {
                '>'
            } else if place == start && start > 0 {
                '^'
            } else if place + 1 == end && end < matches.len() {
                'v'
            } else {
                ' '
            };
            lines += &format!("\n{mark} {}", text::ellipsize(&text::printable(row), room));
        }
        lines + "\n" + &text::ellipsize(LIST_HELP, room)
    }
}

const LIST_KEYS: [KeyEvent; 7] = [
    KeyEvent(KeyCode::Up, Modifiers::NONE),
    KeyEvent(KeyCode::Down, Modifiers::NONE),
    KeyEvent(KeyCode::Char('P'), Modifiers::CTRL),
    KeyEvent(KeyCode::Char('N'), Modifiers::CTRL),
    KeyEvent(KeyCode::PageUp, Modifiers::NONE),
    KeyEvent(KeyCode::PageDown, Modifiers::NONE),
    KeyEvent(KeyCode::Esc, Modifiers::NONE),
];

/// Makes a list of the line editor: the line is the filter, and the editor draws the rows as its hint.
#[derive(Clone)]
struct Picker(Arc<Mutex<List>>);

impl Picker {
    fn list(&self) -> MutexGuard<'_, List> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl ConditionalEventHandler for Picker {
    fn handle(&self, event: &Event, _: RepeatCount, _: bool, _: &EventContext) -> Option<Cmd> {
        let KeyEvent(key, _) = *event.get(0)?;
        if key == KeyCode::Esc {
            self.list().is_cancelled = true;
            return Some(Cmd::AcceptLine);
        }
        self.list().press(key);
        Some(Cmd::Repaint)
    }
}

impl Hinter for Picker {
    type Hint = DrawnList;

    fn hint(&self, line: &str, _: usize, _: &rustyline::Context) -> Option<DrawnList> {
        let mut list = self.list();
        list.narrow_to(line);
        Some(DrawnList(list.drawn(window_size())))
    }
}

/// Enter needs a row, whose name then stays on the question's line.
impl Validator for Picker {
    fn validate(&self, line: &mut ValidationContext) -> rustyline::Result<ValidationResult> {
        let list = self.list();
        let Some(answer) = list.answer() else {
            let remark = if list.is_cancelled {
                ""
            } else {
                "  (no match)"
            };
            return Ok(ValidationResult::Invalid(Some(remark.into())));
        };
        let echo = match answer.strip_prefix(line.input().trim()) {
            Some(rest) => rest.to_owned(),
            None => format!(" -> {answer}"),
        };
        Ok(ValidationResult::Valid(Some(text::printable(&echo))))
    }
}

impl rustyline::Helper for Picker {}

impl rustyline::highlight::Highlighter for Picker {}

impl rustyline::completion::Completer for Picker {
    type Candidate = String;
}

/// Unlike a plain string, it is not typed into the line by the right arrow.
struct DrawnList(String);

impl Hint for DrawnList {
    fn display(&self) -> &str {
        &self.0
    }

    fn completion(&self) -> Option<&str> {
        None
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn list(rows: &[&str], typed: &str) -> List {
        let mut list = List {
            rows: rows.iter().map(|row| row.to_string()).collect(),
            ..List::default()
        };
        list.narrow_to(typed);
        list
    }

    #[test]
    fn typing_prefers_the_start_of_a_name_and_ignores_remarks() {
        assert_eq!(list(&["perf", "fix"], "F").matches(), ["fix", "perf"]);
        assert_eq!(list(&["uikit", "ui"], "ui").matches(), ["ui", "uikit"]);
        assert_eq!(list(&["fix", "feat"], "").matches(), ["fix", "feat"]);
        assert_eq!(list(&["fix  mends a bug"], "bug").answer(), None);
        assert_eq!(list(&["fix", NEW_NAME], "net ").answer().unwrap(), "net");
    }

    #[test]
    fn arrows_go_round_and_typing_goes_back_to_the_top() {
        let mut list = list(&["fix", "feat", "docs"], "");
        list.press(KeyCode::Up);
        assert_eq!(list.answer().unwrap(), "docs");
        list.press(KeyCode::Down);
        assert_eq!(list.answer().unwrap(), "fix");
        list.press(KeyCode::PageDown);
        list.narrow_to("f");
        assert_eq!(list.answer().unwrap(), "fix");
    }

    #[test]
    fn a_small_window_shows_the_rows_around_the_pointer() {
        let mut list = list(&["a", "b", "c  a long remark", "d", "e"], "");
        list.place = 2;
        assert_eq!(list.drawn((12, 5)), "\n^ b\n> c  a lon…\nv d\n[arrows…");
    }
}
