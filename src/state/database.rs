//! A SQLite database, read in one transaction that sees committed rows only.

use std::path::Path;
use std::time::Duration;

use anyhow::{Result, anyhow};
use rusqlite::{Connection, ErrorCode, OpenFlags};

use super::digest::{self, RowSet};

const LOCK_WAIT: Duration = Duration::from_secs(2);

/// SQLite's own tables and automatic indexes come and go with `ANALYZE` and between versions.
const SCHEMA: &str = r"FROM sqlite_master WHERE name NOT LIKE 'sqlite\_%' ESCAPE '\'";

/// A row of the orchestrator's `tasks` table.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct StateTask {
    pub id: String,
    pub title: Option<String>,
}

pub struct Database(Connection);

impl Database {
    pub fn open(path: &Path) -> Result<Self> {
        let connection = Connection::open_with_flags(
            path,
            OpenFlags::SQLITE_OPEN_READ_ONLY | OpenFlags::SQLITE_OPEN_NO_MUTEX,
        )?;
        connection.busy_timeout(LOCK_WAIT)?;
        // An application's own collation only orders rows, so any will do for reading them all.
        connection.collation_needed(|connection, name| {
            connection.create_collation(name, |a: &str, b: &str| a.cmp(b))
        })?;
        connection
            .execute_batch("PRAGMA trusted_schema = OFF; BEGIN")
            .map_err(explain)?;
        // The first read takes the snapshot, and meets any lock or damaged header.
        connection
            .query_row("SELECT count(*) FROM sqlite_master", [], |_| Ok(()))
            .map_err(explain)?;
        Ok(Self(connection))
    }

    /// The encoding is a released format; `docs/state-hash.md` defines it.
    pub fn digest(&self) -> Result<Vec<u8>> {
        let schema = self
            .rows(&format!("SELECT type, name, sql {SCHEMA}"))
            .map_err(explain)?;
        // A virtual table has no page of its own: what it stores is in ordinary tables.
        let mut names = self
            .texts(
                &format!("SELECT name {SCHEMA} AND type = 'table' AND rootpage > 0"),
                [],
            )
            .map_err(explain)?;
        names.sort();
        let tables = names
            .into_iter()
            .map(|name| Ok((self.table(&name).map_err(explain)?, name)));
        Ok(digest::whole(&schema, &tables.collect::<Result<Vec<_>>>()?))
    }

    pub fn summary(&self) -> Result<String> {
        let count = |table: &str| -> rusqlite::Result<i64> {
            if self.columns(table)?.is_empty() {
                return Ok(0);
            }
            self.0
                .query_row(&format!("SELECT count(*) FROM {table}"), [], |row| {
                    row.get(0)
                })
        };
        Ok(format!(
            r#"{{"projects":{},"requirements":{}}}"#,
            count("projects").map_err(explain)?,
            count("requirements").map_err(explain)?
        ))
    }

    /// The rows of `tasks` whose `status` is `in_progress`.
    pub fn tasks_in_progress(&self) -> Result<Vec<StateTask>> {
        self.tasks_where("status", "in_progress").map_err(explain)
    }

    pub fn task_title(&self, id: &str) -> Result<Option<String>> {
        let tasks = self.tasks_where("id", id).map_err(explain)?;
        Ok(tasks.into_iter().find_map(|task| task.title))
    }

    /// None where the table or a needed column is missing, since not every state tracks tasks.
    fn tasks_where(&self, column: &str, value: &str) -> rusqlite::Result<Vec<StateTask>> {
        let columns = self.columns("tasks")?;
        let has = |name: &str| columns.iter().any(|known| known.eq_ignore_ascii_case(name));
        if !has("id") || !has(column) {
            return Ok(Vec::new());
        }
        let title = if has("title") { "title" } else { "NULL" };
        // An index may be ordered by a collation that we do not have.
        let mut statement = self.0.prepare(&format!(
            "SELECT CAST(id AS TEXT), CAST({title} AS TEXT) FROM tasks NOT INDEXED
             WHERE CAST({column} AS TEXT) = ?1 AND id IS NOT NULL"
        ))?;
        let tasks = statement.query_map([value], |row| {
            let title = row.get_ref(1)?.as_bytes().unwrap_or_default();
            let title = String::from_utf8_lossy(title).trim().to_owned();
            Ok(StateTask {
                id: row.get(0)?,
                title: Some(title).filter(|title| !title.is_empty()),
            })
        })?;
        tasks.collect()
    }

    fn table(&self, name: &str) -> rusqlite::Result<RowSet> {
        let columns: Vec<String> = self
            .columns(name)?
            .iter()
            .map(|column| quote(column))
            .collect();
        self.rows(&format!(
            "SELECT {} FROM {}",
            columns.join(", "),
            quote(name)
        ))
    }

    /// In the order declared, without generated ones; none for a table that is missing.
    fn columns(&self, table: &str) -> rusqlite::Result<Vec<String>> {
        self.texts(
            "SELECT name FROM pragma_table_info(?1) ORDER BY cid",
            [table],
        )
    }

    fn rows(&self, query: &str) -> rusqlite::Result<RowSet> {
        let mut statement = self.0.prepare(query)?;
        let width = statement.column_count();
        let (mut rows, mut set) = (statement.query([])?, RowSet::default());
        while let Some(row) = rows.next()? {
            set.add((0..width).map(|column| row.get_ref(column)))?;
        }
        Ok(set)
    }

    fn texts(
        &self,
        query: &str,
        parameters: impl rusqlite::Params,
    ) -> rusqlite::Result<Vec<String>> {
        self.0
            .prepare(query)?
            .query_map(parameters, |row| row.get(0))?
            .collect()
    }
}

fn quote(name: &str) -> String {
    format!("\"{}\"", name.replace('"', "\"\""))
}

/// SQLite's own words may quote the file's content, so the common causes get ours.
fn explain(error: rusqlite::Error) -> anyhow::Error {
    let extended_code = error.sqlite_error().map(|error| error.extended_code.get());
    if extended_code == Some(rusqlite::ffi::SQLITE_READONLY_ROLLBACK) {
        return anyhow!(
            "a writer crashed and left its `-journal` file, which git-pith never rolls back; start the \
             program that owns the database, or run `sqlite3 FILE .tables` once, and do not delete the journal"
        );
    }
    match error.sqlite_error_code() {
        Some(ErrorCode::DatabaseBusy | ErrorCode::DatabaseLocked) => {
            anyhow!("the database stayed locked for two seconds; try again")
        }
        Some(ErrorCode::DatabaseCorrupt | ErrorCode::NotADatabase) => {
            anyhow!("the database is corrupt (malformed); restore it")
        }
        _ => anyhow!("{error}"),
    }
}
