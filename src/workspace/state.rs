//! The present state: given inline, or in the file that the policy names.

use std::path::PathBuf;

use anyhow::{Context, Result, anyhow};

use super::Workspace;
use crate::config::policy::DEFAULT_STATE_FILE;
use crate::env;
use crate::git::state_refs;
use crate::state::{self, Kind, StateFile, kept};
use crate::trail::snapshot::Snapshot;

/// A state that is given as JSON, and outranks the file.
pub struct Inline {
    pub json: String,
    pub snapshot: Snapshot,
    source: &'static str,
}

/// The state that `--state` or else `PITH_STATE` gives.
pub fn inline(flag: Option<&str>) -> Result<Option<Inline>> {
    let (source, json) = match (flag, env::PITH_STATE.get()) {
        (Some(json), _) => ("--state", json.to_owned()),
        (None, Some(json)) => (env::PITH_STATE.name(), json),
        (None, None) => return Ok(None),
    };
    Ok(Some(Inline {
        snapshot: Snapshot::from_json(&json).with_context(|| format!("cannot use {source}"))?,
        json,
        source,
    }))
}

impl Workspace<'_> {
    pub fn state_file_name(&self) -> &str {
        self.policy
            .state_file
            .as_deref()
            .unwrap_or(DEFAULT_STATE_FILE)
    }

    /// A linked worktree that has no such file uses the main one's.
    pub fn state_file(&self) -> Result<Option<StateFile>> {
        let name = self.state_file_name();
        let own_root = self.repo.work_tree.iter().cloned();
        let roots: Vec<PathBuf> = own_root.chain(self.repo.main_work_tree()).collect();
        let file = StateFile::find(&roots, name, &self.repo.common_dir)?;
        if file.is_none() && self.policy.state_file.is_some() {
            let cause =
                anyhow!("it is missing; create it, or change `file` under [state] in .pith.toml");
            return Err(cause.context(state::unreadable(name)));
        }
        Ok(file.map(|file| file.ignoring(&self.policy.state_ignore)))
    }

    /// The snapshot that a commit would get. Nothing is kept.
    pub fn present_snapshot(&self, flag: Option<&str>) -> Result<Option<Snapshot>> {
        let snapshot = if let Some(given) = inline(flag)? {
            given.snapshot
        } else if let Some(file) = self.state_file()? {
            file.snapshot(self.policy.summarizes_state)?
        } else {
            return Ok(None);
        };
        if self.policy.keeps_state {
            return Ok(Some(snapshot.hashed_if_long()));
        }
        Ok(Some(snapshot))
    }

    /// The snapshot for a commit that is being made. With `[state] keep`, the state is stored in git as it is read.
    pub fn snapshot_to_record(&self, flag: Option<&str>) -> Result<Option<Snapshot>> {
        if !self.policy.keeps_state {
            return self.present_snapshot(flag);
        }
        let git = &self.repo.git;
        if let Some(given) = inline(flag)? {
            return kept::keep_json(git, given.json.as_bytes())
                .map(Some)
                .with_context(|| format!("cannot keep the state that {} gives", given.source));
        }
        self.state_file()?.map(|file| file.keep(git)).transpose()
    }

    /// Keeps the present state if it is the one that a message already records, as after `task message`.
    pub fn keep_if_present(&self, recorded: &str) -> Result<()> {
        if !self.policy.keeps_state
            || state_refs::target(&self.repo.git, &kept::ref_name(recorded)).is_some()
        {
            return Ok(());
        }
        let present = self.present_snapshot(None)?;
        if present.is_some_and(|present| present.matches(recorded) == Some(true)) {
            self.snapshot_to_record(None)?;
        }
        Ok(())
    }

    /// The present snapshot and where it comes from. With `hashes` off, no large file is read for it.
    pub fn state_preview(&self, hashes: bool) -> Result<Option<(String, String)>> {
        let (source, is_cheap) = if let Some(given) = inline(None)? {
            (given.source.to_owned(), true)
        } else if let Some(file) = self.state_file()? {
            let is_summary = file.kind == Kind::Database && self.policy.summarizes_state;
            (file.name, file.kind == Kind::Json || is_summary)
        } else {
            return Ok(None);
        };
        if !hashes && !is_cheap {
            return Ok(Some(("sha256:...".into(), source)));
        }
        let snapshot = self.present_snapshot(None)?;
        Ok(snapshot.map(|snapshot| (snapshot.value(), source)))
    }
}
