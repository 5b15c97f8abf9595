//! What changed between two states.

pub mod json;
pub mod rows;
