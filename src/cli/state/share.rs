//! `git pith state push` and `git pith state fetch`.
//!
//! Two clones may have kept one snapshot as different trees, such as with the rows in another order. Neither
//! command replaces a state that is there already.

use anyhow::{Context, Result};

use crate::console::{self, Outcome};
use crate::git::remote;
use crate::git::repo::Repo;
use crate::git::state_refs::{self, StateRefs};
use crate::state::recorded;
use crate::text;

pub fn push(repo: &Repo, remote: Option<String>) -> Result<Outcome> {
    let remote = remote.unwrap_or_else(|| remote::to_push_to(repo).to_owned());
    let failed = || format!("cannot push the states to {remote}");
    let mut ours = state_refs::local(&repo.git)?;
    let kept_count = ours.len();
    // The state of a commit that was refused or amended away may hold what its author took back.
    let recorded = recorded::states_on_branches(repo)?;
    ours.retain(|name, _| recorded.contains(name));
    let address = remote::push_address(repo, &remote);
    let theirs = state_refs::on_remote(&repo.git, address).with_context(failed)?;
    let new = missing_from(&theirs, &ours);
    if kept_count == 0 {
        console::line(
            "Pushed 0 states: none is kept here. `keep = true` under [state] in .pith.toml keeps them.",
        )?;
    } else if new.is_empty() {
        console::line(&format!(
            "Pushed 0 states: {remote} has all that the branches and tags here record."
        ))?;
    } else {
        let amount = amount(repo, &new, &theirs).with_context(failed)?;
        state_refs::push(&repo.git, &remote, &new).with_context(failed)?;
        console::line(&format!("Pushed {amount} to {remote}."))?;
    }
    if kept_count > ours.len() {
        console::line(&format!(
            "Left out {} that no commit on a branch or a tag records.",
            text::count(kept_count - ours.len(), "state")
        ))?;
    }
    Ok(Outcome::Fine)
}

pub fn fetch(repo: &Repo, remote: Option<String>) -> Result<Outcome> {
    let remote = remote.unwrap_or_else(|| remote::to_fetch_from(repo).to_owned());
    let failed = || format!("cannot fetch the states from {remote}");
    let ours = state_refs::local(&repo.git)?;
    let theirs = state_refs::on_remote(&repo.git, &remote).with_context(failed)?;
    let new = missing_from(&ours, &theirs);
    if theirs.is_empty() {
        console::line(&format!(
            "Fetched 0 states: {remote} has none. `git pith state push` sends them there."
        ))?;
    } else if new.is_empty() {
        console::line(&format!(
            "Fetched 0 states: all that {remote} has are here."
        ))?;
    } else {
        state_refs::fetch(&repo.git, &remote, &new).with_context(failed)?;
        console::line(&format!(
            "Fetched {} from {remote}.",
            amount(repo, &new, &ours)?
        ))?;
    }
    Ok(Outcome::Fine)
}

fn missing_from(destination: &StateRefs, source: &StateRefs) -> StateRefs {
    let mut missing = source.clone();
    missing.retain(|name, _| !destination.contains_key(name));
    missing
}

/// Such as `3 states (1.20 MB)`.
fn amount(repo: &Repo, states: &StateRefs, known: &StateRefs) -> Result<String> {
    let size = readable_size(state_refs::size(&repo.git, states, known)?);
    Ok(format!("{} ({size})", text::count(states.len(), "state")))
}

fn readable_size(bytes: u64) -> String {
    for (unit, size) in [("GB", 1e9), ("MB", 1e6), ("kB", 1e3)] {
        if bytes as f64 >= size {
            return format!("{:.2} {unit}", bytes as f64 / size);
        }
    }
    format!("{bytes} B")
}
