//! What git does to a message between the last hook and the commit.

const SCISSORS: &[u8] = b" ------------------------ >8 ------------------------";
/// With `core.commentChar=auto`, git takes the first of these that starts no line.
const AUTO_MARKERS: &[u8] = b"#;@!$%^&|:";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Mode {
    Verbatim,
    Whitespace,
    /// White space and comments.
    Strip,
}

#[derive(Clone, Debug)]
pub struct Cleanup {
    pub mode: Mode,
    pub marker: String,
    /// Whether git drops the scissors line and all below it.
    pub cuts: bool,
}

/// Whether git opens an editor on a message, which decides how it cleans the message up.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Editor {
    Opens,
    Skipped,
    /// `GIT_EDITOR=:` is git's sign for no editor, and also a real editor that does nothing.
    /// Only that editor is given a file with git's comments in it.
    SkippedOrColon,
}

/// The git config that bears on clean-up.
#[derive(Clone, Debug, Default)]
pub struct Settings {
    pub cleanup: Option<String>,
    pub marker: Option<String>,
    /// What a git before 2.45 uses, if `marker` is a `core.commentString`, which it ignores.
    pub older_marker: Option<String>,
    pub verbose: bool,
}

impl Cleanup {
    /// How git will treat `raw`. Hooks cannot see flags, so the file's own shape is evidence too.
    pub fn infer(settings: &Settings, editor: Editor, raw: &[u8]) -> Self {
        let older = settings
            .older_marker
            .as_deref()
            .filter(|older| wrote_status(older, raw));
        let marker = match older.or(settings.marker.as_deref()) {
            Some(auto) if auto.eq_ignore_ascii_case("auto") => auto_marker(raw),
            marker => marker
                .filter(|marker| !marker.is_empty())
                .unwrap_or("#")
                .to_owned(),
        };
        let mut cleanup = Self {
            mode: Mode::Whitespace,
            marker,
            cuts: false,
        };
        let is_editors_file = match editor {
            Editor::Opens => true,
            Editor::Skipped => false,
            Editor::SkippedOrColon => cleanup.has_status_block(raw),
        };
        cleanup.cuts = is_editors_file || settings.verbose;
        cleanup.mode = match settings.cleanup.as_deref() {
            Some("verbatim") => Mode::Verbatim,
            Some("strip") => Mode::Strip,
            Some("whitespace" | "scissors") => Mode::Whitespace,
            _ if is_editors_file && !cleanup.says_comments_stay(raw) => Mode::Strip,
            _ => Mode::Whitespace,
        };
        cleanup
    }

    /// The message that git stores for `raw`.
    pub fn apply(&self, raw: &[u8]) -> Vec<u8> {
        let kept = if self.cuts {
            self.above_scissors(raw)
        } else {
            raw
        };
        if self.mode == Mode::Verbatim {
            return kept.to_vec();
        }
        let mut stored = Vec::with_capacity(kept.len() + 1);
        let mut gap = false;
        for line in lines(kept).filter(|line| !self.drops(line)).map(trim_end) {
            if !line.is_empty() {
                if gap && !stored.is_empty() {
                    stored.push(b'\n');
                }
                stored.extend_from_slice(line);
                stored.push(b'\n');
            }
            gap = line.is_empty();
        }
        stored
    }

    pub fn is_comment(&self, line: &[u8]) -> bool {
        line.starts_with(self.marker.as_bytes())
    }

    pub fn drops(&self, line: &[u8]) -> bool {
        self.mode == Mode::Strip && self.is_comment(line)
    }

    pub fn is_scissors(&self, line: &[u8]) -> bool {
        line.strip_prefix(self.marker.as_bytes())
            .is_some_and(|rest| trim_end(rest) == SCISSORS)
    }

    pub fn above_scissors<'a>(&self, raw: &'a [u8]) -> &'a [u8] {
        let mut starts = memchr::memmem::find_iter(raw, SCISSORS)
            .filter_map(|at| at.checked_sub(self.marker.len()));
        let is_line = |start: &usize| {
            (*start == 0 || raw[start - 1] == b'\n')
                && lines(&raw[*start..])
                    .next()
                    .is_some_and(|line| self.is_scissors(line))
        };
        &raw[..starts.find(is_line).unwrap_or(raw.len())]
    }

    /// Whether `raw` ends in the help and status that git writes for an editor. In every language
    /// that block has an empty comment line, and quotes the marker or lists files after a tab.
    pub fn has_status_block(&self, raw: &[u8]) -> bool {
        let marker = self.marker.as_bytes();
        let above = self.above_scissors(raw);
        let (before, after) = (lines(above).rev(), lines(&raw[above.len()..]));
        let comments = before
            .map_while(|line| line.strip_prefix(marker))
            .chain(after.map_while(|line| line.strip_prefix(marker)));
        let quoted = [b"'", marker, b"'"].concat();
        let (mut has_empty, mut has_sign) = (false, false);
        for comment in comments {
            has_empty |= trim_end(comment).is_empty();
            has_sign |= comment.starts_with(b"\t") || (!has_sign && contains(comment, &quoted));
        }
        has_empty && has_sign
    }

    /// `--cleanup=whitespace` and `--cleanup=verbatim` show only in git's help text.
    fn says_comments_stay(&self, raw: &[u8]) -> bool {
        let phrase = format!("'{}' will be kept", self.marker);
        contains(self.above_scissors(raw), phrase.as_bytes())
    }
}

fn wrote_status(marker: &str, raw: &[u8]) -> bool {
    Cleanup {
        mode: Mode::Strip,
        marker: marker.to_owned(),
        cuts: true,
    }
    .has_status_block(raw)
}

/// Git's own comments end the file, so they show which marker it chose.
fn auto_marker(raw: &[u8]) -> String {
    let starts_a_line = |marker: u8| lines(raw).any(|line| line[0] == marker);
    let starts_status = |marker: u8| wrote_status(&char::from(marker).to_string(), raw);
    let markers = || AUTO_MARKERS.iter().copied();
    let marker = markers()
        .find(|marker| starts_status(*marker))
        .or_else(|| markers().find(|marker| !starts_a_line(*marker)));
    char::from(marker.unwrap_or(b'#')).to_string()
}

/// Lines with their line breaks.
pub fn lines(bytes: &[u8]) -> impl DoubleEndedIterator<Item = &[u8]> {
    bytes.split_inclusive(|byte| *byte == b'\n')
}

/// Git's white space is these four bytes, in any locale.
pub fn trim_end(line: &[u8]) -> &[u8] {
    &line[..line
        .iter()
        .rposition(|byte| !b" \t\r\n".contains(byte))
        .map_or(0, |last| last + 1)]
}

fn contains(line: &[u8], part: &[u8]) -> bool {
    memchr::memmem::find(line, part).is_some()
}
