//! A hook may load helpers from its own folder, so the folder that it moves to shows the same files.

use std::fs;
use std::path::{Path, PathBuf};

use super::{Hook, paths};

#[cfg(not(unix))]
pub use by_hard_links::{link, unlink};
#[cfg(unix)]
pub use by_symbolic_links::{link, unlink};

/// The names of what a hook may load. `hooks/find-set-aside.sh` leaves out the same ones.
fn helpers(hooks: &Path) -> Vec<PathBuf> {
    let entries = fs::read_dir(hooks).into_iter().flatten().flatten();
    entries
        .map(|entry| PathBuf::from(entry.file_name()))
        .filter(|name| {
            let name = name.to_string_lossy();
            let is_bookkeeping = name.starts_with(".git") || name.starts_with(".pith");
            !is_bookkeeping && !name.ends_with(".sample") && Hook::named(&name).is_none()
        })
        .collect()
}

#[cfg(unix)]
mod by_symbolic_links {
    use std::fs;
    use std::path::{Path, PathBuf};

    use anyhow::Result;

    use super::{helpers, paths};
    use crate::setup::install::script;

    pub fn link(hooks: &Path, kept: &Path) -> Result<()> {
        for name in helpers(hooks) {
            if !paths::is_taken(&kept.join(&name)) {
                script::link(&kept.join(&name), &relative_path_to(hooks).join(&name))?;
            }
        }
        Ok(())
    }

    pub fn unlink(hooks: &Path, kept: &Path) -> Result<()> {
        for entry in fs::read_dir(kept)?.flatten() {
            let our_target = relative_path_to(hooks).join(entry.file_name());
            if fs::read_link(entry.path()).is_ok_and(|target| target == our_target) {
                script::remove(&entry.path())?;
            }
        }
        Ok(())
    }

    fn relative_path_to(hooks: &Path) -> PathBuf {
        Path::new("..").join(hooks.file_name().unwrap_or_default())
    }
}

/// Windows lets few users make symbolic links. A hard link looks like any other file, so we list ours.
#[cfg(any(not(unix), test))]
mod by_hard_links {
    use std::fs;
    use std::path::{Path, PathBuf};

    use anyhow::{Context, Result};

    use super::{helpers, paths};
    use crate::files;

    const LIST: &str = ".pith-links";

    pub fn link(hooks: &Path, kept: &Path) -> Result<()> {
        // An editor may have replaced a helper, which leaves our link with the old content.
        unlink(hooks, kept)?;
        let mut names: Vec<PathBuf> = helpers(hooks)
            .into_iter()
            .flat_map(|name| files_below(hooks, name))
            .collect();
        names.retain(|name| !paths::is_taken(&kept.join(name)));
        let list: String = names
            .iter()
            .map(|name| format!("{}\n", name.display()))
            .collect();
        files::write(&kept.join(LIST), list.as_bytes())?;
        for name in names {
            let (original, link) = (hooks.join(&name), kept.join(&name));
            fs::create_dir_all(link.parent().unwrap_or(kept))?;
            fs::hard_link(&original, &link)
                .or_else(|_| fs::copy(&original, &link).map(drop))
                .with_context(|| format!("cannot link {}", original.display()))?;
        }
        Ok(())
    }

    pub fn unlink(_hooks: &Path, kept: &Path) -> Result<()> {
        let Ok(list) = fs::read_to_string(kept.join(LIST)) else {
            return Ok(());
        };
        for name in list.lines().map(Path::new).filter(|name| is_plain(name)) {
            let _ = fs::remove_file(kept.join(name));
            for folder in name.ancestors().skip(1).filter(|name| is_plain(name)) {
                let _ = fs::remove_dir(kept.join(folder));
            }
        }
        Ok(fs::remove_file(kept.join(LIST))?)
    }

    /// The list may have come with a clone, so it must not name anything outside the folder.
    fn is_plain(name: &Path) -> bool {
        name.file_name().is_some()
            && name
                .components()
                .all(|part| matches!(part, std::path::Component::Normal(_)))
    }

    fn files_below(root: &Path, name: PathBuf) -> Vec<PathBuf> {
        match fs::read_dir(root.join(&name)) {
            Ok(entries) => entries
                .flatten()
                .flat_map(|entry| files_below(root, name.join(entry.file_name())))
                .collect(),
            Err(_) => vec![name],
        }
    }

    #[test]
    fn helpers_in_folders_are_linked_and_only_our_links_are_removed() {
        let scratch = tempfile::tempdir().unwrap();
        let (hooks, kept) = (scratch.path().join("hooks"), scratch.path().join("kept"));
        fs::create_dir_all(hooks.join("lib")).unwrap();
        fs::create_dir(&kept).unwrap();
        fs::write(hooks.join("lib/x.sh"), "helper").unwrap();
        fs::write(kept.join("notes.txt"), "mine").unwrap();

        link(&hooks, &kept).unwrap();
        assert_eq!(fs::read_to_string(kept.join("lib/x.sh")).unwrap(), "helper");

        unlink(&hooks, &kept).unwrap();
        assert_eq!(helpers(&kept), [PathBuf::from("notes.txt")]);
        assert!(hooks.join("lib/x.sh").exists());
    }
}
