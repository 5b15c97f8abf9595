//! A SQLite database, read in one transaction that sees committed rows only, and what we take from the tables that the
//! `devs` orchestrator is known to have.

use std::path::Path;
use std::time::Duration;

use anyhow::{Result, anyhow};
use rusqlite::types::ValueRef;
use rusqlite::{Connection, ErrorCode, OpenFlags, OptionalExtension, Row};

use super::digest::RowSet;
use super::full_text::{self, FullText};
use super::row::OwnedRow;
use super::tables::{Counters, Definition, IgnoreList, Layout, RowVisitor, Table, Tables};

const LOCK_WAIT: Duration = Duration::from_secs(2);

/// SQLite's own tables and automatic indexes come and go with `ANALYZE` and between versions.
const SCHEMA: &str = r"FROM sqlite_master WHERE name NOT LIKE 'sqlite\_%' ESCAPE '\'";

/// A column of the table's own may take any of these names for itself.
const ROWID_NAMES: [&str; 3] = ["_rowid_", "rowid", "oid"];

pub struct Database {
    pub(super) connection: Connection,
}

pub struct Column {
    pub name: String,
    pub declared_type: String,
    pub is_required: bool,
    /// As SQL.
    pub default: Option<String>,
    pub is_key: bool,
}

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
        Ok(Self { connection })
    }

    pub fn layout(&self, ignore: &IgnoreList) -> Result<Layout> {
        self.read_layout(ignore).map_err(explain)
    }

    fn read_layout(&self, ignore: &IgnoreList) -> rusqlite::Result<Layout> {
        let mut statement = self.connection.prepare(&format!(
            "SELECT type, name, sql, tbl_name, rootpage > 0 {SCHEMA} ORDER BY rowid"
        ))?;
        let entries = statement.query_map([], |row| {
            let has_pages: Option<bool> = row.get(Definition::WIDTH)?;
            let definition = Definition(OwnedRow::new(values(row, Definition::WIDTH)));
            Ok((definition, has_pages == Some(true)))
        })?;
        let entries = entries.collect::<rusqlite::Result<Vec<_>>>()?;
        // A virtual table has no page of its own: what it stores is in ordinary tables.
        let virtual_tables: Vec<String> = entries
            .iter()
            .filter(|(definition, has_pages)| !has_pages && definition.kind() == "table")
            .map(|(definition, _)| definition.name())
            .collect();
        let mut layout = Layout::default();
        for (definition, has_pages) in entries {
            if ignore.has_table(&definition.table(), &virtual_tables) {
                continue;
            }
            if has_pages && definition.kind() == "table" {
                layout.tables.push(self.table(definition.name(), ignore)?);
            }
            layout.schema.push(definition);
        }
        layout.tables.sort_by(|a, b| a.name.cmp(&b.name));
        layout.counters = self.counters(&layout.tables)?;
        Ok(layout)
    }

    fn counters(&self, tables: &[Table]) -> rusqlite::Result<Counters> {
        let header_number = |pragma| self.connection.query_row(pragma, [], |row| row.get(0));
        let mut sequences = vec![None; tables.len()];
        // SQLite makes this table along with the first `AUTOINCREMENT` column.
        if !self.columns("sqlite_sequence")?.is_empty() {
            let query = "SELECT CAST(seq AS INTEGER) FROM sqlite_sequence WHERE name = ?1";
            let mut statement = self.connection.prepare(query)?;
            for (sequence, table) in sequences.iter_mut().zip(tables) {
                *sequence = statement
                    .query_row([&table.name], |row| row.get(0))
                    .optional()?
                    .flatten();
            }
        }
        Ok(Counters {
            user_version: header_number("PRAGMA user_version")?,
            application_id: header_number("PRAGMA application_id")?,
            sequences,
        })
    }

    /// The list, and the places to which this database's full-text tables copy what it names.
    pub fn with_copies(&self, ignore: &IgnoreList) -> Result<IgnoreList> {
        let virtual_tables = "SELECT name FROM sqlite_master WHERE type = 'table' AND rootpage = 0";
        if ignore.0.is_empty() || self.texts(virtual_tables, [])?.is_empty() {
            return Ok(ignore.clone());
        }
        Ok(full_text::with_copies(
            ignore,
            &self.layout(&IgnoreList::default())?,
        ))
    }

    fn table(&self, name: String, ignore: &IgnoreList) -> rusqlite::Result<Table> {
        let mut columns = self.columns(&name)?;
        columns.retain(|column| !ignore.has_column(&name, &column.name));
        let key = columns.iter().filter(|column| column.is_key);
        Ok(Table {
            name,
            key: key.map(|column| column.name.clone()).collect(),
            columns: columns.into_iter().map(|column| column.name).collect(),
        })
    }

    /// In the order declared, without generated ones. A table that is missing has none.
    pub(super) fn columns(&self, table: &str) -> rusqlite::Result<Vec<Column>> {
        let mut statement = self.connection.prepare(
            r#"SELECT name, type, "notnull", dflt_value, pk FROM pragma_table_info(?1) ORDER BY cid"#,
        )?;
        let columns = statement.query_map([table], |row| {
            Ok(Column {
                name: row.get(0)?,
                declared_type: row.get(1).unwrap_or_default(),
                is_required: row.get(2)?,
                default: row.get(3).unwrap_or_default(),
                is_key: row.get(4)?,
            })
        })?;
        columns.collect()
    }

    /// Hashes each table, and leaves the transaction open for reading the same rows again.
    pub fn hashed(self, ignore: &IgnoreList) -> Result<HashedDatabase> {
        let layout = self.layout(ignore)?;
        let mut row_sets = Vec::new();
        for table in &layout.tables {
            let mut rows = RowSet::default();
            self.scan(table, None, |row| {
                rows.add(values(row, table.columns.len()));
                Ok(())
            })?;
            row_sets.push(rows);
        }
        Ok(HashedDatabase {
            database: self,
            layout,
            row_sets,
        })
    }

    /// Visits the rows in their stored order. Each has the table's columns, and then the rowid if it is named.
    pub(super) fn scan(
        &self,
        table: &Table,
        rowid_name: Option<&str>,
        mut visit: impl FnMut(&Row) -> Result<()>,
    ) -> Result<()> {
        let mut selected: Vec<String> = table.columns.iter().map(|name| quote(name)).collect();
        selected.extend(rowid_name.map(str::to_owned));
        if selected.is_empty() {
            // Every column is ignored, but the rows still count.
            selected.push("NULL".into());
        }
        let query = format!(
            "SELECT {} FROM {} NOT INDEXED",
            selected.join(", "),
            quote(&table.name)
        );
        let mut statement = self.connection.prepare(&query).map_err(explain)?;
        let mut rows = statement.query([]).map_err(explain)?;
        while let Some(row) = rows.next().map_err(explain)? {
            visit(row)?;
        }
        Ok(())
    }

    /// The name by which to reach a table's implicit rowid. There is none in a table `WITHOUT ROWID`, or
    /// where an `INTEGER PRIMARY KEY` is the rowid.
    pub(super) fn rowid_name(&self, table: &str) -> Result<Option<&'static str>> {
        // Every other primary key has an index of its own.
        let key_is_rowid: bool = self.connection.query_row(
            "SELECT EXISTS (SELECT 1 FROM pragma_table_info(?1) WHERE pk)
                AND NOT EXISTS (SELECT 1 FROM pragma_index_list(?1) WHERE origin = 'pk')",
            [table],
            |row| row.get(0),
        )?;
        if key_is_rowid {
            return Ok(None);
        }
        let taken = self.texts("SELECT lower(name) FROM pragma_table_xinfo(?1)", [table])?;
        let is_usable = |name: &&str| {
            let query = format!("SELECT {name} FROM {}", quote(table));
            !taken.iter().any(|column| column == name) && self.connection.prepare(&query).is_ok()
        };
        Ok(ROWID_NAMES.into_iter().find(is_usable))
    }

    /// Every name that `[state] ignore` could hold: each table and view, and each `table.column`.
    pub fn ignorable_names(&self) -> Result<Vec<String>> {
        let layout = self.layout(&IgnoreList::default())?;
        let owners = layout
            .schema
            .iter()
            .filter(|definition| matches!(definition.kind().as_str(), "table" | "view"));
        let mut names: Vec<String> = owners.map(Definition::name).collect();
        for table in layout.schema.iter().filter_map(FullText::of) {
            names.extend(
                table
                    .columns
                    .iter()
                    .map(|column| format!("{}.{column}", table.name)),
            );
        }
        for table in &layout.tables {
            let columns = self.texts("SELECT name FROM pragma_table_xinfo(?1)", [&table.name])?;
            names.extend(
                columns
                    .iter()
                    .map(|column| format!("{}.{column}", table.name)),
            );
        }
        Ok(names)
    }

    fn texts(&self, query: &str, parameters: impl rusqlite::Params) -> Result<Vec<String>> {
        let mut statement = self.connection.prepare(query)?;
        let texts = statement.query_map(parameters, |row| row.get(0))?;
        Ok(texts.collect::<rusqlite::Result<_>>()?)
    }
}

/// The present state of a database.
pub struct HashedDatabase {
    database: Database,
    layout: Layout,
    row_sets: Vec<RowSet>,
}

impl Tables for HashedDatabase {
    fn layout(&self) -> &Layout {
        &self.layout
    }

    fn row_sets(&self) -> &[RowSet] {
        &self.row_sets
    }

    fn each_row(&self, table: usize, visit: &mut RowVisitor) -> Result<()> {
        let table = &self.layout.tables[table];
        self.database.scan(table, None, |row| {
            visit(&values(row, table.columns.len()).collect::<Vec<_>>())
        })
    }
}

/// The first `width` values of a row, which the query must have selected.
pub(super) fn values<'a>(row: &'a Row, width: usize) -> impl Iterator<Item = ValueRef<'a>> {
    (0..width).map(|column| row.get_ref_unwrap(column))
}

pub(super) fn quote(name: &str) -> String {
    format!("\"{}\"", name.replace('"', "\"\""))
}

/// SQLite's own words may quote the file's content, so the common causes get ours.
pub(super) fn explain(error: rusqlite::Error) -> anyhow::Error {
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

/// A row of the orchestrator's `tasks` table.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct StateTask {
    pub id: String,
    pub title: Option<String>,
}

impl Database {
    /// The snapshot under `form = "summary"`. A missing table counts 0.
    pub fn summary(&self) -> Result<String> {
        let count = |table: &str| -> rusqlite::Result<i64> {
            if self.columns(table)?.is_empty() {
                return Ok(0);
            }
            self.connection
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

    /// Empty where the table or a needed column is missing, since not every state tracks tasks.
    fn tasks_where(&self, column: &str, value: &str) -> rusqlite::Result<Vec<StateTask>> {
        let columns = self.columns("tasks")?;
        let has = |name: &str| {
            columns
                .iter()
                .any(|known| known.name.eq_ignore_ascii_case(name))
        };
        if !has("id") || !has(column) {
            return Ok(Vec::new());
        }
        let title = if has("title") { "title" } else { "NULL" };
        // An index may be ordered by a collation that we do not have.
        let mut statement = self.connection.prepare(&format!(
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
}
