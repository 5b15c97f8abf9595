//! A commit message on disk.

use std::fs::File;
use std::io::{Seek, SeekFrom};
use std::path::{Path, PathBuf};

use anyhow::Result;
use encoding_rs::Encoding;

use crate::config::personal::GitConfig;
use crate::message::buffer::Buffer;
use crate::message::cleanup::Cleanup;
use crate::{env, files};

pub struct MessageFile {
    pub buffer: Buffer,
    path: PathBuf,
    /// What was read, which is all of the file unless a huge diff hangs below the scissors.
    original: Vec<u8>,
}

/// Git sets this for a hook whenever it will open no editor.
pub fn editor_opens() -> bool {
    env::GIT_EDITOR.get().is_none_or(|editor| editor != ":")
}

impl MessageFile {
    pub fn load(path: &Path, config: &GitConfig, editor_opens: bool) -> Result<Self> {
        let original = files::read_start(files::open(path)?, path)?;
        let buffer = buffer(&original, config, editor_opens);
        let cleanup = &buffer.cleanup;
        files::ensure_small(
            if cleanup.cuts {
                cleanup.above_scissors(&original)
            } else {
                &original
            }
            .len(),
            path,
        )?;
        Ok(Self {
            buffer,
            path: path.to_owned(),
            original,
        })
    }

    /// Leaves the file alone if nothing has changed.
    pub fn save(&self) -> Result<()> {
        if self.buffer.raw == self.original {
            return Ok(());
        }
        if self.original.len() <= files::MAX_BYTES {
            return files::write(&self.path, &self.buffer.raw);
        }
        let mut rest = File::open(&self.path)?;
        rest.seek(SeekFrom::Start(self.original.len() as u64))?;
        files::replace(&self.path, &self.buffer.raw, rest)
    }
}

pub fn buffer(bytes: &[u8], config: &GitConfig, editor_opens: bool) -> Buffer {
    let encoding = config.commit_encoding();
    // Git would store a byte order mark as part of the subject, and refuses UTF-16.
    let raw = match Encoding::for_bom(bytes) {
        // Git's clean-up of `-F` adds one byte, which is half a character in UTF-16.
        Some((marked, _)) => encoding
            .encode(
                marked
                    .decode(bytes)
                    .0
                    .trim_end_matches(char::REPLACEMENT_CHARACTER),
            )
            .0
            .into_owned(),
        None => bytes.to_vec(),
    };
    let cleanup = Cleanup::infer(&config.cleanup(), editor_opens, &raw);
    Buffer::new(raw, cleanup, encoding)
}
