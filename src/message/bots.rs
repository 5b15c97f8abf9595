//! Who among the authors of commits is no person.

/// What a forge adds to the name of an app's account. A coding agent is an app too.
const APP_MARK: &str = "[bot]";
/// These also name their branches after themselves.
const DEPENDENCY_TOOLS: &[&str] = &["dependabot", "renovate", "greenkeeper"];
/// Accounts of tools that do not call themselves bots.
const TOOL_NAMES: &[&str] = &[
    "semantic-release",
    "github-actions",
    "github actions",
    "github action",
    "release-it",
];

pub fn is_app(author: &str) -> bool {
    author.contains(APP_MARK)
}

/// Whether an author is any kind of program, whose commits show none of the team's habits.
pub fn is_bot(name: &str) -> bool {
    let name = name.to_lowercase();
    is_app(&name)
        || DEPENDENCY_TOOLS.iter().any(|tool| name.contains(tool))
        || name.rsplit([' ', '-', '_']).next() == Some("bot")
}

/// Whether an author is a release or dependency tool. A person may be called Talbot, and an agent may be a bot.
pub fn is_tool(name: &str) -> bool {
    let name = name.to_lowercase();
    let mut jobs = DEPENDENCY_TOOLS.iter().chain(&["release"]);
    TOOL_NAMES.contains(&name.trim_end_matches(APP_MARK))
        || (name.contains("bot") && jobs.any(|job| name.contains(job)))
}

/// Whether the first part of a branch's name shows that a dependency tool made it.
pub fn owns_folder(folder: &str) -> bool {
    DEPENDENCY_TOOLS
        .iter()
        .any(|tool| tool.eq_ignore_ascii_case(folder))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn release_and_dependency_accounts_are_tools() {
        for name in [
            "semantic-release-bot",
            "Renovate Bot",
            "goreleaserbot",
            "GitHub Actions",
            "acme-release[bot]",
        ] {
            assert!(is_tool(name), "{name}");
        }
    }

    #[test]
    fn people_and_coding_agents_are_not() {
        for name in [
            "Ann Talbot",
            "claude[bot]",
            "devin-ai-integration[bot]",
            "Copilot",
        ] {
            assert!(!is_tool(name), "{name}");
        }
    }
}
