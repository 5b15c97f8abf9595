//! Git config. It is read through libgit2 where that sees all of it, and otherwise from git.

use std::ffi::OsStr;
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};
use git2::Repository;

use super::program::Git;
use crate::config::personal::GitConfig;
use crate::env;

/// Parts of the keys that we read. Editors and agents override other keys on every command, which must not
/// cost a child process.
const KEYS_THAT_MATTER: &[&str] = &[
    "pith",
    "core.comment",
    "commit.cleanup",
    "commit.verbose",
    "i18n.",
    "trailer.",
    "include",
];

const LOCK_WAIT: Duration = Duration::from_secs(3);
const LOCK_POLL: Duration = Duration::from_millis(15);
/// The exit status of `git config` for unsetting a key that is not set.
const KEY_WAS_NOT_SET: i32 = 5;

pub fn read(library: &Repository, git: &Git) -> Result<GitConfig> {
    match from_library(library) {
        Some(config) => Ok(config),
        None => from_program(git),
    }
}

/// The config as git lists it, which works outside a repository too.
pub fn from_program(git: &Git) -> Result<GitConfig> {
    Ok(parse_listing(&git.text(["config", "--null", "--list"])?))
}

fn parse_listing(listing: &str) -> GitConfig {
    let entries = listing.split_terminator('\0').map(|entry| {
        let (key, value) = entry.split_once('\n').unwrap_or((entry, "true"));
        (key.to_owned(), value.to_owned())
    });
    GitConfig(entries.collect())
}

/// `None` where git would read more than libgit2 does.
fn from_library(library: &Repository) -> Option<GitConfig> {
    if is_overridden() {
        return None;
    }
    let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
    let config = library.config().ok()?;
    let mut entries = config.entries(None).ok()?;
    let mut values = Vec::new();
    while let Some(entry) = entries.next() {
        let entry = entry.ok()?;
        let key = text(entry.name_bytes());
        if key.starts_with("includeif.hasconfig:") {
            return None;
        }
        // A key with no value is git's way to write true.
        let value = if entry.has_value() {
            entry.value_bytes()
        } else {
            b"true"
        };
        values.push((key, text(value)));
    }
    Some(GitConfig(values))
}

/// Whether `git -c` or `GIT_CONFIG_COUNT`, which libgit2 ignores, sets a key that we read.
fn is_overridden() -> bool {
    let count: usize = env::GIT_CONFIG_COUNT
        .get()
        .and_then(|count| count.parse().ok())
        .unwrap_or(0);
    let keys = (0..count).map_while(|index| env::var(&format!("GIT_CONFIG_KEY_{index}")));
    keys.chain(env::GIT_CONFIG_PARAMETERS.get()).any(|text| {
        let text = text.to_ascii_lowercase();
        KEYS_THAT_MATTER.iter().any(|key| text.contains(key))
    })
}

/// Runs `git config` to change a value. Agents in other worktrees may hold its lock for a moment.
pub fn change(git: &Git, args: &[impl AsRef<OsStr>]) -> Result<()> {
    let deadline = Instant::now() + LOCK_WAIT;
    loop {
        let output = git
            .plumbing()
            .arg("config")
            .args(args)
            .output()
            .context("cannot run `git`")?;
        if matches!(output.status.code(), Some(0 | KEY_WAS_NOT_SET)) {
            return Ok(());
        }
        ensure!(
            Instant::now() < deadline,
            "cannot change git's config: {}",
            String::from_utf8_lossy(&output.stderr).trim()
        );
        std::thread::sleep(LOCK_POLL);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_value_may_have_lines_and_a_key_alone_is_true() {
        let config = parse_listing("a.b\none\ntwo\0a.c\0a.d\n\0");
        assert_eq!(
            ["a.b", "a.c", "a.d"].map(|key| config.get(key).unwrap()),
            ["one\ntwo", "true", ""]
        );
    }
}
