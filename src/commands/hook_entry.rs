//! Recognises a run as a hook, and settles what depends on how the hook was installed.

use std::ffi::OsString;
use std::path::Path;

use anyhow::{Result, bail};

use super::{Outcome, hook};
use crate::git::repo::Repo;
use crate::install::{Hook, config_hooks, duplicate, lfs, probe};

pub struct HookCall<'a> {
    hook: Hook,
    args: &'a [OsString],
    is_from_config: bool,
}

impl<'a> HookCall<'a> {
    /// A hook skips the argument parser, which costs time and could fail it.
    pub fn in_command_line(args: &'a [OsString]) -> Option<Self> {
        let (program, rest) = args.split_first()?;
        let program = Path::new(program).file_stem().unwrap_or_default();
        let (name, args, is_from_config) = match rest {
            _ if program.to_str().and_then(Hook::named).is_some() => (program, rest, false),
            [word, flag, name, args @ ..] if word == "hook" && flag == config_hooks::FLAG => {
                (name.as_os_str(), args, true)
            }
            [word, name, args @ ..] if word == "hook" => (name.as_os_str(), args, false),
            _ => return None,
        };
        Some(Self {
            hook: Hook::named(name.to_str()?)?,
            args,
            is_from_config,
        })
    }

    pub fn run(&self) -> Result<Outcome> {
        let gives_way = if self.is_from_config {
            duplicate::config_hook_gives_way(self.hook)
        } else {
            duplicate::stub_gives_way(self.hook)
        };
        if gives_way {
            return Ok(Outcome::Fine);
        }
        match self.hook {
            Hook::CommitMsg if probe::answer() => return Ok(Outcome::Wrong),
            Hook::PrePush => ensure_lfs_uploads()?,
            _ => {}
        }
        hook::run(self.hook, self.args)
    }
}

/// A stub of format 1 is already running, so it is too late to upload for this push.
fn ensure_lfs_uploads() -> Result<()> {
    let Ok(repo) = Repo::open() else {
        return Ok(());
    };
    if lfs::outdated_hook(&repo).is_none() {
        return Ok(());
    }
    match lfs::renew_outdated_hook(&repo) {
        Some(fault) => bail!(fault),
        None => bail!(
            "the pre-push hook would not have uploaded your Git LFS files, and has been renewed; push again"
        ),
    }
}
