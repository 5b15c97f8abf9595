//! A message file as an editor holds it. Edits work on whole lines, so that the lines which
//! they leave alone keep their bytes in any encoding.

use std::borrow::Cow;
use std::collections::HashSet;
use std::ops::Range;

use super::charset::Charset;
use super::cleanup::{self, Cleanup, Mode};
use super::scan::Scan;
use super::trailers::TASK_KEY;

/// What follows the comment marker in each comment of ours.
const GUTTER: &str = " pith|";

#[derive(Clone, Debug)]
pub struct Buffer {
    pub raw: Vec<u8>,
    pub cleanup: Cleanup,
    pub charset: Charset,
    /// The trailer that holds a task id. `TASK-ID` is read beside it.
    pub task_key: String,
}

impl Buffer {
    /// A message that needs no more than git's white-space clean-up, as with `git commit -m`.
    pub fn plain(text: &str) -> Self {
        let cleanup = Cleanup {
            mode: Mode::Whitespace,
            marker: "#".into(),
            cuts: false,
        };
        Self::new(text.into(), cleanup, Charset::Utf8)
    }

    /// Git misses a scissors line that an editor has saved with CRLF, and would commit the diff under it.
    pub fn new(mut raw: Vec<u8>, cleanup: Cleanup, charset: Charset) -> Self {
        let start = cleanup.above_scissors(&raw).len();
        let ending = cleanup::lines(&raw[start..])
            .next()
            .map(|line| start + cleanup::trim_end(line).len()..start + line.len());
        if let Some(ending) = ending {
            raw.splice(ending, [b'\n']);
        }
        Self {
            raw,
            cleanup,
            charset,
            task_key: TASK_KEY.to_owned(),
        }
    }

    /// The bytes that git will store.
    pub fn stored(&self) -> Vec<u8> {
        self.cleanup.apply(&self.raw)
    }

    pub fn stored_text(&self) -> String {
        self.decode(&self.stored()).into_owned()
    }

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
            end += line.len();
            (!self.cleanup.drops(line))
                .then(|| (end - line.len()..end, self.decode(cleanup::trim_end(line))))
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
        Scan::of(self.content(), &self.cleanup.marker, &self.task_key)
    }

    /// Puts `text` in the place of a range of whole lines.
    pub fn splice(&mut self, lines: Range<usize>, text: &str) {
        let needs_break = lines.start > 0 && self.raw[lines.start - 1] != b'\n';
        let bytes = self.charset.encode_lossy(text);
        self.raw.splice(
            lines,
            needs_break
                .then_some(b'\n')
                .into_iter()
                .chain(bytes.iter().copied()),
        );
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
            if let Some(blank) = [&b"\n\n"[..], b"\n\r\n"]
                .iter()
                .find(|blank| ends_paragraph && kept.ends_with(blank))
            {
                kept.truncate(kept.len() + 1 - blank.len());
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
        self.set_text(&self.charset.encode_lossy(&text).into_owned());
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
        let (at, gap) = scan.block.map_or((scan.end, "\n"), |block| (block.end, ""));
        self.splice(at..at, &format!("{gap}{lines}"));
    }

    /// Adds comments under the message, where git is sure to drop them; failing that, nowhere.
    /// `commit-msg` cannot be relied on for that, since `--no-verify` skips it.
    pub fn add_comments(&mut self, comments: &[String]) {
        let marker = &self.cleanup.marker;
        let block: String = comments
            .iter()
            .map(|line| format!("{}\n", format!("{marker}{GUTTER} {line}").trim_end()))
            .collect();
        let above = self.cleanup.above_scissors(&self.raw);
        let is_cut = self.cleanup.cuts && above.len() < self.raw.len();
        // Under `--cleanup=scissors`, which strips nothing else, git puts no comment just above the scissors.
        let only_cuts = is_cut
            && !cleanup::lines(above)
                .next_back()
                .is_some_and(|line| self.cleanup.is_comment(line));
        if self.cleanup.mode == Mode::Strip && !only_cuts {
            let text_end = self
                .content()
                .filter(|(_, line)| !line.is_empty())
                .last()
                .map_or(0, |(line, _)| line.end);
            let has_gap = self.raw[text_end..].starts_with(b"\n");
            let at = text_end + usize::from(has_gap);
            self.splice(
                at..at,
                &format!(
                    "{}{block}{marker}{GUTTER}\n",
                    if has_gap { "" } else { "\n" }
                ),
            );
        } else if is_cut {
            // The scissors line and git's two lines about it stay together.
            let at = above.len()
                + cleanup::lines(&self.raw[above.len()..])
                    .take(3)
                    .map(<[u8]>::len)
                    .sum::<usize>();
            self.splice(at..at, &block);
        }
    }

    /// Takes out what `add_comments` put in. Where git keeps comments we added none, so a line that
    /// looks like one of ours is the author's.
    pub fn remove_comments(&mut self) {
        if self.cleanup.mode == Mode::Strip {
            self.remove_lines_with_gutter();
        }
    }

    /// As `remove_comments`, for text that an editor once held, whatever git does with it now.
    pub fn remove_lines_with_gutter(&mut self) {
        let start = format!("{}{GUTTER}", self.cleanup.marker);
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
}
