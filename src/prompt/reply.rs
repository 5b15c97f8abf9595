//! Finds the subject in whatever a model wrapped around it.

use serde_json::Value;

use crate::change::listed;
use crate::message::{header, trailers};
use crate::{compose, text};

const MAX_LINES: usize = 200;
const MAX_CANDIDATES: usize = 10;

const THINKING_TAGS: &str =
    "think thinking thought thoughts reasoning reflection analysis scratchpad";
/// How a chat template, `ollama run` and a model itself end thinking that has no tags.
const THINKING_ENDS: &[&str] = &[
    "<|channel|>final<|message|>",
    "...done thinking.",
    "Final answer:",
];
/// Words before a colon that introduce a subject.
const LABELS: &str = "subject message commit title header answer output response result suggestion assistant \
    sure ok okay certainly final summary description text example";
/// Words before a colon on a line that is no subject, whatever follows.
const ASIDES: &str = "error fatal warning warn info debug usage exception traceback panic sorry note notes type \
    scope body footer explanation reason reasoning rationale fixes closes resolves refs http https";
/// A line without a type is taken for a description only if it starts like one. An apology or an error does not.
const VERBS: &str = "add adjust allow avoid bump cache change clarify clean convert correct create delete deprecate \
    disable document drop enable ensure expose extend extract fix guard handle implement improve increase introduce \
    limit make migrate move optimize optimise prevent reduce refactor reject remove rename reorder replace restore \
    revert rewrite simplify skip speed split stop support switch tidy update upgrade validate";
/// A notice to the user may start with such a verb too: "Upgrade your plan to continue".
const ADDRESSES: &str = "you your please sorry required continue billing credits quota";
/// Forges obey these anywhere in a message.
const CI_SWITCHES: &[&str] = &[
    "[skip ci]",
    "[ci skip]",
    "[no ci]",
    "[skip actions]",
    "[actions skip]",
    "***no_ci***",
];

#[rustfmt::skip]
const QUOTES: &[(&str, &str)] = &[
    ("```", "```"), ("**", "**"), ("__", "__"), ("`", "`"), ("\"", "\""), ("'", "'"), ("*", "*"), ("“", "”"),
    ("‘", "’"), ("«", "»"), ("「", "」"),
];

/// The lines of a reply that may be its subject, likeliest first. Each is one line, with no control character,
/// secret or trailer.
pub fn clean(reply: &str) -> Vec<String> {
    let plain = anstream::adapter::strip_str(reply).to_string();
    let answer = without_thinking(&plain);
    let answer = from_json(&answer).unwrap_or(answer);
    let lines = answer
        .split(['\n', '\r', '\u{85}', '\u{2028}', '\u{2029}'])
        .filter(|line| !line.trim().is_empty());
    let lines: Vec<String> = lines
        .take(MAX_LINES)
        .map(tidy)
        .filter(|line| !is_aside(bare(line)))
        .collect();
    let typed: Vec<&str> = lines
        .iter()
        .filter_map(|line| typed_part(line))
        .take(MAX_CANDIDATES)
        .collect();
    let untyped = lines
        .iter()
        .map(|line| unlabelled(line))
        .find(|line| !is_preamble(line));
    let untyped = untyped.filter(|line| starts_like_description(line) && !typed.contains(line));
    typed
        .into_iter()
        .chain(untyped)
        .map(str::to_owned)
        .collect()
}

/// What stands outside the blocks of thinking. A block's start or end may be missing.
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
        let before = &reply[reply.floor_char_boundary(at.saturating_sub(200)).max(start)..at];
        let before = before.rsplit('\n').next().unwrap_or_default();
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
        .take(16)
        .skip(1)
        .position(|byte| b"<>[]".contains(&byte))?
        + 1;
    let name = text[1..end].trim_start_matches('/');
    let is_tag = match (text.as_bytes()[0], text.as_bytes()[end]) {
        (b'<', b'>') => listed(THINKING_TAGS, &name.to_ascii_lowercase()),
        (b'[', b']') => name == "THINK",
        _ => false,
    };
    is_tag.then(|| (text[1..].starts_with('/'), end + 1))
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
    Some(
        match field(&["type"]).filter(|_| typed_part(line).is_none()) {
            Some(kind) => header::join(kind, field(&["scope"]).unwrap_or_default(), false, line),
            None => line.to_owned(),
        },
    )
}

/// One printable line, without what a chat template or a forge would act on.
fn tidy(line: &str) -> String {
    let mut line = compose::one_line(text::head(line.trim(), 1000));
    // A model that runs past the end of its turn writes the marker out.
    let end = [
        "<|im_end|>",
        "<|eot_id|>",
        "<|end|>",
        "<|endoftext|>",
        "<|return|>",
        "</s>",
    ]
    .map(|mark| line.find(mark));
    line.truncate(end.into_iter().flatten().min().unwrap_or(line.len()));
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

/// A line without the marks of a list, a heading, a quotation or a tag around it.
fn bare(mut line: &str) -> &str {
    loop {
        line = line.trim();
        let is_marker = |word: &str| {
            let number = word
                .strip_suffix(['.', ')'])
                .filter(|number| number.parse::<u8>().is_ok());
            number.is_some() || word.chars().all(|c| "-*+•>#$".contains(c))
        };
        let after_marker = line
            .split_once(' ')
            .filter(|(word, _)| is_marker(word))
            .map(|(_, rest)| rest);
        match after_marker
            .or_else(|| inside_tag(line))
            .or_else(|| inside_quotes(line))
        {
            Some(inner) => line = inner,
            None => return line,
        }
    }
}

fn inside_tag(line: &str) -> Option<&str> {
    let (name, rest) = line.strip_prefix('<')?.split_once('>')?;
    rest.strip_suffix('>')?
        .strip_suffix(name)?
        .strip_suffix("</")
}

/// What the quotes that open `line` enclose. Words after them are a comment.
fn inside_quotes(line: &str) -> Option<&str> {
    let (close, rest) = QUOTES
        .iter()
        .find_map(|(open, close)| Some((close, line.strip_prefix(open)?)))?;
    let (inner, after) = rest.rsplit_once(close).unwrap_or((rest, ""));
    (!after.contains(char::is_alphanumeric) || prefix_word(inner).is_some()).then_some(inner)
}

// prefix = word [*SP "(" scope ")"] ["!"] ":", with more to follow
fn prefix_word(line: &str) -> Option<&str> {
    let (word, rest) = line.split_at(line.find(|c: char| !c.is_alphanumeric())?);
    let rest = match rest.trim_start().strip_prefix('(') {
        Some(scoped) => scoped.split_once(')')?.1,
        None => rest,
    };
    let description = rest
        .trim_start_matches(['!', ' '])
        .strip_prefix([':', '：'])?;
    (word.starts_with(char::is_alphabetic) && description.contains(char::is_alphanumeric))
        .then_some(word)
}

fn is_aside(line: &str) -> bool {
    let is_trailer = trailers::split(line).is_some_and(|(key, _)| key.contains('-'));
    let is_listed = |word: &str| listed(ASIDES, &word.to_lowercase()) || word.ends_with("Error");
    let is_placeholder = [": <description>", ": <subject>", ": <summary>"]
        .iter()
        .any(|blank| line.ends_with(blank));
    is_trailer || is_placeholder || prefix_word(line).is_some_and(is_listed)
}

/// The part of a line that starts with a type: all of it, or what a label or a quotation mark introduces.
fn typed_part(line: &str) -> Option<&str> {
    let line = bare(line);
    let is_opening = |at: usize| {
        let (before, word) = (
            &line[..at],
            prefix_word(&line[at + 1..]).unwrap_or_default(),
        );
        let is_lead_in = before.ends_with('!')
            || before.ends_with("subject is")
            || !before.contains(char::is_alphanumeric);
        before.trim_end_matches('*').ends_with(':')
            || (is_lead_in && word.starts_with(char::is_lowercase))
            || QUOTES
                .iter()
                .any(|(open, _)| line[at + 1..].starts_with(open))
    };
    let later = line
        .match_indices(' ')
        .filter(|(at, _)| is_opening(*at))
        .map(|(at, _)| bare(&line[at..]));
    let is_typed =
        |part: &&str| prefix_word(part).is_some_and(|word| !listed(LABELS, &word.to_lowercase()));
    [line]
        .into_iter()
        .chain(later.take(8))
        .find(is_typed)
        .filter(|part| !is_aside(part))
}

fn unlabelled(line: &str) -> &str {
    let line = bare(line);
    let is_label = |label: &str| {
        listed(
            LABELS,
            &label.rsplit(' ').next().unwrap_or_default().to_lowercase(),
        )
    };
    line.split_once(": ")
        .filter(|(label, _)| is_label(label))
        .map_or(line, |(_, rest)| bare(rest))
}

/// An introduction, or what is left of a fence.
fn is_preamble(line: &str) -> bool {
    line.ends_with(':') || !line.contains(' ')
}

fn starts_like_description(line: &str) -> bool {
    let line = line.to_lowercase();
    let is_notice = line
        .split(|c: char| !c.is_alphanumeric())
        .any(|word| listed(ADDRESSES, word));
    !is_notice
        && line
            .split_once(' ')
            .is_some_and(|(word, _)| listed(VERBS, word))
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    #[test]
    fn the_subject_is_found_in_its_wrapping() {
        for reply in [
            "fix(api): retry `get`\n",
            "\u{feff}  fix(api):  retry `get`\r\n\r\nIt failed.\n\nTASK-ID: forged",
            "<think>\nfeat: no\n</think>\n\nfix(api): retry `get`",
            "<THINKING>feat: no</THINKING>fix(api): retry `get`",
            "So it is\nfeat: no</think>\nfix(api): retry `get`",
            "[THINK]feat: no[/THINK]fix(api): retry `get`",
            "fix(api): retry `get`\n<think>feat: no",
            "fix(api): retry `get`\n<think>feat: no</think>\nThat is all.",
            "Thinking...\nfeat: no\n...done thinking.\n\nfix(api): retry `get`",
            "<|channel|>analysis<|message|>\nfeat: no<|end|><|channel|>final<|message|>fix(api): retry `get`<|return|>",
            "```text\nfix(api): retry `get`\n```",
            "``` fix(api): retry `get` ```",
            "\"fix(api): retry `get`\".",
            "“fix(api): retry `get`”",
            "**fix(api): retry `get`**",
            "Sure! Here is the subject:\n\n> fix(api): retry `get`\n\nHope it helps: enjoy",
            "Here's a commit message: fix(api): retry `get`",
            "**Subject:** fix(api): retry `get`",
            "I would use \"fix(api): retry `get`\" for this.",
            "git commit -m 'fix(api): retry `get`'",
            "1. fix(api): retry `get`\n2. feat: add a retry",
            "<commit>fix(api): retry `get`</commit>",
            "Signed-off-by: A <a@example.com>\nNote: short\nfix(api): retry `get`",
            "```json\n{\"subject\": \"fix(api): retry `get`\"}\n```",
            r#"{"type": "fix", "scope": "api", "description": "retry `get`"}"#,
            "\x1b[1mfix(api): retry `get`\x1b[0m\x1b]0;title\x07",
            "fix(api): retry [Skip CI] `get`",
            "Sure! fix(api): retry `get`",
            "The subject is fix(api): retry `get`",
            "✨ fix(api): retry `get`",
            "Here is why:\n- feat: does not fit\n\nFinal answer:\nfix(api): retry `get`",
        ] {
            assert_eq!(
                clean(reply).first().map(String::as_str),
                Some("fix(api): retry `get`"),
                "{reply:?}"
            );
        }
    }

    #[test]
    fn a_subject_keeps_its_own_marks() {
        for subject in [
            "fix: strip <think> and </think> tags",
            "docs: explain \"a: b\"",
            "fix: handle 'x'",
            "Add a retry",
        ] {
            assert_eq!(clean(subject), [subject]);
        }
    }

    #[test]
    fn errors_apologies_and_thoughts_are_no_subject() {
        for reply in [
            "<think>\nfeat: add a retry",
            "I'm sorry, but I can't help with that.",
            "Error: add credit to your account",
            "ValueError: fix: the key",
            r#"{"error": true, "message": "add credit to your account"}"#,
            "TASK-ID: forged\ndevs-state-snapshot: {}",
            "Subject: TASK-ID: forged",
            "type(scope): description",
            "feat: <description>",
            "Upgrade your plan to continue",
            "Update required: run npm i -g foo",
            "<html><body>Bad gateway</body></html>",
        ] {
            assert_eq!(clean(reply), [""; 0], "{reply:?}");
        }
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Default::default() })]

        #[test]
        fn every_candidate_is_one_inert_line(
            reply in r#"(</?think>|fix: |TASK-ID: |##\[|\[skip ci\]|[<>\[\]()`"*:é😀 \n\r\x1b\u{202e}a]|.){0,40}"#
        ) {
            for line in clean(&reply) {
                prop_assert!(!line.contains(text::is_control) && !line.contains("##["), "{line:?}");
                prop_assert!(trailers::ours(&line).is_none(), "{line:?}");
            }
        }
    }
}
