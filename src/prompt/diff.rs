//! The changed lines: all of them if they fit, and otherwise a fair share of each file's most telling ones.

use std::cmp::Reverse;
use std::collections::{HashMap, HashSet};

use super::budget::{self, clip, cost, phrase};
use super::listing::reason_to_withhold;
use crate::change::{Class, File, Hunk, Status, path};
use crate::{secrets, text};

const MAX_BYTES: usize = 10 * 1024;
/// With less than this, an excerpt of a file says nothing.
const MIN_SHARE: usize = 320;
const MAX_EXCERPT_LINE: usize = 160;
const MAX_PATH_BYTES: usize = 200;
const MAX_HEADING_BYTES: usize = 80;
const MAX_WITHHELD_NAMES: usize = 20;
const MAX_WITHHELD_BYTES: usize = 300;
/// Beside source files, tests get at most one part in this many of the room.
const TEST_PARTS: usize = 4;
/// Files with more changed lines than this count as equally large.
const LARGE_CHURN: usize = 40;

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
                diff += &render(' ', &hunk.before, MAX_EXCERPT_LINE);
            }
            diff.extend(lines(hunk).map(|(sign, line)| render(sign, line, usize::MAX)));
        }
    }
    Some(diff)
}

fn excerpts(mut files: Vec<&File>, room: usize) -> String {
    // Files of one sort take turns with the other sorts, so that hundreds alike cannot hide the one that differs.
    let mut turns = HashMap::new();
    files.sort_by_cached_key(|file| {
        (
            Reverse(weight(file)),
            Reverse(file.churn().min(LARGE_CHURN)),
        )
    });
    let mut queue: Vec<(usize, &File)> = Vec::new();
    for file in files {
        let sort = (
            file.class as u8,
            file.status as u8,
            path::folder(&file.path),
        );
        queue.push((
            *turns.entry(sort).and_modify(|turn| *turn += 1).or_insert(0),
            file,
        ));
    }
    queue.sort_by_key(|(turn, _)| *turn);
    queue.truncate((room / MIN_SHARE).max(1));
    let floor = |file: &File| need(file).min(MIN_SHARE).min(room);
    let claims: Vec<_> = queue
        .iter()
        .map(|(_, file)| (need(file) - floor(file), weight(file)))
        .collect();
    let spare = room.saturating_sub(queue.iter().map(|(_, file)| floor(file)).sum());
    let shares = budget::shares(&claims, spare);
    queue
        .iter()
        .zip(shares)
        .map(|((_, file), share)| excerpt(file, floor(file) + share))
        .collect()
}

/// About what all of a file's lines would take, with a quarter more for escapes.
fn need(file: &File) -> usize {
    let headings = file.hunks.len() * (MAX_HEADING_BYTES + "@@ \\n".len());
    cost(&title(file)) + headings + size(file) + size(file) / 4
}

fn weight(file: &File) -> usize {
    if file.status == Status::Deleted || file.reformatted {
        1
    } else {
        1 + 2 * usize::from(file.rank())
    }
}

/// The hunks take turns, each giving its next most telling line.
fn excerpt(file: &File, room: usize) -> String {
    let mut queue = Vec::new();
    for (hunk_index, hunk) in file.hunks.iter().enumerate() {
        let mut own: Vec<_> = lines(hunk)
            .enumerate()
            .filter(|(_, (_, line))| !line.trim().is_empty())
            .collect();
        own.sort_by_cached_key(|(_, (_, line))| sort_key(line));
        let mut turns = [0, 0];
        queue.extend(own.into_iter().map(|(index, (sign, line))| {
            let turn = &mut turns[usize::from(sign == '+')];
            *turn += 1;
            // Two lines at a time: one alone is seldom worth its hunk's heading.
            (
                (is_routine(line), (*turn - 1) / 2, hunk_index, sign),
                index,
                line,
            )
        }));
    }
    queue.sort_by_key(|(order, ..)| *order);
    let mut kept = vec![Vec::new(); file.hunks.len()];
    let mut text = title(file);
    let mut used = cost(&text);
    for ((_, _, hunk_index, sign), index, line) in queue {
        let line = render(sign, line, MAX_EXCERPT_LINE);
        used += cost(&line)
            + if kept[hunk_index].is_empty() {
                cost(&heading(&file.hunks[hunk_index]))
            } else {
                0
            };
        if used > room {
            break;
        }
        kept[hunk_index].push((index, line));
    }
    for (hunk, mut lines) in file
        .hunks
        .iter()
        .zip(kept)
        .filter(|(_, lines)| !lines.is_empty())
    {
        lines.sort();
        text += &heading(hunk);
        text.extend(lines.into_iter().map(|(_, line)| line));
    }
    if cost(&text) <= room {
        text
    } else {
        String::new()
    }
}

/// Imports come last, and outer lines first, since they declare what the inner ones do.
fn sort_key(line: &str) -> (bool, usize) {
    (is_routine(line), line.len() - line.trim_start().len())
}

fn is_routine(line: &str) -> bool {
    let starts = ["import ", "use ", "from ", "using ", "#include", "package "];
    !line.contains(char::is_alphanumeric) || starts.iter().any(|start| line.starts_with(start))
}

/// A hunk's lines with their signs, but for those inside a private key.
fn lines(hunk: &Hunk) -> impl Iterator<Item = (char, &str)> {
    [('-', &hunk.deleted), ('+', &hunk.added)]
        .into_iter()
        .flat_map(|(sign, lines)| {
            let mut is_inside = secrets::opens_private_key(&hunk.before);
            lines.iter().filter_map(move |line| {
                // A sentence or a statement shows that the marker was only mentioned.
                let is_hidden = is_inside
                    && !line.contains("-----END")
                    && line.split_whitespace().nth(2).is_none();
                is_inside = is_hidden || secrets::opens_private_key(line);
                (!is_hidden).then_some((sign, line.as_str()))
            })
        })
}

fn size(file: &File) -> usize {
    file.hunks
        .iter()
        .flat_map(Hunk::lines)
        .map(|line| line.len() + "+\n".len())
        .sum()
}

fn title(file: &File) -> String {
    format!("=== {}\n", phrase(&file.path, MAX_PATH_BYTES))
}

fn heading(hunk: &Hunk) -> String {
    format!(
        "{}\n",
        format!(
            "@@ {}",
            phrase(&secrets::mask_line(&hunk.context), MAX_HEADING_BYTES)
        )
        .trim_end()
    )
}

fn render(sign: char, line: &str, room: usize) -> String {
    let masked = secrets::mask_line(line);
    let line: String = text::disarm(&masked)
        .chars()
        .map(|c| {
            if c != '\t' && text::is_control(c) {
                ' '
            } else {
                c
            }
        })
        .collect();
    // A CI runner that shows the prompt would obey a line that starts with blanks and two colons.
    let line = if sign == ' ' && line.trim_start().starts_with("::") {
        line.replacen("::", "", 1)
    } else {
        line
    };
    format!("{sign}{}\n", clip(&line, room))
}
