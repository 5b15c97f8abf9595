//! Keeps a state. Each function reads its state once, so the snapshot that it returns is that of what it stored.

use std::cell::RefCell;
use std::io::{Read, Write};

use anyhow::Result;
use rusqlite::types::ValueRef;

use super::chunks::ChunkWriter;
use super::{DatabaseFacts, KeptState, KeptTable, Manifest};
use crate::files;
use crate::git::objects::{ObjectWriter, TreeEntry};
use crate::git::program::Git;
use crate::git::state_refs;
use crate::state::database::{self, Database};
use crate::state::digest::{self, RowSet};
use crate::state::ignore::IgnoreList;
use crate::state::tables::Table;
use crate::state::{Kind, copy_and_hash, row};
use crate::trail::snapshot::Snapshot;

pub fn keep_json(git: &Git, bytes: &[u8]) -> Result<Snapshot> {
    let snapshot = Snapshot::from_json(&files::decode(bytes)?)?.hashed_if_long();
    let writer = StateWriter::start(git)?;
    let mut content = writer.stream();
    content.write_all(bytes)?;
    writer.add(super::CONTENT_STREAM, content)?;
    writer.publish(Kind::Json, None, snapshot)
}

pub fn keep_file(git: &Git, bytes: impl Read) -> Result<Snapshot> {
    let writer = StateWriter::start(git)?;
    let mut content = writer.stream();
    let snapshot = copy_and_hash(bytes, &mut content)?;
    writer.add(super::CONTENT_STREAM, content)?;
    writer.publish(Kind::PlainFile, None, snapshot)
}

pub fn keep_database(git: &Git, database: &Database, ignore: &IgnoreList) -> Result<Snapshot> {
    let layout = database.layout(ignore)?;
    let writer = StateWriter::start(git)?;
    let mut schema = writer.stream();
    for definition in &layout.schema {
        write_row(&mut schema, &definition.0.values())?;
    }
    writer.add(super::SCHEMA_STREAM, schema)?;
    let mut facts = DatabaseFacts {
        ignore: ignore.clone(),
        user_version: database.header_number("user_version")?,
        application_id: database.header_number("application_id")?,
        tables: Vec::new(),
    };
    let mut row_sets = Vec::new();
    for (position, table) in layout.tables.iter().enumerate() {
        row_sets.push(keep_table(&writer, database, position, table)?);
        facts.tables.push(KeptTable {
            table: table.clone(),
            sequence: database.sequence(&table.name)?,
        });
    }
    let snapshot = digest::snapshot(&layout, &row_sets);
    writer.publish(Kind::Database, Some(facts), snapshot)
}

/// Implicit rowids are no part of the hash, but a full-text index refers to rows by them. They get a stream of
/// their own, so that the rows cost nothing again when `VACUUM` renumbers them.
fn keep_table(
    writer: &StateWriter,
    database: &Database,
    position: usize,
    table: &Table,
) -> Result<RowSet> {
    let (mut rows, mut rowids) = (writer.stream(), RowidRuns::new(writer.stream()));
    let (mut row_set, width) = (RowSet::default(), table.columns.len());
    let rowid_name = database.rowid_name(&table.name)?;
    database.scan(table, rowid_name, |row| {
        let values: Vec<ValueRef> = database::values(row, width).collect();
        write_row(&mut rows, &values)?;
        row_set.add(values);
        if rowid_name.is_some() {
            rowids.add(row.get(width)?)?;
        }
        Ok(())
    })?;
    rowids.end_run()?;
    writer.add(&super::rows_stream(position), rows)?;
    writer.add(&super::rowids_stream(position), rowids.stream)?;
    Ok(row_set)
}

fn write_row(stream: &mut ChunkWriter, values: &[ValueRef]) -> Result<()> {
    let mut outcome = Ok(());
    for value in values {
        row::encode(*value, |bytes| {
            if outcome.is_ok() {
                outcome = stream.write_all(bytes);
            }
        });
    }
    outcome?;
    Ok(stream.write_all(&[row::END_OF_ROW])?)
}

/// Writes each run of consecutive rowids as a row of its first and its last.
struct RowidRuns<'a> {
    stream: ChunkWriter<'a>,
    run: Option<(i64, i64)>,
}

impl<'a> RowidRuns<'a> {
    fn new(stream: ChunkWriter<'a>) -> Self {
        Self { stream, run: None }
    }

    fn add(&mut self, rowid: i64) -> Result<()> {
        match &mut self.run {
            Some((_, last)) if last.checked_add(1) == Some(rowid) => *last = rowid,
            _ => {
                self.end_run()?;
                self.run = Some((rowid, rowid));
            }
        }
        Ok(())
    }

    fn end_run(&mut self) -> Result<()> {
        let Some((first, last)) = self.run.take() else {
            return Ok(());
        };
        write_row(&mut self.stream, &[first, last].map(ValueRef::Integer))
    }
}

/// A state whose objects are being written, and that no ref names yet.
struct StateWriter<'a> {
    git: &'a Git,
    objects: RefCell<ObjectWriter>,
    streams: RefCell<Vec<TreeEntry>>,
}

impl<'a> StateWriter<'a> {
    fn start(git: &'a Git) -> Result<Self> {
        Ok(Self {
            git,
            objects: RefCell::new(ObjectWriter::start(git)?),
            streams: RefCell::default(),
        })
    }

    fn stream(&self) -> ChunkWriter<'_> {
        ChunkWriter::new(&self.objects)
    }

    fn add(&self, name: &str, stream: ChunkWriter) -> Result<()> {
        self.streams.borrow_mut().extend(stream.finish(name)?);
        Ok(())
    }

    fn publish(
        self,
        kind: Kind,
        database: Option<DatabaseFacts>,
        snapshot: Snapshot,
    ) -> Result<Snapshot> {
        let manifest = Manifest {
            format: super::FORMAT,
            kind,
            database,
        };
        let (mut objects, mut entries) = (self.objects.into_inner(), self.streams.into_inner());
        entries.push(TreeEntry::Blob {
            name: super::MANIFEST.into(),
            id: objects.blob(&serde_json::to_vec(&manifest)?)?,
        });
        let tree = objects.tree(&entries)?;
        let recorded = snapshot.value();
        let name = super::ref_name(&recorded);
        let earlier = state_refs::target(self.git, &name);
        // Earlier commits rely on the copy that was kept first, so it gives way only if it is damaged.
        let is_kept = earlier
            .as_ref()
            .is_some_and(|old| *old == tree || KeptState::open(self.git, old, &recorded).is_ok());
        if !is_kept {
            state_refs::set(self.git, &name, &tree, earlier.as_deref())?;
        }
        Ok(snapshot)
    }
}
