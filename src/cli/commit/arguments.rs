//! The few of `git commit`'s own arguments that bear on ours. Git judges the rest.

use std::ffi::OsString;

use anyhow::{Result, bail};

use super::CommitArgs;
use crate::git::commit_command::is_short_for;
use crate::text;

/// These bring a message of their own, or choose the change too late for a draft.
const LONG_CLASHES: &[&str] = &[
    "amend",
    "message",
    "file",
    "reuse-message",
    "reedit-message",
    "fixup",
    "squash",
    "patch",
    "interactive",
];
const SHORT_CLASHES: &str = "mFCcp";
/// What follows one of these in a cluster is its value.
const SHORT_WITH_VALUE: [char; 4] = ['S', 'u', 't', 'U'];

/// What `git commit` is given besides the message.
pub fn for_git(args: &CommitArgs) -> Vec<OsString> {
    let ours = [(args.all, "--all"), (args.amend, "--amend")];
    let given = ours.into_iter().filter(|(is_given, _)| *is_given);
    let flags = given.map(|(_, flag)| OsString::from(flag));
    flags.chain(args.git_args.iter().cloned()).collect()
}

pub fn refuse_clashes(args: &[OsString]) -> Result<()> {
    match options(args).find(|option| is_one_of(option, LONG_CLASHES, SHORT_CLASHES)) {
        Some(option) => bail!(
            "{} leaves nothing to draft; give it to `git commit` itself. Our own -m and --amend go before the `--`",
            text::quoted(option)
        ),
        None => Ok(()),
    }
}

/// At least as many bytes as `--signoff` and `--trailer` add to the message.
pub fn added_bytes(args: &[OsString], author: &str) -> usize {
    let uses =
        |long: &str, short: &str| options(args).any(|option| is_one_of(option, &[long], short));
    let mut bytes = 0;
    if uses("signoff", "s") {
        bytes += format!("\nSigned-off-by: {author}\n").len();
    }
    if uses("trailer", "") {
        bytes += options(args).map(str::len).sum::<usize>();
    }
    bytes
}

fn options(args: &[OsString]) -> impl Iterator<Item = &str> {
    args.iter()
        .take_while(|arg| *arg != "--")
        .filter_map(|arg| arg.to_str())
}

/// Git takes a long option's start for the whole, and short ones in a cluster.
fn is_one_of(option: &str, long: &[&str], short: &str) -> bool {
    if let Some(name) = option
        .strip_prefix("--")
        .and_then(|rest| rest.split('=').next())
    {
        return long.iter().any(|full| is_short_for(name, full));
    }
    let letters = option
        .strip_prefix('-')
        .and_then(|rest| rest.split(SHORT_WITH_VALUE).next());
    letters.is_some_and(|letters| letters.contains(|letter| short.contains(letter)))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn args(line: &str) -> Vec<OsString> {
        line.split(' ').map(OsString::from).collect()
    }

    #[test]
    fn a_clash_is_found_in_a_cluster_and_in_an_abbreviation() {
        for line in ["-am text", "--mess=text", "-s --amend"] {
            assert!(refuse_clashes(&args(line)).is_err(), "{line}");
        }
    }

    #[test]
    fn an_options_value_and_a_path_are_no_options() {
        for line in ["-Smykey", "-a -- -m"] {
            assert!(refuse_clashes(&args(line)).is_ok(), "{line}");
        }
    }
}
