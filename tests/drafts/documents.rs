//! Descriptions of changes to documents and settings.

use crate::support::Repo;
use crate::{expect_rated, expect_replacing};

const README: &str = "# App\n\n## Install\n\nRun the instaler, then read [the guide](https://example.com/a).\n\n\
    ```sh\n# build it\nmake\n```\n\n## Usage\n\nStart it.\n";
const WORKFLOW: &str =
    "jobs:\n  test:\n    steps:\n      - name: Run tests\n        run: make test\n";
const CHANGELOG: &str = "# Changelog\n\n## Unreleased\n\n### Added\n\n- Colour\n";

#[test]
#[rustfmt::skip]
fn a_document_is_described_by_its_headings() {
    expect_replacing(&[
        ["README.md", README, "Start it.\n", "Start it.\n\n## Known Limits\n\nFew.\n", "docs: add known limits section to README"],
        ["README.md", README, "\n## Usage\n\nStart it.\n", "", "docs: remove usage section from README"],
        ["README.md", README, "instaler", "installer", "docs: fix typo in README"],
        ["README.md", README, "example.com/a", "example.com/b", "docs: update the guide link in README"],
        ["README.md", README, "make\n", "make\n# check it\nmake check\n", "docs: update install section in README (weak)"],
        ["README.md", README, "Start it.\n", "Start it.\n\nWindows is not supported yet.\n", "docs: update usage section in README (weak)"],
        ["README.md", README, "Start it.\n", "Start it.\n- `--quiet`: say less\n", "docs: add --quiet to usage section"],
        ["CHANGELOG.md", CHANGELOG, "- Colour\n", "- Colour\n- Dark mode\n", "docs: add changelog entry \"Dark mode\""],
    ]);
}

#[test]
#[rustfmt::skip]
fn settings_are_described_by_their_keys() {
    expect_replacing(&[
        ["config.yml", "server:\n  timeout: 30\n", "30", "10", "chore(config): set timeout to 10 in config.yml"],
        ["config.yml", "cache:\n  enabled: false\n", "false", "true", "chore(config): set cache.enabled to true in config.yml"],
        ["app.toml", "[log]\nformat = \"text\"\n", "text", "json", "chore(config): set format to json in app.toml"],
        [".gitignore", "target\n", "target\n", "target\n/dist/\n", "chore(config): ignore dist"],
        ["Makefile", "all:\n\tcc a.c\n", "a.c\n", "a.c\n\nclean:\n\trm a.out\n", ": add clean target to Makefile"],
        [".github/workflows/ci.yml", WORKFLOW, "jobs:\n", "jobs:\n  lint:\n    steps: []\n", "ci: add lint job to ci workflow"],
        [".github/workflows/ci.yml", WORKFLOW, "make test\n", "make test\n      - name: Upload coverage\n        run: up\n", "ci: add \"upload coverage\" step to ci workflow"],
    ]);
}

#[test]
fn a_changelog_entry_beside_code_describes_it() {
    let source = (
        "app.py",
        "def main():\n    run(1)\n",
        "def main():\n    run(1)\n    run(2)\n",
    );
    let with = |entry: &str| format!("{CHANGELOG}{entry}");
    expect_rated(&[
        (
            &[
                source,
                (
                    "CHANGELOG.md",
                    CHANGELOG,
                    &with("- Dark mode for the editor (#12)\n"),
                ),
            ],
            "feat: add dark mode for the editor",
        ),
        (
            &[
                source,
                (
                    "CHANGELOG.md",
                    CHANGELOG,
                    &with("\n### Fixed\n\n- Prevented a crash on exit.\n"),
                ),
            ],
            "fix: prevent a crash on exit",
        ),
    ]);
}

#[test]
fn an_entry_with_no_verb_takes_that_of_its_section() {
    let notes = format!("{CHANGELOG}\n### Fixed\n\n- Crash when the list is empty\n");
    let repo = Repo::with(&[
        ("app.py", "x = 1\n", "x = 2\n"),
        ("CHANGELOG.md", CHANGELOG, &notes),
    ]);
    for (commit_type, subject) in [
        ("fix", "fix: crash when the list is empty\n"),
        ("perf", "perf: fix crash when the list is empty\n"),
    ] {
        assert_eq!(
            repo.pith(&["suggest", "--type", commit_type]).ok().stdout,
            subject
        );
    }
}

#[test]
fn an_entry_loses_its_markup() {
    let source = ("app.py", "x = 1\n", "x = 2\n");
    for (path, entry) in [
        (
            "CHANGES.md",
            "- Close {func}`get_pager` on exit. {pr}`12`\n",
        ),
        (
            "CHANGES.rst",
            "-   Close :func:`~get_pager` on exit. :issue:`12`\n",
        ),
        ("CHANGES.rst", "-   Close ``get_pager`` on\n    exit.\n"),
        (
            "CHANGES.md",
            "- **io:** Closed [`get_pager`](api.md) on exit ([#12](pull/12))\n",
        ),
    ] {
        let notes = format!("Unreleased\n\n{entry}");
        expect_rated(&[(
            &[source, (path, "Unreleased\n\n", &notes)],
            ": close get_pager on exit",
        )]);
    }
}

#[test]
fn an_entry_loses_the_issue_number_before_it_and_keeps_a_number_of_its_own() {
    let source = ("app.py", "x = 1\n", "x = 2\n");
    for (entry, description) in [
        (
            "683 Return the gateway address",
            ": return the gateway address",
        ),
        (
            "#683 Return the gateway address",
            ": return the gateway address",
        ),
        (
            "[683] - Return the gateway address",
            ": return the gateway address",
        ),
        (
            "NET-683 Return the gateway address",
            ": return the gateway address",
        ),
        (
            "404 pages are no longer cached",
            ": 404 pages are no longer cached",
        ),
    ] {
        let notes = format!("Unreleased\n\n- {entry}\n");
        expect_rated(&[(
            &[source, ("CHANGES.md", "Unreleased\n\n", &notes)],
            description,
        )]);
    }
}
