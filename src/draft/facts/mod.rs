//! What a change shows. It is read once, for the type, the scope and the description.

mod cases;
pub(super) mod chore;
mod dependencies;
pub(super) mod documents;
mod edits;
pub(super) mod files;
mod lines;
mod manifests;
pub(super) mod names;
pub(super) mod packages;
mod places;
mod release;
pub(super) mod replacement;
pub(super) mod sentences;
pub(super) mod settings;
mod withdrawn;

use std::cmp::Reverse;
use std::collections::HashSet;

use super::change::symbol::{Kind, Symbol};
use super::change::{Change, Class, File, Side, Status};
use super::text::{quoted, sole};
use crate::path;
pub use cases::Case;
pub use dependencies::{Dependencies, Dependency};
pub use edits::Edit;
use edits::is_respelling;
pub use lines::Line;
pub use release::Release;

// These read the change into `Facts`.

// These each say one kind of thing about it, for `describe` to choose from.

#[rustfmt::skip]
const FORMATTER_SETTINGS: &[&str] = &[
    "editorconfig", "prettierrc", "prettierignore", "prettier", "rustfmt", "clang-format",
    "stylua", "swiftformat", "scalafmt", "dprint",
];

/// How comments start that are orders to a tool, and not remarks for people.
#[rustfmt::skip]
const TOOL_ORDERS: &[&str] = &[
    "eslint", "@ts-", "noqa", "type:", "pylint", "nolint", "go:", "prettier-", "@phpstan",
    "shellcheck", "[",
];

/// How much of a change a description has to account for.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Extent {
    /// All of it, apart from the tests, documents and lock files that go with it.
    Whole,
    Part,
}

pub struct Facts<'a> {
    pub change: &'a Change,
    /// Every file, the most telling first.
    pub files: Vec<&'a File>,
    /// The changed lines of every file in a known language, in the same order.
    pub added: Vec<Line<'a>>,
    pub deleted: Vec<Line<'a>>,
    /// Of those, the statements that the change is about: no comment, import or test beside them.
    pub new_code: Vec<Line<'a>>,
    pub old_code: Vec<Line<'a>>,
    pub new_symbols: Vec<Declaration<'a>>,
    pub removed_symbols: Vec<Declaration<'a>>,
    pub new_cases: Vec<Case<'a>>,
    pub removed_cases: Vec<Case<'a>>,
    pub dependencies: Dependencies<'a>,
    pub release: Option<Release<'a>>,
    /// The lines that are reworded rather than replaced.
    pub edits: Vec<Edit<'a>>,
    /// The class that explains the whole change. Tests inside a source file count as tests, and
    /// comments as docs.
    pub only: Option<Class>,
}

impl<'a> Facts<'a> {
    pub fn of(change: &'a Change) -> Self {
        let mut files: Vec<&File> = change.files.iter().collect();
        files.sort_by_key(|file| Reverse((file.rank(), !file.reformatted, file.churn())));
        let side = |side| -> Vec<Line> {
            let telling = files.iter().filter(|file| file.rank() > 0);
            telling.flat_map(|file| lines::of(file, side)).collect()
        };
        let (added, deleted) = (side(Side::Added), side(Side::Deleted));
        let only = only_class(&files, &added, &deleted);
        let main_class = files.first().map(|file| file.class);
        let is_main_code = |line: &&Line| {
            let is_beside_source =
                line.within.is_test && only != Some(Class::Test) && main_class != Some(Class::Test);
            Some(line.file.class) == main_class
                && line.is_code()
                && line.text.contains(char::is_alphanumeric)
                && !line.file.reformatted
                && !is_beside_source
        };
        let mut facts = Self {
            new_code: added.iter().filter(is_main_code).copied().collect(),
            old_code: deleted.iter().filter(is_main_code).copied().collect(),
            new_symbols: Vec::new(),
            removed_symbols: Vec::new(),
            new_cases: Vec::new(),
            removed_cases: Vec::new(),
            dependencies: dependencies::find(&files),
            release: release::find(&files),
            edits: edits::find(&files),
            only,
            change,
            files,
            added,
            deleted,
        };
        // Lines out of sight could hold the same name, which would make it a move.
        if facts.sees_all(Side::Deleted, Class::Src) {
            facts.new_symbols = only_in(&facts.added, &facts.deleted);
            if facts.sees_all(Side::Deleted, Class::Test) {
                facts.new_cases = cases_only_in(&facts.added, &facts.deleted);
            }
        }
        if facts.sees_all(Side::Added, Class::Src) {
            facts.removed_symbols = only_in(&facts.deleted, &facts.added);
            if facts.sees_all(Side::Added, Class::Test) {
                facts.removed_cases = cases_only_in(&facts.deleted, &facts.added);
            }
        }
        facts
    }

    /// Whether the sample holds every line on one side of the files of a class.
    fn sees_all(&self, side: Side, class: Class) -> bool {
        let is_seen = |file: &&File| match side {
            Side::Added if file.status == Status::Deleted => true,
            Side::Added => file.counted && file.added_lines().count() == file.added,
            _ if file.status == Status::Added => true,
            _ => file.counted && file.deleted_lines().count() == file.deleted,
        };
        let files = self.files.iter().copied();
        let mut code =
            files.filter(|file| file.class == class && !file.generated && file.is_code());
        code.all(|file| is_seen(&file))
    }

    pub fn main(&self) -> Option<&'a File> {
        self.files.first().copied()
    }

    pub fn main_class(&self) -> Class {
        self.main().map_or(Class::Src, |file| file.class)
    }

    /// The files that the change is about: the source if there is any, and not the tests beside it.
    pub fn main_files(&self) -> Vec<&'a File> {
        let rank = self.main().map(File::rank);
        let files = self.files.iter().copied();
        files.take_while(|file| Some(file.rank()) == rank).collect()
    }

    /// The main files, and whatever else people wrote beside them.
    pub fn written_files(&self) -> impl Iterator<Item = &'a File> {
        let lowest_rank = self.main().map_or(0, File::rank).min(1);
        self.files
            .iter()
            .copied()
            .filter(move |file| file.rank() >= lowest_rank)
    }

    /// The files of a class that people wrote, the most changed first.
    pub fn files_of(&self, class: Class) -> Vec<&'a File> {
        let are_all_generated = self.main().is_some_and(|main| main.generated);
        let is_wanted =
            |file: &&File| file.class == class && (!file.generated || are_all_generated);
        self.files.iter().copied().filter(is_wanted).collect()
    }

    /// Both sides of the statements that the change is about.
    pub fn code(&self) -> impl Iterator<Item = &Line<'a>> + Clone {
        self.new_code.iter().chain(&self.old_code)
    }

    /// The public names that the change removes, renames or makes private.
    pub fn withdrawn_names(&self) -> Vec<&'a str> {
        if !self.sees_all(Side::Added, Class::Src) {
            return Vec::new();
        }
        withdrawn::names(&self.deleted, &self.added)
    }

    /// Whether nothing changed but layout, or a formatter's settings.
    pub fn is_formatting(&self) -> bool {
        let is_layout = |file: &&File| {
            (file.reformatted && file.status == Status::Modified) || is_formatter_setting(file)
        };
        !self.files.is_empty() && self.files.iter().all(is_layout)
    }

    /// Whether every changed line is an edit of an old one.
    pub fn is_all_edits(&self) -> bool {
        let lines: usize = self.files.iter().map(|file| file.churn().max(1)).sum();
        !self.edits.is_empty() && 2 * self.edits.len() >= lines
    }

    /// Whether every change respells a word of prose.
    pub fn is_typo(&self) -> bool {
        let is_prose = |edit: &Edit| {
            let is_comment = |line: &Line| line.text == edit.line && line.comment.is_some();
            let is_in_sentence =
                quoted(edit.line).any(|(text, _)| text.contains(edit.new) && text.contains(' '));
            matches!(edit.file.class, Class::Doc | Class::Changelog) && !edit.file.is_code()
                || edit.line.starts_with("# ")
                || is_in_sentence
                || self.added.iter().any(is_comment)
        };
        self.is_all_edits()
            && self
                .edits
                .iter()
                .all(|edit| is_respelling(edit.old, edit.new) && is_prose(edit))
    }
}

fn is_formatter_setting(file: &File) -> bool {
    file.class == Class::Config && FORMATTER_SETTINGS.contains(&path::stem(&file.path))
}

/// The tests on one side of the change that the other side has under no guise.
fn cases_only_in<'a>(side: &[Line<'a>], other: &[Line]) -> Vec<Case<'a>> {
    let mut cases = cases::find(side);
    if cases.is_empty() {
        return cases;
    }
    let other_cases = cases::find(other).into_iter();
    let mut taken: HashSet<String> = other_cases.map(|case| case.name).collect();
    let other_lines: HashSet<&str> = other.iter().map(|line| line.text).collect();
    let has_moved =
        |case: &Case| case.line.declares.is_some() && other_lines.contains(case.line.text);
    cases.retain(|case| !has_moved(case) && taken.insert(case.name.clone()));
    cases
}

fn only_class(files: &[&File], added: &[Line], deleted: &[Line]) -> Option<Class> {
    let class = |file: &&File| {
        let is_read = file.class == Class::Src && file.whole && file.status == Status::Modified;
        let lines = added
            .iter()
            .chain(deleted)
            .filter(|line| std::ptr::eq(line.file, *file));
        if file.class == Class::Changelog {
            return Class::Doc;
        }
        if !is_read || lines.clone().next().is_none() {
            return file.class;
        }
        let is_test = |line: &Line| line.within.is_test;
        if lines.clone().any(is_test) && lines.clone().all(|line| is_test(line) || line.text == "}")
        {
            Class::Test
        } else if lines.clone().all(is_remark) {
            Class::Doc
        } else {
            Class::Src
        }
    };
    // A picture or a lock file goes with whatever else changed.
    let is_aside =
        |file: &&&File| matches!(file.class, Class::Asset | Class::Lock) && files[0].rank() > 0;
    sole(files.iter().filter(|file| !is_aside(file)).map(class))
}

fn is_remark(line: &Line) -> bool {
    line.comment
        .is_some_and(|text| !TOOL_ORDERS.iter().any(|order| text.starts_with(order)))
}

#[derive(Clone, Copy, Debug)]
pub struct Declaration<'a> {
    pub symbol: Symbol<'a>,
    pub line: Line<'a>,
}

/// The declarations outside tests and functions.
pub fn declarations<'a>(lines: &[Line<'a>]) -> impl Iterator<Item = Declaration<'a>> {
    lines.iter().filter_map(|line| {
        let (symbol, within) = (line.declares?, line.within);
        let is_outer = !within.is_test && !line.is_import && within.function.is_none();
        // Inside a nameless block, such as a callback, a name is local.
        let is_local = !within.parent.is_empty() && within.owner.is_none() && !symbol.exported;
        (is_outer && !is_local && symbol.kind != Kind::Group).then_some(Declaration {
            symbol,
            line: *line,
        })
    })
}

/// What the source declares on one side of the change, and nothing declares on the other.
fn only_in<'a>(side: &[Line<'a>], other: &[Line]) -> Vec<Declaration<'a>> {
    let declared = other.iter().filter_map(|line| line.declares);
    let mut taken: HashSet<&str> = declared
        .filter(|symbol| symbol.kind != Kind::Group)
        .map(|symbol| symbol.name)
        .collect();
    declarations(side)
        .filter(|found| found.line.file.class == Class::Src && taken.insert(found.symbol.name))
        .collect()
}
