//! What a change to the source does as a whole, where that is plain enough to suggest a type.

use std::collections::HashSet;

use crate::draft::change::{Class, File, Status};
use crate::draft::facts::{Declaration, Facts, Line};
use crate::draft::text::{is_identifier, quoted, sole, words};
use crate::message::commit_type::CommitType;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Shape {
    /// Files or lines move, or a name changes, and nothing else does.
    Rearranged,
    /// Only the executable bit changes.
    Mode,
    /// Most of it is new files or declarations.
    Added,
    /// A type gains a member, or a command gains a flag, and no statement goes.
    Extended,
    /// Most of it is files or declarations that go.
    Removed,
    /// A few new lines in an old function, which start with an `if`.
    Guarded,
}

/// A longer new block does more than guard against one case.
const MAX_GUARD_LINES: usize = 4;

impl Shape {
    pub fn of(facts: &Facts) -> Option<Self> {
        let is_mode = |file: &&File| {
            file.executable.is_some() && file.status == Status::Modified && file.churn() == 0
        };
        facts.main()?;
        if facts.files.iter().all(is_mode) {
            Some(Self::Mode)
        } else if only_moves_files(facts) || only_renames_a_symbol(facts) || only_moves_lines(facts)
        {
            Some(Self::Rearranged)
        } else if is_mostly(facts, Status::Added, &facts.new_code, &facts.new_symbols) {
            Some(Self::Added)
        } else if is_mostly(
            facts,
            Status::Deleted,
            &facts.old_code,
            &facts.removed_symbols,
        ) {
            Some(Self::Removed)
        } else if is_extension(facts) {
            Some(Self::Extended)
        } else if is_guard(facts) {
            Some(Self::Guarded)
        } else {
            None
        }
    }

    pub fn usual_type(self) -> CommitType {
        match self {
            Self::Rearranged | Self::Removed => CommitType::Refactor,
            Self::Mode => CommitType::Chore,
            Self::Added | Self::Extended => CommitType::Feat,
            Self::Guarded => CommitType::Fix,
        }
    }
}

/// Whether files are renamed, with no change but to the imports.
fn only_moves_files(facts: &Facts) -> bool {
    let follows = |file: &&File| {
        file.is_edited() && (file.is_code() && file.whole || file.counted && file.churn() == 0)
    };
    facts
        .files
        .iter()
        .any(|file| file.status == Status::Renamed)
        && facts.files.iter().all(follows)
        && !facts.added.iter().chain(&facts.deleted).any(Line::is_code)
}

/// Whether one declared name becomes another on every changed line.
fn only_renames_a_symbol(facts: &Facts) -> bool {
    let Some((old, new)) = sole(facts.edits.iter().map(|edit| (edit.old, edit.new))) else {
        return false;
    };
    let declares = |lines: &[Line], name: &str| {
        let mut declared = lines.iter().filter_map(|line| line.declares);
        declared.any(|symbol| symbol.name == name)
    };
    facts.is_all_edits()
        && is_identifier(old)
        && declares(&facts.deleted, old)
        && declares(&facts.added, new)
}

/// Whether whole declarations only change their place. Statements that do so inside a function may fix a bug.
fn only_moves_lines(facts: &Facts) -> bool {
    fn texts<'a>(lines: &[Line<'a>]) -> HashSet<&'a str> {
        lines.iter().map(|line| line.text).collect()
    }
    facts
        .new_code
        .iter()
        .any(|line| line.declares.is_some() && line.within.function.is_none())
        && facts.new_code.len() == facts.old_code.len()
        && texts(&facts.new_code) == texts(&facts.old_code)
}

/// Whether files of this status, or these declarations, hold at least half of the changed statements.
fn is_mostly(facts: &Facts, status: Status, lines: &[Line], symbols: &[Declaration]) -> bool {
    let names: HashSet<&str> = symbols.iter().map(|found| found.symbol.name).collect();
    let is_theirs = |line: &&Line| {
        line.file.status == status || line.symbols().any(|symbol| names.contains(symbol.name))
    };
    let theirs = lines.iter().filter(is_theirs).count();
    let is_every_file = facts.files.iter().all(|file| file.status == status);
    is_every_file || 2 * theirs > facts.code().count()
}

fn is_extension(facts: &Facts) -> bool {
    let is_flag = |(text, _): (&str, &str)| {
        text.strip_prefix("--")
            .is_some_and(|name| name.starts_with(char::is_alphabetic))
    };
    let extends = |line: &Line| is_member(line) || quoted(line.text).any(is_flag);
    facts.old_code.is_empty() && facts.new_code.iter().any(extends)
}

/// Whether a line lies in a type, and outside its methods.
pub fn is_member(line: &Line) -> bool {
    line.within.function.is_none() && line.within.owner.is_some()
}

/// The type that the heading above the changelog's first new entry names, as `Added` and `Bug fixes` do.
pub fn type_in_changelog(facts: &Facts) -> Option<CommitType> {
    let changelog = *facts.files_of(Class::Changelog).first()?;
    let hunk = changelog.hunks.first()?;
    let entry = hunk
        .added
        .iter()
        .position(|line| line.starts_with(['-', '*']))?;
    let mut above = hunk.parents.iter().chain(&hunk.added[..entry]);
    let heading = above.rfind(|line| line.starts_with('#'))?;
    words(heading).find_map(CommitType::meant_by)
}

fn is_guard(facts: &Facts) -> bool {
    facts.old_code.is_empty()
        && facts.new_code.len() <= MAX_GUARD_LINES
        && facts.new_code.first().is_some_and(Line::is_condition)
}
