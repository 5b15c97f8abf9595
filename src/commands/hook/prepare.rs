//! `prepare-commit-msg`: drafts or restores the message, then previews the footer or, where no editor opens, adds it.
//!
//! Faults in the policy or the state are left for `commit-msg` to report, once.

use std::ffi::OsString;
use std::path::Path;

use anyhow::Result;

use super::draft_notes::draft_comments;
use crate::compose::Draft;
use crate::config::personal::DraftMode;
use crate::config::policy::Policy;
use crate::git::repo::Repo;
use crate::message::buffer::Buffer;
use crate::message::cleanup::{self, Mode};
use crate::message::squash;
use crate::message::trailers::{self, TASK_KEY};
use crate::message::wording::{self, Wording};
use crate::trail::footer::Footer;
use crate::trail::snapshot;
use crate::workspace::handover::Handover;
use crate::workspace::message_file::{self, MessageFile};
use crate::workspace::{self, Workspace, saved};
use crate::{console, env, text};

/// Git's word for where the message came from; empty for a plain `git commit`.
fn source_and_revision(args: &[OsString]) -> (String, Option<String>) {
    // lefthook passes `{2}` for an argument that git left out, and pre-commit passes variables instead.
    let given = |index: usize| {
        args.get(index)
            .map(|arg| arg.to_string_lossy().into_owned())
            .filter(|arg| !arg.starts_with('{'))
    };
    let source = given(0)
        .or_else(|| env::PRE_COMMIT_COMMIT_MSG_SOURCE.get())
        .unwrap_or_default();
    (
        source,
        given(1).or_else(|| env::PRE_COMMIT_COMMIT_OBJECT_NAME.get()),
    )
}

pub fn run(path: &Path, args: &[OsString]) -> Result<()> {
    let repo = Repo::open()?;
    Handover::forget(&repo);
    let (source, revision) = source_and_revision(args);
    if repo.is_merging() {
        return Ok(());
    }
    if source == "commit" && revision.is_some_and(|revision| amends_merge(&repo, &revision)) {
        Handover {
            amends_merge: true,
            ..Handover::default()
        }
        .leave(&repo);
        return Ok(());
    }
    let editor_opens = message_file::editor_opens();
    let Ok(mut file) = MessageFile::load(path, &repo.config, editor_opens) else {
        return Ok(());
    };
    let policy = workspace::policy(&repo);
    let fallback = Policy::default();
    let mut preparation = Preparation {
        workspace: Workspace {
            repo: &repo,
            policy: policy.as_ref().unwrap_or(&fallback),
        },
        policy_fault: policy.as_ref().err(),
        buffer: &mut file.buffer,
        source: &source,
        editor_opens,
        is_replaying: repo.is_replaying(),
        comments: Vec::new(),
        handover: Handover::default(),
    };
    preparation.prepare();
    preparation.handover.leave(&repo);
    file.save()
}

fn amends_merge(repo: &Repo, revision: &str) -> bool {
    revision == "HEAD"
        && repo
            .head()
            .and_then(|head| repo.parents(&head).ok())
            .is_some_and(|parents| parents.len() > 1)
}

struct Preparation<'a> {
    workspace: Workspace<'a>,
    policy_fault: Option<&'a anyhow::Error>,
    buffer: &'a mut Buffer,
    source: &'a str,
    editor_opens: bool,
    is_replaying: bool,
    comments: Vec<String>,
    handover: Handover,
}

impl Preparation<'_> {
    fn prepare(&mut self) {
        self.buffer.remove_comments();
        let given = self.buffer.stored_text();
        let wording = wording::of(&self.buffer.header());
        if matches!(wording, Wording::Merge | Wording::Autosquash) {
            return;
        }
        let is_filled = (self.editor_opens && self.restore(&given))
            || (self.lacks_message(&given) && self.draft());
        if self.source == "template" && !is_filled {
            self.handover.template = Some(given);
        }
        if self.editor_opens {
            self.advise(wording);
        } else if !self.is_replaying && self.handover.template.is_none() {
            self.stamp(wording);
        }
    }

    fn lacks_message(&self, given: &str) -> bool {
        let first = cleanup::lines(&self.buffer.raw).next().unwrap_or_default();
        let starts_blank = first.trim_ascii().is_empty();
        match self.source {
            "" | "template" => starts_blank || self.buffer.cleanup.is_comment(first),
            "squash" => squash::is_list(given) || wording::lacks_subject(given),
            // A replayed commit that has no message is not a new one.
            "message"
                if self.is_replaying && (self.editor_opens || self.workspace.repo.is_picking()) =>
            {
                false
            }
            // Git strips blank lines from the author's text, so one at the top stands above `--trailer`s alone.
            "message" => {
                wording::lacks_subject(given)
                    || (starts_blank
                        && self.buffer.cleanup.mode != Mode::Verbatim
                        && wording::is_trailers_alone(given))
            }
            _ => false,
        }
    }

    /// Starts from the text that was refused on this HEAD, unless this commit brings a message of its own.
    fn restore(&mut self, given: &str) -> bool {
        let Some(saved) = saved::find(self.workspace.repo) else {
            return false;
        };
        if !matches!(self.source, "" | "template" | "squash") && saved.source != self.source {
            self.comments
                .push("Your last message was refused; it is in this file:".into());
            self.comments.push(format!(
                "  {}",
                console::path(&saved::path(self.workspace.repo))
            ));
            return false;
        }
        self.buffer.set_text(&saved.text);
        // What `-s` and `--trailer` have just added. In a message that git filled in, only people can be told from its text.
        let restored = self.buffer.stored_text();
        let is_added = |line: &&str| {
            (self.source.is_empty() || wording::names_a_person(line))
                && !restored.lines().any(|kept| kept == *line)
        };
        let last_paragraph = given.rsplit("\n\n").next().unwrap_or_default().lines();
        let added: String = last_paragraph
            .filter(|line| trailers::split(line).is_some())
            .filter(is_added)
            .flat_map(|line| [line, "\n"])
            .collect();
        if !added.is_empty() {
            self.buffer.add_trailers(&added);
        }
        self.comments
            .push("This is your last message, which was refused.".into());
        true
    }

    /// Whether it put a draft on the first line.
    fn draft(&mut self) -> bool {
        let mode = self
            .workspace
            .repo
            .config
            .draft_mode()
            .unwrap_or_else(|error| {
                console::warn(&format!("{error:#}"));
                DraftMode::Fill
            });
        let is_wanted =
            mode == DraftMode::Fill || (mode == DraftMode::Comment && self.editor_opens);
        let draft = is_wanted.then(|| self.staged_draft()).flatten();
        let fills = draft.is_some() && mode == DraftMode::Fill;
        let squashed = if self.source == "squash" && (fills || self.editor_opens) {
            self.take_squash_list()
        } else {
            Vec::new()
        };
        if let Some(draft) = draft {
            if fills {
                // With no editor, git would commit a template's comments.
                self.buffer.retain_lines(|cleanup, line| {
                    self.editor_opens || self.source != "template" || !cleanup.is_comment(line)
                });
                let gap = if self.buffer.raw.starts_with(b"\n") {
                    ""
                } else {
                    "\n"
                };
                self.buffer
                    .splice(0..0, &format!("{}\n{gap}", draft.subject));
            }
            self.comments.extend(draft_comments(draft, fills));
        }
        self.comments.extend(squashed);
        fills
    }

    fn staged_draft(&self) -> Option<Draft> {
        let draft = self
            .workspace
            .staged(&self.workspace.repo.git)
            .and_then(|staged| staged.map(|staged| staged.draft()).transpose());
        draft
            .inspect_err(|error| console::warn(&format!("no draft: {error:#}")))
            .ok()
            .flatten()
    }

    /// Takes git's list of squashed commits out of the message. Their task ids stay, where no other is known.
    fn take_squash_list(&mut self) -> Vec<String> {
        let list = squash::take_list(self.buffer);
        if !self.is_replaying && matches!(self.workspace.task(), Ok(None)) {
            let ids: String = squash::ids(&list)
                .iter()
                .map(|id| format!("{TASK_KEY}: {id}\n"))
                .collect();
            if !ids.is_empty() {
                self.buffer.splice(0..0, &format!("\n{ids}"));
            }
        }
        list
    }

    fn advise(&mut self, wording: Wording) {
        let repo = self.workspace.repo;
        // `git revert` opens an editor and then skips `commit-msg`, so no footer can be promised.
        if wording == Wording::Revert || (self.is_replaying && self.comments.is_empty()) {
            return;
        }
        let preview = match self.policy_fault {
            Some(fault) => Err(format!("{fault:#}")),
            None if self.is_replaying => Ok(Vec::new()),
            None => self
                .workspace
                .preview(Footer::found(&self.buffer.scan()), false)
                .map_err(|fault| format!("{fault:#}")),
        };
        let advice = preview.unwrap_or_else(|fault| {
            vec![
                "This commit will be refused until this is mended:".into(),
                format!("  {fault}"),
            ]
        });
        let list_start = self
            .comments
            .iter()
            .position(|line| line.starts_with(squash::TITLE))
            .unwrap_or(self.comments.len());
        self.comments.splice(
            list_start..list_start,
            advice
                .into_iter()
                .chain(["To abort, delete the subject and all text under it.".into()]),
        );
        let comments: Vec<String> = self
            .comments
            .iter()
            .map(|line| text::printable(line))
            .collect();
        self.buffer.add_comments(&comments);
        self.handover.source = Some(self.source.to_owned())
            .filter(|source| matches!(source.as_str(), "commit" | "merge"));
        let is_auto = repo
            .config
            .cleanup()
            .marker
            .is_some_and(|marker| marker.eq_ignore_ascii_case("auto"));
        self.handover.marker = is_auto.then(|| self.buffer.cleanup.marker.clone());
    }

    /// `--no-verify` and `git revert` skip `commit-msg`, so the footer cannot wait for it.
    fn stamp(&mut self, wording: Wording) {
        if wording::lacks_subject(&self.buffer.stored_text()) {
            return;
        }
        let stamped = match self.policy_fault {
            Some(fault) => Err(format!("{fault:#}")),
            None => self
                .workspace
                .stamp(self.buffer, |_| false)
                .map_err(|fault| format!("{fault:#}")),
        };
        match stamped {
            Ok(()) => {
                self.handover.snapshot = self
                    .buffer
                    .scan()
                    .snapshot()
                    .filter(|value| snapshot::is_label(value))
                    .map(str::to_owned)
            }
            Err(fault) if wording == Wording::Revert => {
                console::warn(&format!("no footer: {fault}"))
            }
            Err(_) => {}
        }
    }
}
