//! The wording of releases, and of changes to dependencies.

use std::cmp::Ordering;

use super::grammar::list;
use super::{Forms, SHORT_ENOUGH, Style};
use crate::change::{Class, path};
use crate::draft::facts::Dependency;
use crate::draft::history::Commit;
use crate::draft::text::{compare_versions, distinct, sole, versions};
use crate::draft::topic::announces_release;

const MAX_NAMES: usize = 3;
/// A release's wording is first looked for among this many of the most similar commits.
const NEAREST_COMMITS: usize = 3;
const MAX_NAME_BYTES: usize = 30;
/// A Go pseudo-version has 12 digits of a commit id, and git shows 7.
const MIN_ID_DIGITS: usize = 12;
const SHORT_ID_DIGITS: usize = 7;

pub struct Release<'a> {
    pub old: Option<&'a str>,
    pub new: &'a str,
    pub has_notes: bool,
    pub package: Option<&'a str>,
}

pub fn release(release: &Release, style: &Style) -> Forms {
    let new = release.new;
    let text = match release.old {
        Some(old) if compare_versions(old, new) == Some(Ordering::Greater) => {
            format!("set version back to {new}")
        }
        _ if let Some(wording) = earlier_release(release, style)
            .and_then(|earlier| in_team_form(earlier, release, style)) =>
        {
            wording
        }
        None => format!("add changelog for {new}"),
        Some(_) if release.has_notes => format!("release {new}"),
        Some(_) => format!("bump version to {new}"),
    };
    vec![("plain", text)]
}

fn earlier_release<'a>(release: &Release, style: &Style<'a>) -> Option<&'a Commit> {
    let mut alike = style
        .neighbours
        .iter()
        .take(NEAREST_COMMITS)
        .map(|(commit, _)| *commit);
    if release.old.is_some() {
        return alike
            .chain(style.history.commits())
            .find(|commit| announces_release(commit));
    }
    // Notes alone make a release only where that is how the team's releases look.
    alike.find(|commit| {
        commit.only == Some(Class::Changelog)
            && !commit.subject.contains("changelog")
            && announces_release(commit)
    })
}

/// An earlier release's wording, which claims nothing but a version, with this one's.
fn in_team_form(earlier: &Commit, release: &Release, style: &Style) -> Option<String> {
    const VERBS: [&str; 6] = ["release", "prepare", "prep", "bump", "publish", "update"];
    let words: Vec<&str> = earlier
        .description()
        .split(' ')
        .filter(|word| !word.contains('#'))
        .collect();
    let mut numbers = match words
        .iter()
        .filter(|word| versions(word).next().is_some())
        .count()
    {
        1 => vec![release.new],
        2 => vec![release.new, release.old?],
        _ => return None,
    };
    let mut reworded = Vec::new();
    for word in words {
        let before_version = versions(word)
            .next()
            .and_then(|version| word.split_once(version));
        reworded.push(match before_version {
            None if word.eq_ignore_ascii_case("changelog") && !release.has_notes => return None,
            None => word.to_lowercase(),
            Some((mark @ ("" | "v"), _)) => format!("{mark}{}", numbers.pop()?),
            Some((name, _)) if name.ends_with('@') => {
                format!("{}@{}", release.package?, numbers.pop()?)
            }
            Some(_) => return None,
        });
    }
    // The prefix may do for a verb, as in `release: v1.2.0`.
    let prefix_says_it =
        ["release", "bump"].contains(&style.kind) || ["release", "version"].contains(&style.scope);
    let wording = reworded.join(" ");
    Some(match reworded.first()?.as_str() {
        first if VERBS.contains(&first) || prefix_says_it => wording,
        "version" => format!("bump {wording}"),
        _ => format!("release {wording}"),
    })
}

/// The fullest wording that is short enough for a subject.
pub fn dependencies(changed: &[Dependency], style: &Style) -> Forms {
    let up = team_verb(style);
    let verb = |dependency: &Dependency| match (dependency.old, dependency.new) {
        (None, _) => "add",
        (_, None) => "remove",
        (Some(old), Some(new)) => match compare_versions(old, new) {
            Some(Ordering::Less) => up,
            // `v4` in place of `v4.1.1` only loosens the pin.
            Some(Ordering::Greater) if !old.starts_with(&format!("{new}.")) => "downgrade",
            _ => "update",
        },
    };
    let shared = sole(changed.iter().map(verb));
    let mut texts = match (changed, shared) {
        ([one], _) => about_one(verb(one), one),
        ([new, old], None) if new.old.is_none() && old.new.is_none() => {
            // A fork has the same name under another owner.
            let is_fork = short_name(old.name) == short_name(new.name);
            if is_fork {
                return vec![("plain", format!("switch to {}", new.name))];
            }
            vec![format!(
                "replace {} with {}",
                short_name(old.name),
                short_name(new.name)
            )]
        }
        ([a, b], Some(verb)) if a.name != b.name && a.new != b.new => {
            vec![format!(
                "{verb} {} and {}",
                with_version(a),
                with_version(b)
            )]
        }
        ([a, b], None) => vec![format!(
            "{} {} and {} {}",
            verb(a),
            with_version(a),
            verb(b),
            with_version(b)
        )],
        _ => Vec::new(),
    };
    texts.extend(about_several(shared.unwrap_or("update"), changed));
    let fitting = texts.iter().position(|text| text.len() <= SHORT_ENOUGH);
    texts
        .into_iter()
        .skip(fitting.unwrap_or(0))
        .take(1)
        .map(|text| ("plain", text))
        .collect()
}

fn about_one(verb: &str, dependency: &Dependency) -> Vec<String> {
    let shortened = Dependency {
        name: short_name(dependency.name),
        ..*dependency
    };
    let has_version = dependency.new.is_some_and(|new| !new.is_empty());
    let noun = if has_version || dependency.is_bump() {
        ""
    } else {
        " dependency"
    };
    [dependency, &shortened]
        .map(|named| format!("{verb} {}{noun}", with_version(named)))
        .into()
}

fn about_several(verb: &str, changed: &[Dependency]) -> Vec<String> {
    let names = distinct(changed.iter().map(|dependency| dependency.name));
    let target = sole(
        changed
            .iter()
            .map(|dependency| dependency.old.and(dependency.new)),
    )
    .flatten();
    let target = target.filter(|version| !version.is_empty()).map(short);
    let family = sole(names.iter().map(|name| name.split(['/', '-', '.']).next())).flatten();
    let mut texts = Vec::new();
    if names.len() <= MAX_NAMES {
        texts.extend(target.map(|version| format!("{verb} {} to {version}", list(&names))));
        texts.push(format!(
            "{verb} {}",
            list(names.iter().map(|name| short_name(name)))
        ));
    }
    if let Some((family, version)) = family.filter(|family| *family != "github").zip(target) {
        texts.push(format!("{verb} {family} packages to {version}"));
    }
    texts.push(format!("{verb} dependencies"));
    texts
}

fn with_version(dependency: &Dependency) -> String {
    match (dependency.old, dependency.new) {
        (_, None | Some("")) => dependency.name.to_owned(),
        (None, Some(new)) => format!("{} {}", dependency.name, short(new)),
        (Some(_), Some(new)) => format!("{} to {}", dependency.name, short(new)),
    }
}

/// A module's name without its host, or a long one without its owner.
fn short_name(name: &str) -> &str {
    if name
        .split_once('/')
        .is_some_and(|(host, _)| host.contains('.') || name.len() > MAX_NAME_BYTES)
    {
        path::name(name)
    } else {
        name
    }
}

/// A commit id, alone or at the end of a Go pseudo-version, is cut as git would cut it.
fn short(version: &str) -> &str {
    let last = version.rsplit('-').next().unwrap_or(version);
    if last.len() >= MIN_ID_DIGITS && last.bytes().all(|byte| byte.is_ascii_hexdigit()) {
        &last[..SHORT_ID_DIGITS]
    } else {
        version
    }
}

/// The word with which this team raises a version.
fn team_verb(style: &Style) -> &'static str {
    let uses = |verb: &&str| {
        style
            .neighbours
            .iter()
            .filter(|(commit, _)| commit.description().starts_with(verb))
            .count()
    };
    let commonest = ["upgrade", "update", "bump"].into_iter().max_by_key(uses);
    commonest.filter(|verb| uses(verb) >= 2).unwrap_or("bump")
}
