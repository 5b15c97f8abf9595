//! What there is to say of the team's policy.

use std::fs;
use std::path::Path;

use crate::draft::git_log;
use crate::git::repo::Repo;
use crate::policy::Policy;
use crate::policy::entry::FILE;
use crate::project::{Place, PolicyFile};
use crate::rules::RuleId;
use crate::setup::import::{self, HEADING, PRINT_CONFIG, file};

pub fn policy_source(repo: &Repo) -> String {
    if repo.work_tree.is_none() {
        return "from the default branch".into();
    }
    let file = PolicyFile::find(repo).ok().flatten();
    match file
        .filter(|file| file.parse(repo).is_ok())
        .map(|file| file.place)
    {
        Some(Place::WorkTree) => format!("{FILE} is valid"),
        Some(Place::NotCheckedOut) => format!("the tracked {FILE}, which is not checked out"),
        Some(Place::Deleted) => format!("the tracked {FILE}, until its deletion is committed"),
        None => format!("the defaults, as there is no {FILE}"),
    }
}

/// Types that the team uses and the check would refuse.
pub fn unlisted_types(repo: &Repo, policy: &Policy) -> Option<String> {
    let allowed = policy.rules.allowed(RuleId::TypeEnum);
    let mut types = git_log::read(&repo.git, &repo.head()?, &|line| policy.format.inner(line))
        .ok()?
        .habitual_types();
    types.retain(|kind| !allowed.is_empty() && !allowed.contains(kind));
    if types.is_empty() {
        return None;
    }
    Some(format!(
        "This history often uses {}, which the check refuses. To allow that, put under [rules] in {FILE}: type-enum = {}",
        types.join(", "),
        toml::Value::from([allowed, &types].concat())
    ))
}

pub fn commitlint_advice(root: &Path) -> Option<Vec<String>> {
    let config = file::find(root)?;
    if let Ok(policy) = fs::read_to_string(root.join(FILE)) {
        let mut advice = vec![format!(
            "commitlint is still set up in {config}; once its rules are in {FILE}, you can remove it and its hook."
        )];

        if import::is_script(config) && !policy.contains(HEADING) {
            advice.push(format!(
                "`init` reads only its plain values. To see all of its rules, run `{PRINT_CONFIG} --stdout`."
            ));
        }
        return Some(advice);
    }
    let command = if import::is_script(config) {
        PRINT_CONFIG.to_owned()
    } else {
        format!("git pith import {config}")
    };
    Some(vec![
        format!(
            "commitlint is set up in {config}. To move over, carry its rules across, then remove it from your hooks:"
        ),
        format!("  {command}"),
    ])
}
