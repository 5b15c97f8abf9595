//! Scripts of ours that someone has edited. `install` leaves such a script in place while it does its job.
//! Before one is replaced or removed, a copy goes to a folder beside the hooks folder.

use std::borrow::Cow;
use std::fs;
use std::path::Path;
use std::sync::LazyLock;

use anyhow::{Context, Result};
use regex_lite::Regex;

use super::{Hook, lfs, paths, stub};
use crate::env;

/// The lines that only earlier releases wrote. A line that leaves `hooks/` or `stub.rs` has to be added here.
const RETIRED_LINES: &str = include_str!("../../../hooks/retired-lines.txt");

/// The binary's path or a folder's name, as `stub::quote` writes it.
static QUOTED_PATH: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r#"(pith=|\.\./)('[^']*'|\\'|"\$\(printf '\\[0-7]+'\)")+"#).expect("a valid regex")
});

/// Text of ours without what differs from one machine to the next.
pub fn without_paths(text: &str) -> Cow<'_, str> {
    QUOTED_PATH.replace_all(text, "${1}''")
}

/// Whether `text` is `whole` but for missing lines. The order counts, since an `exit 0` that the user put at the top
/// is also one of our own lines.
pub fn is_part_of(text: &str, whole: &str) -> bool {
    let is_retired = |line: &str| RETIRED_LINES.lines().any(|retired| retired == line);
    let mut remaining = whole.lines().map(without_paths);
    text.lines()
        .map(without_paths)
        .filter(|line| !line.trim().is_empty() && !is_retired(line))
        .all(|line| remaining.any(|ours| ours == line))
}

/// Whether a stub or a forwarder has a line that no release wrote there.
pub fn is_edited(script: &str) -> bool {
    stub::is_ours(script)
        && !stub::longest_forms()
            .iter()
            .any(|form| is_part_of(script, form))
}

/// Whether an edited script still does all that a new one would.
pub fn does_its_job(script: &str, hook: Hook) -> bool {
    stub::runs(script, hook) && (hook != Hook::PrePush || lfs::is_called_by(script))
}

/// Says that a script stays, but not at every `npm install`.
pub fn note_kept(path: &Path, warnings: &mut Vec<String>) {
    if env::NPM_LIFECYCLE_EVENT.get().is_none() {
        warnings.push(format!(
            "{} has been edited, so it stays as it is; for a new one, run `git pith uninstall` and install again",
            path.display()
        ));
    }
}

/// Copies a script that is about to be replaced or removed. It never writes over an earlier copy.
pub fn set_aside(path: &Path, warnings: &mut Vec<String>) -> Result<()> {
    let folder = paths::with_suffix(path.parent().unwrap_or(path), ".edited");
    let first_choice = folder.join(path.file_name().unwrap_or_default());
    let mut copy = first_choice.clone();
    let mut number = 1;
    while paths::is_taken(&copy) {
        number += 1;
        copy = paths::with_suffix(&first_choice, &format!(".{number}"));
    }
    fs::create_dir_all(&folder)
        .and_then(|()| fs::copy(path, &copy))
        .with_context(|| format!("cannot copy {} to {}", path.display(), copy.display()))?;
    warnings.push(format!(
        "the lines that were added to our hook in {} no longer run; the script as it was is in {}",
        path.display(),
        copy.display()
    ));
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::setup::install::stub::Earlier;

    fn stub_for(binary: &str) -> String {
        stub::script(Hook::CommitMsg, Some(Path::new(binary)), &Earlier::None)
    }

    #[test]
    fn a_path_or_a_line_end_is_no_edit() {
        assert!(!is_edited(&stub_for("/it's ../'here/git-pith")));
        assert!(!is_edited(&stub_for("/git-pith").replace('\n', "\r\n")));
    }

    #[test]
    fn one_of_our_own_lines_in_a_new_place_is_an_edit() {
        let script = stub_for("/git-pith");
        assert!(is_edited(&script.replace("pith='", "exit 1\npith='")));
        assert!(is_edited(&script.replace("pith'\n", "pith'; lint\n")));
    }
}
