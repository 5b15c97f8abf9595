//! `pre-push` and `pre-receive`: check the commits that a push brings, and no older ones.

use std::io;

use anyhow::{Context, Result};

use crate::commands::{Outcome, check};
use crate::config::policy::Policy;
use crate::git::range::{self, Range};
use crate::git::repo::Repo;
use crate::report::{Format, Report};
use crate::{console, workspace};

struct Update {
    reference: String,
    old: String,
    new: String,
}

pub fn before_sending() -> Result<Outcome> {
    let updates = updates(|fields| match fields {
        [_, new, reference, old] => Some((*reference, *old, *new)),
        _ => None,
    })?;
    let repo = Repo::open()?;
    let advice = "Reword them with `git rebase -i`, or push with `--no-verify`.";
    judge(
        &repo,
        &workspace::policy(&repo)?,
        &updates,
        &["--remotes"],
        advice,
    )
}

pub fn before_receiving() -> Result<Outcome> {
    let updates = updates(|fields| match fields {
        [old, new, reference] => Some((*reference, *old, *new)),
        _ => None,
    })?;
    let repo = Repo::open()?;
    // A push must not bring the rules that it is judged by, but it has to be able to mend broken ones.
    let policy = workspace::committed_policy(&repo, "HEAD").or_else(|fault| {
        let default_branch = format!("refs/heads/{}", repo.branch().unwrap_or_default());
        let mends = |update: &Update| {
            update.reference == default_branch
                && workspace::committed_policy(&repo, &update.new).is_ok()
        };
        if updates.iter().any(mends) {
            Ok(Policy::default())
        } else {
            Err(fault.context("mend the default branch's policy first"))
        }
    })?;
    judge(
        &repo,
        &policy,
        &updates,
        &["--branches", "--tags"],
        "Reword them with `git rebase -i`, and push again.",
    )
}

/// The lines on standard input, but for deletions and for notes, whose messages git writes.
fn updates(
    pick: impl for<'a> Fn(&[&'a str]) -> Option<(&'a str, &'a str, &'a str)>,
) -> Result<Vec<Update>> {
    let mut updates = Vec::new();
    for line in io::BufRead::split(io::stdin().lock(), b'\n') {
        let line = String::from_utf8_lossy(&line?).into_owned();
        if line.trim().is_empty() {
            continue;
        }
        // The first field of `pre-push` is as the user typed it, and may hold spaces.
        let mut fields: Vec<&str> = line.trim_end().rsplitn(4, ' ').collect();
        fields.reverse();
        let (reference, old, new) =
            pick(&fields).context("the hook's input is not what git writes")?;
        if !range::is_zero(new) && !reference.starts_with("refs/notes/") {
            updates.push(Update {
                reference: reference.into(),
                old: old.into(),
                new: new.into(),
            });
        }
    }
    Ok(updates)
}

fn judge(
    repo: &Repo,
    policy: &Policy,
    updates: &[Update],
    known_refs: &'static [&'static str],
    advice: &str,
) -> Result<Outcome> {
    let commit = |id: &String| {
        (!range::is_zero(id))
            .then(|| range::commit_id(repo, id))
            .flatten()
    };
    let range = Range {
        tips: updates
            .iter()
            .filter_map(|update| commit(&update.new))
            .collect(),
        known: updates
            .iter()
            .filter_map(|update| commit(&update.old))
            .collect(),
        known_refs,
        ignores_replacements: true,
        ..Range::default()
    };
    // Without the counts, so that a clean push prints nothing.
    let mut report = Report::new(anstream::stderr(), Format::Human, false, false);
    check::commits(repo, policy, &range, &mut report)?;
    let totals = report.finish()?;
    if totals.failed > 0 {
        console::note(&format!(
            "git-pith refused the push. {}. {advice}",
            totals.summary()
        ));
    }
    Ok(Outcome::wrong_if(totals.failed > 0))
}
