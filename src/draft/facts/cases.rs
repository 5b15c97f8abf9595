//! The names of test cases, as words.

use super::Line;
use crate::change::listed;
use crate::change::symbol::{Kind, split_name};
use crate::draft::text::{quoted, spell_out};

const RUNNERS: &str = "it test specify scenario testWidgets blocTest TEST_CASE SECTION";
const ATTRIBUTES: &[&str] = &[
    "test]",
    "#[rstest",
    "::test(",
    "@Test",
    "@ParameterizedTest",
    "[Fact",
    "[Theory",
    "[Test",
];

#[derive(Clone, Debug)]
pub struct Case<'a> {
    pub name: String,
    /// Whether the name was written as prose and not as an identifier.
    pub is_prose: bool,
    pub line: Line<'a>,
}

pub fn find<'a>(lines: &[Line<'a>]) -> Vec<Case<'a>> {
    let mut cases = Vec::new();
    let mut is_marked = false;
    for (at, line) in lines
        .iter()
        .enumerate()
        .filter(|(_, line)| line.within.is_test && line.is_code())
    {
        let is_attribute = |text: &str| ATTRIBUTES.iter().any(|mark| text.contains(mark));
        let starts_hunk = at == 0 || !std::ptr::eq(lines[at - 1].hunk, line.hunk);
        is_marked = is_attribute(line.text)
            || if starts_hunk {
                is_attribute(&line.hunk.before)
            } else {
                is_marked
            };
        let next = lines.get(at + 1).map_or("", |next| next.text);
        if let Some(name) = prose_name(line.text, next) {
            cases.push(Case {
                name: name.replace('\\', ""),
                is_prose: name.contains(' '),
                line: *line,
            });
        } else if let Some(name) = function_name(line, is_marked) {
            cases.push(Case {
                name,
                is_prose: false,
                line: *line,
            });
        }
        is_marked &= line.declares.is_none();
    }
    cases
}

fn prose_name<'a>(text: &'a str, next: &'a str) -> Option<&'a str> {
    let (runner, rest) = split_name(text.trim_start_matches('@'));
    let is_runner =
        listed(RUNNERS, runner) || text.starts_with("t.Run(") || text.starts_with("fun `");
    let arguments =
        rest.trim_start_matches(|character: char| character.is_alphabetic() || character == '.');
    let argument = match arguments.trim_start_matches(['(', ' ']) {
        "" if arguments == "(" => next,
        argument => argument,
    };
    let name = quoted(argument)
        .next()
        .filter(|_| is_runner && argument.starts_with(['"', '\'', '`']))?
        .0;
    (!name.contains("${") && !name.contains('%') && !name.is_empty()).then_some(name)
}

fn function_name(line: &Line, is_marked: bool) -> Option<String> {
    if let Some(arguments) = ["TEST(", "TEST_F("]
        .iter()
        .find_map(|start| line.text.strip_prefix(start))
    {
        return Some(spell_out(split_name(arguments.split_once(", ")?.1).0));
    }
    let symbol = line
        .declares
        .filter(|symbol| symbol.kind == Kind::Function && line.within.function.is_none())?;
    let words = spell_out(symbol.name);
    words
        .strip_prefix("test ")
        .map(str::to_owned)
        .or(is_marked.then_some(words))
}
