//! Husky's hooks are short tracked scripts that people edit, so ours is a block at their end.

use super::Hook;
use super::stub::{self, Earlier, MARK, REPLAY_INPUT, TEE_INPUT};

const END: &str = "# end of the git-pith hook\n";
const OPEN: &str = "( # git-pith runs after this\n";
const CLOSE: &str = ")\n";

/// `script` is the file as it is, if there is one.
pub fn with_ours(script: &Option<Vec<u8>>, hook: Hook) -> Vec<u8> {
    let stub = stub::script(hook, None, &Earlier::None);
    let (mark, body) = stub
        .trim_start_matches("#!/bin/sh\n")
        .split_once('\n')
        .unwrap_or_default();
    let Some(original) = script.as_deref().and_then(without_ours) else {
        return format!("{mark}\n{body}{END}").into();
    };
    let text = String::from_utf8_lossy(&original);
    let commands = || {
        text.lines()
            .filter(|line| !line.trim_start().starts_with('#'))
            .flat_map(str::split_whitespace)
    };
    // In a subshell, a script can neither end ours early nor use up its input.
    let (open, close) = match commands().next() {
        Some(_) if hook.reads_input() => (
            format!("{TEE_INPUT}{OPEN}"),
            format!("{CLOSE}{REPLAY_INPUT}"),
        ),
        _ if commands().any(|word| matches!(word.trim_end_matches(';'), "exit" | "exec")) => {
            (OPEN.into(), CLOSE.into())
        }
        _ => Default::default(),
    };
    [
        open.as_bytes(),
        &original,
        format!("\n{mark}\n{close}{body}{END}").as_bytes(),
    ]
    .concat()
}

/// The script as it was before ours; `None` where there was none.
pub fn without_ours(script: &[u8]) -> Option<Vec<u8>> {
    let find = |part: &str| memchr::memmem::find(script, part.as_bytes());
    let (Some(start), Some(end)) = (find(MARK), find(END.trim_end())) else {
        return Some(script.to_vec());
    };
    let own_start = find(OPEN).map_or(0, |open| open + OPEN.len());
    let after = script.get(end + END.len()..).unwrap_or_default();
    // The line break above our block is ours too, unless lines were added below it.
    let before = script
        .get(own_start..start.saturating_sub(usize::from(after.is_empty())))
        .unwrap_or_default();
    (start > 0 || !after.is_empty()).then(|| [before, after].concat())
}
