//! The names of test cases, as words.

use super::Line;
use crate::draft::change::symbol::{Kind, split_name};
use crate::draft::text::{quoted, setting, spell_out};

/// Functions that take a test's name as a string.
#[rustfmt::skip]
const RUNNERS: &[&str] = &[
    "it", "test", "specify", "scenario", "testWidgets", "blocTest", "TEST_CASE", "SECTION",
];
/// Functions that take the name of a group of tests.
const GROUPS: &[&str] = &["describe", "group", "context", "suite"];
/// What marks the next function as a test.
#[rustfmt::skip]
const ATTRIBUTES: &[&str] = &[
    "test]", "#[rstest", "::test(", "@Test", "@ParameterizedTest", "[Fact", "[Theory", "[Test",
];

#[derive(Clone, Debug)]
pub struct Case<'a> {
    pub name: String,
    /// What is tested: the `parse` of `describe('parse', …)`, or the `Parse` of `TestParse_Empty`.
    pub subject: Option<&'a str>,
    pub line: Line<'a>,
}

pub fn find<'a>(lines: &[Line<'a>]) -> Vec<Case<'a>> {
    let mut cases = Vec::new();
    let mut is_marked = false;
    for (at, line) in lines.iter().enumerate() {
        if !line.within.is_test || !line.is_code() {
            continue;
        }
        let starts_hunk = at == 0 || !std::ptr::eq(lines[at - 1].hunk, line.hunk);
        if starts_hunk {
            is_marked = is_attribute(&line.hunk.before);
        }
        is_marked |= is_attribute(line.text);
        let next = lines.get(at + 1).map_or("", |next| next.text);
        cases.extend(prose_case(line, next).or_else(|| function_case(line, is_marked)));
        is_marked &= line.declares.is_none();
    }
    cases
}

fn is_attribute(text: &str) -> bool {
    ATTRIBUTES.iter().any(|mark| text.contains(mark))
}

/// `it('keeps spaces', …)`, or a row of a table of tests: `name: "keeps spaces",`.
fn prose_case<'a>(line: &Line<'a>, next: &'a str) -> Option<Case<'a>> {
    let text = line.text;
    let is_runner = RUNNERS.contains(&split_name(text.trim_start_matches('@')).0)
        || text.starts_with("t.Run(")
        || text.starts_with("fun `");
    let name = match setting(text) {
        Some(("name", name)) if name.matches(' ').count() > 1 && text.ends_with("\",") => name,
        _ if is_runner => first_string_argument(text, next)?,
        _ => return None,
    };
    if name.is_empty() || name.contains("${") || name.contains('%') {
        return None;
    }
    let parent = line.within.parent;
    let group = if GROUPS.contains(&split_name(parent).0) {
        first_string_argument(parent, "")
    } else {
        None
    };
    Some(Case {
        name: name.replace('\\', ""),
        subject: group.filter(|group| !group.is_empty() && !group.contains(' ')),
        line: *line,
    })
}

/// The argument may stand on the next line.
fn first_string_argument<'a>(call: &'a str, next: &'a str) -> Option<&'a str> {
    let arguments = call.trim_start_matches(|c: char| c.is_alphabetic() || "._@".contains(c));
    let argument = match arguments {
        "(" => next,
        _ => arguments.trim_start_matches(['(', ' ']),
    };
    if !argument.starts_with(['"', '\'', '`']) {
        return None;
    }
    quoted(argument).next().map(|(text, _)| text)
}

/// `fn test_keeps_spaces`, `func TestParse_KeepsSpaces`, or any function under a test attribute.
fn function_case<'a>(line: &Line<'a>, is_marked: bool) -> Option<Case<'a>> {
    let case = |subject, name| Case {
        name,
        subject,
        line: *line,
    };
    let macro_arguments = ["TEST(", "TEST_F("]
        .iter()
        .find_map(|start| line.text.strip_prefix(start));
    if let Some((subject, name)) = macro_arguments.and_then(|arguments| arguments.split_once(", "))
    {
        return Some(case(Some(subject), spell_out(split_name(name).0)));
    }
    let symbol = line.declares?;
    if symbol.kind != Kind::Function || line.within.function.is_some() {
        return None;
    }
    let is_named_so = spell_out(symbol.name).starts_with("test ");
    if !is_named_so && !is_marked {
        return None;
    }
    let name = if is_named_so {
        symbol.name.trim_start_matches('_').get("test".len()..)?
    } else {
        symbol.name
    };
    let name = name.trim_start_matches('_');
    // In a name with capitals, an underscore parts what is tested from what it does.
    Some(match name.split_once('_') {
        Some((subject, rest)) if subject.starts_with(char::is_uppercase) => {
            case(Some(subject), spell_out(rest))
        }
        _ => case(None, spell_out(name)),
    })
}
