//! The hash of a database's content. It lives in users' histories, so it can never change.

use rusqlite::types::ValueRef;
use sha2::{Digest, Sha256};

const VERSION: &[u8] = b"git-pith state 1\n";

/// Rows in any order. Their hashes are added up, so nothing has to be sorted or held.
#[derive(Default)]
pub struct RowSet {
    count: u64,
    high: u128,
    low: u128,
}

impl RowSet {
    pub fn add<'a>(
        &mut self,
        values: impl Iterator<Item = rusqlite::Result<ValueRef<'a>>>,
    ) -> rusqlite::Result<()> {
        let mut row = Sha256::new();
        for value in values {
            encode(&mut row, value?);
        }
        let hash = row.finalize();
        let number = |bytes: &[u8]| bytes.try_into().map_or(0, u128::from_be_bytes);
        let (low, carry) = self.low.overflowing_add(number(&hash[16..]));
        self.high = self
            .high
            .wrapping_add(number(&hash[..16]))
            .wrapping_add(u128::from(carry));
        self.low = low;
        self.count += 1;
        Ok(())
    }

    fn write(&self, hasher: &mut Sha256) {
        hasher.update(self.count.to_be_bytes());
        hasher.update(self.high.to_be_bytes());
        hasher.update(self.low.to_be_bytes());
    }
}

/// `tables` are sorted by name.
pub fn whole(schema: &RowSet, tables: &[(RowSet, String)]) -> Vec<u8> {
    let mut hasher = Sha256::new_with_prefix(VERSION);
    schema.write(&mut hasher);
    for (rows, name) in tables {
        encode(&mut hasher, ValueRef::Text(name.as_bytes()));
        rows.write(&mut hasher);
    }
    hasher.finalize().to_vec()
}

// value = tag, then 8 bytes (none for NULL), then the content of a text or a blob
fn encode(hasher: &mut Sha256, value: ValueRef) {
    let (tag, number, content): (u8, u64, &[u8]) = match value {
        ValueRef::Null => return hasher.update(b"N"),
        ValueRef::Integer(integer) => (b'I', integer.cast_unsigned(), &[]),
        ValueRef::Real(real) => (b'R', real.to_bits(), &[]),
        ValueRef::Text(text) => (b'T', text.len() as u64, text),
        ValueRef::Blob(blob) => (b'B', blob.len() as u64, blob),
    };
    let mut start = [tag; 9];
    start[1..].copy_from_slice(&number.to_be_bytes());
    hasher.update(start);
    hasher.update(content);
}
