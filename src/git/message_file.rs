//! A commit message on disk.

use std::fs::File;
use std::io::{Seek, SeekFrom};
use std::path::{Path, PathBuf};

use anyhow::Result;
use encoding_rs::Encoding;

use super::commit_command::CommitCommand;
use super::config::GitConfig;
use super::program::GitVersion;
use crate::message::buffer::Buffer;
use crate::message::cleanup::{Cleanup, Editor, Settings};
use crate::{env, files};

pub struct MessageFile {
    pub buffer: Buffer,
    path: PathBuf,
    /// What was read, which is all of the file unless a huge diff hangs below the scissors.
    original: Vec<u8>,
}

/// Git sets `GIT_EDITOR=:` for a hook whenever it will open no editor.
pub fn editor_opens() -> bool {
    env::GIT_EDITOR.get().is_none_or(|editor| editor != ":")
}

impl MessageFile {
    pub fn load(path: &Path, config: &GitConfig, editor_opens: bool) -> Result<Self> {
        let original = files::read_start(files::open(path)?, path)?;
        let command = CommitCommand::running();
        let buffer = buffer_for(&original, config, editor_opens, command);
        let kept = if buffer.cleanup.cuts {
            buffer.cleanup.above_scissors(&original)
        } else {
            &original
        };
        files::ensure_small(kept.len(), path)?;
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

/// A message for a `git commit` that has not started yet.
pub fn buffer(bytes: &[u8], config: &GitConfig, editor_opens: bool) -> Buffer {
    buffer_for(bytes, config, editor_opens, None)
}

fn buffer_for(
    bytes: &[u8],
    config: &GitConfig,
    editor_opens: bool,
    command: Option<CommitCommand>,
) -> Buffer {
    let charset = config.commit_charset();
    // Git would store a byte order mark as part of the subject, and refuses UTF-16.
    let unmarked = Encoding::for_bom(bytes).and_then(|(marked, _)| {
        // Git's clean-up of `-F` adds one byte, which is half a character in UTF-16.
        let text = marked.decode(bytes).0;
        charset
            .encode(text.trim_end_matches(char::REPLACEMENT_CHARACTER))
            .map(|bytes| bytes.into_owned())
    });
    let raw = unmarked.unwrap_or_else(|| bytes.to_vec());
    let editor = if editor_opens {
        Editor::Opens
    } else {
        Editor::SkippedOrColon
    };
    let settings = cleanup_settings(config, editor_opens, command);
    let cleanup = Cleanup::infer(&settings, editor, &raw);
    Buffer {
        trailer_syntax: config.trailer_syntax(),
        ..Buffer::new(raw, cleanup, charset)
    }
}

/// Whether text that came by `-F` is a file that an editor once held, such as an old `COMMIT_EDITMSG`.
pub fn is_old_editor_file(buffer: &Buffer) -> bool {
    !editor_opens()
        && buffer.has_gits_comments()
        && !CommitCommand::running().is_some_and(|command| command.edits)
}

/// With `-F`, git keeps the comments and the diff in such a file, unless a flag says otherwise.
pub fn treat_as_old_editor_file(buffer: &mut Buffer, config: &GitConfig) {
    let settings = cleanup_settings(config, false, CommitCommand::running());
    buffer.cleanup = Cleanup::infer(&settings, Editor::Skipped, &buffer.raw);
    buffer.remove_old_comments();
}

/// Whether the first line is a comment, which a `--cleanup=strip` that we cannot see would drop.
pub fn may_lose_first_line(buffer: &Buffer) -> bool {
    CommitCommand::running().is_none() && buffer.cleanup.is_comment(buffer.header().as_bytes())
}

fn cleanup_settings(
    config: &GitConfig,
    editor_opens: bool,
    command: Option<CommitCommand>,
) -> Settings {
    let mut settings = config.cleanup();
    if let Some(command) = command {
        settings.cleanup = command.cleanup.or(settings.cleanup);
        settings.verbose = command.verbose.unwrap_or(settings.verbose);
        settings.has_flags = true;
    }
    let strips_comments = editor_opens || settings.cleanup.as_deref() == Some("strip");
    if strips_comments && settings.older_marker.is_some() && !git_reads_comment_string() {
        settings.marker = settings.older_marker.take();
    }
    settings
}

fn git_reads_comment_string() -> bool {
    GitVersion::of("git").is_none_or(|version| version >= GitVersion::WITH_COMMENT_STRING)
}
