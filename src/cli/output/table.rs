//! Aligned columns under a row of titles.

use std::io::{self, Write};

use anstyle::{AnsiColor, Style};
use unicode_width::UnicodeWidthStr;

use crate::style::STRONG;

pub const PLAIN: Style = Style::new();
pub const FAINT: Style = Style::new().dimmed();
pub const CYAN: Style = AnsiColor::Cyan.on_default();
pub const GREEN: Style = AnsiColor::Green.on_default();
pub const RED: Style = AnsiColor::Red.on_default();
pub const YELLOW: Style = AnsiColor::Yellow.on_default();

/// The columns are sized for this many rows at a time, so that a long table streams.
const ROWS_PER_BATCH: usize = 1000;
/// A longer cell is printed whole, but does not widen its column.
const MAX_WIDTH: usize = 80;
const GAP: usize = 2;

/// The text must be safe to print already.
pub type Cell = (String, Style);

pub struct Table<'a> {
    out: &'a mut dyn Write,
    pending: Vec<Vec<Cell>>,
    widths: Vec<usize>,
    has_rows: bool,
}

impl<'a> Table<'a> {
    pub fn new(out: &'a mut dyn Write, titles: impl IntoIterator<Item: Into<String>>) -> Self {
        let titles: Vec<Cell> = titles.into_iter().map(|t| (t.into(), STRONG)).collect();
        Self {
            out,
            widths: vec![0; titles.len()],
            pending: vec![titles],
            has_rows: false,
        }
    }

    pub fn add(&mut self, row: Vec<Cell>) -> io::Result<()> {
        self.has_rows = true;
        self.pending.push(row);
        if self.pending.len() == ROWS_PER_BATCH {
            self.write_pending()?;
        }
        Ok(())
    }

    /// A table with no rows prints nothing.
    pub fn finish(mut self) -> io::Result<()> {
        if self.has_rows {
            self.write_pending()?;
        }
        Ok(())
    }

    fn write_pending(&mut self) -> io::Result<()> {
        for row in &self.pending {
            for ((text, _), width) in row.iter().zip(&mut self.widths) {
                if text.width() <= MAX_WIDTH {
                    *width = text.width().max(*width);
                }
            }
        }
        for row in self.pending.drain(..) {
            let (mut line, mut padding) = (String::new(), 0);
            for ((text, style), width) in row.iter().zip(&self.widths) {
                line += &format!("{:padding$}{style}{text}{style:#}", "");
                padding = width.saturating_sub(text.width()) + GAP;
            }
            writeln!(self.out, "{line}")?;
        }
        Ok(())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn printed(rows: &[[&str; 2]]) -> String {
        let mut out = anstream::StripStream::new(Vec::new());
        let mut table = Table::new(&mut out, ["A", "B"]);
        for row in rows {
            let cells = row.map(|text| (text.to_owned(), CYAN));
            table.add(cells.into()).unwrap();
        }
        table.finish().unwrap();
        String::from_utf8(out.into_inner()).unwrap()
    }

    #[test]
    fn wide_characters_count_for_two() {
        assert_eq!(
            printed(&[["表示", "x"], ["a", "y"]]),
            "A     B\n表示  x\na     y\n"
        );
    }

    #[test]
    fn no_rows_means_no_titles() {
        assert_eq!(printed(&[]), "");
    }
}
