//! Tables, JSON arrays and the pager.

pub mod json_array;
pub mod pager;
pub mod table;
