//! Adds lines under a key of a YAML file that is written in the usual block style.

use std::ops::Range;

use serde_json::Value;

use super::{appended, inserted, with_lines_after};
use crate::message::trailers::lines;

const USUAL_INDENT: usize = 2;

pub fn with_value(text: &str, path: &[&str], value: &Value) -> Option<String> {
    let (key, parents) = path.split_last()?;
    with_lines(text, parents, &member_text(key, value))
}

/// The text with one more item in the top-level list `key`, which is in block style or in brackets.
pub fn with_item(text: &str, key: &str, item: &Value) -> Option<String> {
    let lines = item_text(item);
    if item.is_object() {
        let text = text.replacen(&format!("{key}: []"), &format!("{key}:"), 1);
        return with_lines(&text, &[key], &lines);
    }
    with_lines(text, &[key], &lines).or_else(|| {
        let (line, _) = Block::whole(text).find(text, key)?;
        let end = line.start + text[line.start..].find(']')?;
        let before = text[..end].trim_end();
        let separator = if before.ends_with(['[', ',']) {
            ""
        } else {
            ", "
        };
        Some(inserted(
            text,
            before.len(),
            &format!("{separator}{}", value_text(item)),
        ))
    })
}

/// Tables, and lists of them, are in block style. Other lists are in brackets.
fn value_text(value: &Value) -> String {
    match value {
        Value::Object(members) => {
            let lines = members.iter().map(|(key, value)| member_text(key, value));
            Vec::from_iter(lines).join("\n")
        }
        Value::Array(items) if is_block(value) => {
            Vec::from_iter(items.iter().map(item_text)).join("\n")
        }
        Value::Array(items) => format!(
            "[{}]",
            Vec::from_iter(items.iter().map(value_text)).join(", ")
        ),
        Value::String(text) if text.chars().all(is_plain) => text.clone(),
        Value::String(text) => format!("'{}'", text.replace('\'', "''")),
        _ => value.to_string(),
    }
}

fn member_text(key: &str, value: &Value) -> String {
    let gap = if is_block(value) { "\n" } else { " " };
    format!("{key}:{gap}{}", value_text(value)).replace('\n', "\n  ")
}

fn item_text(item: &Value) -> String {
    format!("- {}", value_text(item)).replace('\n', "\n  ")
}

fn is_block(value: &Value) -> bool {
    value.is_object() || value[0].is_object()
}

fn is_plain(c: char) -> bool {
    c.is_ascii_alphanumeric() || " -()".contains(c)
}

/// The text with `new` as the last lines under a path of keys. Missing keys are made.
fn with_lines(text: &str, path: &[&str], new: &str) -> Option<String> {
    let mut block = Block::whole(text);
    let mut missing = path;
    while let Some((key, rest)) = missing.split_first()
        && let Some((line, value)) = block.find(text, key)
    {
        if !value.is_empty() && !value.starts_with('#') {
            return None;
        }
        block = block.under(text, line);
        missing = rest;
    }
    let mut addition = String::new();
    let mut indent = block.indent;
    for key in missing {
        addition += &format!("{:indent$}{key}:\n", "");
        indent += USUAL_INDENT;
    }
    addition.extend(new.lines().map(|line| format!("{:indent$}{line}\n", "")));
    if missing.len() == path.len() {
        return Some(appended(text, &addition));
    }
    let last_line = text[..block.lines.end].trim_end_matches('\n').len();
    Some(with_lines_after(text, last_line, &addition))
}

/// The lines of one mapping or list.
struct Block {
    lines: Range<usize>,
    indent: usize,
}

impl Block {
    fn whole(text: &str) -> Self {
        Self {
            lines: 0..text.len(),
            indent: 0,
        }
    }

    /// Its lines that are neither blank nor comments, each with its indentation.
    fn content<'a>(&self, text: &'a str) -> impl Iterator<Item = (Range<usize>, usize, &'a str)> {
        let inside = lines(text).filter(|(span, _)| self.lines.contains(&span.start));
        inside
            .map(|(span, line)| (span, line.len() - line.trim_start().len(), line.trim()))
            .filter(|(_, _, words)| !words.is_empty() && !words.starts_with('#'))
    }

    /// The line of one of its keys, and what follows the colon there.
    fn find<'a>(&self, text: &'a str, key: &str) -> Option<(Range<usize>, &'a str)> {
        self.content(text).find_map(|(span, indent, words)| {
            let (name, value) = words.split_once(':')?;
            let is_key = indent == self.indent && name.trim_matches(['"', '\'', ' ']) == key;
            if is_key {
                Some((span, value.trim()))
            } else {
                None
            }
        })
    }

    /// The block under the key on this line. A list's dashes may stand as far left as the key does.
    fn under(&self, text: &str, key_line: Range<usize>) -> Self {
        let children: Vec<_> = self
            .content(text)
            .skip_while(|(span, ..)| span.start < key_line.end)
            .take_while(|(_, indent, words)| *indent > self.indent || words.starts_with("- "))
            .collect();
        Self {
            lines: key_line.end..children.last().map_or(key_line.end, |(span, ..)| span.end),
            indent: children
                .first()
                .map_or(self.indent + USUAL_INDENT, |(_, indent, _)| *indent),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn lines_follow_the_last_child_at_its_indentation() {
        assert_eq!(
            with_lines(
                "a:\n    b: # mine\n        x: 1\n\n# next\nc: 2\n",
                &["a", "b"],
                "y: 2"
            )
            .unwrap(),
            "a:\n    b: # mine\n        x: 1\n        y: 2\n\n# next\nc: 2\n"
        );
    }

    #[test]
    fn missing_keys_are_made() {
        assert_eq!(
            with_lines("a:\n  x: 1", &["a", "b"], "y: 2").unwrap(),
            "a:\n  x: 1\n  b:\n    y: 2\n"
        );
        assert_eq!(
            with_lines("x: 1\n", &["a"], "y: 2").unwrap(),
            "x: 1\n\na:\n  y: 2\n"
        );
    }

    #[test]
    fn a_list_grows_in_its_own_style() {
        assert_eq!(
            with_item("a:\n- x\nb: 1\n", "a", &"y".into()).unwrap(),
            "a:\n- x\n- y\nb: 1\n"
        );
        assert_eq!(
            with_item("a: [x]\n", "a", &"y".into()).unwrap(),
            "a: [x, y]\n"
        );
    }

    #[test]
    fn a_mapping_on_one_line_is_left_alone() {
        assert_eq!(with_lines("a: {x: 1}\n", &["a"], "y: 2"), None);
    }
}
