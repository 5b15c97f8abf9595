//! Hook managers that write their own scripts into the hooks folder and run commands from a config file.
//! Husky has no such file, and is one kind of `Folder`.

mod config;

use std::path::{Path, PathBuf};

use super::Hook;
pub use config::{has_entry, runs_git_pith};
use config::{names_hook, preserves, settings_in};

/// pre-commit gives this suffix to a hook that it finds, and runs it before its own.
pub const CHAINED_SUFFIX: &str = ".legacy";
/// lefthook gives this suffix to a hook that it finds, and never runs it.
pub const REPLACED_SUFFIX: &str = ".old";

/// It has no quotes or shell signs, since it stands unquoted inside YAML, JSON and `sh -c '…'`.
const NOT_INSTALLED: &str = "git-pith is not installed, so the message was not checked. \
    Install it and run git pith install, or run npm install if it comes from npm";

const PACKAGE_FILE: &str = "package.json";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Manager {
    Lefthook,
    /// pre-commit, or prek, which reads the same config.
    PreCommit,
    SimpleGitHooks,
}

impl Manager {
    const ALL: [Self; 3] = [Self::Lefthook, Self::PreCommit, Self::SimpleGitHooks];

    pub fn name(self) -> &'static str {
        match self {
            Self::Lefthook => "lefthook",
            Self::PreCommit => "pre-commit",
            Self::SimpleGitHooks => "simple-git-hooks",
        }
    }

    fn config_names(self) -> Vec<String> {
        let (stems, endings): (&[&str], &[&str]) = match self {
            Self::Lefthook => (
                &[
                    "lefthook",
                    ".lefthook",
                    ".config/lefthook",
                    "lefthook-local",
                    ".lefthook-local",
                ],
                &["yml", "yaml", "toml", "json", "jsonc"],
            ),
            Self::PreCommit => (&[".pre-commit-config"], &["yaml", "yml"]),
            Self::SimpleGitHooks => (
                &[".simple-git-hooks", "simple-git-hooks"],
                &["cjs", "js", "mjs", "json"],
            ),
        };
        let mut names: Vec<String> = stems
            .iter()
            .flat_map(|stem| endings.iter().map(move |ending| format!("{stem}.{ending}")))
            .collect();
        match self {
            Self::Lefthook => {}
            Self::PreCommit => names.insert(0, "prek.toml".into()),
            Self::SimpleGitHooks => names.push(PACKAGE_FILE.into()),
        }
        names
    }

    /// This manager's config files in a work tree, the main one first.
    pub fn configs(self, work_tree: &Path) -> Vec<PathBuf> {
        let paths = self
            .config_names()
            .into_iter()
            .map(|name| work_tree.join(name));
        paths.filter(|path| settings_in(path).is_some()).collect()
    }

    /// The manager that generated a hook's script, or a command in git's config.
    pub fn that_wrote(script: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|manager| {
            script.contains(match manager {
                Self::Lefthook => "call_lefthook",
                Self::PreCommit => "hook-impl",
                Self::SimpleGitHooks => "SKIP_SIMPLE_GIT_HOOKS",
            })
        })
    }

    /// The command for this manager's config. It finds the binary without `PATH`, starts no Node,
    /// and only warns a colleague who has no binary.
    pub fn entry(self, hook: Hook) -> String {
        let find = r#"pith=$(command -v "$(git config pith.binary || echo git-pith)")"#;
        let arguments = match (self, hook) {
            (Self::Lefthook, Hook::PrepareCommitMsg) => r#""{1}" "{2}" "{3}""#,
            (Self::Lefthook, _) => r#""{1}""#,
            _ => r#""$@""#,
        };
        let otherwise = match hook {
            Hook::PrepareCommitMsg => String::new(),
            _ => format!(" else echo {NOT_INSTALLED};"),
        };
        let name = hook.name();
        let command = format!(r#"if {find}; then "$pith" hook {name} {arguments};{otherwise} fi"#);
        match self {
            Self::PreCommit => format!("sh -c '{command}' --"),
            _ => command,
        }
    }

    /// Says so if this manager would take our stub away the next time that it sets its hooks up.
    pub fn removal_warning(self, config: &Path, hook: Hook) -> Option<String> {
        let settings = settings_in(config)?;
        let (name, file) = (hook.name(), config.file_name()?.to_string_lossy());
        let has_own_hook = names_hook(&settings, hook);
        let entry = self.entry(hook);
        match self {
            Self::Lefthook | Self::SimpleGitHooks if has_own_hook => Some(format!(
                "{} will replace our {name} hook with its own; add this to its {name} in {file}: {entry}",
                self.name()
            )),
            Self::SimpleGitHooks if !preserves(&settings, hook) => Some(format!(
                "simple-git-hooks will delete our {name} hook at the next `npm install`; add \"preserveUnused\": true to its settings in {file}"
            )),
            _ => None,
        }
    }
}

/// The managers that a work tree uses, each with its main config file.
pub fn find(work_tree: &Path) -> Vec<(Manager, PathBuf)> {
    let main_config =
        |manager: Manager| Some((manager, manager.configs(work_tree).into_iter().next()?));
    Manager::ALL.into_iter().filter_map(main_config).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_entry_is_recognised_for_its_own_hook_only() {
        for manager in Manager::ALL {
            let entry = manager.entry(Hook::PrepareCommitMsg);
            assert!(runs_git_pith(&entry, Hook::PrepareCommitMsg));
            assert!(!runs_git_pith(&entry, Hook::CommitMsg));
        }
    }
}
