//! What git does to a message between the last hook and the commit.

const SCISSORS: &[u8] = b" ------------------------ >8 ------------------------";
pub const DEFAULT_MARKER: &str = "#";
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

/// The git config and the flags that bear on clean-up.
#[derive(Clone, Debug, Default)]
pub struct Settings {
    pub cleanup: Option<String>,
    pub marker: Option<String>,
    /// What a git before 2.45 uses, if `marker` is a `core.commentString`, which it ignores.
    pub older_marker: Option<String>,
    pub verbose: bool,
    /// Whether git's command line was read, so that no flag has to be inferred.
    pub has_flags: bool,
}

impl Settings {
    /// The comment marker that git uses for this file.
    fn marker_in(&self, raw: &[u8]) -> String {
        let configured = match &self.older_marker {
            Some(older) if wrote_status(older, raw) => Some(older),
            _ => self.marker.as_ref(),
        };
        match configured {
            Some(marker) if marker.eq_ignore_ascii_case("auto") => auto_marker(raw),
            Some(marker) if !marker.is_empty() => marker.clone(),
            _ => DEFAULT_MARKER.to_owned(),
        }
    }
}

impl Cleanup {
    /// How git will treat `raw`. Where its flags are unknown, the file's own shape is evidence of them.
    pub fn infer(settings: &Settings, editor: Editor, raw: &[u8]) -> Self {
        let marker = settings.marker_in(raw);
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
        let named = settings.cleanup.as_deref();
        let may_be_scissors = named == Some("scissors") || !settings.has_flags;
        cleanup.cuts = settings.verbose || (is_editors_file && may_be_scissors);
        let keeps_comments = || !settings.has_flags && cleanup.says_comments_stay(raw);
        cleanup.mode = match named {
            Some("verbatim") => Mode::Verbatim,
            Some("strip") => Mode::Strip,
            Some("whitespace" | "scissors") => Mode::Whitespace,
            _ if is_editors_file && !keeps_comments() => Mode::Strip,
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
        let mut follows_blank_line = false;
        for line in lines(kept).filter(|line| !self.drops(line)).map(trim_end) {
            if line.is_empty() {
                follows_blank_line = true;
                continue;
            }
            if follows_blank_line && !stored.is_empty() {
                stored.push(b'\n');
            }
            stored.extend_from_slice(line);
            stored.push(b'\n');
            follows_blank_line = false;
        }
        stored
    }

    pub fn is_comment(&self, line: &[u8]) -> bool {
        line.starts_with(self.marker.as_bytes())
    }

    pub fn drops(&self, line: &[u8]) -> bool {
        self.mode == Mode::Strip && self.is_comment(line)
    }

    fn is_scissors(&self, line: &[u8]) -> bool {
        line.strip_prefix(self.marker.as_bytes())
            .is_some_and(|rest| trim_end(rest) == SCISSORS)
    }

    /// All of `raw` where it has no scissors line.
    pub fn above_scissors<'a>(&self, raw: &'a [u8]) -> &'a [u8] {
        for found in memchr::memmem::find_iter(raw, SCISSORS) {
            let Some(start) = found.checked_sub(self.marker.len()) else {
                continue;
            };
            let starts_line = start == 0 || raw[start - 1] == b'\n';
            if starts_line
                && lines(&raw[start..])
                    .next()
                    .is_some_and(|line| self.is_scissors(line))
            {
                return &raw[..start];
            }
        }
        raw
    }

    /// Whether `raw` ends in the help and status that git writes for an editor. In every language
    /// that block has an empty comment line, and quotes the marker or lists files after a tab.
    pub fn has_status_block(&self, raw: &[u8]) -> bool {
        let marker = self.marker.as_bytes();
        let above = self.above_scissors(raw);
        // With `--verbose` or `--cleanup=scissors`, the block stands on either side of the scissors.
        let before = lines(above)
            .rev()
            .map_while(|line| line.strip_prefix(marker));
        let after = lines(&raw[above.len()..]).map_while(|line| line.strip_prefix(marker));
        let quoted_marker = [b"'", marker, b"'"].concat();
        let (mut has_empty_comment, mut has_help_or_file) = (false, false);
        for comment in before.chain(after) {
            has_empty_comment |= trim_end(comment).is_empty();
            has_help_or_file =
                has_help_or_file || comment.starts_with(b"\t") || contains(comment, &quoted_marker);
        }
        has_empty_comment && has_help_or_file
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
    let markers = || {
        AUTO_MARKERS
            .iter()
            .map(|marker| char::from(*marker).to_string())
    };
    let is_unused = |marker: &String| !lines(raw).any(|line| line.starts_with(marker.as_bytes()));
    let chosen = markers()
        .find(|marker| wrote_status(marker, raw))
        .or_else(|| markers().find(is_unused));
    chosen.unwrap_or_else(|| DEFAULT_MARKER.to_owned())
}

/// Lines with their line breaks.
pub fn lines(bytes: &[u8]) -> impl DoubleEndedIterator<Item = &[u8]> {
    bytes.split_inclusive(|byte| *byte == b'\n')
}

/// Git's white space is these four bytes, in any locale.
pub fn trim_end(line: &[u8]) -> &[u8] {
    let last_text = line
        .iter()
        .rposition(|byte| !matches!(byte, b' ' | b'\t' | b'\r' | b'\n'));
    &line[..last_text.map_or(0, |last| last + 1)]
}

fn contains(line: &[u8], part: &[u8]) -> bool {
    memchr::memmem::find(line, part).is_some()
}

#[cfg(test)]
mod tests {
    use super::*;

    const STATUS: &str = "# Lines starting with '#' will be ignored.\n#\n";

    fn stored(raw: &str, settings: &Settings, editor: Editor) -> String {
        String::from_utf8(Cleanup::infer(settings, editor, raw.as_bytes()).apply(raw.as_bytes()))
            .unwrap()
    }

    #[test]
    fn an_editor_strips_comments_and_a_flag_keeps_them() {
        let raw = "\nfix: a \n\n\n#12\n";
        assert_eq!(stored(raw, &Settings::default(), Editor::Opens), "fix: a\n");
        assert_eq!(
            stored(raw, &Settings::default(), Editor::SkippedOrColon),
            "fix: a\n\n#12\n"
        );
    }

    #[test]
    fn gits_status_shows_that_the_colon_is_an_editor() {
        let raw = format!("fix: a\n{STATUS}");
        assert_eq!(
            stored(&raw, &Settings::default(), Editor::SkippedOrColon),
            "fix: a\n"
        );
        assert_eq!(stored(&raw, &Settings::default(), Editor::Skipped), raw);
    }

    #[test]
    fn the_automatic_marker_is_the_one_of_gits_status() {
        let settings = Settings {
            marker: Some("auto".into()),
            ..Settings::default()
        };
        let raw = format!("fix: a\n#12\n{}", STATUS.replace('#', ";"));
        assert_eq!(stored(&raw, &settings, Editor::Opens), "fix: a\n#12\n");
    }

    #[test]
    fn only_a_whole_scissors_line_cuts() {
        let scissors = format!("#{}", str::from_utf8(SCISSORS).unwrap());
        let raw = format!("see {scissors}\n{scissors}\ndiff\n");
        assert_eq!(
            stored(&raw, &Settings::default(), Editor::Opens),
            format!("see {scissors}\n")
        );
    }
}
