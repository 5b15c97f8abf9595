//! Values for ignored columns, whose real ones were not kept.
//!
//! A constraint can be any expression, so we guess and let SQLite judge. Each column has a list of candidates:
//! NULL, its default, an empty value, the row's number, and then values that the table's SQL suggests. With
//! `CHECK (length(hash) = 40)`, for example, the 40 suggests the row's number padded to 40 digits. When SQLite
//! refuses a row, a column that it names moves on to its next candidate, and stays there for the rows that follow.

use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};

use rusqlite::types::{Value, ValueRef};

use super::literals;
use crate::state::database::Column;
use crate::state::row::OwnedRow;

/// Numbers above this are not tried as a length.
const MAX_LENGTH: f64 = 4096.0;
/// Whole numbers up to this are tried last, for a narrow range that also has to be unique.
const SMALL_NUMBERS: i64 = 32;
const DATE: &str = "1970-01-01";
const DATE_AND_TIME: &str = "1970-01-01 00:00:00";

pub struct IgnoredColumn {
    pub column: Column,
    /// The values that a foreign key allows.
    pub parent_keys: Vec<Value>,
}

#[derive(Clone, Debug, PartialEq)]
enum Candidate {
    Fixed(Value),
    /// Each of these in turn.
    OneOf(Vec<Value>),
    /// The row's number added to this.
    CountFrom(i64),
    /// The row's number, padded with zeros to `digits`, between two texts.
    NumberedText {
        before: String,
        digits: usize,
        after: String,
    },
    /// The row's number as a blob of this many digits.
    NumberedBlob(usize),
    /// The value of the kept column at this position, for `CHECK (ended >= started)`.
    SameAs(usize),
}

impl Candidate {
    /// Rows are numbered from 1.
    fn append_to(&self, row: &mut OwnedRow, number: usize, kept: &[ValueRef]) {
        match self {
            Self::Fixed(value) => row.push(value.into()),
            Self::OneOf(values) => row.push((&values[(number - 1) % values.len()]).into()),
            Self::CountFrom(start) => {
                row.push(ValueRef::Integer(start.saturating_add(number as i64)))
            }
            Self::NumberedText {
                before,
                digits,
                after,
            } => {
                row.push(format!("{before}{number:0digits$}{after}").as_str().into());
            }
            Self::NumberedBlob(digits) => row.push(format!("{number:0digits$}").as_bytes().into()),
            Self::SameAs(position) => row.push(kept[*position]),
        }
    }
}

struct Choice {
    column: String,
    candidates: Vec<Candidate>,
    chosen: usize,
}

/// The placeholders for one table.
pub struct Placeholders {
    choices: Vec<Choice>,
    /// The table's definition and those of its indexes.
    sql: String,
    row_number: usize,
}

impl Placeholders {
    pub fn new(columns: Vec<IgnoredColumn>, sql: String, kept_columns: usize) -> Self {
        let sql = literals::without_comments(&sql);
        let choice = |ignored: IgnoredColumn| {
            let mut candidates = plain_candidates(&ignored);
            candidates.extend(suggested_candidates(&ignored.column, &sql));
            candidates.extend((0..kept_columns).map(Candidate::SameAs));
            Choice {
                column: ignored.column.name,
                candidates,
                chosen: 0,
            }
        };
        Self {
            choices: columns.into_iter().map(choice).collect(),
            sql,
            row_number: 0,
        }
    }

    pub fn is_empty(&self) -> bool {
        self.choices.is_empty()
    }

    pub fn column_names(&self) -> impl Iterator<Item = &str> {
        self.choices.iter().map(|choice| choice.column.as_str())
    }

    pub fn start_row(&mut self) {
        self.row_number += 1;
    }

    pub fn reset(&mut self) {
        for choice in &mut self.choices {
            choice.chosen = 0;
        }
    }

    /// One value for each ignored column of the row whose kept values these are.
    pub fn values(&self, kept: &[ValueRef]) -> OwnedRow {
        let mut row = OwnedRow::default();
        for choice in &self.choices {
            choice.candidates[choice.chosen].append_to(&mut row, self.row_number, kept);
        }
        row
    }

    /// Moves one of the columns that SQLite's complaint is about to its next candidate.
    pub fn try_another(&mut self, complaint: &str, attempt: usize) {
        let suspects = self.suspects(complaint);
        // Taking turns would only ever try the same few pairs, so a hash of the attempt picks the column.
        let random = BuildHasherDefault::<DefaultHasher>::default().hash_one(attempt);
        let choice = &mut self.choices[suspects[random as usize % suspects.len()]];
        choice.chosen = (choice.chosen + 1) % choice.candidates.len();
    }

    /// SQLite names the columns, or a constraint or an index whose SQL names them. Failing that, it may be any.
    fn suspects(&self, complaint: &str) -> Vec<usize> {
        let named = complaint
            .split_once("failed: ")
            .map_or(complaint, |(_, named)| named);
        let constraint = named.trim_start_matches("index ").trim_matches('\'');
        let condition = literals::parentheses_after(&self.sql, constraint).unwrap_or_default();
        let all = 0..self.choices.len();
        for text in [named, condition] {
            let is_named = |index: &usize| literals::mentions(text, &self.choices[*index].column);
            let suspects: Vec<usize> = all.clone().filter(is_named).collect();
            if !suspects.is_empty() {
                return suspects;
            }
        }
        all.collect()
    }
}

/// The kind of value that a column's declared type prefers, much as SQLite decides its affinity.
#[derive(PartialEq)]
enum Affinity {
    Text,
    Blob,
    Date,
    Number,
}

fn affinity(column: &Column) -> Affinity {
    let declared = column.declared_type.to_ascii_uppercase();
    let has = |words: &[&str]| words.iter().any(|word| declared.contains(word));
    if has(&["CHAR", "CLOB", "TEXT"]) {
        Affinity::Text
    } else if has(&["BLOB"]) {
        Affinity::Blob
    } else if has(&["DATE", "TIME"]) {
        Affinity::Date
    } else {
        Affinity::Number
    }
}

/// These meet `NOT NULL`, `UNIQUE`, `STRICT` and foreign keys.
fn plain_candidates(ignored: &IgnoredColumn) -> Vec<Candidate> {
    let column = &ignored.column;
    let mut candidates = Vec::new();
    if !column.is_required && !column.is_key {
        candidates.push(Candidate::Fixed(Value::Null));
    }
    if !ignored.parent_keys.is_empty() {
        candidates.push(Candidate::OneOf(ignored.parent_keys.clone()));
    }
    let default = column.default.as_deref().and_then(default_value);
    candidates.extend(default.map(Candidate::Fixed));
    candidates.extend(match affinity(column) {
        Affinity::Text => [fixed_text(""), numbered_text("", 0, "")],
        Affinity::Blob => [
            Candidate::Fixed(Value::Blob(Vec::new())),
            Candidate::NumberedBlob(0),
        ],
        Affinity::Date => [fixed_text(DATE_AND_TIME), Candidate::CountFrom(0)],
        Affinity::Number => [fixed_number(0.0), Candidate::CountFrom(0)],
    });
    candidates
}

/// Only a literal is taken: a default that is an expression is never run.
fn default_value(sql: &str) -> Option<Value> {
    if sql.starts_with('\'') {
        return literals::texts(sql).pop().map(Value::Text);
    }
    if sql.to_ascii_uppercase().contains("CURRENT_TIMESTAMP") {
        return Some(Value::Text(DATE_AND_TIME.into()));
    }
    sql.parse().ok().map(number)
}

/// These are for `CHECK` constraints.
fn suggested_candidates(column: &Column, sql: &str) -> Vec<Candidate> {
    let numbers = literals::numbers(sql);
    let nearby: Vec<f64> = numbers
        .iter()
        .flat_map(|n| [*n, n + 1.0, n - 1.0])
        .collect();
    let lengths = nearby.iter().filter(|n| (1.0..=MAX_LENGTH).contains(*n));
    let lengths: Vec<usize> = lengths.map(|length| *length as usize).collect();

    let mut texts: Vec<Candidate> = lengths.iter().map(|n| numbered_text("", *n, "")).collect();
    for text in literals::texts(sql) {
        texts.push(fixed_text(&text));
        texts.extend(literals::json_example(&text).as_deref().map(fixed_text));
        if text.contains(['%', '*', '?', '[']) {
            let (before, after) = literals::pattern_example(&text);
            let fixed_length = before.len() + after.len();
            texts.push(fixed_text(&format!("{before}{after}")));
            for length in [0].iter().chain(&lengths) {
                let digits = length.saturating_sub(fixed_length);
                texts.push(numbered_text(&before, digits, &after));
            }
        }
    }
    texts.extend(["{}", "[]", DATE, DATE_AND_TIME].map(fixed_text));

    let mut amounts: Vec<Candidate> = nearby.iter().copied().map(fixed_number).collect();
    let midpoints = numbers.windows(2).map(|pair| pair[0].midpoint(pair[1]));
    amounts.extend(midpoints.map(fixed_number));
    amounts.extend(numbers.iter().map(|n| Candidate::CountFrom(*n as i64)));
    amounts.extend((1..=SMALL_NUMBERS).map(|n| Candidate::Fixed(Value::Integer(n))));

    match affinity(column) {
        Affinity::Text => texts,
        Affinity::Blob => lengths.into_iter().map(Candidate::NumberedBlob).collect(),
        Affinity::Date => [texts, amounts].concat(),
        Affinity::Number => [amounts, texts].concat(),
    }
}

fn number(amount: f64) -> Value {
    if amount.fract() == 0.0 {
        Value::Integer(amount as i64)
    } else {
        Value::Real(amount)
    }
}

fn fixed_number(amount: f64) -> Candidate {
    Candidate::Fixed(number(amount))
}

fn fixed_text(text: &str) -> Candidate {
    Candidate::Fixed(Value::Text(text.to_owned()))
}

fn numbered_text(before: &str, digits: usize, after: &str) -> Candidate {
    Candidate::NumberedText {
        before: before.to_owned(),
        digits,
        after: after.to_owned(),
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn for_text_column(is_required: bool, default: Option<&str>) -> Placeholders {
        let column = Column {
            name: "hash".into(),
            declared_type: "TEXT".into(),
            is_required,
            default: default.map(str::to_owned),
            is_key: false,
        };
        let parent_keys = Vec::new();
        let mut placeholders = Placeholders::new(
            vec![IgnoredColumn {
                column,
                parent_keys,
            }],
            String::new(),
            0,
        );
        placeholders.start_row();
        placeholders
    }

    #[track_caller]
    fn assert_gives(placeholders: &Placeholders, value: ValueRef) {
        assert_eq!(placeholders.values(&[]).values(), [value]);
    }

    #[test]
    fn null_comes_first_and_then_the_default() {
        assert_gives(&for_text_column(false, Some("'none'")), ValueRef::Null);
        assert_gives(&for_text_column(true, Some("'none'")), "none".into());
    }

    #[test]
    fn a_unique_column_moves_on_to_the_rows_number() {
        let mut placeholders = for_text_column(true, None);
        assert_gives(&placeholders, "".into());
        placeholders.start_row();
        placeholders.try_another("UNIQUE constraint failed: t.hash", 1);
        assert_gives(&placeholders, "2".into());
    }
}
