//! `git pith install` and `uninstall`.

use anyhow::{Context, Result, ensure};

use super::{Outcome, doctor, task};
use crate::cli::InstallArgs;
use crate::console;
use crate::git::program::Git;
use crate::git::repo::Repo;
use crate::git::writes;
use crate::install::Hook;
use crate::install::folder::{Folder, Kind};
use crate::trail::id;

/// Lets a tracked hook, which holds no path, find the binary under a bare `PATH`.
const BINARY_KEY: &str = "pith.binary";

pub fn install(args: &InstallArgs) -> Result<Outcome> {
    args.task
        .iter()
        .try_for_each(|task| id::validate(task, "--task"))?;
    let repo = if args.global && args.task.is_none() {
        Repo::find()?
    } else {
        Some(Repo::open()?)
    };
    let git = Git::default();
    let folder = match &repo {
        Some(repo) if !args.global => own_folder(repo, "install")?,
        _ => Folder::shared(&git)?.map_or_else(Folder::new_shared, Ok)?,
    };
    let takes_commits = args.global || repo.as_ref().is_some_and(|repo| repo.work_tree.is_some());
    ensure!(
        takes_commits || args.pre_receive || args.pre_push,
        "nobody commits in a bare repository; use `git pith install --pre-receive`"
    );
    let wanted = [
        takes_commits,
        takes_commits,
        args.pre_push,
        args.pre_receive,
    ];
    let hooks: Vec<Hook> = Hook::ALL
        .into_iter()
        .zip(wanted)
        .filter_map(|(hook, is_wanted)| is_wanted.then_some(hook))
        .collect();
    write_hooks(&git, &folder, &hooks)?;
    if let Some(id) = &args.task {
        task::start(&Repo::open()?, id)?;
    }
    if repo.is_some_and(|repo| repo.work_tree.is_some()) {
        // Opened again, to see the task that was just started.
        doctor::next_steps(&Repo::open()?)?;
    }
    Ok(Outcome::Fine)
}

fn own_folder(repo: &Repo, command: &str) -> Result<Folder> {
    let folder = Folder::of(repo)?;
    ensure!(
        !folder.is_shared(),
        "core.hooksPath is {}, which all your repositories share; to change them all, run `git pith {command} --global`",
        folder.path.display()
    );
    Ok(folder)
}

fn write_hooks(git: &Git, folder: &Folder, hooks: &[Hook]) -> Result<()> {
    let binary = std::env::current_exe().context("cannot find this program's own path")?;
    let installed = hooks
        .iter()
        .map(|hook| folder.install(*hook, &binary))
        .collect::<Result<Vec<_>>>()?;
    let names = hooks
        .iter()
        .map(|hook| hook.name())
        .collect::<Vec<_>>()
        .join(", ");
    let verb = if installed.iter().any(|hook| hook.is_changed) {
        "Installed"
    } else {
        "Already installed"
    };
    console::line(&format!(
        "{verb} in {}: {names}",
        console::path(&folder.path)
    ))?;
    for earlier in installed.iter().filter_map(|hook| hook.earlier.as_ref()) {
        console::line(&format!(
            "The hook that was there still runs, before ours, from {}",
            console::path(earlier)
        ))?;
    }
    if folder.reaches_colleagues() {
        writes::configure(git, &["--local", BINARY_KEY, &binary.to_string_lossy()])?;
        console::line(
            "That folder is in the work tree: commit it to share the hooks. Colleagues without git-pith only get a warning.",
        )?;
    } else if folder.kind == Kind::Forwarding {
        folder.forward_others()?;
        writes::configure(
            git,
            &["--global", "core.hooksPath", &folder.path.to_string_lossy()],
        )?;
        console::line(
            "The global core.hooksPath now names that folder. Each repository's own hooks still run.",
        )?;
    }
    Ok(())
}

pub fn uninstall(global: bool) -> Result<Outcome> {
    let git = Git::default();
    let folder = if global {
        Folder::shared(&git)?
    } else {
        Some(own_folder(&Repo::open()?, "uninstall")?)
    };
    let removed = folder
        .as_ref()
        .map(Folder::uninstall)
        .transpose()?
        .unwrap_or_default();
    let Some(folder) = folder.filter(|_| !removed.is_empty()) else {
        console::line("No git-pith hooks are installed here.")?;
        return Ok(Outcome::Fine);
    };
    if folder.reaches_colleagues() {
        writes::configure(&git, &["--local", "--unset", BINARY_KEY])?;
    } else if folder.kind == Kind::Forwarding && !folder.path.exists() {
        writes::configure(&git, &["--global", "--unset", "core.hooksPath"])?;
    }
    console::line(&format!(
        "Removed from {}: {}",
        console::path(&folder.path),
        removed.join(", ")
    ))?;
    Ok(Outcome::Fine)
}
