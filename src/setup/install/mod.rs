//! Puts the hooks where git looks for them, and takes them away again. Nothing here prints.
//!
//! A *stub* is the short script that git runs as a hook, and that starts our binary.
//!
//! `local` and `global` decide what to do. `stub` has the text of a hook, `stub_files` writes it into a
//! `folder`, `earlier` keeps the hook that was there, and `edited` what people added to ours. `route` and `probe` tell
//! whether the hooks run.

#[cfg(unix)]
pub mod aliases;
pub mod config_hooks;
pub mod duplicate;
mod earlier;
mod edited;
pub mod folder;
pub mod global;
pub mod husky;
pub mod lfs;
pub mod local;
mod lock;
pub mod manager;
mod neighbours;
mod outcome;
pub mod paths;
pub mod probe;
pub mod route;
pub mod script;
pub mod settings;
pub mod stub;
pub mod stub_files;
pub mod tracked;

pub use local::install as in_repository;
pub use outcome::{Installed, Removed};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Hook {
    PrepareCommitMsg,
    CommitMsg,
    PrePush,
    PreReceive,
}

impl Hook {
    pub const ALL: [Self; 4] = [
        Self::PrepareCommitMsg,
        Self::CommitMsg,
        Self::PrePush,
        Self::PreReceive,
    ];

    pub fn name(self) -> &'static str {
        match self {
            Self::PrepareCommitMsg => "prepare-commit-msg",
            Self::CommitMsg => "commit-msg",
            Self::PrePush => "pre-push",
            Self::PreReceive => "pre-receive",
        }
    }

    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|hook| hook.name() == name)
    }

    fn reads_input(self) -> bool {
        matches!(self, Self::PrePush | Self::PreReceive)
    }
}
