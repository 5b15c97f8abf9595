//! Whether the hooks run, and whether they keep another tool from running.

mod lfs;
mod others;
mod trial;

use std::path::Path;

use anyhow::{Result, bail, ensure};

use crate::files;
use crate::git::repo::Repo;
use crate::git::version::GitVersion;
use crate::setup::install::folder::{self, Folder, Kind};
use crate::setup::install::manager::{self, Manager};
use crate::setup::install::route::{self, Route};
use crate::setup::install::{Hook, config_hooks, local, paths, script, stub, stub_files, tracked};
pub use lfs::lfs_upload;

/// A topic, and what is in order or wrong with it.
type Finding = (&'static str, Result<String>);

struct HookChecker<'a> {
    repo: &'a Repo,
    folder: Folder,
    git_runs_config_hooks: bool,
}

pub fn hooks(repo: &Repo) -> Vec<Finding> {
    let checker = match Folder::of(repo) {
        Ok(folder) => HookChecker {
            repo,
            folder,
            git_runs_config_hooks: config_hooks::are_supported(),
        },
        Err(fault) => return vec![("hooks", Err(fault))],
    };
    let mut findings: Vec<Finding> = Hook::ALL
        .into_iter()
        .filter(|hook| checker.is_expected(*hook))
        .map(|hook| (hook.name(), checker.status(hook)))
        .collect();
    findings.extend(
        checker
            .broken_hook_of_another_tool()
            .map(|fault| ("other hooks", Err(fault))),
    );
    findings.extend(lfs_upload(repo).map(|finding| ("Git LFS", finding)));
    findings
}

impl HookChecker<'_> {
    fn routes(&self, hook: Hook) -> Vec<Route> {
        route::all(
            self.repo,
            &folder::in_use(self.repo),
            hook,
            self.git_runs_config_hooks,
        )
    }

    fn is_expected(&self, hook: Hook) -> bool {
        let is_needed = match self.repo.work_tree {
            Some(_) => matches!(hook, Hook::PrepareCommitMsg | Hook::CommitMsg),
            None => hook == Hook::PreReceive,
        };
        is_needed || self.folder.has(hook) || !self.routes(hook).is_empty()
    }

    fn repair(&self) -> String {
        let flag = if self.folder.is_shared() {
            " --global"
        } else if self.repo.work_tree.is_none() {
            " --pre-receive"
        } else {
            ""
        };
        format!("run `git pith install{flag}`")
    }

    fn status(&self, hook: Hook) -> Result<String> {
        let routes = self.routes(hook);
        // A hook of ours gives way to one that the user or their team set up.
        let Some(route) = routes
            .iter()
            .find(|route| !route.is_ours())
            .or(routes.first())
        else {
            return self.without_known_route(hook);
        };
        if let Route::Stub(path) = route {
            self.check_stub(path)?;
            let has_config_hook = routes.iter().any(|route| matches!(route, Route::Config(_)));
            if self.folder.kind == Kind::Private
                && !has_config_hook
                && let Some(warning) = local::stub_removal_warning(self.repo, hook)
            {
                bail!(warning);
            }
        }
        if hook == Hook::CommitMsg {
            self.try_refusal(Some(route))?;
        }
        let mut status = route.describe();
        if matches!(route, Route::Config(_))
            && hook == Hook::CommitMsg
            && let Some(caveat) = config_hooks::older_git_warning()
        {
            status += &format!(" (but {caveat})");
        }
        Ok(status)
    }

    /// Says why nothing runs the hook, unless a script of the user's turns out to.
    fn without_known_route(&self, hook: Hook) -> Result<String> {
        let path = self.folder.path.join(hook.name());
        let replaced = paths::with_suffix(&path, manager::REPLACED_SUFFIX);
        let (place, repair) = (files::shown(&path), self.repair());
        if self.folder.has(hook) && self.folder.kind == Kind::Husky {
            bail!("husky has not made its own hook for {place}; run `npx husky`");
        } else if self.folder.has(hook) {
            bail!("{place} is not executable, so git ignores it; {repair}");
        } else if stub::is_ours(&script::text(&replaced)) {
            let entry = Manager::Lefthook.entry(hook);
            bail!(
                "lefthook has replaced our hook; {repair}, or add this command to lefthook's config: {entry}"
            );
        } else if !self.git_runs_config_hooks
            && !route::all(self.repo, &folder::in_use(self.repo), hook, true).is_empty()
        {
            let needed = GitVersion::WITH_CONFIG_HOOKS;
            bail!("it is set up in git's config, which needs git {needed} or newer; {repair}");
        }
        ensure!(
            stub_files::is_someone_elses(&path),
            "not installed; {repair}"
        );
        if hook == Hook::CommitMsg && self.try_refusal(None).is_ok() {
            return Ok(format!("run by {place}"));
        }
        bail!("{place} is another program's; {repair}, which keeps it running")
    }

    fn check_stub(&self, path: &Path) -> Result<()> {
        let (text, place, repair) = (script::text(path), files::shown(path), self.repair());
        if let Some(binary) = stub::binary_of(&text) {
            ensure!(
                Path::new(&binary).exists(),
                "it runs {binary}, which is gone; {repair}"
            );
        }
        ensure!(
            !text.contains("\r\n") || stub_files::is_link_to_binary(path),
            "{place} has Windows line ends, which sh cannot run; {repair}"
        );
        ensure!(
            self.folder.kind != Kind::Tracked || !tracked::is_staged_without_the_bit(path),
            "{place} is not executable in git's index, so it will not run for colleagues; run `git add --chmod=+x {place}`"
        );
        Ok(())
    }
}
