//! `git pith explain`.

use anyhow::{Context, Result};

use crate::check::report::{for_agents, rule_docs};
use crate::console::{self, Outcome};
use crate::git::repo::Repo;
use crate::policy::Policy;
use crate::setup::init;
use crate::{project, rules, text};

pub fn run(name: Option<&str>) -> Result<Outcome> {
    // Someone who is fixing the policy needs this command most.
    let policy = project::policy_if_any(Repo::find().ok().flatten().as_ref());
    let policy = policy
        .inspect_err(|error| console::warn(&format!("showing the defaults: {error:#}")))
        .unwrap_or_default();
    let text = match name {
        Some(name) => one_rule(&policy, name)?,
        None => {
            let summaries = policy.rules.iter();
            summaries
                .map(|(rule, setting)| rule_docs::summary(rule, setting) + "\n")
                .collect()
        }
    };
    text.lines().try_for_each(console::line)?;
    Ok(Outcome::Fine)
}

/// These lines get committed, so a broken policy is an error here, and not a reason to show the defaults.
pub fn for_agents() -> Result<Outcome> {
    let repo = Repo::find()?;
    let policy = project::policy_if_any(repo.as_ref())?;
    let command = init::command(repo.as_ref().and_then(|repo| repo.work_tree.as_deref()));
    for line in for_agents::lines(&policy, command) {
        console::line(&line)?;
    }
    Ok(Outcome::Fine)
}

fn one_rule(policy: &Policy, name: &str) -> Result<String> {
    let found = policy.rules.iter().find(|(rule, _)| rule.name() == name);
    let (rule, setting) = found.with_context(|| {
        let nearest = text::nearest(name, rules::all().map(|rule| rule.name())).unwrap_or_default();
        format!(
            "unknown rule {}; did you mean `{nearest}`?",
            text::quoted(name)
        )
    })?;
    Ok(rule_docs::explanation(rule, setting))
}
