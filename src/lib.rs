//! Git hooks that draft a Conventional Commits subject, add a task footer and check the message.
//!
//! The product is the `git-pith` binary. The library's whole public interface is [`task_message`].

mod audit;
mod change;
mod ci;
mod cli;
mod commands;
mod committing;
mod compose;
mod config;
mod console;
mod draft;
mod env;
mod files;
mod git;
mod init;
mod install;
mod interrupt;
mod lint;
mod message;
mod plan;
mod processes;
mod prompt;
mod provider;
mod report;
mod secrets;
mod shell;
mod state;
mod text;
mod trail;
mod workspace;

/// For this package's own binary, trainer, fuzzers and tests. Anything here may change in any release.
#[doc(hidden)]
pub mod internal {
    pub use crate::commands::run;
    pub use crate::prompt::reply::clean as clean_reply;
    pub use crate::report::rule_docs::page as rules_page;
    pub use crate::report::snippet::render as render_problem;

    pub mod change {
        pub use crate::change::*;
    }
    pub mod draft {
        pub use crate::draft::*;
    }
    pub mod git {
        pub use crate::git::*;
    }
    pub mod lint {
        pub use crate::lint::*;
    }
    pub mod message {
        pub use crate::message::*;
    }
    pub mod trail {
        pub use crate::trail::*;
    }
}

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
    use trail::{footer, snapshot::Snapshot};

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
