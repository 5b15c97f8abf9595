//! A diff's titles, headings and lines as a prompt shows them, with no secret in them.

use std::borrow::Cow;

use crate::draft::change::{File, Hunk};
use crate::provider::prompt::budget::{clip, phrase};
use crate::{secrets, text};

/// Stands for a line that the diff does not show, and that may name a secret.
const UNSEEN_LINE: &str = "name: secret";
const MAX_PATH_BYTES: usize = 200;
pub const MAX_HEADING_BYTES: usize = 80;
/// A line of a private key is one word, or two in a header such as `Proc-Type: 4,ENCRYPTED`.
const MAX_WORDS_IN_KEY_LINE: usize = 2;

/// A hunk's lines with their signs, but for those inside a private key.
pub fn lines<'a>(file: &File, hunk: &'a Hunk) -> Vec<(char, Cow<'a, str>)> {
    let is_data = secrets::is_data_file(&file.path);
    let mut shown = Vec::new();
    for (sign, lines) in [('-', &hunk.deleted), ('+', &hunk.added)] {
        let mut is_in_key = secrets::opens_private_key(&hunk.before);
        let mut parents: Vec<&str> = hunk.parents.iter().map(String::as_str).collect();
        for (position, line) in lines.iter().enumerate() {
            if is_in_key && continues_key(line) {
                continue;
            }
            is_in_key = secrets::opens_private_key(line);
            if line.trim().is_empty() {
                shown.push((sign, Cow::from(line)));
                continue;
            }
            parents.retain(|parent| encloses(parent, line));
            let above = lines[..position].last().unwrap_or(&hunk.before);
            let below = lines.get(position + 1).unwrap_or(&hunk.after);
            shown.push((sign, masked(is_data, line, &parents, [above, below])));
            parents.push(line);
        }
    }
    shown
}

/// The unchanged line above a hunk.
pub fn line_above<'a>(file: &File, hunk: &'a Hunk) -> Cow<'a, str> {
    let parents: Vec<&str> = hunk.parents.iter().map(String::as_str).collect();
    masked(
        secrets::is_data_file(&file.path),
        &hunk.before,
        &parents,
        [UNSEEN_LINE; 2],
    )
}

/// Code holds data too, in an object whose members are strings.
fn masked<'a>(
    is_data: bool,
    line: &'a str,
    parents: &[&str],
    neighbours: [&str; 2],
) -> Cow<'a, str> {
    if is_data {
        return secrets::mask_setting(line, parents, neighbours);
    }
    let opens_object = |parent: &&str| parent.ends_with("= {") || parent.ends_with(": {");
    let objects: Vec<&str> = parents.iter().copied().filter(opens_object).collect();
    if objects.is_empty() || !line.trim_end_matches(',').ends_with(['"', '\'']) {
        return Cow::from(line);
    }
    secrets::mask_setting(line, &objects, neighbours)
}

/// Whether a line of settings is in the section that an earlier one opens, by `[name]` or by indentation.
fn encloses(parent: &str, line: &str) -> bool {
    let is_item_under = indentation(parent) == indentation(line)
        && parent.ends_with(':')
        && line.trim_start().starts_with("- ");
    if parent.starts_with('[') {
        !line.starts_with('[')
    } else {
        indentation(parent) < indentation(line) || is_item_under
    }
}

pub fn indentation(line: &str) -> usize {
    line.len() - line.trim_start().len()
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
