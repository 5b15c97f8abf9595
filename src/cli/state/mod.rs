//! `git pith state`.

mod diff;
mod printer;
mod share;
mod show;
mod values;

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow};
use clap::Subcommand;

use super::Format;
use crate::console::{self, Outcome};
use crate::git::range::{self, short};
use crate::git::repo::Repo;
use crate::git::state_refs;
use crate::message::snapshot::Snapshot;
use crate::state::kept::{self, KeptState};
use crate::state::{recorded, restore};
use diff::StateDiffArgs;

#[derive(Subcommand)]
pub enum StateCommand {
    /// Print the state that a commit recorded
    Show {
        /// The commit
        #[arg(default_value = "HEAD")]
        rev: String,
        /// How to print the result
        #[arg(long, value_enum, default_value_t)]
        format: Format,
    },
    /// Print what changed between two states; exit 1 if they differ
    Diff(StateDiffArgs),
    /// Write the state that a commit recorded to a new file
    Restore {
        /// The commit
        rev: String,
        /// The file to create; it must not exist
        file: PathBuf,
    },
    /// Send the kept states to a remote; they may hold secrets
    Push {
        /// A remote's name or URL; by default the one that `git push` uses
        remote: Option<String>,
    },
    /// Bring the kept states from a remote
    Fetch {
        /// A remote's name or URL; by default the one that `git fetch` uses
        remote: Option<String>,
    },
}

pub fn run(command: StateCommand) -> Result<Outcome> {
    let repo = Repo::open()?;
    match command {
        StateCommand::Show { rev, format } => show::run(&repo, &rev, format),
        StateCommand::Diff(args) => diff::run(&repo, &args),
        StateCommand::Restore { rev, file } => restore(&repo, &rev, &file),
        StateCommand::Push { remote } => share::push(&repo, remote),
        StateCommand::Fetch { remote } => share::fetch(&repo, remote),
    }
}

/// A commit, and the state that it recorded.
struct Recorded {
    /// Abbreviated.
    commit: String,
    snapshot: String,
    state: KeptState,
}

fn recorded(repo: &Repo, revision: &str) -> Result<Recorded> {
    let id = range::require_commit(repo, revision)?;
    let commit = short(&id).to_owned();
    let no_state = || {
        anyhow!(
            "{commit} recorded no state; a commit keeps one when there is a state, \
             and `keep = true` is under [state] in .pith.toml"
        )
    };
    let snapshot = recorded::recorded_snapshot(repo, &id)?.ok_or_else(no_state)?;
    let name = kept::ref_name(&snapshot);
    let tree = state_refs::target(&repo.git, &name).ok_or_else(|| {
        if snapshot == Snapshot::empty().value() {
            return no_state();
        }
        anyhow!(
            "the state of {commit} is missing from this clone, or was not kept; `git pith state fetch` brings a \
             remote's, and `keep = true` under [state] in .pith.toml keeps the states of new commits"
        )
    })?;
    let state = KeptState::open(&repo.git, &tree, &snapshot).map_err(|cause| {
        anyhow!(
            "the kept state of {commit} is corrupt or unreadable: {cause:#}; to take a remote's copy, run \
             `git update-ref -d {name}` and `git pith state fetch`"
        )
    })?;
    Ok(Recorded {
        commit,
        snapshot,
        state,
    })
}

fn restore(repo: &Repo, revision: &str, file: &Path) -> Result<Outcome> {
    let Recorded { commit, state, .. } = recorded(repo, revision)?;
    let warnings = restore::to_file(&state, file)
        .with_context(|| format!("cannot restore to {}", file.display()))?;
    console::line(&format!(
        "Restored the state of {commit} to {}.",
        file.display()
    ))?;
    let ignored = &state.facts.ignore.0;
    let has_columns = ignored.iter().any(|name| name.contains('.'));
    if !ignored.is_empty() {
        console::line(&format!(
            "It was kept without {}: an ignored table is left out{}.",
            ignored.join(", "),
            if has_columns {
                ", and an ignored column holds placeholders"
            } else {
                ""
            }
        ))?;
    }
    for warning in warnings {
        console::warn(&warning);
    }
    Ok(Outcome::Fine)
}
