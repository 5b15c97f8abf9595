//! Finds what happens to documents, by their headings, links and entries.

use super::places::{self, MAX_NAMES};
use super::{Candidates, Scene, only_in};
use crate::change::outline::{heading, is_underline};
use crate::change::{Class, File, Hunk, Status, path};
use crate::draft::facts::Facts;
use crate::draft::finding::{Action, Candidate, Finding, Noun, Sentence, SentenceKind, Thing};
use crate::draft::text::{distinct, quoted, sole, without_markup};

const MAX_TITLE_WORDS: usize = 7;
const MAX_HUNKS: usize = 100;
/// Headings that say little without the one above them.
const VAGUE_TITLES: &[&str] = &[
    "options",
    "example",
    "examples",
    "variables",
    "parameters",
    "notes",
    "reference",
];
/// A page's title stands within this many lines of its start.
const TITLE_LINES: usize = 8;
/// A longer link or heading does not serve as the name of a place.
const MAX_PLACE_WORDS: usize = 4;
/// Only this many new lines are searched for names in backticks.
const MAX_SEARCHED_LINES: usize = 60;

/// The edited pages of a change.
struct Pages<'a> {
    hunks: Vec<&'a Hunk>,
    /// The page, if there is only one.
    place: Option<Thing>,
    share: f32,
}

impl<'a> Pages<'a> {
    fn of(facts: &Facts<'a>) -> Option<Self> {
        let mut files = facts.files_of(Class::Doc);
        files.retain(|file| {
            let is_page = places::is_prose(file) || path::extension(&file.path).is_empty();
            is_page && file.whole && file.status == Status::Modified
        });
        // Translations of a page say the same as the page.
        let is_readme = |file: &&File| file.name().to_lowercase().starts_with("readme");
        let share = facts.share_of_files(&files);
        if files.iter().all(is_readme) && sole(files.iter().map(|file| file.added)).is_some() {
            files.sort_by_key(|file| file.path.len());
            files.truncate(1);
        }
        let hunks: Vec<&Hunk> = files.iter().flat_map(|file| &file.hunks).collect();
        (1..=MAX_HUNKS).contains(&hunks.len()).then(|| Self {
            hunks,
            place: places::sole_file(files),
            share,
        })
    }

    fn candidate(&self, finding: Finding<'a>) -> Candidate<'a> {
        finding
            .explaining(self.share, Class::Doc)
            .at(self.place.clone())
    }

    fn added(&self) -> impl Iterator<Item = &'a str> + Clone {
        self.hunks
            .iter()
            .flat_map(|hunk| &hunk.added)
            .map(String::as_str)
    }

    fn deleted(&self) -> impl Iterator<Item = &'a str> + Clone {
        self.hunks
            .iter()
            .flat_map(|hunk| &hunk.deleted)
            .map(String::as_str)
    }
}

/// The heading that a new page starts with.
pub fn page_title(file: &File) -> Option<String> {
    let mut opening = file
        .added_lines()
        .chain(file.deleted_lines())
        .take(TITLE_LINES);
    let line = opening.find_map(|line| line.strip_prefix("# ").or(line.strip_prefix("title: ")))?;
    title(line.trim_matches(['"', '\'']))
}

fn title(heading: &str) -> Option<String> {
    let text = without_markup(heading);
    let text = text.trim_start_matches(|c: char| c.is_ascii_digit() || ". ".contains(c));
    let text = text.trim_end_matches([':', '?', '!']);
    (text.contains(|c: char| c.is_ascii_alphabetic()) && text.split(' ').count() <= MAX_TITLE_WORDS)
        .then(|| text.to_owned())
}

/// The headings on one side of a hunk, with their levels.
fn headings<'a>(hunk: &Hunk, lines: &'a [String]) -> Vec<(usize, &'a str)> {
    let mut in_block = hunk.in_block;
    let mut found = Vec::new();
    for (at, line) in lines.iter().enumerate() {
        in_block ^= line.trim_start().starts_with("```");
        let is_underlined = line.starts_with(char::is_alphanumeric)
            && lines.get(at + 1).is_some_and(|next| is_underline(next));
        if !in_block {
            found.extend(heading(line).or(is_underlined.then_some((1, line))));
        }
    }
    found
}

/// `+## Known limits` and its text: `add known limits section to README`.
pub fn sections<'a>(scene: &Scene<'_, 'a>) -> Candidates<'a> {
    let Some(pages) = Pages::of(scene.facts) else {
        return Vec::new();
    };
    let after: Vec<_> = pages
        .hunks
        .iter()
        .flat_map(|hunk| headings(hunk, &hunk.added))
        .collect();
    let before: Vec<_> = pages
        .hunks
        .iter()
        .flat_map(|hunk| headings(hunk, &hunk.deleted))
        .collect();
    let outermost_only_in = |side: &[(usize, &str)], other: &[(usize, &str)]| -> Vec<String> {
        let own = side.iter().filter(|(_, text)| {
            !other
                .iter()
                .any(|(_, other)| other.eq_ignore_ascii_case(text))
        });
        let top = own.clone().map(|(level, _)| level).min();
        distinct(
            own.filter(|(level, _)| Some(level) == top)
                .filter_map(|(_, text)| title(text)),
        )
    };
    let (new, old) = (
        outermost_only_in(&after, &before),
        outermost_only_in(&before, &after),
    );
    let only_headings = pages
        .added()
        .chain(pages.deleted())
        .all(|line| heading(line).is_some());
    let finding = match (new.len(), old.len()) {
        (1..=MAX_NAMES, 0) => Finding::Added(Thing::all(Noun::Section, new)),
        (0, 1..=MAX_NAMES) => Finding::Removed(Thing::all(Noun::Section, old)),
        (1, 1) if only_headings => Finding::Renamed {
            old: format!("\"{}\"", old[0]),
            new: format!("\"{}\"", new[0]),
        },
        _ => return Vec::new(),
    };
    let with_heading = pages.hunks.iter().filter(|hunk| {
        !headings(hunk, &hunk.added).is_empty() || !headings(hunk, &hunk.deleted).is_empty()
    });
    let part = with_heading.flat_map(|hunk| hunk.lines()).count() as f32
        / pages.added().chain(pages.deleted()).count() as f32;
    vec![Candidate {
        explains: pages.share * part,
        ..pages.candidate(finding)
    }]
}

/// `-[guide](a.html)` `+[guide](b.html)`: `update guide link in README`. Every word stays as it was.
pub fn markup<'a>(scene: &Scene<'_, 'a>) -> Candidates<'a> {
    let Some(pages) = Pages::of(scene.facts) else {
        return Vec::new();
    };
    let letters = |lines: &[String]| -> String {
        let text = lines
            .iter()
            .filter(|line| !line.trim_start().starts_with("```"));
        let text: Vec<String> = text.map(|line| without_markup(line)).collect();
        let words = text
            .iter()
            .flat_map(|line| line.split([' ', '"', '<']))
            .filter(|word| !word.contains("://"));
        words
            .flat_map(str::chars)
            .filter(|c| c.is_alphanumeric())
            .flat_map(char::to_lowercase)
            .collect()
    };
    if pages
        .hunks
        .iter()
        .any(|hunk| letters(&hunk.added) != letters(&hunk.deleted))
    {
        return Vec::new();
    }
    let after: Vec<&str> = pages.added().flat_map(addresses).collect();
    let before: Vec<&str> = pages.deleted().flat_map(addresses).collect();
    let (new, old) = (only_in(&after, &before), only_in(&before, &after));
    let noun = if pages.added().chain(pages.deleted()).all(is_badge) {
        Noun::Badge
    } else {
        Noun::Link
    };
    let relinked = pages
        .added()
        .filter(|line| new.iter().any(|address| line.contains(address)));
    let links = match sole(relinked.clone().map(link_text)).flatten() {
        Some(text) if relinked.clone().all(|line| line.matches("](").count() == 1) => {
            Thing::named(noun, text)
        }
        _ => Thing::unnamed(noun, relinked.count().max(old.len().min(2))),
    };
    let finding = match (new.is_empty(), old.is_empty()) {
        (true, true) => Finding::Edited(Action::Correct, Thing::unnamed(Noun::Formatting, 1)),
        (false, true) => Finding::Added(links),
        (true, false) => Finding::Removed(links),
        (false, false) => Finding::Edited(Action::Update, links),
    };
    vec![pages.candidate(finding)]
}

fn addresses(line: &str) -> impl Iterator<Item = &str> {
    let rests = line.split("](").skip(1).chain(line.split("://").skip(1));
    rests.filter_map(|rest| rest.split([')', ' ', '"']).next())
}

fn is_badge(line: &str) -> bool {
    line.contains("[![") || line.contains("shields.io")
}

fn link_text(line: &str) -> Option<String> {
    let (_, text) = line.split_once("](")?.0.rsplit_once('[')?;
    let text = without_markup(text.trim_matches('_'));
    (text.split(' ').count() <= MAX_PLACE_WORDS
        && text.contains(char::is_alphabetic)
        && text != "here")
        .then_some(text)
}

/// ``+- `retries`: how often to try``: `add retries to options section`.
pub fn entries<'a>(scene: &Scene<'_, 'a>) -> Candidates<'a> {
    let Some(pages) = Pages::of(scene.facts) else {
        return Vec::new();
    };
    let has_text = |line: &&str| !line.trim().is_empty();
    let (added, deleted) = (
        pages.added().filter(has_text),
        pages.deleted().filter(has_text),
    );
    let (lines, finding): (Vec<&str>, fn(Thing) -> Finding<'a>) =
        match (added.clone().count(), deleted.clone().count()) {
            (1.., 0) => (added.collect(), Finding::Added),
            (0, 1..) => (deleted.collect(), Finding::Removed),
            _ => return Vec::new(),
        };
    if lines.iter().all(|line| is_badge(line)) {
        return vec![pages.candidate(finding(Thing::unnamed(Noun::Badge, lines.len())))];
    }
    // An entry may go on over several lines.
    let names = distinct(lines.iter().filter_map(|line| entry_name(line)));
    if entry_name(lines[0]).is_none() || names.len() > MAX_NAMES {
        return Vec::new();
    }
    let section = section(&pages.hunks).map(|title| Thing::named(Noun::Section, title));
    vec![
        pages
            .candidate(finding(Thing::all(Noun::Value, names)))
            .at(section.or(pages.place.clone())),
    ]
}

/// The code or the link that an item of a list, a row of a table or a small heading starts with.
fn entry_name(line: &str) -> Option<String> {
    let item = line
        .trim_start()
        .strip_prefix(['-', '*', '|', '#'])?
        .trim_start_matches(['#', ' ', '*']);
    match item.chars().next()? {
        '`' => quoted(item).next().map(|(code, _)| code.to_owned()),
        '[' => link_text(item),
        _ => None,
    }
}

/// The innermost heading above all of the hunks that says something.
fn section(hunks: &[&Hunk]) -> Option<String> {
    let is_shared = |parent: &&String| hunks.iter().all(|hunk| hunk.parents.contains(parent));
    let shared = hunks
        .first()?
        .parents
        .iter()
        .rev()
        .filter(is_shared)
        .filter_map(|parent| heading(parent));
    let mut titles = shared
        .filter(|(level, _)| *level > 1)
        .filter_map(|(_, text)| title(text));
    let title = titles.find(|title| !VAGUE_TITLES.contains(&title.to_lowercase().as_str()))?;
    (title.split(' ').count() <= MAX_PLACE_WORDS).then_some(title)
}

/// `+Windows is not supported yet.`: `note that windows is not supported yet`. Failing that, the
/// names that new text mentions, or the section that it is in.
pub fn text<'a>(scene: &Scene<'_, 'a>) -> Candidates<'a> {
    let Some(pages) = Pages::of(scene.facts) else {
        return Vec::new();
    };
    let is_example = pages.hunks.iter().all(|hunk| hunk.in_block);
    let only_adds = pages.deleted().all(|line| line.trim().is_empty());
    let size = (pages.added().count().max(1) as f32).ln();
    let mut findings: Vec<Finding> = note(&pages).into_iter().collect();
    let mentions = new_mentions(&pages);
    if (1..=2).contains(&mentions.len()) && !is_example {
        let action = if only_adds {
            Action::Document
        } else {
            Action::Mention
        };
        findings.push(Finding::Edited(action, Thing::all(Noun::Value, mentions)));
    }
    let is_plain =
        |line: &str| !line.contains(['`', '|', '<', '[']) && !line.contains(char::is_numeric);
    let is_rewording = pages
        .hunks
        .iter()
        .all(|hunk| hunk.added.len() == hunk.deleted.len() && hunk.lines().all(is_plain));
    let adds_example = only_adds
        && pages
            .added()
            .any(|line| line.trim_start().starts_with("```"));
    findings.extend(match section(&pages.hunks) {
        Some(title) if is_example => Some(Finding::Edited(
            Action::Update,
            Thing::named(Noun::Example, title),
        )),
        Some(title) if adds_example => Some(Finding::Added(Thing::named(Noun::Example, title))),
        Some(title) if is_rewording => Some(Finding::Edited(
            Action::Reword,
            Thing::named(Noun::Section, title),
        )),
        Some(title) if only_adds => Some(Finding::Edited(
            Action::Expand,
            Thing::named(Noun::Section, title),
        )),
        Some(title) => Some(Finding::Touched(Thing::named(Noun::Section, title))),
        None if is_example => Some(Finding::Touched(Thing::unnamed(
            Noun::Example,
            pages.hunks.len(),
        ))),
        None if is_rewording => Some(Finding::Touched(Thing::unnamed(Noun::Wording, 1))),
        None => None,
    });
    findings
        .into_iter()
        .map(|finding| {
            // A sentence stands on its own.
            let place = if matches!(finding, Finding::Stated(_)) {
                None
            } else {
                pages.place.clone()
            };
            pages.candidate(finding).at(place).with_sign("size", size)
        })
        .collect()
}

/// A new remark of a sentence or two.
fn note<'a>(pages: &Pages) -> Option<Finding<'a>> {
    const MAX_LINES: usize = 8;
    let [hunk] = pages.hunks[..] else { return None };
    let lines = hunk
        .added
        .iter()
        .map(|line| line.trim_start_matches(['>', ' ']));
    let lines: Vec<&str> = lines
        .filter(|line| line.starts_with(char::is_alphabetic) || line.starts_with(['`', '*']))
        .collect();
    let is_remark = hunk.deleted.is_empty()
        && !hunk.in_block
        && hunk.added.len() <= MAX_LINES
        && !lines.is_empty();
    is_remark.then(|| Finding::Stated(Sentence::new(SentenceKind::Note, lines.join(" "))))
}

/// The names in backticks that the old text did not have.
fn new_mentions<'a>(pages: &Pages<'a>) -> Vec<&'a str> {
    let is_new_name = |code: &&str| {
        let is_technical = code.contains(['_', '-', '.', '(']) || code.contains(char::is_uppercase);
        is_technical
            && code.len() > 2
            && code.contains(char::is_alphabetic)
            && !code.contains(['{', ' '])
            && !pages.deleted().any(|line| line.contains(code))
    };
    let lines = pages
        .added()
        .take(MAX_SEARCHED_LINES)
        .filter(|line| !line.contains("```"));
    distinct(
        lines
            .flat_map(|line| line.split('`').skip(1).step_by(2))
            .filter(is_new_name),
    )
}
