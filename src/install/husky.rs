//! Husky's hooks are short tracked scripts that people edit, so ours is a block at their end.

use std::fs;
use std::path::Path;

use anyhow::{Context, Result};

use super::stub::{self, HEADING, MARK, PIPE_INPUT, READ_INPUT, REPLAY_INPUT, UPLOAD_LFS};
use super::{Hook, lfs, script};
use crate::files;

const END: &str = "# end of the git-pith hook\n";
const OPEN: &str = "( # git-pith runs after this\n";
const CLOSE: &str = ")\n";
/// The status of the user's last command was the script's own. `sh -e` does not stop for every failure, such as
/// that of `! grep WIP "$1"` or of the first half of `a && b`.
const STOP_IF_FAILED: &str = "[ $? = 0 ] || exit 1\n";

/// Returns whether the file changed.
pub fn add(path: &Path, hook: Hook) -> Result<bool> {
    let present = read(path)?;
    let users_own = present.as_deref().and_then(without_block);
    let new = with_block(users_own.as_deref(), hook);
    if present.is_some_and(|present| is_as_good(&present, &new)) {
        return Ok(false);
    }
    files::write(path, &new)?;
    Ok(true)
}

/// Once the team deletes its own commands, our test of their status is idle. Taking it out would
/// change a tracked file in every colleague's clone.
fn is_as_good(present: &[u8], wanted: &[u8]) -> bool {
    let without_test = |at: usize| [&present[..at], &present[at + STOP_IF_FAILED.len()..]].concat();
    present == wanted || find(present, STOP_IF_FAILED).is_some_and(|at| without_test(at) == wanted)
}

/// Returns whether the file had our block.
pub fn remove(path: &Path) -> Result<bool> {
    let Some(present) = read(path)?.filter(|script| find(script, MARK).is_some()) else {
        return Ok(false);
    };
    match without_block(&present) {
        Some(users_own) => files::write(path, &users_own)?,
        None => script::remove(path)?,
    }
    Ok(true)
}

fn read(path: &Path) -> Result<Option<Vec<u8>>> {
    if !path.exists() {
        return Ok(None);
    }
    let script = fs::read(path).with_context(|| format!("cannot read {}", path.display()))?;
    Ok(Some(script))
}

fn find(script: &[u8], part: &str) -> Option<usize> {
    memchr::memmem::find(script, part.as_bytes())
}

pub fn with_block(users_own: Option<&[u8]>, hook: Hook) -> Vec<u8> {
    let text = String::from_utf8_lossy(users_own.unwrap_or_default());
    let words: Vec<&str> = text
        .lines()
        .filter(|line| !line.trim_start().starts_with('#'))
        .flat_map(|line| line.split([' ', '\t', ';']))
        .filter(|word| !word.is_empty())
        .collect();
    let shares_input = hook.reads_input() && !words.is_empty();
    let may_end_early = words.iter().any(|word| matches!(*word, "exit" | "exec"));
    let uploads = hook == Hook::PrePush && !lfs::is_called_by(&text);

    // In a subshell, the user's commands can neither end the script early nor use up its input.
    let before = if shares_input {
        [READ_INPUT, PIPE_INPUT, OPEN].concat()
    } else if may_end_early {
        OPEN.to_owned()
    } else {
        String::new()
    };
    let mut block = HEADING.to_owned();
    if !before.is_empty() {
        block += CLOSE;
    }
    if !words.is_empty() {
        block += STOP_IF_FAILED;
    }
    if uploads && !shares_input {
        block += READ_INPUT;
    }
    if uploads {
        block += UPLOAD_LFS;
    }
    if shares_input || uploads {
        block += REPLAY_INPUT;
    }
    block += &stub::run_any_binary(hook);
    block += END;
    match users_own {
        Some(script) => [before.as_bytes(), script, b"\n", block.as_bytes()].concat(),
        None => block.into(),
    }
}

/// The script as it was before our block; `None` where there was none.
fn without_block(script: &[u8]) -> Option<Vec<u8>> {
    // Under `core.autocrlf` git checks the script out with line ends that `sh` cannot run.
    let script = &with_unix_line_ends(script);
    let (Some(start), Some(end)) = (find(script, MARK), find(script, END.trim_end())) else {
        return Some(script.to_vec());
    };
    let own_start = find(script, OPEN).map_or(0, |open| open + OPEN.len());
    let after = script.get(end + END.len()..).unwrap_or_default();
    if start == 0 && after.is_empty() {
        return None;
    }
    // The line break above our block is ours too, unless lines were added below it.
    let own_end = if after.is_empty() { start - 1 } else { start };
    let before = script.get(own_start..own_end).unwrap_or_default();
    Some([before, after].concat())
}

fn with_unix_line_ends(script: &[u8]) -> Vec<u8> {
    script
        .split_inclusive(|byte| *byte == b'\n')
        .flat_map(|line| match line.strip_suffix(b"\r\n") {
            Some(text) => [text, b"\n"].concat(),
            None => line.to_vec(),
        })
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn removing_the_block_gives_the_script_back() {
        for script in [None, Some(""), Some("lint"), Some("lint\nexit 0\n")] {
            for hook in Hook::ALL {
                let script = script.map(str::as_bytes);
                assert_eq!(without_block(&with_block(script, hook)).as_deref(), script);
            }
        }
    }

    #[test]
    fn a_block_is_found_after_a_checkout_with_crlf() {
        let script = String::from_utf8(with_block(Some(b"exit 0\n"), Hook::CommitMsg)).unwrap();
        let checked_out = script.replace('\n', "\r\n");
        assert_eq!(without_block(checked_out.as_bytes()).unwrap(), b"exit 0\n");
    }

    #[test]
    fn a_block_stays_as_it_is_when_the_line_above_it_goes() {
        let script = with_block(Some(b"commitlint\n"), Hook::CommitMsg);
        for cut in ["commitlint\n", "commitlint\n\n"] {
            let edited = &script[cut.len()..];
            let wanted = with_block(without_block(edited).as_deref(), Hook::CommitMsg);
            assert!(is_as_good(edited, &wanted));
        }
        assert!(!is_as_good(b"commitlint\n", &script));
    }

    #[test]
    fn lfs_objects_are_uploaded_once() {
        let script = with_block(Some(b"git lfs pre-push \"$@\"\n"), Hook::PrePush);
        assert!(find(&script, UPLOAD_LFS).is_none());
    }
}
