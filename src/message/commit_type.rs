//! The standard commit types, and all that we know of each. A team's own types are plain text.

/// The order is that of the columns of the shipped type model, so it does not change.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum CommitType {
    Feat,
    Fix,
    Chore,
    Docs,
    Refactor,
    Test,
    Ci,
    Build,
    Style,
    Perf,
    Revert,
}

/// The type of `task: complete ID`. It is allowed by default, and never guessed.
pub const TASK_TYPE: &str = "task";

struct Row {
    name: &'static str,
    /// A few words for someone who has to choose; empty where the name says it all.
    summary: &'static str,
    gitmoji: &'static str,
    /// Other spellings, which a correction may replace with the name.
    synonyms: &'static [&'static str],
    /// Types of a team's own that mean about the same.
    related: &'static [&'static str],
    /// What to use where a policy does not allow this type.
    substitute: CommitType,
}

const TABLE: [Row; CommitType::ALL.len()] = [
    Row {
        name: "feat",
        summary: "new behaviour",
        gitmoji: "✨",
        synonyms: &["feature", "features"],
        related: &[
            "add",
            "added",
            "new",
            "enhancement",
            "enh",
            "improvement",
            "minor",
        ],
        substitute: CommitType::Chore,
    },
    Row {
        name: "fix",
        summary: "fixes a bug",
        gitmoji: "🐛",
        synonyms: &["bugfix", "bug", "hotfix", "fixes", "fixed"],
        related: &["patch", "security", "sec"],
        substitute: CommitType::Chore,
    },
    Row {
        name: "chore",
        summary: "upkeep",
        gitmoji: "🔧",
        synonyms: &[],
        related: &[
            "chores",
            "maint",
            "maintenance",
            "misc",
            "other",
            "housekeeping",
            "internal",
            "meta",
            "release",
            "bump",
            "config",
        ],
        substitute: CommitType::Build,
    },
    Row {
        name: "docs",
        summary: "",
        gitmoji: "📝",
        synonyms: &["doc", "documentation"],
        related: &[],
        substitute: CommitType::Chore,
    },
    Row {
        name: "refactor",
        summary: "same behaviour",
        gitmoji: "♻️",
        synonyms: &["refactoring", "refactored", "refact"],
        related: &["ref", "cleanup", "change", "changed", "remove", "removed"],
        substitute: CommitType::Chore,
    },
    Row {
        name: "test",
        summary: "",
        gitmoji: "✅",
        synonyms: &["tests", "testing"],
        related: &["tst"],
        substitute: CommitType::Chore,
    },
    Row {
        name: "ci",
        summary: "",
        gitmoji: "👷",
        synonyms: &[],
        related: &["cicd", "cd", "pipeline", "workflow", "ops", "infra"],
        substitute: CommitType::Build,
    },
    Row {
        name: "build",
        summary: "packaging",
        gitmoji: "📦️",
        synonyms: &[],
        related: &["deps", "dep", "dependencies", "bld", "tooling"],
        substitute: CommitType::Chore,
    },
    Row {
        name: "style",
        summary: "formatting only",
        gitmoji: "🎨",
        synonyms: &["format", "formatting", "fmt"],
        related: &["lint", "cs", "sty"],
        substitute: CommitType::Refactor,
    },
    Row {
        name: "perf",
        summary: "faster",
        gitmoji: "⚡️",
        synonyms: &["performance"],
        related: &["optimize"],
        substitute: CommitType::Refactor,
    },
    Row {
        name: "revert",
        summary: "",
        gitmoji: "⏪️",
        synonyms: &[],
        related: &["rollback"],
        substitute: CommitType::Fix,
    },
];

impl CommitType {
    pub const ALL: [Self; 11] = [
        Self::Feat,
        Self::Fix,
        Self::Chore,
        Self::Docs,
        Self::Refactor,
        Self::Test,
        Self::Ci,
        Self::Build,
        Self::Style,
        Self::Perf,
        Self::Revert,
    ];

    /// The name of each of `ALL`.
    pub const NAMES: [&str; Self::ALL.len()] = {
        let mut names = [""; Self::ALL.len()];
        let mut index = 0;
        while index < names.len() {
            names[index] = TABLE[index].name;
            index += 1;
        }
        names
    };

    /// The type with exactly this name.
    pub fn named(name: &str) -> Option<Self> {
        Self::ALL
            .into_iter()
            .find(|commit_type| commit_type.name() == name)
    }

    /// The type of which a word is a spelling, in any letter case: `Bugfix` gives `fix`.
    pub fn spelled(word: &str) -> Option<Self> {
        Self::ALL.into_iter().find(|commit_type| {
            commit_type.name().eq_ignore_ascii_case(word)
                || is_among(word, commit_type.row().synonyms)
        })
    }

    /// The type that a word means, more loosely: `deps` gives `build`.
    pub fn meant_by(word: &str) -> Option<Self> {
        Self::spelled(word).or_else(|| {
            Self::ALL
                .into_iter()
                .find(|commit_type| is_among(word, commit_type.row().related))
        })
    }

    pub const fn name(self) -> &'static str {
        self.row().name
    }

    pub fn summary(self) -> Option<&'static str> {
        Some(self.row().summary).filter(|summary| !summary.is_empty())
    }

    /// Whether the type says which kind of file was changed, and not why.
    pub fn names_files(self) -> bool {
        matches!(self, Self::Docs | Self::Test | Self::Ci)
    }

    pub fn gitmoji(self) -> &'static str {
        self.row().gitmoji
    }

    pub fn substitute(self) -> Self {
        self.row().substitute
    }

    const fn row(self) -> &'static Row {
        &TABLE[self as usize]
    }
}

fn is_among(word: &str, names: &[&str]) -> bool {
    names.iter().any(|name| name.eq_ignore_ascii_case(word))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_type_has_its_own_row() {
        for commit_type in CommitType::ALL {
            assert_eq!(
                commit_type.name(),
                format!("{commit_type:?}").to_lowercase()
            );
        }
    }

    #[test]
    fn a_related_name_is_not_a_spelling() {
        assert_eq!(CommitType::spelled("Bugfix"), Some(CommitType::Fix));
        assert_eq!(CommitType::spelled("deps"), None);
        assert_eq!(CommitType::meant_by("deps"), Some(CommitType::Build));
    }
}
