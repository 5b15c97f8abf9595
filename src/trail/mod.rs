//! The task footer: its id, its snapshot and its place in a message.

pub mod branch;
pub mod footer;
pub mod format;
pub mod id;
pub mod record;
pub mod snapshot;
pub mod style;
