//! Writes a kept state to a new file.

mod literals;
mod placeholders;
pub mod rows;
mod schema;

use std::io;
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use rusqlite::Connection;
use tempfile::NamedTempFile;

use super::database::Database;
use super::kept::KeptState;
use super::tables::Tables;
use super::{Kind, digest};
use crate::interrupt;
use schema::SubstituteResult;

/// SQLite would apply a leftover file with one of these endings to the new database, and corrupt it.
const JOURNAL_ENDINGS: [&str; 2] = ["-wal", "-journal"];

/// The file appears whole or not at all. Returns what the user should know about it.
pub fn to_file(state: &KeptState, path: &Path) -> Result<Vec<String>> {
    ensure_free(path, state.kind)?;
    let path = std::path::absolute(path)?;
    let folder = path.parent().context("name a file")?;
    ensure!(
        folder.is_dir(),
        "its folder does not exist; create it first"
    );
    let (mut file, _guard) = interrupt::guard(|| {
        let file = NamedTempFile::with_prefix_in(".pith-restore", folder)?;
        let unfinished = file.path().to_owned();
        Ok((file, move || drop(std::fs::remove_file(&unfinished))))
    })?;
    let mut warnings = Vec::new();
    if state.kind == Kind::Database {
        // A build that fails is rolled back, which leaves the file empty for the second try.
        warnings = build_database(state, file.path(), SubstituteResult::Null)
            .or_else(|_| build_database(state, file.path(), SubstituteResult::FirstArgument))?;
        ensure_same_snapshot(state, file.path())?;
        warnings.extend(rows::rebuild_search_indexes(state, file.path())?);
    } else {
        io::copy(&mut state.bytes(), &mut file)?;
    }
    file.as_file().sync_all()?;
    file.persist_noclobber(&path).map_err(|fault| fault.error)?;
    Ok(warnings)
}

fn ensure_free(path: &Path, kind: Kind) -> Result<()> {
    ensure!(
        path.symlink_metadata().is_err(),
        "it already exists, and `restore` never overwrites; name a new file"
    );
    for ending in JOURNAL_ENDINGS {
        let mut journal = path.as_os_str().to_owned();
        journal.push(ending);
        if kind == Kind::Database && Path::new(&journal).exists() {
            bail!(
                "{} exists, left by another database; move it away, or name another file",
                journal.display()
            );
        }
    }
    Ok(())
}

fn build_database(state: &KeptState, path: &Path, result: SubstituteResult) -> Result<Vec<String>> {
    let mut database = Database {
        connection: Connection::open(path)?,
    };
    // The rows go in as they were, even those that broke a foreign key.
    database.connection.execute_batch(&format!(
        "PRAGMA journal_mode = MEMORY; PRAGMA synchronous = OFF;
         PRAGMA foreign_keys = OFF; PRAGMA trusted_schema = OFF;
         BEGIN; PRAGMA user_version = {}; PRAGMA application_id = {}",
        state.facts.user_version, state.facts.application_id
    ))?;
    let substitutes =
        schema::create_tables_and_indexes(&mut database.connection, state.layout(), result)?;
    let mut warnings = rows::fill_tables(&database, state)?;
    schema::write_definitions(&database.connection, state.layout())?;
    database.connection.execute_batch("COMMIT")?;
    if !substitutes.is_empty() {
        warnings.push(format!(
            "the schema uses {}, which git-pith lacks; run `REINDEX` in your application before you \
             rely on an index, and rewrite any stored generated column that uses them",
            substitutes.join(" and ")
        ));
    }
    Ok(warnings)
}

/// Reads the new file as a commit would.
fn ensure_same_snapshot(state: &KeptState, path: &Path) -> Result<()> {
    let restored = Database::open(path)?.hashed(&state.facts.ignore)?;
    ensure!(
        digest::snapshot(restored.layout(), restored.row_sets()).value()
            == digest::snapshot(state.layout(), state.row_sets()).value(),
        "the rebuilt database does not give the recorded snapshot"
    );
    Ok(())
}
