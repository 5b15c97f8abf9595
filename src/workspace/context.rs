//! Finds and reads the file in which an agent explains its change.

use std::path::{Path, PathBuf};

use anyhow::{Context as _, Result};

use crate::prompt::context::Context;
use crate::provider::Key;
use crate::{env, files};

pub fn read(path: &Path) -> Result<Context> {
    Context::parse(&Key::conceal(&files::read_text(path)?))
        .with_context(|| format!("cannot use the context in {}", path.display()))
}

/// The one that `PITH_CONTEXT` names; empty where it names none.
pub fn from_env() -> Result<Context> {
    let Some(path) = env::PITH_CONTEXT.get().map(PathBuf::from) else {
        return Ok(Context::default());
    };
    // Git runs a hook at the top of the work tree, and says here where the user stood.
    let as_meant = env::GIT_PREFIX
        .get()
        .map(|prefix| Path::new(&prefix).join(&path))
        .filter(|path| path.exists());
    read(&as_meant.unwrap_or(path)).context("PITH_CONTEXT")
}
