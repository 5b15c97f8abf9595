//! `git pith explain`.

use anyhow::{Context, Result};

use super::Outcome;
use crate::git::repo::Repo;
use crate::lint::rules;
use crate::report::rule_docs;
use crate::{console, text, workspace};

pub fn run(name: Option<&str>) -> Result<Outcome> {
    // Someone who is mending the policy needs this command most.
    let policy = workspace::policy_if_any(Repo::find().ok().flatten().as_ref());
    let policy = policy
        .inspect_err(|error| console::warn(&format!("showing the defaults: {error:#}")))
        .unwrap_or_default();
    let text = match name {
        None => policy
            .rules
            .iter()
            .map(|(rule, setting)| rule_docs::summary(rule, setting) + "\n")
            .collect(),
        Some(name) => {
            let (rule, setting) = policy
                .rules
                .iter()
                .find(|(rule, _)| rule.name() == name)
                .with_context(|| {
                    let nearest = text::nearest(name, rules::all().map(|rule| rule.name()))
                        .unwrap_or_default();
                    format!(
                        "unknown rule {}; did you mean `{nearest}`?",
                        text::quoted(name)
                    )
                })?;
            rule_docs::explanation(rule, setting)
        }
    };
    text.lines().try_for_each(console::line)?;
    Ok(Outcome::Fine)
}
