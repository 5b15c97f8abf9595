//! A database's state as plain data, whether it comes from a SQLite file or from a kept state, and the tables and
//! columns that `[state] ignore` leaves out of it.

use anyhow::Result;
use rusqlite::types::ValueRef;
use serde::{Deserialize, Serialize};

use super::digest::RowSet;
use super::row::OwnedRow;

/// SQLite's full-text and R*Tree modules keep a virtual table `t` in ordinary tables named `t_SUFFIX`.
const BACKING_SUFFIXES: &[&str] = &[
    "config", "content", "data", "docsize", "idx", "node", "parent", "rowid", "segdir", "segments",
    "stat",
];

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

/// Names such as `agent_logs` and `tasks.git_commit_hash`. As in SQL, ASCII letter case does not matter.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct IgnoreList(pub Vec<String>);

impl IgnoreList {
    /// `virtual_tables` are the database's own. Ignoring one also ignores the tables that back it.
    pub fn has_table(&self, table: &str, virtual_tables: &[String]) -> bool {
        if self.has(table) {
            return true;
        }
        table.rsplit_once('_').is_some_and(|(owner, suffix)| {
            BACKING_SUFFIXES.contains(&suffix)
                && self.has(owner)
                && virtual_tables.iter().any(|name| name == owner)
        })
    }

    pub fn has_column(&self, table: &str, column: &str) -> bool {
        self.has(&format!("{table}.{column}"))
    }

    pub fn has(&self, name: &str) -> bool {
        self.0.iter().any(|entry| entry.eq_ignore_ascii_case(name))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn list(name: &str) -> IgnoreList {
        IgnoreList(vec![name.to_owned()])
    }

    #[test]
    fn letter_case_does_not_matter() {
        assert!(list("Logs").has_table("LOGS", &[]));
        assert!(list("tasks.Hash").has_column("Tasks", "hash"));
    }

    #[test]
    fn a_column_is_ignored_in_its_own_table_only() {
        assert!(!list("tasks.hash").has_column("files", "hash"));
        assert!(!list("tasks.hash").has_table("tasks", &[]));
    }

    #[test]
    fn only_a_virtual_table_takes_its_backing_tables_along() {
        assert!(list("logs").has_table("logs_data", &["logs".into()]));
        assert!(!list("logs").has_table("logs_data", &[]));
        assert!(!list("logs").has_table("logs_archive", &["logs".into()]));
    }
}
