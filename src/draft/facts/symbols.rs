//! Which functions, types and constants a change declares or removes.

use std::collections::HashSet;

use super::Line;
use crate::draft::change::Class;
use crate::draft::change::symbol::{Kind, Symbol};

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
