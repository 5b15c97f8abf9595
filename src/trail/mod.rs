//! The task footer: its id, its snapshot and its place in a message.

pub mod audit;
pub mod history;
pub mod ids;
pub mod preview;
pub mod stamp;
pub mod started;
pub mod task;
