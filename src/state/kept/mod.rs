//! Kept states: a state as git objects, found again by its snapshot. `docs/states.md` defines the format, which
//! lives in users' repositories.

mod chunks;
mod read;
mod write;

use serde::{Deserialize, Serialize};

use super::Kind;
use super::tables::{Counters, IgnoreList, Table};
use crate::git::program::Git;
use crate::git::state_refs;
use crate::message::snapshot::{self, Snapshot};
pub use read::KeptState;
pub use write::{Kept, keep_database, keep_file, keep_json};

const FORMAT: u32 = 1;
/// The same tree, under a finer snapshot. An older release could not check it, and would call it corrupt.
const FORMAT_UNDER_FINER_SNAPSHOT: u32 = 2;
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

/// The snapshot under which JSON is kept, which is one that no other JSON has unless their own `hash` is the same.
pub fn json_snapshot(snapshot: &Snapshot) -> Snapshot {
    snapshot
        .finer()
        .unwrap_or(snapshot)
        .clone()
        .hashed_if_long()
}

/// The snapshot under which a database is kept: the finer one, if the usual one names a copy with other counters.
pub fn database_snapshot(git: &Git, snapshot: &Snapshot, counters: &Counters) -> Snapshot {
    let earlier = read::manifest_at(git, &ref_name(&snapshot.value()));
    match (
        earlier.and_then(|manifest| manifest.database),
        snapshot.finer(),
    ) {
        (Some(facts), Some(finer)) if facts.counters() != *counters => finer.clone(),
        _ => snapshot.clone(),
    }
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

impl DatabaseFacts {
    fn counters(&self) -> Counters {
        Counters {
            user_version: self.user_version,
            application_id: self.application_id,
            sequences: self.tables.iter().map(|table| table.sequence).collect(),
        }
    }
}

#[derive(Serialize, Deserialize)]
pub struct KeptTable {
    #[serde(flatten)]
    pub table: Table,
    /// The table's `AUTOINCREMENT` counter.
    pub sequence: Option<i64>,
}
