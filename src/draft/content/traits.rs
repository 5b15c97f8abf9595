//! What kind of change it is: its symbols, its tests, and what the detectors found.

use std::collections::HashSet;

use super::{is_source, is_statement};
use crate::change::Class;
use crate::draft::facts::{Facts, Line};
use crate::draft::features::{Key, NO_CLASS, bucket, key, numbers, set, with};
use crate::draft::finding::{Candidate, Finding, SentenceKind};
use crate::draft::text::words;

/// The share of the new lines that only moved is rounded down to this many steps.
const MOVED_STEPS: usize = 5;
/// Beside that share, this many buckets of the change's size count as one.
const MOVED_SIZE_BUCKETS: usize = 3;
/// The share of a change that a finding explains is told in this many steps.
const EXPLAINS_STEPS: u8 = 3;

pub fn of(facts: &Facts) -> Vec<Key> {
    let main = facts.main().map_or(NO_CLASS, |file| file.class as usize);
    let only = facts.only.map_or(NO_CLASS, |class| class as usize);
    let new_symbols = || facts.new_symbols.iter().map(|found| found.symbol);
    let exported = new_symbols().filter(|symbol| symbol.exported).count();
    let mut keys = vec![
        numbers("only", [only, main]),
        numbers("new symbols", [bucket(facts.new_symbols.len())]),
        numbers("exported", [bucket(exported)]),
        numbers("removed symbols", [bucket(facts.removed_symbols.len())]),
        numbers("new tests", [bucket(facts.new_cases.len()), main]),
        numbers("together", [parts(facts), main]),
        moved_lines(facts),
    ];
    for symbol in new_symbols() {
        let kind = [symbol.kind as usize, usize::from(symbol.exported)];
        keys.push(numbers("new kind", kind));
    }
    for (name, holds) in flags(facts) {
        if holds {
            keys.extend([key("flag", name), numbers(name, [main])]);
        }
    }
    keys
}

/// Which of new symbols, removed symbols, new tests and documents the change has, as one number.
fn parts(facts: &Facts) -> usize {
    let present = [
        !facts.new_symbols.is_empty(),
        !facts.removed_symbols.is_empty(),
        !facts.new_cases.is_empty(),
        facts.files.iter().any(|file| file.class == Class::Doc),
    ];
    set((0..present.len()).filter(|at| present[*at]))
}

fn moved_lines(facts: &Facts) -> Key {
    let old_lines: HashSet<&str> = facts.deleted.iter().map(|line| line.text).collect();
    let is_moved = |line: &&Line| old_lines.contains(line.text);
    let moved = facts.added.iter().filter(is_moved).count();
    let share = MOVED_STEPS * moved / facts.added.len().max(1);
    let size = bucket(facts.added.len()) / MOVED_SIZE_BUCKETS;
    numbers("moved", [share, size])
}

#[rustfmt::skip]
fn flags(facts: &Facts) -> [(&'static str, bool); 14] {
    let dependencies = &facts.dependencies.changed;
    let adds = |is_wanted: fn(&Line) -> bool| facts.added.iter().any(is_wanted);
    let changed = || facts.added.iter().chain(&facts.deleted);
    let mut statements = changed().filter(|line| is_statement(line));
    [
        ("release", facts.release.is_some()),
        ("only dependencies", facts.dependencies.are_all),
        ("dependencies", !dependencies.is_empty()),
        ("new dependency", dependencies.iter().any(|dependency| dependency.old.is_none())),
        ("typo", facts.is_typo()),
        ("formatting", facts.is_formatting()),
        ("only edits", facts.is_all_edits()),
        ("mostly edits", facts.edits.len() > facts.new_code.len() / 2),
        ("new comment", adds(|line| is_source(line) && line.comment.is_some())),
        ("cites an issue", adds(cites_issue)),
        ("no code", !facts.added.is_empty() && !changed().any(Line::is_code)),
        ("new member", adds(is_member)),
        ("only in functions", statements.all(|line| line.within.function.is_some())),
        ("changed test", facts.deleted.iter().any(|line| line.within.is_test)),
    ]
}

/// A comment such as `// #123` has lost its marks, and so starts with the number.
fn cites_issue(line: &Line) -> bool {
    line.comment
        .is_some_and(|text| text.contains("issues/") || text.starts_with(char::is_numeric))
}

fn is_member(line: &Line) -> bool {
    is_statement(line) && line.within.function.is_none() && line.within.owner.is_some()
}

/// What the detectors found, and how much of the change each finding explains.
pub fn of_findings(candidates: &[Candidate]) -> Vec<Key> {
    let mut keys = Vec::new();
    for candidate in candidates {
        let step = (candidate.explains * f32::from(EXPLAINS_STEPS)) as u8;
        let step = step.min(EXPLAINS_STEPS - 1);
        let explains_most = u8::from(candidate.explains > 0.5);
        let label = candidate.finding.label();
        keys.push(with(key("detector", candidate.detector), [step]));
        keys.push(with(key("finding", &label), [explains_most]));
        // A changelog entry's first word and its heading, such as `Fixed`, all but name the type.
        if let Finding::Stated(entry) = &candidate.finding
            && entry.kind == SentenceKind::Entry
        {
            let opening = words(&entry.text).take(1).chain(entry.subject.as_deref());
            keys.extend(opening.map(|word| key("changelog", word)));
        }
    }
    keys
}
