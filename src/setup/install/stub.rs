//! The shell text of a hook, put together from the parts in `hooks/`.

use std::ffi::OsStr;
use std::path::Path;

use super::{Hook, paths, stub_files};

/// Marks a script as ours, in every format.
pub const MARK: &str = "# git-pith hook, format ";
pub const HEADING: &str = "# git-pith hook, format 2. `git pith uninstall` removes it.\n";
/// Ends a block of ours in a script that is otherwise the user's.
pub const BLOCK_END: &str = "# end of the git-pith hook\n";
const SHEBANG: &str = "#!/bin/sh\n";

pub const UPLOAD_LFS: &str = include_str!("../../../hooks/upload-lfs.sh");
const FIND_REPOSITORYS_OWN: &str = include_str!("../../../hooks/find-repositorys-own.sh");

// Git gives a push hook its input once, and several commands need it.
pub const READ_INPUT: &str = "input=$(cat)\n";
pub const PIPE_INPUT: &str = "{ [ -z \"$input\" ] || printf '%s\\n' \"$input\"; } | ";
pub const REPLAY_INPUT: &str = "exec <<INPUT\n$input\nINPUT\n";

/// All worktrees share one stub, and the one that last ran `npm install` may have been removed.
const FIND_IN_THIS_WORKTREE: &str = "\n[ -x \"$pith\" ] || for pith in node_modules/git-pith/../git-pith-*/bin/git-pith*; do :; done";

/// A path of each kind that a hook treats in its own way.
pub const SAMPLE_BINARIES: [&str; 2] = ["/git-pith", "/node_modules/git-pith-any/bin/git-pith"];

const RUN_EARLIER: &str = "if [ -x \"$earlier\" ]; then \"$earlier\" \"$@\"; fi || exit\n";

/// The hooks that a shared folder passes on to each repository's own.
pub const FORWARDED: &[&str] = &[
    "applypatch-msg",
    "pre-applypatch",
    "post-applypatch",
    "pre-commit",
    "pre-merge-commit",
    "post-commit",
    "pre-rebase",
    "post-checkout",
    "post-merge",
    "pre-push",
    "pre-receive",
    "update",
    "post-receive",
    "post-update",
    "pre-auto-gc",
    "post-rewrite",
    "sendemail-validate",
];

/// Its mere presence would turn off git's own way to update a checked-out branch, in every repository.
pub const NEVER_FORWARDED: &str = "push-to-checkout";

/// These get a forwarder only once a repository is seen to have one. Few do, and the first two would slow down
/// every update of a ref or of the index.
pub const FORWARDED_ON_DEMAND: &[&str] = &[
    "reference-transaction",
    "post-index-change",
    "proc-receive",
    "p4-changelist",
    "p4-prepare-changelist",
    "p4-post-changelist",
    "p4-pre-submit",
];

/// Git LFS uses these to keep files that can be locked read-only.
const LFS_LOCKING_HOOKS: &[&str] = &["post-checkout", "post-commit", "post-merge"];

/// The hook that runs before ours.
pub enum Earlier<'a> {
    None,
    /// It was moved from the first of these folders to the second.
    SetAside {
        hooks: &'a Path,
        kept: &'a Path,
    },
    RepositorysOwn,
}

/// A whole hook. Without a `binary` it names no path, so that colleagues can share it.
pub fn script(hook: Hook, binary: Option<&Path>, earlier: &Earlier) -> String {
    let ours = match binary {
        Some(binary) => run_binary(hook, binary),
        None => run_any_binary(hook),
    };
    format!("{SHEBANG}{HEADING}{}{ours}", before_ours(hook, earlier))
}

/// A hook that only runs the repository's own hook of that name.
pub fn forwarder(name: &str) -> String {
    let body = if name == Hook::PrePush.name() {
        [READ_INPUT, PIPE_INPUT, RUN_EARLIER, UPLOAD_LFS].concat()
    } else if LFS_LOCKING_HOOKS.contains(&name) {
        include_str!("../../../hooks/forward-to-lfs.sh").to_owned()
    } else {
        include_str!("../../../hooks/forward.sh").to_owned()
    };
    format!("{SHEBANG}{HEADING}{FIND_REPOSITORYS_OWN}{body}")
}

/// Each stub and forwarder with all of its optional parts.
pub fn longest_forms() -> Vec<String> {
    let [plain, from_npm] = SAMPLE_BINARIES.map(Path::new);
    let any = Path::new("any");
    let set_aside = Earlier::SetAside {
        hooks: any,
        kept: any,
    };
    let mut forms: Vec<String> = FORWARDED.iter().map(|name| forwarder(name)).collect();
    for hook in Hook::ALL {
        for binary in [None, Some(plain), Some(from_npm)] {
            forms.push(script(hook, binary, &set_aside));
            forms.push(script(hook, binary, &Earlier::RepositorysOwn));
        }
    }
    forms
}

fn before_ours(hook: Hook, earlier: &Earlier) -> String {
    let find_earlier = match earlier {
        Earlier::None => String::new(),
        Earlier::RepositorysOwn => FIND_REPOSITORYS_OWN.to_owned(),
        Earlier::SetAside { hooks, kept } => include_str!("../../../hooks/find-set-aside.sh")
            .replace("@HOOK@", hook.name())
            .replace("@HOOKS@", &quote(hooks.file_name().unwrap_or_default()))
            .replace("@KEPT@", &quote(kept.file_name().unwrap_or_default())),
    };
    let has_earlier = !find_earlier.is_empty();
    let uploads = hook == Hook::PrePush;
    let keeps_input = hook.reads_input() && (has_earlier || uploads);
    let stop_if_ours = format!("[ -x \"$earlier\" ] && grep -q '^{MARK}' \"$earlier\" && exit 0\n");
    let parts = [
        (has_earlier, find_earlier.as_str()),
        (keeps_input, READ_INPUT),
        (keeps_input && has_earlier, PIPE_INPUT),
        (has_earlier, RUN_EARLIER),
        (uploads, UPLOAD_LFS),
        (matches!(earlier, Earlier::RepositorysOwn), &stop_if_ours),
        (keeps_input, REPLAY_INPUT),
    ];
    parts
        .into_iter()
        .filter(|(is_needed, _)| *is_needed)
        .map(|(_, text)| text)
        .collect()
}

fn run_binary(hook: Hook, binary: &Path) -> String {
    let template = match hook {
        Hook::PrepareCommitMsg => include_str!("../../../hooks/prepare-commit-msg.sh"),
        _ => include_str!("../../../hooks/check.sh"),
    };
    let mut find_binary = quote_path(binary);
    if paths::is_from_npm(binary) {
        find_binary += FIND_IN_THIS_WORKTREE;
    }
    template
        .replace("@HOOK@", hook.name())
        .replace(
            "@MISSING@",
            &if_missing(hook, binary, "remove $0").join("\n"),
        )
        .replace("@BINARY@", &find_binary)
}

/// Looks for a binary wherever this user may have one, and warns once a commit if there is none.
pub fn run_any_binary(hook: Hook) -> String {
    let (on_failure, otherwise) = match hook {
        Hook::PrepareCommitMsg => (":", ""),
        _ => ("exit", include_str!("../../../hooks/tracked-missing.sh")),
    };
    include_str!("../../../hooks/tracked.sh")
        .replace("@HOOK@", hook.name())
        .replace("@ON_FAILURE@", on_failure)
        .replace("@OTHERWISE@", otherwise)
}

/// The commands that a hook runs when the binary is gone. `removal` says how to be rid of the hook.
pub fn if_missing(hook: Hook, binary: &Path, removal: &str) -> Vec<String> {
    let say = |text: &str| format!("echo \"{text}\" >&2");
    let missing =
        format!("git-pith is missing: install it and run 'git pith install', or {removal}");
    let skip = "[ \"${PITH_SKIP:-}\" = 1 ] && exit 0".to_owned();
    let (pass, refuse) = ("exit 0".to_owned(), "exit 1".to_owned());
    match hook {
        Hook::PrepareCommitMsg => vec![pass],
        Hook::PreReceive => vec![
            say(&format!(
                "git-pith is missing on the server: install it and run 'git pith install --pre-receive', or {removal}"
            )),
            refuse,
        ],
        // People delete node_modules all the time, and that must not stop their work.
        _ if paths::is_from_npm(binary) => vec![
            say(
                "warning: git-pith is not installed, so the message was not checked; run 'npm install'",
            ),
            pass,
        ],
        Hook::PrePush => vec![skip, say(&missing), refuse],
        Hook::CommitMsg => vec![
            skip,
            "cp \"$1\" \"$1.saved\" 2>/dev/null".to_owned(),
            say(&format!("{missing} (your message is in $1.saved)")),
            refuse,
        ],
    }
}

pub fn quote_path(path: &Path) -> String {
    quote(&paths::for_shell(path))
}

/// One word for `sh`. Bytes that are not UTF-8 are spelled out, so that the script stays text.
fn quote(word: &OsStr) -> String {
    let mut quoted = String::new();
    for chunk in word.as_encoded_bytes().utf8_chunks() {
        quoted += &format!("'{}'", chunk.valid().replace('\'', r"'\''"));
        for byte in chunk.invalid() {
            quoted += &format!("\"$(printf '\\{byte:03o}')\"");
        }
    }
    quoted
}

/// Whether we wrote a script as a whole, as a stub or a forwarder. It may have been edited since.
pub fn is_ours(script: &str) -> bool {
    script.lines().any(|line| line.starts_with(MARK)) && !script.contains(BLOCK_END.trim_end())
}

/// Whether a script holds a stub or a block of ours for this hook.
pub fn runs(script: &str, hook: Hook) -> bool {
    script.lines().any(|line| line.starts_with(MARK))
        && script.contains(&format!("hook {} ", hook.name()))
}

/// Whether a script of ours is of the kind that is committed and shared.
pub fn is_tracked(script: &str) -> bool {
    script.contains("git config pith.binary")
}

/// An edited stub with the binary's present path, and with line ends that `sh` can run.
pub fn with_binary(script: &str, binary: &Path) -> String {
    let renew = |line| match stub_files::without_paths(line).as_ref() {
        "pith=''" => format!("pith={}\n", quote_path(binary)),
        _ => format!("{line}\n"),
    };
    script.lines().map(renew).collect()
}

/// The path that a stub was installed with, if it is plain text.
pub fn binary_of(script: &str) -> Option<String> {
    let quoted = script
        .lines()
        .find_map(|line| line.strip_prefix("pith='")?.strip_suffix('\''))?;
    if quoted.is_empty() || quoted.contains("$(printf") {
        return None;
    }
    Some(quoted.replace(r"'\''", "'"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_stub_gives_back_its_binary() {
        let script = script(
            Hook::CommitMsg,
            Some(Path::new("/it's/git-pith")),
            &Earlier::None,
        );
        assert_eq!(binary_of(&script).as_deref(), Some("/it's/git-pith"));
    }

    #[test]
    fn a_stub_runs_only_its_own_hook() {
        let script = script(Hook::PrepareCommitMsg, None, &Earlier::None);
        assert!(is_ours(&script) && is_tracked(&script));
        assert!(runs(&script, Hook::PrepareCommitMsg));
        assert!(!runs(&script, Hook::CommitMsg));
    }

    #[test]
    fn a_forwarder_is_ours_but_checks_nothing() {
        let script = forwarder("pre-push");
        assert!(is_ours(&script) && script.contains(UPLOAD_LFS));
        assert!(!runs(&script, Hook::PrePush));
    }

    #[test]
    fn a_binary_from_npm_may_be_missing() {
        let binary = Path::new("/app/node_modules/git-pith-linux-x64/bin/git-pith");
        assert_eq!(
            if_missing(Hook::CommitMsg, binary, "").last().unwrap(),
            "exit 0"
        );
        assert_eq!(
            if_missing(Hook::PreReceive, binary, "").last().unwrap(),
            "exit 1"
        );
    }
}
