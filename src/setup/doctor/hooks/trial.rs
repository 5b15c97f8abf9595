//! Runs `commit-msg` for real, to see whether a bad message would be refused.

use std::path::PathBuf;

use anyhow::{Result, bail};

use super::HookChecker;
use crate::files;
use crate::setup::install::folder::{self, Kind};
use crate::setup::install::manager::Manager;
use crate::setup::install::probe::{self, BARE_PATH, Caller, Probed};
use crate::setup::install::route::{self, Route};
use crate::setup::install::settings::BINARY_KEY;
use crate::setup::install::{Hook, script, stub};

impl HookChecker<'_> {
    /// Runs the hooks as a terminal would, and as a program that was started from the desktop would.
    pub fn try_refusal(&self, route: Option<&Route>) -> Result<()> {
        let Some(work_tree) = &self.repo.work_tree else {
            return Ok(());
        };
        // On Windows, every program has the same `PATH`.
        let callers = if cfg!(windows) {
            &[Caller::Terminal][..]
        } else {
            &[Caller::Terminal, Caller::Gui]
        };
        for &caller in callers {
            let (fault, output) = match probe::run(self.repo, work_tree, caller)? {
                Probed::Refused => continue,
                // Another tool is stricter than we are, and our stub is sure to follow it.
                Probed::FailedEarlier(_) if self.follows_another_hook(route) => continue,
                Probed::RefusalIgnored => bail!(
                    "a bad message would be committed, since the hook that runs git-pith ignores its exit status; pass that on"
                ),
                Probed::NotReached(output) => ("a bad message would be committed", output),
                Probed::FailedEarlier(output) => ("the hook fails before it runs git-pith", output),
            };
            let when = match caller {
                Caller::Terminal => String::new(),
                Caller::Gui => format!("with a GUI's PATH of {BARE_PATH}, "),
            };
            let quoted = if output.is_empty() {
                String::new()
            } else {
                format!(" (it says: {output})")
            };
            bail!("{when}{fault}{quoted}; {}", self.cure(route, caller));
        }
        Ok(())
    }

    fn follows_another_hook(&self, route: Option<&Route>) -> bool {
        let Some(Route::Stub(path)) = route else {
            return false;
        };
        let text = script::text(path);
        let scripts = route::scripts_run(self.repo, &folder::in_use(self.repo), Hook::CommitMsg);
        let is_alone = match self.folder.kind {
            Kind::Husky => text.starts_with(stub::MARK),
            _ => scripts.last() == Some(path),
        };
        let binary = stub::binary_of(&text)
            .map(PathBuf::from)
            .or_else(|| self.configured_binary());
        !is_alone && binary.is_some_and(|binary| script::is_executable(&binary))
    }

    fn configured_binary(&self) -> Option<PathBuf> {
        let path = PathBuf::from(self.repo.config.get(BINARY_KEY)?);
        script::is_executable(&path).then_some(path)
    }

    fn cure(&self, route: Option<&Route>, caller: Caller) -> String {
        match route {
            Some(Route::Manager(Manager::PreCommit, config))
                if caller == Caller::Terminal && self.configured_binary().is_some() =>
            {
                format!(
                    "in {}, give git-pith's entries `always_run: true` and their `stages`",
                    files::shown(config)
                )
            }
            Some(Route::Manager(manager, config)) => format!(
                "{}, and make this the command in {}: {}",
                self.repair(),
                files::shown(config),
                manager.entry(Hook::CommitMsg)
            ),
            Some(route) if !route.is_ours() => "name git-pith there by its full path".into(),
            _ => self.repair(),
        }
    }
}
