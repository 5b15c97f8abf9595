//! A row as bytes. The state hash and the kept states share this encoding, so it can never change.
//!
//! A value is a tag, then 8 bytes (none for NULL), then the content of a text or a blob. In a kept state, a line
//! feed ends each row.

use std::io::{BufRead, Read};

use anyhow::{Result, bail, ensure};
use rusqlite::types::ValueRef;

pub const END_OF_ROW: u8 = b'\n';
const NUMBER_BYTES: usize = 8;

/// Hands the value's bytes to `write` in pieces, so that a large blob is never copied.
pub fn encode(value: ValueRef, mut write: impl FnMut(&[u8])) {
    let (tag, number, content): (u8, u64, &[u8]) = match value {
        ValueRef::Null => return write(b"N"),
        ValueRef::Integer(integer) => (b'I', integer.cast_unsigned(), &[]),
        ValueRef::Real(real) => (b'R', real.to_bits(), &[]),
        ValueRef::Text(text) => (b'T', text.len() as u64, text),
        ValueRef::Blob(blob) => (b'B', blob.len() as u64, blob),
    };
    let mut start = [tag; 1 + NUMBER_BYTES];
    start[1..].copy_from_slice(&number.to_be_bytes());
    write(&start);
    if !content.is_empty() {
        write(content);
    }
}

/// A row that owns its values. Unlike rusqlite's `Value`, it can hold text that is not UTF-8.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct OwnedRow(Vec<u8>);

impl OwnedRow {
    pub fn new<'a>(values: impl IntoIterator<Item = ValueRef<'a>>) -> Self {
        let mut row = Self::default();
        for value in values {
            row.push(value);
        }
        row
    }

    pub fn push(&mut self, value: ValueRef) {
        encode(value, |piece| self.0.extend_from_slice(piece));
    }

    /// Replaces this row with the next one of a kept state. Returns false at the end.
    pub fn read_next(&mut self, reader: &mut impl BufRead) -> Result<bool> {
        self.0.clear();
        if reader.fill_buf()?.is_empty() {
            return Ok(false);
        }
        loop {
            let mut tag = [0];
            reader.read_exact(&mut tag)?;
            match tag[0] {
                END_OF_ROW => return Ok(true),
                b'N' => self.0.push(b'N'),
                tag @ (b'I' | b'R' | b'T' | b'B') => self.read_value(tag, reader)?,
                _ => bail!("a row holds an unknown kind of value"),
            }
        }
    }

    fn read_value(&mut self, tag: u8, reader: &mut impl BufRead) -> Result<()> {
        let mut number = [0; NUMBER_BYTES];
        reader.read_exact(&mut number)?;
        self.0.push(tag);
        self.0.extend_from_slice(&number);
        if matches!(tag, b'T' | b'B') {
            // The length may be damaged, so no room is reserved for it in advance.
            let length = u64::from_be_bytes(number);
            let read = reader.take(length).read_to_end(&mut self.0)?;
            ensure!(read as u64 == length, "a row is cut short");
        }
        Ok(())
    }

    pub fn values(&self) -> Vec<ValueRef<'_>> {
        let mut rest = self.0.as_slice();
        std::iter::from_fn(|| take_value(&mut rest)).collect()
    }
}

fn take_value<'a>(bytes: &mut &'a [u8]) -> Option<ValueRef<'a>> {
    let tag = *bytes.split_off_first()?;
    if tag == b'N' {
        return Some(ValueRef::Null);
    }
    let number = u64::from_be_bytes(bytes.split_off(..NUMBER_BYTES)?.try_into().ok()?);
    Some(match tag {
        b'I' => ValueRef::Integer(number.cast_signed()),
        b'R' => ValueRef::Real(f64::from_bits(number)),
        b'T' => ValueRef::Text(bytes.split_off(..usize::try_from(number).ok()?)?),
        _ => ValueRef::Blob(bytes.split_off(..usize::try_from(number).ok()?)?),
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn read(mut bytes: &[u8]) -> Result<OwnedRow> {
        let mut row = OwnedRow::default();
        row.read_next(&mut bytes)?;
        Ok(row)
    }

    #[test]
    fn every_kind_of_value_comes_back() {
        let values = [
            ValueRef::Null,
            ValueRef::Integer(-10),
            ValueRef::Real(0.5),
            ValueRef::Text(b"\xff\n"),
            ValueRef::Blob(b""),
        ];
        let bytes = [OwnedRow::new(values).0, vec![END_OF_ROW]].concat();
        assert_eq!(read(&bytes).unwrap().values(), values);
    }

    #[test]
    fn damaged_rows_are_errors() {
        for bytes in [
            &b"N"[..],
            b"X\n",
            b"I12",
            b"B\xff\xff\xff\xff\xff\xff\xff\xffa\n",
        ] {
            assert!(read(bytes).is_err(), "{bytes:?}");
        }
    }
}
