//! Describes releases and changes to dependencies.

use std::cmp::Ordering;

use super::{Brief, Offers};
use crate::change::{Class, File, Status, listed, path};
use crate::draft::facts::{Dependency, Line, Release};
use crate::draft::history::Commit;
use crate::draft::text::{compare_versions, distinct, list, sole, versions};
use crate::draft::topic::announces_release;

pub fn release(brief: &Brief) -> Offers {
    let Some(release) = brief.facts.release else {
        return Vec::new();
    };
    let new = release.new;
    // Notes alone make a release only where that is how the team's releases look.
    let is_notes = |commit: &&Commit| {
        commit.only == Some(Class::Changelog) && !commit.subject.contains("changelog")
    };
    let alike = brief
        .neighbours
        .iter()
        .take(3)
        .map(|(commit, _)| *commit)
        .filter(|commit| release.old.is_some() || is_notes(commit));
    let any = brief
        .history
        .commits()
        .iter()
        .filter(|_| release.old.is_some());
    let mut offers: Offers = alike
        .chain(any)
        .find(|commit| announces_release(commit))
        .and_then(|model| in_team_form(brief, model, &release))
        .into_iter()
        .collect();
    match release.old {
        _ if release.is_one_of_many => return vec!["bump package versions".to_owned()],
        None => offers.push(format!("add changelog for {new}")),
        Some(old) if compare_versions(old, new) == Some(Ordering::Greater) => {
            offers = vec![format!("set version back to {new}")]
        }
        Some(old) => {
            offers.extend(release.has_notes.then(|| format!("release {new}")));
            offers.extend([
                format!("bump version to {new}"),
                format!("bump version from {old} to {new}"),
            ]);
        }
    }
    offers
}

/// An earlier release's wording, which claims nothing but a version, with this one's.
fn in_team_form(brief: &Brief, model: &Commit, release: &Release) -> Option<String> {
    let words: Vec<&str> = model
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
    let package = path::folders(&release.file.path).next_back();
    let reword = |word: &&str| match versions(word)
        .next()
        .and_then(|version| word.split_once(version))
    {
        None => Some(word.to_lowercase()).filter(|word| word != "changelog" || release.has_notes),
        Some(("" | "v", _)) => Some(format!(
            "{}{}",
            if word.starts_with('v') { "v" } else { "" },
            numbers.pop()?
        )),
        Some((name, _)) => Some(format!(
            "{}@{}",
            package.filter(|_| name.ends_with('@'))?,
            numbers.pop()?
        )),
    };
    let wording = words
        .iter()
        .map(reword)
        .collect::<Option<Vec<_>>>()?
        .join(" ");
    let has_verb = listed(
        "release prepare prep bump publish update",
        wording.split(' ').next().unwrap_or(""),
    );
    // The prefix may do for a verb, as in `release: v1.2.0`.
    let prefix_says_it =
        listed("release bump", brief.kind) || listed("release version", brief.scope);
    Some(match wording.starts_with("version") {
        _ if has_verb || prefix_says_it => wording,
        true => format!("bump {wording}"),
        false => format!("release {wording}"),
    })
}

pub fn dependencies(brief: &Brief) -> Offers {
    match &brief.facts.dependencies {
        found if !found.are_all => Vec::new(),
        found if found.changed.is_empty() => {
            vec![
                "update lock file".to_owned(),
                "update locked dependencies".to_owned(),
            ]
        }
        found => describe(brief, &found.changed),
    }
}

/// A bump that is the point of the change, by its type or by the many files that follow it.
pub fn leading(brief: &Brief) -> Offers {
    let changed = &brief.facts.dependencies.changed;
    let bumps: Vec<Dependency> = changed
        .iter()
        .copied()
        .filter(|found| found.old.and(found.new).is_some_and(|new| !new.is_empty()))
        .collect();
    let is_widespread = |found: &Dependency| {
        let names_it = |file: &&&File| {
            file.added_lines().take(50).any(|line| {
                found
                    .new
                    .is_some_and(|new| new.len() > 3 && line.contains(new))
            })
        };
        brief
            .facts
            .files
            .iter()
            .filter(|file| file.status == Status::Modified)
            .filter(names_it)
            .count()
            >= 4
    };
    let is_housekeeping = matches!(brief.meaning, "chore" | "build") || brief.scope == "deps";
    let leading: Vec<Dependency> = match bumps.len() {
        count if is_housekeeping && count == changed.len() => bumps,
        _ => bumps.into_iter().take(10).filter(is_widespread).collect(),
    };
    if leading.is_empty() || is_mostly_new_work(brief) {
        Vec::new()
    } else {
        describe(brief, &leading)
    }
}

/// Following a new version rewrites lines. Where the source grows instead, the version only serves that work.
fn is_mostly_new_work(brief: &Brief) -> bool {
    let source = brief
        .facts
        .files
        .iter()
        .filter(|file| file.class == Class::Src && !file.generated);
    let (added, deleted) = source.fold((0, 0), |sum, file| {
        (sum.0 + file.added, sum.1 + file.deleted)
    });
    added > 20 + deleted + deleted / 4
}

/// Dependencies that change along with other settings, or with the code that they need.
pub fn alongside(brief: &Brief) -> Offers {
    let changed = &brief.facts.dependencies.changed;
    let is_wanted = brief.is_about(Class::Deps)
        || changed
            .iter()
            .all(|found| found.old.and(found.new).is_some());
    if changed.is_empty() || !is_wanted || is_mostly_new_work(brief) {
        Vec::new()
    } else {
        describe(brief, changed)
    }
}

/// A dependency that goes, or gives way to another, in a change that mostly takes it out of the code.
pub fn dropped(brief: &Brief) -> Offers {
    let changed = &brief.facts.dependencies.changed;
    let Some(old) = sole(
        changed
            .iter()
            .filter(|found| found.new.is_none())
            .map(|found| found.name),
    ) else {
        return Vec::new();
    };
    let code = || brief.focus.iter().filter(|file| file.class == Class::Src);
    let files_with = |name: &str, lines: &[Line]| {
        let name = short_name(name).replace('-', "_");
        let imports = lines
            .iter()
            .filter(|line| line.is_import && line.text.replace('-', "_").contains(&name));
        distinct(imports.map(|line| &line.file.path)).len()
    };
    let (before, after) = (
        files_with(old, &brief.facts.deleted),
        files_with(old, &brief.facts.added),
    );
    if before == 0 || after > 0 || 2 * before < code().count() || brief.meaning == "feat" {
        return Vec::new();
    }
    let new = changed
        .iter()
        .filter(|found| found.old.is_none() && files_with(found.name, &brief.facts.added) > 0);
    vec![match sole(new.map(|found| found.name)) {
        Some(new) => format!("replace {} with {}", short_name(old), short_name(new)),
        None => format!("remove {} dependency", short_name(old)),
    }]
}

fn describe(brief: &Brief, changed: &[Dependency]) -> Offers {
    let up = team_verb(brief);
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
    let names = distinct(changed.iter().map(|dependency| dependency.name));
    let mut offers = Vec::new();
    match (changed, shared) {
        ([one], _) => return about_one(verb(one), one),
        ([new, old], None) if new.old.is_none() && old.new.is_none() => {
            offers.push(format!("replace {} with {}", old.name, new.name))
        }
        ([a, b], Some(verb)) if a.name != b.name && a.new != b.new => offers.push(format!(
            "{verb} {} and {}",
            with_version(a),
            with_version(b)
        )),
        ([a, b], None) => offers.push(format!(
            "{} {} and {} {}",
            verb(a),
            with_version(a),
            verb(b),
            with_version(b)
        )),
        _ => {}
    }
    let verb = shared.unwrap_or("update");
    let target = sole(
        changed
            .iter()
            .map(|dependency| dependency.old.and(dependency.new)),
    )
    .flatten()
    .filter(|version| !version.is_empty());
    if names.len() <= 3 {
        offers
            .extend(target.map(|version| format!("{verb} {} to {}", list(&names), short(version))));
        offers.push(format!(
            "{verb} {}",
            list(names.iter().map(|name| short_name(name)))
        ));
    }
    let family = sole(names.iter().map(|name| name.split(['/', '-', '.']).next()))
        .flatten()
        .filter(|family| *family != "github");
    offers.extend(
        family
            .zip(target)
            .map(|(family, version)| format!("{verb} {family} packages to {}", short(version))),
    );
    offers.extend(
        [
            format!("{verb} dependencies"),
            format!("{verb} {} dependencies", names.len()),
        ]
        .into_iter()
        .take(names.len()),
    );
    offers
}

fn about_one(verb: &str, dependency: &Dependency) -> Offers {
    let brief_form = Dependency {
        name: short_name(dependency.name),
        ..*dependency
    };
    let mut offers = vec![
        format!("{verb} {}", with_version(dependency)),
        format!("{verb} {}", with_version(&brief_form)),
    ];
    match (dependency.old, dependency.new) {
        (Some(old), Some(new)) if !old.is_empty() && !new.is_empty() => {
            offers.push(format!(
                "{verb} {} from {} to {}",
                dependency.name,
                short(old),
                short(new)
            ));
        }
        (None, Some("")) | (_, None) => {
            offers.insert(0, format!("{verb} {} dependency", dependency.name))
        }
        _ => offers.push(format!("{verb} {} dependency", dependency.name)),
    }
    offers.push(format!("{verb} {}", brief_form.name));
    offers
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
        .is_some_and(|(host, _)| host.contains('.') || name.len() > 30)
    {
        path::name(name)
    } else {
        name
    }
}

/// A commit id, alone or at the end of a Go pseudo-version, is cut as git would cut it.
fn short(version: &str) -> &str {
    let last = version.rsplit('-').next().unwrap_or(version);
    if last.len() >= 12 && last.bytes().all(|byte| byte.is_ascii_hexdigit()) {
        &last[..7]
    } else {
        version
    }
}

/// The word with which this team raises a version.
fn team_verb(brief: &Brief) -> &'static str {
    let uses = |verb: &&str| {
        brief
            .neighbours
            .iter()
            .filter(|(commit, _)| commit.description().starts_with(verb))
            .count()
    };
    ["upgrade", "update", "bump"]
        .into_iter()
        .max_by_key(uses)
        .filter(|verb| uses(verb) >= 2)
        .unwrap_or("bump")
}
