//! Hooks that were there before ours. They move to a folder beside the hooks folder, where they
//! keep their names and where `../` paths still lead to the same places.
//!
//! Every step leaves the earlier hook whole in at least one of the two folders, so that a run
//! which was killed can be repeated or undone.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use super::manager::Manager;
use super::{Hook, neighbours, paths, script};

pub fn folder(hooks: &Path) -> PathBuf {
    paths::with_suffix(hooks, ".before-pith")
}

pub fn find(hooks: &Path, hook: Hook) -> Option<PathBuf> {
    Some(folder(hooks).join(hook.name())).filter(|path| paths::is_taken(path))
}

/// Keeps the hook that is in the hooks folder, so that the caller can write over it.
pub fn set_aside(hooks: &Path, hook: Hook) -> Result<()> {
    let (from, to) = (hooks.join(hook.name()), folder(hooks).join(hook.name()));
    forget_if_outdated(hooks, hook)?;
    ensure!(
        !paths::is_taken(&to),
        "{} replaced our hook, and an older one is still kept in {}; merge the two or delete one, then install again",
        from.display(),
        to.display()
    );
    fs::create_dir_all(folder(hooks))?;
    // With a second name for the file, there is no moment at which git finds no hook.
    fs::hard_link(&from, &to)
        .or_else(|_| fs::rename(&from, &to))
        .with_context(|| format!("cannot move {} aside", from.display()))
}

/// Drops the kept hook if the hooks folder has the same one, or a newer one from the same manager.
pub fn forget_if_outdated(hooks: &Path, hook: Hook) -> Result<()> {
    let Some(kept) = find(hooks, hook) else {
        return Ok(());
    };
    let present = hooks.join(hook.name());
    let manager = Manager::that_wrote(&script::text(&kept));
    let is_regenerated =
        manager.is_some() && manager == Manager::that_wrote(&script::text(&present));
    if is_regenerated || is_same(&present, &kept) {
        script::remove(&kept)?;
    }
    Ok(())
}

fn is_same(present: &Path, kept: &Path) -> bool {
    if present.is_symlink() {
        return fs::read_link(present).ok() == fs::read_link(kept).ok();
    }
    fs::read(present).is_ok_and(|content| fs::read(kept).is_ok_and(|other| other == content))
}

/// Moves the kept hook back, in the place of whatever has its name. Returns whether there was one.
pub fn put_back(hooks: &Path, hook: Hook) -> Result<bool> {
    let Some(kept) = find(hooks, hook) else {
        return Ok(false);
    };
    fs::rename(&kept, hooks.join(hook.name()))
        .with_context(|| format!("cannot put {} back", kept.display()))?;
    Ok(true)
}

/// Brings the links between the two folders up to date, and removes ours once it keeps no hook.
pub fn tidy(hooks: &Path) -> Result<()> {
    let kept = folder(hooks);
    if !kept.is_dir() {
        return Ok(());
    }
    script::remove_unfinished(&kept);
    #[cfg(unix)]
    super::aliases::follow_moved_hooks(hooks)?;
    if Hook::ALL
        .into_iter()
        .any(|hook| find(hooks, hook).is_some())
    {
        return neighbours::link(hooks, &kept);
    }
    neighbours::unlink(hooks, &kept)?;
    // The folder stays if someone put files of their own there.
    let _ = fs::remove_dir(kept);
    Ok(())
}
