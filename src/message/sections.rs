//! A message split into header, body and footer, where commitlint splits it.

use std::ops::Range;

use super::header::{Header, Malformed};
use super::scan::Scan;
use super::trailers::{self, TASK_KEY};

pub struct Message<'a> {
    /// With `\n` line breaks, and none at either end.
    pub text: &'a str,
    pub header_line: &'a str,
    pub header: Result<Header<'a>, Malformed>,
    pub body: Range<usize>,
    pub footer: Range<usize>,
    pub scan: Scan,
}

impl<'a> Message<'a> {
    pub fn parse(text: &'a str) -> Self {
        Self::parse_with_key(text, TASK_KEY)
    }

    /// `task_key` is the team's trailer for a task id.
    pub fn parse_with_key(text: &'a str, task_key: &str) -> Self {
        let header_line = text.split('\n').next().unwrap_or_default();
        let mut rest = trailers::lines(text).skip(1);
        let footer_start = rest
            .find(|(_, line)| starts_footer(line))
            .map_or(text.len(), |(span, _)| span.start);
        let between = text[header_line.len()..footer_start].trim_start_matches('\n');
        let body_start = footer_start - between.len();
        Self {
            text,
            header_line,
            header: Header::parse(header_line),
            body: body_start..body_start + between.trim_end_matches('\n').len(),
            footer: footer_start..text.len(),
            scan: Scan::of_text(text, task_key),
        }
    }

    /// The line and column, both from 1, of a byte offset.
    pub fn position(&self, offset: usize) -> (usize, usize) {
        let before = &self.text[..offset];
        let line_start = before.rfind('\n').map_or(0, |newline| newline + 1);
        (
            before.bytes().filter(|byte| *byte == b'\n').count() + 1,
            before[line_start..].chars().count() + 1,
        )
    }
}

/// A stored message in the form that `Message::parse` takes.
pub fn normalize(stored: &str) -> std::borrow::Cow<'_, str> {
    let text = stored
        .trim_start_matches(['\u{feff}', '\n', '\r'])
        .trim_end_matches(['\n', '\r']);
    if text.contains('\r') {
        text.replace("\r\n", "\n").into()
    } else {
        text.into()
    }
}

// footer = token (":" 1*WSP / 1*WSP "#") 1*CHAR
pub fn starts_footer(line: &str) -> bool {
    let token_end = line
        .bytes()
        .take_while(|byte| byte.is_ascii_alphanumeric() || b"_-".contains(byte))
        .count();
    let rest = &line[token_end..];
    let has_value = match rest.strip_prefix(':') {
        Some(value) => value.starts_with(char::is_whitespace) && value.chars().nth(1).is_some(),
        None => {
            rest.starts_with(char::is_whitespace)
                && rest
                    .trim_start()
                    .strip_prefix('#')
                    .is_some_and(|issue| !issue.is_empty())
        }
    };
    let note = line
        .strip_prefix("* ")
        .map_or(line, str::trim_start)
        .get(..BREAKING.len());
    (token_end > 0 && has_value)
        || note.is_some_and(|note| note.replace('-', " ").eq_ignore_ascii_case(BREAKING))
}

const BREAKING: &str = "BREAKING CHANGE:";

/// What follows `BREAKING CHANGE:` or `BREAKING-CHANGE:` at the start of a line.
pub fn breaking_note(line: &str) -> Option<&str> {
    line.strip_prefix(BREAKING)
        .or_else(|| line.strip_prefix("BREAKING-CHANGE:"))
}
