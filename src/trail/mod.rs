//! The trail that tasks leave in the history: the present task, the footer that a commit gets, and reading it back.
//!
//! The footer's grammar is in `message`.

pub mod audit;
pub mod history;
pub mod ids;
pub mod preview;
pub mod stamp;
pub mod started;
pub mod task;
