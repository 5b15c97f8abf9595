//! Works out what `git pith init` would do. Nothing here prints, and only `changes` writes.
//!
//! `survey` reads the repository, `propose` turns that into settings, and `trial` tries them on the history.
//! `package` and `managers` put the hooks into the team's own files, with the text edits in `edit`.

pub mod changes;
pub mod ci_job;
mod edit;
mod managers;
mod package;
pub mod propose;
mod survey;
pub mod trial;

use std::path::Path;

use anyhow::{Result, ensure};

use super::install::Hook;
use crate::git::repo::Repo;
use crate::policy::entry::FILE;
use changes::Changes;
use propose::{Line, Proposal, Wishes};
use survey::Survey;
use trial::Trial;

pub const HOOKS: [Hook; 2] = [Hook::PrepareCommitMsg, Hook::CommitMsg];

pub struct Plan {
    /// The settings to add.
    pub lines: Vec<Line>,
    /// What `init` saw and leaves to the team.
    pub notes: Vec<String>,
    pub trial: Trial,
    pub changes: Changes,
}

pub fn plan(repo: &Repo, root: &Path, wishes: Wishes) -> Result<Plan> {
    let policy_file = root.join(FILE);
    ensure!(
        !policy_file.is_symlink(),
        "{FILE} is a symlink; remove it first"
    );
    let mut changes = Changes::default();
    let mut proposal = Proposal::new(repo, changes.text(&policy_file)?)?;
    let survey = Survey::of(repo, root)?;
    propose::all(&mut proposal, &survey, wishes)?;
    let trial = Trial::of(repo, proposal.policy(), &survey.commits);
    let Proposal {
        text,
        lines,
        mut notes,
        ..
    } = proposal;
    changes.set(&policy_file, text, "the settings above")?;
    package::add_prepare_step(root, &mut changes, &mut notes)?;
    managers::add_hooks(repo, root, &mut changes, &mut notes)?;
    Ok(Plan {
        lines,
        notes,
        trial,
        changes,
    })
}

/// How people in this repository start git-pith. As an npm dependency it is not on `PATH`, and `--no` keeps npx
/// from fetching a package where it is missing.
pub fn command(root: Option<&Path>) -> &'static str {
    if root.is_some_and(package::depends_on_us) {
        "npx --no git-pith"
    } else {
        "git pith"
    }
}
