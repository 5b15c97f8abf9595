//! The verdict on a message or a range, its reports, and the commits of a CI event. The rules are in `rules`.

pub mod ci;
pub mod range;
pub mod report;
pub mod verdict;
pub mod wrap;
