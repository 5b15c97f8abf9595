//! `git pith commit`: drafts, asks, commits and offers to push.

mod arguments;
mod dialogue;
mod selection;

use std::io::{self, IsTerminal};

use anyhow::{Context as _, Result, ensure};

use super::{Outcome, gate};
use crate::cli::CommitArgs;
use crate::git::repo::Repo;
use crate::git::writes;
use crate::message::buffer::Buffer;
use crate::message::wording;
use crate::plan::Operation;
use crate::prompt::context::Context;
use crate::workspace::drafting::DraftOptions;
use crate::workspace::saved::Occasion;
use crate::workspace::stamping::Hashing;
use crate::workspace::{self, Workspace, context, message_file, saved};
use crate::{console, files, interrupt, shell};
use dialogue::Choice;
use selection::Selection;

pub fn run(args: &CommitArgs) -> Result<Outcome> {
    let repo = Repo::open()?;
    let policy = workspace::policy(&repo)?;
    let workspace = Workspace {
        repo: &repo,
        policy: &policy,
    };
    arguments::ensure_room_for_a_draft(&args.git_args)?;
    ensure!(
        args.yes || io::stdin().is_terminal(),
        "there is no terminal to ask on; pass --yes to commit the draft"
    );
    ensure!(
        !repo.is_merging() && !repo.is_picking() && !repo.git_dir.join("MERGE_MSG").exists(),
        "a merge, a revert or a replayed commit is waiting with its own message; finish it with `git commit`"
    );
    let context = args.context.as_deref().map(context::read).transpose()?;
    // A footer that cannot be made is better known before a provider is paid.
    let footer = if repo.is_replaying() {
        Vec::new()
    } else {
        workspace.preview(Hashing::Later)?
    };
    let Some(selection) = Selection::of(workspace, &args.git_args)? else {
        console::note("git-pith: nothing to commit.");
        return Ok(Outcome::Wrong);
    };
    if !args.yes {
        dialogue::show_files(selection.title(), &selection.staged.change.files);
        footer.iter().for_each(|line| console::note(line));
    }
    let mut session = Session {
        workspace,
        args,
        selection,
        context,
        offered: Vec::new(),
        is_edited: false,
    };
    let is_done = match session.agree()? {
        // Ctrl-C must not come between the commit and the index's update.
        Some(message) => interrupt::left_to_child(|| session.commit(&message))?,
        None => session.give_up(),
    };
    if is_done && !args.yes {
        offer_to_push(&repo)
    } else {
        Ok(Outcome::wrong_if(!is_done))
    }
}

struct Session<'a> {
    workspace: Workspace<'a>,
    args: &'a CommitArgs,
    selection: Selection<'a>,
    context: Option<Context>,
    /// The subjects shown so far.
    offered: Vec<String>,
    is_edited: bool,
}

impl Session<'_> {
    /// The message to commit, footer and all; `None` if there is to be no commit.
    fn agree(&mut self) -> Result<Option<Buffer>> {
        let mut message = self.draft()?;
        if self.args.yes {
            return self.finished(&message);
        }
        loop {
            match dialogue::choose()? {
                Choice::Cancel => return Ok(None),
                Choice::Regenerate => message = self.draft()?,
                Choice::Accept => match self.finished(&message)? {
                    None => console::note("Edit the message to mend it."),
                    finished => return Ok(finished),
                },
                Choice::Edit => match self.edit(&message) {
                    Ok(None) => return Ok(None),
                    Ok(Some(edited)) => message = edited,
                    Err(fault) => console::warn(&format!("{fault:#}")),
                },
            }
        }
    }

    fn draft(&mut self) -> Result<Buffer> {
        let stays_offline = self.workspace.repo.is_replaying();
        let options = DraftOptions {
            context: self.context.as_ref(),
            declined: &self.offered,
            stays_offline,
            ..DraftOptions::default()
        };
        let draft = self.selection.staged.draft_as(options)?;
        if !self.args.yes {
            dialogue::show_message(&format!("Drafted {}:", draft.origin()), &draft.subject);
        }
        let mut message = self.buffer(b"", false);
        message.splice(0..0, &format!("{}\n", draft.subject));
        self.offered.push(draft.subject);
        Ok(message)
    }

    fn buffer(&self, bytes: &[u8], is_for_editor: bool) -> Buffer {
        message_file::buffer(bytes, &self.workspace.repo.config, is_for_editor)
    }

    /// `None` if the author empties the message, which aborts as it does in git.
    fn edit(&mut self, message: &Buffer) -> Result<Option<Buffer>> {
        let repo = self.workspace.repo;
        let path = repo.git_dir.join("COMMIT_EDITMSG");
        let mut buffer = self.buffer(b"", true);
        buffer.set_text(&message.raw);
        buffer.add_comments(&[
            "The footer is added afterwards. To cancel, delete all the text.".into(),
        ]);
        files::write(&path, &buffer.raw)?;
        let editor = repo
            .git
            .text(["var", "GIT_EDITOR"])
            .context("there is no editor; set git config `core.editor`")?;
        let mut command = shell::command(&format!("{editor} \"$@\""));
        let status = interrupt::left_to_child(|| command.arg(&editor).arg(&path).status())?;
        ensure!(
            status.success(),
            "the editor ended with {status}, so the message is as it was"
        );
        let mut edited = message_file::MessageFile::load(&path, &repo.config, true)?.buffer;
        edited.cleanup = buffer.cleanup;
        edited.remove_comments();
        let text = edited.stored_text();
        if wording::lacks_subject(&text) {
            return Ok(None);
        }
        let edited = self.buffer(&edited.stored(), false);
        // On disk from now on, so that not even Ctrl-C loses it.
        self.is_edited |= edited.raw != message.raw
            && saved::keep(repo, &edited.stored(), &Occasion::New).is_ok();
        self.offered.extend(text.lines().next().map(str::to_owned));
        dialogue::show_message("Your message:", &text);
        Ok(Some(edited))
    }

    /// With its footer, unless the check refuses it.
    fn finished(&self, message: &Buffer) -> Result<Option<Buffer>> {
        let mut message = message.clone();
        let check = if arguments::skip_the_check(&self.args.git_args) {
            gate::Check::Skip
        } else {
            gate::Check::Run
        };
        let operation = if self.workspace.repo.is_rebasing() {
            Operation::Rebase
        } else {
            Operation::Ordinary
        };
        let passes = gate::finish(self.workspace, &mut message, operation, None, check)?;
        Ok(passes.then_some(message))
    }

    /// Whether a commit was made.
    fn commit(self, message: &Buffer) -> Result<bool> {
        let (repo, git) = (self.workspace.repo, self.selection.git());
        let before = repo.head();
        writes::commit(git, &message.raw, &self.args.git_args, &[])?;
        // Git's status does not tell: a dry run succeeds, and Ctrl-C in a `post-commit` hook fails.
        if repo.head() == before {
            return Ok(self.give_up());
        }
        saved::retire(repo);
        self.selection.keep().map(|()| true)
    }

    fn give_up(&self) -> bool {
        console::note("Nothing was committed, and the index is as it was.");
        if self.is_edited {
            let path = console::path(&saved::path(self.workspace.repo));
            console::note(&format!(
                "Your message is saved in {path}; a plain `git commit` reopens it."
            ));
        }
        false
    }
}

fn offer_to_push(repo: &Repo) -> Result<Outcome> {
    let Some(push) = writes::Push::of(repo) else {
        return Ok(Outcome::Fine);
    };
    if !dialogue::confirm(&format!("Push {} to {}?", push.branch, push.remote))?
        || push.run(&repo.git)?
    {
        return Ok(Outcome::Fine);
    }
    console::note("git-pith: the commit is made, but the push failed.");
    Ok(Outcome::Wrong)
}
