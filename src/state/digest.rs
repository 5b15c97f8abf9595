//! The two hashes of a database, which `docs/state-hash.md` defines. They live in users' histories, so they can
//! never change.

use rusqlite::types::ValueRef;
use sha2::{Digest, Sha256};

use super::row;
use super::tables::Layout;
use crate::message::snapshot::{self, Snapshot};

const VERSION: &[u8] = b"git-pith state 1\n";
const VERSION_WITH_COUNTERS: &[u8] = b"git-pith state 2\n";

pub type RowHash = [u8; 32];

pub fn row_hash<'a>(values: impl IntoIterator<Item = ValueRef<'a>>) -> RowHash {
    let mut hasher = Sha256::new();
    for value in values {
        row::encode(value, |bytes| hasher.update(bytes));
    }
    hasher.finalize().into()
}

/// Rows in any order. Their hashes are added up as 256-bit numbers, so nothing has to be sorted or held.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct RowSet {
    count: u64,
    high: u128,
    low: u128,
}

impl RowSet {
    pub fn add<'a>(&mut self, values: impl IntoIterator<Item = ValueRef<'a>>) {
        let hash = row_hash(values);
        let number = |half: &[u8]| half.try_into().map_or(0, u128::from_be_bytes);
        let (high, low) = hash.split_at(size_of::<u128>());
        let (sum, carry) = self.low.overflowing_add(number(low));
        self.low = sum;
        self.high = self
            .high
            .wrapping_add(number(high))
            .wrapping_add(u128::from(carry));
        self.count += 1;
    }

    pub fn count(&self) -> u64 {
        self.count
    }

    fn write(&self, hasher: &mut Sha256) {
        hasher.update(self.count.to_be_bytes());
        hasher.update(self.high.to_be_bytes());
        hasher.update(self.low.to_be_bytes());
    }
}

/// `row_sets` has one entry for each of the layout's tables, in their order.
pub fn snapshot(layout: &Layout, row_sets: &[RowSet]) -> Snapshot {
    let mut schema = RowSet::default();
    for definition in &layout.schema {
        schema.add(definition.hashed_values());
    }
    let mut hasher = Sha256::new_with_prefix(VERSION);
    schema.write(&mut hasher);
    for (table, rows) in layout.tables.iter().zip(row_sets) {
        let name = ValueRef::Text(table.name.as_bytes());
        row::encode(name, |bytes| hasher.update(bytes));
        rows.write(&mut hasher);
    }
    let content_hash = hasher.finalize();
    let counters = &layout.counters;
    let mut hasher = Sha256::new_with_prefix(VERSION_WITH_COUNTERS).chain_update(content_hash);
    let header = [counters.user_version, counters.application_id].map(|number| Some(number.into()));
    for counter in header.iter().chain(&counters.sequences) {
        let value = counter.map_or(ValueRef::Null, ValueRef::Integer);
        row::encode(value, |bytes| hasher.update(bytes));
    }
    let snapshot = |hash: &[u8]| Snapshot::verbatim(&snapshot::sha256_text(hash));
    snapshot(&content_hash).with_finer(snapshot(&hasher.finalize()))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn row_set(numbers: &[i64]) -> RowSet {
        let mut rows = RowSet::default();
        for number in numbers {
            rows.add([ValueRef::Integer(*number)]);
        }
        rows
    }

    #[test]
    fn the_order_of_rows_does_not_count() {
        assert_eq!(row_set(&[1, 2, 3]), row_set(&[3, 1, 2]));
    }

    #[test]
    fn a_repeated_row_does_not_cancel_itself() {
        assert_ne!(row_set(&[1, 1]), row_set(&[2, 2]));
    }

    #[test]
    fn text_cannot_move_between_columns_unseen() {
        let hash = |texts: [&str; 2]| row_hash(texts.map(ValueRef::from));
        assert_ne!(hash(["ab", "c"]), hash(["a", "bc"]));
    }
}
