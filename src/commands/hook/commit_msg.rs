//! `commit-msg`: adds the footer and checks what git will store. A refused text is saved first.

use std::path::{Path, PathBuf};

use anyhow::Result;

use crate::commands::{Outcome, gate};
use crate::console;
use crate::git::repo::Repo;
use crate::message::wording::{self, Wording};
use crate::workspace::handover::Handover;
use crate::workspace::message_file::{self, MessageFile};
use crate::workspace::{self, Workspace, saved};

pub fn run(path: &Path) -> Result<Outcome> {
    let repo = Repo::open()?;
    let handover = Handover::take(&repo);
    if repo.is_merging() || handover.amends_merge {
        return Ok(Outcome::Fine);
    }
    let mut file = match MessageFile::load(path, &repo.config, message_file::editor_opens()) {
        Ok(file) => file,
        Err(error) if path.is_file() => {
            console::error(&error);
            say_where(saved::keep_copy(&repo, path), path, "");
            return Ok(Outcome::CannotRun);
        }
        Err(error) => return Err(error),
    };
    if let Some(marker) = &handover.marker {
        file.buffer.cleanup.marker.clone_from(marker);
    }
    file.buffer.remove_comments();
    let text = file.buffer.stored_text();
    if let Some(reason) = reason_to_abort(&text, &handover) {
        saved::retire(&repo);
        console::note(&format!("git-pith: {reason}, so the commit is aborted."));
        return Ok(Outcome::Wrong);
    }
    let authored = file.buffer.clone();
    let outcome = judge(&repo, &mut file, &handover).unwrap_or_else(|error| {
        console::error(&error);
        Outcome::CannotRun
    });
    if outcome == Outcome::Fine {
        saved::retire(&repo);
    } else {
        let source = handover
            .source
            .as_deref()
            .unwrap_or_else(|| if repo.seems_to_amend() { "commit" } else { "" });
        let next_step = if source == "commit" {
            "; `git commit --amend` reopens it"
        } else {
            saved::HOW_TO_RESUME
        };
        say_where(
            saved::keep_refused(&repo, authored, source),
            path,
            next_step,
        );
    }
    Ok(outcome)
}

fn reason_to_abort(text: &str, handover: &Handover) -> Option<&'static str> {
    if text.trim().is_empty() {
        Some("the message is empty")
    } else if handover.template.as_deref() == Some(text) {
        Some("you did not edit the template")
    } else {
        wording::lacks_subject(text).then_some("the message is empty but for its trailers")
    }
}

fn judge(repo: &Repo, file: &mut MessageFile, handover: &Handover) -> Result<Outcome> {
    let wording = wording::of(&file.buffer.header());
    if !matches!(wording, Wording::Merge | Wording::Autosquash) {
        let policy = workspace::policy(repo)?;
        let workspace = Workspace {
            repo,
            policy: &policy,
        };
        let is_fresh = |snapshot: &str| handover.snapshot.as_deref() == Some(snapshot);
        let stage = workspace.stamp_unless_replaying(&mut file.buffer, is_fresh)?;
        if !gate::admits(workspace, &mut file.buffer, stage) {
            return Ok(Outcome::Wrong);
        }
    }
    file.save().map(|()| Outcome::Fine)
}

fn say_where(saved: Result<PathBuf>, original: &Path, next_step: &str) {
    console::note(&match saved {
        Ok(path) => format!(
            "Nothing was committed. Your message is saved in {}{next_step}.",
            console::path(&path)
        ),
        Err(error) => format!(
            "Nothing was committed. Copy your message out of {} before you try again: {error:#}",
            console::path(original)
        ),
    });
}
