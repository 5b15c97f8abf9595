//! `[state] ignore`: the tables and columns that are not part of a database's state.

use serde::{Deserialize, Serialize};

/// SQLite's full-text and R*Tree modules keep a virtual table `t` in ordinary tables named `t_SUFFIX`.
const BACKING_SUFFIXES: &[&str] = &[
    "config", "content", "data", "docsize", "idx", "node", "parent", "rowid", "segdir", "segments",
    "stat",
];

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
