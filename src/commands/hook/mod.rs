//! What the installed hooks run.

mod commit_msg;
mod draft_notes;
mod prepare;
mod push;
mod reopen;
mod squash;
mod subject;
mod weak_draft;

use std::ffi::OsString;
use std::path::PathBuf;

use anyhow::Result;

use super::Outcome;
use crate::git::repo::Repo;
use crate::install::{Hook, global, lfs};
use crate::{console, env};

pub fn run(hook: Hook, args: &[OsString]) -> Result<Outcome> {
    // A local push hands its environment to the receiver, whose gate is not the pusher's to open.
    if hook != Hook::PreReceive && env::PITH_SKIP.is_on() {
        return Ok(Outcome::Fine);
    }
    match hook {
        Hook::PrepareCommitMsg => {
            never_fail(|| {
                let repo = Repo::open()?;
                if let Some(warning) = lfs::renew_outdated_hook(&repo) {
                    console::warn(&warning);
                }
                if let Err(error) = global::forward_rare_hooks(&repo) {
                    console::warn(&format!("{error:#}"));
                }
                prepare::run(
                    &repo,
                    &message_path(&repo, args),
                    args.get(1..).unwrap_or_default(),
                )
            });
            Ok(Outcome::Fine)
        }
        Hook::CommitMsg => {
            let repo = Repo::open()?;
            commit_msg::run(&repo, &message_path(&repo, args))
        }
        Hook::PrePush => push::before_sending(),
        Hook::PreReceive => push::before_receiving(),
    }
}

/// pre-commit passes no file where its `files` or `exclude` setting has filtered the message out.
fn message_path(repo: &Repo, args: &[OsString]) -> PathBuf {
    args.first()
        .map_or_else(|| repo.git_dir.join("COMMIT_EDITMSG"), PathBuf::from)
}

/// `--no-verify` cannot skip `prepare-commit-msg`, and its failure would stop a rebase.
fn never_fail(work: impl FnOnce() -> Result<()>) {
    std::panic::set_hook(Box::new(|panic| {
        let place = panic
            .location()
            .map(ToString::to_string)
            .unwrap_or_default();
        console::warn(&format!(
            "drafting failed through a bug at {place}; the commit goes on"
        ));
    }));
    if let Ok(Err(error)) = std::panic::catch_unwind(std::panic::AssertUnwindSafe(work)) {
        console::warn(&format!("{error:#}"));
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_panic_does_not_escape() {
        let escaped = std::panic::catch_unwind(|| super::never_fail(|| panic!("a bug")));
        drop(std::panic::take_hook());
        assert!(escaped.is_ok());
    }
}
