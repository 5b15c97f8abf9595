//! A problem with its line and a caret under it.

use std::ops::Range;

use annotate_snippets::{AnnotationKind, Group, Level as Severity, Renderer, Snippet};

use crate::rules::Problem;
use crate::rules::setting::Level;
use crate::{invocation, secrets, text};

/// Bytes shown on either side of the place, and of the place itself.
const WINDOW: usize = 160;
/// We look this far on either side, so that a secret which reaches into the window is still recognised.
const SECRET_WINDOW: usize = 20 * WINDOW;
const TERMINAL_WIDTH: usize = 120;

pub fn render(text: &str, problem: &Problem, rules: &str) -> String {
    let (line, marked) = excerpt(text, &problem.span);
    let severity = if problem.level == Level::Error {
        Severity::ERROR
    } else {
        Severity::WARNING
    };
    let snippet = Snippet::source(&line)
        .line_start(problem.line)
        .annotation(AnnotationKind::Primary.span(marked));
    let message = invocation::adapt(&problem.message);
    let mut group = Group::with_title(severity.primary_title(&*message).id(rules));
    if !text.is_empty() {
        group = group.element(snippet);
    }
    Renderer::styled()
        .term_width(TERMINAL_WIDTH)
        .render(&[group])
}

/// The line where a span starts, safe to print, and the span within it.
fn excerpt(text: &str, span: &Range<usize>) -> (String, Range<usize>) {
    let line_start = text[..span.start]
        .rfind('\n')
        .map_or(0, |newline| newline + 1);
    let line_end = text[span.start..]
        .find('\n')
        .map_or(text.len(), |newline| span.start + newline);
    let end = text.floor_char_boundary(span.end.min(line_end).min(span.start + WINDOW));
    let from = text
        .floor_char_boundary(span.start.saturating_sub(SECRET_WINDOW))
        .max(line_start);
    let mut line =
        text[from..text.floor_char_boundary(line_end.min(end + SECRET_WINDOW))].to_owned();
    for secret in secrets::find(&line) {
        line.replace_range(secret.clone(), &"*".repeat(secret.len()));
    }
    // These replacements keep every offset.
    let line = text::disarm(&line);
    let (start, end) = (span.start - from, end - from);
    let before =
        text::visible(&line[line.floor_char_boundary(start.saturating_sub(WINDOW))..start]);
    let marked = text::visible(&line[start..end]);
    let after = text::visible(&line[end..line.floor_char_boundary(end + WINDOW)]);
    (
        format!("{before}{marked}{after}"),
        before.len()..before.len() + marked.len(),
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_line_where_the_span_starts_is_shown() {
        assert_eq!(
            excerpt("one\ntwo words\nthree", &(8..16)),
            ("two words".into(), 4..9)
        );
    }

    #[test]
    fn a_long_line_is_cut_around_the_span() {
        let words = "a ".repeat(WINDOW);
        let (line, marked) = excerpt(&format!("{words}X{words}"), &(words.len()..words.len() + 1));
        assert_eq!(&line[marked], "X");
        assert_eq!(line.len(), 2 * WINDOW + 1);
    }
}
