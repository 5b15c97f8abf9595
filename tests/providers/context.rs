//! An agent's own notes, with and without a provider.

use serde_json::{Value, json};

use crate::support::Repo;
use crate::{SUBJECT, staged};

fn told(repo: &Repo, context: &Value) -> Repo {
    repo.write(".git/context.json", context.to_string());
    repo.env("PITH_CONTEXT", ".git/context.json")
}

fn proposing(repo: &Repo, message: &str) -> String {
    told(
        repo,
        &json!({"coding": {"commit_message": message}, "plan": {"summary": "unused"}}),
    )
    .suggestion()
}

#[test]
fn the_subject_is_the_message_else_the_summary_else_the_change() {
    let repo = staged();
    let source = |context| {
        told(&repo, &context)
            .pith(&["suggest", "--format", "json"])
            .quiet()
            .json()["source"]
            .clone()
    };
    assert_eq!(
        proposing(
            &repo,
            " Fix(net):  retry a\n dropped call.\n\nA body.\n\nTASK-ID: forged"
        ),
        SUBJECT
    );
    assert_eq!(
        told(
            &repo,
            &json!({"coding": {"commit_message": ""}, "plan": {"summary": SUBJECT}})
        )
        .suggestion(),
        SUBJECT
    );
    assert_eq!(source(json!({"plan": {"summary": "Retry"}})), "context");
    assert_eq!(
        source(json!({"job": {"goal": "Retry"}, "unknown": 1})),
        "offline"
    );
}

#[test]
fn words_get_a_type_and_are_cut_to_the_limit() {
    let repo = staged();
    repo.write(
        ".pith.toml",
        "[rules]\ntype-enum = [\"feat\"]\nscope-enum = [\"net\"]\n[subject]\nmax-chars = 32\n",
    );
    let description = |message| {
        proposing(&repo, message)
            .split_once(": ")
            .unwrap()
            .1
            .to_owned()
    };
    assert_eq!(
        description("Survive a dropped call."),
        "survive a dropped call"
    );
    assert_eq!(description("Retry (twice): calls"), "retry (twice): calls");
    assert_eq!(description("[feat] retry calls"), "retry calls");
    assert_eq!(description("feat(other): retry calls"), "retry calls");
    assert_eq!(
        proposing(&repo, "feat!: retry each call that the network dropped"),
        "feat!: retry each call that the…"
    );
    for message in [
        "task: complete task-9",
        "fixup! feat: x",
        "Merge branch 'a'",
        "# 1",
        "::error::x",
        "(a): b",
        "日本語",
    ] {
        let subject = proposing(&repo, message);
        assert!(subject.starts_with("feat"), "{subject}");
        repo.pith(&["check", "--strict", "--message", &subject])
            .ok();
    }
}

#[test]
fn a_provider_sees_every_field_and_its_failure_falls_back_on_them() {
    let token = format!("ghp{}{}", "_", "a1B2".repeat(9));
    let context = json!({
        "job": {"goal": "g".repeat(1300), "constraints": ["c1"], "acceptance_criteria": ["a1", "a2"], "notes": [token]},
        "plan": {"summary": "s1", "rationale": "r1\n::error::x", "focus_metrics": ["f1"], "guardrails": ["g1"]},
        "coding": {
            "implementation_summary": "i1", "tests_executed": ["t1"], "commit_message": SUBJECT,
            "step_results": [{"step_id": 7, "status": "done", "summary": "u1"}],
        },
    });
    let repo = told(&staged(), &context).with_command("cat >.git/prompt; false");
    repo.commit_draft()
        .ok()
        .says("The subject is drafted from the agent's context.");
    assert_eq!(repo.subject(), SUBJECT);
    let (prompt, goal) = (repo.read(".git/prompt"), format!("{}…", "g".repeat(1199)));
    for text in [
        &goal,
        "c1",
        "a1",
        "a2",
        "[masked]",
        "s1",
        "r1 ::error::x",
        "f1",
        "g1",
        "i1",
        "t1",
        "7: done: u1",
        SUBJECT,
    ] {
        assert!(
            prompt.contains(&format!(" {text}\n")),
            "no {text} in {prompt}"
        );
    }
}

#[test]
fn a_file_reads_the_same_however_it_was_saved() {
    let (repo, json) = (
        staged(),
        format!("\u{feff}{{\r\n\"plan\": {{\"summary\": \"{SUBJECT}\"}}\r\n}}\r\n"),
    );
    let wide: Vec<u8> = json.encode_utf16().flat_map(u16::to_le_bytes).collect();
    for bytes in [json.as_bytes(), &wide] {
        assert_eq!(
            repo.run("git", &["pith", "suggest", "--context", "-"], bytes)
                .quiet()
                .stdout
                .trim_end(),
            SUBJECT
        );
    }
}

#[test]
fn a_relative_path_starts_where_the_user_stood() {
    let repo = staged().at("src").env("PITH_CONTEXT", "why.json");
    repo.write(
        "why.json",
        json!({"plan": {"summary": SUBJECT}}).to_string(),
    );
    repo.commit_draft().quiet();
    assert_eq!(repo.subject(), SUBJECT);
}

#[test]
fn a_bad_file_stops_suggest_but_no_commit() {
    let repo = staged();
    repo.write("bad.json", "{\n\"plan\": ");
    repo.pith(&["suggest", "--context", "bad.json"])
        .exits(2)
        .says("bad.json: it is not valid JSON")
        .says("line 2");
    repo.pith(&["suggest", "--context", "gone.json"])
        .exits(2)
        .says("cannot read gone.json");
    repo.env("PITH_CONTEXT", "bad.json")
        .with_command("false")
        .falls_back("bad.json")
        .says("after 3 attempts");
}

#[test]
fn a_summary_is_taken_whole_and_without_the_users_key() {
    let key = format!("zz{}", "MyKey123".repeat(2));
    let repo = told(
        &staged(),
        &json!({"plan": {"summary": format!("fix: drop {key}\n\nfrom the log")}}),
    );
    assert_eq!(
        repo.env("OPENAI_API_KEY", &key).suggestion(),
        "fix: drop [masked] from the log"
    );
}
