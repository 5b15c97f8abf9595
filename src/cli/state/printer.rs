//! Prints a database's values and the changes between two states, as coloured lines or as JSON.

use std::io::Write;

use anstyle::Style;
use anyhow::Result;
use rusqlite::types::ValueRef;
use serde::Serialize;
use serde_json::{Map, Number, Value, json};

use crate::cli::output::{self, JsonArray};
use crate::state::diff::json::KeyChange;
use crate::state::diff::rows::RowChange;
use crate::text;

/// A person is shown this much of a blob, and its size.
const SHOWN_BLOB_BYTES: usize = 24;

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
            let side = |row| row_as_json(&change.table.columns, row);
            let item =
                json!({"table": name, "old": change.old.map(side), "new": change.new.map(side)});
            return self.print(output::PLAIN, "", &item);
        }
        if self.heading.as_ref() != Some(name) {
            self.heading = Some(name.clone());
            self.print(output::CYAN, name, &())?;
        }
        let (style, line) = row_line(change);
        self.print(style, &format!("  {line}"), &())
    }

    pub fn key(&mut self, change: &KeyChange) -> Result<()> {
        let path = change.path;
        let (style, line) = match (change.old, change.new) {
            (Some(old), Some(new)) => (output::YELLOW, format!("~ {path}: {old} -> {new}")),
            (Some(old), None) => (output::RED, format!("- {path}: {old}")),
            (None, Some(new)) => (output::GREEN, format!("+ {path}: {new}")),
            (None, None) => return Ok(()),
        };
        self.print(style, &line, change)
    }

    pub fn patch_line(&mut self, line: &str) -> Result<()> {
        let style = match line.chars().next() {
            Some('+') => output::GREEN,
            Some('-') => output::RED,
            Some('@') => output::CYAN,
            _ => output::PLAIN,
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
        let shown = fields.map(|(column, value)| format!("{column}={}", literal(*value)));
        shown.collect::<Vec<_>>().join(", ")
    };
    match (change.old, change.new) {
        (Some(old), Some(new)) => {
            let mut edits = Vec::new();
            for ((column, old), new) in table.columns.iter().zip(old).zip(new) {
                if old != new {
                    let (old, new) = (literal(*old), literal(*new));
                    edits.push(format!("{column} {old} -> {new}"));
                }
            }
            let key = fields(new, &table.key);
            (output::YELLOW, format!("~ {key}: {}", edits.join(", ")))
        }
        (Some(old), None) => (output::RED, format!("- {}", fields(old, &table.columns))),
        (None, new) => {
            let new = new.unwrap_or_default();
            (output::GREEN, format!("+ {}", fields(new, &table.columns)))
        }
    }
}

/// For a table's cell, where text needs no quotes.
pub fn cell(value: ValueRef) -> String {
    match value {
        ValueRef::Null => "NULL".into(),
        ValueRef::Integer(integer) => integer.to_string(),
        ValueRef::Real(real) => format!("{real:?}"),
        ValueRef::Text(bytes) => {
            text::visible(&text::disarm(&String::from_utf8_lossy(bytes)).replace('\n', "\\n"))
        }
        ValueRef::Blob(bytes) if bytes.len() > SHOWN_BLOB_BYTES => format!(
            "x'{}…' ({} bytes)",
            text::hex(&bytes[..SHOWN_BLOB_BYTES]),
            bytes.len()
        ),
        ValueRef::Blob(bytes) => format!("x'{}'", text::hex(bytes)),
    }
}

/// As in SQL, so that the text `'1'` and the number `1` look different.
pub fn literal(value: ValueRef) -> String {
    match value {
        ValueRef::Text(_) => format!("'{}'", cell(value)),
        _ => cell(value),
    }
}

pub fn row_as_json(columns: &[String], values: &[ValueRef]) -> Map<String, Value> {
    let values = values.iter().copied().map(as_json);
    columns.iter().cloned().zip(values).collect()
}

/// JSON has no bytes and no infinity, so those become `{"hex": …}` and text.
fn as_json(value: ValueRef) -> Value {
    match value {
        ValueRef::Null => Value::Null,
        ValueRef::Integer(integer) => integer.into(),
        ValueRef::Real(real) => {
            Number::from_f64(real).map_or_else(|| real.to_string().into(), Value::Number)
        }
        ValueRef::Text(bytes) if let Ok(text) = str::from_utf8(bytes) => text.into(),
        ValueRef::Text(bytes) | ValueRef::Blob(bytes) => json!({"hex": text::hex(bytes)}),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn text_and_numbers_look_different() {
        let values = [
            ValueRef::Text(b"1"),
            ValueRef::Integer(1),
            ValueRef::Real(1.0),
            ValueRef::Blob(b"1"),
        ];
        assert_eq!(values.map(literal), ["'1'", "1", "1.0", "x'31'"]);
    }

    #[test]
    fn a_cell_is_one_line() {
        assert_eq!(cell(ValueRef::Text(b"a\nb")), r"a\nb");
    }

    #[test]
    fn what_json_lacks_is_spelled_out() {
        assert_eq!(as_json(ValueRef::Text(b"\xff")), json!({"hex": "ff"}));
        assert_eq!(as_json(ValueRef::Real(f64::INFINITY)), json!("inf"));
    }
}
