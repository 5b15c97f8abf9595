//! The first line of a message.

use std::ops::Range;

/// A line that follows `type ["(" scope ")"] ["!"] ": " subject`, as byte ranges into it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Header<'a> {
    pub line: &'a str,
    pub type_span: Range<usize>,
    /// Without the parentheses; empty for `()`.
    pub scope_span: Option<Range<usize>>,
    pub breaking: bool,
    pub subject_span: Range<usize>,
}

/// The type and the scope that stand before a description. The scope is empty where there is none.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Prefix {
    pub kind: String,
    pub scope: String,
}

/// Where a line leaves the grammar, and what had to come there.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Malformed {
    pub at: usize,
    pub expected: Expected,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Expected {
    Type,
    ClosingParenthesis,
    Colon,
    Space,
}

impl<'a> Header<'a> {
    pub fn parse(line: &'a str) -> Result<Self, Malformed> {
        let type_end = type_end(line);
        let scope_span = scope(line, type_end)?;
        let prefix_end = scope_span.as_ref().map_or(type_end, |span| span.end + 1);
        let (breaking, subject_start) =
            separator(line, prefix_end).map_err(|malformed| match malformed.at {
                0 => Malformed {
                    at: 0,
                    expected: Expected::Type,
                },
                _ => malformed,
            })?;
        Ok(Self {
            line,
            type_span: 0..type_end,
            scope_span,
            breaking,
            subject_span: subject_start..line.len(),
        })
    }

    pub fn kind(&self) -> &'a str {
        &self.line[self.type_span.clone()]
    }

    /// Empty where there is none.
    pub fn scope(&self) -> &'a str {
        self.scope_span.clone().map_or("", |span| &self.line[span])
    }

    pub fn prefix(&self) -> Prefix {
        Prefix {
            kind: self.kind().to_owned(),
            scope: self.scope().to_owned(),
        }
    }

    pub fn subject(&self) -> &'a str {
        &self.line[self.subject_span.clone()]
    }
}

/// The line for these parts. An empty scope is left out.
pub fn join(kind: &str, scope: &str, breaking: bool, subject: &str) -> String {
    let mark = if breaking { "!" } else { "" };
    match scope {
        "" => format!("{kind}{mark}: {subject}"),
        _ => format!("{kind}({scope}){mark}: {subject}"),
    }
}

// type = *(LETTER / DIGIT / "_"), in any script
fn type_end(line: &str) -> usize {
    line.find(|c: char| !c.is_alphanumeric() && c != '_')
        .unwrap_or(line.len())
}

// scope = "(" *CHAR ")", up to the first ")" that a separator follows
fn scope(line: &str, start: usize) -> Result<Option<Range<usize>>, Malformed> {
    if !line[start..].starts_with('(') {
        return Ok(None);
    }
    let mut closers = line[start..]
        .match_indices(')')
        .map(|(offset, _)| start + offset);
    let end = closers
        .clone()
        .find(|end| separator(line, end + 1).is_ok())
        .or_else(|| closers.next());
    let unclosed = || Malformed {
        at: line[start..]
            .find([':', ' '])
            .map_or(line.len(), |offset| start + offset),
        expected: Expected::ClosingParenthesis,
    };
    end.map(|end| Some(start + 1..end)).ok_or_else(unclosed)
}

// separator = ["!"] ":" SP
fn separator(line: &str, start: usize) -> Result<(bool, usize), Malformed> {
    let breaking = line[start..].starts_with('!');
    let colon = start + usize::from(breaking);
    match line.as_bytes()[colon..] {
        [b':', b' ', ..] => Ok((breaking, colon + 2)),
        [b':', ..] => Err(Malformed {
            at: colon + 1,
            expected: Expected::Space,
        }),
        _ => Err(Malformed {
            at: colon,
            expected: Expected::Colon,
        }),
    }
}
