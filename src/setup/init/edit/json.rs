//! Sets one value in a JSON file.

use std::collections::HashMap;
use std::ops::Range;

use serde_json::Value;
use serde_json::value::RawValue;

use super::inserted;

const USUAL_INDENT: &str = "  ";

/// The text with `value` at a path of keys, such as `["scripts", "prepare"]`. Missing objects are made.
pub fn with_value(text: &str, path: &[&str], value: &Value) -> Option<String> {
    let mut span = span_in(text, text.trim());
    for (depth, key) in path.iter().enumerate() {
        let members: HashMap<String, &RawValue> = serde_json::from_str(&text[span.clone()]).ok()?;
        let Some(member) = members.get(*key) else {
            let last_end = members
                .values()
                .map(|member| span_in(text, member.get()).end)
                .max();
            let member = member_text(text, &path[depth..], depth + 1, value);
            return Some(with_member(text, span, last_end, &member, depth));
        };
        span = span_in(text, member.get());
    }
    Some(format!(
        "{}{value}{}",
        &text[..span.start],
        &text[span.end..]
    ))
}

/// Where a part that was borrowed from the text stands in it.
fn span_in(text: &str, part: &str) -> Range<usize> {
    let start = part.as_ptr().addr() - text.as_ptr().addr();
    start..start + part.len()
}

fn with_member(
    text: &str,
    object: Range<usize>,
    last_end: Option<usize>,
    member: &str,
    depth: usize,
) -> String {
    let Some(last_end) = last_end else {
        let (inner, outer) = (line_start(text, depth + 1), line_start(text, depth));
        return format!(
            "{}{{{inner}{member}{outer}}}{}",
            &text[..object.start],
            &text[object.end..]
        );
    };
    // The new member starts as the first one does: on a line of its own, after a space, or at once.
    let inside = &text[object.start + 1..object.end];
    let gap = &inside[..inside.len() - inside.trim_start().len()];
    let gap = gap.rfind('\n').map_or(gap, |line_break| &gap[line_break..]);
    inserted(text, last_end, &format!(",{gap}{member}"))
}

fn member_text(text: &str, path: &[&str], depth: usize, value: &Value) -> String {
    let Some((key, rest)) = path.split_first() else {
        return value.to_string();
    };
    let (key, content) = (Value::from(*key), member_text(text, rest, depth + 1, value));
    if rest.is_empty() {
        return format!("{key}: {content}");
    }
    format!(
        "{key}: {{{}{content}{}}}",
        line_start(text, depth + 1),
        line_start(text, depth)
    )
}

/// A line break and the file's own indentation for this depth; nothing in a file of one line.
fn line_start(text: &str, depth: usize) -> String {
    let mut lines = text.trim().lines().skip(1);
    let Some(second) = lines.find(|line| !line.trim().is_empty()) else {
        return String::new();
    };
    let indent = match &second[..second.len() - second.trim_start().len()] {
        "" => USUAL_INDENT,
        indent => indent,
    };
    format!("\n{}", indent.repeat(depth))
}

#[cfg(test)]
mod tests {
    use super::*;

    fn set(text: &str) -> Option<String> {
        with_value(text, &["a", "b"], &"new".into())
    }

    #[test]
    fn a_value_is_replaced_where_it_stands() {
        assert_eq!(
            set(r#"{ "a" : {"b":1.0} }"#).unwrap(),
            r#"{ "a" : {"b":"new"} }"#
        );
    }

    #[test]
    fn a_member_is_indented_as_its_neighbours_are() {
        assert_eq!(
            set("{\n\t\"a\": {\n\t\t\"x\": 1\n\t}\n}\n").unwrap(),
            "{\n\t\"a\": {\n\t\t\"x\": 1,\n\t\t\"b\": \"new\"\n\t}\n}\n"
        );
    }

    #[test]
    fn a_missing_or_empty_object_is_filled() {
        let filled = "{\n    \"x\": 1,\n    \"a\": {\n        \"b\": \"new\"\n    }\n}";
        assert_eq!(set("{\n    \"x\": 1\n}").unwrap(), filled);
        assert_eq!(set("{\n    \"x\": 1,\n    \"a\": {}\n}").unwrap(), filled);
    }

    #[test]
    fn what_is_no_object_is_left_alone() {
        assert_eq!(set(r#"{"a": []}"#), None);
    }
}
