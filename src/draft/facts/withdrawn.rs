//! Which public names a change removes, renames or makes private.

use std::collections::HashSet;

use super::{Declaration, Line, declarations};
use crate::draft::change::language::{self, Trait};
use crate::draft::change::symbol::{Kind, split_name};
use crate::draft::change::{Class, File};
use crate::draft::text::{distinct, is_identifier, setting, tokens};
use crate::path;

const PRIVATE_FOLDERS: &[&str] = &["internal", "scripts"];
/// How lines start that pass names on from elsewhere.
const EXPORT_LISTS: &[&str] = &["pub use ", "pub mod ", "export {", "module.exports = {"];

pub fn names<'a>(deleted: &[Line<'a>], added: &[Line]) -> Vec<&'a str> {
    let mut offered = still_offered(added);
    let public: Vec<Declaration> = declarations(deleted)
        .filter(|found| is_public(&found.line) && offered.insert(found.symbol.name))
        .collect();
    let gone: HashSet<&str> = public.iter().map(|found| found.symbol.name).collect();
    let goes_with_its_type = |line: &Line| {
        line.within
            .owner
            .is_some_and(|owner| gone.contains(owner.name))
    };
    let outermost = public
        .iter()
        .filter(|found| !goes_with_its_type(&found.line));
    let mut names: Vec<&str> = outermost.map(|found| found.symbol.name).collect();

    let shared = || {
        deleted
            .iter()
            .filter(|line| is_shared(line.file) && !line.within.is_test)
    };
    names.extend(
        shared()
            .flat_map(passed_on)
            .filter(|name| !offered.contains(name)),
    );
    let members: Vec<&str> = shared()
        .filter(|line| !goes_with_its_type(line))
        .filter_map(public_member)
        .collect();
    if !members.is_empty() {
        let written: HashSet<&str> = added.iter().flat_map(|line| tokens(line.text)).collect();
        names.extend(members.into_iter().filter(|name| !written.contains(name)));
    }
    distinct(names)
}

/// The names that the new lines declare as public, pass on, or keep as an alias.
fn still_offered<'a>(added: &[Line<'a>]) -> HashSet<&'a str> {
    let mut offered = HashSet::new();
    for line in added {
        if is_public(line) {
            offered.extend(line.declares.map(|symbol| symbol.name));
        }
        // A private `use` or `mod` offers nothing, while another language's import may.
        let is_import = line.is_import && !line.text.starts_with("use ");
        if is_import || is_export_list(line.text) || is_export_list(line.within.parent) {
            offered.extend(tokens(line.text));
        }
        if line.within.parent.is_empty() {
            offered.extend(setting(line.text).map(|(alias, _)| alias));
        }
    }
    offered
}

fn is_shared(file: &File) -> bool {
    let mut folders = path::folders(&file.path);
    file.class == Class::Src && !folders.any(|folder| PRIVATE_FOLDERS.contains(&folder))
}

/// Whether a line declares something that users of the code can see.
fn is_public(line: &Line) -> bool {
    let Some(symbol) = line.declares.filter(|_| is_shared(line.file)) else {
        return false;
    };
    let Some(owner) = line.within.owner.filter(|owner| owner.kind == Kind::Type) else {
        return symbol.exported;
    };
    let is_in_contract =
        tokens(line.within.parent).any(|word| ["interface", "trait"].contains(&word));
    let needs_no_mark = is_in_contract || language::has(&line.file.path, Trait::PublicMembers);
    let is_marked_private = symbol.name.starts_with('_')
        || ["private ", "protected ", "#"]
            .iter()
            .any(|mark| line.text.starts_with(mark));
    owner.exported && (symbol.exported || (needs_no_mark && !is_marked_private))
}

fn is_export_list(line: &str) -> bool {
    EXPORT_LISTS.iter().any(|start| line.starts_with(start))
}

/// The names in `pub use a::{b, c as d};`, in `export { b }`, or among the imports of an `__init__.py`.
fn passed_on<'a>(line: &Line<'a>) -> Vec<&'a str> {
    let is_package_import = line.file.name() == "__init__.py" && line.text.starts_with("from .");
    if !is_package_import && !is_export_list(line.text) {
        return Vec::new();
    }
    let list = line.text.split(" from ").next().unwrap_or_default();
    let list = list.split_once(" import ").map_or(list, |(_, names)| names);
    let last_name = |item: &'a str| {
        let name = tokens(item.trim_end_matches([';', '}', ')', ' '])).last()?;
        (is_identifier(name) && name != "self" && !name.starts_with('_')).then_some(name)
    };
    list.split(',').filter_map(last_name).collect()
}

/// The name of a field or a variant that stands directly in a public type.
fn public_member<'a>(line: &Line<'a>) -> Option<&'a str> {
    let (owner, parent) = (line.within.owner?, line.within.parent);
    let is_direct = line.within.function.is_none() && tokens(parent).any(|word| word == owner.name);
    if !owner.exported
        || owner.kind != Kind::Type
        || !is_direct
        || !line.is_code()
        || line.declares.is_some()
    {
        return None;
    }
    let head = line.text.split([':', '=', ';', '{', '(', '?']).next()?;
    let first = split_name(line.text).0;
    let is_listed = tokens(parent).any(|word| ["enum", "interface"].contains(&word));
    let is_capital = language::has(&line.file.path, Trait::NameBeforeType)
        && first.starts_with(char::is_uppercase);
    let name = if is_capital {
        first
    } else if is_listed || line.text.starts_with("pub ") || line.text.starts_with("public ") {
        tokens(head.trim_end_matches(',')).last()?
    } else {
        return None;
    };
    is_identifier(name).then_some(name)
}
