//! Paths as git and its shell take them, on every platform.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

/// This program's own file.
pub fn binary() -> Result<PathBuf> {
    let path = std::env::current_exe().context("cannot find this program's own path")?;
    Ok(dunce::simplified(&path).to_owned())
}

pub fn is_from_npm(binary: &Path) -> bool {
    binary.iter().any(|part| part == "node_modules")
}

/// Follows links as far as the path exists. On Windows it avoids the `\\?\` form, which git cannot use.
pub fn resolve(path: &Path) -> PathBuf {
    if let Ok(resolved) = dunce::canonicalize(path) {
        return resolved;
    }
    match (path.parent(), path.file_name()) {
        (Some(parent), Some(name)) => resolve(parent).join(name),
        _ => path.to_owned(),
    }
}

/// With forward slashes, which git's config and its shell take on Windows too.
pub fn for_shell(path: &Path) -> OsString {
    if cfg!(windows) {
        path.to_string_lossy().replace('\\', "/").into()
    } else {
        path.into()
    }
}

/// A path with a suffix after its whole name, as in `commit-msg.old`.
pub fn with_suffix(path: &Path, suffix: &str) -> PathBuf {
    let mut path = path.as_os_str().to_owned();
    path.push(suffix);
    path.into()
}

/// Unlike `Path::exists`, true for a link that leads nowhere.
pub fn is_taken(path: &Path) -> bool {
    path.symlink_metadata().is_ok()
}
