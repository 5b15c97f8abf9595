//! A diff's titles, headings and lines as a prompt shows them, with no secret in them.

use crate::change::{File, Hunk};
use crate::prompt::budget::{clip, phrase};
use crate::{secrets, text};

const MAX_PATH_BYTES: usize = 200;
pub const MAX_HEADING_BYTES: usize = 80;
/// A line of a private key is one word, or two in a header such as `Proc-Type: 4,ENCRYPTED`.
const MAX_WORDS_IN_KEY_LINE: usize = 2;

/// A hunk's lines with their signs, but for those inside a private key.
pub fn lines(hunk: &Hunk) -> Vec<(char, &str)> {
    let mut shown = Vec::new();
    for (sign, lines) in [('-', &hunk.deleted), ('+', &hunk.added)] {
        let mut is_in_key = secrets::opens_private_key(&hunk.before);
        for line in lines {
            if is_in_key && continues_key(line) {
                continue;
            }
            is_in_key = secrets::opens_private_key(line);
            shown.push((sign, line.as_str()));
        }
    }
    shown
}

/// A sentence or a statement shows that the key's marker was only mentioned.
fn continues_key(line: &str) -> bool {
    !line.contains("-----END") && line.split_whitespace().nth(MAX_WORDS_IN_KEY_LINE).is_none()
}

/// The bytes of all of a file's changed lines, with their signs and line breaks.
pub fn size(file: &File) -> usize {
    let lines = file.hunks.iter().flat_map(Hunk::lines);
    lines.map(|line| line.len() + "+\n".len()).sum()
}

pub fn title(file: &File) -> String {
    format!("=== {}\n", phrase(&file.path, MAX_PATH_BYTES))
}

pub fn heading(hunk: &Hunk) -> String {
    let place = phrase(&secrets::mask_line(&hunk.context), MAX_HEADING_BYTES);
    format!("@@ {place}").trim_end().to_owned() + "\n"
}

pub fn render(sign: char, line: &str, room: usize) -> String {
    let is_unprintable = |c: char| c != '\t' && text::is_control(c);
    let mut line = text::disarm(&secrets::mask_line(line)).replace(is_unprintable, " ");
    // A CI runner that shows the prompt would obey a line that starts with blanks and two colons.
    if sign == ' ' && line.trim_start().starts_with("::") {
        line = line.replacen("::", "", 1);
    }
    format!("{sign}{}\n", clip(&line, room))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_line_keeps_its_tabs_and_loses_other_control_characters() {
        assert_eq!(render('+', "\ta\x07b", usize::MAX), "+\ta b\n");
    }

    #[test]
    fn a_private_key_ends_at_its_marker_or_at_a_sentence() {
        assert!(continues_key("MIIEvQIBADANBg"));
        assert!(!continues_key("-----END KEY-----"));
        assert!(!continues_key("paste the key here"));
    }
}
