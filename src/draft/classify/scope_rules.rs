//! The scopes that follow from the change alone, for a repository with no habits yet.

use std::collections::BTreeMap;

use super::{Clues, branch};
use crate::draft::change::{Class, File};
use crate::draft::english::is_verb;
use crate::draft::text::distinct;
use crate::draft::vocabulary::is_filler;
use crate::message::commit_type::CommitType;
use crate::path;

const MAX_CHARS: usize = 19;
/// `s3` and `i18n` are names, while a word with more digits is an id.
const MAX_DIGITS: usize = 2;
/// Where several folders hold as many of the files, these are preferred, in this order.
const FAVOURITES: [&str; 5] = ["auth", "api", "ui", "db", "config"];
/// Folders that say what kind of file they hold, and not which part of the project.
#[rustfmt::skip]
const PLAIN_FOLDERS: &[&str] = &[
    "src", "source", "sources", "lib", "libs", "app", "apps", "pkg", "packages", "crates",
    "modules", "internal", "include", "main", "java", "kotlin", "lua", "com", "org", "net",
    "io", "test", "tests", "__tests__", "spec", "doc", "docs", "workflows",
];
/// A folder is a scope if it holds this many of the files, and one file in every so many.
const MIN_FILES: usize = 3;
const FILES_PER_HELD_FILE: usize = 5;

/// Likeliest first.
pub fn by_rule(clues: &Clues) -> Vec<String> {
    let facts = clues.evidence.facts;
    let dependencies = facts.dependencies.are_all.then(|| "deps".to_owned());
    let settings =
        (facts.only == Some(Class::Config) && !facts.is_formatting()).then(|| "config".to_owned());
    [
        dependencies,
        shared_folder(&facts.files),
        from_branch(clues),
        settings,
    ]
    .into_iter()
    .flatten()
    .collect()
}

/// The folder that holds three or more of the files, or both of two; of many files, at least a fifth.
fn shared_folder(files: &[&File]) -> Option<String> {
    let mut held: BTreeMap<&str, (usize, usize)> = BTreeMap::new();
    for file in files {
        for (depth, folder) in distinct(telling_folders(&file.path))
            .into_iter()
            .enumerate()
        {
            let (count, deepest) = held.entry(folder).or_default();
            (*count, *deepest) = (*count + 1, depth.max(*deepest));
        }
    }
    let favour = |folder: &str| {
        FAVOURITES
            .iter()
            .rev()
            .position(|favourite| favourite.eq_ignore_ascii_case(folder))
    };
    let needed = files
        .len()
        .clamp(2, MIN_FILES)
        .max(files.len() / FILES_PER_HELD_FILE);
    let enough = held
        .into_iter()
        .filter(|(folder, (count, _))| *count >= needed && tidy(folder).is_some());
    enough
        .rev()
        .max_by_key(|(folder, (count, depth))| (*count, favour(folder), *depth))
        .and_then(|(folder, _)| tidy(folder))
}

fn telling_folders(path: &str) -> impl Iterator<Item = &str> {
    let above = [""].into_iter().chain(path::folders(path));
    // The folder under `com` or `org` is the company's name.
    let is_telling = |(above, folder): &(&str, &str)| {
        !folder.starts_with('.')
            && !PLAIN_FOLDERS.contains(&folder.to_ascii_lowercase().as_str())
            && !["com", "org"].contains(above)
    };
    above
        .zip(path::folders(path))
        .filter(is_telling)
        .map(|(_, folder)| folder)
}

/// The words of a feature branch, unless they give the description.
fn from_branch(clues: &Clues) -> Option<String> {
    let name = clues.branch.as_ref()?;
    let describes = clues.evidence.intent.starts_branch && name.words.len() >= branch::MIN_WORDS;
    if name.commit_type != Some(CommitType::Feat) || describes {
        return None;
    }
    let verbs = usize::from(name.words.first().is_some_and(|word| is_verb(word)));
    let words = &name.words[verbs..];
    // `as-a` is the start of a sentence, and `ma1234` is a ticket.
    let is_name =
        |word: &String| !is_filler(word) && word.matches(char::is_numeric).count() <= MAX_DIGITS;
    let starts = [words.len(), 2, 1]
        .into_iter()
        .filter_map(|count| words.get(..count));
    starts
        .filter(|start| start.iter().all(is_name))
        .find_map(|start| tidy(&start.join("-")))
}

/// The folder and the name of a file, as scopes.
pub fn from_path(file: &File) -> Vec<String> {
    telling_folders(&file.path)
        .last()
        .into_iter()
        .chain([path::stem(&file.path)])
        .filter_map(tidy)
        .collect()
}

/// A name as a scope, if it makes a short one.
fn tidy(name: &str) -> Option<String> {
    let parts = name
        .split(|character: char| !character.is_alphanumeric() && character != '_')
        .filter(|part| !part.is_empty());
    let scope = parts.collect::<Vec<_>>().join("-").to_lowercase();
    (scope.contains(char::is_alphabetic) && scope.chars().count() <= MAX_CHARS).then_some(scope)
}
