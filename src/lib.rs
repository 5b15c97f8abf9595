//! Git hooks that draft a Conventional Commits subject, add a task footer and check the message.
//!
//! The product is the `git-pith` binary. The library's whole public interface is [`task_message`].
#![warn(clippy::print_stdout, clippy::print_stderr)]

mod check;
#[expect(clippy::disallowed_methods, reason = "it prints")]
mod cli;
mod committing;
#[expect(clippy::disallowed_methods, reason = "it prints")]
mod console;
mod draft;
mod env;
mod files;
mod git;
#[expect(clippy::disallowed_methods, reason = "it prints")]
mod hook;
mod interrupt;
mod invocation;
mod message;
mod path;
mod policy;
mod processes;
mod project;
mod provider;
mod rules;
mod secrets;
mod setup;
mod shell;
mod state;
mod style;
mod text;
mod trail;

#[doc(hidden)]
pub mod internal;

/// The commit message that completes a task, as `git pith task message` prints it but for the final line break.
///
/// `state` is a JSON object. A non-empty string in its `hash` field is the snapshot; otherwise the snapshot is the
/// compact JSON of its other fields, and `{}` where there is no state. A snapshot over 900 characters is cut, and
/// JSON that would take the message past 1024 bytes, or that holds a secret, is recorded as its SHA-256.
///
/// ```
/// let message = git_pith::task_message("task-042", Some(r#"{"projects": 3}"#))?;
/// assert_eq!(message, "task: complete task-042\n\nTASK-ID: task-042\ndevs-state-snapshot: {\"projects\":3}");
/// # Ok::<(), Box<dyn std::error::Error + Send + Sync>>(())
/// ```
///
/// # Errors
///
/// If `id` is not 1 to 80 characters without white space, if `state` is not a JSON object, or if its `hash` has a
/// line break or leaves the message over 1024 bytes.
pub fn task_message(
    id: &str,
    state: Option<&str>,
) -> Result<String, Box<dyn std::error::Error + Send + Sync>> {
    use anyhow::Context;
    use message::{footer, snapshot::Snapshot};

    let snapshot = state
        .map_or(Ok(Snapshot::empty()), Snapshot::from_json)
        .context("cannot use the state")?;
    let mut message = footer::completion(
        id,
        Some(snapshot),
        message::trailers::TASK_KEY,
        footer::MAX_MESSAGE_BYTES,
    )?;
    message.pop();
    Ok(message)
}
