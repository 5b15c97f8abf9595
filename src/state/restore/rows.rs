//! Fills the new database's tables.
//!
//! A full-text table gets a new index where the old one held ignored text and so was not kept.

use std::path::Path;

use anyhow::{Context, Result, anyhow};
use rusqlite::types::{Value, ValueRef};
use rusqlite::{Connection, ErrorCode, Statement, params_from_iter};

use super::placeholders::{IgnoredColumn, Placeholders};
use super::schema::complaint;
use crate::state::database::{Database, quote, values};
use crate::state::full_text::FullText;
use crate::state::kept::KeptState;
use crate::state::tables::{Table, Tables};
use crate::text;

/// How many sets of placeholders to try for one row.
const MAX_ATTEMPTS: usize = 20_000;

/// Returns a warning for each table whose placeholders break a `CHECK`.
pub fn fill_tables(database: &Database, state: &KeptState) -> Result<Vec<String>> {
    let tables = &state.layout().tables;
    // Tables with ignored columns come last, so that a placeholder can refer to a row of its parent table.
    let mut order = Vec::new();
    for (position, table) in tables.iter().enumerate() {
        let has_ignored = database.columns(&table.name)?.len() > table.columns.len();
        order.push((has_ignored, position));
    }
    order.sort_unstable();
    let mut warnings = Vec::new();
    for (has_ignored, position) in order {
        let name = text::quoted(&tables[position].name);
        let met_every_check = fill_table(database, state, position)
            .with_context(|| format!("cannot fill the table {name}"))?;
        if has_ignored && !met_every_check {
            warnings.push(format!(
                "no placeholder was found that meets every CHECK of the table {name}; \
                 `PRAGMA integrity_check` shows where to put your own"
            ));
        }
    }
    Ok(warnings)
}

/// Returns whether `CHECK` constraints were enforced throughout.
fn fill_table(database: &Database, state: &KeptState, position: usize) -> Result<bool> {
    let table = &state.layout().tables[position];
    let mut placeholders = placeholders(database, state, table)?;
    let mut rowids = state.rowids(position)?;
    let mut names: Vec<String> = table.columns.iter().map(|name| quote(name)).collect();
    names.extend(placeholders.column_names().map(quote));
    if rowids.is_some() {
        let rowid_name = database.rowid_name(&table.name)?;
        names.push(rowid_name.context("its rowids are damaged")?.to_owned());
    }
    // Only placeholders need checking: a kept value goes in as it was.
    let mut is_checking = !placeholders.is_empty();
    enforce_checks(database, is_checking)?;
    let mut insert = database.connection.prepare(&format!(
        "INSERT OR ABORT INTO {} ({}) VALUES ({})",
        quote(&table.name),
        names.join(", "),
        vec!["?"; names.len()].join(", ")
    ))?;
    state.each_row(position, &mut |values| {
        let rowid = rowids.as_mut().and_then(Iterator::next);
        placeholders.start_row();
        let mut outcome = insert_row(&mut insert, values, &mut placeholders, rowid);
        if outcome.is_err() && is_checking {
            is_checking = false;
            enforce_checks(database, false)?;
            placeholders.reset();
            outcome = insert_row(&mut insert, values, &mut placeholders, rowid);
        }
        outcome.map_err(|error| anyhow!(complaint(&error)))
    })?;
    if let Some(sequence) = state.facts.tables[position].sequence {
        set_sequence(database, &table.name, sequence)?;
    }
    Ok(is_checking)
}

/// Tries one set of placeholders after another, until SQLite accepts the row.
fn insert_row(
    insert: &mut Statement,
    values: &[ValueRef],
    placeholders: &mut Placeholders,
    rowid: Option<i64>,
) -> rusqlite::Result<()> {
    let mut attempts = 0;
    loop {
        let filler = placeholders.values(values);
        let all = values.iter().copied().chain(filler.values());
        let all = all.chain(rowid.map(ValueRef::Integer));
        let Err(error) = insert.execute(params_from_iter(all)) else {
            return Ok(());
        };
        // `Unknown` is SQLite's plain error, as when a constraint's JSON function meets other text.
        let is_about_values = matches!(
            error.sqlite_error_code(),
            Some(ErrorCode::ConstraintViolation | ErrorCode::TypeMismatch | ErrorCode::Unknown)
        );
        attempts += 1;
        if !is_about_values || placeholders.is_empty() || attempts == MAX_ATTEMPTS {
            return Err(error);
        }
        placeholders.try_another(&complaint(&error), attempts);
    }
}

fn placeholders(database: &Database, state: &KeptState, table: &Table) -> Result<Placeholders> {
    let mut ignored = Vec::new();
    for column in database.columns(&table.name)? {
        if !table.columns.contains(&column.name) {
            ignored.push(IgnoredColumn {
                parent_keys: parent_keys(database, &table.name, &column.name).unwrap_or_default(),
                column,
            });
        }
    }
    let definitions = state.layout().schema.iter().filter(|definition| {
        definition.kind() != "trigger" && definition.table().eq_ignore_ascii_case(&table.name)
    });
    let sql: Vec<String> = definitions.map(|definition| definition.sql()).collect();
    Ok(Placeholders::new(
        ignored,
        sql.join("\n"),
        table.columns.len(),
    ))
}

/// The values that a foreign key allows in this column. It fails where there is no such key or parent table.
fn parent_keys(database: &Database, table: &str, column: &str) -> rusqlite::Result<Vec<Value>> {
    let (parent, key): (String, String) = database.connection.query_row(
        r#"SELECT link."table", coalesce(link."to",
                  (SELECT name FROM pragma_table_info(link."table") WHERE pk = link.seq + 1))
           FROM pragma_foreign_key_list(?1) AS link WHERE link."from" = ?2 COLLATE NOCASE"#,
        [table, column],
        |row| Ok((row.get(0)?, row.get(1)?)),
    )?;
    let (parent, key) = (quote(&parent), quote(&key));
    let mut statement = database.connection.prepare(&format!(
        "SELECT {key} FROM {parent} NOT INDEXED WHERE {key} IS NOT NULL"
    ))?;
    statement.query_map([], |row| row.get(0))?.collect()
}

fn enforce_checks(database: &Database, enforces: bool) -> Result<()> {
    let pragma = format!("PRAGMA ignore_check_constraints = {}", !enforces);
    Ok(database.connection.execute_batch(&pragma)?)
}

fn set_sequence(database: &Database, table: &str, sequence: i64) -> Result<()> {
    let connection = &database.connection;
    connection.execute("DELETE FROM sqlite_sequence WHERE name = ?1", [table])?;
    connection.execute(
        "INSERT INTO sqlite_sequence VALUES (?1, ?2)",
        (table, sequence),
    )?;
    Ok(())
}

/// Returns a warning for each index that has to stay empty.
pub fn rebuild_search_indexes(state: &KeptState, path: &Path) -> Result<Vec<String>> {
    let mut warnings = Vec::new();
    for definition in &state.layout().schema {
        let Some(table) = FullText::of(definition) else {
            continue;
        };
        if !table
            .index_tables()
            .any(|name| state.facts.ignore.has(&name))
        {
            continue;
        }
        let connection = Connection::open(path)?;
        connection.execute_batch("PRAGMA journal_mode = MEMORY; PRAGMA trusted_schema = OFF")?;
        add_empty_index(&connection, &table, &definition.sql())?;
        let name = quote(&table.name);
        let rebuild = format!("INSERT INTO {name}({name}) VALUES ('rebuild')");
        if connection.execute(&rebuild, []).is_err() {
            warnings.push(format!(
                "the full-text index of {} held ignored text, and is empty; fill it again in your application",
                text::quoted(&table.name)
            ));
        }
    }
    Ok(warnings)
}

/// Has SQLite make the table in memory, and copies the parts that the restored file lacks.
fn add_empty_index(connection: &Connection, table: &FullText, sql: &str) -> Result<()> {
    let model = Connection::open_in_memory()?;
    if model.execute(sql, []).is_err() {
        // An empty index is the same with or without the application's own tokenizer.
        let (name, module) = (quote(&table.name), &table.module);
        model.execute(
            &format!("CREATE VIRTUAL TABLE {name} USING {module}(text)"),
            [],
        )?;
    }
    for name in table.index_tables() {
        let definition_in = |database: &Connection| -> rusqlite::Result<String> {
            database.query_row(
                "SELECT sql FROM sqlite_master WHERE name = ?1",
                [&name],
                |row| row.get(0),
            )
        };
        let (Ok(definition), Err(_)) = (definition_in(&model), definition_in(connection)) else {
            continue;
        };
        connection.execute(&definition, [])?;
        let mut selection = model.prepare(&format!("SELECT * FROM {}", quote(&name)))?;
        let width = selection.column_count();
        let insertion = format!(
            "INSERT INTO {} VALUES ({})",
            quote(&name),
            vec!["?"; width].join(", ")
        );
        let mut rows = selection.query([])?;
        while let Some(row) = rows.next()? {
            connection.execute(&insertion, params_from_iter(values(row, width)))?;
        }
    }
    Ok(())
}
