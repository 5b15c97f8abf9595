//! Hooks in git's config (`hook.NAME.command`), which git runs before the one in the hooks folder.
//! They take no file's place, so no other tool is in their way.

use std::path::Path;

use anyhow::Result;

use super::settings::{self, Scope};
use super::{Hook, stub, stub_files};
use crate::git::config::GitConfig;
use crate::git::program::{Git, GitVersion};

/// Tells the binary that the hooks folder may run it again for the same commit.
pub const FLAG: &str = "--from-config";
const OUR_PREFIX: &str = "git-pith-";
/// The git that a program finds when it was not started from a shell.
const SYSTEM_GIT: &str = "/usr/bin/git";

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ConfigHook {
    pub name: String,
    pub command: String,
}

impl ConfigHook {
    pub fn is_ours(&self) -> bool {
        self.name.starts_with(OUR_PREFIX) && self.command.contains(FLAG)
    }
}

/// Whether the git on `PATH` runs hooks in its config.
pub fn are_supported() -> bool {
    GitVersion::on_path_is_at_least(GitVersion::WITH_CONFIG_HOOKS)
}

/// Says so if this machine has a second git that would skip them.
pub fn older_git_warning() -> Option<String> {
    let version = GitVersion::of(SYSTEM_GIT)?;
    if version >= GitVersion::WITH_CONFIG_HOOKS {
        return None;
    }
    Some(format!(
        "{SYSTEM_GIT} is version {version}, which skips hooks in git's config; if your editor or GUI uses \
         that git, run `git pith install` in each repository"
    ))
}

fn section(hook: Hook) -> String {
    format!("hook.{OUR_PREFIX}{}", hook.name())
}

/// Git appends the hook's arguments to the command, so the command ends by calling a function.
fn command(hook: Hook, binary: &Path, scope: Scope) -> String {
    let removal = format!(
        "run 'git config {} --remove-section {}'",
        scope.flag(),
        section(hook)
    );
    // Drafting never stops a commit, so its exit status is not passed on.
    let exec = if hook == Hook::PrepareCommitMsg {
        ""
    } else {
        "exec "
    };
    format!(
        "run() {{ pith={}; if [ -x \"$pith\" ] || pith=$(command -v git-pith); then {exec}\"$pith\" hook {FLAG} {} \"$@\"; fi; {}; }}; run",
        stub::quote_path(binary),
        hook.name(),
        stub::if_missing(hook, binary, &removal).join("; ")
    )
}

pub fn has(git: &Git, scope: Scope, hook: Hook) -> bool {
    settings::get(git, scope, &format!("{}.command", section(hook))).is_some()
}

/// The command in the config, if it is not one that we wrote.
fn edited_command(git: &Git, scope: Scope, hook: Hook) -> Option<String> {
    let present = settings::get(git, scope, &format!("{}.command", section(hook)))?;
    let present = present.to_string_lossy().into_owned();
    let is_ours = stub::SAMPLE_BINARIES
        .iter()
        .any(|binary| stub_files::is_part_of(&present, &command(hook, Path::new(binary), scope)));
    (!is_ours).then_some(present)
}

fn note_edits(git: &Git, scope: Scope, hook: Hook, warnings: &mut Vec<String>) {
    if let Some(command) = edited_command(git, scope, hook) {
        warnings.push(format!(
            "git config `{}.command` had been edited; give your own command a section of its own. It was: {command}",
            section(hook)
        ));
    }
}

/// Returns whether the config changed.
pub fn add(
    git: &Git,
    scope: Scope,
    hook: Hook,
    binary: &Path,
    warnings: &mut Vec<String>,
) -> Result<bool> {
    note_edits(git, scope, hook, warnings);
    let section = section(hook);
    // The command comes first, since git refuses to commit while an event has none.
    let command = command(hook, binary, scope);
    let has_new_command = settings::set(git, scope, &format!("{section}.command"), command)?;
    let has_new_event = settings::set(git, scope, &format!("{section}.event"), hook.name())?;
    Ok(has_new_command || has_new_event)
}

/// Returns whether the hook was there.
pub fn remove(git: &Git, scope: Scope, hook: Hook, warnings: &mut Vec<String>) -> Result<bool> {
    let was_there = has(git, scope, hook);
    if was_there {
        note_edits(git, scope, hook, warnings);
        settings::remove_section(git, scope, &section(hook))?;
    }
    Ok(was_there)
}

/// Everyone's config hooks that are turned on for this event, in git's order.
pub fn enabled_for(config: &GitConfig, hook: Hook) -> Vec<ConfigHook> {
    let is_off = |name: &str| {
        let setting = config.get_exact(&format!("hook.{name}.enabled"));
        setting.and_then(crate::text::boolean) == Some(false)
    };
    let mut names: Vec<&str> = Vec::new();
    for (key, event) in &config.0 {
        let Some(name) = key
            .strip_prefix("hook.")
            .and_then(|key| key.strip_suffix(".event"))
        else {
            continue;
        };
        // An empty event clears those that were given before it.
        if event.is_empty() || event == hook.name() {
            names.retain(|other| *other != name);
        }
        if event == hook.name() && !is_off(name) && !is_off(event) {
            names.push(name);
        }
    }
    let with_command = |name: &str| {
        Some(ConfigHook {
            name: name.to_owned(),
            command: config
                .get_exact(&format!("hook.{name}.command"))?
                .to_owned(),
        })
    };
    names.into_iter().filter_map(with_command).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn enabled(entries: &[(&str, &str)]) -> usize {
        let lint = [
            ("hook.lint.command", "lint"),
            ("hook.lint.event", "commit-msg"),
        ];
        let entries = lint.iter().chain(entries);
        let config = GitConfig(
            entries
                .map(|(key, value)| (key.to_string(), value.to_string()))
                .collect(),
        );
        enabled_for(&config, Hook::CommitMsg).len()
    }

    #[test]
    fn a_hook_that_is_named_twice_runs_once() {
        assert_eq!(enabled(&[("hook.lint.event", "commit-msg")]), 1);
    }

    #[test]
    fn a_hook_can_be_turned_off_in_three_ways() {
        assert_eq!(enabled(&[("hook.lint.enabled", "false")]), 0);
        assert_eq!(enabled(&[("hook.commit-msg.enabled", "false")]), 0);
        assert_eq!(enabled(&[("hook.lint.event", "")]), 0);
    }
}
