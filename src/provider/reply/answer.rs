//! The lines of a model's answer, without its thinking, its colour codes or the JSON around it.

use serde_json::Value;

use super::line::typed_part;
use super::thinking::without_thinking;
use crate::draft::compose;
use crate::message::header;
use crate::text;

/// A whole paragraph of a body may stand on one line.
const MAX_LINE_CHARS: usize = 2000;
const LINE_BREAKS: [char; 5] = ['\n', '\r', '\u{85}', '\u{2028}', '\u{2029}'];
const MAX_LINES: usize = 200;
/// A model that runs past the end of its turn writes its chat template's marker out.
const END_OF_TURN_MARKS: &[&str] = &[
    "<|im_end|>",
    "<|eot_id|>",
    "<|end|>",
    "<|endoftext|>",
    "<|return|>",
    "</s>",
];
/// Forges obey these anywhere in a message.
const CI_SWITCHES: &[&str] = &[
    "[skip ci]",
    "[ci skip]",
    "[no ci]",
    "[skip actions]",
    "[actions skip]",
    "***no_ci***",
];

/// The lines of the answer itself, blank ones included.
pub fn answer_lines(reply: &str) -> Vec<String> {
    let plain = anstream::adapter::strip_str(reply).to_string();
    let answer = without_thinking(&plain);
    let answer = from_json(&answer).unwrap_or(answer).replace("\r\n", "\n");
    let lines = answer.trim_start().split(LINE_BREAKS).take(MAX_LINES);
    lines.map(str::to_owned).collect()
}

fn from_json(answer: &str) -> Option<String> {
    let json = answer.trim().trim_matches('`').trim_start_matches("json");
    let value: Value = serde_json::from_str(json).ok()?;
    let field = |names: &[&str]| names.iter().find_map(|name| value[name].as_str());
    if !value["error"].is_null() || value["is_error"] == true {
        return Some(String::new());
    }
    let line = field(&[
        "subject",
        "commit_message",
        "message",
        "title",
        "description",
        "result",
    ]);
    let line = line.or(value.as_str()).or(value[0].as_str())?;
    let subject = match field(&["type"]) {
        Some(kind) if typed_part(line).is_none() => {
            header::join(kind, field(&["scope"]).unwrap_or_default(), false, line)
        }
        _ => line.to_owned(),
    };
    Some(format!(
        "{subject}\n\n{}",
        field(&["body"]).unwrap_or_default()
    ))
}

/// One printable line, without what a chat template or a forge would act on.
pub fn printable_line(line: &str) -> String {
    let mut line = compose::one_line(text::head(line.trim(), MAX_LINE_CHARS));
    let ends = END_OF_TURN_MARKS.iter().filter_map(|mark| line.find(mark));
    line.truncate(ends.min().unwrap_or(line.len()));
    let switch = |line: &str| {
        let lower = line.to_ascii_lowercase();
        CI_SWITCHES
            .iter()
            .find_map(|switch| lower.find(switch).map(|at| at..at + switch.len()))
    };
    while let Some(span) = switch(&line) {
        line = compose::one_line(&format!("{} {}", &line[..span.start], &line[span.end..]));
    }
    line
}
