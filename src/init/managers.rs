//! Adds our two hooks to the config of the team's hook manager, unless that is husky, which has no config.

use std::path::Path;

use anyhow::Result;
use serde_json::Value;

use super::changes::Changes;
use super::edit::{self, json, yaml};
use super::{HOOKS, husky, pre_commit};
use crate::install::Hook;
use crate::install::manager::{self, Manager};

pub fn add_entries(root: &Path, changes: &mut Changes, notes: &mut Vec<String>) -> Result<()> {
    // One manager is enough, and two would check each message twice.
    let managers = manager::find(root);
    let is_set_up = |config: &Path| HOOKS.iter().all(|hook| manager::has_entry(config, *hook));
    if managers.iter().any(|(_, config)| is_set_up(config)) || root.join(husky::FOLDER).is_dir() {
        return Ok(());
    }
    let Some((manager, config)) = managers.first() else {
        return Ok(());
    };
    let file = config.file_name().unwrap_or_default().to_string_lossy();
    for hook in HOOKS {
        if manager::has_entry(config, hook) {
            continue;
        }
        match with_entry(&changes.text(config)?, *manager, &file, hook) {
            Some(edited) if !config.is_symlink() => {
                changes.set(config, edited, &format!("an entry for {}", hook.name()))?;
            }
            _ => notes.push(format!(
                "{file} cannot be edited safely. For colleagues to get the hook, make its {} run: {}",
                hook.name(),
                manager.entry(hook)
            )),
        }
    }
    Ok(())
}

fn with_entry(text: &str, manager: Manager, file: &str, hook: Hook) -> Option<String> {
    let (name, command) = (hook.name(), Value::from(manager.entry(hook)));
    match (manager, file.rsplit('.').next()?) {
        (Manager::Lefthook, "yml" | "yaml") => {
            let entry = format!("git-pith:\n  run: {}", yaml::quoted(&manager.entry(hook)));
            if_nothing_is_lost(text, yaml::with_lines(text, &[name, "commands"], &entry)?)
        }
        (Manager::Lefthook, "json") => {
            json::with_value(text, &[name, "commands", "git-pith", "run"], &command)
        }
        (Manager::Lefthook, "toml") => {
            let edited = edit::appended(
                text,
                &format!("[{name}.commands.git-pith]\nrun = {command}\n"),
            );
            edited.parse::<toml::Table>().ok()?;
            Some(edited)
        }
        (Manager::PreCommit, "yml" | "yaml") => {
            if_nothing_is_lost(text, pre_commit::yaml_with_hook(text, hook)?)
        }
        (Manager::PreCommit, "toml") => pre_commit::toml_with_hook(text, hook),
        (Manager::SimpleGitHooks, "json") => simple_git_hooks(text, file, hook),
        _ => None,
    }
}

/// It takes one command for each hook, so ours follows the team's.
fn simple_git_hooks(text: &str, file: &str, hook: Hook) -> Option<String> {
    let path = match file {
        "package.json" => vec![Manager::SimpleGitHooks.name(), hook.name()],
        _ => vec![hook.name()],
    };
    let config: Value = serde_json::from_str(text).ok()?;
    let ours = Manager::SimpleGitHooks.entry(hook);
    let command = match path.iter().fold(&config, |value, key| &value[key]).as_str() {
        Some(earlier) => format!("{earlier} && {ours}"),
        None => ours,
    };
    json::with_value(text, &path, &command.into())
}

/// The edited YAML, if it still says all that the old one did.
fn if_nothing_is_lost(old: &str, edited: String) -> Option<String> {
    if !contains_all(&yaml::parse(&edited)?, &yaml::parse(old)?) {
        return None;
    }
    Some(edited)
}

fn contains_all(new: &Value, old: &Value) -> bool {
    match old {
        Value::Null => true,
        Value::Object(members) => members
            .iter()
            .all(|(key, value)| contains_all(&new[key], value)),
        Value::Array(items) => items
            .iter()
            .enumerate()
            .all(|(index, item)| contains_all(&new[index], item)),
        _ => new == old,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_edit_that_changes_a_value_is_refused() {
        assert!(if_nothing_is_lost("a: [1]", "a: [1, 2]\nb: 3".into()).is_some());
        assert!(if_nothing_is_lost("a: [1]", "a: [2]".into()).is_none());
    }
}
