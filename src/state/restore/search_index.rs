//! Gives a full-text table a new index, where the old one held ignored text and so was not kept.

use std::path::Path;

use anyhow::Result;
use rusqlite::{Connection, params_from_iter};

use crate::state::database::{quote, values};
use crate::state::full_text::FullText;
use crate::state::kept::KeptState;
use crate::state::tables::Tables;
use crate::text;

/// Returns a warning for each index that has to stay empty.
pub fn rebuild_missing(state: &KeptState, path: &Path) -> Result<Vec<String>> {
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
