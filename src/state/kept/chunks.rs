//! A stream of bytes as a tree of blobs.
//!
//! The content decides where the stream is cut, and not the offset. An edit then changes only the blobs around
//! it, and every other blob is one that git has already. A reader only joins the blobs, so the cuts are no part of
//! the stored format.

use std::cell::RefCell;
use std::io::{self, BufRead, Cursor, Read, Write};

use anyhow::Result;

use crate::git::objects::{BlobReader, ObjectWriter, TreeEntry};

const MIN_BYTES: usize = 48 * 1024;
const MAX_BYTES: usize = 256 * 1024;
/// A cut falls where this many top bits of the rolling hash are zero: on average 32 KiB after the minimum.
const CUT_BITS: u32 = 15;

/// A fixed random number for each byte, from the SplitMix64 generator.
static BYTE_HASHES: [u64; 256] = {
    let mut hashes = [0; 256];
    let mut byte = 0;
    while byte < hashes.len() {
        let mut mixed = (byte as u64 + 1).wrapping_mul(0x9e37_79b9_7f4a_7c15);
        mixed = (mixed ^ (mixed >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        mixed = (mixed ^ (mixed >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        hashes[byte] = mixed ^ (mixed >> 31);
        byte += 1;
    }
    hashes
};

/// The length of the first chunk. Each step shifts older bytes out of the hash, so it depends on the last 64 only.
fn first_cut(bytes: &[u8]) -> usize {
    let end = bytes.len().min(MAX_BYTES);
    let mut hash = 0_u64;
    let candidates = bytes.get(MIN_BYTES..end).unwrap_or_default();
    let cut = candidates.iter().position(|byte| {
        hash = (hash << 1).wrapping_add(BYTE_HASHES[usize::from(*byte)]);
        hash >> (u64::BITS - CUT_BITS) == 0
    });
    cut.map_or(end, |position| MIN_BYTES + position)
}

pub struct ChunkWriter<'a> {
    objects: &'a RefCell<ObjectWriter>,
    pending: Vec<u8>,
    chunks: Vec<TreeEntry>,
}

impl<'a> ChunkWriter<'a> {
    pub fn new(objects: &'a RefCell<ObjectWriter>) -> Self {
        Self {
            objects,
            pending: Vec::new(),
            chunks: Vec::new(),
        }
    }

    /// The stream's tree under this name. An empty stream has none.
    pub fn finish(mut self, name: &str) -> Result<Option<TreeEntry>> {
        while !self.pending.is_empty() {
            self.store_chunk()?;
        }
        if self.chunks.is_empty() {
            return Ok(None);
        }
        Ok(Some(TreeEntry::Tree {
            name: name.to_owned(),
            id: self.objects.borrow_mut().tree(&self.chunks)?,
        }))
    }

    fn store_chunk(&mut self) -> Result<()> {
        let cut = first_cut(&self.pending);
        self.chunks.push(TreeEntry::Blob {
            name: format!("{:08}", self.chunks.len()),
            id: self.objects.borrow_mut().blob(&self.pending[..cut])?,
        });
        self.pending.drain(..cut);
        Ok(())
    }
}

impl Write for ChunkWriter<'_> {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        if self.pending.len() == MAX_BYTES {
            self.store_chunk().map_err(io::Error::other)?;
        }
        let taken = bytes.len().min(MAX_BYTES - self.pending.len());
        self.pending.extend_from_slice(&bytes[..taken]);
        Ok(taken)
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

pub struct ChunkReader<'a> {
    blobs: &'a RefCell<BlobReader>,
    unread_ids: &'a [String],
    chunk: Cursor<Vec<u8>>,
}

impl<'a> ChunkReader<'a> {
    pub fn new(blobs: &'a RefCell<BlobReader>, ids: &'a [String]) -> Self {
        Self {
            blobs,
            unread_ids: ids,
            chunk: Cursor::default(),
        }
    }
}

impl BufRead for ChunkReader<'_> {
    fn fill_buf(&mut self) -> io::Result<&[u8]> {
        while self.chunk.fill_buf()?.is_empty()
            && let Some(id) = self.unread_ids.split_off_first()
        {
            let content = self.blobs.borrow_mut().read(id);
            self.chunk = Cursor::new(content.map_err(io::Error::other)?);
        }
        self.chunk.fill_buf()
    }

    fn consume(&mut self, length: usize) {
        self.chunk.consume(length);
    }
}

impl Read for ChunkReader<'_> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        self.fill_buf()?;
        self.chunk.read(buffer)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn chunks(mut bytes: &[u8]) -> Vec<&[u8]> {
        let mut chunks = Vec::new();
        while !bytes.is_empty() {
            chunks.push(bytes.split_off(..first_cut(bytes)).unwrap());
        }
        chunks
    }

    #[test]
    fn an_insertion_leaves_most_chunks_as_they_were() {
        let old: String = (0..150_000).map(|row| format!("row {row}\n")).collect();
        let new = old.replacen("row 500\n", "row 500 has grown\n", 1);
        let (old, new) = (chunks(old.as_bytes()), chunks(new.as_bytes()));
        assert!(old.len() > 10);
        assert_eq!(new.iter().filter(|chunk| !old.contains(chunk)).count(), 1);
    }

    #[test]
    fn content_with_no_place_to_cut_is_cut_at_the_maximum() {
        assert_eq!(first_cut(&vec![0; 2 * MAX_BYTES]), MAX_BYTES);
    }
}
