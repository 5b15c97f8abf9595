//! Installs for all of a user's repositories: in git's config where git has config hooks, and
//! otherwise in a folder that `core.hooksPath` names.

use std::path::PathBuf;

use anyhow::Result;

use super::folder::{self, Folder, HOOKS_PATH_KEY, Kind};
use super::settings::{self, BINARY_KEY, Scope};
use super::{Hook, Installed, Removed, config_hooks, paths, script, stub};
use crate::git::program::Git;
use crate::git::repo::Repo;
use crate::setup::install;

pub const MANAGERS_REFUSE: &str = "pre-commit and lefthook do not install their hooks while core.hooksPath is set; \
    run them as `GIT_CONFIG_GLOBAL=/dev/null pre-commit install`, and their hooks will run";

/// Installs these hooks, and renews any others of ours. It prints nothing.
pub fn install(hooks: &[Hook]) -> Result<Installed> {
    let _lock = install::lock(&folder::home()?)?;
    let (git, binary) = (Git::default(), paths::binary()?);
    let shared = Folder::shared(&git)?;
    let is_wanted = |hook: &Hook| hooks.contains(hook) || has(&git, shared.as_ref(), *hook);
    let hooks: Vec<Hook> = Hook::ALL.into_iter().filter(is_wanted).collect();
    let mut installed = Installed {
        is_config_changed: settings::set(
            &git,
            Scope::Global,
            BINARY_KEY,
            paths::for_shell(&binary),
        )?,
        ..Installed::default()
    };

    let older_git = config_hooks::older_git_warning();
    let prefers_config = match &shared {
        None => true,
        // A folder that we made earlier also serves an older git, which must not lose its hooks.
        Some(folder) => folder.kind == Kind::Forwarding && older_git.is_none(),
    };
    if prefers_config && config_hooks::are_supported() {
        for hook in hooks {
            installed.is_config_changed |=
                config_hooks::add(&git, Scope::Global, hook, &binary, &mut installed.warnings)?;
            installed.in_config.push(hook);
        }
        if let Some(folder) = &shared {
            let mut removed = Removed::default();
            remove_from(&git, folder, &mut removed)?;
            installed.warnings.extend(removed.warnings);
        }
        installed.warnings.extend(older_git);
        return Ok(installed);
    }

    let folder = shared.map_or_else(Folder::forwarding, Ok)?;
    for hook in hooks {
        installed.add_stub(&folder, hook, &binary)?;
    }
    folder.tidy()?;
    if folder.kind == Kind::Forwarding {
        let forwarders = folder.add_forwarders(stub::FORWARDED, &mut installed.warnings)?;
        installed.changed.extend(forwarders);
        // Git is sent to the folder last, when it hides no repository's hooks.
        if Folder::shared(&git)?.is_none() {
            settings::set(
                &git,
                Scope::Global,
                HOOKS_PATH_KEY,
                paths::for_shell(&folder.path),
            )?;
            installed.is_config_changed = true;
        }
        if let Some(repo) = Repo::find()? {
            installed.changed.extend(forward_rare_hooks(&repo)?);
        }
        installed.warnings.push(MANAGERS_REFUSE.into());
    }
    installed.folder = Some(folder);
    Ok(installed)
}

/// Where our folder hides a rarely used hook of this repository, passes that on too. Returns the new files.
pub fn forward_rare_hooks(repo: &Repo) -> Result<Vec<PathBuf>> {
    let (shared, own) = (folder::in_use(repo), repo.common_dir.join("hooks"));
    let mut added = Vec::new();
    if !folder::is_forwarding(&shared) || !shared.is_dir() {
        return Ok(added);
    }
    for name in stub::FORWARDED_ON_DEMAND {
        let path = shared.join(name);
        if script::is_executable(&own.join(name)) && !paths::is_taken(&path) {
            script::write(&path, &stub::forwarder(name))?;
            added.push(path);
        }
    }
    Ok(added)
}

pub fn uninstall() -> Result<Removed> {
    let _lock = install::lock(&folder::home()?)?;
    let git = Git::default();
    let mut removed = Removed::default();
    for hook in Hook::ALL {
        removed.remove_config_hook(&git, Scope::Global, hook)?;
    }
    // After a run that was killed, our folder may be there although the config does not name it.
    let folder = Folder::shared(&git)?.map_or_else(Folder::forwarding, Ok)?;
    remove_from(&git, &folder, &mut removed)?;
    settings::unset(&git, Scope::Global, BINARY_KEY)?;
    Ok(removed)
}

fn has(git: &Git, shared: Option<&Folder>, hook: Hook) -> bool {
    shared.is_some_and(|folder| folder.has(hook)) || config_hooks::has(git, Scope::Global, hook)
}

fn remove_from(git: &Git, folder: &Folder, removed: &mut Removed) -> Result<()> {
    for hook in Hook::ALL {
        removed.remove_stub(folder, hook)?;
    }
    folder.tidy()?;
    if folder.kind != Kind::Forwarding {
        return Ok(());
    }
    let (ours, others) = folder.files_by_owner();
    if let Some(other) = others.first() {
        // Someone relies on the folder, so it stays, and must go on running each repository's own hooks.
        folder.add_forwarders(&Hook::ALL.map(Hook::name), &mut removed.warnings)?;
        removed.warnings.push(format!(
            "{} is not ours alone, so the global {HOOKS_PATH_KEY} still names its folder",
            other.display()
        ));
        return Ok(());
    }
    settings::unset(git, Scope::Global, HOOKS_PATH_KEY)?;
    ours.iter().try_for_each(|path| script::remove(path))?;
    let _ = std::fs::remove_dir(&folder.path);
    Ok(())
}
