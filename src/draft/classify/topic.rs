//! The sorts of change whose type follows from a fixed rule, unless the team has a habit of its own.

use crate::draft::change::Class;
use crate::draft::facts::Facts;
use crate::draft::history::{Commit, History};
use crate::draft::text::{versions, words};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Topic {
    Tests,
    Docs,
    Ci,
    Formatting,
    Dependencies,
    Release,
}

/// How many earlier commits of a topic are asked for the team's habit.
const TOPIC_COMMITS: usize = 30;

/// All that a subject may say beside the version, if it only announces a release.
#[rustfmt::skip]
const RELEASE_WORDS: &[&str] = &[
    "release", "releases", "prepare", "prep", "bump", "version", "versions", "publish", "for",
    "to", "from", "the", "new", "update", "changelog",
];

impl Topic {
    pub fn of(facts: &Facts) -> Option<Self> {
        let is_source = facts.main().is_some_and(|file| file.class == Class::Src);
        match facts.only {
            _ if facts.release.is_some_and(|release| release.old.is_some()) => Some(Self::Release),
            _ if is_source && facts.is_formatting() => Some(Self::Formatting),
            Some(Class::Test) => Some(Self::Tests),
            Some(Class::Doc) => Some(Self::Docs),
            Some(Class::Ci) => Some(Self::Ci),
            _ if facts.is_formatting() => Some(Self::Formatting),
            _ if facts.dependencies.are_all => Some(Self::Dependencies),
            _ => None,
        }
    }

    pub fn usual_type(self) -> &'static str {
        match self {
            Self::Tests => "test",
            Self::Docs => "docs",
            Self::Ci => "ci",
            Self::Formatting => "style",
            Self::Dependencies | Self::Release => "chore",
        }
    }

    /// The newest commits that were about it.
    pub fn commits(self, history: &History) -> impl Iterator<Item = &Commit> {
        let commits = history.commits().iter();
        commits
            .filter(move |commit| self.covers(commit))
            .take(TOPIC_COMMITS)
    }

    /// Whether an earlier commit was of this sort, as far as its paths and subject tell.
    pub fn covers(self, commit: &Commit) -> bool {
        let says = |wanted: &[&str]| {
            words(&commit.subject).any(|word| wanted.contains(&word.to_ascii_lowercase().as_str()))
        };
        match self {
            Self::Tests => commit.only == Some(Class::Test),
            Self::Docs => matches!(commit.only, Some(Class::Doc | Class::Changelog)),
            Self::Ci => commit.only == Some(Class::Ci),
            Self::Formatting => {
                !["fix", "feat", "revert", "docs"].contains(&commit.commit_type.as_str())
                    && says(&[
                        "fmt",
                        "rustfmt",
                        "gofmt",
                        "prettier",
                        "formatting",
                        "reformat",
                        "whitespace",
                    ])
            }
            Self::Dependencies => {
                matches!(commit.only, Some(Class::Deps | Class::Lock)) && !announces_release(commit)
            }
            Self::Release => announces_release(commit),
        }
    }
}

pub fn announces_release(commit: &Commit) -> bool {
    let description = commit.description();
    let is_plain = |word: &str| {
        !word.contains(char::is_alphabetic)
            || versions(word).next().is_some()
            || RELEASE_WORDS.contains(&word.to_ascii_lowercase().as_str())
    };
    let is_of_dependency = commit.scope.starts_with("deps")
        || (description.contains('@') && description.contains(" to "));
    !is_of_dependency
        && description.contains('.')
        && versions(description).next().is_some()
        && description.split(' ').all(is_plain)
}
