//! Adds our two hooks to the files of the team's hook manager.

use std::path::Path;

use anyhow::Result;
use serde_json::{Value, json};

use super::changes::Changes;
use super::edit::{Entry, Format};
use super::{HOOKS, package};
use crate::git::repo::Repo;
use crate::setup::install::folder::HOOKS_PATH_KEY;
use crate::setup::install::manager::{self, Manager};
use crate::setup::install::{Hook, husky, tracked};

const HUSKY_FOLDER: &str = ".husky";
/// How husky 8 and older are turned on. Their scripts have another form, which the installer writes once they run.
const OLD_HUSKY_COMMAND: &str = "husky install";
/// A plain `pre-commit install` sets up only the hooks in this list.
const HOOK_TYPES: &str = "default_install_hook_types";
/// The team's other hooks run at every installed stage unless this list says otherwise, so ours would repeat them.
const STAGES: &str = "default_stages";

pub fn add_hooks(
    repo: &Repo,
    root: &Path,
    changes: &mut Changes,
    notes: &mut Vec<String>,
) -> Result<()> {
    if root.join(HUSKY_FOLDER).is_dir() {
        add_to_husky(repo, root, changes)
    } else {
        add_to_config(root, changes, notes)
    }
}

/// Only in a clone where `npm install` has not turned husky on yet. Where it has, the installer edits the scripts.
fn add_to_husky(repo: &Repo, root: &Path, changes: &mut Changes) -> Result<()> {
    let folder = root.join(HUSKY_FOLDER);
    let is_waiting = repo.config.get(HOOKS_PATH_KEY).is_none();
    if !is_waiting
        || folder.is_symlink()
        || package::prepare_script(root).contains(OLD_HUSKY_COMMAND)
    {
        return Ok(());
    }
    let attributes = folder.join(tracked::ATTRIBUTES_FILE);
    for hook in HOOKS {
        let script = folder.join(hook.name());
        if script.is_symlink() || attributes.is_symlink() || manager::has_entry(&script, hook) {
            continue;
        }
        let text = changes.text(&script)?;
        let teams_own = if script.exists() {
            Some(text.as_bytes())
        } else {
            None
        };
        let edited = String::from_utf8(husky::with_block(teams_own, hook))?;
        changes.set(&script, edited, "a block that runs git-pith")?;

        let lines = changes.text(&attributes)?.into_bytes();
        if let Some(lines) = tracked::with_attribute_line(lines, &script) {
            let addition = format!("Unix line ends for {}", hook.name());
            changes.set(&attributes, String::from_utf8(lines)?, &addition)?;
        }
    }
    Ok(())
}

fn add_to_config(root: &Path, changes: &mut Changes, notes: &mut Vec<String>) -> Result<()> {
    // One manager is enough, and two would check each message twice.
    let managers = manager::find(root);
    let is_set_up = |config: &Path| HOOKS.iter().all(|hook| manager::has_entry(config, *hook));
    if managers.iter().any(|(_, config)| is_set_up(config)) {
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
    let format = Format::of(file)?;
    match manager {
        Manager::Lefthook => {
            let path = [hook.name(), "commands", "git-pith", "run"];
            format.with_entry(text, Entry::Value(&path, manager.entry(hook).into()))
        }
        Manager::PreCommit => {
            let text = with_hook_type(text, format, hook)?;
            format.with_entry(&text, Entry::Item("repos", pre_commit_repo(hook)))
        }
        Manager::SimpleGitHooks => with_simple_git_hook(text, format, file, hook),
    }
}

/// Has pre-commit or prek install this hook.
fn with_hook_type(text: &str, format: Format, hook: Hook) -> Option<String> {
    let config = format.parse(text)?;
    let listed = config[HOOK_TYPES].as_array();
    let installed = listed.cloned().unwrap_or(vec!["pre-commit".into()]);
    let installed_and = |last: &str| Value::from([&installed[..], &[last.into()]].concat());
    let mut text = text.to_owned();
    if installed.contains(&hook.name().into()) {
        return Some(text);
    }
    if config.get(STAGES).is_none() {
        text = format.with_entry(&text, Entry::Value(&[STAGES], installed_and("manual")))?;
    }
    let entry = match listed {
        Some(_) => Entry::Item(HOOK_TYPES, hook.name().into()),
        None => Entry::Value(&[HOOK_TYPES], installed_and(hook.name())),
    };
    format.with_entry(&text, entry)
}

fn pre_commit_repo(hook: Hook) -> Value {
    let (id, name) = match hook {
        Hook::PrepareCommitMsg => ("git-pith-draft", "git-pith (draft)"),
        _ => ("git-pith", "git-pith (footer and check)"),
    };
    let mut settings = json!({
        "id": id,
        "name": name,
        "entry": Manager::PreCommit.entry(hook),
        "language": "system",
        "stages": [hook.name()],
        "always_run": true,
    });
    if hook == Hook::CommitMsg {
        // pre-commit would otherwise hide the warning that the message was not checked.
        settings["verbose"] = true.into();
    }
    json!({"repo": "local", "hooks": [settings]})
}

/// simple-git-hooks takes one command for each hook, so ours follows the team's.
fn with_simple_git_hook(text: &str, format: Format, file: &str, hook: Hook) -> Option<String> {
    let path = match file {
        "package.json" => vec![Manager::SimpleGitHooks.name(), hook.name()],
        _ => vec![hook.name()],
    };
    let config = format.parse(text)?;
    let ours = Manager::SimpleGitHooks.entry(hook);
    let command = match path.iter().fold(&config, |value, key| &value[key]).as_str() {
        Some(earlier) => format!("{earlier} && {ours}"),
        None => ours,
    };
    format.with_entry(text, Entry::Value(&path, command.into()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_hook_type_is_listed_once_and_the_teams_stages_stay() {
        let added = |text| with_hook_type(text, Format::Yaml, Hook::CommitMsg).unwrap();
        let text = "default_install_hook_types: [pre-push]\ndefault_stages: [pre-push]\n";
        let edited = added(text);
        assert_eq!(edited, text.replacen("]", ", commit-msg]", 1));
        assert_eq!(added(&edited), edited);
    }
}
