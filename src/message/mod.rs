//! Commit messages: git's clean-up, the grammar, the footer, and edits that keep the author's bytes.

pub mod bots;
pub mod buffer;
pub mod charset;
pub mod cleanup;
pub mod commit_type;
pub mod fence;
pub mod footer;
pub mod header;
pub mod record;
pub mod scan;
pub mod sections;
pub mod snapshot;
pub mod squash;
pub mod task_id;
pub mod trailers;
pub mod wording;
pub mod words;
