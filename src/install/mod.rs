//! Puts the hooks where git looks for them, and takes them away again.

mod earlier;
pub mod folder;
mod husky;
mod stub;

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use crate::files;
use folder::{Folder, Kind};
use stub::Earlier;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Hook {
    PrepareCommitMsg,
    CommitMsg,
    PrePush,
    PreReceive,
}

impl Hook {
    pub const ALL: [Self; 4] = [
        Self::PrepareCommitMsg,
        Self::CommitMsg,
        Self::PrePush,
        Self::PreReceive,
    ];

    pub fn name(self) -> &'static str {
        [
            "prepare-commit-msg",
            "commit-msg",
            "pre-push",
            "pre-receive",
        ][self as usize]
    }

    pub fn named(name: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|hook| hook.name() == name)
    }

    fn reads_input(self) -> bool {
        matches!(self, Self::PrePush | Self::PreReceive)
    }
}

#[derive(Debug, PartialEq, Eq)]
pub enum Status {
    Missing,
    /// Some other program's hook is there.
    Foreign,
    NotExecutable,
    BinaryGone(String),
    Installed,
}

pub struct Installed {
    pub is_changed: bool,
    /// Where the hook that was there before now is.
    pub earlier: Option<PathBuf>,
}

impl Folder {
    pub fn install(&self, hook: Hook, binary: &Path) -> Result<Installed> {
        fs::create_dir_all(&self.path)
            .with_context(|| format!("cannot make the hooks folder {}", self.path.display()))?;
        let path = self.path.join(hook.name());
        if self.kind == Kind::Husky {
            return Ok(Installed {
                is_changed: write_script(&path, &husky::with_ours(&read(&path)?, hook), false)?,
                earlier: None,
            });
        }
        if path.symlink_metadata().is_ok() && !is_ours(&path, binary) {
            earlier::set_aside(&self.path, hook.name())?;
        }
        let kept = earlier::find(&self.path, hook.name());
        let first = match (&kept, self.kind) {
            (Some(_), _) => Earlier::SetAside(earlier::folder_name(&self.path)),
            (None, Kind::Forwarding) => Earlier::RepositorysOwn,
            (None, _) => Earlier::None,
        };
        let script = stub::script(
            hook,
            Some(binary).filter(|_| self.kind != Kind::Tracked),
            &first,
        );
        Ok(Installed {
            is_changed: write_script(&path, script.as_bytes(), true)?,
            earlier: kept,
        })
    }

    /// A shared folder hides every repository's own hooks from git, so ours passes each of them on.
    pub fn forward_others(&self) -> Result<()> {
        let unused = stub::FORWARDED
            .iter()
            .map(|name| self.path.join(name))
            .filter(|path| !path.exists());
        unused
            .into_iter()
            .try_for_each(|path| write_script(&path, stub::FORWARD.as_bytes(), true).map(drop))
    }

    /// Returns the names of the hooks that it removed.
    pub fn uninstall(&self) -> Result<Vec<&'static str>> {
        let mut removed = Vec::new();
        for hook in Hook::ALL
            .into_iter()
            .filter(|hook| !matches!(self.status(*hook), Status::Missing | Status::Foreign))
        {
            let path = self.path.join(hook.name());
            match (self.kind == Kind::Husky)
                .then(|| read(&path))
                .transpose()?
                .and_then(|script| husky::without_ours(&script?))
            {
                Some(original) => files::write(&path, &original)?,
                None => fs::remove_file(&path)
                    .with_context(|| format!("cannot remove {}", path.display()))?,
            }
            earlier::put_back(&self.path, hook.name())?;
            removed.push(hook.name());
        }
        if self.kind == Kind::Forwarding {
            let forwarders = stub::FORWARDED.iter().map(|name| self.path.join(name));
            forwarders
                .filter(|path| stub::is_in_file(path))
                .try_for_each(fs::remove_file)?;
            let _ = fs::remove_dir(&self.path);
        }
        Ok(removed)
    }

    pub fn status(&self, hook: Hook) -> Status {
        let path = self.path.join(hook.name());
        let Ok(Some(script)) = read(&path) else {
            return Status::Missing;
        };
        let script = String::from_utf8_lossy(&script);
        let is_binary_itself = std::env::current_exe()
            .is_ok_and(|binary| is_ours(&path, &binary) && path.is_symlink());
        if !is_binary_itself && !stub::runs(&script, hook) {
            Status::Foreign
        } else if self.kind != Kind::Husky && !is_executable(&path) {
            Status::NotExecutable
        } else {
            stub::binary_of(&script)
                .filter(|binary| !Path::new(binary).exists())
                .map_or(Status::Installed, Status::BinaryGone)
        }
    }
}

/// One of our stubs, or a link to the binary itself.
fn is_ours(path: &Path, binary: &Path) -> bool {
    stub::is_in_file(path) || path.canonicalize().is_ok_and(|target| target == binary)
}

fn read(path: &Path) -> Result<Option<Vec<u8>>> {
    path.exists()
        .then(|| fs::read(path).with_context(|| format!("cannot read {}", path.display())))
        .transpose()
}

/// Returns whether anything had to change.
fn write_script(path: &Path, script: &[u8], must_execute: bool) -> Result<bool> {
    if read(path)?.is_some_and(|old| old == script) && (!must_execute || is_executable(path)) {
        return Ok(false);
    }
    // Writing through a link would change the file that it points to.
    if must_execute && path.is_symlink() {
        fs::remove_file(path)?;
    }
    files::write(path, script)?;
    #[cfg(unix)]
    if must_execute {
        fs::set_permissions(path, std::os::unix::fs::PermissionsExt::from_mode(0o755))?;
    }
    Ok(true)
}

fn is_executable(path: &Path) -> bool {
    #[cfg(unix)]
    return path.metadata().is_ok_and(|metadata| {
        std::os::unix::fs::PermissionsExt::mode(&metadata.permissions()) & 0o100 != 0
    });
    #[cfg(not(unix))]
    path.is_file()
}
