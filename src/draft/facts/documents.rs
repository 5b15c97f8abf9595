//! Describes what happens to documents, by their headings, links and entries.

use super::places::{self, MAX_NAMES, placed};
use super::{Extent, Facts};
use crate::draft::change::outline::{heading, is_underline};
use crate::draft::change::{Class, File, Hunk, Status};
use crate::draft::describe::Wordings;
use crate::draft::english::{is_link, is_verb, list, list_of, lower_title};
use crate::draft::safety::may_be_secret;
use crate::draft::text::{distinct, quoted, sole, without_markup};
use crate::message::fence::Fence;
use crate::path;

const MAX_TITLE_WORDS: usize = 6;
/// A page's title stands within this many lines of its start.
const TITLE_LINES: usize = 8;
/// A longer link or heading does not serve as the name of a place.
const MAX_PLACE_WORDS: usize = 4;
/// Beside a whole section, this many other lines may change, such as its line in the contents.
const MAX_OTHER_LINES: usize = 3;
/// Headings that say little without the one above them.
#[rustfmt::skip]
const VAGUE_TITLES: &[&str] = &[
    "options", "example", "examples", "variables", "parameters", "notes", "reference",
];

/// The files of a change that only edits pages of text.
fn pages<'a>(facts: &Facts<'a>) -> Vec<&'a File> {
    let is_edited_page = |file: &&File| {
        let is_page = places::is_prose(file) || path::extension(&file.path).is_empty();
        file.class == Class::Doc && is_page && file.whole && file.status == Status::Modified
    };
    let mut files = facts.main_files();
    if !files.iter().all(is_edited_page) {
        files.clear();
    }
    files
}

fn hunks<'a>(pages: &[&'a File]) -> Vec<&'a Hunk> {
    pages.iter().flat_map(|page| &page.hunks).collect()
}

fn filled(lines: &[String]) -> impl Iterator<Item = &str> {
    lines
        .iter()
        .map(String::as_str)
        .filter(|line| !line.trim().is_empty())
}

/// `-the recieved text` `+the received text`, in a document or a comment: `fix typo in README`.
pub fn typo(facts: &Facts) -> Wordings {
    // In code or in a sample of it, a word that is one letter apart is another name.
    let is_in_text = facts
        .edits
        .iter()
        .all(|edit| !edit.hunk.in_block || edit.file.is_code());
    if facts.only != Some(Class::Doc) || !is_in_text || !facts.is_typo() {
        return Vec::new();
    }
    let text = match sole(facts.edits.iter().map(|edit| edit.old)) {
        Some(_) => "fix typo",
        None => "fix typos",
    };
    placed(text.to_owned(), "in", places::sole_name(&facts.files))
}

/// A change to the source that only touches its comments: `update comments in parser`.
pub fn comments(facts: &Facts) -> Wordings {
    if facts.only != Some(Class::Doc) || facts.main_class() != Class::Src {
        return Vec::new();
    }
    let (text, preposition) = match (facts.added.is_empty(), facts.deleted.is_empty()) {
        (false, true) => ("add comments", "to"),
        (true, false) => ("remove comments", "from"),
        _ => ("update comments", "in"),
    };
    placed(
        text.to_owned(),
        preposition,
        places::names(&facts.main_files()),
    )
}

/// `-[guide](a.html)` `+[guide](b.html)`, and every word as it was: `update guide link in README`.
pub fn links(facts: &Facts) -> Wordings {
    let pages = pages(facts);
    let mut relinked = Vec::new();
    for hunk in hunks(&pages) {
        let is_relinked =
            |(old, new): (&String, &String)| without_addresses(old) == without_addresses(new);
        if hunk.added.len() != hunk.deleted.len()
            || !hunk.deleted.iter().zip(&hunk.added).all(is_relinked)
        {
            return Vec::new();
        }
        relinked.extend(&hunk.added);
    }
    let text = match &relinked[..] {
        [] => return Vec::new(),
        [line] => match link_text(line).filter(|_| line.matches("](").count() == 1) {
            Some(text) => format!("update {text} link"),
            None => "update link".to_owned(),
        },
        _ => "update links".to_owned(),
    };
    placed(text, "in", places::sole_name(&pages))
}

/// A line's pieces, with an empty one for each address.
fn without_addresses(line: &str) -> Vec<&str> {
    let mut pieces = Vec::new();
    let mut opens_link = false;
    for piece in line.split_inclusive([' ', '(', ')', '"', '<', '>', '[', ']']) {
        let is_address = opens_link || piece.contains("://");
        opens_link = piece == "(" && pieces.last().is_some_and(|last: &&str| last.ends_with(']'));
        pieces.push(if is_address { "" } else { piece });
    }
    pieces
}

fn link_text(line: &str) -> Option<String> {
    let (_, text) = line.split_once("](")?.0.rsplit_once('[')?;
    let text = without_markup(text);
    let is_name = text.split(' ').count() <= MAX_PLACE_WORDS && text.contains(char::is_alphabetic);
    (is_name && text != "here").then_some(text)
}

/// ``+- `retries`: how often to try`` and nothing else: `add retries to settings section`.
pub fn list_entries(facts: &Facts) -> Wordings {
    let pages = pages(facts);
    let hunks = hunks(&pages);
    let added: Vec<&str> = hunks.iter().flat_map(|hunk| filled(&hunk.added)).collect();
    let deleted: Vec<&str> = hunks
        .iter()
        .flat_map(|hunk| filled(&hunk.deleted))
        .collect();
    let (verb, preposition, lines) = match (added.is_empty(), deleted.is_empty()) {
        (false, true) => ("add", "to", added),
        (true, false) => ("remove", "from", deleted),
        _ => return Vec::new(),
    };
    let names: Option<Vec<String>> = lines.into_iter().map(entry_name).collect();
    let names = distinct(names.unwrap_or_default());
    if !(1..=MAX_NAMES).contains(&names.len())
        || names.iter().any(|name| may_be_secret(name, facts))
    {
        return Vec::new();
    }
    let places = [
        section(&hunks).map(|title| format!("{title} section")),
        places::sole_name(&pages),
    ];
    let told = |place| format!("{verb} {} {preposition} {place}", list(&names));
    places.into_iter().flatten().map(told).collect()
}

/// The code or the link that an item of a list, or a row of a table, starts with.
fn entry_name(line: &str) -> Option<String> {
    let item = line
        .trim_start()
        .strip_prefix(['-', '*', '|'])?
        .trim_start_matches([' ', '*']);
    match item.chars().next()? {
        '`' => quoted(item)
            .next()
            .map(|(code, _)| code.to_owned())
            .filter(|code| !code.is_empty()),
        '[' => link_text(item),
        _ => None,
    }
}

/// `+## Known limits` and its text: `add known limits section to README`. Failing that, a part of a
/// change is known by the section that holds it.
pub fn sections(facts: &Facts, extent: Extent) -> Wordings {
    let pages = pages(facts);
    let (hunks, page) = (hunks(&pages), places::sole_name(&pages));
    let after: Vec<_> = hunks
        .iter()
        .flat_map(|hunk| headings(hunk, &hunk.added))
        .collect();
    let before: Vec<_> = hunks
        .iter()
        .flat_map(|hunk| headings(hunk, &hunk.deleted))
        .collect();
    let (verb, preposition, own) = match (after.is_empty(), before.is_empty()) {
        (false, true) => ("add", "to", after),
        (true, false) => ("remove", "from", before),
        _ => ("update", "in", Vec::new()),
    };
    let top = own.iter().map(|(level, _)| *level).min();
    let outermost = own.iter().filter(|(level, _)| Some(*level) == top);
    let titles: Option<Vec<String>> = outermost.map(|(_, text)| title(text)).collect();
    let titles = distinct(titles.unwrap_or_default());
    let other_lines: usize = hunks.iter().map(|hunk| lines_beside_section(hunk)).sum();
    if (1..MAX_NAMES).contains(&titles.len())
        && (extent == Extent::Part || other_lines <= MAX_OTHER_LINES)
    {
        let titles: Vec<String> = titles.into_iter().map(quoted_if_a_phrase).collect();
        return placed(
            format!("{verb} {}", list_of(&titles, "section")),
            preposition,
            page,
        );
    }
    match section(&hunks) {
        Some(title) if extent == Extent::Part => {
            placed(format!("update {title} section"), "in", page)
        }
        _ => Vec::new(),
    }
}

/// `add pass options to pytest section` would be hard to read.
fn quoted_if_a_phrase(title: String) -> String {
    if title.split(' ').any(|word| is_link(word) || is_verb(word)) {
        format!("\"{title}\"")
    } else {
        title
    }
}

/// How many of a hunk's lines stand before the first heading of their side.
fn lines_beside_section(hunk: &Hunk) -> usize {
    let before_heading = |lines: &[String]| {
        let first = headings(hunk, lines).first().map(|(_, text)| *text);
        filled(lines)
            .take_while(|line| first.is_none_or(|text| !line.contains(text)))
            .count()
    };
    before_heading(&hunk.added) + before_heading(&hunk.deleted)
}

/// The headings on one side of a hunk, with their levels.
fn headings<'a>(hunk: &Hunk, lines: &'a [String]) -> Vec<(usize, &'a str)> {
    let mut in_block = hunk.in_block;
    let mut found = Vec::new();
    for (at, line) in lines.iter().enumerate() {
        in_block ^= Fence::of_backticks(line).is_some();
        let is_underlined = line.starts_with(char::is_alphanumeric)
            && lines.get(at + 1).is_some_and(|next| is_underline(next));
        if !in_block {
            found.extend(heading(line).or(is_underlined.then_some((1, line))));
        }
    }
    found
}

/// The innermost heading above all of the hunks that says something.
fn section(hunks: &[&Hunk]) -> Option<String> {
    let is_shared = |parent: &&String| hunks.iter().all(|hunk| hunk.parents.contains(parent));
    let shared = hunks.first()?.parents.iter().rev().filter(is_shared);
    let mut titles = shared
        .filter_map(|parent| heading(parent))
        .filter(|(level, _)| *level > 1)
        .filter_map(|(_, text)| title(text));
    let title = titles.find(|title| !VAGUE_TITLES.contains(&title.as_str()))?;
    (title.split(' ').count() <= MAX_PLACE_WORDS).then_some(title)
}

/// The heading that a new or deleted page starts with, unless its file has a name that all know.
pub fn page_title(file: &File) -> Option<String> {
    if file.class != Class::Doc || !file.path.contains('/') || !places::is_prose(file) {
        return None;
    }
    let mut opening = file
        .added_lines()
        .chain(file.deleted_lines())
        .take(TITLE_LINES);
    let line = opening.find_map(|line| line.strip_prefix("# ").or(line.strip_prefix("title: ")))?;
    title(line.trim_matches(['"', '\'']))
}

/// A heading as a part of a sentence, if it is short and is no sentence itself.
fn title(heading: &str) -> Option<String> {
    let text = without_markup(heading);
    let text = text.trim_start_matches(|c: char| c.is_ascii_digit() || ". ".contains(c));
    let text = text.trim_end_matches([':', '.']);
    let is_name =
        text.contains(|c: char| c.is_ascii_alphabetic()) && !text.contains(['?', '!', ':']);
    (is_name && text.split(' ').count() <= MAX_TITLE_WORDS).then(|| lower_title(text))
}
