//! What a git program can do with hooks, by its version.

use std::fmt;
use std::process::Command;

/// The git that a program finds when it was not started from a shell.
const SYSTEM_GIT: &str = "/usr/bin/git";

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct GitVersion(u32, u32);

impl GitVersion {
    pub const WITH_HOOK_RUN: Self = Self(2, 36);
    pub const WITH_CONFIG_HOOKS: Self = Self(2, 54);

    pub fn on_path_is_at_least(wanted: Self) -> bool {
        Self::of("git").is_some_and(|version| version >= wanted)
    }

    fn of(program: &str) -> Option<Self> {
        let output = Command::new(program).arg("version").output().ok()?;
        Self::parse(&String::from_utf8_lossy(&output.stdout))
    }

    fn parse(output: &str) -> Option<Self> {
        let mut numbers = output
            .strip_prefix("git version ")?
            .split('.')
            .map(str::parse);
        Some(Self(numbers.next()?.ok()?, numbers.next()?.ok()?))
    }
}

impl fmt::Display for GitVersion {
    fn fmt(&self, formatter: &mut fmt::Formatter) -> fmt::Result {
        write!(formatter, "{}.{}", self.0, self.1)
    }
}

/// Says so if this machine has a second git that would skip hooks in git's config.
pub fn older_system_git() -> Option<String> {
    let version = GitVersion::of(SYSTEM_GIT)?;
    (version < GitVersion::WITH_CONFIG_HOOKS).then(|| {
        format!(
            "{SYSTEM_GIT} is version {version}, which skips hooks in git's config; if your editor or GUI uses that git, run `git pith install` in each repository"
        )
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn vendors_versions_are_read() {
        let parse = GitVersion::parse;
        assert_eq!(
            parse("git version 2.39.5 (Apple Git-154)\n"),
            Some(GitVersion(2, 39))
        );
        assert_eq!(
            parse("git version 2.54.0.windows.1\n"),
            Some(GitVersion(2, 54))
        );
        assert!(parse("git version 3.0.0\n").unwrap() > GitVersion::WITH_CONFIG_HOOKS);
    }
}
