//! Adds one of our hooks to pre-commit's config, or to prek's, which has the same keys in TOML.

use serde_json::Value;

use super::edit::{self, yaml};
use crate::install::Hook;
use crate::install::manager::Manager;

/// A plain `pre-commit install` sets up only the hooks in this list.
const HOOK_TYPES: &str = "default_install_hook_types";
/// The team's other hooks run at every installed stage unless this list says otherwise, so ours would repeat them.
const STAGES: &str = "default_stages";

pub fn yaml_with_hook(text: &str, hook: Hook) -> Option<String> {
    let name = hook.name();
    let text = yaml_with_hook_type(text, name)?;
    let (id, title) = id_and_title(hook);
    let mut entry = format!(
        "- repo: local\n  hooks:\n    - id: {id}\n      name: {title}\n      entry: {}\n      \
         language: system\n      stages: [{name}]\n      always_run: true",
        yaml::quoted(&Manager::PreCommit.entry(hook))
    );
    if is_verbose(hook) {
        entry += "\n      verbose: true";
    }
    yaml::with_lines(&text.replacen("repos: []", "repos:", 1), &["repos"], &entry)
}

fn yaml_with_hook_type(text: &str, name: &str) -> Option<String> {
    let config = yaml::parse(text)?;
    let installed = installed_types(&config);
    let mut text = text.to_owned();
    if installed.contains(&name) {
        return Some(text);
    }
    let mut settings = String::new();
    if config[HOOK_TYPES].is_array() {
        text = yaml::with_item(&text, HOOK_TYPES, name)?;
    } else {
        settings += &format!("{HOOK_TYPES}: [pre-commit, {name}]\n");
    }
    if config.get(STAGES).is_none() {
        settings += &format!("{STAGES}: [{}, manual]\n", installed.join(", "));
    }
    if !settings.is_empty() {
        text = edit::appended(&text, &settings);
    }
    Some(text)
}

pub fn toml_with_hook(text: &str, hook: Hook) -> Option<String> {
    let name = hook.name();
    let config: Value = toml::from_str(text).ok()?;
    let installed = installed_types(&config);
    let installed_and = |last: &str| toml::Value::from([&installed[..], &[last]].concat());
    let mut text = text.to_owned();
    if !installed.contains(&name) {
        if config.get(STAGES).is_none() {
            text = edit::toml::with_top_level(&text, STAGES, &installed_and("manual"))?;
        }
        text = edit::toml::with_top_level(&text, HOOK_TYPES, &installed_and(name))?;
    }
    let (id, title) = id_and_title(hook);
    let mut entry = format!(
        "[[repos]]\nrepo = \"local\"\n\n[[repos.hooks]]\nid = \"{id}\"\nname = \"{title}\"\nentry = {}\n\
         language = \"system\"\nstages = [\"{name}\"]\nalways_run = true\n",
        toml::Value::from(Manager::PreCommit.entry(hook))
    );
    if is_verbose(hook) {
        entry += "verbose = true\n";
    }
    // A list of repositories that is written in brackets cannot be added to in this way.
    let edited = edit::appended(&text, &entry);
    edited.parse::<toml::Table>().ok()?;
    Some(edited)
}

fn installed_types(config: &Value) -> Vec<&str> {
    match config[HOOK_TYPES].as_array() {
        Some(types) => types.iter().filter_map(Value::as_str).collect(),
        None => vec!["pre-commit"],
    }
}

fn id_and_title(hook: Hook) -> (&'static str, &'static str) {
    match hook {
        Hook::PrepareCommitMsg => ("git-pith-draft", "git-pith (draft)"),
        _ => ("git-pith", "git-pith (footer and check)"),
    }
}

/// pre-commit would otherwise hide the warning that the message was not checked.
fn is_verbose(hook: Hook) -> bool {
    hook == Hook::CommitMsg
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_hook_type_is_listed_once_and_the_teams_stages_stay() {
        let text = "default_install_hook_types: [pre-push]\ndefault_stages: [pre-push]\n";
        let edited = yaml_with_hook_type(text, "commit-msg").unwrap();
        assert_eq!(edited, text.replacen("]", ", commit-msg]", 1));
        assert_eq!(yaml_with_hook_type(&edited, "commit-msg").unwrap(), edited);
    }

    #[test]
    fn a_toml_list_of_repositories_in_brackets_is_left_alone() {
        assert_eq!(toml_with_hook("repos = []\n", Hook::CommitMsg), None);
    }
}
