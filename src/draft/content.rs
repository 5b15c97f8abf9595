//! The features of a change's patch, and of a subject's words, for the model of types.

use super::facts::{Facts, Line};
use super::features::{Group, Key, KeyMap, bucket, key, light, numbers, set, touches, with};
use super::finding::{Candidate, Finding, SentenceKind};
use super::text::{tokens, words};
use crate::change::Class;

const MAX_LINES: usize = 150;
#[rustfmt::skip]
const SIGNS: &[&str] = &[
    "?", "&", "|", "!", "=", "<", "if", "else", "return", "try", "catch", "throw", "await",
    "import", "export", "pub", "public", "private", "null", "nil",
];
/// Stand-ins for a class's number: all files together, or none; and the statements of the source.
const ANY_CLASS: usize = 99;
const STATEMENTS: usize = 98;

/// What the patch adds to the features of its paths.
pub fn content(facts: &Facts, candidates: &[Candidate]) -> Vec<Group> {
    let [paths, classes, _, bias] = light(&touches(&facts.change.files), "");
    vec![
        // The history has had its say on these.
        Group {
            weight: 0.5,
            ..paths
        },
        classes,
        bias,
        Group::new(1.2, sizes(facts)),
        Group::new(1.5, traits(facts)),
        Group::new(1.5, findings(candidates)),
        Group::new(1.0, signs(facts)),
        Group::new(1.5, diff_words(facts)),
        Group::new(1.0, prose(facts)),
    ]
}

/// The words of a subject.
pub fn wording(subject: &str) -> Vec<Group> {
    let first = words(subject)
        .take(1)
        .map(|word| key("first word", word))
        .collect();
    vec![
        Group::new(1.0, first),
        Group::new(
            1.5,
            words(subject)
                .take(30)
                .map(|word| key("word", word))
                .collect(),
        ),
    ]
}

fn sizes(facts: &Facts) -> Vec<Key> {
    let mut totals = std::collections::BTreeMap::new();
    for file in facts.files.iter().filter(|file| file.class != Class::Lock) {
        for class in [file.class as usize, ANY_CLASS] {
            let [files, hunks, added, deleted]: &mut [usize; 4] = totals.entry(class).or_default();
            (*files, *hunks, *added, *deleted) = (
                *files + 1,
                *hunks + file.hunks.len(),
                *added + file.added,
                *deleted + file.deleted,
            );
        }
    }
    let code = |lines: &[Line]| {
        lines
            .iter()
            .filter(|line| is_source(line) && line.is_code())
            .count()
    };
    totals.insert(STATEMENTS, [0, 0, code(&facts.added), code(&facts.deleted)]);
    let keys = |(class, [files, hunks, added, deleted]): (usize, [usize; 4])| {
        [
            numbers("files of", [class, bucket(files)]),
            numbers("hunks", [class, bucket(hunks)]),
            numbers("added", [class, bucket(added)]),
            numbers("deleted", [class, bucket(deleted)]),
            numbers(
                "growth",
                [
                    class,
                    (6 * added + (added + deleted) / 2) / (added + deleted).max(1),
                ],
            ),
            numbers(
                "net",
                [
                    class,
                    bucket(added.abs_diff(deleted)) / 2,
                    usize::from(added > deleted),
                ],
            ),
            numbers("shape", [class, bucket(added) / 2, bucket(deleted) / 2]),
        ]
    };
    totals.into_iter().flat_map(keys).collect()
}

fn is_source(line: &Line) -> bool {
    line.file.class == Class::Src && !line.within.is_test
}

/// What the detectors found, and how much of the change each finding explains.
fn findings(candidates: &[Candidate]) -> Vec<Key> {
    let keys = |candidate: &Candidate| {
        let thirds = (candidate.explains * 2.99) as u8;
        let mut keys = vec![
            with(key("detector", candidate.detector), [thirds]),
            with(
                key("finding", &candidate.finding.label()),
                [u8::from(candidate.explains > 0.5)],
            ),
        ];
        if let Finding::Stated(sentence) = &candidate.finding
            && sentence.kind == SentenceKind::Entry
        {
            let opening = words(&sentence.text)
                .take(1)
                .chain(sentence.subject.as_deref());
            keys.extend(opening.map(|word| key("changelog", word)));
        }
        keys
    };
    candidates.iter().flat_map(keys).collect()
}

fn traits(facts: &Facts) -> Vec<Key> {
    let main = facts.main().map_or(ANY_CLASS, |file| file.class as usize);
    let has = |class| facts.files.iter().any(|file| file.class == class);
    let exported = facts
        .new_symbols
        .iter()
        .filter(|found| found.symbol.exported)
        .count();
    let old_lines: std::collections::HashSet<&str> =
        facts.deleted.iter().map(|line| line.text).collect();
    let moved = facts
        .added
        .iter()
        .filter(|line| old_lines.contains(line.text))
        .count();
    let flags = [
        facts.release.is_some(),
        facts.dependencies.are_all,
        !facts.dependencies.changed.is_empty(),
        facts
            .dependencies
            .changed
            .iter()
            .any(|dependency| dependency.old.is_none()),
        facts.is_typo(),
        facts.is_formatting(),
        facts.is_all_edits(),
        facts.edits.len() > facts.new_code.len() / 2,
        facts
            .added
            .iter()
            .any(|line| is_source(line) && line.comment.is_some()),
        facts.added.iter().any(|line| {
            line.comment
                .is_some_and(|text| text.contains("issues/") || text.starts_with(char::is_numeric))
        }),
        facts
            .added
            .iter()
            .chain(&facts.deleted)
            .all(|line| !line.is_code())
            && !facts.added.is_empty(),
        facts.added.iter().any(|line| {
            is_source(line)
                && line.within.function.is_none()
                && line.within.owner.is_some()
                && line.is_code()
        }),
        facts
            .added
            .iter()
            .chain(&facts.deleted)
            .filter(|line| is_source(line) && line.is_code())
            .all(|line| line.within.function.is_some()),
        facts.deleted.iter().any(|line| line.within.is_test),
    ];
    let present = [
        !facts.new_symbols.is_empty(),
        !facts.removed_symbols.is_empty(),
        !facts.new_cases.is_empty(),
        has(Class::Doc),
    ];
    let mut keys = vec![
        numbers(
            "only",
            [facts.only.map_or(ANY_CLASS, |class| class as usize), main],
        ),
        numbers("new symbols", [bucket(facts.new_symbols.len())]),
        numbers("exported", [bucket(exported)]),
        numbers("removed symbols", [bucket(facts.removed_symbols.len())]),
        numbers("new tests", [bucket(facts.new_cases.len()), main]),
        numbers(
            "moved",
            [
                5 * moved / facts.added.len().max(1),
                bucket(facts.added.len()) / 3,
            ],
        ),
        numbers(
            "together",
            [set((0..present.len()).filter(|at| present[*at])), main],
        ),
    ];
    keys.extend(facts.new_symbols.iter().map(|found| {
        numbers(
            "new kind",
            [
                found.symbol.kind as usize,
                usize::from(found.symbol.exported),
            ],
        )
    }));
    keys.extend(
        (0..flags.len())
            .filter(|at| flags[*at])
            .flat_map(|at| [numbers("flag", [at]), numbers("flag", [at, main])]),
    );
    keys
}

/// Which operators and keywords the source has more or fewer of.
fn signs(facts: &Facts) -> Vec<Key> {
    let mut balance: KeyMap<i32> = KeyMap::default();
    for (lines, step) in [(&facts.added, 1), (&facts.deleted, -1)] {
        let code = lines
            .iter()
            .filter(|line| is_source(line) && line.comment.is_none())
            .take(2 * MAX_LINES);
        for sign in code
            .flat_map(|line| tokens(line.text))
            .filter(|token| token.len() < 8 && SIGNS.contains(token))
        {
            *balance.entry(key("sign", sign)).or_default() += step;
        }
    }
    balance
        .into_iter()
        .map(|(sign, balance)| with(sign, [(balance.signum() + 1) as u8]))
        .collect()
}

/// Weighs a word by its counts on the added and the deleted lines.
type Measure = fn([i32; 2]) -> i32;

/// The words that each file most gained, lost and kept.
fn diff_words(facts: &Facts) -> Vec<Key> {
    let mut keys = Vec::new();
    for file in facts
        .files
        .iter()
        .filter(|file| file.rank() > 0 || file.class == Class::Changelog)
        .take(12)
    {
        let mut counts: KeyMap<[i32; 2]> = KeyMap::default();
        let added = file.added_lines().take(MAX_LINES).map(|line| (0, line));
        for (side, line) in added.chain(file.deleted_lines().take(MAX_LINES).map(|line| (1, line)))
        {
            words(line)
                .take(40)
                .for_each(|word| counts.entry(key("diff", word)).or_default()[side] += 1);
        }
        let measures: [(Measure, usize); 3] = [
            (|[new, old]| new - old, 60),
            (|[new, old]| old - new, 40),
            (|[new, old]| new.min(old), 15),
        ];
        for (tag, (measure, most)) in (0..).zip(measures) {
            let mut ranked: Vec<_> = counts
                .iter()
                .map(|(word, count)| (-measure(*count), *word))
                .filter(|(rank, _)| *rank < 0)
                .collect();
            ranked.sort_unstable();
            keys.extend(
                ranked
                    .iter()
                    .take(most)
                    .map(|(_, word)| with(*word, [tag, file.rank()])),
            );
        }
    }
    keys
}

/// The words in which the author explains the change: new comments and the names of new tests.
fn prose(facts: &Facts) -> Vec<Key> {
    let comments = facts.added.iter().filter_map(|line| line.comment).take(20);
    let names = facts
        .new_cases
        .iter()
        .map(|case| case.name.as_str())
        .take(10);
    comments
        .chain(names)
        .flat_map(words)
        .map(|word| key("prose", word))
        .collect()
}
