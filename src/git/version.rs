//! What a git program can do, by its version.

use std::fmt;
use std::process::Command;

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct GitVersion(u32, u32);

impl GitVersion {
    pub const WITH_HOOK_RUN: Self = Self(2, 36);
    pub const WITH_ATTRIBUTE_SOURCE: Self = Self(2, 40);
    pub const WITH_COMMENT_STRING: Self = Self(2, 45);
    pub const WITH_CONFIG_HOOKS: Self = Self(2, 54);

    pub fn on_path_is_at_least(wanted: Self) -> bool {
        Self::of("git").is_some_and(|version| version >= wanted)
    }

    pub fn of(program: &str) -> Option<Self> {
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
