//! Installs in one repository, through whatever manages its hooks.

use std::path::{Path, PathBuf};

use anyhow::{Result, ensure};

use super::folder::{self, Folder, Kind};
use super::manager::{self, Manager};
use super::route;
use super::settings::{self, BINARY_KEY, Scope};
use super::version::GitVersion;
use super::{Hook, Installed, Removed, config_hooks, earlier, lock, paths, stubs, tracked};
use crate::git::repo::Repo;

/// Installs these hooks, and renews any others of ours. It prints nothing.
pub fn install(repo: &Repo, hooks: &[Hook]) -> Result<Installed> {
    let _lock = lock::take(&repo.common_dir)?;
    let folder = own_folder(repo, "install")?;
    let binary = paths::binary()?;
    let has_config_hooks = GitVersion::on_path_is_at_least(GitVersion::WITH_CONFIG_HOOKS);
    let mut installed = Installed::default();
    if repo.work_tree.is_some()
        && settings::set(
            &repo.git,
            Scope::Local,
            BINARY_KEY,
            paths::for_shell(&binary),
        )?
    {
        installed.note_change(repo.common_dir.join("config"));
    }
    for hook in Hook::ALL {
        if !hooks.contains(&hook) && !folder.has(hook) {
            continue;
        }
        let routes = route::all(repo, &folder::in_use(repo), hook, has_config_hooks);
        if let Some(route) = routes.into_iter().find(|route| !route.is_ours())
            && !folder.reaches_colleagues()
        {
            // With a stub as well, the message would be checked twice.
            if folder.remove(hook)? {
                installed.note_change(folder.path.join(hook.name()));
            }
            installed.routes.push((hook, route));
            continue;
        }
        if folder.reaches_colleagues() {
            installed.add_stub(&folder, hook, &binary)?;
            prepare_for_commit(repo, &folder, hook, &mut installed)?;
            continue;
        }
        match threat_to_stub(repo, hook) {
            Some(_) if has_config_hooks => {
                if config_hooks::add(&repo.git, Scope::Local, hook, &binary)? {
                    installed.note_change(repo.common_dir.join("config"));
                }
                installed.in_config.push(hook);
                // The manager's own script stays where it is. A free place gets a stub too, for an older git.
                if stubs::is_someone_elses(&folder.path.join(hook.name())) {
                    continue;
                }
            }
            threat => installed.warnings.extend(threat),
        }
        installed.add_stub(&folder, hook, &binary)?;
    }
    folder.tidy()?;
    installed.folder = Some(folder);
    Ok(installed)
}

pub fn uninstall(repo: &Repo) -> Result<Removed> {
    let _lock = lock::take(&repo.common_dir)?;
    let folder = own_folder(repo, "uninstall")?;
    let mut removed = Removed::default();
    for hook in Hook::ALL {
        if folder.reaches_colleagues() {
            for hooks in [&folder.path, &earlier::folder(&folder.path)] {
                tracked::forget_line_ends(&hooks.join(hook.name()))?;
            }
        }
        removed.remove_config_hook(&repo.git, Scope::Local, hook)?;
        removed.remove_stub(&folder, hook)?;
    }
    folder.tidy()?;
    settings::unset(&repo.git, Scope::Local, BINARY_KEY)?;
    Ok(removed)
}

/// Whether git-pith was ever set up here, by this user or by their team.
pub fn was_set_up(repo: &Repo) -> bool {
    let hook = Hook::CommitMsg;
    // In a fresh clone, the team's hooks are committed but not yet turned on.
    let is_committed = |root: &Path| {
        manager::has_entry(&root.join(".husky").join(hook.name()), hook)
            || manager::find(root)
                .iter()
                .any(|(_, config)| manager::has_entry(config, hook))
    };
    Folder::of(repo).is_ok_and(|folder| folder.has(hook))
        || !route::all(repo, &folder::in_use(repo), hook, true).is_empty()
        || repo.work_tree.as_deref().is_some_and(is_committed)
}

/// Says so if a manager will take our stub away and run nothing in its place.
pub fn threat_to_stub(repo: &Repo, hook: Hook) -> Option<String> {
    let threat = |(manager, config): (Manager, PathBuf)| {
        if manager::has_entry(&config, hook) {
            return None;
        }
        manager.threat(&config, hook)
    };
    manager::find(repo.work_tree.as_deref()?)
        .into_iter()
        .find_map(threat)
}

fn own_folder(repo: &Repo, command: &str) -> Result<Folder> {
    let folder = Folder::of(repo)?;
    if folder.kind == Kind::Forwarding {
        return Folder::in_git_dir(repo);
    }
    ensure!(
        !folder.is_shared(),
        "core.hooksPath is {}, which all your repositories share; to change them all, run `git pith {command} --global`",
        folder.path.display()
    );
    Ok(folder)
}

fn prepare_for_commit(
    repo: &Repo,
    folder: &Folder,
    hook: Hook,
    installed: &mut Installed,
) -> Result<()> {
    let scripts = [
        Some(folder.path.join(hook.name())),
        earlier::find(&folder.path, hook),
    ];
    for script in scripts.into_iter().flatten() {
        if let Some(attributes) = tracked::keep_line_ends(&script)? {
            installed.note_change(attributes);
        }
        // Husky hands its scripts to `sh`, so they need not be executable.
        if folder.kind == Kind::Tracked && tracked::stage_as_executable(repo, &script)? {
            installed.staged.push(script);
        }
    }
    Ok(())
}
