//! The lines of a model's answer, without its thinking, its colour codes or the JSON around it.

use serde_json::Value;

use super::typed_part;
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

/// How far before a tag we look for a subject that only mentions it.
const LOOK_BACK_BYTES: usize = 200;
const MAX_TAG_BYTES: usize = 16;

#[rustfmt::skip]
const THINKING_TAGS: &[&str] = &[
    "think", "thinking", "thought", "thoughts", "reasoning", "reflection", "analysis", "scratchpad",
];
/// How a chat template, `ollama run` and a model itself end thinking that has no tags.
const THINKING_ENDS: &[&str] = &[
    "<|channel|>final<|message|>",
    "...done thinking.",
    "Final answer:",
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

/// What stands outside the blocks of thinking. A block's start or end may be missing.
/// Some models write their reasoning before their answer.
fn without_thinking(reply: &str) -> String {
    let reply = THINKING_ENDS
        .iter()
        .find_map(|mark| reply.rsplit_once(mark))
        .map_or(reply, |(_, answer)| answer);
    let (mut kept, mut start, mut open) = (String::new(), 0, None);
    for (at, _) in reply.match_indices(['<', '[']) {
        let Some((is_closing, length)) = thinking_tag(&reply[at..]) else {
            continue;
        };
        let from = reply.floor_char_boundary(at.saturating_sub(LOOK_BACK_BYTES));
        let before = reply[from.max(start)..at]
            .rsplit('\n')
            .next()
            .unwrap_or_default();
        // A subject may be about such a tag.
        if open.is_none() && before.ends_with([' ', '`', '"', '\'']) && typed_part(before).is_some()
        {
            continue;
        }
        if is_closing {
            match open.take() {
                Some(opening) => kept.extend([&reply[start..opening], "\n"]),
                None => kept.clear(),
            }
            start = at + length;
        } else {
            open = open.or(Some(at));
        }
    }
    kept + &reply[start..open.unwrap_or(reply.len())]
}

/// Whether the tag that starts `text` closes a block, and its length.
fn thinking_tag(text: &str) -> Option<(bool, usize)> {
    let end = text
        .bytes()
        .take(MAX_TAG_BYTES)
        .skip(1)
        .position(|byte| b"<>[]".contains(&byte))?
        + 1;
    let name = text[1..end].trim_start_matches('/');
    let is_tag = match (text.as_bytes()[0], text.as_bytes()[end]) {
        (b'<', b'>') => THINKING_TAGS.contains(&name.to_ascii_lowercase().as_str()),
        (b'[', b']') => name == "THINK",
        _ => false,
    };
    if !is_tag {
        return None;
    }
    Some((text[1..].starts_with('/'), end + 1))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_block_may_lack_its_start_or_its_end() {
        for reply in [
            "<think>hm</think>fix: a",
            "hm</think>fix: a",
            "fix: a\n[THINK]hm",
        ] {
            assert_eq!(without_thinking(reply).trim(), "fix: a", "{reply}");
        }
    }

    #[test]
    fn a_subject_may_mention_a_tag() {
        let subject = "fix: strip <think> tags";
        assert_eq!(without_thinking(subject), subject);
    }
}
