//! Finds what a change does. Each detector returns every candidate that the diff bears out, and
//! leaves the choice among them to the ranking. None knows the commit's type, or writes English.

mod dependencies;
mod documents;
mod edits;
mod entries;
mod files;
mod guards;
mod imports;
mod lists;
mod members;
pub mod places;
mod remarks;
mod replacements;
mod settings;
mod statements;
mod symbols;
mod tests;
mod topics;
mod uses;

use super::facts::Facts;
use super::finding::Candidate;
use super::vocabulary::Vocabulary;

type Candidates<'a> = Vec<Candidate<'a>>;
type Detector = for<'a> fn(&Scene<'_, 'a>) -> Candidates<'a>;

/// What detectors look at.
pub struct Scene<'s, 'a> {
    pub facts: &'s Facts<'a>,
    pub vocabulary: &'s Vocabulary,
}

/// The order means nothing. The fitted weights know each detector by its name.
const DETECTORS: &[(&str, Detector)] = &[
    ("release", dependencies::release),
    ("dependencies", dependencies::changed),
    ("dropped-dependency", dependencies::dropped),
    ("first-commit", files::first_commit),
    ("formatting", files::formatted),
    ("moved-files", files::moved),
    ("modes", files::modes),
    ("new-files", files::added),
    ("deleted-files", files::deleted),
    ("touched-files", files::touched),
    ("new-symbols", symbols::added),
    ("removed-symbols", symbols::removed),
    ("moved-symbols", symbols::moved),
    ("touched-symbols", symbols::touched),
    ("topic", topics::shared_words),
    ("documented-name", topics::documented_name),
    ("flags", members::flags),
    ("fields", members::fields),
    ("signatures", members::signatures),
    ("tests", tests::changed),
    ("behaviour", tests::behaviour),
    ("changelog", remarks::changelog),
    ("comment", remarks::comments),
    ("message", remarks::messages),
    ("only-comments", remarks::only_comments),
    ("marks", remarks::marks),
    ("typo", replacements::typo),
    ("replacement", replacements::replaced),
    ("reordering", replacements::reordered),
    ("edit", edits::in_code),
    ("text-edit", edits::in_text),
    ("list-items", edits::list_items),
    ("guard", guards::added),
    ("statement", statements::simple),
    ("use", uses::gained),
    ("imports", imports::changed),
    ("sections", documents::sections),
    ("markup", documents::markup),
    ("doc-entries", documents::entries),
    ("doc-text", documents::text),
    ("settings", settings::changed),
    ("touched-settings", settings::touched),
];

/// These read single lines. In a larger change, such a line is a detail and easily misread.
const OF_LINES: &[&str] = &[
    "replacement",
    "edit",
    "text-edit",
    "list-items",
    "guard",
    "statement",
    "use",
];
const LEAST_SHARE: f32 = 0.3;

pub fn all<'a>(scene: &Scene<'_, 'a>) -> Candidates<'a> {
    let mut candidates = Vec::new();
    let is_about_versions = scene.facts.dependencies.are_all || scene.facts.release.is_some();
    for (detector, detect) in DETECTORS {
        let reads_lines = OF_LINES.contains(detector);
        if reads_lines && is_about_versions {
            continue;
        }
        let found = detect(scene)
            .into_iter()
            .filter(|candidate| !reads_lines || candidate.explains >= LEAST_SHARE);
        candidates.extend(found.map(|candidate| Candidate {
            detector,
            ..candidate
        }));
    }
    candidates
}

/// The items of one list that another lacks, each once.
fn only_in<T: Clone + Eq + std::hash::Hash>(own: &[T], other: &[T]) -> Vec<T> {
    let mut taken: std::collections::HashSet<&T> = other.iter().collect();
    own.iter()
        .filter(|item| taken.insert(item))
        .cloned()
        .collect()
}
