//! Removes the reasoning that some models write before their answer.

use super::line::typed_part;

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

/// What stands outside the blocks of thinking. A block's start or end may be missing.
pub fn without_thinking(reply: &str) -> String {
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
