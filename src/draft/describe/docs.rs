//! Describes changes to documents by their headings, links and entries.

use super::english::{clauses, lower_title, plain, plural};
use super::{Brief, Offers, files, placed};
use crate::change::outline::{heading, is_underline};
use crate::change::{Class, File, Hunk, listed, path};
use crate::draft::text::{distinct, list, quoted, sole};

/// What a page is about, going by its path.
pub fn subject(file: &File) -> &str {
    let page = file
        .name()
        .rsplit_once('.')
        .map_or(file.name(), |(page, _)| page);
    let names = path::folders(&file.path).chain([page]);
    let mut unnumbered = names.map(|name| {
        name.trim_start_matches(|first: char| first.is_ascii_digit() || ".-_".contains(first))
    });
    unnumbered
        .rfind(|name| !name.is_empty() && !listed("index docs doc content", name))
        .unwrap_or(page)
}

/// The heading that a new page starts with.
pub fn page_title(file: &File) -> Option<String> {
    let opening = file
        .added_lines()
        .take(8)
        .find_map(|line| line.strip_prefix("# ").or(line.strip_prefix("title: ")));
    title(opening?.trim_matches(['"', '\''])).filter(|title| title.split(' ').count() <= 5)
}

pub fn describe(brief: &Brief) -> Offers {
    let is_page =
        |file: &&File| file.whole && (is_prose(file) || path::extension(&file.path).is_empty());
    if !brief.is_about(Class::Doc) || !brief.focus.iter().all(is_page) {
        return Vec::new();
    }
    let hunks: Vec<&Hunk> = brief.focus.iter().flat_map(|file| &file.hunks).collect();
    let page = sole(brief.focus.iter().map(|file| files::label(file)));
    let describers = [sections, links, markup, entries, note, within_section];
    describers
        .iter()
        .flat_map(|describer| describer(&hunks, page.as_deref()))
        .collect()
}

pub fn is_prose(file: &File) -> bool {
    listed("md mdx markdown rst adoc txt", path::extension(&file.path))
}

/// Edits that leave every word as it was.
fn markup(hunks: &[&Hunk], page: Option<&str>) -> Offers {
    let letters = |lines: &[String]| -> String {
        let text = lines
            .iter()
            .filter(|line| !line.trim_start().starts_with("```"))
            .map(|line| plain(line))
            .collect::<String>();
        text.chars()
            .filter(|character| character.is_alphanumeric())
            .flat_map(char::to_lowercase)
            .collect()
    };
    if hunks.is_empty()
        || hunks
            .iter()
            .any(|hunk| letters(&hunk.added) != letters(&hunk.deleted))
    {
        return Vec::new();
    }
    let is_relinked = |hunk: &&Hunk| {
        hunk.deleted
            .iter()
            .flat_map(|line| addresses(line))
            .any(|old| !hunk.added.iter().any(|line| line.contains(old)))
    };
    let count = |is_added: bool, mark: &str| -> usize {
        hunks
            .iter()
            .flat_map(|hunk| if is_added { &hunk.added } else { &hunk.deleted })
            .map(|line| line.matches(mark).count())
            .sum()
    };
    match count(true, "](").checked_sub(count(false, "](")) {
        Some(links @ 1..) => placed(format!("add {}", plural("link", links)), "to", page),
        _ if hunks.iter().any(is_relinked) => placed("update links".to_owned(), "in", page),
        _ if hunks.iter().all(|hunk| hunk.in_block) => {
            placed("fix syntax of example".to_owned(), "in", page)
        }
        _ => placed("fix formatting".to_owned(), "in", page),
    }
}

/// A new remark of a sentence or two.
fn note(hunks: &[&Hunk], _: Option<&str>) -> Offers {
    let [hunk] = hunks else { return Vec::new() };
    let lines = hunk
        .added
        .iter()
        .map(|line| line.trim_start_matches(['>', ' ']))
        .filter(|line| line.starts_with(char::is_alphabetic));
    let text = plain(&lines.collect::<Vec<_>>().join(" "));
    let text = text
        .trim_start_matches("Note: ")
        .trim_start_matches("Note that ");
    let is_remark = hunk.deleted.is_empty()
        && !hunk.in_block
        && hunk.added.len() <= 6
        && text.starts_with(char::is_uppercase);
    let is_statement = |clause: &&str| {
        let states = clause.split(' ').skip(1).any(|word| {
            listed(
                "is are can cannot must will requires needs supports does",
                word,
            )
        });
        states
            && !listed(
                "This It These If When For To In",
                clause.split(' ').next().unwrap_or(""),
            )
    };
    let lower = |clause: &str| {
        clause
            .split_once(' ')
            .map(|(first, rest)| format!("note that {} {rest}", lower_title(first)))
    };
    clauses(text)
        .into_iter()
        .take(1)
        .filter(|_| is_remark)
        .filter(is_statement)
        .filter_map(lower)
        .collect()
}

fn title(text: &str) -> Option<String> {
    let title = lower_title(
        plain(text)
            .trim_start_matches(|first: char| first.is_ascii_digit() || ". ".contains(first))
            .trim_end_matches([':', '?', '!']),
    );
    (title.contains(char::is_alphabetic) && title.split(' ').count() <= 7).then_some(title)
}

/// The headings on one side of a hunk, with their levels.
fn headings<'a>(hunk: &Hunk, lines: &'a [String]) -> Vec<(usize, &'a str)> {
    let mut in_block = hunk.in_block;
    let mut found = Vec::new();
    for (at, line) in lines.iter().enumerate() {
        in_block ^= line.trim_start().starts_with("```");
        let is_underlined = line.starts_with(char::is_alphanumeric)
            && lines.get(at + 1).is_some_and(|next| is_underline(next));
        found.extend(
            heading(line)
                .or(is_underlined.then_some((1, line)))
                .filter(|_| !in_block),
        );
    }
    found
}

fn sections(hunks: &[&Hunk], page: Option<&str>) -> Offers {
    let new: Vec<_> = hunks
        .iter()
        .flat_map(|hunk| headings(hunk, &hunk.added))
        .collect();
    let old: Vec<_> = hunks
        .iter()
        .flat_map(|hunk| headings(hunk, &hunk.deleted))
        .collect();
    let only = |side: &[(usize, &str)], other: &[(usize, &str)]| -> Vec<String> {
        let own = || {
            side.iter().filter(|(_, text)| {
                !other
                    .iter()
                    .any(|(_, other)| other.eq_ignore_ascii_case(text))
            })
        };
        let top = own().map(|(level, _)| level).min();
        distinct(
            own()
                .filter(|(level, _)| Some(level) == top)
                .filter_map(|(_, text)| title(text)),
        )
    };
    let (verb, preposition, titles) = match (only(&new, &old), only(&old, &new)) {
        (new, old) if old.is_empty() => ("add", "to", new),
        (new, old) if new.is_empty() => ("remove", "from", old),
        (new, old)
            if hunks
                .iter()
                .all(|hunk| hunk.lines().all(|line| heading(line).is_some()))
                && new.len() == 1 =>
        {
            return vec![format!("rename {} section to {}", list(old), list(new))];
        }
        _ => return Vec::new(),
    };
    let phrase = format!(
        "{verb} {} {}",
        list(&titles),
        plural("section", titles.len())
    );
    if (1..=3).contains(&titles.len()) {
        placed(phrase, preposition, page)
    } else {
        Vec::new()
    }
}

fn addresses(line: &str) -> Vec<&str> {
    line.split("](")
        .skip(1)
        .chain(line.split("://").skip(1))
        .filter_map(|rest| rest.split([')', ' ']).next())
        .collect()
}

fn without_addresses(line: &str) -> String {
    plain(line)
        .split([' ', '"', '<'])
        .filter(|word| !word.contains("://"))
        .collect()
}

fn links(hunks: &[&Hunk], page: Option<&str>) -> Offers {
    let pairs = || {
        hunks
            .iter()
            .flat_map(|hunk| hunk.deleted.iter().zip(&hunk.added))
    };
    let is_link = |(old, new): (&String, &String)| {
        without_addresses(old) == without_addresses(new)
            && old.matches("](").count() == new.matches("](").count()
            && addresses(old) != addresses(new)
    };
    if hunks.is_empty()
        || hunks
            .iter()
            .any(|hunk| hunk.added.len() != hunk.deleted.len())
        || !pairs().all(is_link)
    {
        return Vec::new();
    }
    let noun = if pairs().all(|(_, new)| is_badge(new)) {
        "badge"
    } else {
        "link"
    };
    let text =
        sole(pairs().map(|(_, new)| link_text(new).filter(|_| new.matches("](").count() == 1)))
            .flatten();
    let named = text
        .map(|text| placed(format!("update {text} {noun}"), "in", page))
        .unwrap_or_default();
    [
        named,
        placed(
            format!("update {}", plural(noun, pairs().count())),
            "in",
            page,
        ),
    ]
    .concat()
}

fn link_text(line: &str) -> Option<String> {
    let text = plain(
        line.split_once("](")?
            .0
            .rsplit_once('[')?
            .1
            .trim_matches('_'),
    );
    (text.split(' ').count() <= 4 && text.contains(char::is_alphabetic) && text != "here")
        .then_some(text)
}

/// A few items that join or leave a list or a table.
fn entries(hunks: &[&Hunk], page: Option<&str>) -> Offers {
    let (verb, preposition) = match sole(
        hunks
            .iter()
            .map(|hunk| (hunk.added.is_empty(), hunk.deleted.is_empty())),
    ) {
        Some((false, true)) => ("add", "to"),
        Some((true, false)) => ("remove", "from"),
        _ => return Vec::new(),
    };
    let name = |line: &str| {
        let item = line
            .trim_start()
            .strip_prefix(['-', '*', '|'])?
            .trim_start();
        let code = quoted(item)
            .next()
            .filter(|_| item.starts_with('`'))
            .map(|(code, _)| code.to_owned());
        code.or_else(|| link_text(item).filter(|_| item.starts_with(['[', '*'])))
    };
    let lines = || {
        hunks
            .iter()
            .flat_map(|hunk| hunk.lines())
            .filter(|line| !line.trim().is_empty())
    };
    let place = section(hunks)
        .map(|title| format!("{title} section"))
        .or(page.map(str::to_owned));
    match lines().map(name).collect::<Option<Vec<_>>>().map(distinct) {
        Some(names) if (1..=3).contains(&names.len()) => {
            placed(format!("{verb} {}", list(names)), preposition, place)
        }
        _ if lines().next().is_some() && lines().all(is_badge) => placed(
            format!("{verb} {}", plural("badge", lines().count())),
            preposition,
            page,
        ),
        _ => Vec::new(),
    }
}

/// The innermost heading above all of the hunks that says more than `Options` does.
fn section(hunks: &[&Hunk]) -> Option<String> {
    let is_shared = |parent: &&String| hunks.iter().all(|hunk| hunk.parents.contains(parent));
    let shared: Vec<_> = hunks
        .first()?
        .parents
        .iter()
        .filter(is_shared)
        .filter_map(|parent| heading(parent))
        .collect();
    let mut titles = shared
        .iter()
        .rev()
        .filter(|(level, _)| *level > 1)
        .filter_map(|(_, text)| title(text));
    let is_telling = |title: &String| {
        !listed(
            "options example examples variables parameters notes reference",
            title,
        )
    };
    titles
        .find(is_telling)
        .filter(|title| title.split(' ').count() <= 4)
}

fn within_section(hunks: &[&Hunk], page: Option<&str>) -> Offers {
    let is_example = !hunks.is_empty() && hunks.iter().all(|hunk| hunk.in_block);
    let only_adds = hunks.iter().all(|hunk| hunk.deleted.is_empty());
    let added = || hunks.iter().flat_map(|hunk| &hunk.added);
    let is_code_name = |code: &&str| {
        code.len() > 2
            && !code.contains('{')
            && code.contains(['_', '-', '.', '(']) | code.contains(char::is_uppercase)
            && code.contains(char::is_alphabetic)
            && !code.contains(' ')
            && !hunks
                .iter()
                .flat_map(|hunk| &hunk.deleted)
                .any(|line| line.contains(code))
    };
    let mentions = distinct(
        added()
            .filter(|line| !line.contains("```"))
            .flat_map(|line| line.split('`').skip(1).step_by(2))
            .filter(is_code_name),
    );
    let is_plain =
        |line: &str| !line.contains(['`', '|', '<', '[']) && !line.contains(char::is_numeric);
    let is_rewording = hunks
        .iter()
        .all(|hunk| hunk.added.len() == hunk.deleted.len() && hunk.lines().all(is_plain));
    let mut offers = Vec::new();
    if (1..=2).contains(&mentions.len()) && !is_example && added().count() <= 12 {
        offers.extend(placed(
            format!(
                "{} {}",
                if only_adds { "document" } else { "mention" },
                list(mentions)
            ),
            "in",
            page,
        ));
    }
    let phrase = match section(hunks) {
        Some(title) if is_example && !title.contains("example") => {
            format!("update {title} example")
        }
        Some(title) if is_rewording => format!("reword {title} section"),
        Some(title) if only_adds => format!("expand {title} section"),
        Some(title) => format!("update {title} section"),
        None if is_example && page.is_some() => "update example".to_owned(),
        None if let Some(titles) = few_sections(hunks).filter(|_| page.is_some()) => {
            format!("update {titles} sections")
        }
        None if is_rewording && page.is_some() => "improve wording".to_owned(),
        None => return offers,
    };
    offers.extend(placed(phrase, "in", page));
    offers
}

fn is_badge(line: &str) -> bool {
    line.contains("[![") || line.contains("shields.io")
}

fn few_sections(hunks: &[&Hunk]) -> Option<String> {
    let titles = distinct(
        hunks
            .iter()
            .map(|hunk| section(&[hunk]))
            .collect::<Option<Vec<_>>>()?,
    );
    (2..=3).contains(&titles.len()).then(|| list(titles))
}
