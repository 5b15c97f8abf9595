//! How large a change is, and how much of it is new, for each class of file.

use std::collections::BTreeMap;

use super::is_statement;
use crate::change::Class;
use crate::draft::facts::{Facts, Line};
use crate::draft::features::{Key, NO_CLASS, bucket, numbers};

/// Stand-ins for a class's number: all files together, and the statements of the source.
const ALL_FILES: usize = NO_CLASS;
const STATEMENTS: usize = NO_CLASS - 1;
/// The share of the changed lines that are new is rounded to this many steps.
const GROWTH_STEPS: usize = 6;

#[derive(Default)]
struct Size {
    files: usize,
    hunks: usize,
    added: usize,
    deleted: usize,
}

pub fn of(facts: &Facts) -> Vec<Key> {
    let mut sizes: BTreeMap<usize, Size> = BTreeMap::new();
    for file in facts.files.iter().filter(|file| file.class != Class::Lock) {
        for class in [file.class as usize, ALL_FILES] {
            let size = sizes.entry(class).or_default();
            size.files += 1;
            size.hunks += file.hunks.len();
            size.added += file.added;
            size.deleted += file.deleted;
        }
    }
    let count = |lines: &[Line]| lines.iter().filter(|line| is_statement(line)).count();
    let statements = Size {
        added: count(&facts.added),
        deleted: count(&facts.deleted),
        ..Size::default()
    };
    sizes.insert(STATEMENTS, statements);
    let keys = sizes.iter().flat_map(|(class, size)| size.keys(*class));
    keys.collect()
}

impl Size {
    fn keys(&self, class: usize) -> [Key; 7] {
        let (added, deleted) = (self.added, self.deleted);
        let lines = added + deleted;
        let growth = (GROWTH_STEPS * added + lines / 2) / lines.max(1);
        // Features of two numbers get wider buckets, so that each pair is seen often enough.
        let wide_bucket = |count| bucket(count) / 2;
        let net = wide_bucket(added.abs_diff(deleted));
        [
            numbers("files of", [class, bucket(self.files)]),
            numbers("hunks", [class, bucket(self.hunks)]),
            numbers("added", [class, bucket(added)]),
            numbers("deleted", [class, bucket(deleted)]),
            numbers("growth", [class, growth]),
            numbers("net", [class, net, usize::from(added > deleted)]),
            numbers("shape", [class, wide_bucket(added), wide_bucket(deleted)]),
        ]
    }
}
