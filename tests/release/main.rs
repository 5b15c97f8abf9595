//! What release `d3e0c3f` stored, and the interface that it offered. Every later release has to pass these
//! tests as they stand: add to them, and never change an expectation.

mod interface;
mod kept;
mod stored;
mod stubs;
mod stubs_2;
#[path = "../support/mod.rs"]
mod support;
