//! A database's state as plain data, whether it comes from a SQLite file or from a kept state.

use anyhow::Result;
use rusqlite::types::ValueRef;
use serde::{Deserialize, Serialize};

use super::digest::RowSet;
use super::row::OwnedRow;

/// What a state is made of, without whatever `[state] ignore` names.
#[derive(Debug, Default)]
pub struct Layout {
    pub schema: Vec<Definition>,
    /// The tables that hold rows, sorted by name.
    pub tables: Vec<Table>,
    pub counters: Counters,
}

/// The numbers that a database holds outside its rows.
#[derive(Debug, Default, PartialEq, Eq)]
pub struct Counters {
    pub user_version: i32,
    pub application_id: i32,
    /// The largest key that `AUTOINCREMENT` has given out, for each of the layout's tables.
    pub sequences: Vec<Option<i64>>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Table {
    pub name: String,
    /// The columns whose values are in each row.
    pub columns: Vec<String>,
    /// The columns of the primary key.
    pub key: Vec<String>,
}

/// A row of `sqlite_master`: `type`, `name`, `sql` and `tbl_name`.
#[derive(Debug)]
pub struct Definition(pub OwnedRow);

impl Definition {
    pub const WIDTH: usize = 4;
    pub const HASHED_COLUMNS: [&str; 3] = ["type", "name", "sql"];

    /// `table`, `index`, `view` or `trigger`.
    pub fn kind(&self) -> String {
        self.text(0)
    }

    pub fn name(&self) -> String {
        self.text(1)
    }

    pub fn sql(&self) -> String {
        self.text(2)
    }

    /// The table that an index or a trigger is on. For a table or a view it is their own name.
    pub fn table(&self) -> String {
        self.text(3)
    }

    pub fn hashed_values(&self) -> Vec<ValueRef<'_>> {
        let mut values = self.0.values();
        values.truncate(Self::HASHED_COLUMNS.len());
        values
    }

    fn text(&self, position: usize) -> String {
        let values = self.0.values();
        let bytes = values.get(position).and_then(|value| value.as_bytes().ok());
        String::from_utf8_lossy(bytes.unwrap_or_default()).into_owned()
    }
}

pub type RowVisitor<'a> = dyn FnMut(&[ValueRef]) -> Result<()> + 'a;

/// A state whose tables can be read, any number of times and with the same result.
pub trait Tables {
    fn layout(&self) -> &Layout;

    /// One for each of the layout's tables.
    fn row_sets(&self) -> &[RowSet];

    /// `table` is a position in the layout's tables.
    fn each_row(&self, table: usize, visit: &mut RowVisitor) -> Result<()>;
}
