//! The fixed rules that a young repository gets.

use crate::support::Repo;
use crate::{expect, expect_replacing};

const CODE: &str =
    "def work(a, b):\n    if a:\n        run(a, 'x y')\n        stop()\n    return b\n";
const MORE: &str = "def work(a, b):\n    return b\n\n\ndef log_in(user):\n    return user\n";
const LESS: &str = "def work(a, b):\n    return b\n";

#[test]
fn one_kind_of_file_gives_the_type() {
    expect(&[
        (
            &[("tests/test_app.py", "", "x = 1\n")],
            "test: add app tests",
        ),
        (
            &[("docs/guide.md", "", "# Getting Started\n")],
            "docs: add getting started page",
        ),
        (&[("README.md", "", "# App\n")], "docs: add README"),
        (
            &[(".github/workflows/release.yml", "", "on: push\n")],
            "ci: add release workflow",
        ),
        (&[(".prettierrc", "", "{}\n")], "style: add .prettierrc"),
        (
            &[
                ("docs/a.md", "a\n", "b c\nd\n"),
                ("docs/b.md", "a\n", "e\nf g\n"),
            ],
            "docs: update a and b docs",
        ),
    ]);
}

#[test]
fn formatting_is_told_from_changes_that_only_look_like_it() {
    expect_replacing(&[
        ["app.py", CODE, "a, b", "a,b", "style: format app"],
        ["app.py", CODE, "    ", "  ", "style: format app"],
        ["app.py", CODE, "\n", "\r\n", "style: format app"],
        [
            "app.py",
            CODE,
            "run(a, 'x y')",
            "run(\n            a,\n            \"x y\",\n        )",
            "style: format app",
        ],
    ]);
    for (old, new) in [
        ("x y", "xy"),
        ("        stop", "    stop"),
        ("a, b", "b, a"),
    ] {
        let draft = Repo::with(&[("app.py", CODE, &CODE.replace(old, new))]).draft();
        assert!(!draft.contains("format"), "{draft}");
    }
}

#[test]
fn renames_and_moves_name_both_ends() {
    expect(&[
        (
            &[("src/util.py", CODE, ""), ("src/helpers.py", "", CODE)],
            "refactor: rename util.py to helpers.py",
        ),
        (
            &[("util.py", CODE, ""), ("src/core/util.py", "", CODE)],
            "refactor: move util.py to src/core",
        ),
        (
            &[
                ("old/a.py", CODE, ""),
                ("old/b.py", MORE, ""),
                ("new/a.py", "", CODE),
                ("new/b.py", "", MORE),
            ],
            "refactor(new): move a.py and b.py to new",
        ),
    ]);
}

#[test]
fn the_scope_is_the_folder_that_holds_enough_of_the_files() {
    let scope = |paths: &[&str]| {
        let edits: Vec<_> = paths.iter().map(|path| (*path, LESS, MORE)).collect();
        Repo::with(&edits)
            .pith(&["suggest", "--format", "json"])
            .json()["scope"]
            .as_str()
            .unwrap_or("")
            .to_owned()
    };
    assert_eq!(scope(&["src/auth/a.py", "src/auth/b.py"]), "auth");
    assert_eq!(scope(&["src/auth/a.py"]), "");
    assert_eq!(scope(&["src/a.py", "src/b.py"]), "");
    assert_eq!(scope(&["src/auth/a.py", "src/auth/b.py", "c.py"]), "");
    assert_eq!(scope(&["ui/a.py", "ui/b.py", "ui/c.py", "d.py"]), "ui");
    assert_eq!(
        scope(&[
            "db/a.py", "db/b.py", "db/c.py", "api/a.py", "api/b.py", "api/c.py"
        ]),
        "api"
    );
    assert_eq!(
        scope(&[
            "src/main/java/com/acme/billing/a.py",
            "src/main/java/com/acme/billing/b.py"
        ]),
        "billing"
    );
    assert_eq!(
        scope(&[
            "a_folder_with_a_very_long_name/a.py",
            "a_folder_with_a_very_long_name/b.py"
        ]),
        ""
    );
}

#[test]
fn a_feature_branch_that_does_not_give_the_description_names_the_scope() {
    for (branch, draft) in [
        ("feature/dark-mode", "feat(dark-mode): add log_in"),
        ("feat/PROJ-12-dark-mode", "feat(dark-mode): add log_in"),
        (
            "feature/dark-mode-for-every-screen",
            "feat(dark-mode): add log_in",
        ),
        ("feature/ma-1234-thing", "feat(thing): add log_in"),
        ("feature/PROJ-12", "feat: add log_in"),
        ("release/next", "feat: add log_in"),
    ] {
        let repo = Repo::with(&[("app.py", LESS, MORE)]);
        repo.git(&["checkout", "-qb", branch]).ok();
        repo.sh("echo >notes; git add notes; git commit -qm 'chore: start' notes");
        assert_eq!(repo.draft(), draft);
    }
}

#[test]
fn a_first_commit_is_drafted() {
    let repo = Repo::new();
    repo.stage("app.py", LESS);
    assert_eq!(repo.draft(), "feat: add work function");
    ["a.py", "b.py", "README.md"]
        .iter()
        .for_each(|path| repo.stage(path, "x = 1\n"));
    assert_eq!(repo.draft(), "feat: add initial project files");
}

#[test]
fn a_mode_change_is_named() {
    let repo = Repo::with(&[("run.sh", "true\n", "true\n")]);
    repo.git(&["update-index", "--chmod=+x", "run.sh"]).ok();
    assert_eq!(repo.draft(), "chore: make run.sh executable");
}
