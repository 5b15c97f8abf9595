//! Notices a change that sets the project's own version and does little else.

use crate::draft::change::outline::heading;
use crate::draft::change::{Class, File, Hunk, Status};
use crate::draft::text::{distinct, is_word_char, setting, versions};
use crate::path;

/// A file that comes or goes counts as at least this many lines.
const LINES_OF_A_FILE: usize = 3;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Release<'a> {
    /// `None` where only a changelog names the version.
    pub old: Option<&'a str>,
    pub new: &'a str,
    /// The file that sets the version.
    pub file: &'a File,
    pub has_notes: bool,
    /// Whether several packages move to different versions.
    pub is_one_of_many: bool,
}

pub fn find<'a>(files: &[&'a File]) -> Option<Release<'a>> {
    let noted = files
        .iter()
        .filter(|file| file.class == Class::Changelog)
        .find_map(|file| Some((*file, new_heading(file)?)));
    let edited = || {
        files
            .iter()
            .filter(|file| file.status == Status::Modified && file.rank() > 1)
    };
    let bumps: Vec<_> = edited()
        .flat_map(|file| {
            file.hunks
                .iter()
                .filter_map(|hunk| Some((*file, own_version(file, hunk)?)))
        })
        .collect();
    let agreed = bumps
        .iter()
        .find(|(_, (_, new))| noted.is_some_and(|(_, version)| version == *new));
    // A version that moves to the one in the new notes is the project's, under whatever key.
    let follows_notes = || {
        let (_, new) = noted?;
        edited().find_map(|file| Some((*file, (version_before(file, new)?, new))))
    };
    let set = agreed.copied().or_else(follows_notes);
    let (file, old, new) = match set.or(bumps.first().copied()) {
        Some((file, (old, new))) => (file, Some(old), new),
        None => noted.map(|(file, new)| (file, None, new))?,
    };
    let is_aside = |file: &File| file.rank() == 0 || (file.class == Class::Doc && noted.is_some());
    let other_lines: usize = files
        .iter()
        .filter(|file| !is_aside(file))
        .map(|file| lines_without_version(file))
        .sum();
    let is_one_of_many = distinct(bumps.iter().map(|(_, (_, new))| new)).len() > 1;
    let sets_dependencies = old.is_none() && files.iter().any(|file| file.class == Class::Deps);
    (other_lines <= if noted.is_some() { 2 } else { 0 } && !sets_dependencies).then_some(Release {
        old,
        new,
        file,
        has_notes: noted.is_some(),
        is_one_of_many,
    })
}

/// The version whose place `new` takes on a line that is otherwise unchanged.
fn version_before<'a>(file: &'a File, new: &str) -> Option<&'a str> {
    let mut pairs = file
        .hunks
        .iter()
        .flat_map(|hunk| hunk.deleted.iter().zip(&hunk.added));
    pairs.find_map(|(before, after)| {
        versions(before).find(|old| *old != new && before.replace(old, new) == *after)
    })
}

/// The version that a changelog gains a heading for.
pub(super) fn new_heading(file: &File) -> Option<&str> {
    fn version(line: &str) -> Option<&str> {
        let is_bare = line
            .trim_start_matches(['v', '['])
            .starts_with(|first: char| first.is_ascii_digit());
        versions(line)
            .next()
            .filter(|_| heading(line).is_some() || is_bare)
    }
    let is_new = |new: &&str| !file.deleted_lines().any(|line| version(line) == Some(new));
    file.added_lines()
        .find_map(version)
        .filter(is_new)
        .filter(|_| file.status == Status::Modified)
}

fn own_version<'a>(file: &File, hunk: &'a Hunk) -> Option<(&'a str, &'a str)> {
    let is_own_section = |parent: &String| match parent.trim() {
        section if section.starts_with('[') => [
            "package",
            "workspace.package",
            "project",
            "tool.poetry",
            "metadata",
        ]
        .contains(&section.trim_matches(['[', ']'])),
        parent => {
            file.class == Class::Src
                || [
                    "{",
                    "<project",
                    "<Project",
                    "<PropertyGroup",
                    "setup(",
                    "Gem::",
                ]
                .iter()
                .any(|start| parent.starts_with(start))
        }
    };
    let is_version_file = path::stem(&file.path).eq_ignore_ascii_case("version");
    let version = |line: &'a String| {
        let names = line
            .split(['=', '>', '"', ':'])
            .find(|part| part.contains(char::is_alphabetic))
            .unwrap_or("");
        let is_key = |name: &str| {
            [
                "version",
                "__version__",
                "packageversion",
                "appversion",
                "app_version",
                "versionprefix",
                "versionname",
            ]
            .contains(&name.to_ascii_lowercase().as_str())
        };
        let is_named = names
            .split(|character| !is_word_char(character) && character != '-')
            .any(is_key)
            && setting(line).is_none_or(|(key, _)| {
                is_key(key) || key.ends_with(".version") && file.class != Class::Deps
            });
        versions(line)
            .next()
            .filter(|_| is_named || is_version_file)
    };
    let can_hold_it = matches!(file.class, Class::Deps | Class::Src | Class::Build)
        || ["Chart", "manifest", "lerna"].contains(&path::stem(&file.path));
    // Only indentation tells a project's `<version>` from that of a dependency.
    if file.name() == "pom.xml" && hunk.parents.is_empty() {
        return None;
    }
    let (old, new) = (
        hunk.deleted.iter().find_map(version)?,
        hunk.added.iter().find_map(version)?,
    );
    (can_hold_it && old != new && hunk.parents.iter().all(is_own_section)).then_some((old, new))
}

fn lines_without_version(file: &File) -> usize {
    let is_other =
        |line: &&str| line.contains(char::is_alphabetic) && versions(line).next().is_none();
    let in_hunk = |hunk: &Hunk| {
        hunk.lines().filter(is_other).count() + hunk.added.len().abs_diff(hunk.deleted.len())
    };
    match file.status {
        Status::Modified => file.hunks.iter().map(in_hunk).sum(),
        _ => file.churn().max(LINES_OF_A_FILE),
    }
}
