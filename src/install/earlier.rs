//! Hooks that were there before ours. They move to a folder beside the hooks folder, where they
//! keep their names and where relative links and `../` paths still lead to the same places.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use super::{Hook, stub};

pub fn folder_name(hooks: &Path) -> String {
    format!(
        "{}.before-pith",
        hooks.file_name().unwrap_or_default().to_string_lossy()
    )
}

fn folder(hooks: &Path) -> PathBuf {
    hooks.with_file_name(folder_name(hooks))
}

pub fn find(hooks: &Path, name: &str) -> Option<PathBuf> {
    Some(folder(hooks).join(name)).filter(|path| path.symlink_metadata().is_ok())
}

pub fn set_aside(hooks: &Path, name: &str) -> Result<()> {
    let (from, to) = (hooks.join(name), folder(hooks).join(name));
    ensure!(
        find(hooks, name).is_none() || fs::read(&from).ok() == fs::read(&to).ok(),
        "{} replaced our hook, and an older one is still kept in {}; merge the two or delete one, then install again",
        from.display(),
        to.display()
    );
    fs::create_dir_all(folder(hooks))?;
    fs::rename(&from, &to).with_context(|| format!("cannot move {} aside", from.display()))?;
    link_neighbours(hooks)
}

/// A hook may load a helper from its own folder.
fn link_neighbours(hooks: &Path) -> Result<()> {
    for entry in fs::read_dir(hooks)? {
        let (path, name) = entry.map(|entry| {
            (
                entry.path(),
                entry.file_name().to_string_lossy().into_owned(),
            )
        })?;
        if !name.ends_with(".sample")
            && Hook::named(&name).is_none()
            && !stub::is_in_file(&path)
            && find(hooks, &name).is_none()
        {
            #[cfg(unix)]
            std::os::unix::fs::symlink(
                Path::new("..")
                    .join(hooks.file_name().unwrap_or_default())
                    .join(&name),
                folder(hooks).join(&name),
            )?;
            #[cfg(not(unix))]
            let _ = fs::hard_link(&path, folder(hooks).join(&name));
        }
    }
    Ok(())
}

pub fn put_back(hooks: &Path, name: &str) -> Result<()> {
    let Some(kept) = find(hooks, name) else {
        return Ok(());
    };
    fs::rename(&kept, hooks.join(name))
        .with_context(|| format!("cannot put {} back", kept.display()))?;
    if Hook::ALL
        .iter()
        .all(|hook| find(hooks, hook.name()).is_none())
    {
        for entry in fs::read_dir(folder(hooks))?
            .flatten()
            .filter(|entry| cfg!(not(unix)) || entry.path().is_symlink())
        {
            fs::remove_file(entry.path())?;
        }
        // Anything else that someone put there stays.
        let _ = fs::remove_dir(folder(hooks));
    }
    Ok(())
}
