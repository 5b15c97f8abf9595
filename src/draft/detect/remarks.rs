//! Finds what the author wrote in words: changelog entries, comments, messages and marks.

use std::collections::HashSet;

use super::places::{self, MAX_NAMES};
use super::{Candidates, Scene};
use crate::change::outline::heading;
use crate::change::{Class, File, Hunk};
use crate::draft::facts::Line;
use crate::draft::finding::{Action, Finding, Noun, Sentence, SentenceKind, Thing};
use crate::draft::text::{distinct, quoted, sole};

const MAX_COMMENTS: usize = 6;

#[rustfmt::skip]
const DEPRECATIONS: &[&str] = &[
    "@deprecated", "@Deprecated", "#[deprecated", "// Deprecated:", "[Obsolete", ".. deprecated::",
];
/// How a line starts that turns a test off.
#[rustfmt::skip]
const SKIPS: &[&str] = &[
    "it.skip", "test.skip", "describe.skip", "xit(", "@pytest.mark.skip", "pytest.skip(",
    "@unittest.skip", "#[ignore", "$this->markTestSkipped", "t.Skip", "@Disabled", "@Ignore",
    "[Fact(Skip", "[Theory(Skip",
];
#[rustfmt::skip]
const SILENCERS: &[&str] = &[
    "eslint-disable", "@ts-expect-error", "@ts-ignore", "# noqa", "# type: ignore", "nolint",
    "#[allow(", "phpstan-ignore", "pylint: disable", "@Suppress",
];
/// Only this many lines on each side are searched for marks and comments.
const MAX_SEARCHED_LINES: usize = 200;

/// `+- Prevented a crash on exit.` in the changelog: `prevent a crash on exit`.
pub fn changelog<'a>(scene: &Scene<'_, 'a>) -> Candidates<'a> {
    let facts = scene.facts;
    let entries: Vec<_> = facts
        .files_of(Class::Changelog)
        .into_iter()
        .flat_map(new_entries)
        .collect();
    if entries.len() > MAX_NAMES || facts.release.is_some() {
        return Vec::new();
    }
    let class = facts.main_class();
    let kind = if class == Class::Changelog {
        SentenceKind::QuotedEntry
    } else {
        SentenceKind::Entry
    };
    let share = 1.0 / entries.len() as f32;
    let candidate = |(section, text): (&str, String)| {
        Finding::Stated(Sentence::new(kind, text).about(Some(section))).explaining(share, class)
    };
    entries.into_iter().map(candidate).collect()
}

/// Each added entry with the heading above it.
fn new_entries(file: &File) -> Vec<(&str, String)> {
    let is_fragment = file.path.starts_with(".changeset/") || file.path.starts_with("changelog.d/");
    let is_new = |hunk: &&Hunk| {
        let is_sample = hunk.in_block || hunk.lines().any(|line| line.starts_with("```"));
        !is_sample && hunk.deleted.iter().all(|line| bullet(line).is_none())
    };
    let mut entries: Vec<(&str, String)> = Vec::new();
    for hunk in file.hunks.iter().filter(is_new) {
        let mut section = heading(&hunk.context).map_or("", |(_, title)| title);
        let mut is_open = false;
        for line in &hunk.added {
            let starts_fragment = is_fragment && !is_open && line.starts_with(char::is_alphabetic);
            if let Some((_, title)) = heading(line) {
                (section, is_open) = (title, false);
            } else if bullet(line).is_some() || starts_fragment {
                entries.push((section, bullet(line).unwrap_or(line).to_owned()));
                is_open = true;
            } else if is_open && let Some((_, text)) = entries.last_mut() {
                *text = format!("{text} {}", line.trim());
            }
        }
    }
    entries
}

fn bullet(line: &str) -> Option<&str> {
    line.trim_start()
        .strip_prefix(['-', '*', '+'])?
        .strip_prefix(' ')
}

/// `+# Wait for open requests before closing.` above new code:
/// `wait for open requests before closing`.
pub fn comments<'a>(scene: &Scene<'_, 'a>) -> Candidates<'a> {
    let facts = scene.facts;
    if facts.new_code.is_empty() || facts.main_class() != Class::Src {
        return Vec::new();
    }
    let old: HashSet<&str> = facts
        .deleted
        .iter()
        .filter_map(|line| line.comment)
        .collect();
    let is_same_run = |a: &Line, b: &Line| {
        std::ptr::eq(a.hunk, b.hunk) && a.comment.is_some() == b.comment.is_some()
    };
    let runs: Vec<&[Line]> = facts.added.chunk_by(is_same_run).collect();
    let mut candidates = Vec::new();
    for (at, comment) in runs.iter().enumerate() {
        let first = &comment[0];
        let starts_hunk = first
            .hunk
            .added
            .first()
            .is_some_and(|line| line.trim() == first.text);
        let continues_old =
            starts_hunk && first.hunk.before.trim_start().starts_with(['/', '#', '*']);
        let texts: Vec<&str> = comment
            .iter()
            .filter_map(|line| line.comment)
            .filter(|text| !text.is_empty())
            .collect();
        let is_new = texts.first().is_some_and(|text| !old.contains(text)) && !continues_old;
        if !is_new || first.within.is_test || first.file.class != Class::Src {
            continue;
        }
        let code = runs
            .get(at + 1)
            .filter(|code| std::ptr::eq(code[0].hunk, first.hunk));
        let code = code.copied().unwrap_or_default();
        let is_in_function = first.within.function.is_some() && !first.is_docstring();
        let documented = if is_in_function { None } else { first.target() };
        if !is_in_function
            && !facts
                .new_symbols
                .iter()
                .any(|found| Some(found.symbol.name) == documented)
        {
            continue;
        }
        let sentence = Sentence::new(SentenceKind::Comment, texts.join(" ")).about(documented);
        let share = facts.share_of_lines(
            comment
                .iter()
                .chain(code)
                .chain(replaced_by(&facts.deleted, first)),
        );
        let candidate = Finding::Stated(sentence).explaining(share, Class::Src);
        candidates.push(
            candidate
                .with_sign("in function", is_in_function)
                .with_sign("long", texts.len() > 1),
        );
    }
    candidates.sort_by(|a, b| b.explains.total_cmp(&a.explains));
    let rivals = (candidates.len() as f32).ln();
    candidates
        .into_iter()
        .take(MAX_COMMENTS)
        .map(|candidate| candidate.with_sign("rivals", rivals))
        .collect()
}

/// The deleted lines of the hunk that a line is in.
fn replaced_by<'l, 'a>(
    deleted: &'l [Line<'a>],
    line: &Line<'a>,
) -> impl Iterator<Item = &'l Line<'a>> {
    let hunk = line.hunk;
    deleted
        .iter()
        .filter(move |old| std::ptr::eq(old.hunk, hunk))
}

/// `+raise ValueError("the name is empty")`: `fail when the name is empty`.
pub fn messages<'a>(scene: &Scene<'_, 'a>) -> Candidates<'a> {
    let facts = scene.facts;
    let mut candidates = Vec::new();
    for line in facts
        .new_code
        .iter()
        .filter(|line| line.file.class == Class::Src && line.hunk.deleted.is_empty())
    {
        let Some((text, _)) = quoted(line.text).find(|(text, _)| text.contains(' ')) else {
            continue;
        };
        let call = line.text.split(['"', '\'', '`']).next().unwrap_or_default();
        let call = if call.is_empty() {
            line.within.parent
        } else {
            call
        }
        .to_lowercase();
        let kind = if call.contains("warn") {
            SentenceKind::Warning
        } else if [
            "throw ",
            "raise ",
            "bail!",
            "return err",
            "errorf(",
            "errors.new(",
        ]
        .iter()
        .any(|mark| call.contains(mark))
        {
            SentenceKind::Error
        } else {
            continue;
        };
        let share = facts.share_of_hunk(line.file, line.hunk);
        candidates.push(Finding::Stated(Sentence::new(kind, text)).explaining(share, Class::Src));
    }
    if candidates.len() > 2 {
        Vec::new()
    } else {
        candidates
    }
}

/// `+/// The port to listen on.` above `fn pick_port`, and no code: `document pick_port`.
pub fn only_comments<'a>(scene: &Scene<'_, 'a>) -> Candidates<'a> {
    let facts = scene.facts;
    let is_main = |line: &&Line| line.file.class == facts.main_class();
    let (added, deleted) = (
        facts.added.iter().filter(is_main),
        facts.deleted.iter().filter(is_main),
    );
    let lines = added.clone().chain(deleted.clone());
    if lines.clone().next().is_none() || lines.clone().any(|line| line.comment.is_none()) {
        return Vec::new();
    }
    let (adds, deletes) = (added.count() > 0, deleted.count() > 0);
    let target = |line: &Line<'a>| {
        let is_outside_code = line.within.function.is_none() || line.is_docstring();
        if is_outside_code { line.target() } else { None }
    };
    let documented = lines
        .clone()
        .take(MAX_SEARCHED_LINES)
        .map(target)
        .collect::<Option<Vec<_>>>()
        .map(distinct);
    let comments = Thing::unnamed(
        Noun::Comment,
        distinct(lines.clone().map(|line| std::ptr::from_ref(line.hunk))).len(),
    );
    let (finding, place) = match documented.filter(|names| names.len() < MAX_NAMES && adds) {
        Some(names) if deletes => (
            Finding::Edited(Action::Update, Thing::all(Noun::Docs, names)),
            None,
        ),
        Some(names) => (
            Finding::Edited(Action::Document, Thing::all(Noun::Name, names)),
            None,
        ),
        None if adds && deletes => (
            Finding::Edited(Action::Update, comments),
            places::of_lines(lines.clone()),
        ),
        None if adds => (Finding::Added(comments), places::of_lines(lines.clone())),
        None => (Finding::Removed(comments), places::of_lines(lines.clone())),
    };
    vec![
        finding
            .explaining(facts.share_of_lines(lines), Class::Doc)
            .at(place),
    ]
}

/// `+#[deprecated]` above `fn pick_port`: `deprecate pick_port`. Also skipped tests and silenced
/// warnings.
pub fn marks<'a>(scene: &Scene<'_, 'a>) -> Candidates<'a> {
    let facts = scene.facts;
    let new = |has_mark: &dyn Fn(&Line) -> bool| -> Vec<&Line> {
        if facts.deleted.iter().take(MAX_SEARCHED_LINES).any(has_mark) {
            return Vec::new();
        }
        facts
            .added
            .iter()
            .take(MAX_SEARCHED_LINES)
            .filter(|line| has_mark(line))
            .collect()
    };
    let contains = |line: &Line, marks: &[&str]| marks.iter().any(|mark| line.text.contains(mark));
    let share = |lines: &[&Line]| {
        let hunks = distinct(lines.iter().map(|line| std::ptr::from_ref(line.hunk)));
        let all = facts.added.iter().chain(&facts.deleted);
        facts.share_of_lines(all.filter(|line| hunks.contains(&std::ptr::from_ref(line.hunk))))
    };
    let mut candidates = Vec::new();

    let deprecated = new(&|line| contains(line, DEPRECATIONS));
    let names = distinct(deprecated.iter().filter_map(|line| line.target()));
    if (1..=MAX_NAMES).contains(&names.len()) {
        let finding = Finding::Edited(Action::Deprecate, Thing::all(Noun::Name, names));
        candidates.push(finding.explaining(share(&deprecated), Class::Src));
    }

    let skipped =
        new(&|line| line.within.is_test && SKIPS.iter().any(|mark| line.text.starts_with(mark)));
    if !skipped.is_empty() && facts.new_cases.is_empty() {
        let tested = sole(skipped.iter().map(|line| places::tested(line.file))).flatten();
        let tests = Thing {
            count: skipped.len(),
            ..Thing::all(Noun::Test, tested)
        };
        candidates
            .push(Finding::Edited(Action::Skip, tests).explaining(share(&skipped), Class::Test));
    }

    let silenced = new(&|line| contains(line, SILENCERS));
    if !silenced.is_empty() && facts.new_code.len() <= silenced.len() {
        let finding = Finding::Edited(
            Action::Silence,
            Thing::unnamed(Noun::LintWarning, silenced.len()),
        );
        let place = places::of_lines(silenced.iter().copied());
        candidates.push(
            finding
                .explaining(share(&silenced), facts.main_class())
                .at(place),
        );
    }
    candidates
}
