//! What a repository's history and rules teach.

use git_pith::internal::draft::change::{Change, File, Status};
use git_pith::internal::draft::{self, Evidence, Guess, History, Record};

use crate::support::Repo;

/// Commits as author, subject and path, repeated.
fn history(times: usize, commits: &[[&str; 3]]) -> History {
    let mut history = History::default();
    for [author, subject, path] in commits
        .iter()
        .cycle()
        .take(times * commits.len())
        .map(|commit| commit.map(String::from))
    {
        history.push(&Record {
            author,
            subject,
            paths: vec![(Status::Modified, path)],
            ..Record::default()
        });
    }
    history
}

fn guess(
    history: &History,
    path: &str,
    words: Option<&str>,
    types: &[&str],
    scopes: &[&str],
) -> Guess {
    let owned = |names: &[&str]| {
        names
            .iter()
            .map(|name| (*name).to_owned())
            .collect::<Vec<_>>()
    };
    let change = Change {
        files: vec![File::new(path.to_owned(), Status::Modified)],
        is_first: false,
    };
    let (types, scopes) = (&owned(types), &owned(scopes));
    draft::guess(&Evidence {
        change: &change,
        history,
        author: "Tess",
        intent: &Default::default(),
        words,
        types,
        scopes,
        commit_type: None,
    })
}

fn prefix(history: &History, path: &str) -> String {
    let guess = guess(history, path, None, &[], &[]);
    format!("{}({})", guess.types[0].0, guess.scopes[0])
}

const TEAM: &[[&str; 3]] = &[
    ["Tess", "fix(Engine): stop a stall", "src/core/loop.rs"],
    ["Tess", "i18n(web): translate more", "web/locales/de.json"],
    ["Tess", "chore(site): edit a page", "docs/index.md"],
];

#[test]
fn a_teams_own_types_and_scopes_are_learned_and_outrank_the_rules() {
    let history = history(10, TEAM);
    assert_eq!(prefix(&history, "src/core/clock.rs"), "fix(Engine)");
    assert_eq!(prefix(&history, "web/locales/fr.json"), "i18n(web)");
    assert_eq!(prefix(&history, "docs/other.md"), "chore(site)");
    assert_eq!(history.habitual_types(), ["i18n"]);
}

#[test]
fn a_rule_holds_where_the_team_has_no_habit() {
    let history = history(40, &TEAM[..1]);
    assert!(prefix(&history, "README.md").starts_with("docs("));
    assert!(prefix(&history, "tests/loop.rs").starts_with("test("));
    assert!(prefix(&history, ".github/workflows/ci.yml").starts_with("ci("));
}

#[test]
fn bots_and_task_commits_teach_nothing() {
    let history = history(
        20,
        &[
            ["renovate[bot]", "deps(x): bump", "a.md"],
            ["Tess", "task: complete t-1", "a.md"],
        ],
    );
    assert_eq!(prefix(&history, "a.md"), "docs()");
    assert!(history.habitual_types().is_empty());
}

#[test]
fn only_allowed_types_are_ranked_and_by_what_they_mean() {
    let first = |history: &History, path, words, types: &[&str]| {
        let ranked = guess(history, path, words, types, &[]).types;
        assert_eq!(
            ranked.len(),
            types
                .iter()
                .filter(|commit_type| **commit_type != "task")
                .count()
        );
        ranked[0].0.clone()
    };
    let (none, own) = (History::default(), ["feature", "bugfix", "doc", "task"]);
    assert_eq!(first(&none, "README.md", None, &own), "doc");
    assert_eq!(
        first(&none, "src/a.rs", Some("fix the crash"), &own),
        "bugfix"
    );
    assert_eq!(
        first(&none, "tests/a.rs", None, &["feat", "fix", "chore"]),
        "chore"
    );
    assert_ne!(
        first(
            &history(10, TEAM),
            "web/locales/fr.json",
            None,
            &["feat", "chore"]
        ),
        "i18n"
    );
}

#[test]
fn only_allowed_scopes_are_ranked_and_one_is_always_there() {
    let none = History::default();
    assert_eq!(
        guess(&none, "src/API/a.rs", None, &[], &["ui", "api"]).scopes,
        ["api", "", "ui"]
    );
    assert_eq!(
        guess(&none, "src/parser.rs", None, &[], &[]).scopes[..2],
        ["", "parser"]
    );
    assert!(
        !guess(&history(10, TEAM), "src/core/loop.rs", None, &[], &["ui"])
            .scopes
            .contains(&"Engine".to_owned())
    );
}

#[test]
fn the_authors_words_choose_the_type() {
    let commit_type = |words| {
        guess(&History::default(), "src/net.rs", Some(words), &[], &[]).types[0]
            .0
            .clone()
    };
    assert_eq!(commit_type("add retry"), "feat");
    assert_eq!(commit_type("Fixed the timeout"), "fix");
    assert_eq!(commit_type("prevent a crash when the list is empty"), "fix");
    assert_eq!(commit_type("simplify the loop"), "refactor");
    assert_eq!(commit_type("speed up reading"), "perf");
}

#[test]
fn an_earlier_claim_is_an_example_and_never_a_description() {
    let guess = guess(&history(10, TEAM), "src/core/loop.rs", None, &[], &[]);
    assert_eq!(guess.similar[0], "fix(Engine): stop a stall");
    assert!(
        guess
            .descriptions
            .iter()
            .all(|description| !description.text.contains("stall"))
    );
}

#[test]
fn a_release_is_worded_as_the_team_words_them() {
    let repo = Repo::new();
    repo.sh(r#"for n in 0 1 2 3 4 5 6 7 8 9 10 11; do
        printf '{\n  "version": "1.%s.0"\n}\n' $n >package.json; git add .; git commit -qm "build(release): prepare for v1.$n.0 (#$n)"
    done; printf '{\n  "version": "2.0.0"\n}\n' >package.json; git add ."#);
    assert_eq!(repo.draft(), "build(release): prepare for v2.0.0");
}

#[test]
fn a_chore_on_the_same_files_is_worded_as_the_team_words_it() {
    let with_habit = |subject: &str| {
        let repo = Repo::new();
        repo.sh(&format!(
            r#"for n in 0 1 2 3 4 5 6 7 8 9 10 11; do
            printf 'a%s\nb%s c\n' $n $n | tee api.txt >cli.txt; git add .; git commit -qm "docs: {subject} (#$n)"
            done; printf 'x y\nz\n' | tee api.txt >cli.txt; git add ."#
        ));
        repo.draft()
    };
    assert_eq!(
        with_habit("update generated docs"),
        "docs: update generated docs"
    );
    assert!(!with_habit("update the billing chapter").contains("billing"));
}
