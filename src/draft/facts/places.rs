//! What a reader would call a file, or a group of files.

use crate::draft::change::language::{self, Trait};
use crate::draft::change::{Class, File};
use crate::draft::describe::Wordings;
use crate::draft::english::{list, list_of};
use crate::draft::text::{distinct, sole};
use crate::path;

/// More files or names than this are not listed one by one.
pub const MAX_NAMES: usize = 3;

const ENTRY_POINTS: &[&str] = &["index", "mod", "init", "__init__", "lib", "main"];
const PROSE_EXTENSIONS: &[&str] = &["md", "mdx", "markdown", "rst", "adoc", "txt"];
const LOCALE_FOLDERS: &[&str] = &["i18n", "l10n", "locale", "locales", "lang", "translations"];
/// Folders whose names say nothing that the kind of their files does not.
#[rustfmt::skip]
const PLAIN_FOLDERS: &[&str] = &[
    "", "src", "lib", "docs", "test", "tests", "__tests__", "workflows", "examples", "packages",
];

pub fn is_prose(file: &File) -> bool {
    PROSE_EXTENSIONS.contains(&path::extension(&file.path))
}

/// A text with its place after a preposition, and then without it.
pub fn placed(text: String, preposition: &str, place: Option<String>) -> Wordings {
    let with_place = place.map(|place| format!("{text} {preposition} {place}"));
    with_place.into_iter().chain([text]).collect()
}

/// The name of the one file that all of these are.
pub fn sole_name(files: &[&File]) -> Option<String> {
    sole(files.iter().map(|file| name_and_noun(file)))?;
    names(files)
}

/// A few files by their names, if these can be listed together: `parser and lexer`, `io tests`.
pub fn names(files: &[&File]) -> Option<String> {
    let each = distinct(files.iter().map(|file| name_and_noun(file)));
    let Some(noun) = sole(each.iter().map(|(_, noun)| *noun)) else {
        let in_full = each
            .iter()
            .map(|(name, noun)| format!("{name} {noun}").trim().to_owned());
        return (each.len() == 2).then(|| list(in_full));
    };
    let names: Vec<&str> = each.iter().map(|(name, _)| *name).collect();
    match (&names[..], noun) {
        ([""], _) => Some(noun.to_owned()),
        _ if names.len() > MAX_NAMES || names.contains(&"") => None,
        (_, "") => Some(list(names)),
        (_, "workflow") => Some(list_of(&names, noun)),
        _ => Some(format!("{} {noun}", list(names))),
    }
}

/// `src/parser.rs` is `parser`, and `tests/test_io.py` is the `io` `tests`. Either may be empty.
fn name_and_noun(file: &File) -> (&str, &'static str) {
    let (stem, folder) = (path::stem(&file.path), own_folder(file));
    // A script is run by its file's name, and so is known by it.
    let is_module = file.is_code() && !language::has(&file.path, Trait::Commands);
    match file.class {
        Class::Ci if file.path.contains("workflows/") => (stem, "workflow"),
        Class::Changelog if folder.is_none() => ("", "changelog"),
        Class::Doc if stem.eq_ignore_ascii_case("readme") => (folder.unwrap_or(""), "README"),
        Class::Doc
            if folder.is_some() && is_prose(file) && page(file).contains(char::is_lowercase) =>
        {
            (page(file), "docs")
        }
        Class::Test if is_module => (tested(file).unwrap_or(""), "tests"),
        Class::Src | Class::Example if is_module => (module(file), ""),
        _ if is_translation(file) => (stem, "translations"),
        _ => (file.name(), ""),
    }
}

/// Several files by their kind or their number, with the folder that holds them if its name says something.
pub fn by_kind(verb: &str, files: &[&File]) -> Wordings {
    if files.len() == 1 {
        return Vec::new();
    }
    let kind = match sole(files.iter().map(|file| file.class)) {
        _ if files.iter().all(|file| is_translation(file)) => "translations".to_owned(),
        Some(Class::Test) => "tests".to_owned(),
        Some(Class::Doc) => "docs".to_owned(),
        Some(Class::Ci) => "CI settings".to_owned(),
        Some(Class::Example) => "examples".to_owned(),
        Some(Class::Asset) => "assets".to_owned(),
        // These may be the sources alone, out of a change with more files.
        Some(Class::Src) => crate::text::count(files.len(), "source file"),
        _ => crate::text::count(files.len(), "file"),
    };
    let folder = path::name(path::common_folder(
        files.iter().map(|file| file.path.as_str()),
    ));
    let is_plain = PLAIN_FOLDERS.contains(&folder)
        || LOCALE_FOLDERS.contains(&folder)
        || folder.starts_with('.');
    placed(
        format!("{verb} {kind}"),
        "in",
        (!is_plain).then(|| folder.to_owned()),
    )
}

fn own_folder(file: &File) -> Option<&str> {
    path::folders(&file.path).rfind(|folder| !["src", "lib"].contains(folder))
}

/// The name that code goes by: its file's, or its folder's for an `index` or the like.
pub fn module(file: &File) -> &str {
    const MIN_LETTERS: usize = 3;
    let stem = path::stem(&file.path);
    if ENTRY_POINTS.contains(&stem) {
        own_folder(file).unwrap_or(file.name())
    } else if stem.chars().count() < MIN_LETTERS {
        file.name()
    } else {
        stem
    }
}

/// What a test file is named after.
pub fn tested(file: &File) -> Option<&str> {
    const ENDINGS: [&str; 6] = ["_tests", "_test", "_spec", "-test", "Tests", "Test"];
    let name = module(file).trim_start_matches("test_");
    let name = ENDINGS
        .iter()
        .find_map(|end| name.strip_suffix(end))
        .unwrap_or(name);
    (!["", "test", "tests", "__tests__", "spec"].contains(&name)).then_some(name)
}

/// What a page is about, going by its path: `docs/2.guide/index.md` gives `guide`.
fn page(file: &File) -> &str {
    let page = file
        .name()
        .rsplit_once('.')
        .map_or(file.name(), |(page, _)| page);
    let is_numbering = |c: char| c.is_ascii_digit() || ".-_".contains(c);
    let names = path::folders(&file.path).chain([page]);
    let mut names = names.map(|name| name.trim_start_matches(is_numbering));
    names
        .rfind(|name| !["", "index", "docs", "doc", "content"].contains(name))
        .unwrap_or(page)
}

fn is_translation(file: &File) -> bool {
    const DATA: [&str; 8] = [
        "json",
        "yml",
        "yaml",
        "po",
        "ftl",
        "properties",
        "xlf",
        "arb",
    ];
    DATA.contains(&path::extension(&file.path))
        && path::folders(&file.path).any(|folder| LOCALE_FOLDERS.contains(&folder))
}
