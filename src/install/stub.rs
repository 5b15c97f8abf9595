//! The shell text of a hook, from the stubs in `hooks/`.

use std::path::Path;

use super::Hook;

/// Marks a script as ours, in every format.
pub const MARK: &str = "# git-pith hook, format ";
const NO_BINARY: &str = "pith=''\n";
pub const FORWARD: &str = include_str!("../../hooks/forward");

/// Git's hooks, but for those whose mere presence changes what git does and those that run on every ref or index update.
#[rustfmt::skip]
pub const FORWARDED: &[&str] = &[
    "applypatch-msg", "pre-applypatch", "post-applypatch", "pre-commit", "pre-merge-commit", "post-commit", "pre-rebase",
    "post-checkout", "post-merge", "pre-push", "pre-receive", "update", "post-receive", "post-update", "pre-auto-gc",
    "post-rewrite", "sendemail-validate",
];

/// Sets `input`, and gives it to the command that follows.
pub const TEE_INPUT: &str = "input=$(cat)\n{ [ -z \"$input\" ] || printf '%s\\n' \"$input\"; } | ";
pub const REPLAY_INPUT: &str = "exec <<INPUT\n$input\nINPUT\n";

/// The hook that runs before ours.
pub enum Earlier {
    None,
    /// In the folder of this name, beside the hooks folder.
    SetAside(String),
    RepositorysOwn,
}

/// Without a `binary`, a hook for a tracked folder.
pub fn script(hook: Hook, binary: Option<&Path>, earlier: &Earlier) -> String {
    let script = match binary {
        Some(binary) => template(hook).replace(
            NO_BINARY,
            &format!("pith={}\n", quote(&binary.to_string_lossy())),
        ),
        None => tracked(hook),
    };
    let (start, rest) = script.split_at(script.split_inclusive('\n').take(2).map(str::len).sum());
    format!("{start}{}{rest}", run_earlier(hook, earlier))
}

fn template(hook: Hook) -> &'static str {
    match hook {
        Hook::PrepareCommitMsg => include_str!("../../hooks/prepare-commit-msg"),
        Hook::CommitMsg => include_str!("../../hooks/commit-msg"),
        Hook::PrePush => include_str!("../../hooks/pre-push"),
        Hook::PreReceive => include_str!("../../hooks/pre-receive"),
    }
}

/// It reaches colleagues who have no binary, so it names no path and only warns, once a commit.
fn tracked(hook: Hook) -> String {
    let script = include_str!("../../hooks/tracked").replace("HOOK", hook.name());
    match script.split_once(" || exit\nelse\n") {
        Some((start, _)) if hook == Hook::PrepareCommitMsg => format!("{start} || :\nfi\n"),
        _ => script,
    }
}

fn run_earlier(hook: Hook, earlier: &Earlier) -> String {
    let find = match earlier {
        Earlier::None => return String::new(),
        Earlier::SetAside(folder) => format!(
            "earlier=\"${{0%/*}}\"/../{}/{}\n",
            quote(folder),
            hook.name()
        ),
        // A repository's own stub of ours does the whole job.
        Earlier::RepositorysOwn => {
            let find: String = FORWARD.split_inclusive('\n').skip(2).take(3).collect();
            format!(
                "{find}[ -x \"$earlier\" ] && grep -q '^{MARK}' \"$earlier\" && exec \"$earlier\" \"$@\"\n"
            )
        }
    };
    let (tee, replay) = if hook.reads_input() {
        (TEE_INPUT, REPLAY_INPUT)
    } else {
        ("", "")
    };
    format!("{find}{tee}if [ -x \"$earlier\" ]; then \"$earlier\" \"$@\"; fi || exit\n{replay}")
}

fn quote(text: &str) -> String {
    format!("'{}'", text.replace('\'', r"'\''"))
}

pub fn is_in_file(path: &Path) -> bool {
    std::fs::read(path).is_ok_and(|script| {
        script
            .split(|byte| *byte == b'\n')
            .nth(1)
            .is_some_and(|line| line.starts_with(MARK.as_bytes()))
    })
}

/// Whether a script is a stub of ours for this hook.
pub fn runs(script: &str, hook: Hook) -> bool {
    script.lines().any(|line| line.starts_with(MARK))
        && script.contains(&format!("hook {} ", hook.name()))
}

/// The path that a stub was installed with.
pub fn binary_of(script: &str) -> Option<String> {
    let quoted = script
        .lines()
        .find_map(|line| line.strip_prefix("pith='")?.strip_suffix('\''))?;
    Some(quoted.replace(r"'\''", "'")).filter(|path| !path.is_empty())
}
