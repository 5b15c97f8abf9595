//! The empty folder that an agent's program runs in.
//!
//! In the work tree it would obey the repository's own instructions and settings. It also looks for those in each
//! folder above, so the shared temporary folder, where any user may leave some, will not do either.

use std::path::{Path, PathBuf};
use std::{fs, io};

use sha2::{Digest, Sha256};
use tempfile::{Builder, TempDir};

use super::settings::Program;
use super::settings::catalog::{GEMINI, GEMINI_HOME, GEMINI_POLICY};
use crate::{interrupt, text};

/// In the home folder. `XDG_CACHE_HOME` is passed over, since it often points into the temporary folder.
const PARENT: &str = ".cache/git-pith";
const DENY_ALL_TOOLS: &str = "[[rule]]\ntoolName = \"*\"\ndecision = \"deny\"\npriority = 999\n";

/// Dropping it, or Ctrl-C, removes the folder and whatever the program saved about it.
pub struct EmptyFolder {
    pub path: PathBuf,
    to_remove: Vec<PathBuf>,
    _guard: interrupt::Guard,
}

impl EmptyFolder {
    pub fn new(program: &Program) -> io::Result<Self> {
        let is_gemini = program.name == GEMINI.name;
        let ((path, to_remove), _guard) = interrupt::guard(|| {
            let outer = match private_folder() {
                // Only Gemini is told to trust the folder, so the others still work in a read-only home.
                Err(_) if !is_gemini => builder().tempdir()?,
                outer => outer?,
            };
            // It has the outer folder's random name, by which Gemini files its chats.
            let path = dunce::canonicalize(outer.path())?
                .join(outer.path().file_name().unwrap_or_default());
            fs::create_dir(&path)?;
            let mut to_remove = if is_gemini {
                prepare_for_gemini(&path)?
            } else {
                Vec::new()
            };
            to_remove.push(outer.keep());
            Ok(((path, to_remove.clone()), move || remove(&to_remove)))
        })?;
        Ok(Self {
            path,
            to_remove,
            _guard,
        })
    }
}

impl Drop for EmptyFolder {
    fn drop(&mut self) {
        remove(&self.to_remove);
    }
}

fn remove(folders: &[PathBuf]) {
    for folder in folders {
        let _ = fs::remove_dir_all(folder);
    }
}

fn builder() -> Builder<'static, 'static> {
    let mut builder = Builder::new();
    builder.prefix("pith-empty-");
    #[cfg(unix)]
    builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o700));
    builder
}

fn home() -> io::Result<PathBuf> {
    std::env::home_dir().ok_or_else(|| io::Error::other("there is no home folder; set HOME"))
}

fn private_folder() -> io::Result<TempDir> {
    let parent = home()?.join(PARENT);
    let mut parents = fs::DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut parents, 0o700);
    parents
        .recursive(true)
        .create(&parent)
        .map_err(|error| io::Error::other(format!("cannot make {}: {error}", parent.display())))?;
    builder().tempdir_in(parent)
}

/// Returns the folders in which Gemini will save the chat, and with it the diff. No flag stops that.
fn prepare_for_gemini(folder: &Path) -> io::Result<Vec<PathBuf>> {
    fs::write(folder.join(GEMINI_POLICY), DENY_ALL_TOOLS)?;
    let home = GEMINI_HOME
        .get_os()
        .map_or_else(home, |path| Ok(path.into()))?;
    // It takes the nearest `.env` above it. Where the user has none, an empty one ends the search.
    if !home.join(".gemini/.env").exists() && !home.join(".env").exists() {
        fs::write(folder.with_file_name(".env"), "")?;
    }
    let by_name = folder.file_name().unwrap_or_default().to_ascii_lowercase();
    // Earlier versions go by a hash of the path.
    let by_hash = text::hex(&Sha256::digest(folder.as_os_str().as_encoded_bytes()));
    let stores = ["tmp", "history"].map(|store| home.join(".gemini").join(store));
    Ok(stores
        .iter()
        .flat_map(|store| [store.join(&by_name), store.join(&by_hash)])
        .collect())
}
