//! The changed lines of code, each with what it declares and what encloses it.

use crate::draft::change::language::{self, Language};
use crate::draft::change::outline::{continues, indent};
use crate::draft::change::symbol::{self, Kind, Symbol};
use crate::draft::change::{Class, File, Hunk, Side};

#[derive(Clone, Copy, Debug)]
pub struct Line<'a> {
    pub file: &'a File,
    pub hunk: &'a Hunk,
    /// Trimmed, and never empty.
    pub text: &'a str,
    /// The words of a line that is only a comment.
    pub comment: Option<&'a str>,
    pub is_import: bool,
    pub declares: Option<Symbol<'a>>,
    pub within: Place<'a>,
}

#[derive(Clone, Copy, Debug, Default)]
pub struct Place<'a> {
    /// The outermost function, since an inner one means little to a reader.
    pub function: Option<Symbol<'a>>,
    /// The innermost type, group or constant outside any function.
    pub owner: Option<Symbol<'a>>,
    /// The line directly around this one.
    pub parent: &'a str,
    pub is_test: bool,
}

impl<'a> Line<'a> {
    pub fn is_code(&self) -> bool {
        self.comment.is_none() && !self.is_import
    }

    /// Whether the line is the test of an `if`, or a part of one.
    pub fn is_condition(&self) -> bool {
        const STARTS: [&str; 7] = [
            "if ", "if(", "elif ", "else if", "elseif", "guard ", "unless ",
        ];
        let text = self.text.trim_start_matches("} ");
        let joins = |operator: &&str| text.starts_with(operator) || text.ends_with(operator);
        STARTS.iter().any(|start| text.starts_with(start))
            || ["&&", "||"].iter().any(joins)
            || self.within.parent.ends_with("if (")
    }

    /// What the line declares, and what it is part of.
    pub fn symbols(&self) -> impl Iterator<Item = Symbol<'a>> {
        [self.declares, self.within.function, self.within.owner]
            .into_iter()
            .flatten()
    }

    /// The name that tells a reader where the line is.
    pub fn site(&self) -> Option<&'a str> {
        let symbol = match (self.within.function.or(self.declares), self.within.owner) {
            (Some(function), Some(owner)) if function.is_constructor() => owner,
            (function, owner) => function.or(owner)?,
        };
        Some(symbol.name)
    }
}

/// One side of a file's sample; nothing if its language is unknown.
pub fn of(file: &File, side: Side) -> Vec<Line<'_>> {
    let Some(language) = language::of(&file.path) else {
        return Vec::new();
    };
    let mut lines = Vec::new();
    for hunk in &file.hunks {
        let mut nesting = Nesting {
            language,
            open: Vec::new(),
            is_test: file.class == Class::Test,
        };
        for parent in &hunk.parents {
            nesting.enter(parent);
        }
        let (mut in_block, mut above) = (hunk.in_block, hunk.before.as_str());
        let changed = if side == Side::Added {
            &hunk.added
        } else {
            &hunk.deleted
        };
        for full in changed.iter().filter(|line| !line.trim().is_empty()) {
            let text = full.trim();
            let comment = language.comment_text(text).or(in_block.then_some(text));
            in_block =
                language.block_open_after(text, std::mem::replace(&mut above, text), in_block);
            let (declares, within) = if comment.is_some() {
                (None, nesting.around(full))
            } else {
                nesting.enter(full)
            };
            let is_import = language.is_import(text) || language.is_import(within.parent);
            lines.push(Line {
                file,
                hunk,
                text,
                comment,
                is_import,
                declares,
                within,
            });
        }
    }
    lines
}

struct Nesting<'a> {
    language: &'static Language,
    /// Each open line's indent, with the place of the lines inside it.
    open: Vec<(usize, Place<'a>)>,
    is_test: bool,
}

impl<'a> Nesting<'a> {
    fn around(&self, line: &str) -> Place<'a> {
        let depth = indent(line) + usize::from(continues(line.trim()));
        let outer = self.open.iter().rfind(|(indent, _)| *indent < depth);
        outer.map_or(
            Place {
                is_test: self.is_test,
                ..Place::default()
            },
            |(_, place)| *place,
        )
    }

    fn enter(&mut self, line: &'a str) -> (Option<Symbol<'a>>, Place<'a>) {
        let text = line.trim();
        let mut around = self.around(line);
        if continues(text) {
            self.open.retain(|(outer, _)| *outer <= indent(line));
            return (None, around);
        }
        let is_attribute = text == "#[cfg(test)]" || text.ends_with("test]");
        let follows_attribute = self.open.last().is_some_and(|(outer, place)| {
            *outer == indent(line) && place.is_test && place.parent.starts_with("#[")
        });
        around.is_test |= is_attribute
            || follows_attribute
            || text.ends_with("mod tests {")
            || text == "mod test {";
        // Most lines of a function are statements, and not worth reading closely.
        let may_declare = around.function.is_none() || text.ends_with(['{', ':']);
        let declares = if may_declare {
            symbol::declared(self.language, text)
        } else {
            None
        };
        let mut inside = Place {
            parent: text,
            ..around
        };
        match declares {
            _ if around.function.is_some() => {}
            Some(symbol) if symbol.kind == Kind::Function => inside.function = declares,
            Some(_) => inside.owner = declares,
            None => {}
        }
        self.open.retain(|(outer, _)| *outer < indent(line));
        self.open.push((indent(line), inside));
        (declares, around)
    }
}
