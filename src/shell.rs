//! Commands that the user wrote, run as git runs them.

use std::path::{Path, PathBuf};
use std::process::Command;

use crate::git::program::Git;

/// Where Git for Windows keeps its shell. The first also puts git's Unix tools on `PATH`;
/// MinGit has only the second.
const WINDOWS_SHELLS: [&str; 2] = ["bin/sh.exe", "usr/bin/sh.exe"];

pub fn command(script: &str) -> Command {
    let mut command = Command::new(program());
    command.args(["-c", script]);
    command
}

/// A word as it has to be typed into a shell.
pub fn quote(word: &str) -> String {
    let is_plain = |c: char| c.is_alphanumeric() || "-_./:=@+,%".contains(c);
    if !word.is_empty() && word.chars().all(is_plain) {
        word.to_owned()
    } else {
        format!("'{}'", word.replace('\'', r"'\''"))
    }
}

fn program() -> PathBuf {
    if !cfg!(windows) {
        return "/bin/sh".into();
    }
    // The usual installation on Windows puts git on `PATH`, but not its shell.
    let exec_path = Git::default().text(["--exec-path"]).unwrap_or_default();
    shell_of_installation(Path::new(&exec_path)).unwrap_or_else(|| "sh".into())
}

/// `exec_path` is a folder such as `C:/Program Files/Git/mingw64/libexec/git-core`.
fn shell_of_installation(exec_path: &Path) -> Option<PathBuf> {
    let root = exec_path.parent()?.parent()?.parent()?;
    let shells = WINDOWS_SHELLS.map(|shell| root.join(shell));
    shells.into_iter().find(|shell| shell.is_file())
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;

    #[test]
    fn the_shell_is_found_in_gits_own_installation() {
        let root = tempfile::tempdir().unwrap();
        let exec_path = root.path().join("mingw64/libexec/git-core");
        assert_eq!(shell_of_installation(&exec_path), None);
        for name in ["usr/bin/sh.exe", "bin/sh.exe"] {
            let shell = root.path().join(name);
            fs::create_dir_all(shell.parent().unwrap()).unwrap();
            fs::write(&shell, "").unwrap();
            assert_eq!(shell_of_installation(&exec_path), Some(shell));
        }
    }
}
