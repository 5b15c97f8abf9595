//! Finds changes that only put one word in the place of another.

use crate::change::{File, Hunk};
use crate::draft::text::tokens;

#[derive(Clone, Copy, Debug)]
pub struct Swap<'a> {
    pub file: &'a File,
    pub hunk: &'a Hunk,
    /// The line as it now reads.
    pub line: &'a str,
    pub old: &'a str,
    pub new: &'a str,
}

#[derive(Debug, Default)]
pub struct Swaps<'a> {
    pub found: Vec<Swap<'a>>,
    /// How many changed lines are not explained by them.
    pub other_lines: usize,
}

pub fn find<'a>(files: &[&'a File]) -> Swaps<'a> {
    let mut swaps = Swaps::default();
    for file in files {
        if !file.whole || !file.is_edited() {
            swaps.other_lines += file.churn().max(1);
            continue;
        }
        for hunk in &file.hunks {
            if hunk.added.len() != hunk.deleted.len() {
                swaps.other_lines += hunk.lines().filter(|line| !line.trim().is_empty()).count();
                continue;
            }
            for (before, line) in hunk.deleted.iter().zip(&hunk.added) {
                match swapped(before, line) {
                    Some(pairs) => swaps.found.extend(pairs.into_iter().map(|(old, new)| Swap {
                        file,
                        hunk,
                        line,
                        old,
                        new,
                    })),
                    None => swaps.other_lines += 2,
                }
            }
        }
    }
    swaps
}

fn swapped<'a>(old: &'a str, new: &'a str) -> Option<Vec<(&'a str, &'a str)>> {
    let (mut old, mut new, mut pairs) = (tokens(old), tokens(new), Vec::new());
    loop {
        match (old.next(), new.next()) {
            (None, None) => return Some(pairs),
            (Some(old), Some(new)) if old == new || pairs.contains(&(old, new)) => {}
            (Some(old), Some(new)) if pairs.len() < 2 => pairs.push((old, new)),
            _ => return None,
        }
    }
}

impl Swaps<'_> {
    pub fn are_all(&self) -> bool {
        !self.found.is_empty() && self.other_lines == 0
    }
}

/// Whether the words are a slip of the finger apart, and not merely two forms of one word.
pub fn is_respelling(old: &str, new: &str) -> bool {
    let (old, new) = (old.to_lowercase(), new.to_lowercase());
    let (short, long) = if old.len() < new.len() {
        (&old, &new)
    } else {
        (&new, &old)
    };
    let is_affixed = long
        .strip_prefix(short.as_str())
        .is_some_and(|end| ["s", "d", "r", "ed", "es", "ly"].contains(&end))
        || long
            .strip_suffix(short.as_str())
            .is_some_and(|start| start.len() > 1)
        || (long.len() == short.len()
            && long.get(2..) == short.get(2..)
            && strsim::osa_distance(&old, &new) > 1);
    let allowed = match short.chars().count() {
        0..=2 => 0,
        // Among short words, only letters out of order are surely a slip.
        3 => usize::from(long.len() == short.len() && strsim::levenshtein(&old, &new) == 2),
        4..=7 => 1,
        _ => 2,
    };
    let is_word = |word: &str| {
        word.len() < 40
            && word
                .chars()
                .all(|letter| letter.is_alphabetic() || letter == '_')
    };
    is_word(&old)
        && is_word(&new)
        && !is_affixed
        && (1..=allowed).contains(&strsim::osa_distance(&old, &new))
}
