//! Lets one `install` or `uninstall` run at a time. The system frees the lock when its holder dies.

use std::fs::File;
use std::path::Path;

use anyhow::{Context, Result};

const FALLBACK_FILE: &str = ".pith-install-lock";

/// Waits for the lock on a folder, which is held until the result is dropped.
pub fn take(folder: &Path) -> Result<File> {
    let lock = |file: File| file.lock().map(|()| file);
    // Locking the folder itself leaves no file behind, but Windows and NFS do not allow it.
    File::open(folder)
        .and_then(lock)
        .or_else(|_| File::create(folder.join(FALLBACK_FILE)).and_then(lock))
        .with_context(|| format!("cannot lock {}", folder.display()))
}
