//! `git pith verify`.

use anyhow::Result;
use serde::Serialize;

use super::Outcome;
use crate::cli::{Format, VerifyArgs};
use crate::git::commits;
use crate::git::range::{self, Range, short};
use crate::git::repo::Repo;
use crate::report::json;
use crate::state::{Kind, StateFile};
use crate::trail::record;
use crate::trail::snapshot::{self, Snapshot};
use crate::workspace::{self, Workspace, state};
use crate::{console, text};

#[derive(Serialize)]
struct Answer {
    commit: String,
    /// `None` where it cannot be told.
    matches: Option<bool>,
    recorded: Option<String>,
    present: Option<String>,
    /// The newest commit that recorded the present state, where `commit` did not.
    recorded_by: Option<String>,
    message: String,
}

pub fn run(args: &VerifyArgs) -> Result<Outcome> {
    let repo = Repo::open()?;
    let policy = workspace::policy(&repo)?;
    let commit = range::require_commit(&repo, &args.rev)?;
    let mut recorded = None;
    commits::each(&repo, &Range::lone(vec![commit.clone()]), &[], |commit| {
        recorded = record::snapshot(commit.message).map(str::to_owned);
        Ok(true)
    })?;
    let workspace = Workspace {
        repo: &repo,
        policy: &policy,
    };
    let (present, file) = match state::inline(args.state.json.as_deref())? {
        Some(snapshot) => (Some(snapshot), None),
        None => {
            let file = workspace.state_file()?;
            // A database is read in the form that was recorded, whichever the policy asks for today.
            let summarizes = recorded.as_ref().map_or(policy.summarizes_state, |value| {
                value.starts_with(r#"{"projects":"#)
            });
            (
                file.as_ref()
                    .map(|file| file.snapshot(summarizes))
                    .transpose()?,
                file,
            )
        }
    };
    let (matches, message) = compare(
        recorded.as_deref(),
        present.as_ref(),
        file.as_ref(),
        short(&commit),
    );
    let mut answer = Answer {
        matches,
        recorded,
        present: present.as_ref().map(Snapshot::value),
        recorded_by: None,
        message,
        commit,
    };
    if let Some(present) = present.filter(|_| matches == Some(false)) {
        let newest = newest_with(&repo, &answer.commit, &present)?;
        answer.message +=
            &newest
                .as_ref()
                .map_or(" No commit here recorded it.".into(), |(id, subject)| {
                    format!(
                        " The newest commit that recorded it is {} {}",
                        short(id),
                        text::ellipsize(subject, 120)
                    )
                });
        answer.recorded_by = newest.map(|(id, _)| id);
    }
    print(&answer, args.format)?;
    Ok(matches.map_or(Outcome::CannotRun, |matches| Outcome::wrong_if(!matches)))
}

fn compare(
    recorded: Option<&str>,
    present: Option<&Snapshot>,
    file: Option<&StateFile>,
    commit: &str,
) -> (Option<bool>, String) {
    let unsure = |reason: &str| (None, format!("Cannot tell: {reason}."));
    let Some(recorded) = recorded else {
        return unsure(&format!("{commit} recorded no state"));
    };
    if present.is_none() && recorded != "{}" {
        return unsure(
            "there is no present state; give one with --state, PITH_STATE or [state] file",
        );
    }
    let is_foreign = file.is_some_and(|file| file.kind != Kind::Json)
        && !recorded.starts_with('{')
        && !snapshot::is_label(recorded);
    match present.unwrap_or(&Snapshot::empty()).matches(recorded) {
        Some(true) => (
            Some(true),
            format!("Yes: the present state matches the one that {commit} recorded."),
        ),
        Some(false) if is_foreign => unsure(&format!(
            "{commit} recorded a hash that another program computed; give the present one with --state"
        )),
        Some(false) => (
            Some(false),
            format!("No: the present state differs from the one that {commit} recorded."),
        ),
        None => unsure(&format!(
            "{commit} recorded only the first 900 characters of its state, and those match"
        )),
    }
}

/// Looks through the histories of HEAD and of the commit in question.
fn newest_with(repo: &Repo, commit: &str, present: &Snapshot) -> Result<Option<(String, String)>> {
    let range = Range {
        tips: repo.head().into_iter().chain([commit.to_owned()]).collect(),
        ..Range::default()
    };
    let mut newest = None;
    commits::each(repo, &range, &["--date-order"], |commit| {
        if record::snapshot(commit.message)
            .is_some_and(|recorded| present.matches(recorded) == Some(true))
        {
            newest = Some((
                commit.id.to_owned(),
                commit.message.lines().next().unwrap_or_default().to_owned(),
            ));
        }
        Ok(newest.is_none())
    })?;
    Ok(newest)
}

fn print(answer: &Answer, format: Format) -> Result<()> {
    if format == Format::Json {
        return Ok(console::result(&json::inert(answer)?)?);
    }
    console::line(&answer.message)?;
    for (label, value) in [
        ("recorded:", &answer.recorded),
        ("present:", &answer.present),
    ] {
        if let Some(value) = value.as_ref().filter(|_| answer.matches != Some(true)) {
            console::line(&format!("  {label:<9} {}", text::ellipsize(value, 120)))?;
        }
    }
    Ok(())
}
