//! The refs that hold kept states, here and on a remote.
//!
//! Each points straight at a tree. `git gc` keeps whatever a ref reaches, and `git log --all` skips what is no commit.

use std::collections::BTreeMap;

use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use anyhow::{Context, Result, ensure};

use super::program::{Git, Stream, input_lines};

pub const PREFIX: &str = "refs/pith/states/";
const KEY_DIGITS: usize = 64;
/// As many as fit a command line, which is short on Windows.
const MAX_REFS_PER_PUSH: usize = if cfg!(windows) { 200 } else { 2000 };
const LOCK_WAIT: Duration = Duration::from_secs(3);
const LOCK_POLL: Duration = Duration::from_millis(20);

/// The id of each state's tree, by the full name of its ref.
pub type StateRefs = BTreeMap<String, String>;

/// The object that a ref names, whether or not this clone still has it.
pub fn target(git: &Git, name: &str) -> Option<String> {
    git.text(["rev-parse", "--quiet", "--verify", name]).ok()
}

/// Points a ref at a tree. Returns `false` if a parallel commit changed it from `old` first.
pub fn set(git: &Git, name: &str, tree: &str, old: Option<&str>) -> Result<bool> {
    let deadline = Instant::now() + LOCK_WAIT;
    loop {
        let Err(error) = git.output(["update-ref", name, tree, old.unwrap_or_default()]) else {
            return Ok(true);
        };
        if target(git, name).is_some_and(|now| Some(now.as_str()) != old) {
            return Ok(false);
        }
        // With reftable, all refs share one lock, so a commit on any branch can be in the way.
        if Instant::now() > deadline {
            return Err(error);
        }
        std::thread::sleep(LOCK_POLL);
    }
}

pub fn local(git: &Git) -> Result<StateRefs> {
    let format = "--format=%(objectname)%09%(refname)";
    Ok(parse(&git.text(["for-each-ref", format, PREFIX])?))
}

pub fn on_remote(git: &Git, remote: &str) -> Result<StateRefs> {
    // Standard error stays the user's, for git's prompts and its account of a failure.
    let output = git
        .porcelain()
        .args(["ls-remote", "--refs", "--", remote, &format!("{PREFIX}*")])
        .stdin(Stdio::inherit())
        .stderr(Stdio::inherit())
        .output()
        .context("cannot run `git ls-remote`")?;
    ensure!(
        output.status.success(),
        "git could not reach it; `git remote -v` lists the remotes"
    );
    Ok(parse(&String::from_utf8_lossy(&output.stdout)))
}

/// Reads lines of an id, a tab and a ref, and skips the refs that are not named as we name them.
fn parse(listing: &str) -> StateRefs {
    let is_key = |key: &str| key.len() == KEY_DIGITS && key.bytes().all(|b| b.is_ascii_hexdigit());
    listing
        .lines()
        .filter_map(|line| line.split_once('\t'))
        .filter(|(_, name)| name.strip_prefix(PREFIX).is_some_and(is_key))
        .map(|(id, name)| (name.to_owned(), id.to_owned()))
        .collect()
}

/// The bytes on this disk of the objects that `states` need and `known` do not have.
pub fn size(git: &Git, states: &StateRefs, known: &StateRefs) -> Result<u64> {
    let excluded = known.values().map(|tree| format!("^{tree}"));
    let mut command = git.plumbing();
    command.args(["rev-list", "--objects", "--disk-usage"]);
    command.args(["--ignore-missing", "--stdin"]);
    command.stdin(input_lines(states.values().cloned().chain(excluded))?);
    let mut stream = Stream::start(&mut command)?;
    let answer = std::io::read_to_string(&mut stream.stdout)?;
    stream.finish()?;
    Ok(answer.trim().parse()?)
}

pub fn push(git: &Git, remote: &str, states: &StateRefs) -> Result<()> {
    let names: Vec<&String> = states.keys().collect();
    for names in names.chunks(MAX_REFS_PER_PUSH) {
        let mut command = git.porcelain();
        command.args(["push", "--quiet", "--no-follow-tags"]);
        command.args(["--recurse-submodules=no", "--", remote]);
        command.args(names.iter().map(|name| format!("{}:{name}", states[*name])));
        run(command)?;
    }
    Ok(())
}

pub fn fetch(git: &Git, remote: &str, states: &StateRefs) -> Result<()> {
    let mut command = git.porcelain();
    // A user's settings must not prune the states here, or leave their content on the server.
    command.args(["fetch", "--quiet", "--no-prune", "--no-filter", "--no-tags"]);
    command.args(["--no-write-fetch-head", "--recurse-submodules=no"]);
    command.args(["--refmap=", "--stdin", "--", remote]);
    let refspecs = states.keys().map(|name| format!("{name}:{name}"));
    command.stdin(input_lines(refspecs)?);
    run(command)
}

fn run(mut command: Command) -> Result<()> {
    let status = command.status().context("cannot run `git`")?;
    ensure!(status.success(), "git gave the reason above");
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_refs_that_are_named_by_a_key_are_states() {
        let name = format!("{PREFIX}{}", "a".repeat(KEY_DIGITS));
        let listing = format!("1\t{name}\n2\t{PREFIX}other\n3\trefs/heads/{name}\n");
        assert_eq!(parse(&listing), StateRefs::from([(name, "1".into())]));
    }
}
