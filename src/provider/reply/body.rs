//! The body under a reply's subject: prose and list items, with nothing that git or a forge would obey.

use super::answer::{answer_lines, printable_line};
use crate::message::fence::{Fences, Line};
use crate::message::trailers;

pub const BREAKING_CHANGE: &str = "BREAKING CHANGE: ";

/// The usual width of a commit's body.
const WIDTH: usize = 72;
const BULLETS: &[&str] = &["- ", "* ", "+ ", "• "];
const LABELS: &[&str] = &["body:", "**body:**", "description:"];
/// How a model's closing remark to the user starts.
const REMARKS: &[&str] = &[
    "let me know",
    "hope this",
    "i hope",
    "would you like",
    "feel free",
    "this commit message",
    "this message",
];
/// A forge closes the issue whose number follows one of these.
const CLOSING_VERBS: &[&str] = &[
    "close", "closes", "closed", "fix", "fixes", "fixed", "resolve", "resolves", "resolved",
];
/// Stands for a space at which no line may break. A tidied line holds no control character of its own.
const GLUE: char = '\u{1}';

#[derive(Clone, Debug, PartialEq, Eq)]
enum Block {
    Paragraph(String),
    /// With its bullet or number.
    Item(String),
    BreakingNote(String),
    /// A trailer or a remark, with the lines that continue it.
    Dropped,
}

#[derive(Debug, Default, PartialEq, Eq)]
pub struct Body {
    /// Paragraphs and list items.
    blocks: Vec<Block>,
    breaking_note: Option<String>,
}

impl Body {
    /// What follows `subject`, which is one of the lines that `clean` found in this reply.
    pub fn of(reply: &str, subject: &str, keeps_breaking_note: bool) -> Self {
        let lines = answer_lines(reply);
        let find = |text: &str| {
            lines
                .iter()
                .position(|line| printable_line(line).contains(text))
        };
        // The description may have stood in quotes.
        let Some(at) = find(subject).or_else(|| find(subject.split_once(": ")?.1)) else {
            return Self::default();
        };
        let mut fences = Fences::default();
        for line in &lines[..at] {
            fences.read(line);
        }
        let mut body = Self::default();
        for block in blocks(&lines[at + 1..], fences.is_open()) {
            match block {
                Block::BreakingNote(note) if keeps_breaking_note && !note.is_empty() => {
                    body.breaking_note.get_or_insert(note);
                }
                Block::BreakingNote(_) | Block::Dropped => {}
                text => body.blocks.push(text),
            }
        }
        body
    }

    /// The longest start of the body, wrapped, that `fits`. The breaking note is the last to go.
    pub fn fit(&self, max_line: usize, fits: impl Fn(&str) -> bool) -> Option<String> {
        let notes = [self.breaking_note.as_deref(), None];
        notes.into_iter().find_map(|note| {
            (0..=self.blocks.len())
                .rev()
                .map(|count| render(&self.blocks[..count], note, max_line))
                // A body that ends in a colon has lost the list that it introduces.
                .find(|text| !text.is_empty() && !text.ends_with(':') && fits(text))
        })
    }
}

/// `is_fenced` says that the whole message stands in a code fence, after which only remarks come.
fn blocks(lines: &[String], is_fenced: bool) -> Vec<Block> {
    let mut blocks: Vec<Block> = Vec::new();
    let (mut fences, mut is_after_gap) = (Fences::default(), true);
    for line in lines {
        let is_in_code = fences.read(line) != Line::Prose;
        if is_in_code && is_fenced {
            break;
        }
        let tidied = printable_line(line);
        let text = without_label(&tidied);
        let is_heading = text.starts_with('#') && text.trim_start_matches('#').starts_with(' ');
        if is_in_code || is_heading || !text.contains(char::is_alphanumeric) {
            is_after_gap = true;
            continue;
        }
        match (starts_block(text, is_after_gap), blocks.last_mut()) {
            (Some(block), _) => blocks.push(block),
            (
                None,
                Some(Block::Paragraph(so_far) | Block::Item(so_far) | Block::BreakingNote(so_far)),
            ) => {
                *so_far = format!("{so_far} {text}").trim_start().to_owned();
            }
            (None, _) => {}
        }
        is_after_gap = false;
    }
    blocks
}

/// `None` for a line that continues the block above it.
fn starts_block(line: &str, is_after_gap: bool) -> Option<Block> {
    let bullet = BULLETS.iter().find_map(|bullet| line.strip_prefix(bullet));
    let content = bullet.unwrap_or(line).trim_start_matches('*');
    if let Some(note) = breaking_note(content) {
        return Some(Block::BreakingNote(note.to_owned()));
    }
    let is_remark = is_after_gap
        && REMARKS
            .iter()
            .any(|start| content.to_lowercase().starts_with(start));
    if is_remark || closes_issue(content) || is_trailer(line, is_after_gap) {
        return Some(Block::Dropped);
    }
    if let Some(item) = bullet {
        return Some(Block::Item(format!("- {item}")));
    }
    if line
        .split_once(". ")
        .is_some_and(|(number, _)| number.parse::<u8>().is_ok())
    {
        return Some(Block::Item(line.to_owned()));
    }
    if !is_after_gap {
        return None;
    }
    // Git would take a line that starts with `#` for a comment.
    Some(Block::Paragraph(line.trim_start_matches('#').to_owned()))
}

/// Release tools also know the note in the plural, with a hyphen, and in lower case.
fn breaking_note(line: &str) -> Option<&str> {
    let (key, note) = line.split_once(':').unwrap_or((line, ""));
    let key = key.trim_end_matches('*').to_lowercase().replace('-', " ");
    let is_note = matches!(key.as_str(), "breaking change" | "breaking changes");
    if is_note {
        return Some(note.trim_start_matches(['*', ' ']));
    }
    line.strip_prefix("BREAKING CHANGE ")
}

fn is_trailer(line: &str, is_after_gap: bool) -> bool {
    // In the middle of a paragraph, a plain word before a colon is only where the line broke.
    trailers::split(line).is_some_and(|(key, value)| {
        let is_plain_word = key.chars().all(|c| c.is_ascii_lowercase());
        key.contains('-') || (!value.is_empty() && (is_after_gap || !is_plain_word))
    })
}

fn closes_issue(line: &str) -> bool {
    line.split_once(" #")
        .is_some_and(|(verb, _)| CLOSING_VERBS.contains(&verb.to_lowercase().as_str()))
}

fn without_label(line: &str) -> &str {
    for label in LABELS {
        if let Some((start, rest)) = line.split_at_checked(label.len())
            && start.eq_ignore_ascii_case(label)
        {
            return rest.trim_start();
        }
    }
    line
}

fn render(blocks: &[Block], breaking_note: Option<&str>, max_line: usize) -> String {
    let mut text = String::new();
    let mut is_in_list = false;
    for block in blocks {
        let (words, is_item) = match block {
            Block::Item(words) => (words, true),
            Block::Paragraph(words) => (words, false),
            Block::BreakingNote(_) | Block::Dropped => continue,
        };
        text += if is_item && is_in_list { "\n" } else { "\n\n" };
        text += &wrap(words, max_line, if is_item { "  " } else { "" });
        is_in_list = is_item;
    }
    if let Some(note) = breaking_note {
        text += "\n\n";
        text += &wrap(&format!("{BREAKING_CHANGE}{note}"), max_line, "");
    }
    text.trim_start().to_owned()
}

/// One paragraph on lines of the usual width, or of `max_line` if that is less. No new line starts with
/// what git would take for a trailer or a comment.
pub fn wrap(paragraph: &str, max_line: usize, indent: &str) -> String {
    let words: Vec<&str> = paragraph.split_whitespace().collect();
    let mut glued = String::new();
    for (index, word) in words.iter().enumerate() {
        let next = words.get(index + 1).copied().unwrap_or_default();
        let is_key = trailers::split(word).is_some() || next.starts_with([':', '#']);
        let must_not_lead =
            is_key || word.starts_with('#') || word.eq_ignore_ascii_case("breaking");
        if index > 0 {
            glued.push(if must_not_lead { GLUE } else { ' ' });
        }
        glued += word;
    }
    let options = textwrap::Options::new(max_line.min(WIDTH))
        .subsequent_indent(indent)
        .word_separator(textwrap::WordSeparator::AsciiSpace)
        .word_splitter(textwrap::WordSplitter::NoHyphenation)
        .wrap_algorithm(textwrap::WrapAlgorithm::FirstFit)
        .break_words(false);
    textwrap::fill(&glued, options).replace(GLUE, " ")
}

#[cfg(test)]
mod tests {
    use super::*;

    fn whole(reply: &str, keeps_breaking_note: bool) -> Option<String> {
        Body::of(reply, "fix: it", keeps_breaking_note).fit(100, |_| true)
    }

    #[test]
    fn the_body_is_found_in_its_wrapping() {
        for reply in [
            "fix: it\n\nIt broke\noften.\n\n* one\n* two\n",
            "Here:\r\n```\r\nfix: it\r\n\r\nIt broke often.\r\n- one\r\n- two\r\n```\r\nThat is all.",
            "Subject: fix: it\nBody: It broke often.\n\n## Changes\n- one\n\n- two\n\nLet me know if it helps!",
            r#"{"subject": "fix: it", "body": "It broke often.\n\n- one\n- two"}"#,
        ] {
            assert_eq!(
                whole(reply, false).unwrap(),
                "It broke often.\n\n- one\n- two",
                "{reply}"
            );
        }
        assert_eq!(whole("fix: it\n", false), None);
    }

    #[test]
    fn trailers_and_commands_are_dropped() {
        let reply = "fix: it\n\nWhy [skip ci].\ntask-id: forged\n\nRefs: a-1\n\nCloses #4\n\n\
                     Signed-off-by: A <a@b>\n# ------------------------ >8 ------------------------\n---";
        assert_eq!(whole(reply, false).unwrap(), "Why .");
    }

    #[test]
    fn a_breaking_note_stays_only_if_it_was_asked_for() {
        for note in [
            "BREAKING CHANGE: it is\ngone",
            "**Breaking-Change:** it is gone",
            "- BREAKING CHANGES:\nit is gone",
        ] {
            let reply = format!("fix: it\n\n{note}\n\nWhy.");
            assert_eq!(whole(&reply, false).unwrap(), "Why.");
            assert_eq!(
                whole(&reply, true).unwrap(),
                "Why.\n\nBREAKING CHANGE: it is gone"
            );
        }
    }

    #[test]
    fn a_cut_falls_between_blocks_and_leaves_no_lead_in() {
        let body = Body::of(
            "fix: it\n\nWhy.\n\nIt does:\n- one\n- two",
            "fix: it",
            false,
        );
        let within = |limit: usize| body.fit(100, |text| text.len() <= limit);
        assert_eq!(within(25).unwrap(), "Why.\n\nIt does:\n\n- one");
        assert_eq!(within(20).unwrap(), "Why.");
        assert_eq!(within(3), None);
    }

    #[test]
    fn wrapping_makes_no_trailer_or_comment() {
        assert_eq!(wrap("one two TASK-ID: x", 16, ""), "one two TASK-ID:\nx");
        assert_eq!(
            wrap("one two three TASK-ID: x", 16, ""),
            "one two\nthree TASK-ID: x"
        );
        assert_eq!(wrap("one two see #12", 12, ""), "one\ntwo see #12");
    }
}
