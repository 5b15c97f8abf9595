//! What a change shows, found once for the type, the scope and the description.

mod cases;
mod dependencies;
mod lines;
mod manifests;
mod release;
mod swaps;

use std::cmp::Reverse;
use std::collections::HashSet;

pub use cases::Case;
pub use dependencies::{Dependencies, Dependency};
pub use lines::Line;
pub use release::Release;
pub use swaps::{Swap, Swaps, is_respelling};

use super::text::sole;
use crate::change::symbol::{Kind, Symbol};
use crate::change::{Change, Class, File, Side, Status, listed, path};

const FORMATTER_SETTINGS: &str = "editorconfig prettierrc prettierignore prettier rustfmt clang-format stylua swiftformat scalafmt dprint";

pub struct Facts<'a> {
    pub change: &'a Change,
    /// Every file, the most telling first.
    pub files: Vec<&'a File>,
    /// The changed lines of code, in the same order.
    pub added: Vec<Line<'a>>,
    pub deleted: Vec<Line<'a>>,
    pub new_symbols: Vec<Declaration<'a>>,
    pub removed_symbols: Vec<Declaration<'a>>,
    pub new_cases: Vec<Case<'a>>,
    pub removed_cases: Vec<Case<'a>>,
    pub dependencies: Dependencies<'a>,
    pub release: Option<Release<'a>>,
    pub swaps: Swaps<'a>,
    /// The class that explains the whole change. Tests inside a source file count as tests, and
    /// comments as docs.
    pub only: Option<Class>,
}

#[derive(Clone, Copy, Debug)]
pub struct Declaration<'a> {
    pub symbol: Symbol<'a>,
    pub line: Line<'a>,
}

impl<'a> Facts<'a> {
    pub fn of(change: &'a Change) -> Self {
        let mut files: Vec<&File> = change.files.iter().collect();
        files.sort_by_key(|file| Reverse((file.rank(), !file.reformatted, file.churn())));
        let side = |side| -> Vec<Line> {
            files
                .iter()
                .filter(|file| file.rank() > 0)
                .flat_map(|file| lines::of(file, side))
                .collect()
        };
        let (added, deleted) = (side(Side::Added), side(Side::Deleted));
        let (added_cases, deleted_cases) = (cases::find(&added), cases::find(&deleted));
        // Lines out of sight could declare the same name, which would make it a move.
        let is_unseen = |status| {
            files
                .iter()
                .any(|file| file.rank() == 3 && file.status != status && !is_seen(file))
        };
        let telling: Vec<&File> = files
            .iter()
            .copied()
            .filter(|file| file.rank() > 0 || files[0].rank() == 0)
            .collect();
        Self {
            new_symbols: if is_unseen(Status::Added) {
                Vec::new()
            } else {
                only_in(&added, &deleted)
            },
            removed_symbols: if is_unseen(Status::Deleted) {
                Vec::new()
            } else {
                only_in(&deleted, &added)
            },
            new_cases: cases_only_in(&added_cases, &deleted_cases),
            removed_cases: cases_only_in(&deleted_cases, &added_cases),
            dependencies: dependencies::find(&files),
            release: release::find(&files),
            swaps: swaps::find(&telling),
            only: only_class(&files, &added, &deleted),
            change,
            files,
            added,
            deleted,
        }
    }

    pub fn main(&self) -> Option<&'a File> {
        self.files.first().copied()
    }

    /// The files that say as much as the main one does.
    pub fn focus(&self) -> &[&'a File] {
        let rank = self.main().map_or(0, File::rank);
        &self.files[..self.files.partition_point(|file| file.rank() == rank)]
    }

    /// Whether nothing changed but layout, or a formatter's settings.
    pub fn is_formatting(&self) -> bool {
        let is_layout = |file: &&File| {
            (file.reformatted && file.status == Status::Modified) || is_formatter_setting(file)
        };
        !self.files.is_empty() && self.files.iter().all(is_layout)
    }

    /// Whether every change respells a word of prose.
    pub fn is_typo(&self) -> bool {
        let is_prose =
            |swap: &Swap| match self.added.iter().find(|line| line.text == swap.line.trim()) {
                Some(line) => line.comment.is_some() || is_in_sentence(swap),
                None => {
                    matches!(swap.file.class, Class::Doc | Class::Changelog) || is_in_sentence(swap)
                }
            };
        self.swaps.are_all()
            && self.swaps.found.len() <= 40
            && self
                .swaps
                .found
                .iter()
                .all(|swap| is_respelling(swap.old, swap.new) && is_prose(swap))
    }

    /// Whether files only changed their place, with at most the references to them.
    pub fn is_move(&self) -> bool {
        let moved = self
            .files
            .iter()
            .filter(|file| file.status == Status::Renamed)
            .count();
        let is_reference = |file: &&&File| file.is_edited() && file.added == file.deleted;
        let other_lines: usize = self
            .files
            .iter()
            .filter(|file| !is_reference(file))
            .map(|file| file.churn().max(1))
            .sum();
        moved > 0
            && other_lines + self.swaps.other_lines / 4 <= 3 * moved
            && self
                .focus()
                .iter()
                .any(|file| file.status == Status::Renamed)
    }
}

fn is_seen(file: &File) -> bool {
    file.binary || file.counted && file.sampled_lines() == file.churn()
}

fn is_formatter_setting(file: &File) -> bool {
    file.class == Class::Config && listed(FORMATTER_SETTINGS, path::stem(&file.path))
}

/// Whether the word stands in a quoted string of several words.
fn is_in_sentence(swap: &Swap) -> bool {
    super::text::quoted(swap.line).any(|(text, _)| text.contains(swap.new) && text.contains(' '))
}

/// The declarations outside tests and functions.
pub fn declarations<'a>(lines: &[Line<'a>]) -> impl Iterator<Item = Declaration<'a>> {
    let is_outer =
        |line: &&Line| !line.within.is_test && !line.is_import && line.within.function.is_none();
    let is_named = |found: &Declaration| match found.symbol.kind {
        Kind::Group => false,
        // Inside a nameless block, such as a callback, a name is local.
        _ => {
            found.line.within.parent.is_empty()
                || found.line.within.owner.is_some()
                || found.symbol.exported
        }
    };
    lines
        .iter()
        .filter(is_outer)
        .filter_map(|line| {
            Some(Declaration {
                symbol: line.declares?,
                line: *line,
            })
        })
        .filter(is_named)
}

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

fn cases_only_in<'a>(side: &[Case<'a>], other: &[Case]) -> Vec<Case<'a>> {
    let mut taken: HashSet<&str> = other.iter().map(|case| case.name.as_str()).collect();
    side.iter()
        .filter(|case| taken.insert(&case.name))
        .cloned()
        .collect()
}

fn only_class(files: &[&File], added: &[Line], deleted: &[Line]) -> Option<Class> {
    let class = |file: &&File| {
        let lines = || {
            added
                .iter()
                .chain(deleted)
                .filter(|line| std::ptr::eq(line.file, *file))
        };
        let is_read = file.class == Class::Src
            && file.whole
            && file.status == Status::Modified
            && lines().next().is_some();
        match file.class {
            Class::Changelog => Class::Doc,
            _ if is_read
                && lines().any(|line| line.within.is_test)
                && lines().all(|line| line.within.is_test || line.text == "}") =>
            {
                Class::Test
            }
            _ if is_read && lines().all(is_remark) => Class::Doc,
            class => class,
        }
    };
    // A picture or a lock file goes with whatever else changed.
    let is_aside =
        |file: &&&File| matches!(file.class, Class::Asset | Class::Lock) && files[0].rank() > 0;
    sole(files.iter().filter(|file| !is_aside(file)).map(class))
}

/// Whether a line is a comment for people, and not an order to a tool.
fn is_remark(line: &Line) -> bool {
    let orders = [
        "eslint",
        "@ts-",
        "noqa",
        "type:",
        "pylint",
        "nolint",
        "go:",
        "prettier-",
        "@phpstan",
        "shellcheck",
        "[",
    ];
    line.comment
        .is_some_and(|text| !orders.iter().any(|order| text.starts_with(order)))
}
