//! Hashed features, and those that the paths and the author of any commit give.

use std::collections::HashMap;
use std::hash::{BuildHasherDefault, Hasher};

use crate::draft::change::{Class, File, Status};
use crate::draft::text::words;
use crate::path;

/// A commit is known by its first paths only.
pub const MAX_PATHS: usize = 60;

/// Stands for a class's number where a change has no file, or no one class.
pub(super) const NO_CLASS: usize = 99;
/// The weight of each group of features that any commit has.
const PATHS: f32 = 1.5;
const CLASSES: f32 = 1.2;
const AUTHOR: f32 = 1.0;
const BIAS: f32 = 0.7;
/// Counts above about 2,000 share one bucket.
const LAST_BUCKET: u32 = 11;
const FNV_OFFSET: Key = 0x811c_9dc5;
const FNV_PRIME: Key = 0x0100_0193;
/// Multiplying by this spreads a key's bits over the whole hash.
const GOLDEN_RATIO: u64 = 0x9e37_79b9_7f4a_7c15;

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
        self.0 = key.wrapping_mul(GOLDEN_RATIO).rotate_left(Key::BITS);
    }

    fn finish(&self) -> u64 {
        self.0
    }
}

/// FNV-1a, which stays the same on every platform and version. Case is ignored.
pub fn key(tag: &str, text: &str) -> Key {
    with(
        FNV_OFFSET,
        tag.bytes()
            .chain([0])
            .chain(text.bytes().map(|byte| byte.to_ascii_lowercase())),
    )
}

/// A key for another key together with some bytes.
pub(super) fn with(key: Key, bytes: impl IntoIterator<Item = u8>) -> Key {
    bytes.into_iter().fold(key, |key, byte| {
        (key ^ Key::from(byte)).wrapping_mul(FNV_PRIME)
    })
}

pub(super) fn numbers<const N: usize>(tag: &str, numbers: [usize; N]) -> Key {
    with(
        key(tag, ""),
        numbers
            .into_iter()
            .flat_map(|number| (number as u16).to_le_bytes()),
    )
}

/// Counts of about the same size get the same number: 0, then 1 and 2, then 3 to 6, and so on.
pub(super) fn bucket(count: usize) -> usize {
    (count + 1).ilog2().min(LAST_BUCKET) as usize
}

/// Features that share a fixed weight, so that a long diff counts no more than a short one.
#[derive(Clone, Debug)]
pub struct Group {
    pub weight: f32,
    pub keys: Vec<Key>,
}

impl Group {
    pub(super) fn new(weight: f32, mut keys: Vec<Key>) -> Self {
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
pub fn without_patch(touches: &[Touch], author: &str) -> [Group; 4] {
    let classes = touches.iter().map(|touch| touch.class);
    let count = |class| classes.clone().filter(|other| *other == class).count();
    let main = classes
        .clone()
        .max_by_key(|class| (class.rank(), count(*class), *class))
        .map_or(NO_CLASS, |class| class as usize);
    let mut types = vec![
        numbers(
            "classes",
            [set(classes.clone().map(|class| class as usize))],
        ),
        numbers("main", [main]),
    ];
    for touch in touches {
        types.push(numbers("class", [touch.class as usize]));
        types.push(numbers(
            "class status",
            [touch.class as usize, touch.status as usize],
        ));
    }
    // A commit whose paths could not be read teaches only who writes what.
    let if_known = |keys| if touches.is_empty() { Vec::new() } else { keys };
    let author = key("author", author);
    [
        Group::new(PATHS, if_known(path_keys(touches))),
        Group::new(CLASSES, if_known(types)),
        Group::new(
            AUTHOR,
            [vec![author], if_known(vec![with(author, [main as u8])])].concat(),
        ),
        Group::new(BIAS, vec![key("bias", "")]),
    ]
}

/// A set of small numbers, as the bits of one number.
pub(super) fn set(members: impl Iterator<Item = usize>) -> usize {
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
