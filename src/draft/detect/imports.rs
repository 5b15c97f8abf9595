//! Finds the imports that come or go, in a change of nothing else.

use super::places::{self, MAX_NAMES};
use super::{Candidates, Scene, only_in};
use crate::draft::facts::Line;
use crate::draft::finding::{Action, Finding, Noun, Thing};
use crate::draft::text::{distinct, quoted};

/// Words of an import that are not the name of what it brings in.
#[rustfmt::skip]
const IMPORT_WORDS: &[&str] = &[
    "from", "import", "type", "self", "use", "pub", "include", "require", "require_relative",
    "source", "export", "part", "using",
];
const MAX_LINES: usize = 200;

/// `+import sys` and nothing else: `import sys in app`.
pub fn changed<'a>(scene: &Scene<'_, 'a>) -> Candidates<'a> {
    let facts = scene.facts;
    let is_import = |line: &&Line| line.is_import && line.file.class == facts.main_class();
    let (added, deleted) = (
        facts.added.iter().filter(is_import),
        facts.deleted.iter().filter(is_import),
    );
    let lines = added.clone().chain(deleted.clone());
    if facts.code().next().is_some() || lines.clone().next().is_none() || facts.is_formatting() {
        return Vec::new();
    }
    let is_passed_on = |line: &&Line| line.text.starts_with("pub use ");
    let names = |lines: &mut dyn Iterator<Item = &Line<'a>>| {
        distinct(lines.take(MAX_LINES).flat_map(imported_names))
    };
    let (after, before) = (names(&mut added.clone()), names(&mut deleted.clone()));
    let (new, old) = (only_in(&after, &before), only_in(&before, &after));
    let passed_on = only_in(
        &names(&mut added.filter(is_passed_on)),
        &names(&mut deleted.filter(is_passed_on)),
    );
    let finding = match (passed_on.len(), new.len(), old.len()) {
        (1..=MAX_NAMES, _, 0) => {
            Finding::Edited(Action::Reexport, Thing::all(Noun::Name, passed_on))
        }
        (0, 1..=MAX_NAMES, 0) => Finding::Edited(Action::Import, Thing::all(Noun::Name, new)),
        (0, 0, 1..=2) => Finding::Removed(Thing::all(Noun::Import, old)),
        (0, 0, count @ 3..) => Finding::Removed(Thing::unnamed(Noun::Import, count)),
        (0, 1, 1) => Finding::Replaced {
            old: Thing::all(Noun::Import, old),
            new: Thing::all(Noun::Name, new),
        },
        _ => Finding::Edited(Action::Update, Thing::unnamed(Noun::Import, 2)),
    };
    let place = places::file_of_lines(lines.clone());
    vec![
        finding
            .explaining(facts.share_of_lines(lines), facts.main_class())
            .at(place),
    ]
}

/// What an import brings in: the last name of each of its items, or else its quoted module.
fn imported_names<'a>(line: &Line<'a>) -> Vec<&'a str> {
    if line.text.starts_with("package ") || line.text.starts_with("namespace ") {
        return Vec::new();
    }
    let code = line
        .text
        .trim_start_matches('#')
        .split(['"', '\'', '#'])
        .next()
        .unwrap_or_default();
    let code = code.split("//").next().unwrap_or_default();
    let items = code.split_once("import ").map_or(code, |(_, items)| items);
    let is_name = |word: &&str| word.contains(char::is_alphabetic) && !IMPORT_WORDS.contains(word);
    let last_name = |item: &'a str| {
        item.split(" as ")
            .next()?
            .rsplit(|c| " {}()<>;:\\".contains(c))
            .find(is_name)
    };
    let names: Vec<&str> = items.split(',').filter_map(last_name).collect();
    if names.is_empty() {
        return quoted(line.text)
            .map(|(module, _)| module)
            .take(1)
            .collect();
    }
    names
}
