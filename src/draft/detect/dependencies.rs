//! Finds releases, and dependencies that come, go or move to another version.

use super::{Candidates, Scene};
use crate::change::{Class, File, path};
use crate::draft::facts::{Dependency, Line};
use crate::draft::finding::{Action, Finding, Noun, Thing};
use crate::draft::text::{distinct, sole};

/// Only so many files are searched, for so many dependencies.
const MAX_FILES: usize = 30;
const MAX_DEPENDENCIES: usize = 10;

/// `-version = "0.3.0"` `+version = "0.4.0"`: `bump version to 0.4.0`.
pub fn release<'a>(scene: &Scene<'_, 'a>) -> Candidates<'a> {
    let Some(release) = scene.facts.release else {
        return Vec::new();
    };
    let finding = if release.is_one_of_many {
        Finding::Edited(Action::Update, Thing::unnamed(Noun::Version, 2))
    } else {
        Finding::Released {
            old: release.old,
            new: release.new,
            has_notes: release.has_notes,
            package: path::folders(&release.file.path).next_back(),
        }
    };
    vec![finding.explaining(1.0, Class::Deps)]
}

/// `-serde = "1.0.190"` `+serde = "1.0.200"`: `bump serde to 1.0.200`.
pub fn changed<'a>(scene: &Scene<'_, 'a>) -> Candidates<'a> {
    let facts = scene.facts;
    let found = &facts.dependencies;
    if found.changed.is_empty() && found.are_all {
        let lock = Thing::unnamed(Noun::LockFile, facts.files.len());
        return vec![Finding::Edited(Action::Update, lock).explaining(1.0, Class::Lock)];
    }
    // A release raises the versions of the project's own packages too.
    if found.changed.is_empty() || facts.release.is_some_and(|release| release.old.is_some()) {
        return Vec::new();
    }
    if found.are_all {
        let all = Finding::Dependencies(found.changed.clone()).explaining(1.0, Class::Deps);
        return vec![all.with_sign("all", true)];
    }
    // Following a new version rewrites lines. Where the source grows, the version only serves that.
    const SPARE_LINES: usize = 20;
    const OLD_LINES_PER_SPARE_LINE: usize = 4;
    let old_lines = facts.old_code.len();
    if facts.new_code.len() > old_lines + SPARE_LINES + old_lines / OLD_LINES_PER_SPARE_LINE {
        return Vec::new();
    }
    let share_of_mentions = |file: &&File| {
        const MAX_READ: usize = 100;
        let mentions = |line: &&str| {
            let mut first = found.changed.iter().take(MAX_DEPENDENCIES);
            first.any(|found| {
                let version = found.new.filter(|version| version.contains('.'));
                line.contains(found.name) || version.is_some_and(|version| line.contains(version))
            })
        };
        let lines = file
            .added_lines()
            .chain(file.deleted_lines())
            .take(MAX_READ);
        facts.share_of_part(file, lines.filter(mentions).count())
    };
    let share: f32 = facts
        .files
        .iter()
        .take(MAX_FILES)
        .map(share_of_mentions)
        .sum();
    let candidate = Finding::Dependencies(found.changed.clone()).explaining(share, Class::Deps);
    vec![candidate.with_sign("bumps", found.changed.iter().all(Dependency::is_bump))]
}

/// `execa` leaves the manifest and the imports, and `tinyexec` joins both:
/// `replace execa with tinyexec`.
pub fn dropped<'a>(scene: &Scene<'_, 'a>) -> Candidates<'a> {
    let facts = scene.facts;
    let importers = |name: &str, lines: &[Line<'a>]| -> Vec<&'a File> {
        let name = path::name(name).replace('-', "_");
        let imports = lines
            .iter()
            .filter(|line| line.is_import && line.text.replace('-', "_").contains(&name));
        let paths = distinct(imports.map(|line| line.file.path.as_str()));
        facts
            .files
            .iter()
            .copied()
            .filter(|file| paths.contains(&file.path.as_str()))
            .collect()
    };
    let changed = facts.dependencies.changed.iter();
    let Some(old) = sole(
        changed
            .clone()
            .filter(|found| found.new.is_none())
            .map(|found| found.name),
    ) else {
        return Vec::new();
    };
    let mut files = importers(old, &facts.deleted);
    if files.is_empty() || !importers(old, &facts.added).is_empty() {
        return Vec::new();
    }
    files.extend(facts.files_of(Class::Deps));
    let new = changed
        .filter(|found| found.old.is_none() && !importers(found.name, &facts.added).is_empty());
    let finding = match sole(new.map(|found| found.name)) {
        Some(new) => Finding::Replaced {
            old: Thing::named(Noun::Name, old),
            new: Thing::named(Noun::Name, new),
        },
        None => Finding::Removed(Thing::named(Noun::Dependency, old)),
    };
    vec![finding.explaining(facts.share_of_files(&files), Class::Src)]
}
