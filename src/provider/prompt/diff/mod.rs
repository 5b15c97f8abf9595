//! The changed lines: all of them if they fit, and otherwise a fair share of each file's most telling ones.

mod excerpt;
mod render;

use std::cmp::Reverse;
use std::collections::HashSet;

use super::budget::{cost, phrase};
use super::listing::reason_to_withhold;
use crate::draft::change::{Class, File};
use crate::text;
use excerpt::{MAX_EXCERPT_LINE, MIN_SHARE, excerpts};
use render::{heading, line_above, lines, render, size, title};

const MAX_BYTES: usize = 10 * 1024;
const MAX_WITHHELD_NAMES: usize = 20;
const MAX_WITHHELD_BYTES: usize = 300;
/// Beside source files, tests get at most one part in this many of the room.
const TEST_PARTS: usize = 4;

const WHOLE: &str = "The diff, with most unchanged lines left out:\n";
const PARTIAL: &str =
    "The diff is too long to show whole, so it is truncated to its most telling parts:\n";

/// `excluded` holds the paths whose content the team withholds.
pub fn section(files: &[File], excluded: &HashSet<String>, room: usize) -> String {
    let is_shown = |file: &&File| {
        let mut paths = file.old_path.iter().chain([&file.path]);
        reason_to_withhold(file).is_none() && !paths.any(|path| excluded.contains(path))
    };
    let (mut shown, withheld): (Vec<&File>, Vec<&File>) = files.iter().partition(is_shown);
    // A model takes what it reads first for the point of the change.
    shown.sort_by_key(|file| Reverse(file.rank()));
    let ending = withheld_notice(&withheld);
    let room = room.saturating_sub(cost(PARTIAL) + cost(&ending));
    match whole(&shown) {
        Some(diff) if diff.is_empty() => ending.trim_start().to_owned(),
        Some(diff) if cost(&diff) <= room => format!("{WHOLE}{diff}{ending}"),
        _ => format!(
            "{PARTIAL}{}{ending}",
            source_then_tests(shown, room.min(MAX_BYTES))
        ),
    }
}

fn withheld_notice(files: &[&File]) -> String {
    if files.is_empty() {
        return "\n".into();
    }
    let names = files
        .iter()
        .take(MAX_WITHHELD_NAMES)
        .map(|file| file.path.as_str());
    let names = phrase(&names.collect::<Vec<_>>().join(", "), MAX_WITHHELD_BYTES);
    format!(
        "Content withheld for {}: {names}\n\n",
        text::count(files.len(), "file")
    )
}

/// Tests are often longer than the change that they test, so they get only what the source leaves.
fn source_then_tests(mut files: Vec<&File>, room: usize) -> String {
    files.retain(|file| !file.hunks.is_empty());
    if !files.iter().any(|file| file.class == Class::Src) {
        return excerpts(files, room);
    }
    let (tests, others): (Vec<&File>, Vec<&File>) = files
        .into_iter()
        .partition(|file| file.class == Class::Test);
    let least_for_tests = if tests.is_empty() { 0 } else { MIN_SHARE };
    let source = excerpts(others, room.saturating_sub(least_for_tests));
    let left = room.saturating_sub(cost(&source)).min(room / TEST_PARTS);
    source + &excerpts(tests, left)
}

fn whole(files: &[&File]) -> Option<String> {
    let mut diff = String::new();
    for file in files {
        let is_known = file.whole || (file.counted && file.churn() == 0);
        if !is_known || diff.len() + size(file) > MAX_BYTES {
            return None;
        }
        if !file.hunks.is_empty() {
            diff += &title(file);
        }
        for hunk in &file.hunks {
            diff += &heading(hunk);
            if !hunk.before.trim().is_empty() && hunk.before.trim() != hunk.context.trim() {
                diff += &render(' ', &line_above(file, hunk), MAX_EXCERPT_LINE);
            }
            for (sign, line) in lines(file, hunk) {
                diff += &render(sign, &line, usize::MAX);
            }
        }
    }
    Some(diff)
}
