//! A message file as an editor holds it, with git's comments and ours.
//!
//! Edits work on whole lines, so that the lines which they leave alone keep their bytes in any encoding.

use std::borrow::Cow;
use std::collections::HashSet;
use std::ops::Range;

use super::charset::Charset;
use super::cleanup::{self, Cleanup, Mode};
use super::scan::Scan;
use super::trailers::{self, TASK_KEY};

/// What follows the comment marker in each comment of ours.
const COMMENT_LABEL: &str = " pith|";
/// The scissors line, and git's two lines about it.
const SCISSORS_LINES: usize = 3;

#[derive(Clone, Debug)]
pub struct Buffer {
    pub raw: Vec<u8>,
    pub cleanup: Cleanup,
    pub charset: Charset,
    /// The trailer that holds a task id. `TASK-ID` is read beside it.
    pub task_key: String,
    pub trailer_syntax: trailers::Syntax,
}

impl Buffer {
    /// A message that needs no more than git's white-space clean-up, as with `git commit -m`.
    pub fn plain(text: &str) -> Self {
        let cleanup = Cleanup {
            mode: Mode::Whitespace,
            marker: cleanup::DEFAULT_MARKER.into(),
            cuts: false,
        };
        Self::new(text.into(), cleanup, Charset::Utf8)
    }

    /// Git misses a scissors line that an editor has saved with CRLF, and would commit the diff under it.
    pub fn new(mut raw: Vec<u8>, cleanup: Cleanup, charset: Charset) -> Self {
        let scissors = cleanup.above_scissors(&raw).len();
        let scissors_line = cleanup::lines(&raw[scissors..]).next();
        if let Some(line) = scissors_line {
            let line_break = scissors + cleanup::trim_end(line).len()..scissors + line.len();
            raw.splice(line_break, [b'\n']);
        }
        Self {
            raw,
            cleanup,
            charset,
            task_key: TASK_KEY.to_owned(),
            trailer_syntax: trailers::Syntax::default(),
        }
    }

    /// The bytes that git will store.
    pub fn stored(&self) -> Vec<u8> {
        self.cleanup.apply(&self.raw)
    }

    pub fn stored_text(&self) -> String {
        self.decode(&self.stored()).into_owned()
    }

    /// The stored text with a colon for each other separator of trailers, for a reader that knows no config.
    pub fn text_with_colons(&self) -> String {
        let text = self.stored_text();
        if self.trailer_syntax.separators == ":" {
            return text;
        }
        let with_colon = |line| match self.trailer_syntax.split(line) {
            Some((key, value)) => format!("{key}: {value}\n"),
            None => format!("{line}\n"),
        };
        text.lines().map(with_colon).collect()
    }

    /// In bytes. Git stores each stray byte of a UTF-8 message as two.
    pub fn stored_size(&self) -> usize {
        if self.charset == Charset::Utf8 {
            self.stored_text().len()
        } else {
            self.stored().len()
        }
    }

    pub fn decode<'a>(&self, bytes: &'a [u8]) -> Cow<'a, str> {
        self.charset.decode(bytes)
    }

    /// Whether the commit encoding has every character of a text.
    pub fn can_hold(&self, text: &str) -> bool {
        self.charset.can_hold(text)
    }

    /// The lines that git keeps above any scissors, each with its place in `raw`.
    pub fn content(&self) -> impl Iterator<Item = (Range<usize>, Cow<'_, str>)> {
        let mut end = 0;
        cleanup::lines(self.cleanup.above_scissors(&self.raw)).filter_map(move |line| {
            let span = end..end + line.len();
            end = span.end;
            if self.cleanup.drops(line) {
                return None;
            }
            Some((span, self.decode(cleanup::trim_end(line))))
        })
    }

    /// The first line that git keeps.
    pub fn header(&self) -> Cow<'_, str> {
        self.content()
            .map(|(_, line)| line)
            .find(|line| !line.is_empty())
            .unwrap_or_default()
    }

    pub fn scan(&self) -> Scan {
        self.scan_with(&self.trailer_syntax)
    }

    /// What a git with other trailer settings finds.
    pub fn scan_with(&self, syntax: &trailers::Syntax) -> Scan {
        Scan::of(self.content(), &self.cleanup.marker, &self.task_key, syntax)
    }

    /// Puts `text` in the place of a range of whole lines.
    pub fn splice(&mut self, lines: Range<usize>, text: &str) {
        let mut bytes = self.charset.encode_lossy(text).into_owned();
        let follows_unfinished_line = lines.start > 0 && self.raw[lines.start - 1] != b'\n';
        if follows_unfinished_line {
            bytes.insert(0, b'\n');
        }
        self.raw.splice(lines, bytes);
    }

    /// Drops lines, which come in order. A paragraph that goes whole takes the blank line above it along.
    pub fn remove(&mut self, lines: impl IntoIterator<Item = Range<usize>>) {
        let mut kept = Vec::with_capacity(self.raw.len());
        let mut copied = 0;
        for line in lines {
            kept.extend_from_slice(&self.raw[copied..line.start]);
            copied = line.end;
            let ends_paragraph = cleanup::lines(&self.raw[copied..])
                .next()
                .is_none_or(|next| cleanup::trim_end(next).is_empty());
            if ends_paragraph {
                drop_last_blank_line(&mut kept);
            }
        }
        kept.extend_from_slice(&self.raw[copied..]);
        self.raw = kept;
    }

    pub fn retain_lines(&mut self, keeps: impl Fn(&Cleanup, &[u8]) -> bool) {
        self.raw = cleanup::lines(&self.raw)
            .filter(|line| keeps(&self.cleanup, line))
            .flatten()
            .copied()
            .collect();
    }

    /// Replaces the first line that git keeps, and can part it from the next with a blank one.
    pub fn set_header(&mut self, header: &str, add_blank_line: bool) {
        let Some((line, old)) = self.content().find(|(_, line)| !line.is_empty()) else {
            return;
        };
        let is_changed = old != header;
        if add_blank_line {
            self.splice(line.end..line.end, "\n");
        }
        if is_changed {
            self.splice(line, &format!("{header}\n"));
        }
    }

    /// Replaces all but the comments. Lines that git would take for comments are indented, to keep them.
    pub fn set_text(&mut self, text: &[u8]) {
        let is_text = |line: &[u8]| !self.cleanup.is_comment(line);
        let old: Vec<_> = self
            .content()
            .map(|(line, _)| line)
            .filter(|line| is_text(&self.raw[line.clone()]))
            .collect();
        self.remove(old);
        self.raw = [
            self.kept_from_stripping(text),
            b"\n".to_vec(),
            std::mem::take(&mut self.raw),
        ]
        .concat();
    }

    /// Puts text above what is there. Unless it `has_subject`, the first line stays free for one.
    pub fn prepend_text(&mut self, text: &str, has_subject: bool) {
        if text.is_empty() {
            return;
        }
        // Trailers that `-s` or `--trailer` added join those of the text, or git would no longer see the latter.
        let added = self.stored_text();
        let present: HashSet<&str> = text.lines().collect();
        let is_new = |line: &&str| !line.is_empty() && !present.contains(line);
        let added: String = added
            .lines()
            .filter(is_new)
            .flat_map(|line| [line, "\n"])
            .collect();
        let text = format!("{}{text}\n", if has_subject { "" } else { "\n" });
        let bytes = self.charset.encode_lossy(&text);
        self.set_text(&bytes);
        if !added.is_empty() {
            self.add_trailers(&added);
        }
    }

    /// Indents the lines that git would take for comments.
    fn kept_from_stripping(&self, text: &[u8]) -> Vec<u8> {
        let mut kept = Vec::with_capacity(text.len());
        for line in cleanup::lines(text) {
            if self.cleanup.drops(line) {
                kept.push(b' ');
            }
            kept.extend_from_slice(line);
        }
        kept
    }

    /// Adds lines to the message's trailers.
    pub fn add_trailers(&mut self, lines: &str) {
        let scan = self.scan();
        match scan.block {
            Some(block) => self.splice(block.end..block.end, lines),
            None => self.splice(scan.end..scan.end, &format!("\n{lines}")),
        }
    }
}

/// Takes away a blank line at the end, in either kind of line break.
fn drop_last_blank_line(bytes: &mut Vec<u8>) {
    if bytes.ends_with(b"\n\n") {
        bytes.pop();
    } else if bytes.ends_with(b"\n\r\n") {
        bytes.truncate(bytes.len() - "\r\n".len());
    }
}

impl Buffer {
    /// Adds comments under the message if git is sure to drop them there, and otherwise nowhere.
    /// `commit-msg` cannot be relied on to remove them, since `--no-verify` skips it.
    pub fn add_comments(&mut self, comments: &[String]) {
        let start = self.comment_start();
        let mut block = String::new();
        for comment in comments {
            block += format!("{start} {comment}").trim_end();
            block.push('\n');
        }
        let scissors = self.scissors_that_cut();
        if self.cleanup.mode == Mode::Strip && !scissors.is_some_and(|at| self.is_scissors_mode(at))
        {
            self.insert_under_text(&format!("{block}{start}\n"));
        } else if let Some(scissors) = scissors {
            let gits_lines = cleanup::lines(&self.raw[scissors..]).take(SCISSORS_LINES);
            let at = scissors + gits_lines.map(<[u8]>::len).sum::<usize>();
            self.splice(at..at, &block);
        }
    }

    /// Takes out what `add_comments` put in. Where git keeps comments we added none, so a line that
    /// looks like one of ours is the author's.
    pub fn remove_comments(&mut self) {
        if self.cleanup.mode == Mode::Strip {
            self.remove_old_comments();
        }
    }

    /// As `remove_comments`, for text that an editor once held, whatever git does with it now.
    pub fn remove_old_comments(&mut self) {
        let start = self.comment_start();
        if memchr::memmem::find(&self.raw, start.as_bytes()).is_some() {
            self.retain_lines(|_, line| !line.starts_with(start.as_bytes()));
        }
    }

    /// Whether the file holds the help and the status that git writes for an editor.
    pub fn has_gits_comments(&self) -> bool {
        self.cleanup.has_status_block(&self.raw)
    }

    /// Whether git will store a scissors line, and with it the diff below.
    pub fn stores_scissors(&self) -> bool {
        !self.cleanup.cuts && self.cleanup.above_scissors(&self.raw).len() < self.raw.len()
    }

    fn comment_start(&self) -> String {
        format!("{}{COMMENT_LABEL}", self.cleanup.marker)
    }

    /// Where the scissors line starts, if there is one and git cuts there.
    fn scissors_that_cut(&self) -> Option<usize> {
        let at = self.cleanup.above_scissors(&self.raw).len();
        (self.cleanup.cuts && at < self.raw.len()).then_some(at)
    }

    /// `--cleanup=scissors` strips no comments. It shows in that git puts none just above the scissors.
    fn is_scissors_mode(&self, scissors: usize) -> bool {
        let line_above = cleanup::lines(&self.raw[..scissors]).next_back();
        !line_above.is_some_and(|line| self.cleanup.is_comment(line))
    }

    /// Inserts lines after the author's text and one blank line.
    fn insert_under_text(&mut self, lines: &str) {
        let last_text = self.content().filter(|(_, line)| !line.is_empty()).last();
        let end = last_text.map_or(0, |(span, _)| span.end);
        if self.raw[end..].starts_with(b"\n") {
            self.splice(end + 1..end + 1, lines);
        } else {
            self.splice(end..end, &format!("\n{lines}"));
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn in_editor(text: &str) -> Buffer {
        let mut buffer = Buffer::plain(text);
        (buffer.cleanup.mode, buffer.cleanup.cuts) = (Mode::Strip, true);
        buffer
    }

    #[test]
    fn the_header_is_the_first_line_that_git_keeps() {
        assert_eq!(in_editor("# note\n\nfix: a \nbody\n").header(), "fix: a");
    }

    #[test]
    fn a_new_header_leaves_the_other_bytes_alone() {
        let mut buffer = Buffer::plain("");
        buffer.raw = b"Fix:a\ncaf\xe9\r\n".to_vec();
        buffer.set_header("fix: a", true);
        assert_eq!(buffer.raw, b"fix: a\n\ncaf\xe9\r\n");
    }

    #[test]
    fn a_paragraph_that_goes_whole_takes_its_blank_line() {
        let mut buffer = Buffer::plain("a\n\nb\n\nc\nd\n");
        buffer.remove([3..5, 6..8]);
        assert_eq!(buffer.raw, b"a\n\nd\n");
    }

    #[test]
    fn new_text_keeps_gits_comments_and_escapes_its_own() {
        let mut buffer = in_editor("old\n# status\n");
        buffer.set_text(b"fix: a\n#12\n");
        assert_eq!(buffer.raw, b"fix: a\n #12\n\n# status\n");
    }

    #[test]
    fn trailers_join_the_last_ones_or_start_a_paragraph() {
        for (before, after) in [
            ("fix: a", "fix: a\n\nB: 2\n"),
            ("fix: a\n\nA: 1\n", "fix: a\n\nA: 1\nB: 2\n"),
        ] {
            let mut buffer = Buffer::plain(before);
            buffer.add_trailers("B: 2\n");
            assert_eq!(buffer.stored_text(), after);
        }
    }

    const SCISSORS: &str = "# ------------------------ >8 ------------------------\n# a\n# b\n";

    fn commented(text: &str, mode: Mode) -> Buffer {
        let mut buffer = Buffer::plain(text);
        (buffer.cleanup.mode, buffer.cleanup.cuts) = (mode, true);
        buffer.add_comments(&["note".into()]);
        buffer
    }

    #[test]
    fn comments_go_between_the_text_and_gits_and_come_out_again() {
        let mut buffer = commented("fix: a\n\n# git\n", Mode::Strip);
        assert_eq!(buffer.raw, b"fix: a\n\n# pith| note\n# pith|\n# git\n");
        buffer.remove_comments();
        assert_eq!(buffer.raw, b"fix: a\n\n# git\n");
    }

    #[test]
    fn where_git_only_cuts_they_go_below_the_scissors() {
        let text = format!("fix: a\n\n{SCISSORS}");
        assert_eq!(
            commented(&text, Mode::Strip).raw,
            format!("{text}# pith| note\n").as_bytes()
        );
    }

    #[test]
    fn where_git_keeps_comments_there_are_none() {
        assert_eq!(commented("fix: a\n", Mode::Whitespace).raw, b"fix: a\n");
    }
}
