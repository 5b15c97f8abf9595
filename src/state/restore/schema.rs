//! Rebuilds a schema whose SQL may have come from anyone.
//!
//! Only `CREATE TABLE` and `CREATE INDEX` are executed, and SQLite is told to refuse whatever else they attempt.
//! Triggers, views and virtual tables are written into `sqlite_master` as text once the rows are in, so no trigger
//! fires and no module is needed.

use anyhow::{Context, Result, anyhow, ensure};
use rusqlite::functions::FunctionFlags;
use rusqlite::hooks::{AuthAction, AuthContext, Authorization};
use rusqlite::types::Value;
use rusqlite::{Connection, Error, params_from_iter};

use crate::state::tables::{Definition, Layout};
use crate::text;

const EXECUTED_STATEMENTS: [&str; 3] = ["CREATE TABLE", "CREATE INDEX", "CREATE UNIQUE INDEX"];
const ANY_ARGUMENT_COUNT: i32 = -1;

/// What the substitute for one of the application's own functions gives.
#[derive(Clone, Copy)]
pub enum SubstituteResult {
    /// This passes every `CHECK` and `UNIQUE`.
    Null,
    /// This is for a generated column that is `NOT NULL`.
    FirstArgument,
}

/// Returns the application's own functions and collations that needed a substitute.
pub fn create_tables_and_indexes(
    connection: &mut Connection,
    layout: &Layout,
    result: SubstituteResult,
) -> Result<Vec<String>> {
    let mut definitions: Vec<&Definition> = layout.schema.iter().collect();
    definitions.retain(|definition| has_pages(definition, layout));
    definitions.sort_by_key(|definition| definition.kind() == "index");
    let mut substitutes = Vec::new();
    connection.authorizer(Some(allow_creating_only))?;
    for definition in definitions {
        create(connection, &definition.sql(), result, &mut substitutes).with_context(|| {
            let name = text::quoted(&definition.name());
            format!("cannot create the {} {name}", definition.kind())
        })?;
    }
    connection.authorizer(None::<fn(AuthContext) -> Authorization>)?;
    Ok(substitutes)
}

fn has_pages(definition: &Definition, layout: &Layout) -> bool {
    let name = definition.name();
    match definition.kind().as_str() {
        "table" => layout.tables.iter().any(|table| table.name == name),
        kind => kind == "index",
    }
}

fn allow_creating_only(context: AuthContext) -> Authorization {
    match context.action {
        AuthAction::CreateTable { .. }
        | AuthAction::CreateIndex { .. }
        | AuthAction::Reindex { .. }
        | AuthAction::Read { .. }
        | AuthAction::Function { .. }
        | AuthAction::Insert {
            table_name: "sqlite_master",
        }
        | AuthAction::Update {
            table_name: "sqlite_master",
            ..
        } => Authorization::Allow,
        _ => Authorization::Deny,
    }
}

fn create(
    connection: &Connection,
    sql: &str,
    result: SubstituteResult,
    substitutes: &mut Vec<String>,
) -> Result<()> {
    let statement = sql.to_ascii_uppercase();
    ensure!(
        EXECUTED_STATEMENTS
            .iter()
            .any(|start| statement.starts_with(start)),
        "its SQL does something else"
    );
    // SQLite names one missing function or collation at a time.
    while let Err(error) = connection.execute(sql, []) {
        let complaint = complaint(&error);
        match add_substitute(connection, &complaint, result)? {
            Some(name) if !substitutes.contains(&name) => substitutes.push(name),
            _ => return Err(anyhow!(complaint)),
        }
    }
    Ok(())
}

/// SQLite's message, without the statement that rusqlite adds to it.
pub fn complaint(error: &Error) -> String {
    match error {
        Error::SqlInputError { msg, .. } => msg.clone(),
        _ => error.to_string(),
    }
}

/// A collation's substitute compares bytes, which keeps apart all that any collation keeps apart.
fn add_substitute(
    connection: &Connection,
    complaint: &str,
    result: SubstituteResult,
) -> Result<Option<String>> {
    if let Some(name) = complaint.strip_prefix("no such function: ") {
        let flags = FunctionFlags::SQLITE_UTF8
            | FunctionFlags::SQLITE_DETERMINISTIC
            | FunctionFlags::SQLITE_INNOCUOUS;
        connection.create_scalar_function(
            name,
            ANY_ARGUMENT_COUNT,
            flags,
            move |call| match result {
                SubstituteResult::FirstArgument if !call.is_empty() => call.get(0),
                _ => Ok(Value::Null),
            },
        )?;
        return Ok(Some(format!("the function {}", text::quoted(name))));
    }
    if let Some(name) = complaint.strip_prefix("no such collation sequence: ") {
        connection.create_collation(name, |a: &str, b: &str| a.cmp(b))?;
        return Ok(Some(format!("the collation {}", text::quoted(name))));
    }
    Ok(None)
}

/// Makes `sqlite_master` hold every definition byte for byte, since the hash covers their text.
pub fn write_definitions(connection: &Connection, layout: &Layout) -> Result<()> {
    connection.execute_batch("PRAGMA writable_schema = ON")?;
    for definition in &layout.schema {
        let statement = if has_pages(definition, layout) {
            "UPDATE sqlite_master SET sql = ?3, tbl_name = ?4 WHERE type = ?1 AND name = ?2"
        } else {
            "INSERT INTO sqlite_master(type, name, sql, tbl_name, rootpage) VALUES (?1, ?2, ?3, ?4, 0)"
        };
        connection.execute(statement, params_from_iter(definition.0.values()))?;
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn guarded(sql: &str) -> Result<Vec<String>> {
        let mut connection = Connection::open_in_memory()?;
        connection.authorizer(Some(allow_creating_only))?;
        let mut substitutes = Vec::new();
        create(&connection, sql, SubstituteResult::Null, &mut substitutes)?;
        Ok(substitutes)
    }

    #[test]
    fn a_definition_can_do_nothing_but_create() {
        for sql in [
            "ATTACH ':memory:' AS other",
            "CREATE TABLE t AS SELECT 1",
            "CREATE TABLE t(a); PRAGMA user_version = 1",
            "CREATE TABLE t(a); CREATE TABLE u(a)",
            "CREATE TABLE temp.t(a)",
            "CREATE VIRTUAL TABLE t USING fts5(a)",
        ] {
            assert!(guarded(sql).is_err(), "{sql}");
        }
    }

    #[test]
    fn an_applications_own_function_and_collation_get_substitutes() {
        assert_eq!(
            guarded("CREATE TABLE t(a COLLATE mine UNIQUE CHECK (is_valid(a)))").unwrap(),
            ["the collation `mine`", "the function `is_valid`"]
        );
    }
}
