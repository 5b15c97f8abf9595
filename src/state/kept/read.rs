//! Opens a kept state. It may have been fetched from anyone, so it is hashed before any of it is used.

use std::cell::RefCell;
use std::collections::HashMap;
use std::io::{BufRead, Read};
use std::path::Path;

use anyhow::{Context, Result, bail, ensure};
use rusqlite::types::ValueRef;
use serde::Deserialize;

use super::chunks::ChunkReader;
use super::{DatabaseFacts, Manifest};
use crate::files;
use crate::git::objects::{self, BlobReader};
use crate::git::program::Git;
use crate::state::digest::RowSet;
use crate::state::row::OwnedRow;
use crate::state::tables::{Definition, Layout, RowVisitor, Tables};
use crate::state::{Content, Kind};

pub struct KeptState {
    pub kind: Kind,
    /// Empty unless the state is a database, as are `layout` and `row_sets`.
    pub facts: DatabaseFacts,
    layout: Layout,
    row_sets: Vec<RowSet>,
    blobs: RefCell<BlobReader>,
    /// The ids of each stream's blobs, in order.
    streams: HashMap<String, Vec<String>>,
}

impl KeptState {
    /// Fails unless the tree holds the state whose snapshot is `recorded`.
    pub fn open(git: &Git, tree: &str, recorded: &str) -> Result<Self> {
        let mut streams: HashMap<String, Vec<String>> = HashMap::new();
        for (path, id) in objects::blobs_under(git, tree)? {
            let stream = path.split('/').next().unwrap_or_default();
            streams.entry(stream.to_owned()).or_default().push(id);
        }
        let mut blobs = BlobReader::start(git)?;
        let manifest_ids = streams.get(super::MANIFEST).context("it has no manifest")?;
        let manifest = parse_manifest(&blobs.read(&manifest_ids[0])?)?;
        let mut state = Self {
            kind: manifest.kind,
            facts: manifest.database.unwrap_or_default(),
            layout: Layout::default(),
            row_sets: Vec::new(),
            blobs: RefCell::new(blobs),
            streams,
        };
        state.layout = state.read_layout()?;
        state.row_sets = state.hash_tables()?;
        ensure!(
            state.content()?.snapshot()?.matches(recorded) == Some(true),
            "its content does not give the recorded snapshot"
        );
        Ok(state)
    }

    pub fn content(&self) -> Result<Content<'_>> {
        Ok(match self.kind {
            Kind::Database => Content::Database(Box::new(self)),
            Kind::PlainFile => Content::PlainFile(Box::new(self.bytes())),
            Kind::Json => {
                let name = Path::new("its JSON");
                let bytes = files::read_start(self.bytes(), name)?;
                files::ensure_small(bytes.len(), name)?;
                Content::Json(files::decode(&bytes)?)
            }
        })
    }

    /// The file as it was, for a state that is no database.
    pub fn bytes(&self) -> impl Read {
        self.stream(super::CONTENT_STREAM)
    }

    /// The implicit rowid of each of a table's rows, if it has them.
    pub fn rowids(&self, table: usize) -> Result<Option<impl Iterator<Item = i64>>> {
        let mut runs = Vec::new();
        each_row_of(self.stream(&super::rowids_stream(table)), |row| {
            let [ValueRef::Integer(first), ValueRef::Integer(last)] = row.values()[..] else {
                bail!("its rowids are damaged");
            };
            runs.push(first..=last);
            Ok(())
        })?;
        if runs.is_empty() {
            return Ok(None);
        }
        Ok(Some(runs.into_iter().flatten()))
    }

    fn stream(&self, name: &str) -> ChunkReader<'_> {
        let ids = self.streams.get(name).map_or(&[][..], Vec::as_slice);
        ChunkReader::new(&self.blobs, ids)
    }

    fn read_layout(&self) -> Result<Layout> {
        let mut schema = Vec::new();
        each_row_of(self.stream(super::SCHEMA_STREAM), |row| {
            schema.push(Definition(row.clone()));
            Ok(())
        })?;
        let tables = self.facts.tables.iter().map(|kept| kept.table.clone());
        Ok(Layout {
            schema,
            tables: tables.collect(),
            counters: self.facts.counters(),
        })
    }

    fn hash_tables(&self) -> Result<Vec<RowSet>> {
        let hash_table = |table: usize| {
            let mut rows = RowSet::default();
            self.each_row(table, &mut |values| {
                rows.add(values.iter().copied());
                Ok(())
            })?;
            Ok(rows)
        };
        (0..self.layout.tables.len()).map(hash_table).collect()
    }
}

impl Tables for &KeptState {
    fn layout(&self) -> &Layout {
        &self.layout
    }

    fn row_sets(&self) -> &[RowSet] {
        &self.row_sets
    }

    fn each_row(&self, table: usize, visit: &mut RowVisitor) -> Result<()> {
        let width = self.layout.tables[table].columns.len();
        each_row_of(self.stream(&super::rows_stream(table)), |row| {
            let values = row.values();
            ensure!(values.len() == width, "a row does not fit its table");
            visit(&values)
        })
    }
}

fn each_row_of(
    mut stream: impl BufRead,
    mut visit: impl FnMut(&OwnedRow) -> Result<()>,
) -> Result<()> {
    let mut row = OwnedRow::default();
    while row.read_next(&mut stream)? {
        visit(&row)?;
    }
    Ok(())
}

/// The one field of a manifest that every later format will have too.
#[derive(Deserialize)]
struct Version {
    format: u32,
}

fn parse_manifest(bytes: &[u8]) -> Result<Manifest> {
    const DAMAGED: &str = "its manifest is damaged";
    let Version { format } = serde_json::from_slice(bytes).context(DAMAGED)?;
    ensure!(
        (super::FORMAT..=super::FORMAT_UNDER_FINER_SNAPSHOT).contains(&format),
        "it is in format {format}, which needs a newer git-pith"
    );
    serde_json::from_slice(bytes).context(DAMAGED)
}

/// The manifest under a ref or a tree, with no check of the state itself.
pub(super) fn manifest_at(git: &Git, tree: &str) -> Option<Manifest> {
    parse_manifest(&manifest_bytes(git, tree)?).ok()
}

pub(super) fn is_in_newer_format(git: &Git, tree: &str) -> bool {
    manifest_bytes(git, tree)
        .and_then(|bytes| serde_json::from_slice(&bytes).ok())
        .is_some_and(|Version { format }| format > super::FORMAT_UNDER_FINER_SNAPSHOT)
}

fn manifest_bytes(git: &Git, tree: &str) -> Option<Vec<u8>> {
    let blob = format!("{tree}:{}", super::MANIFEST);
    git.output(["--no-replace-objects", "cat-file", "blob", &blob])
        .ok()
}
