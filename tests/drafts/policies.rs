//! Every draft passes the check, under any policy that a subject can meet.

use proptest::prelude::*;
use proptest::sample::subsequence;
use proptest::strategy::ValueTree;
use proptest::test_runner::TestRunner;

use crate::support::Repo;

const POLICIES: usize = 120;

/// For each rule, some ways to set it.
#[rustfmt::skip]
const RULES: &[&[&str]] = &[
    &["type-enum = ['feature', 'bug']", "type-enum = ['docs']", "type-enum = { when = 'never', value = ['feat', 'fix'] }"],
    &["scope-empty = { when = 'never' }", "scope-empty = { when = 'never' }", "scope-empty = { when = 'always' }"],
    &[
        "scope-enum = ['core', 'docs']",
        "scope-enum = { by-type = { feat = ['engine'], fix = ['core'], docs = ['docs'] } }",
        "scope-enum = { value = ['core'], by-type = { feat = ['engine'], docs = ['site'] } }",
        "scope-enum = { folders = ['packages/*'], value = ['deps'] }",
        "scope-enum = { when = 'never', value = ['web', 'repo', 'app'] }",
    ],
    &["scope-min-length = 6", "scope-max-length = 4", "scope-case = 'upper-case'", "scope-pattern = '^[a-z]{4,}$'", "scope-pattern = '^(?:core|site)$'"],
    &["subject-min-length = 30", "subject-min-length = 80", "subject-max-length = 6", "subject-max-length = 20"],
    &["header-min-length = 40", "header-max-length = 24", "header-max-length = 50"],
    &["subject-case = { when = 'always', value = ['sentence-case'] }", "subject-case = { when = 'always', value = ['lower-case'] }"],
    &["subject-full-stop = { when = 'always', value = '.' }", "subject-exclamation-mark = { when = 'always' }"],
    &["header-pattern = { when = 'never', value = '(?i)\\b(add|update)\\b' }", "header-pattern = { when = 'never', value = '_' }"],
];

/// Subjects of many shapes. A policy can be met if one of them passes.
fn witnesses() -> Vec<String> {
    let long = "mend the long list of rows so that each of them is read in the very order in which it came";
    let mut subjects = Vec::new();
    for commit_type in ["docs", "bug", "fix"] {
        for scope in [
            "", "(core)", "(docs)", "(site)", "(web)", "(engine)", "(CORE)",
        ] {
            for text in [
                "mend",
                "Mend",
                &long[..18],
                &long[..38],
                long,
                &long[..38].replace("mend", "Mend"),
            ] {
                subjects.extend([
                    format!("{commit_type}{scope}: {text}"),
                    format!("{commit_type}{scope}: {text}."),
                    format!("{commit_type}{scope}!: {text}"),
                ]);
            }
        }
    }
    subjects
}

fn policy() -> impl Strategy<Value = String> {
    let settings: Vec<_> = RULES
        .iter()
        .map(|ways| proptest::sample::select(*ways))
        .collect();
    let some = settings.prop_flat_map(|settings| subsequence(settings, 1..6));
    some.prop_map(|lines| format!("[rules]\n{}\n", lines.join("\n")))
}

#[test]
fn every_draft_passes_a_policy_that_can_be_met() {
    let repos = [
        Repo::with(&[(
            "packages/web/app.py",
            "x = 1\n",
            "x = 1\n\ndef log_in(user):\n    pass\n",
        )]),
        Repo::with(&[
            ("packages/web/a.py", "x\n", "x\n"),
            ("README.md", "# App\n", "# App\n\n## Known limits\n"),
        ]),
    ];
    // Each witness is a commit on a side branch, so that one run of the check judges them all.
    let witnesses = witnesses();
    let commit = |subject: &String| {
        format!(
            "commit refs/heads/witnesses\ncommitter T <t@example.com> 0 +0000\ndata {}\n{subject}\n",
            subject.len()
        )
    };
    for repo in &repos {
        repo.write(
            "../witnesses",
            witnesses.iter().map(commit).collect::<String>(),
        );
        repo.sh("git fast-import --quiet <../witnesses");
    }
    let mut runner = TestRunner::deterministic();
    let mut passed = 0;
    for repo in repos.iter().cycle().take(POLICIES) {
        let policy = policy().new_tree(&mut runner).unwrap().current();
        repo.write(".pith.toml", &policy);
        let draft = repo.pith(&["suggest"]).ok().stdout;
        let problems = |arguments: &[&str]| {
            let report = repo
                .pith(&[&["check", "--format", "json"], arguments].concat())
                .stdout;
            serde_json::from_str::<serde_json::Value>(&report).unwrap()["problems"]
                .as_array()
                .unwrap()
                .clone()
        };
        if problems(&["--message", draft.trim_end()]).is_empty() {
            passed += 1;
            continue;
        }
        let refused: std::collections::HashSet<String> = problems(&["HEAD..witnesses"])
            .iter()
            .map(|problem| problem["commit"].to_string())
            .collect();
        assert_eq!(
            refused.len(),
            witnesses.len(),
            "{draft} fails a policy that can be met:\n{policy}"
        );
    }
    assert!(
        passed > POLICIES / 2,
        "only {passed} of the policies could be met"
    );
}

#[test]
fn a_required_scope_can_come_from_a_pattern_or_from_the_task() {
    let repo = Repo::with(&[("app.py", "x = 1\n", "x = 2\n")]).env("PITH_TASK_ID", "ENG-12");
    for (pattern, scope) in [("^(api|ui)$", "(api)"), (r"^[A-Z]+-\d+$", "(ENG-12)")] {
        let rules = format!("scope-empty = {{ when = 'never' }}\nscope-pattern = '{pattern}'");
        repo.write(".pith.toml", format!("[rules]\n{rules}\n"));
        let draft = repo.draft();
        assert!(draft.contains(scope), "{draft}");
    }
}
