//! Where a change holds the name of a scope: in its paths, its lines or the author's words.

use std::collections::{HashMap, HashSet};

use crate::change::{Class, File, path};
use crate::draft::Study;
use crate::draft::features::{Key, key};
use crate::draft::text::{distinct, words};

/// Only the paths of this many files are searched, and the first lines of fewer still.
const MAX_PATHS: usize = 200;
const MAX_FILES_READ: usize = 10;
const MAX_ADDED_LINES: usize = 100;
const MAX_DELETED_LINES: usize = 50;

/// A name without its case and punctuation.
pub fn squeeze(name: &str) -> Key {
    key(
        "",
        &name
            .chars()
            .filter(|character| character.is_alphanumeric())
            .collect::<String>(),
    )
}

/// The names that a change's paths and text hold.
pub struct Names {
    /// Each name's share of the changed lines.
    shares: HashMap<Key, f32>,
    /// In the path of the most telling file.
    pub main: Vec<Key>,
    /// On the changed lines.
    pub written: HashSet<Key>,
    /// In the author's own words, or in the branch's name.
    pub said: HashSet<Key>,
}

impl Names {
    pub fn of(study: &Study) -> Self {
        let (facts, evidence) = (&study.facts, study.evidence);
        let said = evidence
            .words
            .into_iter()
            .chain(evidence.intent.branch.as_deref());
        let files = || {
            facts
                .files
                .iter()
                .take(MAX_PATHS)
                .filter(|file| file.class != Class::Lock || facts.files.len() == 1)
        };
        let total: usize = files().map(|file| file.churn() + 1).sum();
        let mut shares = HashMap::new();
        for file in files() {
            for name in names(file) {
                *shares.entry(name).or_default() += (file.churn() + 1) as f32 / total as f32;
            }
        }
        let lines = files().take(MAX_FILES_READ).flat_map(|file| {
            file.added_lines()
                .take(MAX_ADDED_LINES)
                .chain(file.deleted_lines().take(MAX_DELETED_LINES))
        });
        let written = lines.flat_map(words).map(|word| key("", word)).collect();
        Self {
            shares,
            main: facts.main().map(names).unwrap_or_default(),
            written,
            said: said.flat_map(words).map(|word| key("", word)).collect(),
        }
    }

    /// The share of the changed lines that lie under a path with the scope in it. A scope such as
    /// `services/s3` needs both of its parts there.
    pub fn share(&self, scope: &str) -> f32 {
        let of_name = |name: &str| self.shares.get(&squeeze(name)).copied().unwrap_or(0.0);
        let of_parts = scope.split('/').map(of_name).fold(1.0, f32::min);
        of_name(scope).max(of_parts)
    }
}

fn names(file: &File) -> Vec<Key> {
    let name = file
        .name()
        .rsplit_once('.')
        .map_or(file.name(), |(name, _)| name);
    let whole = path::folders(&file.path).chain([name]);
    let parts = whole.flat_map(|name| name.split(['.', '_', '-']).chain([name]));
    distinct(
        parts
            .filter(|part| part.contains(char::is_alphanumeric))
            .map(squeeze),
    )
}
