//! Which functions, types and constants a change declares, removes or takes out of public view.

use std::collections::HashSet;

use super::Line;
use crate::change::Class;
use crate::change::symbol::{Kind, Symbol};

#[derive(Clone, Copy, Debug)]
pub struct Declaration<'a> {
    pub symbol: Symbol<'a>,
    pub line: Line<'a>,
}

/// The declarations outside tests and functions.
pub fn declarations<'a>(lines: &[Line<'a>]) -> impl Iterator<Item = Declaration<'a>> {
    lines.iter().filter_map(|line| {
        let (symbol, within) = (line.declares?, line.within);
        let is_outer = !within.is_test && !line.is_import && within.function.is_none();
        // Inside a nameless block, such as a callback, a name is local.
        let is_local = !within.parent.is_empty() && within.owner.is_none() && !symbol.exported;
        (is_outer && !is_local && symbol.kind != Kind::Group).then_some(Declaration {
            symbol,
            line: *line,
        })
    })
}

/// What the source declares on one side of the change, and nothing declares on the other.
pub fn only_in<'a>(side: &[Line<'a>], other: &[Line]) -> Vec<Declaration<'a>> {
    let declared = other.iter().filter_map(|line| line.declares);
    let mut taken: HashSet<&str> = declared
        .filter(|symbol| symbol.kind != Kind::Group)
        .map(|symbol| symbol.name)
        .collect();
    declarations(side)
        .filter(|found| found.line.file.class == Class::Src && taken.insert(found.symbol.name))
        .collect()
}

/// The public names that the source declared before the change, and no longer offers.
pub fn withdrawn<'a>(deleted: &[Line<'a>], added: &[Line]) -> Vec<&'a str> {
    let declared = added.iter().filter_map(|line| line.declares);
    let mut offered: HashSet<&str> = declared
        .filter(|symbol| symbol.exported)
        .map(|symbol| symbol.name)
        .collect();
    // A name that moves elsewhere may still be offered from here, by an import or a list of exports.
    let passed_on = added
        .iter()
        .filter(|line| line.is_import || line.text.starts_with("export {"));
    offered.extend(passed_on.flat_map(|line| crate::draft::text::tokens(line.text)));
    let public: Vec<Declaration> = declarations(deleted)
        .filter(|found| is_public(found) && offered.insert(found.symbol.name))
        .collect();
    let names: HashSet<&str> = public.iter().map(|found| found.symbol.name).collect();
    let goes_with_its_type = |found: &Declaration| {
        found
            .line
            .within
            .owner
            .is_some_and(|owner| names.contains(owner.name))
    };
    let outermost = public.iter().filter(|found| !goes_with_its_type(found));
    outermost.map(|found| found.symbol.name).collect()
}

fn is_public(found: &Declaration) -> bool {
    let file = found.line.file;
    let is_private_folder = |folder: &str| ["internal", "scripts"].contains(&folder);
    let is_in_private_type = found
        .line
        .within
        .owner
        .is_some_and(|owner| owner.kind == Kind::Type && !owner.exported);
    found.symbol.exported
        && file.class == Class::Src
        && !is_in_private_type
        && !crate::change::path::folders(&file.path).any(is_private_folder)
}
