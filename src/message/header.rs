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
    pub commit_type: String,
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
        let (breaking, subject_start) = match separator(line, prefix_end) {
            Err(Malformed { at: 0, .. }) => {
                return Err(Malformed {
                    at: 0,
                    expected: Expected::Type,
                });
            }
            other => other?,
        };
        Ok(Self {
            line,
            type_span: 0..type_end,
            scope_span,
            breaking,
            subject_span: subject_start..line.len(),
        })
    }

    pub fn commit_type(&self) -> &'a str {
        &self.line[self.type_span.clone()]
    }

    /// Empty where there is none.
    pub fn scope(&self) -> &'a str {
        self.scope_span.clone().map_or("", |span| &self.line[span])
    }

    pub fn prefix(&self) -> Prefix {
        Prefix {
            commit_type: self.commit_type().to_owned(),
            scope: self.scope().to_owned(),
        }
    }

    pub fn subject(&self) -> &'a str {
        &self.line[self.subject_span.clone()]
    }
}

/// The line for these parts. An empty scope is left out.
pub fn join(commit_type: &str, scope: &str, breaking: bool, subject: &str) -> String {
    let mark = if breaking { "!" } else { "" };
    match scope {
        "" => format!("{commit_type}{mark}: {subject}"),
        _ => format!("{commit_type}({scope}){mark}: {subject}"),
    }
}

/// A type has letters, digits and `_`, in any script.
fn type_end(line: &str) -> usize {
    line.find(|c: char| !c.is_alphanumeric() && c != '_')
        .unwrap_or(line.len())
}

/// The scope ends at the first `)` that a separator follows, so it may hold parentheses itself.
fn scope(line: &str, start: usize) -> Result<Option<Range<usize>>, Malformed> {
    let rest = &line[start..];
    if !rest.starts_with('(') {
        return Ok(None);
    }
    let closers = || rest.match_indices(')').map(|(offset, _)| start + offset);
    let before_separator = closers().find(|end| separator(line, end + 1).is_ok());
    match before_separator.or_else(|| closers().next()) {
        Some(end) => Ok(Some(start + 1..end)),
        None => Err(Malformed {
            at: start + rest.find([':', ' ']).unwrap_or(rest.len()),
            expected: Expected::ClosingParenthesis,
        }),
    }
}

/// Reads `: ` or `!: `. Returns whether it has the `!`, and where the description starts.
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_header_is_split_into_its_parts() {
        let header = Header::parse("fix(a(b))!: keep (x): y").unwrap();
        assert_eq!(
            (header.commit_type(), header.scope(), header.subject()),
            ("fix", "a(b)", "keep (x): y")
        );
        assert_eq!(
            join(
                header.commit_type(),
                header.scope(),
                header.breaking,
                header.subject()
            ),
            header.line
        );
    }

    #[test]
    fn a_malformed_header_says_what_is_missing_and_where() {
        for (line, at, expected) in [
            ("#12 junk", 0, Expected::Type),
            ("fix retry", 3, Expected::Colon),
            ("fix:retry", 4, Expected::Space),
            ("fix(api: retry", 7, Expected::ClosingParenthesis),
        ] {
            assert_eq!(
                Header::parse(line),
                Err(Malformed { at, expected }),
                "{line}"
            );
        }
    }
}
