//! For a diff that is too long: which files are shown, how much room each gets, and which of its lines fill that.

use std::borrow::Cow;
use std::cmp::Reverse;
use std::collections::HashMap;

use super::render::{MAX_HEADING_BYTES, heading, indentation, lines, render, size, title};
use crate::draft::change::{File, Status};
use crate::path;
use crate::provider::prompt::budget::{self, cost};

/// With less than this, an excerpt of a file says nothing.
pub const MIN_SHARE: usize = 320;
pub const MAX_EXCERPT_LINE: usize = 160;
/// Files with more changed lines than this count as equally large.
const LARGE_CHURN: usize = 40;
/// JSON's escapes add about one byte to this many.
const BYTES_PER_ESCAPE: usize = 4;
/// Each step up in a file's rank adds this much to its weight, which starts at 1.
const WEIGHT_PER_RANK: usize = 2;
/// One line alone is seldom worth its hunk's heading.
const LINES_PER_TURN: usize = 2;
const IMPORT_STARTS: [&str; 6] = ["import ", "use ", "from ", "using ", "#include", "package "];

pub fn excerpts(files: Vec<&File>, room: usize) -> String {
    let mut files = most_telling_first(files);
    files.truncate((room / MIN_SHARE).max(1));
    let least = |file: &File| need(file).min(MIN_SHARE).min(room);
    let claim = |file: &&File| (need(file) - least(file), weight(file));
    let claims: Vec<_> = files.iter().map(claim).collect();
    let spare = room.saturating_sub(files.iter().map(|file| least(file)).sum());
    let mut text = String::new();
    for (file, share) in files.iter().zip(budget::shares(&claims, spare)) {
        text += &excerpt(file, least(file) + share);
    }
    text
}

/// Files of one sort take turns with the other sorts, so that hundreds alike cannot hide the one that differs.
fn most_telling_first(mut files: Vec<&File>) -> Vec<&File> {
    files.sort_by_cached_key(|file| Reverse((weight(file), file.churn().min(LARGE_CHURN))));
    let mut turns = HashMap::new();
    let mut queue = Vec::new();
    for file in files {
        let folder = path::folder(&file.path);
        let sort = (file.class as u8, file.status as u8, folder);
        let turn = turns.entry(sort).or_insert(0);
        queue.push((*turn, file));
        *turn += 1;
    }
    queue.sort_by_key(|(turn, _)| *turn);
    queue.into_iter().map(|(_, file)| file).collect()
}

/// About what all of a file's lines would take.
fn need(file: &File) -> usize {
    let headings = file.hunks.len() * (MAX_HEADING_BYTES + "@@ \\n".len());
    cost(&title(file)) + headings + size(file) + size(file) / BYTES_PER_ESCAPE
}

fn weight(file: &File) -> usize {
    if file.status == Status::Deleted || file.reformatted {
        1
    } else {
        1 + WEIGHT_PER_RANK * usize::from(file.rank())
    }
}

/// A changed line that waits for room in an excerpt.
struct Candidate<'a> {
    turn: usize,
    hunk: usize,
    /// Its place among the lines of its hunk.
    position: usize,
    sign: char,
    text: Cow<'a, str>,
}

/// The hunks take turns, each giving its next most telling lines. Outer lines come before inner ones, since they
/// declare what those do, and imports come last.
fn candidates(file: &File) -> Vec<Candidate<'_>> {
    let mut candidates = Vec::new();
    for (index, hunk) in file.hunks.iter().enumerate() {
        let mut own: Vec<_> = lines(file, hunk).into_iter().enumerate().collect();
        own.retain(|(_, (_, text))| !text.trim().is_empty());
        own.sort_by_cached_key(|(_, (_, text))| (is_routine(text), indentation(text)));
        let (mut added, mut deleted) = (0, 0);
        for (position, (sign, text)) in own {
            let taken = if sign == '+' {
                &mut added
            } else {
                &mut deleted
            };
            candidates.push(Candidate {
                turn: *taken / LINES_PER_TURN,
                hunk: index,
                position,
                sign,
                text,
            });
            *taken += 1;
        }
    }
    candidates.sort_by_cached_key(|line| (is_routine(&line.text), line.turn, line.hunk, line.sign));
    candidates
}

/// Empty where not even the title fits.
fn excerpt(file: &File, room: usize) -> String {
    let mut kept = vec![Vec::new(); file.hunks.len()];
    let mut text = title(file);
    let mut used = cost(&text);
    if used > room {
        return String::new();
    }
    for candidate in candidates(file) {
        let line = render(candidate.sign, &candidate.text, MAX_EXCERPT_LINE);
        used += cost(&line);
        if kept[candidate.hunk].is_empty() {
            used += cost(&heading(&file.hunks[candidate.hunk]));
        }
        if used > room {
            break;
        }
        kept[candidate.hunk].push((candidate.position, line));
    }
    for (hunk, mut lines) in file.hunks.iter().zip(kept) {
        if !lines.is_empty() {
            lines.sort();
            text += &heading(hunk);
            text.extend(lines.into_iter().map(|(_, line)| line));
        }
    }
    text
}

/// An import, or a line of punctuation alone.
fn is_routine(line: &str) -> bool {
    !line.contains(char::is_alphanumeric)
        || IMPORT_STARTS.iter().any(|start| line.starts_with(start))
}
