//! Finds the lines that a change rewords, and the part of each that differs.

use crate::draft::change::{File, Hunk};
use crate::draft::text::is_word_char;

/// A change with more reworded lines than this is known by its first ones.
const MAX_EDITS: usize = 300;
/// In a larger hunk whose sides differ in length, no line is taken for an edit of another.
const MAX_UNEVEN_LINES: usize = 12;
const OPERATORS: &str = "<>=!&|+-*/";

/// A line whose start and end stay, around `old` that becomes `new`. Either may be empty.
#[derive(Clone, Copy, Debug)]
pub struct Edit<'a> {
    pub file: &'a File,
    pub hunk: &'a Hunk,
    /// As it now reads, trimmed.
    pub line: &'a str,
    pub old: &'a str,
    pub new: &'a str,
    /// How many bytes stay around them.
    kept: usize,
}

pub fn find<'a>(files: &[&'a File]) -> Vec<Edit<'a>> {
    let has_telling_file = files.first().is_some_and(|file| file.rank() > 0);
    let files = files
        .iter()
        .filter(|file| !file.reformatted && (file.rank() > 0 || !has_telling_file));
    let hunks = files.flat_map(|file| file.hunks.iter().map(move |hunk| (*file, hunk)));
    let edits = hunks.flat_map(|(file, hunk)| in_hunk(file, hunk));
    edits
        .filter(|edit| edit.old != edit.new)
        .take(MAX_EDITS)
        .collect()
}

fn in_hunk<'a>(file: &'a File, hunk: &'a Hunk) -> Vec<Edit<'a>> {
    let between = |old: &'a String, new: &'a String| Edit::between(file, hunk, old, new);
    if hunk.added.len() == hunk.deleted.len() {
        let pairs = hunk.deleted.iter().zip(&hunk.added).take(MAX_EDITS);
        return pairs.map(|(old, new)| between(old, new)).collect();
    }
    if hunk.added.len() + hunk.deleted.len() > MAX_UNEVEN_LINES {
        return Vec::new();
    }
    let nearest = |old: &'a String| {
        let edits = hunk.added.iter().map(|new| between(old, new));
        edits
            .max_by_key(|edit| edit.kept)
            .filter(|edit| 2 * edit.kept > old.trim().len())
    };
    hunk.deleted.iter().filter_map(nearest).collect()
}

impl<'a> Edit<'a> {
    /// The smallest edit that cuts through no word, number or operator.
    fn between(file: &'a File, hunk: &'a Hunk, before: &'a str, line: &'a str) -> Self {
        let (before, line) = (before.trim(), line.trim());
        let (old, new) = (pieces(before), pieces(line));
        let is_same = |(old, new): &(&&str, &&str)| old == new;
        let leading = old.iter().zip(&new).take_while(is_same).count();
        let rests = old[leading..].iter().rev().zip(new[leading..].iter().rev());
        let start: usize = new[..leading].iter().map(|piece| piece.len()).sum();
        let end: usize = rests
            .take_while(is_same)
            .map(|(piece, _)| piece.len())
            .sum();
        let middle = |text: &'a str| text[start..text.len() - end].trim_matches([' ', ',', ';']);
        Self {
            file,
            hunk,
            line,
            old: middle(before),
            new: middle(line),
            kept: start + end,
        }
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Piece {
    Word,
    Operator,
    Single,
}

/// A text cut into words, runs of operators, and single other characters. `dry-run`, `--force`,
/// `1.2`, `%w` and `-1` are each one word.
fn pieces(text: &str) -> Vec<&str> {
    let mut pieces = Vec::new();
    let (mut start, mut last) = (0, Piece::Single);
    for (at, character) in text.char_indices() {
        let (before, after) = (&text[..at], &text[at + character.len_utf8()..]);
        let is_in_word = match character {
            '-' => after.trim_start_matches('-').starts_with(is_word_char),
            '%' => after.starts_with(char::is_alphabetic),
            '.' => before.ends_with(char::is_numeric) && after.starts_with(char::is_numeric),
            _ => is_word_char(character),
        };
        let piece = if is_in_word {
            Piece::Word
        } else if OPERATORS.contains(character) {
            Piece::Operator
        } else {
            Piece::Single
        };
        if at > 0 && (piece != last || piece == Piece::Single) {
            pieces.push(&text[start..at]);
            start = at;
        }
        last = piece;
    }
    pieces.push(&text[start..]);
    pieces
}

/// Whether the words are a slip of the finger apart, and not merely two forms of one word.
pub fn is_respelling(old: &str, new: &str) -> bool {
    const MAX_BYTES: usize = 40;
    let is_word =
        |word: &str| word.len() < MAX_BYTES && word.chars().all(|c| c.is_alphabetic() || c == '_');
    if !is_word(old) || !is_word(new) {
        return false;
    }
    let (old, new) = (old.to_lowercase(), new.to_lowercase());
    let (short, long) = if old.len() < new.len() {
        (&old, &new)
    } else {
        (&new, &old)
    };
    let slips = strsim::osa_distance(&old, &new);
    let ending = long.strip_prefix(short.as_str());
    let has_ending = ending.is_some_and(|end| ["s", "d", "r", "ed", "es", "ly"].contains(&end));
    let has_prefix = long
        .strip_suffix(short.as_str())
        .is_some_and(|start| start.len() > 1);
    let has_other_prefix =
        long.len() == short.len() && long.get(2..) == short.get(2..) && slips > 1;
    let allowed_slips = match short.chars().count() {
        0..=2 => 0,
        // Among short words, only letters out of order are surely a slip.
        3 => usize::from(long.len() == short.len() && strsim::levenshtein(&old, &new) == 2),
        4..=7 => 1,
        _ => 2,
    };
    !has_ending && !has_prefix && !has_other_prefix && (1..=allowed_slips).contains(&slips)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_sign_stays_with_its_number_and_a_flag_is_one_piece() {
        assert_eq!(pieces("return -1.5"), ["return", " ", "-1.5"]);
        assert_eq!(pieces("a <= --dry-run"), ["a", " ", "<=", " ", "--dry-run"]);
    }

    #[test]
    fn another_form_of_a_word_is_no_slip() {
        assert!(is_respelling("recieved", "received"));
        assert!(!is_respelling("receive", "received"));
        assert!(!is_respelling("encode", "decode"));
    }
}
