//! Says what a change does, in words that its diff bears out. Each describer offers what it can, and the
//! first offer that fits the line leads.

mod behaviour;
mod changelog;
mod docs;
mod edits;
mod english;
mod expressions;
mod files;
mod imports;
mod members;
mod packages;
mod settings;
mod statements;
mod sweeps;
mod symbols;

use super::Evidence;
use super::facts::{Facts, Line};
use super::history::{Commit, History};
use super::kind::meaning;
use super::text::{distinct, sole};
use crate::change::{Class, File, Hunk, listed};
use crate::message::header;
use crate::{secrets, text};

const ENOUGH: usize = 4;

type Offers = Vec<String>;
type Describer = fn(&Brief) -> Offers;

/// From the exact to the vague.
const DESCRIBERS: &[Describer] = &[
    files::first_commit,
    packages::release,
    packages::dependencies,
    files::formatting,
    files::moves,
    files::modes,
    files::deletions,
    edits::typo,
    changelog::entry,
    edits::rename,
    packages::leading,
    packages::dropped,
    statements::marks,
    symbols::moved,
    edits::reordered,
    statements::comments,
    behaviour::tests,
    files::additions,
    members::options,
    symbols::added,
    symbols::removed,
    members::describe,
    members::signatures,
    behaviour::stated,
    edits::reworded,
    edits::strings,
    behaviour::commented,
    expressions::exact,
    sweeps::replacement,
    statements::small,
    sweeps::flags,
    docs::describe,
    settings::describe,
    settings::styles,
    packages::alongside,
    symbols::helpers,
    expressions::loose,
    statements::site,
    files::fallback,
];

pub struct Brief<'a> {
    facts: &'a Facts<'a>,
    history: &'a History,
    neighbours: &'a [(&'a Commit, f32)],
    /// The drafted type, and the standard one that it means.
    kind: &'a str,
    meaning: &'a str,
    scope: &'a str,
    /// The files that the description is about, the most changed first.
    focus: Vec<&'a File>,
    /// The characters left for the description.
    room: usize,
    /// Their changed lines of code, without comments, imports or the tests beside them.
    added: Vec<Line<'a>>,
    deleted: Vec<Line<'a>>,
}

impl<'a> Brief<'a> {
    pub fn new(
        evidence: &Evidence<'a>,
        facts: &'a Facts,
        neighbours: &'a [(&'a Commit, f32)],
        kind: &'a str,
        scope: &'a str,
    ) -> Self {
        let meaning = meaning(kind).unwrap_or("chore");
        let focus = focus(facts, meaning);
        let is_wanted = |line: &&Line| {
            focus
                .first()
                .is_some_and(|main| main.class == line.file.class)
                && line.is_code()
                && line.text.contains(char::is_alphanumeric)
                && !line.file.reformatted
                && (!line.within.is_test
                    || line.file.class == Class::Test
                    || facts.only == Some(Class::Test))
        };
        Self {
            facts,
            history: evidence.history,
            neighbours,
            kind,
            meaning,
            scope,
            room: evidence
                .max_chars
                .saturating_sub(header::join(kind, scope, false, "").chars().count()),
            added: facts.added.iter().filter(is_wanted).copied().collect(),
            deleted: facts.deleted.iter().filter(is_wanted).copied().collect(),
            focus,
        }
    }

    fn is_about(&self, class: Class) -> bool {
        self.focus.first().is_some_and(|file| file.class == class)
    }

    /// The function, or else the file, that holds all of the change.
    fn place(&self) -> Option<String> {
        place_of(self.lines()).or_else(|| sole(self.focus.iter().map(|file| files::label(file))))
    }

    fn lines(&self) -> impl Iterator<Item = &Line<'a>> + Clone {
        self.added.iter().chain(&self.deleted)
    }
}

/// The files of the main one's class, or of the class that the type names if they are much of the change.
fn focus<'a>(facts: &Facts<'a>, meaning: &str) -> Vec<&'a File> {
    let of_class = |class| -> Vec<&File> {
        let is_telling = |file: &&File| !file.generated || facts.files[0].generated;
        facts
            .files
            .iter()
            .copied()
            .filter(|file| file.class == class)
            .filter(is_telling)
            .collect()
    };
    let size = |files: &[&File]| {
        files
            .iter()
            .filter(|file| file.rank() > 0)
            .map(|file| file.churn() + 1)
            .sum::<usize>()
    };
    let named = [
        ("test", Class::Test),
        ("docs", Class::Doc),
        ("ci", Class::Ci),
    ]
    .into_iter()
    .find(|(kind, _)| *kind == meaning);
    let named = named.map(|(_, class)| of_class(class)).filter(|files| {
        let is_beside_source = facts.main().is_some_and(|main| main.rank() == 3);
        size(files) * if is_beside_source { 2 } else { 5 } > size(&facts.files)
    });
    let mut files = named
        .or_else(|| facts.main().map(|main| of_class(main.class)))
        .unwrap_or_default();
    // Outside code, one file with nearly all of the lines speaks for the rest.
    if files
        .first()
        .is_some_and(|main| main.rank() == 2 && 4 * (main.churn() + 1) > 3 * size(&files))
    {
        files.truncate(1);
    }
    files
}

/// Whether a function's name would fit almost any function.
fn is_vague(name: &str) -> bool {
    listed(
        "main run module handler handle process execute apply call create load provide setup default build",
        &name.to_lowercase(),
    )
}

/// The function, type or file that holds all of the lines.
fn place_of<'a>(lines: impl Iterator<Item = &'a Line<'a>> + Clone) -> Option<String> {
    let site = sole(lines.clone().map(Line::site))
        .flatten()
        .filter(|name| !is_vague(name));
    let owner = || {
        sole(lines.clone().map(|line| line.within.owner))
            .flatten()
            .map(|owner| owner.name)
    };
    site.or_else(owner)
        .map(str::to_owned)
        .or_else(|| sole(lines.map(|line| files::label(line.file))))
}

/// Descriptions, best first, with a short one among them.
pub fn all(brief: &Brief) -> Vec<String> {
    let fits = |offer: &String| offer.chars().count() <= brief.room;
    let mut found = Vec::new();
    for offer in offers(brief) {
        if !found.contains(&offer) {
            found.push(offer);
        }
        if found.iter().filter(|offer| fits(offer)).count() == ENOUGH {
            break;
        }
    }
    found.sort_by_key(|offer| !fits(offer));
    // Whatever the names in the change, this one is short and holds none of them.
    distinct(
        found
            .into_iter()
            .chain([files::counted(&brief.facts.files)]),
    )
}

/// Describers run only as their offers are asked for.
pub fn offers(brief: &Brief) -> impl Iterator<Item = String> {
    let secrets = secret_parts(brief);
    let offers = DESCRIBERS
        .iter()
        .flat_map(|describer| describer(brief))
        .filter_map(|offer| presentable(&offer));
    offers.filter(move |offer| !secrets.iter().any(|part| offer.contains(part)))
}

/// The pieces of any secret on the lines of a change that is small enough to be quoted from.
fn secret_parts<'a>(brief: &Brief<'a>) -> Vec<&'a str> {
    let lines = brief
        .focus
        .iter()
        .flat_map(|file| &file.hunks)
        .flat_map(Hunk::lines)
        .take(200);
    let found = lines.flat_map(|line| secrets::find(line).into_iter().map(|span| &line[span]));
    found
        .flat_map(|secret| secret.split(|character: char| !character.is_alphanumeric()))
        .filter(|part| part.len() >= 4)
        .collect()
}

/// An offer as one clean line; nothing if it holds a secret or what a terminal would act on.
fn presentable(offer: &str) -> Option<String> {
    let is_hidden =
        |character| text::is_control(character) || character == char::REPLACEMENT_CHARACTER;
    let words: Vec<&str> = offer.split_whitespace().collect();
    let tells_secret = words
        .windows(2)
        .any(|pair| settings::is_sensitive(pair[0]) && listed("is was =", pair[1]));
    let line = words
        .join(" ")
        .trim_end_matches(['.', ' ', ',', ':', ';'])
        .to_owned();
    (!line.is_empty()
        && !offer.contains(is_hidden)
        && !tells_secret
        && !secrets::holds_secret(&line))
    .then_some(line)
}

/// A phrase with its place, and then without it in case that is too long.
fn placed(phrase: String, preposition: &str, place: Option<impl AsRef<str>>) -> Offers {
    let place = place
        .as_ref()
        .map(AsRef::as_ref)
        .filter(|place| !phrase.split(' ').any(|word| word == *place));
    place
        .map(|place| format!("{phrase} {preposition} {place}"))
        .into_iter()
        .chain([phrase])
        .collect()
}
