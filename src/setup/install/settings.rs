//! Git config, in the one file that an install changes.

use std::ffi::OsStr;
use std::path::PathBuf;

use anyhow::Result;

use crate::git::config;
use crate::git::program::Git;

/// Lets a hook that holds no path find the binary under a bare `PATH`.
pub const BINARY_KEY: &str = "pith.binary";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Scope {
    Local,
    Global,
}

impl Scope {
    pub fn flag(self) -> &'static str {
        match self {
            Self::Local => "--local",
            Self::Global => "--global",
        }
    }
}

/// A value as a path, since that keeps bytes that are not UTF-8.
pub fn get(git: &Git, scope: Scope, key: &str) -> Option<PathBuf> {
    git.path(&["config", scope.flag(), key]).ok()
}

/// Returns whether the value is new.
pub fn set(git: &Git, scope: Scope, key: &str, value: impl AsRef<OsStr>) -> Result<bool> {
    let value = value.as_ref();
    if get(git, scope, key).is_some_and(|old| old.as_os_str() == value) {
        return Ok(false);
    }
    let options = [scope.flag(), "--replace-all", key].map(OsStr::new);
    config::change(git, &[&options[..], &[value]].concat())?;
    Ok(true)
}

pub fn unset(git: &Git, scope: Scope, key: &str) -> Result<()> {
    if get(git, scope, key).is_none() {
        return Ok(());
    }
    config::change(git, &[scope.flag(), "--unset-all", key])
}

pub fn remove_section(git: &Git, scope: Scope, section: &str) -> Result<()> {
    config::change(git, &[scope.flag(), "--remove-section", section])
}
