//! What `git pith doctor` looks at. Each probe returns what it found, and prints nothing.

pub mod hooks;
pub mod policy;
pub mod provider;
pub mod state;
