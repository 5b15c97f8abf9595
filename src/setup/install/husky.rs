//! Husky's hooks are short tracked scripts that people edit, so ours is a block at their end.

use std::fs;
use std::ops::Range;
use std::path::Path;

use anyhow::{Context, Result};

use super::stub::{
    self, BLOCK_END, HEADING, MARK, PIPE_INPUT, READ_INPUT, REPLAY_INPUT, UPLOAD_LFS,
};
use super::{Hook, lfs, script, stub_files};
use crate::files;

const OPEN: &str = "( # git-pith runs after this\n";
const CLOSE: &str = ")\n";
/// The status of the user's last command was the script's own. `sh -e` does not stop for every failure, such as
/// that of `! grep WIP "$1"` or of the first half of `a && b`.
const STOP_IF_FAILED: &str = "[ $? = 0 ] || exit 1\n";

/// Returns whether the file changed.
pub fn add(path: &Path, hook: Hook, warnings: &mut Vec<String>) -> Result<bool> {
    let present = read(path)?;
    let script = present.as_deref().map(with_unix_line_ends);
    let users_text = script.as_deref().map(UsersText::of).unwrap_or_default();
    let mut new = users_text.with_block(hook);
    if let Some(script) = script.filter(|script| is_edited(script, hook)) {
        if stub_files::does_its_job(&String::from_utf8_lossy(&script), hook) {
            stub_files::note_kept(path, warnings);
            new = script;
        } else {
            stub_files::set_aside_edited(path, warnings)?;
        }
    }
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
pub fn remove(path: &Path, hook: Hook, warnings: &mut Vec<String>) -> Result<bool> {
    let Some(present) = read(path)?.filter(|script| find(script, MARK).is_some()) else {
        return Ok(false);
    };
    let script = with_unix_line_ends(&present);
    if is_edited(&script, hook) {
        stub_files::set_aside_edited(path, warnings)?;
    }
    match UsersText::of(&script).alone() {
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
    block += BLOCK_END;
    match users_own {
        Some(script) => [before.as_bytes(), script, b"\n", block.as_bytes()].concat(),
        None => block.into(),
    }
}

/// Where our block is. It reaches to the end of the script if its last line was deleted.
fn block_in(script: &[u8]) -> Option<Range<usize>> {
    let mark = find(script, MARK)?;
    let line_break = script[..mark].iter().rposition(|byte| *byte == b'\n');
    let start = line_break.map_or(0, |at| at + 1);
    let end = find(&script[start..], BLOCK_END).map(|end| start + end + BLOCK_END.len());
    Some(start..end.unwrap_or(script.len()))
}

/// Whether someone has written inside our block.
fn is_edited(script: &[u8], hook: Hook) -> bool {
    let parts = [
        HEADING,
        CLOSE,
        STOP_IF_FAILED,
        READ_INPUT,
        UPLOAD_LFS,
        REPLAY_INPUT,
    ];
    let longest = parts.concat() + &stub::run_any_binary(hook) + BLOCK_END;
    block_in(script).is_some_and(|block| {
        !stub_files::is_part_of(&String::from_utf8_lossy(&script[block]), &longest)
    })
}

/// What is the user's in a script.
#[derive(Default)]
struct UsersText<'a> {
    /// Lines that were added above our subshell.
    above: Vec<u8>,
    /// The script as it was before our block; `None` where there was none.
    own: Option<&'a [u8]>,
    /// Lines that were added below our block.
    below: &'a [u8],
}

impl<'a> UsersText<'a> {
    fn of(script: &'a [u8]) -> Self {
        let Some(block) = block_in(script) else {
            return Self {
                own: Some(script),
                ..Self::default()
            };
        };
        let (mut above, mut own) = (Vec::new(), &script[..block.start]);
        if let Some(open) = find(own, OPEN) {
            (above, own) = (own[..open].to_vec(), &own[open + OPEN.len()..]);
        }
        if above.ends_with(PIPE_INPUT.as_bytes()) {
            above.truncate(above.len() - PIPE_INPUT.len());
            if let Some(read) = find(&above, READ_INPUT) {
                above.drain(read..read + READ_INPUT.len());
            }
        }
        Self {
            above,
            // The line break above our block is ours too.
            own: own.strip_suffix(b"\n"),
            below: &script[block.end..],
        }
    }

    fn with_block(&self, hook: Hook) -> Vec<u8> {
        [&self.above, &with_block(self.own, hook), self.below].concat()
    }

    /// `None` where the whole script was ours.
    fn alone(&self) -> Option<Vec<u8>> {
        let mut script = [&self.above, self.own.unwrap_or_default()].concat();
        if !self.below.is_empty() && !script.is_empty() && !script.ends_with(b"\n") {
            script.push(b'\n');
        }
        script.extend(self.below);
        (self.own.is_some() || !script.is_empty()).then_some(script)
    }
}

/// Under `core.autocrlf` git checks a script out with line ends that `sh` cannot run.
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

    fn without_block(script: &[u8]) -> Option<Vec<u8>> {
        UsersText::of(script).alone()
    }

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
        let script = with_unix_line_ends(checked_out.as_bytes());
        assert_eq!(without_block(&script).unwrap(), b"exit 0\n");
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
