//! Policies that would exhaust a machine, and settings that could not do what they say.

use crate::broken_by;
use crate::support::Repo;

fn refuses(policy: &str, error: &str) {
    let repo = Repo::new();
    repo.write(".pith.toml", policy);
    repo.pith(&["check", "--message", "fix: a"])
        .exits(2)
        .says(error);
}

fn list(items: impl Iterator<Item = String>) -> String {
    let quoted: Vec<String> = items.map(|item| format!("'{item}'")).collect();
    format!("[{}]", quoted.join(", "))
}

#[test]
fn a_costly_policy_is_refused_with_its_limit() {
    let groups = |count| format!("[task]\nbranch-pattern = '{}'", "(a)".repeat(count));
    refuses(&groups(5000), "line 2: ");
    refuses(&groups(101), "has 101 groups and the limit is 100");
    let subjects = |pattern: &str| {
        let patterns = list((0..100).map(|_| pattern.to_owned()));
        format!("[check]\nignore-subjects = {patterns}")
    };
    refuses(&subjects("(a{1,300}){1,300}"), "the limit is 256 KiB");
    refuses(&subjects("(a{1,30}){1,30}"), "over the limit of 1 MiB");
    refuses(
        &format!("[check]\nignore-authors = [{}]", "1,".repeat(7 << 20)),
        "is over 1 MiB",
    );
}

#[test]
fn a_large_teams_policy_is_read() {
    let repo = Repo::new();
    let authors = list((0..700).map(|number| format!(r"^robot{number:03}@example\.com$")));
    let scopes = list((0..10_000).map(|number| format!("package-{number}")));
    repo.write(
        ".pith.toml",
        format!("[check]\nignore-authors = {authors}\n[rules]\nscope-enum = {scopes}"),
    );
    assert_eq!(broken_by(&repo, "fix(package-9999): a"), [""; 0]);
}

#[test]
fn text_too_long_for_a_pattern_never_passes_unseen() {
    let repo = Repo::new();
    repo.write(
        ".pith.toml",
        "[rules]\nmessage-max-bytes = 'off'\nbody-pattern = { when = 'never', value = '(a{1,50}){1,50}' }",
    );
    let message = format!("fix: a\n\n{}", "b\n".repeat(5000));
    repo.pith(&["check", "--message", &message])
        .exits(1)
        .says("too long to match");
}

#[test]
fn an_unknown_key_names_this_version() {
    let version = env!("CARGO_PKG_VERSION");
    let advice = format!("git-pith {version}, and a newer version may know it");
    for policy in ["[future]", "[check]\nfuture = 1", "[rules]\nfuture = 1"] {
        refuses(policy, &advice);
    }
}

#[test]
fn a_setting_that_cannot_work_is_refused_with_its_line() {
    for (policy, error) in [
        (
            "[rules]\ntype-enum = ['feat✨']",
            "`type-enum` lists `feat✨`",
        ),
        ("[rules]\ntype-enum = []", "`type-enum` has an empty list"),
        ("[rules]\nscope-case = []", "`scope-case` has an empty list"),
        (
            "[rules]\nbody-pattern = 'error'",
            "`body-pattern` needs a regex",
        ),
        (
            "[rules]\nscope-pattern = '('",
            "`(` in `scope-pattern` is not a regex",
        ),
        (
            "[rules]\ntask-id-required = { when = 'never' }",
            "`task-id-required` cannot forbid",
        ),
        (
            "[rules]\nscope-enum = { folders = ['../*'] }",
            "`../*` in `folders` is outside the work tree",
        ),
        (
            "[rules]\nscope-enum = { folders = ['a/**'] }",
            "`a/**` in `folders` has `**`",
        ),
        ("[check]\nsince = '01/02/2026'", "`since` must be a day"),
        (
            "[check]\nsince = 2026-12-01T10:00:00",
            "`since` must be a day",
        ),
        ("[check]\nsince = 2026-02-30", ""),
    ] {
        refuses(policy, &format!("line 2: {error}"));
    }
}

#[test]
fn a_relaxed_rule_lets_its_message_through() {
    struct Case {
        setting: &'static str,
        passes: &'static str,
        still_fails: &'static str,
    }
    let repo = Repo::new();
    let cases = [
        Case {
            setting: "type-empty = 'off'",
            passes: "Retry the upload",
            still_fails: "bugfix: retry",
        },
        Case {
            setting: "type-empty = 'warn'",
            passes: "Retry the upload",
            still_fails: "fix:",
        },
        Case {
            setting: "subject-empty = 'off'",
            passes: "fix:",
            still_fails: "Retry the upload",
        },
        Case {
            setting: "type-enum = ['fix', 'WIP']",
            passes: "WIP: retry",
            still_fails: "Fix: retry",
        },
        Case {
            setting: "autosquash-pending = 'off'",
            passes: "fixup! fix: a",
            still_fails: "fixup: a",
        },
    ];
    for case in cases {
        let setting = case.setting;
        repo.write(".pith.toml", format!("[rules]\n{setting}"));
        for (message, code) in [(case.passes, 0), (case.still_fails, 1)] {
            let commit = crate::commit_all(&repo, &[message]);
            assert_eq!(
                repo.pith(&["check", &commit]).code,
                code,
                "{setting}: {message}"
            );
        }
    }
}
