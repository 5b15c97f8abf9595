//! Turns commits and changes into hashed features. The product and the trainer both use this code, so the
//! prior must be rebuilt after any change to it or to the facts that it reads.

use std::collections::HashMap;
use std::hash::{BuildHasherDefault, Hasher};

use super::facts::{Facts, Line};
use super::text::{tokens, words};
use crate::change::{Class, File, Status, listed, path};

/// A commit is known by its first paths only.
pub const MAX_PATHS: usize = 60;
const MAX_LINES: usize = 150;
const SIGNS: &str =
    "? & | ! = < if else return try catch throw await import export pub public private null nil";

pub type Key = u32;

/// A map from keys, which are hashes already.
pub type KeyMap<V> = HashMap<Key, V, BuildHasherDefault<KeyHasher>>;

#[derive(Default)]
pub struct KeyHasher(u64);

impl Hasher for KeyHasher {
    fn write(&mut self, bytes: &[u8]) {
        let key = bytes
            .iter()
            .fold(self.0, |key, byte| key << 8 | u64::from(*byte));
        self.0 = key.wrapping_mul(0x9e37_79b9_7f4a_7c15).rotate_left(32);
    }

    fn finish(&self) -> u64 {
        self.0
    }
}

/// FNV-1a, which stays the same on every platform and version. Case is ignored.
pub fn key(tag: &str, text: &str) -> Key {
    with(
        0x811c_9dc5,
        tag.bytes()
            .chain([0])
            .chain(text.bytes().map(|byte| byte.to_ascii_lowercase())),
    )
}

fn with(key: Key, bytes: impl IntoIterator<Item = u8>) -> Key {
    bytes.into_iter().fold(key, |key, byte| {
        (key ^ Key::from(byte)).wrapping_mul(0x0100_0193)
    })
}

fn numbers<const N: usize>(tag: &str, numbers: [usize; N]) -> Key {
    with(
        key(tag, ""),
        numbers
            .into_iter()
            .flat_map(|number| (number as u16).to_le_bytes()),
    )
}

fn bucket(count: usize) -> usize {
    (count + 1).ilog2().min(11) as usize
}

/// Features that share a fixed weight, so that a long diff counts no more than a short one.
#[derive(Clone, Debug)]
pub struct Group {
    pub weight: f32,
    pub keys: Vec<Key>,
}

impl Group {
    fn new(weight: f32, mut keys: Vec<Key>) -> Self {
        keys.sort_unstable();
        keys.dedup();
        Self { weight, keys }
    }

    pub fn values(&self) -> impl Iterator<Item = (Key, f32)> {
        let value = self.weight / (self.keys.len() as f32).sqrt();
        self.keys.iter().map(move |key| (*key, value))
    }
}

#[derive(Clone, Copy, Debug)]
pub struct Touch<'a> {
    pub path: &'a str,
    pub status: Status,
    pub class: Class,
}

/// A change's paths as the history shows a commit's: sorted, with a rename as a deletion and an addition.
pub fn touches(files: &[File]) -> Vec<Touch<'_>> {
    let mut touches = Vec::new();
    for file in files {
        let touch = |path, status| Touch {
            path,
            status,
            class: file.class,
        };
        match &file.old_path {
            Some(old_path) => touches.extend([
                touch(old_path, Status::Deleted),
                touch(&file.path, Status::Added),
            ]),
            None => touches.push(touch(&file.path, file.status)),
        }
    }
    touches.sort_by_key(|touch| touch.path);
    touches.truncate(MAX_PATHS);
    touches
}

/// What is known of any commit without its patch. The paths are the first group.
pub fn light(touches: &[Touch], author: &str) -> [Group; 4] {
    let classes = touches.iter().map(|touch| touch.class);
    let count = |class| classes.clone().filter(|other| *other == class).count();
    let main = classes
        .clone()
        .max_by_key(|class| (class.rank(), count(*class), *class))
        .map_or(99, |class| class as usize);
    let mut kinds = vec![
        numbers(
            "classes",
            [set(classes.clone().map(|class| class as usize))],
        ),
        numbers("main", [main]),
    ];
    for touch in touches {
        kinds.push(numbers("class", [touch.class as usize]));
        kinds.push(numbers(
            "class status",
            [touch.class as usize, touch.status as usize],
        ));
    }
    // A commit whose paths could not be read teaches only who writes what.
    let if_known = |keys| if touches.is_empty() { Vec::new() } else { keys };
    let author = key("author", author);
    [
        Group::new(1.5, if_known(path_keys(touches))),
        Group::new(1.2, if_known(kinds)),
        Group::new(
            1.0,
            [vec![author], if_known(vec![with(author, [main as u8])])].concat(),
        ),
        Group::new(0.7, vec![key("bias", "")]),
    ]
}

fn set(members: impl Iterator<Item = usize>) -> usize {
    members.fold(0, |set, member| set | 1 << member)
}

fn path_keys(touches: &[Touch]) -> Vec<Key> {
    let statuses = set(touches.iter().map(|touch| touch.status as usize));
    let mut keys = vec![
        numbers("statuses", [statuses]),
        numbers("files", [bucket(touches.len())]),
    ];
    let mut last_folder = "";
    for Touch { path, status, .. } in touches {
        let (folder, name) = (path::folder(path), path::name(path));
        keys.extend([
            key("path", path),
            key("name", name),
            key("extension", path::extension(name)),
        ]);
        keys.push(numbers("status", [*status as usize]));
        keys.extend(words(name).map(|word| key("path word", word)));
        if std::mem::replace(&mut last_folder, folder) != folder {
            keys.extend(
                path.match_indices('/')
                    .map(|(end, _)| key("folder", &path[..end])),
            );
            keys.extend(words(folder).map(|word| key("path word", word)));
        }
    }
    keys
}

/// What the patch adds to that.
pub fn content(facts: &Facts) -> Vec<Group> {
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
        Group::new(1.5, findings(facts)),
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
        for class in [file.class as usize, 99] {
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
    totals.insert(98, [0, 0, code(&facts.added), code(&facts.deleted)]);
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

fn findings(facts: &Facts) -> Vec<Key> {
    let main = facts.main().map_or(99, |file| file.class as usize);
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
        facts.is_move(),
        facts.swaps.are_all(),
        facts.swaps.found.len() > facts.swaps.other_lines,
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
            [facts.only.map_or(99, |class| class as usize), main],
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
            .filter(|token| token.len() < 8 && listed(SIGNS, token))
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
