//! Prints the changes between two states, as coloured lines or as JSON.

use std::io::Write;

use anstyle::Style;
use anyhow::Result;
use rusqlite::types::ValueRef;
use serde::Serialize;
use serde_json::json;

use super::values;
use crate::cli::output::json_array::JsonArray;
use crate::cli::output::table;
use crate::state::diff::json::KeyChange;
use crate::state::diff::rows::RowChange;
use crate::text;

pub enum Output<'a, 'b> {
    Lines(&'a mut dyn Write),
    Json(&'a mut JsonArray<'b>),
}

pub struct Printer<'a, 'b> {
    output: Output<'a, 'b>,
    /// The table whose name was printed last.
    heading: Option<String>,
    pub has_printed: bool,
}

impl<'a, 'b> Printer<'a, 'b> {
    pub fn new(output: Output<'a, 'b>) -> Self {
        Self {
            output,
            heading: None,
            has_printed: false,
        }
    }

    pub fn print(&mut self, style: Style, line: &str, item: &impl Serialize) -> Result<()> {
        self.has_printed = true;
        match &mut self.output {
            Output::Json(array) => array.add(item),
            Output::Lines(out) => {
                let line = text::visible(&text::disarm(line));
                Ok(writeln!(out, "{style}{line}{style:#}")?)
            }
        }
    }

    pub fn row(&mut self, change: &RowChange) -> Result<()> {
        let name = &change.table.name;
        if let Output::Json(_) = self.output {
            let side = |row| values::row_as_json(&change.table.columns, row);
            let item =
                json!({"table": name, "old": change.old.map(side), "new": change.new.map(side)});
            return self.print(table::PLAIN, "", &item);
        }
        if self.heading.as_ref() != Some(name) {
            self.heading = Some(name.clone());
            self.print(table::CYAN, name, &())?;
        }
        let (style, line) = row_line(change);
        self.print(style, &format!("  {line}"), &())
    }

    pub fn key(&mut self, change: &KeyChange) -> Result<()> {
        let path = change.path;
        let (style, line) = match (change.old, change.new) {
            (Some(old), Some(new)) => (table::YELLOW, format!("~ {path}: {old} -> {new}")),
            (Some(old), None) => (table::RED, format!("- {path}: {old}")),
            (None, Some(new)) => (table::GREEN, format!("+ {path}: {new}")),
            (None, None) => return Ok(()),
        };
        self.print(style, &line, change)
    }

    pub fn patch_line(&mut self, line: &str) -> Result<()> {
        let style = match line.chars().next() {
            Some('+') => table::GREEN,
            Some('-') => table::RED,
            Some('@') => table::CYAN,
            _ => table::PLAIN,
        };
        self.print(style, line, &json!({"line": line}))
    }
}

/// Such as `~ id=7: status 'open' -> 'done'`.
fn row_line(change: &RowChange) -> (Style, String) {
    let table = change.table;
    let fields = |row: &[ValueRef], wanted: &[String]| {
        let fields = table.columns.iter().zip(row);
        let fields = fields.filter(|(column, _)| wanted.contains(column));
        let shown = fields.map(|(column, value)| format!("{column}={}", values::literal(*value)));
        shown.collect::<Vec<_>>().join(", ")
    };
    match (change.old, change.new) {
        (Some(old), Some(new)) => {
            let mut edits = Vec::new();
            for ((column, old), new) in table.columns.iter().zip(old).zip(new) {
                if old != new {
                    let (old, new) = (values::literal(*old), values::literal(*new));
                    edits.push(format!("{column} {old} -> {new}"));
                }
            }
            let key = fields(new, &table.key);
            (table::YELLOW, format!("~ {key}: {}", edits.join(", ")))
        }
        (Some(old), None) => (table::RED, format!("- {}", fields(old, &table.columns))),
        (None, new) => {
            let new = new.unwrap_or_default();
            (table::GREEN, format!("+ {}", fields(new, &table.columns)))
        }
    }
}
