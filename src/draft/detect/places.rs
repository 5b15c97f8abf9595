//! What a reader would call a file, a group of files, or the place of some lines.

use crate::change::language::{self, Trait};
use crate::change::{Class, File, path};
use crate::draft::facts::Line;
use crate::draft::finding::{Noun, Thing};
use crate::draft::text::{distinct, sole};

/// More files or names than this are not listed one by one.
pub const MAX_NAMES: usize = 3;

/// Function names that would fit almost any function.
#[rustfmt::skip]
const VAGUE_NAMES: &[&str] = &[
    "main", "run", "module", "handler", "handle", "process", "execute", "apply", "call", "create",
    "load", "provide", "setup", "default", "build", "init", "new", "props",
];
const ENTRY_POINTS: &[&str] = &["index", "mod", "init", "__init__", "lib", "main"];
const PROSE_EXTENSIONS: &[&str] = &["md", "mdx", "markdown", "rst", "adoc", "txt"];
const LOCALE_FOLDERS: &[&str] = &["i18n", "l10n", "locale", "locales", "lang", "translations"];

pub fn is_vague(name: &str) -> bool {
    VAGUE_NAMES
        .iter()
        .any(|vague| vague.eq_ignore_ascii_case(name))
}

pub fn is_prose(file: &File) -> bool {
    PROSE_EXTENSIONS.contains(&path::extension(&file.path))
}

fn own_folder(file: &File) -> Option<&str> {
    path::folders(&file.path).rfind(|folder| !["src", "lib"].contains(folder))
}

/// `src/parser.rs` is `parser`, `tests/test_io.py` is the `io` tests, and so on.
pub fn of_file(file: &File) -> Thing {
    let stem = path::stem(&file.path);
    let folder = own_folder(file);
    // A script is run by its file's name, and so is known by it.
    let is_module = file.is_code() && !language::has(&file.path, Trait::Commands);
    match file.class {
        Class::Ci if file.path.contains("workflows/") => Thing::named(Noun::Workflow, stem),
        Class::Changelog if folder.is_none() => Thing::unnamed(Noun::Changelog, 1),
        Class::Doc if stem.eq_ignore_ascii_case("readme") => Thing {
            count: 1,
            ..Thing::all(Noun::Readme, folder)
        },
        Class::Doc
            if folder.is_some() && is_prose(file) && page(file).contains(char::is_lowercase) =>
        {
            Thing::named(Noun::Docs, page(file))
        }
        Class::Test if is_module => Thing::all(Noun::Tests, tested(file)),
        Class::Src | Class::Example if is_module => Thing::named(Noun::Name, module(file)),
        _ if is_translation(file) => Thing::named(Noun::Translations, stem),
        _ => Thing::named(Noun::Name, file.name()),
    }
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

/// A few files by their names, if these can be listed together.
pub fn by_names(files: &[&File]) -> Option<Thing> {
    const MAX_FILES: usize = 50;
    if files.len() > MAX_FILES {
        return None;
    }
    let each = distinct(files.iter().map(|file| of_file(file)));
    if let [only] = &each[..] {
        return Some(only.clone());
    }
    let noun = sole(each.iter().map(|thing| thing.noun))?;
    let are_named = each.iter().all(|thing| !thing.names.is_empty());
    (are_named && each.len() <= MAX_NAMES)
        .then(|| Thing::all(noun, each.into_iter().flat_map(|thing| thing.names)))
}

/// Files by their kind, such as `tests`, or else by their number.
pub fn by_kind(files: &[&File]) -> Thing {
    let noun = match sole(files.iter().map(|file| file.class)) {
        _ if files.iter().all(|file| is_translation(file)) => Noun::Translations,
        Some(Class::Test) => Noun::Tests,
        Some(Class::Doc) => Noun::Docs,
        Some(Class::Ci) => Noun::CiSettings,
        Some(Class::Lock) => Noun::LockFile,
        Some(Class::Deps) => Noun::Manifest,
        Some(Class::Example) => Noun::Example,
        Some(Class::Asset) => Noun::Asset,
        // These may be the sources alone, out of a change with more files.
        Some(Class::Src) => Noun::SourceFile,
        _ => Noun::File,
    };
    Thing::unnamed(noun, files.len())
}

/// The folder that holds all of the files, if its name says something.
pub fn folder_of(files: &[&File]) -> Option<Thing> {
    const PLAIN: [&str; 9] = [
        "",
        "src",
        "lib",
        "docs",
        "test",
        "tests",
        "__tests__",
        "workflows",
        "examples",
    ];
    let name = path::name(path::common_folder(
        files.iter().map(|file| file.path.as_str()),
    ));
    let is_plain = PLAIN.contains(&name) || LOCALE_FOLDERS.contains(&name) || name.starts_with('.');
    (!is_plain).then(|| Thing::named(Noun::Name, name))
}

/// The one file that all of these are.
pub fn sole_file<'a>(files: impl IntoIterator<Item = &'a File>) -> Option<Thing> {
    sole(files.into_iter().map(of_file))
}

/// The function, type or file that holds all of the lines.
pub fn of_lines<'l, 'a: 'l>(lines: impl Iterator<Item = &'l Line<'a>> + Clone) -> Option<Thing> {
    let site = sole(lines.clone().map(Line::site)).flatten();
    let owner = || sole(lines.clone().map(|line| line.within.owner)).flatten();
    let name = site
        .filter(|name| !is_vague(name))
        .or_else(|| Some(owner()?.name));
    if let Some(name) = name {
        return Some(Thing::named(Noun::Name, name));
    }
    file_of_lines(lines)
}

pub fn file_of_lines<'l, 'a: 'l>(mut lines: impl Iterator<Item = &'l Line<'a>>) -> Option<Thing> {
    let file = lines.next()?.file;
    lines
        .all(|line| std::ptr::eq(line.file, file))
        .then(|| of_file(file))
}
