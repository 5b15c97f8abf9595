//! The state: finding its file, reading it without ever writing to it, and keeping it in git.

pub mod database;
pub mod diff;
pub mod digest;
mod file;
mod full_text;
pub mod kept;
pub mod present;
pub mod recorded;
pub mod restore;
pub mod row;
pub mod tables;

use std::io::{self, Read, Write};

use anyhow::Result;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use crate::message::snapshot::{self, Snapshot};
pub use file::{StateFile, unreadable};
use tables::Tables;

const READ_BYTES: usize = 64 * 1024;

/// A kept state's manifest holds these names.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Kind {
    Json,
    Database,
    #[serde(rename = "file")]
    PlainFile,
}

/// A state that is open for reading: the present one, or a kept one.
pub enum Content<'a> {
    Json(String),
    Database(Box<dyn Tables + 'a>),
    PlainFile(Box<dyn Read + 'a>),
}

impl Content<'_> {
    pub fn snapshot(self) -> Result<Snapshot> {
        match self {
            Self::Json(text) => Snapshot::from_json(&text),
            Self::Database(tables) => Ok(digest::snapshot(tables.layout(), tables.row_sets())),
            Self::PlainFile(bytes) => copy_and_hash(bytes, &mut io::sink()),
        }
    }
}

/// The snapshot of a file that is neither JSON nor a database.
fn copy_and_hash(mut bytes: impl Read, copy: &mut impl Write) -> Result<Snapshot> {
    let (mut hasher, mut buffer) = (Sha256::new(), vec![0; READ_BYTES]);
    loop {
        let length = bytes.read(&mut buffer)?;
        if length == 0 {
            return Ok(Snapshot::verbatim(&snapshot::sha256_text(
                &hasher.finalize(),
            )));
        }
        hasher.update(&buffer[..length]);
        copy.write_all(&buffer[..length])?;
    }
}
