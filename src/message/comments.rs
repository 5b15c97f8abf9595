//! The comments that we show in the editor, and git's own.

use super::buffer::Buffer;
use super::cleanup::{self, Mode};

/// What follows the comment marker in each comment of ours.
const LABEL: &str = " pith|";
/// The scissors line, and git's two lines about it.
const SCISSORS_LINES: usize = 3;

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
        format!("{}{LABEL}", self.cleanup.marker)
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
