//! The weights that ship in the binary, read in place.
//!
//! The file is a sorted run of records: a table's number, a feature's key (big-endian), and one signed
//! byte for each standard type.

use super::features::{Group, Key};
use super::model::{Row, STANDARD_TYPES, WIDTH, add_scaled};

const HEAD: usize = 5;
const RECORD: usize = HEAD + STANDARD_TYPES.len();
/// Steps of a stored byte in one unit of weight.
const STEPS: f32 = 32.0;
/// A feature with no weight as large as this is left out.
const LEAST_WEIGHT: f32 = 0.03;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Table {
    /// Where learning from a repository's paths starts.
    Paths,
    /// Where learning from its paths and the words of its subjects starts.
    PathsAndWords,
    /// What the patch adds to either.
    Content,
}

#[derive(Clone, Copy)]
pub struct Prior<'a>(pub &'a [u8]);

pub const SHIPPED: Prior = Prior(include_bytes!("prior.bin"));

impl Prior<'_> {
    pub fn row(&self, table: Table, key: Key) -> Option<Row> {
        let (records, _) = self.0.as_chunks::<RECORD>();
        let wanted = (table as u8, key);
        let at = records.binary_search_by_key(&wanted, |[table, a, b, c, d, ..]| {
            (*table, Key::from_be_bytes([*a, *b, *c, *d]))
        });
        let weights = &records[at.ok()?][HEAD..];
        Some(std::array::from_fn(|column| {
            weights
                .get(column)
                .map_or(0.0, |byte| f32::from(byte.cast_signed()) / STEPS)
        }))
    }

    /// Each group's weight is shared among those of its features that the table knows.
    pub fn score(&self, table: Table, groups: &[Group]) -> Row {
        let mut score = [0.0; WIDTH];
        for group in groups {
            let rows: Vec<Row> = group
                .keys
                .iter()
                .filter_map(|key| self.row(table, *key))
                .collect();
            rows.iter().for_each(|row| {
                add_scaled(&mut score, row, group.weight / (rows.len() as f32).sqrt())
            });
        }
        score
    }
}

/// One table's part of the file. Tables follow each other in the order of [`Table`].
pub fn encode(table: Table, mut rows: Vec<(Key, Row)>) -> Vec<u8> {
    rows.retain(|(_, row)| row.iter().any(|weight| weight.abs() >= LEAST_WEIGHT));
    rows.sort_by_key(|(key, _)| *key);
    let mut bytes = Vec::new();
    for (key, row) in rows {
        bytes.push(table as u8);
        bytes.extend(key.to_be_bytes());
        bytes.extend(
            row[..STANDARD_TYPES.len()]
                .iter()
                .map(|weight| ((weight * STEPS).round() as i8).cast_unsigned()),
        );
    }
    bytes
}
