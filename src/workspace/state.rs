//! The present state.

use std::path::PathBuf;

use anyhow::{Context, Result, anyhow};

use super::Workspace;
use crate::config::policy::DEFAULT_STATE_FILE;
use crate::env;
use crate::state::{self, Kind, StateFile};
use crate::trail::snapshot::Snapshot;

/// The state that `--state` or else `PITH_STATE` gives.
pub fn inline(flag: Option<&str>) -> Result<Option<Snapshot>> {
    let given = flag
        .map(|json| ("--state", json.to_owned()))
        .or_else(|| Some(("PITH_STATE", env::PITH_STATE.get()?)));
    given
        .map(|(source, json)| {
            Snapshot::from_json(&json).with_context(|| format!("cannot use {source}"))
        })
        .transpose()
}

impl Workspace<'_> {
    pub fn state_file_name(&self) -> &str {
        self.policy
            .state_file
            .as_deref()
            .unwrap_or(DEFAULT_STATE_FILE)
    }

    pub fn state_file(&self) -> Result<Option<StateFile>> {
        let roots: Vec<PathBuf> = self
            .repo
            .work_tree
            .iter()
            .cloned()
            .chain(self.repo.main_work_tree())
            .collect();
        match StateFile::find(&roots, self.state_file_name(), &self.repo.common_dir)? {
            None if self.policy.state_file.is_some() => {
                let cause = anyhow!(
                    "it is missing; create it, or change `file` under [state] in .pith.toml"
                );
                Err(cause.context(state::unreadable(self.state_file_name())))
            }
            found => Ok(found),
        }
    }

    pub fn file_snapshot(&self) -> Result<Option<Snapshot>> {
        self.state_file()?
            .map(|file| file.snapshot(self.policy.summarizes_state))
            .transpose()
    }

    /// The state to record in a commit: that of `--state` or `PITH_STATE`, or else the file's.
    pub fn snapshot_to_record(&self, flag: Option<&str>) -> Result<Option<Snapshot>> {
        match inline(flag)? {
            Some(given) => Ok(Some(given)),
            None => self.file_snapshot(),
        }
    }

    /// The present snapshot and where it comes from.
    pub fn state_preview(&self, hashes: bool) -> Result<Option<(String, String)>> {
        if let Some(snapshot) = inline(None)? {
            return Ok(Some((snapshot.value(), "PITH_STATE".into())));
        }
        let Some(file) = self.state_file()? else {
            return Ok(None);
        };
        let is_cheap = file.kind == Kind::Json
            || (file.kind == Kind::Database && self.policy.summarizes_state);
        let value = if hashes || is_cheap {
            file.snapshot(self.policy.summarizes_state)?.value()
        } else {
            "sha256:...".into()
        };
        Ok(Some((value, file.name)))
    }
}
