//! How the team merges, and from which day the rules can apply.

use anyhow::Result;
use time::Date;

use super::{Proposal, is_most, quoted};
use crate::check::verdict;
use crate::git::commits;
use crate::git::range::Range;
use crate::git::repo::Repo;
use crate::message::wording;
use crate::policy::day;
use crate::setup::init::survey::{SampledCommit, Survey};
use crate::setup::init::trial;

const MIN_SQUASHES: usize = 3;
/// Git lists commits by the committer's date, so the newest author's date may come some way after the first refusal.
const COMMITS_AFTER_FIRST_REFUSAL: usize = 1000;

pub fn squash(proposal: &mut Proposal, survey: &Survey) -> Result<()> {
    let recent = trial::recent(proposal.policy(), &survey.commits);
    let squashes = recent.iter().filter(|commit| is_squash(commit)).count();
    if squashes < MIN_SQUASHES || !is_most(squashes, recent.len()) {
        return Ok(());
    }
    let reason = format!(
        "{squashes} of the last {} commits are squashed pull requests.",
        recent.len()
    );
    proposal.add("check", "merge", quoted("squash"), &reason)
}

fn is_squash(commit: &SampledCommit) -> bool {
    let subject = commit.subject();
    wording::without_request_number(subject) != subject
        || commit.message.contains("\nSee merge request ")
}

/// The day after the newest commit that fails. It is never later than today, since the hooks would pass anything
/// until then.
pub fn since(proposal: &mut Proposal) -> Result<()> {
    if proposal.policy().since.is_some() {
        return Ok(());
    }
    let (repo, policy) = (proposal.repo, proposal.policy());
    let today = today(repo)?;
    let mut newest: Option<Date> = None;
    let mut left = COMMITS_AFTER_FIRST_REFUSAL;
    commits::each(repo, &Range::all(repo), &[verdict::DATE_FILTER], |commit| {
        let day = day::of_git_date(commit.date);
        if day < today && day > newest && verdict::of_commit(repo, policy, commit).has_errors() {
            newest = day;
        }
        if newest.is_some() {
            left -= 1;
        }
        Ok(left > 0)
    })?;
    let Some((newest, since)) = newest.zip(newest.and_then(Date::next_day)) else {
        return Ok(());
    };
    let reason = format!("Older history would fail, most recently on {newest}.");
    proposal.add("check", "since", since, &reason)
}

/// In the user's time zone, which git knows.
fn today(repo: &Repo) -> Result<Option<Date>> {
    let identity = repo.git.text([
        "-c",
        "user.name=x",
        "-c",
        "user.email=x",
        "var",
        "GIT_COMMITTER_IDENT",
    ])?;
    Ok(identity
        .rsplit_once("> ")
        .and_then(|(_, date)| day::of_git_date(date)))
}
