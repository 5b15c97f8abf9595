//! Whether the hooks of other tools still run.

use anyhow::anyhow;

use super::HookChecker;
use crate::setup::install::folder::Kind;
use crate::setup::install::manager::{self, Manager};
use crate::setup::install::{Hook, global, script, stub};
use crate::shell;

impl HookChecker<'_> {
    /// A hook of someone else's that no longer runs as it did without us.
    pub fn broken_hook_of_another_tool(&self) -> Option<anyhow::Error> {
        #[cfg(unix)]
        if let Some(link) = crate::setup::install::aliases::find_misdirected(&self.folder.path) {
            let (link, repair) = (crate::files::shown(&link), self.repair());
            return Some(anyhow!(
                "{link} is a link to a hook that has moved; {repair}"
            ));
        }
        if self.folder.kind != Kind::Forwarding {
            return None;
        }
        let own_hooks = self.repo.common_dir.join("hooks");
        let hidden = stub::FORWARDED.iter().find(|name| {
            let (own, shared) = (own_hooks.join(name), self.folder.path.join(name));
            script::is_executable(&own)
                && !stub::is_ours(&script::text(&shared))
                && script::text(&own) != script::text(&shared)
        });
        if let Some(name) = hidden {
            return Some(anyhow!(
                "this repository's {name} hook does not run, since {} does not pass it on; remove that file and {}",
                self.folder.path.join(name).display(),
                self.repair()
            ));
        }
        let is_skipped = |name: &&str| {
            script::is_executable(&own_hooks.join(name)) && !self.folder.path.join(name).exists()
        };
        if let Some(name) = stub::FORWARDED_ON_DEMAND.iter().copied().find(is_skipped) {
            return Some(anyhow!(
                "this repository's {name} hook does not run yet, since the global core.hooksPath hides it; \
                 run `git pith install --global` here"
            ));
        }
        if let Some(name) = Some(stub::NEVER_FORWARDED).filter(is_skipped) {
            return Some(anyhow!(
                "this repository's {name} hook does not run, since the global core.hooksPath hides it; \
                 run `git config core.hooksPath {}` and `git pith install` here",
                shell::quote(&own_hooks.to_string_lossy())
            ));
        }
        let is_set_up = |manager: Manager| {
            let names = stub::FORWARDED
                .iter()
                .copied()
                .chain(Hook::ALL.map(Hook::name));
            let mut scripts = names.map(|name| script::text(&own_hooks.join(name)));
            scripts.any(|script| Manager::that_wrote(&script) == Some(manager))
        };
        let (manager, _) = manager::find(self.repo.work_tree.as_deref()?)
            .into_iter()
            .find(|(manager, _)| *manager != Manager::SimpleGitHooks && !is_set_up(*manager))?;
        Some(anyhow!(
            "the hooks of {} are not set up: {}",
            manager.name(),
            global::MANAGERS_REFUSE
        ))
    }
}
