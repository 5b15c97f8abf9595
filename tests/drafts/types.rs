//! The type and the scope that an author's own words get.

use crate::Edit;
use crate::support::Repo;

const STORE: &str =
    "def delete(items, name):\n    found = items[name]\n    found.close()\n    return found\n";
const EDITED_STORE: &str =
    "def delete(items, name):\n    found = items.get(name)\n    found.close()\n    return found\n";
const LONGER_STORE: &str = "def delete(items, name):\n    found = items[name]\n    found.close()\n    return found\n\n\n\
    def retry(action):\n    for attempt in range(3):\n        action()\n";

const EDIT: &[Edit] = &[("src/store.py", STORE, EDITED_STORE)];
const NEW_FUNCTION: &[Edit] = &[("src/store.py", STORE, LONGER_STORE)];
const README: &[Edit] = &[("README.md", "# Store\n", "# Store\n\nIt keeps things.\n")];
const TEST: &[Edit] = &[(
    "tests/test_store.py",
    "",
    "def test_delete():\n    assert delete({}, 1)\n",
)];
const BUMP: &[Edit] = &[(
    "Cargo.toml",
    "[dependencies]\nserde = \"1.0.1\"\n",
    "[dependencies]\nserde = \"1.0.2\"\n",
)];

/// Twelve commits that take turns with these subjects and files, and then the staged edits.
fn after(commits: &[(&str, &str)], edits: &[Edit]) -> Repo {
    let repo = Repo::new();
    let numbered = commits.iter().cycle().take(12).enumerate();
    let script: Vec<String> = numbered
        .map(|(number, (subject, path))| {
            format!("echo 'x = {number}' >{path} && git add -A && git commit -qm '{subject}'")
        })
        .collect();
    repo.sh(&format!("mkdir -p src && {}", script.join(" && ")));
    repo.change(edits);
    repo
}

const FEATURES_AND_FIXES: &[(&str, &str)] = &[
    ("feat: list the items", "src/store.py"),
    ("fix: close each item", "src/store.py"),
];

fn hinted(repo: &Repo, words: &str) -> String {
    let output = repo.pith(&["suggest", "--hint", words]).quiet();
    output.stdout.trim_end().to_owned()
}

/// Each case is the author's words and the type that they must get.
#[track_caller]
fn expect_types(repo: &Repo, cases: &[(&str, &str)]) {
    let wrong: Vec<String> = cases
        .iter()
        .map(|(words, expected)| (hinted(repo, words), expected))
        .filter(|(subject, expected)| subject.split(['(', ':']).next() != Some(expected))
        .map(|(subject, expected)| format!("expected {expected}, drafted {subject:?}"))
        .collect();
    assert!(wrong.is_empty(), "\n{}", wrong.join("\n"));
}

#[test]
fn everyday_messages_get_the_expected_type_with_little_or_no_history() {
    let starts: [fn(&[Edit]) -> Repo; 2] = [Repo::with, |edits| after(FEATURES_AND_FIXES, edits)];
    for start in starts {
        expect_types(
            &start(EDIT),
            &[
                ("Fix crash when deleting", "fix"),
                ("Fixed the lookup.", "fix"),
                ("Handle missing items", "fix"),
                ("Add missing null check", "fix"),
                ("Prevent a crash on delete", "fix"),
                ("Refactored the store", "refactor"),
                ("Simplify the lookup", "refactor"),
                ("Renamed a variable", "refactor"),
                ("Speed up deleting", "perf"),
            ],
        );
        expect_types(
            &start(NEW_FUNCTION),
            &[
                ("Added retries.", "feat"),
                ("Implement retrying", "feat"),
                ("Support retries for actions", "feat"),
                ("Fixes lost actions", "fix"),
                ("Extract retry helper", "refactor"),
            ],
        );
        expect_types(
            &start(README),
            &[
                ("Update README", "docs"),
                ("Fix typo", "docs"),
                ("Add an introduction", "docs"),
            ],
        );
        expect_types(&start(TEST), &[("Add tests for delete", "test")]);
        expect_types(
            &start(BUMP),
            &[("Bump serde", "chore"), ("Updated dependencies", "chore")],
        );
    }
}

#[test]
fn in_a_young_repository_an_addition_is_a_feature_however_small() {
    expect_types(
        &Repo::with(EDIT),
        &[
            ("Allow deleting unknown items", "feat"),
            ("Added a default.", "feat"),
        ],
    );
}

#[test]
fn words_that_decide_outrank_the_history() {
    let only_features = &[
        ("feat: fix up the store", "src/store.py"),
        ("feat: document more", "README.md"),
    ];
    expect_types(
        &after(only_features, EDIT),
        &[
            ("fix the lookup", "fix"),
            ("Fixing the lookup", "fix"),
            ("rename a variable", "refactor"),
            ("Bumped the limit", "chore"),
            ("Revert the quicker lookup", "revert"),
        ],
    );
    expect_types(
        &after(only_features, README),
        &[("Documented the store", "docs")],
    );
}

#[test]
fn a_word_that_only_looks_like_a_verb_decides_nothing() {
    expect_types(
        &after(&FEATURES_AND_FIXES[1..], EDIT),
        &[
            ("Document upload fails for missing items", "fix"),
            ("Test runner crashes on missing items", "fix"),
            ("rename_item no longer crashes", "fix"),
        ],
    );
}

#[test]
fn a_fixed_blemish_is_never_a_feature() {
    let subject = hinted(&after(&FEATURES_AND_FIXES[..1], EDIT), "Fix lint warnings");
    assert!(!subject.starts_with("feat"), "{subject}");
}

#[test]
fn a_bump_gets_the_teams_own_name_for_it() {
    for prefix in ["build", "chore(deps)", "fix(deps)"] {
        let bump = format!("{prefix}: update a crate");
        let repo = after(&[FEATURES_AND_FIXES[0], (&bump, "Cargo.toml")], BUMP);
        assert_eq!(hinted(&repo, "Bump serde"), format!("{prefix}: bump serde"));
    }
}

#[test]
fn the_teams_own_words_are_learned() {
    let commits = &[
        ("perf: trim the hot path", "src/store.py"),
        FEATURES_AND_FIXES[1],
    ];
    expect_types(
        &after(commits, EDIT),
        &[
            ("trim the lookup path", "perf"),
            ("close a missing item", "fix"),
        ],
    );
}

#[test]
fn a_change_that_only_rearranges_is_neither_a_feature_nor_a_fix() {
    let renamed_function = STORE.replace("delete", "discard");
    let (other, both) = (
        "def keep():\n    pass\n",
        format!("def keep():\n    pass\n{STORE}"),
    );
    let cases: [(&[Edit], &str); 5] = [
        (
            &[("src/store.py", STORE, ""), ("src/shelf.py", "", STORE)],
            "refactor",
        ),
        (
            &[("src/store.py", STORE, ""), ("lib/store.py", "", STORE)],
            "refactor",
        ),
        (&[("src/store.py", STORE, &renamed_function)], "refactor"),
        (
            &[
                ("src/store.py", &both, other),
                ("src/items.py", "x = 1\n", &format!("x = 1\n{STORE}")),
            ],
            "refactor",
        ),
        (
            &[("app.yml", "port: 1\n", ""), ("app.yaml", "", "port: 1\n")],
            "chore",
        ),
    ];
    for (edits, expected) in cases {
        let draft = after(FEATURES_AND_FIXES, edits).draft();
        assert!(draft.starts_with(expected), "{draft}");
    }
}

#[test]
fn a_long_hint_keeps_the_scope_as_long_as_the_check_allows() {
    let repo = after(&[("fix(store): close each item", "src/store.py")], EDIT);
    let long = "return nothing when the item that is to be deleted has gone already";
    assert_eq!(hinted(&repo, long), format!("fix(store): {long}"));
    let longer = format!("{long}, and say so in the logfile");
    assert_eq!(hinted(&repo, &longer), format!("fix: {longer}"));
}

#[test]
fn a_hint_loses_a_verb_that_only_repeats_its_type() {
    let repo = Repo::with(EDIT);
    assert_eq!(
        hinted(&repo, "Fix crash when deleting"),
        "fix: crash when deleting"
    );
    assert_eq!(hinted(&repo, "Fix the crash"), "fix: fix the crash");
    let retyped = repo
        .pith(&["suggest", "--type", "perf", "--hint", "Fix slow deleting"])
        .quiet();
    assert_eq!(retyped.stdout, "perf: fix slow deleting\n");
}
