//! Tells a trailer from a sentence that only starts like one, as `Note: this is slow` does.

use std::ops::Range;

use crate::message::{sections, trailers, wording};

/// Where the paragraphs begin that close the message and that each start with a footer. `lines` are those under the
/// header, with their places.
pub fn closing_footer_start<S: AsRef<str>>(
    lines: impl Iterator<Item = (Range<usize>, S)>,
) -> Option<usize> {
    let mut start = None;
    let mut follows_blank = true;
    for (span, line) in lines {
        let line = line.as_ref();
        let is_blank = line.trim().is_empty();
        if follows_blank && !is_blank {
            let is_footer = sections::starts_footer(line) || wording::is_cherry_pick_note(line);
            start = if is_footer {
                start.or(Some(span.start))
            } else {
                None
            };
        }
        follows_blank = is_blank;
    }
    start
}

/// Above the closing footer, only a key with a hyphen or a `BREAKING CHANGE` note makes a line a trailer.
pub fn is_trailer(line: &str, is_in_closing_footer: bool) -> bool {
    let has_joined_key = trailers::split(line).is_some_and(|(key, _)| key.contains('-'));
    (sections::starts_footer(line) && (has_joined_key || is_in_closing_footer))
        || sections::breaking_note(line).is_some()
        || wording::is_cherry_pick_note(line)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_closing_footer_starts_after_the_last_paragraph_of_prose() {
        let text = "Note: a\n\nprose\n\nCloses #1\n\nRefs: 2";
        assert_eq!(
            closing_footer_start(trailers::lines(text)),
            text.find("Closes")
        );
        assert_eq!(
            closing_footer_start(trailers::lines("Note: a\n\nprose")),
            None
        );
    }

    #[test]
    fn a_plain_word_is_a_key_only_in_the_closing_footer() {
        assert!(is_trailer("Note: a", true));
        assert!(!is_trailer("Note: a", false));
        assert!(is_trailer("Reviewed-by: A", false));
    }
}
