//! Whether the hooks run.

use std::path::Path;

use anyhow::{Result, bail};

use crate::git::repo::Repo;
use crate::install::folder::Folder;
use crate::install::{Hook, Status};
use crate::{console, files};

/// Hook managers' files, which may run us in place of a stub.
const MANAGERS: &[&str] = &[
    ".pre-commit-config.yaml",
    "prek.toml",
    "lefthook.yml",
    "lefthook.yaml",
    ".lefthook.yml",
    "lefthook.toml",
];

pub fn hooks(repo: &Repo) -> Vec<(&'static str, Result<String>)> {
    let folder = match Folder::of(repo) {
        Ok(folder) => folder,
        Err(fault) => return vec![("hooks", Err(fault))],
    };
    let is_needed = |hook: Hook| match repo.work_tree {
        Some(_) => matches!(hook, Hook::PrepareCommitMsg | Hook::CommitMsg),
        None => hook == Hook::PreReceive,
    };
    let shown = Hook::ALL.into_iter().filter(|hook| {
        is_needed(*hook) || !matches!(folder.status(*hook), Status::Missing | Status::Foreign)
    });
    shown
        .map(|hook| (hook.name(), hook_status(repo, &folder, hook)))
        .collect()
}

fn hook_status(repo: &Repo, folder: &Folder, hook: Hook) -> Result<String> {
    let path = folder.path.join(hook.name());
    let place = console::path(&path);
    let flag = if folder.is_shared() {
        " --global"
    } else if repo.work_tree.is_none() {
        " --pre-receive"
    } else {
        ""
    };
    let repair = format!("run `git pith install{flag}`");
    match folder.status(hook) {
        Status::Installed => Ok(format!("installed as {place}")),
        Status::Foreign if mentions(&path, "pith hook") => Ok(format!("run by {place}")),
        Status::Foreign => match MANAGERS.iter().find(|name| {
            repo.work_tree
                .as_ref()
                .is_some_and(|root| mentions(&root.join(name), "pith"))
        }) {
            Some(manager) => Ok(format!("run through {manager}")),
            None => bail!("{place} is another program's; {repair}, which keeps it running"),
        },
        Status::Missing => bail!("not installed; {repair}"),
        Status::NotExecutable => bail!("{place} is not executable, so git ignores it; {repair}"),
        Status::BinaryGone(binary) => bail!("it runs {binary}, which is gone; {repair}"),
    }
}

fn mentions(file: &Path, text: &str) -> bool {
    file.is_file() && files::read_text(file).is_ok_and(|content| content.contains(text))
}
