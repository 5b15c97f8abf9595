//! Describes what happens to whole files.

use std::collections::HashSet;

use super::places::{self, MAX_NAMES};
use super::{Extent, Facts, documents};
use crate::draft::change::{Class, File, Status};
use crate::draft::describe::Wordings;
use crate::draft::english::{list, list_of};
use crate::draft::text::{distinct, sole, words};
use crate::path;

/// Fixing the imports after a move takes about this many lines for each file.
const LINES_PER_MOVED_FILE: usize = 12;
/// What the files in a folder are, when the folder is named for it in the plural.
#[rustfmt::skip]
const ROLES: &[&str] = &[
    "adapter", "command", "component", "driver", "hook", "migration", "plugin", "preset",
    "provider", "rule", "script", "theme",
];

/// A repository's first commit of several files.
pub fn first_commit(facts: &Facts) -> Wordings {
    if facts.change.is_first && facts.files.len() > MAX_NAMES {
        return vec!["add initial project files".to_owned()];
    }
    Vec::new()
}

/// `-f(a,b)` `+f(a, b)` in `app.py`: `format app`.
pub fn formatted(facts: &Facts) -> Wordings {
    let mut files = facts.files.clone();
    files.retain(|file| file.reformatted);
    if files.is_empty() || !facts.is_formatting() {
        return Vec::new();
    }
    let named = places::names(&files).map(|names| format!("format {names}"));
    let unnamed = if files.iter().any(|file| file.is_code()) {
        vec!["format code".to_owned()]
    } else {
        places::by_kind("format", &files)
    };
    named.into_iter().chain(unnamed).collect()
}

/// `src/util.py` becomes `src/helpers.py`: `rename util.py to helpers.py`.
pub fn moved(facts: &Facts, extent: Extent) -> Wordings {
    let renamed = with_status(&facts.files, Status::Renamed);
    let Some(main) = renamed.first() else {
        return Vec::new();
    };
    // The tests that move with a module need no mention.
    let files = renamed.iter().filter(|file| file.rank() == main.rank());
    let moves: Vec<(&str, &str)> = files
        .filter_map(|file| Some((file.old_path.as_deref()?, file.path.as_str())))
        .collect();
    let mut written = facts.written_files();
    let applies = match extent {
        Extent::Whole => written.all(|file| only_follows(file, &moves, facts)),
        Extent::Part => {
            let lines: usize = written.map(|file| file.churn()).sum();
            lines <= LINES_PER_MOVED_FILE * renamed.len()
        }
    };
    if applies {
        movement(&moves)
    } else {
        Vec::new()
    }
}

/// Whether each changed line of a file is an import, or names a part of a path that changes.
fn only_follows(file: &File, moves: &[(&str, &str)], facts: &Facts) -> bool {
    let Some((old, new)) = moves.first() else {
        return false;
    };
    let parts = || old.split(['/', '.']).chain(new.split(['/', '.']));
    let changed: Vec<&str> = parts()
        .filter(|part| parts().filter(|other| other == part).count() == 1)
        .collect();
    let lines = facts.added.iter().chain(&facts.deleted);
    let imports = lines.filter(|line| line.is_import && std::ptr::eq(line.file, file));
    let imports: HashSet<&str> = imports.map(|line| line.text).collect();
    let follows = |line: &str| {
        line.trim().is_empty()
            || changed.iter().any(|part| line.contains(part))
            || imports.contains(line.trim())
    };
    file.is_edited()
        && (file.whole || file.status == Status::Renamed && file.churn() == 0)
        && file.added.abs_diff(file.deleted) <= 1
        && file.added_lines().chain(file.deleted_lines()).all(follows)
}

fn movement(moves: &[(&str, &str)]) -> Wordings {
    let shared = |part: fn(&str) -> &str| {
        let pair = sole(moves.iter().map(|(old, new)| (part(old), part(new))));
        pair.filter(|(old, new)| old != new && !old.is_empty() && !new.is_empty())
    };
    let from = path::common_folder(moves.iter().map(|(old, _)| *old));
    let to = path::common_folder(moves.iter().map(|(_, new)| *new));
    let keeps_names = moves
        .iter()
        .all(|(old, new)| path::name(old) == path::name(new));
    let files = if moves.len() < MAX_NAMES {
        list(distinct(moves.iter().map(|(old, _)| path::name(old))))
    } else {
        crate::text::count(moves.len(), "file")
    };
    let text = match (moves, shared(path::stem), shared(path::extension)) {
        _ if moves.iter().all(|(old, new)| path::name(old) == *new) => {
            format!("move {files} to the top folder")
        }
        _ if keeps_names && from != to && !to.is_empty() => format!("move {files} to {to}"),
        ([(_, new)], ..) if from == to => format!("rename {files} to {}", path::name(new)),
        ([(_, new)], ..) => format!("move {files} to {new}"),
        (_, Some((old, new)), _) => format!("rename {old} to {new}"),
        (_, _, Some((old, new))) => format!("rename *.{old} to *.{new}"),
        _ if keeps_names => format!("move {files}"),
        _ => format!("rename {files}"),
    };
    let verb = if keeps_names { "move" } else { "rename" };
    vec![text, format!("{verb} {files}")]
}

/// Mode `100644` becomes `100755`: `make run.sh executable`. Also a submodule at another commit.
pub fn modes(facts: &Facts) -> Wordings {
    let files = &facts.files;
    if files.is_empty() || files.len() > MAX_NAMES {
        return Vec::new();
    }
    let names: Vec<&str> = files.iter().map(|file| file.name()).collect();
    if files.iter().all(|file| file.submodule) {
        return vec![format!("{} {}", verb(files), list_of(&names, "submodule"))];
    }
    let is_mode_only = files.iter().all(|file| file.counted && file.churn() == 0);
    match sole(files.iter().map(|file| file.executable)).flatten() {
        Some(true) if is_mode_only => vec![format!("make {} executable", list(names))],
        Some(false) if is_mode_only => vec![format!("make {} non-executable", list(names))],
        _ => Vec::new(),
    }
}

/// A new `.github/workflows/audit.yml`: `add audit workflow`.
pub fn added_or_removed(facts: &Facts, extent: Extent) -> Wordings {
    let main = facts.main_files();
    let (added, removed) = (
        with_status(&main, Status::Added),
        with_status(&main, Status::Deleted),
    );
    // Where one file comes as another goes, its code may only have moved.
    let files = match (added.is_empty(), removed.is_empty()) {
        (false, true) => added,
        (true, false) => removed,
        _ => return Vec::new(),
    };
    let lines = |files: &[&File]| files.iter().map(|file| file.churn().max(1)).sum::<usize>();
    let named = whole_names(&files, facts);
    let applies = match extent {
        // The name of new code, of a test or of a page is seldom its point.
        Extent::Whole => {
            let is_plain = |file: &&File| {
                file.status == Status::Deleted
                    || !file.path.contains('/') && !file.is_code()
                    || matches!(file.class, Class::Ci | Class::Config | Class::Build)
            };
            files.len() == main.len() && named.is_some() && files.iter().all(is_plain)
        }
        Extent::Part => 2 * lines(&files) >= lines(&main),
    };
    if !applies {
        return Vec::new();
    }
    let verb = verb(&files);
    let mut wordings: Wordings = named
        .iter()
        .map(|names| format!("{verb} {names}"))
        .collect();
    if extent == Extent::Part {
        wordings.extend(places::by_kind(verb, &files));
    }
    wordings
}

/// What a few files are, when they come or go as a whole.
fn whole_names(files: &[&File], facts: &Facts) -> Option<String> {
    if files.len() <= MAX_NAMES && files.iter().any(|file| is_test_helper(file, facts)) {
        return Some(list(distinct(files.iter().map(|file| file.name()))));
    }
    let names = places::names(files)?;
    let [file] = files else {
        return Some(names);
    };
    if let Some(title) = documents::page_title(file) {
        return Some(format!("{title} page"));
    }
    // A name with capitals is that of a class or a component, and needs no noun.
    let is_module =
        file.class == Class::Src && names != file.name() && !names.contains(char::is_uppercase);
    if !is_module {
        return Some(names);
    }
    let folder = path::folders(&file.path).rfind(|folder| *folder != names);
    let role = folder
        .and_then(|folder| folder.strip_suffix('s'))
        .filter(|role| ROLES.contains(role));
    Some(format!("{names} {}", role.unwrap_or("module")))
}

/// A fixture or a helper lies among the tests, but holds none and is not named as one.
fn is_test_helper(file: &File, facts: &Facts) -> bool {
    let mut cases = facts.new_cases.iter().chain(&facts.removed_cases);
    let is_test_word =
        |word: &str| ["test", "tests", "spec"].contains(&word.to_lowercase().as_str());
    file.class == Class::Test
        && !words(file.name()).any(is_test_word)
        && !cases.any(|case| std::ptr::eq(case.line.file, file))
}

/// Any change at all: `update parser and lexer`.
pub fn touched(facts: &Facts) -> Wordings {
    let files = facts.main_files();
    if files.is_empty() {
        return Vec::new();
    }
    let verb = verb(&files);
    let others = crate::text::count(facts.files.len() - 1, "other file");
    let largest = || Some(format!("{} and {others}", places::names(&files[..1])?));
    let is_code = files[0].class == Class::Src && verb == "update" && files[0].is_edited();
    let named = places::names(&files).or_else(|| largest().filter(|_| is_code));
    let named = named.map(|names| format!("{verb} {names}"));
    named
        .into_iter()
        .chain(places::by_kind(verb, &files))
        .collect()
}

/// This is short, and holds no name from the change.
pub fn count(facts: &Facts) -> Wordings {
    let files = crate::text::count(facts.files.len(), "file");
    vec![format!("{} {files}", verb(&facts.files))]
}

/// What is done to all of the files.
pub(super) fn verb(files: &[&File]) -> &'static str {
    match sole(files.iter().map(|file| file.status)) {
        Some(Status::Added) => "add",
        Some(Status::Deleted) => "remove",
        _ => "update",
    }
}

fn with_status<'a>(files: &[&'a File], status: Status) -> Vec<&'a File> {
    let files = files.iter().copied();
    files.filter(|file| file.status == status).collect()
}
