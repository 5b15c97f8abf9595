//! Keeps a state. Each function reads its state once, so the snapshot that it returns is that of what it stored.

use std::cell::RefCell;
use std::io::{Read, Write};

use anyhow::Result;
use rusqlite::types::ValueRef;

use super::chunks::ChunkWriter;
use super::{DatabaseFacts, KeptState, KeptTable, Manifest, read};
use crate::files;
use crate::git::objects::{ObjectWriter, TreeEntry};
use crate::git::program::Git;
use crate::git::state_refs;
use crate::message::snapshot::{Snapshot, compact};
use crate::state::database::{self, Database};
use crate::state::digest::{self, RowSet};
use crate::state::tables::{IgnoreList, Table};
use crate::state::{Content, Kind, copy_and_hash, row};

/// What became of a state that was to be kept.
pub struct Kept {
    pub snapshot: Snapshot,
    /// Set if the snapshot names a different state already, so that this one is not kept.
    pub clash: Option<Clash>,
}

/// The ids of two trees that have one snapshot.
pub struct Clash {
    pub ours: String,
    pub earlier: String,
}

pub fn keep_json(git: &Git, bytes: &[u8]) -> Result<Kept> {
    let json = files::decode(bytes)?;
    let usual = Snapshot::from_json(&json)?;
    let format = match usual.finer() {
        Some(_) => super::FORMAT_UNDER_FINER_SNAPSHOT,
        None => super::FORMAT,
    };
    let writer = StateWriter::start(git)?;
    let mut content = writer.stream();
    content.write_all(bytes)?;
    writer.add(super::CONTENT_STREAM, content)?;
    let tree = writer.tree(&Manifest {
        format,
        kind: Kind::Json,
        database: None,
    })?;
    // Only JSON can bring a `hash` of its own, so only here can two contents have one snapshot.
    let is_same = |earlier: &KeptState| match earlier.content() {
        Ok(Content::Json(other)) => {
            let compact = |json| {
                compact::whole(json)
                    .map(|value| value.get().to_owned())
                    .ok()
            };
            compact(&other) == compact(&json)
        }
        _ => false,
    };
    publish(git, tree, super::json_snapshot(&usual), is_same)
}

pub fn keep_file(git: &Git, bytes: impl Read) -> Result<Kept> {
    let writer = StateWriter::start(git)?;
    let mut content = writer.stream();
    let snapshot = copy_and_hash(bytes, &mut content)?;
    writer.add(super::CONTENT_STREAM, content)?;
    let tree = writer.tree(&Manifest {
        format: super::FORMAT,
        kind: Kind::PlainFile,
        database: None,
    })?;
    publish(git, tree, snapshot, |earlier| {
        earlier.kind == Kind::PlainFile
    })
}

pub fn keep_database(git: &Git, database: &Database, ignore: &IgnoreList) -> Result<Kept> {
    let layout = database.layout(ignore)?;
    let writer = StateWriter::start(git)?;
    let mut schema = writer.stream();
    for definition in &layout.schema {
        write_row(&mut schema, &definition.0.values())?;
    }
    writer.add(super::SCHEMA_STREAM, schema)?;
    let counters = &layout.counters;
    let mut facts = DatabaseFacts {
        ignore: ignore.clone(),
        user_version: counters.user_version,
        application_id: counters.application_id,
        tables: Vec::new(),
    };
    let mut row_sets = Vec::new();
    for (position, table) in layout.tables.iter().enumerate() {
        row_sets.push(keep_table(&writer, database, position, table)?);
        facts.tables.push(KeptTable {
            table: table.clone(),
            sequence: counters.sequences[position],
        });
    }
    let usual = digest::snapshot(&layout, &row_sets);
    let is_same = |earlier: &KeptState| {
        earlier.kind == Kind::Database && earlier.facts.counters() == *counters
    };
    let mut manifest = Manifest {
        format: super::FORMAT,
        kind: Kind::Database,
        database: Some(facts),
    };
    let kept = publish(git, writer.tree(&manifest)?, usual, is_same)?;
    match (&kept.clash, kept.snapshot.finer()) {
        (Some(_), Some(finer)) => {
            manifest.format = super::FORMAT_UNDER_FINER_SNAPSHOT;
            publish(git, writer.tree(&manifest)?, finer.clone(), is_same)
        }
        _ => Ok(kept),
    }
}

/// Names a tree by its snapshot. Earlier commits rely on the copy that was kept first, so that gives way only if
/// it is damaged.
fn publish(
    git: &Git,
    tree: String,
    snapshot: Snapshot,
    is_same: impl Fn(&KeptState) -> bool,
) -> Result<Kept> {
    let recorded = snapshot.value();
    let name = super::ref_name(&recorded);
    loop {
        let earlier = state_refs::target(git, &name);
        if let Some(earlier) = &earlier {
            if *earlier == tree {
                return Ok(Kept {
                    snapshot,
                    clash: None,
                });
            }
            match KeptState::open(git, earlier, &recorded) {
                Ok(state) if !is_same(&state) => {
                    let clash = Some(Clash {
                        ours: tree,
                        earlier: earlier.clone(),
                    });
                    return Ok(Kept { snapshot, clash });
                }
                Err(_) if !read::is_in_newer_format(git, earlier) => {}
                _ => {
                    return Ok(Kept {
                        snapshot,
                        clash: None,
                    });
                }
            }
        }
        if state_refs::set(git, &name, &tree, earlier.as_deref())? {
            return Ok(Kept {
                snapshot,
                clash: None,
            });
        }
    }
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
struct StateWriter {
    objects: RefCell<ObjectWriter>,
    streams: RefCell<Vec<TreeEntry>>,
}

impl StateWriter {
    fn start(git: &Git) -> Result<Self> {
        Ok(Self {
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

    fn tree(&self, manifest: &Manifest) -> Result<String> {
        let (mut objects, mut entries) = (self.objects.borrow_mut(), self.streams.borrow().clone());
        entries.push(TreeEntry::Blob {
            name: super::MANIFEST.into(),
            id: objects.blob(&serde_json::to_vec(manifest)?)?,
        });
        objects.tree(&entries)
    }
}
