//! `git pith commit`: drafts, asks, commits and offers to push.

mod arguments;
mod changes;
mod dialogue;
mod parts;
mod selection;
mod session;

use std::ffi::OsString;
use std::io::{self, IsTerminal};

use anyhow::{Result, ensure};

use super::{Outcome, questions};
use crate::cli::CommitArgs;
use crate::git::remote::Push;
use crate::git::repo::Repo;
use crate::message::buffer::Buffer;
use crate::trail::snapshot;
use crate::workspace::preview::Hashing;
use crate::workspace::{self, Workspace, context, saved};
use crate::{console, env, interrupt};
use selection::Selection;
use session::Session;

pub fn run(args: &CommitArgs) -> Result<Outcome> {
    let repo = Repo::open()?;
    let policy = workspace::policy(&repo)?;
    let workspace = Workspace {
        repo: &repo,
        policy: &policy,
    };
    arguments::refuse_clashes(&args.git_args)?;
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
    if saved::refused_kind(&repo).is_some() {
        console::warn(&saved::passed_over(&repo));
    }
    let mut session = Session::new(workspace, args, &selection.staged, context.as_ref());
    let message = session.final_message()?;
    let is_saved = session.is_saved;
    let is_done = match message {
        // Ctrl-C must not come between the commit and the index's update.
        Some(message) => {
            interrupt::left_to_child(|| commit(&repo, selection, &message, &args.git_args))?
        }
        None => false,
    };
    if !is_done {
        console::note("Nothing was committed, and the index is as it was.");
        if is_saved {
            let path = console::path(&saved::path(&repo));
            console::note(&format!(
                "Your message is saved in {path}; a plain `git commit` reopens it."
            ));
        }
        return Ok(Outcome::Wrong);
    }
    if args.yes {
        Ok(Outcome::Fine)
    } else {
        offer_to_push(&repo)
    }
}

/// Whether a commit was made.
fn commit(
    repo: &Repo,
    selection: Selection,
    message: &Buffer,
    git_args: &[OsString],
) -> Result<bool> {
    let before = repo.head();
    // The installed hooks would otherwise hash the state a second time.
    let scan = message.scan();
    let hash = scan.snapshot().filter(|value| snapshot::is_sha256(value));
    let variables = [(
        env::GIT_PITH_FRESH_SNAPSHOT.name(),
        hash.unwrap_or_default(),
    )];
    selection.git().commit(&message.raw, git_args, &variables)?;
    // Git's status does not tell: a dry run succeeds, and Ctrl-C in a `post-commit` hook fails.
    if repo.head() == before {
        return Ok(false);
    }
    saved::stop_offering(repo);
    selection.keep()?;
    Ok(true)
}

fn offer_to_push(repo: &Repo) -> Result<Outcome> {
    let Some(push) = Push::of(repo) else {
        return Ok(Outcome::Fine);
    };
    if !questions::confirm(&format!("Push {} to {}?", push.branch, push.remote))?
        || push.run(&repo.git)?
    {
        return Ok(Outcome::Fine);
    }
    console::note("git-pith: the commit is made, but the push failed.");
    Ok(Outcome::Wrong)
}
