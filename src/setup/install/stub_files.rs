//! Puts our stubs into one hooks folder, and takes them out.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use super::folder::{Folder, Kind};
use super::manager::{self, Manager};
use super::stub::{self, Earlier};
use super::{Hook, earlier, edited, husky, lfs, paths, script};

/// What adding one hook did.
pub struct Added {
    pub file: PathBuf,
    pub is_changed: bool,
}

impl Folder {
    /// Whether the folder has a stub or a block of ours for this hook, even one that git cannot run.
    pub fn has(&self, hook: Hook) -> bool {
        let path = self.path.join(hook.name());
        let chained = paths::with_suffix(&path, manager::CHAINED_SUFFIX);
        is_link_to_binary(&path)
            || [path, chained]
                .iter()
                .any(|path| stub::runs(&script::text(path), hook))
    }

    pub fn add(&self, hook: Hook, binary: &Path, warnings: &mut Vec<String>) -> Result<Added> {
        fs::create_dir_all(&self.path)
            .with_context(|| format!("cannot make the hooks folder {}", self.path.display()))?;
        let mut file = self.path.join(hook.name());
        if self.kind == Kind::Husky {
            let is_changed = husky::add(&file, hook, warnings)?;
            return Ok(Added { file, is_changed });
        }
        // lefthook would refuse to install while the stub that it replaced last time is in its way.
        remove_if_ours(
            &paths::with_suffix(&file, manager::REPLACED_SUFFIX),
            warnings,
        )?;
        if self.is_run_by_pre_commit(hook, warnings)? {
            file = paths::with_suffix(&file, manager::CHAINED_SUFFIX);
        } else if is_someone_elses(&file) {
            earlier::set_aside(&self.path, hook)?;
        }
        if let Some(script) = self.edited_stub_to_keep(&file, hook) {
            edited::note_kept(&file, warnings);
            let is_changed = script::write(&file, &stub::with_binary(&script, binary))?;
            return Ok(Added { file, is_changed });
        }
        save_any_edits(&file, warnings)?;
        let kept = earlier::folder(&self.path);
        let runs_first = if earlier::find(&self.path, hook).is_some() {
            Earlier::SetAside {
                hooks: &self.path,
                kept: &kept,
            }
        } else if self.kind == Kind::Forwarding {
            Earlier::RepositorysOwn
        } else {
            Earlier::None
        };
        // A committed stub must not hold a path of this machine.
        let own_path = if self.kind == Kind::Tracked {
            None
        } else {
            Some(binary)
        };
        let is_changed = script::write(&file, &stub::script(hook, own_path, &runs_first))?;
        Ok(Added { file, is_changed })
    }

    /// The whole text of a stub that someone has edited, unless only a new one would work here.
    fn edited_stub_to_keep(&self, file: &Path, hook: Hook) -> Option<String> {
        let script = fs::read_to_string(file).ok()?;
        let fits_folder = self.kind != Kind::Tracked || stub::is_tracked(&script);
        let stays =
            fits_folder && edited::is_edited(&script) && edited::does_its_job(&script, hook);
        stays.then_some(script)
    }

    /// pre-commit runs one other hook, under a name of its choosing. Ours takes that place if it is free:
    /// with pre-commit's script moved aside, its next `install` would make the two run each other.
    fn is_run_by_pre_commit(&self, hook: Hook, warnings: &mut Vec<String>) -> Result<bool> {
        let is_pre_commits =
            |path: &Path| Manager::that_wrote(&script::text(path)) == Some(Manager::PreCommit);
        let path = self.path.join(hook.name());
        if is_someone_elses(&paths::with_suffix(&path, manager::CHAINED_SUFFIX)) {
            return Ok(false);
        }
        earlier::forget_if_outdated(&self.path, hook)?;
        let kept = earlier::find(&self.path, hook);
        if kept.is_some_and(|kept| is_pre_commits(&kept)) && !is_someone_elses(&path) {
            save_any_edits(&path, warnings)?;
            earlier::put_back(&self.path, hook)?;
        }
        Ok(is_pre_commits(&path))
    }

    /// Returns whether there was anything to take out or to put back.
    pub fn remove(&self, hook: Hook, warnings: &mut Vec<String>) -> Result<bool> {
        let path = self.path.join(hook.name());
        if self.kind == Kind::Husky {
            return husky::remove(&path, hook, warnings);
        }
        let mut is_changed = false;
        for suffix in [manager::CHAINED_SUFFIX, manager::REPLACED_SUFFIX] {
            is_changed |= remove_if_ours(&paths::with_suffix(&path, suffix), warnings)?;
        }
        if is_someone_elses(&path) {
            earlier::forget_if_outdated(&self.path, hook)?;
        } else if earlier::find(&self.path, hook).is_some() || self.has(hook) {
            save_any_edits(&path, warnings)?;
            if !earlier::put_back(&self.path, hook)? {
                script::remove(&path)?;
            }
            is_changed = true;
        }
        Ok(is_changed)
    }

    /// Finishes a round of `add` or `remove`.
    pub fn tidy(&self) -> Result<()> {
        script::remove_unfinished(&self.path);
        earlier::tidy(&self.path)
    }

    /// A shared folder hides every repository's own hooks from git, so ours passes each of them on.
    /// Returns the files that changed.
    pub fn add_forwarders(
        &self,
        names: &[&str],
        warnings: &mut Vec<String>,
    ) -> Result<Vec<PathBuf>> {
        let mut changed = Vec::new();
        for name in names {
            let path = self.path.join(name);
            let is_stub = Hook::named(name).is_some_and(|hook| self.has(hook));
            if is_stub || is_someone_elses(&path) {
                continue;
            }
            let text = script::text(&path);
            let blocks_lfs = *name == Hook::PrePush.name() && !lfs::is_called_by(&text);
            if edited::is_edited(&text) && !blocks_lfs {
                continue;
            }
            save_any_edits(&path, warnings)?;
            if script::write(&path, &stub::forwarder(name))? {
                changed.push(path);
            }
        }
        Ok(changed)
    }

    /// The files of the folder: first ours, then those that others wrote or edited.
    pub fn files_by_owner(&self) -> (Vec<PathBuf>, Vec<PathBuf>) {
        let entries = fs::read_dir(&self.path).into_iter().flatten().flatten();
        entries
            .map(|entry| entry.path())
            .partition(|path| !is_someone_elses(path) && !edited::is_edited(&script::text(path)))
    }
}

/// To be called before a script of ours is replaced or removed.
fn save_any_edits(path: &Path, warnings: &mut Vec<String>) -> Result<()> {
    if edited::is_edited(&script::text(path)) {
        edited::set_aside(path, warnings)?;
    }
    Ok(())
}

fn remove_if_ours(path: &Path, warnings: &mut Vec<String>) -> Result<bool> {
    let is_ours = stub::is_ours(&script::text(path));
    if is_ours {
        save_any_edits(path, warnings)?;
        script::remove(path)?;
    }
    Ok(is_ours)
}

pub fn is_someone_elses(path: &Path) -> bool {
    paths::is_taken(path) && !stub::is_ours(&script::text(path)) && !is_link_to_binary(path)
}

/// A link to the binary that is named after a hook works as that hook.
pub fn is_link_to_binary(path: &Path) -> bool {
    path.is_symlink()
        && paths::resolve(path)
            .file_stem()
            .is_some_and(|name| name == env!("CARGO_PKG_NAME"))
}
