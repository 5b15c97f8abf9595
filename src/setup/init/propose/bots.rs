//! The commits that release and dependency tools write.

use std::collections::BTreeSet;

use anyhow::Result;
use regex_lite::Regex;

use super::Proposal;
use crate::message::bots::is_tool;
use crate::rules::RuleId;
use crate::setup::init::survey::Survey;
use crate::setup::init::trial;

const ANY_APP: &str = r"\[bot\]";
/// Apps that update dependencies or cut releases. A coding agent is an app too, and must not be among them.
const TOOL_APPS: &str = r"^(dependabot|renovate|release-please|pre-commit-ci)\[bot\]$";

/// Subjects that release tools write under the name of the person who runs them.
const RELEASE_SUBJECTS: &[&str] = &[
    r"^(Release|Releasing|release|Version|Bump version|Bump version to):? v?\d+\.\d+",
    r"^bump: version \d",
    r"^Publish$",
    r"^Version Packages\b",
    r"^\[maven-release-plugin\]",
];
const MIN_RELEASES: usize = 2;

pub fn authors(proposal: &mut Proposal, survey: &Survey) -> Result<()> {
    let needs_task = proposal
        .policy()
        .rules
        .get(RuleId::TaskIdRequired)
        .is_some();
    let apps = if needs_task { TOOL_APPS } else { ANY_APP };
    let covered = Regex::new(apps)?;
    let names: BTreeSet<&str> = survey
        .commits
        .iter()
        .map(|commit| commit.author_name())
        .collect();
    let tools: Vec<&str> = names
        .into_iter()
        .filter(|name| !covered.is_match(name) && is_tool(name))
        .collect();
    let mut reasons = Vec::new();
    if needs_task {
        reasons.push(
            "Every commit needs a task, and the default would exempt coding agents too.".to_owned(),
        );
    }
    if !tools.is_empty() {
        reasons.push(format!(
            "A tool writes the messages of {}.",
            tools.join(", ")
        ));
    }
    if reasons.is_empty() {
        return Ok(());
    }
    let exact = tools.iter().map(|name| format!("^{}$", escaped(name)));
    let patterns: Vec<String> = [apps.to_owned()].into_iter().chain(exact).collect();
    proposal.add(
        "check",
        "ignore-authors",
        toml::Value::from(patterns),
        &reasons.join(" "),
    )
}

/// A hyphen needs no backslash outside a class, and reads better without.
fn escaped(name: &str) -> String {
    regex_lite::escape(name).replace(r"\-", "-")
}

pub fn subjects(proposal: &mut Proposal, survey: &Survey) -> Result<()> {
    let (repo, policy) = (proposal.repo, proposal.policy());
    let refused: Vec<&str> = trial::by_people(policy, &survey.commits)
        .filter(|commit| commit.verdict(repo, policy).has_errors())
        .map(|commit| commit.subject())
        .collect();
    let (mut patterns, mut examples) = (Vec::new(), Vec::new());
    for pattern in RELEASE_SUBJECTS {
        let regex = Regex::new(pattern)?;
        let matched: Vec<&&str> = refused
            .iter()
            .filter(|subject| regex.is_match(subject))
            .collect();
        if matched.len() >= MIN_RELEASES {
            patterns.push(*pattern);
            examples.push(crate::text::quoted(matched[0]));
        }
    }
    if patterns.is_empty() {
        return Ok(());
    }
    let reason = format!("Releases have subjects such as {}.", examples.join(" and "));
    proposal.add(
        "check",
        "ignore-subjects",
        toml::Value::from(patterns),
        &reason,
    )
}
