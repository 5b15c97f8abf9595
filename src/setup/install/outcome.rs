//! What an install or an uninstall did, as data for a command to print.

use std::path::{Path, PathBuf};

use anyhow::Result;

use super::folder::Folder;
use super::route::Route;
use super::settings::Scope;
use super::{Hook, config_hooks, earlier, script};
use crate::git::program::Git;

#[derive(Debug, Default)]
pub struct Installed {
    /// The folder that has the stubs, if one was used.
    pub folder: Option<Folder>,
    pub in_folder: Vec<Hook>,
    pub in_config: Vec<Hook>,
    /// The hooks that needed no stub, since something else runs git-pith for them.
    pub routes: Vec<(Hook, Route)>,
    /// Where the hooks that ran before the install now run from.
    pub earlier: Vec<PathBuf>,
    /// The files that were written. A second run leaves this empty.
    pub changed: Vec<PathBuf>,
    /// Whether the user's global config was written.
    pub is_config_changed: bool,
    /// The scripts that were staged, to give them the executable bit.
    pub staged: Vec<PathBuf>,
    pub warnings: Vec<String>,
}

impl Installed {
    pub fn is_changed(&self) -> bool {
        self.is_config_changed || !self.changed.is_empty()
    }

    pub fn note_change(&mut self, file: PathBuf) {
        if !self.changed.contains(&file) {
            self.changed.push(file);
        }
    }

    pub fn add_stub(&mut self, folder: &Folder, hook: Hook, binary: &Path) -> Result<()> {
        let added = folder.add(hook, binary, &mut self.warnings)?;
        if added.is_changed {
            self.note_change(added.file);
        }
        self.in_folder.push(hook);
        let earlier = earlier::find(&folder.path, hook);
        self.earlier
            .extend(earlier.filter(|path| script::is_executable(path)));
        Ok(())
    }
}

#[derive(Debug, Default)]
pub struct Removed {
    pub folder: PathBuf,
    pub from_folder: Vec<Hook>,
    pub from_config: Vec<Hook>,
    pub warnings: Vec<String>,
}

impl Removed {
    pub fn remove_stub(&mut self, folder: &Folder, hook: Hook) -> Result<()> {
        self.folder.clone_from(&folder.path);
        if folder.remove(hook, &mut self.warnings)? {
            self.from_folder.push(hook);
        }
        if let Some(kept) = earlier::find(&folder.path, hook) {
            self.warnings.push(format!(
                "another program has taken the place of your earlier hook, which is still in {}",
                kept.display()
            ));
        }
        Ok(())
    }

    pub fn remove_config_hook(&mut self, git: &Git, scope: Scope, hook: Hook) -> Result<()> {
        if config_hooks::remove(git, scope, hook, &mut self.warnings)? {
            self.from_config.push(hook);
        }
        Ok(())
    }
}
