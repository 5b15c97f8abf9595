//! Wraps long lines of prose for `check --fix`. Code, tables, URLs and trailers stay as they are.

use crate::message::buffer::Buffer;
use crate::message::fence::{Fences, Line};
use crate::message::{sections, trailers};
use crate::rules::setting::Settings;
use crate::rules::{RuleId, prose};
use crate::text;

/// Markdown takes a line with this much indentation for code.
const CODE_INDENT: usize = 4;
/// A footer's key or a list's marker is never longer, and reading on would make a long line cost quadratic time.
const LINE_START_CHARS: usize = 100;

/// The message with each line of prose wrapped to the limit for its part.
pub fn wrapped(buffer: &Buffer, settings: &Settings) -> Buffer {
    let mut result = buffer.clone();
    result.raw.clear();
    let mut copied = 0;
    let mut reader = Reader::default();
    let under_header = || {
        buffer
            .content()
            .skip_while(|(_, line)| line.is_empty())
            .skip(1)
    };
    let footer_start = prose::closing_footer_start(under_header()).unwrap_or(usize::MAX);
    for (span, line) in under_header() {
        if !reader.is_prose(&line, span.start >= footer_start) {
            continue;
        }
        let limit = settings.limit(if reader.is_in_footer {
            RuleId::FooterMaxLineLength
        } else {
            RuleId::BodyMaxLineLength
        });
        if text::length(&line) > limit {
            result.raw.extend(&buffer.raw[copied..span.start]);
            let end = result.raw.len();
            let lines = wrap(&line, limit, &buffer.cleanup.marker);
            result.splice(end..end, &(lines.join("\n") + "\n"));
            copied = span.end;
        }
    }
    result.raw.extend(&buffer.raw[copied..]);
    result
}

/// Reads the lines under the header in order, and tells prose from the rest.
#[derive(Default)]
struct Reader {
    fences: Fences,
    /// The rules count everything from the first line that looks like a footer as the footer.
    is_in_footer: bool,
    is_in_list: bool,
    follows_trailer: bool,
}

impl Reader {
    fn is_prose(&mut self, line: &str, is_in_closing_footer: bool) -> bool {
        let words = line.trim_start();
        let indent = &line[..line.len() - words.len()];
        self.is_in_footer |= sections::starts_footer(line);
        let is_folded = self.follows_trailer && !indent.is_empty();
        self.follows_trailer = is_folded || prose::is_trailer(line, is_in_closing_footer);
        if self.fences.read(line) != Line::Prose {
            return false;
        }
        let is_item = list_marker(words).is_some();
        if indent.is_empty() && !words.is_empty() {
            self.is_in_list = is_item;
        }
        let is_indented = indent.contains('\t') || indent.len() >= CODE_INDENT;
        let is_code = (is_indented && !(is_item && self.is_in_list))
            || words.starts_with(['|', '#', '{', '<'])
            || words.starts_with("$ ");
        let is_trailer = self.follows_trailer || trailers::ours(words).is_some();
        !is_code && !is_trailer && !line.contains("://")
    }
}

/// The `- ` or `12. ` that starts a list item.
fn list_marker(words: &str) -> Option<&str> {
    let (first, _) = words.split_once(' ')?;
    let is_numbered = first
        .strip_suffix(['.', ')'])
        .is_some_and(|number| number.parse::<u8>().is_ok());
    if !is_numbered && !matches!(first, "-" | "*" | "+") {
        return None;
    }
    Some(&words[..=first.len()])
}

/// One line as several. A list item's further lines are indented under its text, and a quotation's repeat its `>`.
fn wrap(line: &str, limit: usize, comment_marker: &str) -> Vec<String> {
    let words = line.trim_start_matches([' ', '>']);
    let margin = &line[..line.len() - words.len()];
    let marker = list_marker(words).unwrap_or_default();
    let hanging = format!("{margin}{}", " ".repeat(marker.len()));
    let mut lines = Vec::new();
    let mut current = format!("{margin}{marker}");
    let pieces = pieces(&words[marker.len()..], comment_marker);
    for (index, piece) in pieces.iter().enumerate() {
        if index > 0 && text::length(&current) + text::length(piece.trim_end()) > limit {
            lines.push(current.trim_end().to_owned());
            current.clone_from(&hanging);
        }
        current += piece;
    }
    lines.push(current);
    lines
}

/// The runs of words between which a line may break, each with the spaces after it.
fn pieces(words: &str, comment_marker: &str) -> Vec<String> {
    let mut pieces: Vec<String> = Vec::new();
    let mut rest = words;
    let pairs_backticks = words.matches('`').count().is_multiple_of(2);
    let mut is_in_code = false;
    for word in words.split_inclusive(' ') {
        match pieces.last_mut() {
            Some(last) if is_in_code || !may_start_line(rest, comment_marker) => *last += word,
            _ => pieces.push(word.to_owned()),
        }
        if pairs_backticks && !word.matches('`').count().is_multiple_of(2) {
            is_in_code = !is_in_code;
        }
        rest = &rest[word.len()..];
    }
    pieces
}

/// At the start of a line, some words would turn into a comment, a footer, a list item or a block of code.
fn may_start_line(rest: &str, comment_marker: &str) -> bool {
    let start = text::head(rest, LINE_START_CHARS);
    let marks = [" ", "#", ">", "---", "```", "~~~", comment_marker];
    !marks.iter().any(|mark| start.starts_with(mark))
        && !sections::starts_footer(start)
        && list_marker(start).is_none()
}

#[cfg(test)]
mod tests {
    use super::*;

    fn wrap_at(limit: usize, line: &str) -> String {
        wrap(line, limit, "#").join("\n")
    }

    #[test]
    fn prose_breaks_at_spaces() {
        assert_eq!(wrap_at(9, "one two three four"), "one two\nthree\nfour");
    }

    #[test]
    fn a_list_item_hangs_and_a_quotation_repeats_its_mark() {
        assert_eq!(wrap_at(10, "- one two three"), "- one two\n  three");
        assert_eq!(wrap_at(10, "> one two three"), "> one two\n> three");
    }

    #[test]
    fn no_new_line_reads_as_a_comment_or_a_footer() {
        assert_eq!(wrap_at(12, "it is as in #12"), "it is\nas in #12");
        assert_eq!(wrap_at(10, "mind this note: a"), "mind\nthis note:\na");
    }

    #[test]
    fn inline_code_stays_on_one_line() {
        assert_eq!(
            wrap_at(12, "run `git add -p` now"),
            "run\n`git add -p`\nnow"
        );
    }

    #[test]
    fn code_urls_tables_and_trailers_are_not_prose() {
        let mut reader = Reader::default();
        for line in [
            "```",
            "in a fence",
            "```",
            "    indented",
            "| a | b |",
            "see https://example.com",
            "Reviewed-by: A",
            " folded under it",
        ] {
            assert!(!reader.is_prose(line, false), "{line}");
        }
        assert!(reader.is_prose("Note: plain words", false));
    }
}
