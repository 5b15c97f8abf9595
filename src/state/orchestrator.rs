//! What we read from the tables that the `devs` orchestrator is known to have.

use anyhow::Result;

use super::database::{Database, explain};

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
