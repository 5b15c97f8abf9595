//! What the installed hooks run.

mod commit_msg;
mod draft_notes;
mod prepare;
mod push;

use std::ffi::OsString;
use std::path::Path;

use anyhow::{Context, Result};

use super::Outcome;
use crate::install::Hook;
use crate::{console, env};

pub fn run(hook: Hook, args: &[OsString]) -> Result<Outcome> {
    // A local push hands its environment to the receiver, whose gate is not the pusher's to open.
    if hook != Hook::PreReceive && env::PITH_SKIP.is_on() {
        return Ok(Outcome::Fine);
    }
    match hook {
        Hook::PrepareCommitMsg => {
            never_fail(|| prepare::run(message_path(args)?, &args[1..]));
            Ok(Outcome::Fine)
        }
        Hook::CommitMsg => commit_msg::run(message_path(args)?),
        Hook::PrePush => push::before_sending(),
        Hook::PreReceive => push::before_receiving(),
    }
}

fn message_path(args: &[OsString]) -> Result<&Path> {
    args.first()
        .map(Path::new)
        .context("the hook needs the message file as its first argument")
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
