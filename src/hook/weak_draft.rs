//! A weak draft is committed only if its author saves it in the editor, or is told that it was.

use std::fs::File;
use std::path::Path;
use std::time::{Duration, SystemTime};

use super::handover::WeakDraft;
use super::refusal::SecondAttempt;
use super::saved::CommitKind;
use crate::git::commit_command::CommitCommand;
use crate::git::config::GitConfig;
use crate::git::message_file;
use crate::message::buffer::Buffer;
use crate::{console, env};

/// More than the coarsest file system's tick, so that any save changes the file's time.
const AGE: Duration = Duration::from_secs(10);

/// Notes the draft that has just been written to `path`, for `commit-msg` to see what became of it.
pub fn watch(path: &Path, buffer: &Buffer, config: &GitConfig) -> Option<WeakDraft> {
    let mut draft = WeakDraft {
        subject: buffer.header().into_owned(),
        written_at: None,
    };
    if is_shown_to_a_person(config) {
        let file = File::options().write(true).open(path).ok()?;
        file.set_modified(SystemTime::now() - AGE).ok()?;
        draft.written_at = Some(file.metadata().ok()?.modified().ok()?);
    } else if CommitCommand::running().is_some_and(|command| command.skips_the_check) {
        // No `commit-msg` follows.
        announce(buffer);
    }
    Some(draft)
}

/// Scripts set the editor to `true` or `:` to take whatever is there.
fn is_shown_to_a_person(config: &GitConfig) -> bool {
    let editor = env::GIT_EDITOR
        .get()
        .or_else(|| config.get("core.editor").map(str::to_owned))
        .or_else(|| env::VISUAL.get().filter(|_| !is_dumb_terminal()))
        .or_else(|| env::EDITOR.get())
        .unwrap_or_default();
    let program = Path::new(editor.trim()).file_stem().unwrap_or_default();
    message_file::editor_opens() && program != "true" && program != ":"
}

/// Git passes over `VISUAL` there.
fn is_dumb_terminal() -> bool {
    env::TERM.get().is_none_or(|name| name == "dumb")
}

pub fn announce(buffer: &Buffer) {
    console::note(&format!(
        "git-pith: the subject is a weak guess, \"{}\"; `git commit --amend` rewords it.",
        buffer.header()
    ));
}

pub fn explain_abort(kind: &CommitKind) {
    console::note(&format!(
        "git-pith: the draft is a weak guess and you did not save it, so the commit is aborted. \
         To take it, save the file in the editor, or run `{}`.",
        SecondAttempt::of(kind).with_no_editor()
    ));
}
