//! Finds a chore that the team does again and again, such as `update generated files`.
//!
//! An earlier subject is usually false of a new change. It is used only where it claims nothing but
//! upkeep, and most of the last commits to the very same files had it.

use super::facts::Facts;
use super::features::Group;
use super::finding::{Candidate, Finding, Sentence, SentenceKind};
use super::history::{Commit, History};
use super::text::words;
use super::vocabulary::{Source, Vocabulary, is_in_sorted, roots};
use crate::change::Class;

/// So many of the last commits to the same files are asked.
const ASKED_COMMITS: usize = 6;
const MIN_USES: usize = 2;
const MAX_NAMED_DEPENDENCIES: usize = 2;

#[rustfmt::skip]
const UPKEEP_VERBS: &[&str] = &[
    "auto-generate", "auto-update", "bump", "generate", "refresh", "regenerate", "sync", "update",
    "upgrade",
];
/// Words that say what files are for, and so hold for every change to the same files.
#[rustfmt::skip]
const ROLES: &[&str] = &[
    "assets", "docs", "documentation", "files", "fixtures", "generated", "lockfile", "schema",
    "snapshots", "translations",
];
const DEPENDENCIES: &[&str] = &["dependencies", "deps"];

/// `paths` are the features of the change's paths.
pub fn find<'a>(
    history: &History,
    paths: &Group,
    facts: &Facts,
    vocabulary: &Vocabulary,
) -> Option<Candidate<'a>> {
    let is_written_code = facts
        .main()
        .is_some_and(|file| file.class == Class::Src && !file.generated);
    // `bump serde to 1.0.200` and `fix typo` say more than the usual words do.
    let says_more =
        facts.is_typo() || (1..=MAX_NAMED_DEPENDENCIES).contains(&facts.dependencies.changed.len());
    if is_written_code || says_more {
        return None;
    }
    let asked = history.with_paths(paths).take(ASKED_COMMITS);
    let earlier: Vec<&str> = asked.map(without_number).collect();
    let uses = |text: &str| {
        earlier
            .iter()
            .filter(|other| other.eq_ignore_ascii_case(text))
            .count()
    };
    let is_habit = |text: &&&str| uses(text) >= MIN_USES && 2 * uses(text) >= earlier.len();
    let text = earlier.iter().find(is_habit)?;
    let is_shown = |word: &str| {
        if is_in_sorted(DEPENDENCIES, word) {
            return facts.dependencies.are_all;
        }
        let mut own = roots(word).into_iter();
        own.all(|root| vocabulary.has(root, Source::Path) || vocabulary.is_written(root))
    };
    if !is_upkeep(text, is_shown) {
        return None;
    }
    let finding = Finding::Stated(Sentence::new(SentenceKind::Routine, *text));
    let share = uses(text) as f32 / earlier.len() as f32;
    Some(Candidate {
        detector: "routine",
        ..finding
            .explaining(share, facts.main_class())
            .with_sign("uses", (uses(text) as f32).ln())
    })
}

/// A commit's description without the pull request's number that a forge adds.
fn without_number(commit: &Commit) -> &str {
    let description = commit.description();
    description
        .rsplit_once(" (#")
        .map_or(description, |(text, _)| text)
}

/// Whether a description only says that something was brought up to date, which this change shows too.
fn is_upkeep(description: &str, is_shown: impl Fn(&str) -> bool) -> bool {
    let Some((verb, object)) = description.split_once(' ') else {
        return false;
    };
    is_in_sorted(UPKEEP_VERBS, verb)
        && !object.contains(char::is_numeric)
        && words(object).all(|word| is_in_sorted(ROLES, word) || is_shown(word))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_lists_are_sorted() {
        assert!(UPKEEP_VERBS.is_sorted() && ROLES.is_sorted());
    }

    #[test]
    fn upkeep_names_a_role_or_what_the_change_shows() {
        let is_shown = |word: &str| word == "sponsors";
        assert!(is_upkeep("Update generated files", is_shown));
        assert!(is_upkeep("update sponsors", is_shown));
        assert!(!is_upkeep("update serde", is_shown));
        assert!(!is_upkeep("update sponsors for 2025", is_shown));
        assert!(!is_upkeep("remove sponsors", is_shown));
    }
}
