//! Text that git or a forge adds to a message after the hook has passed it. The author cannot shorten
//! that text, so it counts towards no limit.

use std::collections::HashSet;
use std::ops::Range;

use crate::message::sections::Message;
use crate::message::trailers::{self, Key};
use crate::message::wording;

/// The added lines, in order, each with its line break. These are `cherry-pick -x`'s line, and the footers that
/// a squash repeats: of ours only the last of each kind counts, and of a person's only the first.
/// A paragraph that is added whole brings the blank line above it.
pub fn lines(message: &Message) -> Vec<Range<usize>> {
    let repeated = repeated_footers(message);
    let mut people = HashSet::new();
    let mut added = Vec::new();
    let lines: Vec<_> = trailers::lines(message.text).skip(1).collect();
    for paragraph in lines.chunk_by(|_, (_, next)| !next.trim().is_empty()) {
        let is_text = |(_, line): &&(Range<usize>, &str)| !line.trim().is_empty();
        let mut is_added = |(span, line): &&(Range<usize>, &str)| {
            let line = line.trim();
            wording::is_cherry_pick_note(line)
                || repeated.contains(&span.start)
                || (wording::names_a_person(line) && !people.insert(line.to_owned()))
        };
        let found: Vec<_> = paragraph.iter().filter(&mut is_added).collect();
        if !found.is_empty() && found.len() == paragraph.iter().filter(is_text).count() {
            added.extend(paragraph.iter().map(|(span, _)| span.clone()));
        } else {
            added.extend(found.into_iter().map(|(span, _)| span.clone()));
        }
    }
    added
}

/// Where each of our trailers starts that another of its kind follows.
fn repeated_footers(message: &Message) -> HashSet<usize> {
    let mut starts = HashSet::new();
    for key in [Key::Task, Key::Snapshot] {
        let ours = message.scan.ours.iter();
        let earlier = ours.filter(|trailer| trailer.key == key).rev().skip(1);
        starts.extend(earlier.map(|trailer| trailer.line.start));
    }
    starts.extend(
        message
            .scan
            .indented
            .iter()
            .map(|trailer| trailer.line.start),
    );
    starts
}

#[cfg(test)]
mod tests {
    use super::*;

    fn added(text: &str) -> String {
        let spans = lines(&Message::parse(text));
        spans.into_iter().map(|span| &text[span]).collect()
    }

    #[test]
    fn a_cherry_picks_paragraph_is_added_with_its_blank_line() {
        let note = format!("(cherry picked from commit {})", "a".repeat(40));
        assert_eq!(
            added(&format!("fix: a\n\nbody\n\n{note}")),
            format!("\n{note}")
        );
    }

    #[test]
    fn all_but_the_last_footer_are_added() {
        let squash = "fix: a\n\n* one\n\nTASK-ID: a-1\n\n* two\n\nTASK-ID: a-2";
        assert_eq!(added(squash), "\nTASK-ID: a-1\n");
    }

    #[test]
    fn a_person_counts_once() {
        let line = "Signed-off-by: A <a@example.com>";
        assert_eq!(added(&format!("fix: a\n\n{line}\n{line}")), line);
    }

    #[test]
    fn an_ordinary_message_has_nothing_added() {
        let text = "fix: a\n\n(cherry picked from commit nowhere)\n\nTASK-ID: a-1";
        assert_eq!(added(text), "");
    }
}
