//! Finds what happens to whole files.

use super::places::{self, MAX_NAMES};
use super::{Candidates, Scene, documents};
use crate::change::symbol::Kind;
use crate::change::{Class, File, Status, path};
use crate::draft::facts::{Declaration, Facts};
use crate::draft::finding::{Action, Finding, Noun, Thing};
use crate::draft::text::{distinct, sole};

/// What the files in a folder are, when the folder is named for it in the plural.
#[rustfmt::skip]
const ROLES: &[&str] = &[
    "command", "preset", "provider", "plugin", "module", "component", "route", "handler", "rule",
    "adapter", "driver", "parser", "model", "service", "migration", "page", "template",
    "controller", "filter", "theme", "backend", "integration", "package", "crate", "tool",
    "channel", "hook", "skill", "script", "extension", "action", "agent", "formatter", "validator",
];
/// A change is a sweep of a formatter if this share of its files only changed layout.
const SWEEP_SHARE: f32 = 0.75;
/// Mending the imports after a move takes about this many lines for each file.
const LINES_PER_MOVED_FILE: usize = 12;
/// One new or deleted file speaks for the others only if it has this share of their lines, or is this
/// many times as long as they are on average.
const LEAST_SHARE_OF_FILES: f32 = 0.4;
const TIMES_THE_AVERAGE: f32 = 2.0;

/// The files of each class in the change, the most telling class first.
fn by_class<'a>(facts: &Facts<'a>) -> Vec<Vec<&'a File>> {
    let has_telling_file = facts.main().is_some_and(|file| file.rank() > 0);
    let files = facts
        .files
        .iter()
        .filter(|file| file.rank() > 0 || !has_telling_file);
    let classes = distinct(files.map(|file| file.class)).into_iter();
    classes
        .map(|class| facts.files_of(class))
        .filter(|files| !files.is_empty())
        .collect()
}

fn with_status<'a>(files: &[&'a File], status: Status) -> Vec<&'a File> {
    files
        .iter()
        .copied()
        .filter(|file| file.status == status)
        .collect()
}

/// A repository's first commit of several files: `add initial project files`.
pub fn first_commit<'a>(scene: &Scene<'_, 'a>) -> Candidates<'a> {
    let facts = scene.facts;
    if !facts.change.is_first || facts.files.len() <= MAX_NAMES {
        return Vec::new();
    }
    let project = Thing::unnamed(Noun::Project, facts.files.len());
    vec![Finding::Added(project).explaining(1.0, facts.main_class())]
}

/// `-f(a,b)` `+f(a, b)` in `app.py`: `format app`.
pub fn formatted<'a>(scene: &Scene<'_, 'a>) -> Candidates<'a> {
    const MIN_SWEEP: usize = 5;
    let facts = scene.facts;
    let files: Vec<&File> = facts
        .files
        .iter()
        .copied()
        .filter(|file| file.reformatted)
        .collect();
    let read = facts.files.iter().filter(|file| file.counted).count();
    let is_sweep = files.len() >= MIN_SWEEP && files.len() as f32 >= SWEEP_SHARE * read as f32;
    let hides_no_work = facts.code().count() <= files.len();
    if files.is_empty() || !(facts.is_formatting() || (is_sweep && hides_no_work)) {
        return Vec::new();
    }
    let thing = match places::by_names(&files) {
        Some(named) if facts.is_formatting() => named,
        _ if files.iter().any(|file| file.is_code()) => Thing::unnamed(Noun::Code, 1),
        _ => places::by_kind(&files),
    };
    vec![Finding::Edited(Action::Format, thing).explaining(1.0, files[0].class)]
}

/// `src/util.py` becomes `src/helpers.py`: `rename util.py to helpers.py`.
pub fn moved<'a>(scene: &Scene<'_, 'a>) -> Candidates<'a> {
    let facts = scene.facts;
    let renamed = with_status(&facts.files, Status::Renamed);
    let Some(main) = renamed.first() else {
        return Vec::new();
    };
    // The tests that move with a module need no mention.
    let files = renamed.iter().filter(|file| file.rank() == main.rank());
    let pairs: Vec<(&str, &str)> = files
        .filter_map(|file| Some((file.old_path.as_deref()?, file.path.as_str())))
        .collect();
    // Other files follow a move by editing their references, and gain or lose few lines.
    let follows = |file: &&File| file.is_edited() && file.added.abs_diff(file.deleted) <= 2;
    let explained: Vec<&File> = facts.files.iter().copied().filter(follows).collect();
    let rewritten_lines: usize = facts
        .files
        .iter()
        .filter(|file| file.rank() > 0)
        .map(|file| file.churn())
        .sum();
    let is_light = rewritten_lines <= LINES_PER_MOVED_FILE * renamed.len();
    let candidate = movement(&pairs).explaining(facts.share_of_files(&explained), main.class);
    vec![
        candidate
            .with_sign("light", is_light)
            .with_sign("main", main.class == facts.main_class()),
    ]
}

fn movement<'a>(pairs: &[(&str, &str)]) -> Finding<'a> {
    let renamed = |old: &str, new: &str| Finding::Renamed {
        old: old.to_owned(),
        new: new.to_owned(),
    };
    let shared = |part: fn(&str) -> &str| {
        sole(pairs.iter().map(|(old, new)| (part(old), part(new)))).filter(|(old, new)| old != new)
    };
    let from = path::common_folder(pairs.iter().map(|pair| pair.0));
    let to = path::common_folder(pairs.iter().map(|pair| pair.1));
    let keeps_names = pairs
        .iter()
        .all(|(old, new)| path::name(old) == path::name(new));
    let thing = if pairs.len() < MAX_NAMES {
        Thing::all(Noun::Name, pairs.iter().map(|(old, _)| path::name(old)))
    } else {
        Thing::unnamed(Noun::File, pairs.len())
    };
    let is_spread = to.is_empty() && pairs.iter().any(|(_, new)| new.contains('/'));
    if keeps_names && from != to && !is_spread {
        let to = if to.is_empty() { "/" } else { to };
        return Finding::Moved {
            thing,
            to: to.to_owned(),
        };
    }
    match (pairs, shared(path::stem), shared(path::extension)) {
        ([(old, new)], ..) if from == to => renamed(path::name(old), path::name(new)),
        ([(_, new)], ..) => Finding::Moved {
            thing,
            to: (*new).to_owned(),
        },
        (_, Some((old, new)), _) => renamed(old, new),
        (_, _, Some((old, new))) if !old.is_empty() && !new.is_empty() => {
            renamed(&format!("*.{old}"), &format!("*.{new}"))
        }
        _ => Finding::Moved {
            thing,
            to: String::new(),
        },
    }
}

/// Mode `100644` becomes `100755`: `make run.sh executable`. Also a submodule at another commit.
pub fn modes<'a>(scene: &Scene<'_, 'a>) -> Candidates<'a> {
    let files = &scene.facts.files;
    let named = |noun, many| match files.len() {
        ..MAX_NAMES => Thing::all(noun, files.iter().map(|file| file.name())),
        count => Thing::unnamed(many, count),
    };
    let finding = if !files.is_empty() && files.iter().all(|file| file.submodule) {
        let submodules = named(Noun::Submodule, Noun::Submodule);
        match sole(files.iter().map(|file| file.status)) {
            Some(Status::Added) => Finding::Added(submodules),
            Some(Status::Deleted) => Finding::Removed(submodules),
            _ => Finding::Edited(Action::Update, submodules),
        }
    } else {
        let is_mode_only = files.iter().all(|file| file.counted && file.churn() == 0);
        let action = match sole(files.iter().map(|file| file.executable)).flatten() {
            Some(true) if is_mode_only => Action::MakeExecutable,
            Some(false) if is_mode_only => Action::MakeNonExecutable,
            _ => return Vec::new(),
        };
        Finding::Edited(action, named(Noun::Name, Noun::File))
    };
    vec![finding.explaining(1.0, scene.facts.main_class())]
}

/// A new `src/commands/deploy.ts`: `add deploy command`.
pub fn added<'a>(scene: &Scene<'_, 'a>) -> Candidates<'a> {
    whole_files(scene.facts, Status::Added, Finding::Added)
}

/// A deleted `src/legacy.py`: `remove legacy module`.
pub fn deleted<'a>(scene: &Scene<'_, 'a>) -> Candidates<'a> {
    whole_files(scene.facts, Status::Deleted, Finding::Removed)
}

fn whole_files<'a>(
    facts: &Facts<'a>,
    status: Status,
    finding: fn(Thing) -> Finding<'a>,
) -> Candidates<'a> {
    let opposite = if status == Status::Added {
        Status::Deleted
    } else {
        Status::Added
    };
    let mut candidates = Vec::new();
    for of_class in by_class(facts) {
        let files = with_status(&of_class, status);
        let Some(main) = files.first().filter(|main| !main.submodule) else {
            continue;
        };
        let is_exchange = of_class.iter().any(|file| file.status == opposite);
        let mut offer = |thing: Thing, files: &[&File], place: Option<Thing>| {
            let candidate = finding(thing).explaining(facts.share_of_files(files), main.class);
            candidates.push(candidate.at(place).with_sign("exchange", is_exchange));
        };
        if let Some(role) = role(&files) {
            offer(role, &files, None);
            continue;
        }
        let is_namesake = |file: &&File| places::module(file) == places::module(main);
        let namesakes: Vec<&File> = files.iter().copied().filter(is_namesake).collect();
        let share = facts.share_of_files(&namesakes) / facts.share_of_files(&files);
        let stands_out =
            share >= LEAST_SHARE_OF_FILES || share * files.len() as f32 >= TIMES_THE_AVERAGE;
        if stands_out && (files.len() > 1 || !is_known_by_its_symbol(main, facts)) {
            offer(whole_name(main), &namesakes, None);
        }
        if files.len() > 1 {
            match places::by_names(&files) {
                Some(named) => offer(named, &files, None),
                None => offer(places::by_kind(&files), &files, places::folder_of(&files)),
            }
        }
    }
    candidates
}

/// A new `hello.py` that only declares `greet` is better known by that.
fn is_known_by_its_symbol(file: &File, facts: &Facts) -> bool {
    let is_outer = |found: &&Declaration| {
        std::ptr::eq(found.line.file, file)
            && found.line.within.owner.is_none()
            && found.symbol.kind != Kind::Constant
    };
    let only_name = sole(
        facts
            .new_symbols
            .iter()
            .filter(is_outer)
            .map(|found| found.symbol.name),
    );
    only_name.is_some_and(|name| !places::is_vague(name))
}

/// `deploy` as a command, for a file or folder `deploy` in a folder `commands`.
fn role(files: &[&File]) -> Option<Thing> {
    let folder = path::common_folder(files.iter().map(|file| file.path.as_str()));
    let (holder, own) = (path::name(path::folder(folder)), path::name(folder));
    let is_entry_point = |file: &&File| {
        let module = places::module(file);
        path::folder(&file.path) == folder
            && (module == own || holder.strip_suffix('s') == Some(module))
    };
    // A folder that gains its entry point was not there before.
    let (holder, name) = match files {
        _ if files.iter().any(is_entry_point) => (holder, own),
        [file] if places::module(file) == path::stem(&file.path) => (own, places::module(file)),
        _ => return None,
    };
    let noun = ROLES
        .iter()
        .find(|role| holder.strip_suffix('s') == Some(role))?;
    let name = name.trim_start_matches(|c: char| !c.is_alphabetic());
    let name = name.trim_end_matches(noun).trim_end_matches(['-', '_']);
    // A name with capitals is a symbol, which says it better.
    let is_plain = !name.is_empty() && !name.contains(char::is_uppercase);
    (is_plain && files[0].class == Class::Src).then(|| Thing::named(Noun::Role(noun), name))
}

/// What a file is, when it comes or goes as a whole.
fn whole_name(file: &File) -> Thing {
    let thing = places::of_file(file);
    let is_module = thing.noun == Noun::Name && thing.names != [file.name()];
    let noun = match file.class {
        Class::Doc if thing.noun == Noun::Docs => match documents::page_title(file) {
            Some(title) => return Thing::named(Noun::Page, title),
            None => Noun::Docs,
        },
        Class::Src if ["vue", "svelte", "tsx", "jsx"].contains(&path::extension(&file.path)) => {
            Noun::Component
        }
        Class::Src if is_module && !places::module(file).contains(char::is_uppercase) => {
            Noun::Module
        }
        Class::Example if is_module && !places::module(file).starts_with("example") => {
            Noun::Example
        }
        _ => thing.noun,
    };
    Thing { noun, ..thing }
}

/// Any change at all: `update parser and lexer`.
pub fn touched<'a>(scene: &Scene<'_, 'a>) -> Candidates<'a> {
    let facts = scene.facts;
    let mut candidates = Vec::new();
    for files in by_class(facts) {
        // Files that all come, or all go, are not updated.
        if sole(files.iter().map(|file| file.status)).is_some() && !files[0].is_edited() {
            continue;
        }
        let touched = |thing, files: &[&File]| {
            Finding::Touched(thing).explaining(facts.share_of_files(files), files[0].class)
        };
        candidates.extend(places::by_names(&files).map(|named| touched(named, &files)));
        if files.len() > 1 {
            candidates
                .push(touched(places::of_file(files[0]), &files[..1]).with_sign("largest", true));
            candidates.push(touched(places::by_kind(&files), &files).at(places::folder_of(&files)));
        }
    }
    candidates
}
