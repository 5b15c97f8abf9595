//! Commit messages: git's clean-up, the grammar, and edits that keep the author's bytes.

pub mod buffer;
pub mod charset;
pub mod cleanup;
mod comments;
pub mod commit_type;
pub mod header;
pub mod scan;
pub mod sections;
pub mod squash;
pub mod trailers;
pub mod wording;
pub mod words;
