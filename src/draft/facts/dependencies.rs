//! Which dependencies a change adds, removes or moves to another version.

use super::manifests::{Reader, Requirement};
use crate::draft::change::{Class, File, Hunk, Status};
use crate::draft::text::{distinct, setting, versions};

/// At least one of the versions is there; an empty one was not given.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Dependency<'a> {
    pub name: &'a str,
    pub old: Option<&'a str>,
    pub new: Option<&'a str>,
}

impl Dependency<'_> {
    /// Whether it is there both before and after the change.
    pub fn is_bump(&self) -> bool {
        self.old.is_some() && self.new.is_some()
    }
}

#[derive(Debug, Default)]
pub struct Dependencies<'a> {
    pub changed: Vec<Dependency<'a>>,
    /// Whether the change does nothing else.
    pub are_all: bool,
}

pub fn find<'a>(files: &[&'a File]) -> Dependencies<'a> {
    let (locks, others): (Vec<&File>, Vec<&File>) =
        files.iter().partition(|file| file.class == Class::Lock);
    let (mut changed, mut are_all) = (Vec::new(), true);
    for file in others
        .iter()
        .filter(|file| file.class != Class::Changelog && !file.generated)
    {
        let (found, is_all) = in_file(file);
        changed.extend(found);
        are_all &= is_all;
    }
    if others.is_empty() && locks.iter().all(|file| file.whole) {
        changed.extend(
            locks
                .iter()
                .flat_map(|file| in_file(file).0)
                .filter(Dependency::is_bump),
        );
    }
    let are_all = are_all && (!changed.is_empty() || (others.is_empty() && !locks.is_empty()));
    Dependencies {
        changed: distinct(changed),
        are_all,
    }
}

fn in_file(file: &File) -> (Vec<Dependency<'_>>, bool) {
    // A new or deleted manifest is more than its dependencies, unless it lists nothing else.
    if file.status != Status::Modified && !file.path.ends_with(".txt") {
        return (Vec::new(), false);
    }
    let (mut old, mut new, mut is_all) = (Vec::new(), Vec::new(), file.whole);
    for hunk in &file.hunks {
        let (unread_old, unread_new) = (
            read(file, hunk, &hunk.deleted, &mut old),
            read(file, hunk, &hunk.added, &mut new),
        );
        is_all &= unread_old == unread_new;
    }
    if old.iter().chain(&new).any(|found| !found.is_indirect) {
        old.retain(|found| !found.is_indirect);
        new.retain(|found| !found.is_indirect);
    }
    let mut changed: Vec<Dependency> = distinct(new.iter().chain(&old).map(|found| found.name))
        .into_iter()
        .filter_map(|name| compare(name, &old, &new))
        .collect();
    // A step or an image that comes or goes is a change to the pipeline, not to its versions.
    let lists_them = matches!(file.class, Class::Deps | Class::Lock);
    is_all &= !changed.is_empty() && (lists_them || changed.iter().all(Dependency::is_bump));
    // Another job may well use the same action, so it has not come or gone as a dependency.
    let is_swap = matches!(changed[..], [new, old] if new.old.is_none() && old.new.is_none());
    if file.class == Class::Ci && !is_swap {
        changed.retain(Dependency::is_bump);
    }
    (changed, is_all)
}

/// What became of a name; nothing if both sides ask for the same.
fn compare<'a>(
    name: &'a str,
    old: &[Requirement<'a>],
    new: &[Requirement<'a>],
) -> Option<Dependency<'a>> {
    let telling = |side: &[Requirement<'a>], other: &[Requirement]| {
        let named = side.iter().copied().filter(|found| found.name == name);
        named.max_by_key(|found| (!found.version.is_empty(), !other.contains(found)))
    };
    let (before, after) = (telling(old, new), telling(new, old));
    let [old, new] = [before, after].map(|side| side.map(|found| found.version));
    // A range that keeps its lower bound has moved to no version in particular.
    let new = if old == new { Some("") } else { new };
    (before.map(|found| found.range) != after.map(|found| found.range)).then_some(Dependency {
        name,
        old,
        new,
    })
}

/// Adds the requirements on these lines to `found`, and returns the lines that say something else.
fn read<'a>(
    file: &File,
    hunk: &'a Hunk,
    lines: &'a [String],
    found: &mut Vec<Requirement<'a>>,
) -> Vec<&'a str> {
    let mut reader = Reader::new(file, hunk);
    let mut unread = Vec::new();
    for line in lines {
        let named = reader
            .as_mut()
            .map(|reader| reader.read(line))
            .unwrap_or_default();
        if named.is_empty() && (reader.is_none() || !is_scaffolding(line.trim())) {
            unread.push(line.trim().trim_end_matches(','));
        }
        found.extend(named);
    }
    unread
}

/// Whether a line of a manifest only goes with the dependencies around it.
fn is_scaffolding(line: &str) -> bool {
    let key = setting(line).map_or("", |(key, _)| key);
    let opens_list =
        line.contains("ependenc") || line.contains("ItemGroup") || line.starts_with("require");
    !line.contains(char::is_alphanumeric)
        || line.starts_with(['#', '/'])
        || line.starts_with("--hash")
        || line.starts_with("toolchain ")
        || ["groupId", "scope", "distributionSha256Sum"].contains(&key)
        || (opens_list && versions(line).next().is_none())
}
