use proptest::prelude::*;
use proptest::test_runner::RngSeed;

use super::*;
use crate::message::trailers;
use crate::text;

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
        "fix(api): retry `get` (21 chars)",
        "\"fix(api): retry `get`\" [21 characters]",
        "fix(api): retry `get` - 21 chars.",
        "`fix(api): retry `get` (Length: 21/72)`",
        "Docs: https://example.com\nfix(api): retry `get`",
        "fix(api): \"retry `get`\"",
        "fix: fix(api): retry `get`",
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
        "revert: \"feat: add a retry\"",
        "fix: \"a\" is not \"b\"",
        "fix: cut names to 18 chars",
        "fix: cut names (at most 18 chars)",
        "fix: count them (chars)",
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
        "fix: mend the caf\u{fffd}",
        "fix(api): fix(api)",
        "Upgrade your plan to continue",
        "Update available! 1.2 -> 1.3",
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
