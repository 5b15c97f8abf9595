//! Git's trailer grammar, and our two trailers in it.

use std::ops::Range;

use super::cleanup;

pub const TASK_KEY: &str = "TASK-ID";
pub const SNAPSHOT_KEY: &str = "devs-state-snapshot";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Key {
    Task,
    Snapshot,
}

/// One of our two trailers.
#[derive(Clone, Debug)]
pub struct Trailer {
    pub key: Key,
    pub value: String,
    /// Its line with the line break, and any lines folded under it.
    pub line: Range<usize>,
    is_exact: bool,
}

/// What one pass over a message's lines finds.
#[derive(Debug, Default)]
pub struct Scan {
    /// Ours, in order, wherever they stand: a squash leaves them in mid-message.
    pub ours: Vec<Trailer>,
    /// The last paragraph, where git reads it as trailers.
    pub block: Option<Range<usize>>,
    /// Where the last line with text ends.
    pub end: usize,
}

#[derive(Default)]
struct Paragraph {
    start: Option<usize>,
    end: usize,
    is_first: bool,
    trailers: usize,
    others: usize,
    has_gits_own: bool,
    follows_trailer: bool,
    ours: Vec<Trailer>,
}

impl Scan {
    pub fn of_text(text: &str) -> Self {
        Self::of(lines(text), "#")
    }

    /// Git passes over comments when it looks for trailers, even those that it has stored.
    pub fn of<S: AsRef<str>>(
        lines: impl Iterator<Item = (Range<usize>, S)>,
        comment_marker: &str,
    ) -> Self {
        let mut scan = Self::default();
        let mut paragraph = Paragraph {
            is_first: true,
            ..Paragraph::default()
        };
        for (span, line) in lines {
            if !cleanup::trim_end(line.as_ref().as_bytes()).is_empty() {
                scan.end = span.end;
                if line.as_ref().starts_with(comment_marker) && !paragraph.is_first {
                    paragraph.follows_trailer = false;
                } else {
                    paragraph.add(span, line.as_ref());
                }
            } else if paragraph.start.is_some() {
                scan.close(std::mem::take(&mut paragraph));
            }
        }
        scan.close(paragraph);
        let block = scan.block.clone().unwrap_or_default();
        scan.ours
            .retain(|trailer| trailer.is_exact || block.contains(&trailer.line.start));
        scan
    }

    fn close(&mut self, paragraph: Paragraph) {
        let Some(start) = paragraph.start else { return };
        let is_block = paragraph.is_block();
        self.block = is_block.then_some(start..paragraph.end);
        // Among prose, a line that starts with our key may be a sentence about it.
        let is_value =
            |value: &str| !value.is_empty() && (value.starts_with('{') || !value.contains(' '));
        self.ours.extend(
            paragraph
                .ours
                .into_iter()
                .filter(|trailer| is_block || is_value(&trailer.value)),
        );
    }

    pub fn values(&self, key: Key) -> impl DoubleEndedIterator<Item = &str> {
        self.ours
            .iter()
            .filter(move |trailer| trailer.key == key)
            .map(|trailer| trailer.value.as_str())
    }

    pub fn snapshot(&self) -> Option<&str> {
        self.values(Key::Snapshot).next_back()
    }

    /// Each task id once, in order.
    pub fn ids(&self) -> Vec<String> {
        let mut seen = std::collections::HashSet::new();
        self.values(Key::Task)
            .filter(|id| seen.insert(*id))
            .map(str::to_owned)
            .collect()
    }

    /// Whether git finds this trailer, which it does only in the last paragraph.
    pub fn is_visible(&self, trailer: &Trailer) -> bool {
        self.block
            .as_ref()
            .is_some_and(|block| block.contains(&trailer.line.start))
    }
}

impl Paragraph {
    fn add(&mut self, span: Range<usize>, line: &str) {
        let is_header = self.is_first && self.start.is_none();
        self.start.get_or_insert(span.start);
        self.end = span.end;
        if self.follows_trailer && line.starts_with([' ', '\t']) {
            if let Some(folded) = self
                .ours
                .last_mut()
                .filter(|trailer| trailer.line.end == span.start)
            {
                folded.value.push(' ');
                folded.value.push_str(line.trim_ascii());
                folded.line.end = span.end;
            }
            return;
        }
        let is_gits_own =
            line.starts_with("Signed-off-by: ") || line.starts_with("(cherry picked from commit ");
        self.has_gits_own |= is_gits_own;
        self.follows_trailer = is_gits_own || split(line).is_some();
        *(if self.follows_trailer {
            &mut self.trailers
        } else {
            &mut self.others
        }) += 1;
        if let Some((key, value)) = ours(line).filter(|_| !is_header) {
            self.ours.push(Trailer {
                key,
                value: value.to_owned(),
                line: span,
                is_exact: is_exact(line),
            });
        }
    }

    // block = all trailers, or a quarter of the lines where git itself wrote one of them
    fn is_block(&self) -> bool {
        !self.is_first
            && self.trailers > 0
            && (self.others == 0 || (self.has_gits_own && self.trailers * 3 >= self.others))
    }
}

// trailer = 1*(ALPHA / DIGIT / "-") *WSP ":" value, but not a URL
pub fn split(line: &str) -> Option<(&str, &str)> {
    let (key, rest) = line.split_at(
        line.bytes()
            .take_while(|byte| byte.is_ascii_alphanumeric() || *byte == b'-')
            .count(),
    );
    let value = rest.trim_start_matches([' ', '\t']).strip_prefix(':')?;
    (!key.is_empty() && !value.starts_with("//")).then(|| (key, value.trim_ascii()))
}

/// The key and value of a line that is one of our trailers. Git ignores a key's case.
pub fn ours(line: &str) -> Option<(Key, &str)> {
    let (key, value) = split(line)?;
    let known = [(TASK_KEY, Key::Task), (SNAPSHOT_KEY, Key::Snapshot)];
    known
        .into_iter()
        .find(|(name, _)| name.eq_ignore_ascii_case(key))
        .map(|(_, key)| (key, value))
}

/// Whether our key is spelled as we write it. In another case it is ours only among git's trailers, and
/// elsewhere may be a line of YAML.
pub fn is_exact(line: &str) -> bool {
    line.starts_with(TASK_KEY) || line.starts_with(SNAPSHOT_KEY)
}

/// Each line without its break, and its place with it.
pub fn lines(text: &str) -> impl Iterator<Item = (Range<usize>, &str)> {
    let mut end = 0;
    text.split_inclusive('\n').map(move |line| {
        end += line.len();
        (end - line.len()..end, line.trim_end_matches(['\n', '\r']))
    })
}
