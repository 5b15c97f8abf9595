//! `prepare-commit-msg`: carries out the plan's subject step, then adds the footer or previews it.
//!
//! Faults in the policy or the state are left for `commit-msg` to report, once.

use std::ffi::OsString;
use std::path::Path;

use anyhow::Result;

use super::handover::Handover;
use super::plan::{self, FooterStep, Operation, Plan, Situation, Source, SubjectStep, TextKind};
use super::subject::{self, SubjectOutcome};
use super::{reopen, saved, situation, squash, weak_draft};
use crate::git::message_file::{self, MessageFile};
use crate::git::repo::Repo;
use crate::message::buffer::Buffer;
use crate::message::{footer, snapshot, wording};
use crate::policy::Policy;
use crate::project::{self, Workspace};
use crate::{console, env, files, invocation, text};

/// `args` are those after the message file.
pub fn run(repo: &Repo, path: &Path, args: &[OsString]) -> Result<()> {
    Handover::forget(repo);
    let mut handover = read_arguments(args);
    let operation = situation::operation(repo, &handover);
    let editor_opens = message_file::editor_opens();
    let Ok(mut file) = MessageFile::load(path, &repo.config, editor_opens) else {
        handover.leave(repo);
        return Ok(());
    };
    let buffer = &mut file.buffer;
    if handover.source == Source::Message
        && operation == Operation::Ordinary
        && message_file::is_old_editor_file(buffer)
    {
        handover.is_old_editor_file = true;
        message_file::treat_as_old_editor_file(buffer, &repo.config);
    }
    let (policy, policy_fault) = match project::policy(repo) {
        Ok(policy) => (policy, None),
        Err(fault) => (Policy::default(), Some(format!("{fault:#}"))),
    };
    let workspace = Workspace {
        repo,
        policy: &policy,
    };
    buffer.task_key.clone_from(&policy.footer.task_key);
    let situation = Situation {
        saved: situation::saved_for(repo, &handover),
        ..workspace.situation(buffer, handover.source, editor_opens, operation)
    };
    let plan = plan::plan(&situation);
    footer::drop_repeated_trailer(buffer);
    let mut has_weak_draft = false;
    if plan.subject != SubjectStep::Keep || plan.footer != FooterStep::Leave {
        has_weak_draft = Preparation {
            workspace,
            policy_fault,
            situation,
        }
        .carry_out(plan, buffer, &mut handover)?;
    }
    let saved = file.save();
    if has_weak_draft {
        handover.weak_draft = weak_draft::watch(path, &file.buffer, &repo.config);
    }
    handover.leave(repo);
    saved
}

fn read_arguments(args: &[OsString]) -> Handover {
    // lefthook passes `{2}` for an argument that git left out, and pre-commit passes variables instead.
    let argument = |index: usize, variable: env::Variable| {
        let given = args
            .get(index)
            .map(|arg| arg.to_string_lossy().into_owned());
        given
            .filter(|arg| !arg.starts_with('{'))
            .or_else(|| variable.get())
    };
    let source = Source::named(&argument(0, env::PRE_COMMIT_COMMIT_MSG_SOURCE).unwrap_or_default());
    let reused = if source == Source::Commit {
        argument(1, env::PRE_COMMIT_COMMIT_OBJECT_NAME)
    } else {
        None
    };
    Handover {
        source,
        reused,
        ..Handover::default()
    }
}

struct Preparation<'a> {
    workspace: Workspace<'a>,
    policy_fault: Option<String>,
    situation: Situation,
}

impl Preparation<'_> {
    /// Returns whether the subject is now a weak draft.
    fn carry_out(&self, plan: Plan, buffer: &mut Buffer, handover: &mut Handover) -> Result<bool> {
        let Situation {
            source,
            editor_opens,
            ..
        } = self.situation;
        // Git's own comments are the only proof of which lines it will drop.
        let may_comment = editor_opens && buffer.has_gits_comments();
        buffer.remove_comments();
        let mut outcome = match plan.subject {
            SubjectStep::Keep => SubjectOutcome::default(),
            SubjectStep::Draft => subject::draft(self.workspace, &self.situation, buffer),
            SubjectStep::Squash => squash::fill(self.workspace, &self.situation, buffer),
            SubjectStep::Reopen => reopen::fill(self.workspace, source, buffer)?,
        };
        if source == Source::Message && self.situation.text == TextKind::Authored {
            squash::warn_of_unmarked_break(self.workspace, buffer);
        }
        if source == Source::Template && !outcome.has_subject {
            handover.template = Some(buffer.stored_text());
        }
        if self.situation.saved.is_some() && plan.subject != SubjectStep::Reopen {
            self.mention_saved_text(&mut outcome, may_comment);
        }
        if plan.footer == FooterStep::AddNow && handover.template.is_none() {
            handover.snapshot = self.stamp(buffer);
        }
        if editor_opens && self.workspace.repo.config.picks_comment_marker() {
            handover.marker = Some(buffer.cleanup.marker.clone());
        }
        // `git revert` opens an editor and then skips `commit-msg`, so no footer can be promised.
        let may_be_git_revert =
            self.situation.text == TextKind::Revert && plan.subject != SubjectStep::Reopen;
        let is_weak = outcome.is_weak;
        if may_comment && !may_be_git_revert {
            buffer.add_comments(&self.comments(plan, outcome, buffer));
        }
        Ok(is_weak)
    }

    fn mention_saved_text(&self, outcome: &mut SubjectOutcome, may_comment: bool) {
        if may_comment {
            let path = files::shown_to_user(&saved::path(self.workspace.repo));
            outcome
                .notes
                .push("Your last message was refused; it is in this file:".into());
            outcome.notes.push(format!("  {path}"));
        } else if outcome.has_subject {
            console::warn(&saved::passed_over(self.workspace.repo));
        }
    }

    /// Adds the footer. Returns its snapshot, if that is a hash which `commit-msg` need not compute again.
    fn stamp(&self, buffer: &mut Buffer) -> Option<String> {
        if wording::lacks_subject(&buffer.text_with_colons()) {
            return None;
        }
        let stamped = match &self.policy_fault {
            Some(fault) => Err(fault.clone()),
            None => self
                .workspace
                .stamp(buffer, None)
                .map_err(|fault| format!("{fault:#}")),
        };
        if let Err(fault) = stamped {
            // No `commit-msg` follows a revert to report it.
            if self.situation.text == TextKind::Revert {
                console::warn(&format!("no footer: {fault}"));
            }
            return None;
        }
        buffer
            .scan()
            .snapshot()
            .filter(|value| snapshot::is_sha256(value))
            .map(str::to_owned)
    }

    fn comments(&self, plan: Plan, outcome: SubjectOutcome, buffer: &Buffer) -> Vec<String> {
        let preview = match &self.policy_fault {
            Some(fault) => Err(fault.clone()),
            None if plan.footer == FooterStep::Leave => Ok(Vec::new()),
            None => self
                .workspace
                .preview_for(buffer)
                .map_err(|fault| format!("{fault:#}")),
        };
        let mut comments = outcome.notes;
        match preview {
            Ok(lines) => comments.extend(
                lines
                    .iter()
                    .map(|line| invocation::adapt(line).into_owned()),
            ),
            Err(fault) => comments.extend([
                "This commit will be refused until this is mended:".into(),
                format!("  {fault}"),
            ]),
        }
        comments.push("To abort, delete the subject and all text under it.".into());
        comments.extend(outcome.squash_list);
        comments.iter().map(|line| text::printable(line)).collect()
    }
}
