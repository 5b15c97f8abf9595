//! Kept states: a state as git objects, found again by its snapshot. `docs/states.md` defines the format, which
//! lives in users' repositories.

mod chunks;
mod read;
mod write;

use serde::{Deserialize, Serialize};

use super::Kind;
use super::ignore::IgnoreList;
use super::tables::Table;
use crate::git::state_refs;
use crate::trail::snapshot;
pub use read::KeptState;
pub use write::{keep_database, keep_file, keep_json};

const FORMAT: u32 = 1;
const MANIFEST: &str = "manifest.json";
const CONTENT_STREAM: &str = "content";
const SCHEMA_STREAM: &str = "schema";

fn rows_stream(table: usize) -> String {
    format!("rows-{table}")
}

fn rowids_stream(table: usize) -> String {
    format!("rowids-{table}")
}

/// The ref for the value that a footer holds.
pub fn ref_name(recorded: &str) -> String {
    format!("{}{}", state_refs::PREFIX, snapshot::key(recorded))
}

#[derive(Serialize, Deserialize)]
struct Manifest {
    format: u32,
    kind: Kind,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    database: Option<DatabaseFacts>,
}

/// What a kept database holds beside its schema and its rows.
#[derive(Default, Serialize, Deserialize)]
pub struct DatabaseFacts {
    pub ignore: IgnoreList,
    pub user_version: i32,
    pub application_id: i32,
    pub tables: Vec<KeptTable>,
}

#[derive(Serialize, Deserialize)]
pub struct KeptTable {
    #[serde(flatten)]
    pub table: Table,
    /// The table's `AUTOINCREMENT` counter.
    pub sequence: Option<i64>,
}
