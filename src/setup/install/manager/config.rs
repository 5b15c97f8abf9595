//! Looks for words in a hook manager's config. That may be YAML, TOML, JSON or JavaScript, so none of it is parsed.

use std::path::Path;

use serde_json::Value;

use super::{Manager, PACKAGE_FILE};
use crate::files;
use crate::setup::install::Hook;

/// Whether a manager's config runs git-pith for this hook.
pub fn has_entry(config: &Path, hook: Hook) -> bool {
    settings_in(config).is_some_and(|settings| runs_git_pith(&settings, hook))
}

/// Whether a script or a config, outside its comments, runs git-pith for this hook.
pub fn runs_git_pith(text: &str, hook: Hook) -> bool {
    let published_id = match hook {
        Hook::PrepareCommitMsg => Some("git-pith-draft"),
        Hook::CommitMsg => Some("git-pith"),
        Hook::PrePush | Hook::PreReceive => None,
    };
    let words = words(text);
    let is_ours = |word: &&str| word.contains("pith");
    let has_command =
        words.iter().any(is_ours) && words.windows(2).any(|pair| pair == ["hook", hook.name()]);
    has_command || published_id.is_some_and(|id| words.windows(2).any(|pair| pair == ["id", id]))
}

fn words(text: &str) -> Vec<&str> {
    text.lines()
        .filter(|line| !line.trim_start().starts_with('#'))
        .flat_map(|line| line.split(|c: char| !c.is_alphanumeric() && c != '-'))
        .filter(|word| !word.is_empty())
        .collect()
}

/// Whether the hook's name is a key, in YAML, TOML, JSON or JavaScript.
pub fn names_hook(settings: &str, hook: Hook) -> bool {
    settings.lines().any(|line| {
        let line = line.trim_start();
        if let Some(table) = line.strip_prefix('[') {
            return table.trim_start_matches('[').starts_with(hook.name());
        }
        let rest = line
            .trim_start_matches(['"', '\''])
            .strip_prefix(hook.name());
        rest.is_some_and(|rest| rest.trim_start_matches(['"', '\'', ' ']).starts_with(':'))
    })
}

/// Whether simple-git-hooks leaves this hook alone: `preserveUnused` is true, or a list with its name.
pub fn preserves(settings: &str, hook: Hook) -> bool {
    let Some((_, rest)) = settings.split_once("preserveUnused") else {
        return false;
    };
    let value = words(rest.split(']').next().unwrap_or_default());
    value.first() == Some(&"true") || value.contains(&hook.name())
}

/// The text of a config file. Of a `package.json`, only the part for simple-git-hooks counts.
pub fn settings_in(path: &Path) -> Option<String> {
    if !path.is_file() {
        return None;
    }
    let text = files::read_text(path).ok()?;
    let json = serde_json::from_str::<Value>(&text);
    if path.ends_with(PACKAGE_FILE) {
        return Some(format!(
            "{:#}",
            json.ok()?.get(Manager::SimpleGitHooks.name())?
        ));
    }
    // JSON is laid out anew, so that each key starts a line.
    Some(json.map_or(text, |json| format!("{json:#}")))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_published_ids_are_told_apart() {
        assert!(runs_git_pith("- id: git-pith\r\n", Hook::CommitMsg));
        assert!(!runs_git_pith("- id: git-pith-draft\n", Hook::CommitMsg));
    }

    #[test]
    fn a_comment_runs_nothing() {
        assert!(!runs_git_pith(
            "  # run: git-pith hook commit-msg {1}\n",
            Hook::CommitMsg
        ));
    }

    #[test]
    fn a_hooks_name_counts_only_as_a_key() {
        for settings in [
            "commit-msg:\n",
            "[commit-msg.commands.lint]\n",
            "  'commit-msg': 'lint',",
        ] {
            assert!(names_hook(settings, Hook::CommitMsg), "{settings}");
        }
        assert!(!names_hook(
            "prepare-commit-msg:\n  \"commit-msg\",\n",
            Hook::CommitMsg
        ));
    }

    #[test]
    fn preserve_unused_is_a_flag_or_a_list() {
        assert!(preserves("\"preserveUnused\": true", Hook::CommitMsg));
        assert!(preserves("preserveUnused: ['commit-msg']", Hook::CommitMsg));
        assert!(!preserves("preserveUnused: ['pre-push']", Hook::CommitMsg));
        assert!(!preserves("\"preserveUnused\": false", Hook::CommitMsg));
    }
}
