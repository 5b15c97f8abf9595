//! Finds a chore that the team does again and again, such as `update generated files`.
//!
//! An earlier subject is usually false of a new change. It is used only where it claims nothing but
//! upkeep, and most of the last commits to the very same files had it.

use crate::draft::change::Class;
use crate::draft::classify::features;
use crate::draft::describe::{Scene, Wordings};
use crate::draft::english::lower_first_word;
use crate::draft::history::Commit;
use crate::draft::text::words;
use crate::draft::vocabulary::{Vocabulary, is_in_sorted, roots};
use crate::message::wording;

/// So many of the last commits to the same files are asked.
const ASKED_COMMITS: usize = 6;
const MIN_USES: usize = 2;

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

pub fn repeated(scene: &Scene) -> Wordings {
    let facts = scene.facts;
    if facts
        .main()
        .is_some_and(|file| file.class == Class::Src && !file.generated)
    {
        return Vec::new();
    }
    let [paths, ..] = features::without_patch(&features::touches(&facts.change.files), "");
    let asked = scene
        .evidence
        .history
        .with_paths(&paths)
        .take(ASKED_COMMITS);
    let earlier: Vec<&str> = asked.map(without_number).collect();
    let is_habit = |text: &&&str| {
        let uses = earlier
            .iter()
            .filter(|other| other.eq_ignore_ascii_case(text))
            .count();
        uses >= MIN_USES && 2 * uses >= earlier.len()
    };
    let Some(text) = earlier.iter().find(is_habit) else {
        return Vec::new();
    };
    let vocabulary = Vocabulary::of(facts);
    let is_shown = |word: &str| {
        if is_in_sorted(DEPENDENCIES, word) {
            return facts.dependencies.are_all;
        }
        roots(word).iter().all(|root| vocabulary.has(root))
    };
    if is_upkeep(text, is_shown) {
        vec![lower_first_word(text)]
    } else {
        Vec::new()
    }
}

/// A commit's description without the pull request's number that a forge adds.
fn without_number(commit: &Commit) -> &str {
    wording::without_request_number(commit.description())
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
