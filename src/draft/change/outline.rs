//! Follows a file's lines to know what encloses the next one. Git's own hunk header names the
//! nearest unindented line above, which is the class rather than the method, or a function that has ended.

use super::language::{self, Language};
use super::{Hunk, symbol};
use crate::message::fence::Fence;
use crate::path;

const MAX_DEPTH: usize = 16;
/// In the order of their usual levels.
const UNDERLINES: [char; 4] = ['=', '-', '~', '^'];
const TAB_WIDTH: usize = 4;
const MAX_HEADING_LEVEL: usize = 6;
const MIN_UNDERLINE_BYTES: usize = 4;

#[derive(Clone, Copy)]
enum Syntax {
    Code(&'static Language),
    Prose,
    /// Sections in square brackets, as in TOML.
    Sections,
    Indented,
}

pub struct Outline {
    syntax: Syntax,
    /// The open headings, outermost first, or the one open section.
    sections: Vec<String>,
    /// Lines with their indents, which rise. Entries from `depth` on are only kept for their buffers.
    open: Vec<(usize, String)>,
    depth: usize,
    previous: String,
    in_block: bool,
}

impl Outline {
    pub fn new(path: &str) -> Self {
        let extension = path::extension(path);
        let syntax = match language::of(path) {
            Some(language) => Syntax::Code(language),
            None if ["md", "mdx", "markdown", "rst", "adoc"].contains(&extension) => Syntax::Prose,
            None if ["toml", "ini", "cfg"].contains(&extension)
                || path::name(path) == "Pipfile" =>
            {
                Syntax::Sections
            }
            None => Syntax::Indented,
        };
        Self {
            syntax,
            sections: Vec::new(),
            open: Vec::new(),
            depth: 0,
            previous: String::new(),
            in_block: false,
        }
    }

    /// Starts again after lines that were not shown; `top` is the last unindented one among them.
    pub fn skip(&mut self, top: &str) {
        self.sections.clear();
        self.depth = 0;
        self.in_block = false;
        if matches!(self.syntax, Syntax::Code(_) | Syntax::Indented) {
            self.see(top);
        }
    }

    pub fn see(&mut self, line: &str) {
        let text = line.trim();
        match self.syntax {
            _ if text.is_empty() => {}
            Syntax::Prose => self.see_prose(line),
            Syntax::Sections if line.starts_with('[') => {
                self.sections = vec![text.to_owned()];
                self.depth = 0;
            }
            Syntax::Code(language) => {
                let was_in_block = self.in_block;
                self.in_block = language.block_open_after(text, &self.previous, was_in_block);
                if !was_in_block && !text.starts_with(language.comment) && !text.starts_with('#') {
                    self.nest(line);
                }
            }
            _ if text.starts_with('#') => {}
            _ => self.nest(line),
        }
        line.clone_into(&mut self.previous);
    }

    fn see_prose(&mut self, line: &str) {
        // A sample may start inside a block, so a fence that names a language always opens one.
        if let Some(fence) = Fence::of_backticks(line) {
            self.in_block = !self.in_block || fence.names_language;
        } else if !self.in_block && heading(line).is_some() {
            self.open_heading(line.to_owned());
        } else if !self.in_block
            && is_underline(line)
            && self.previous.starts_with(char::is_alphanumeric)
        {
            let level = UNDERLINES
                .iter()
                .position(|mark| line.starts_with(*mark))
                .unwrap_or(0)
                + 1;
            self.open_heading(format!("{} {}", "#".repeat(level), self.previous));
        }
    }

    fn open_heading(&mut self, line: String) {
        let level = |line: &str| heading(line).map(|(level, _)| level);
        self.sections.retain(|outer| level(outer) < level(&line));
        self.sections.push(line);
    }

    fn nest(&mut self, line: &str) {
        let (indent, text) = (indent(line), line.trim());
        let continues = continues(text);
        self.depth = self.enclosing(indent + usize::from(continues));
        if continues && self.depth > 0 || self.depth == MAX_DEPTH {
            return;
        }
        if self.depth == self.open.len() {
            self.open.push(Default::default());
        }
        self.open[self.depth].0 = indent;
        line.trim_end().clone_into(&mut self.open[self.depth].1);
        self.depth += 1;
    }

    fn enclosing(&self, indent: usize) -> usize {
        self.open[..self.depth].partition_point(|(outer, _)| *outer < indent)
    }

    /// An empty hunk that starts at the next line.
    pub fn start_hunk(&self) -> Hunk {
        Hunk {
            before: self.previous.clone(),
            in_block: self.in_block,
            ..Hunk::default()
        }
    }

    /// Tells a hunk what encloses it, given its first line with text.
    pub fn place(&self, hunk: &mut Hunk, line: &str) {
        let is_section = matches!(self.syntax, Syntax::Sections) && line.starts_with('[');
        let sections = self.sections.iter().filter(|_| !is_section);
        let enclosing = self.open[..self.enclosing(indent(line))]
            .iter()
            .map(|(_, text)| text);
        hunk.parents = sections.chain(enclosing).cloned().collect();
        let context = hunk.parents.iter().rev().find(|parent| match self.syntax {
            Syntax::Code(language) => symbol::declared(language, parent).is_some(),
            _ => true,
        });
        hunk.context = context.map_or("", |line| line.trim()).to_owned();
    }
}

/// Whether a trimmed line belongs to the one above at its indent, like the end of a long signature.
pub fn continues(text: &str) -> bool {
    (text.starts_with(['}', '>']) && text.ends_with('{'))
        || (text.starts_with(')') && !text.ends_with([';', ',']))
        || matches!(text, "{" | "where")
}

pub fn indent(line: &str) -> usize {
    line.bytes()
        .take_while(|byte| matches!(byte, b' ' | b'\t'))
        .map(|byte| if byte == b'\t' { TAB_WIDTH } else { 1 })
        .sum()
}

/// The level and text of a Markdown or AsciiDoc heading.
pub fn heading(line: &str) -> Option<(usize, &str)> {
    let text = line.trim_start_matches(['#', '=']);
    let level = line.len() - text.len();
    ((1..=MAX_HEADING_LEVEL).contains(&level) && text.starts_with(' '))
        .then(|| (level, text.trim_matches([' ', '#'])))
}

/// Whether a line makes a heading of the line above it.
pub fn is_underline(line: &str) -> bool {
    line.len() >= MIN_UNDERLINE_BYTES
        && UNDERLINES
            .iter()
            .any(|mark| line.trim_end().chars().all(|other| other == *mark))
}
