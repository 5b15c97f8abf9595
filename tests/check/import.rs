use serde_json::json;

use crate::broken_by;
use crate::support::{BINARY, Repo, Run};

fn import(config: &str) -> Run {
    Repo::folder().run(BINARY, &["import", "--stdout", "-"], config)
}

fn rules_of(run: &Run) -> Vec<&str> {
    run.stdout.lines().skip(2).collect()
}

#[test]
fn json_yaml_and_package_json_give_the_same_policy() {
    let config = json!({"extends": ["@commitlint/config-conventional"], "rules": {"scope-enum": [2, "always", ["api"]], "subject-case": [0]}});
    let yaml = "\u{feff}# team\r\nextends: '@commitlint/config-conventional'\r\nrules:\r\n  scope-enum:\r\n    - 2\r\n    - always\r\n    - [api]\r\n  subject-case: [0]\r\n";
    let tabbed = serde_json::to_string_pretty(&config)
        .unwrap()
        .replace("  ", "\t");
    for (name, content) in [
        (".commitlintrc", tabbed),
        (".commitlintrc.yml", yaml.into()),
        ("package.json", json!({"commitlint": config}).to_string()),
    ] {
        let repo = Repo::new();
        repo.write(name, content);
        repo.pith(&["import", name]).ok().says("Wrote .pith.toml");
        assert!(
            repo.read(".pith.toml")
                .ends_with("[rules]\nscope-enum = [\"api\"]\nsubject-case = \"off\"\n")
        );
        assert_eq!(broken_by(&repo, "fix(ui): Retry"), ["scope-enum"]);
    }
}

#[test]
fn a_config_that_extends_nothing_has_only_its_own_rules() {
    let repo = Repo::new();
    repo.run(
        BINARY,
        &["import", "-"],
        r#"{"rules": {"header-max-length": [1, "always", 10]}}"#,
    )
    .ok();
    assert_eq!(broken_by(&repo, "Anything goes."), ["header-max-length"]);
    repo.pith(&["check", "--message", "Anything goes."]).ok();
}

#[test]
fn every_form_of_setting_survives_the_trip() {
    let rules = json!({
        "type-enum": [2, "never", ["wip"]],
        "subject-case": [2, "never", ["lowercase"]],
        "scope-enum": [1, "always", {"scopes": ["a"], "delimiters": ["|"], "scopesByType": {"docs": ["faq"]}}],
        "scope-case": [2, "always", {"cases": ["kebab-case"], "delimiters": ["|"]}],
        "footer-leading-blank": [2, "always"],
        "trailer-exists": [2, "always", "Refs:"],
    });
    let repo = Repo::new();
    repo.run(
        BINARY,
        &["import", "-"],
        json!({"extends": "@commitlint/config-conventional", "rules": rules}).to_string(),
    )
    .ok();
    assert_eq!(broken_by(&repo, "docs(faq): Retry\n\nRefs: 1"), [""; 0]);
    assert_eq!(
        broken_by(&repo, "wip(a|B): retry"),
        [
            "type-enum",
            "scope-case",
            "scope-enum",
            "subject-case",
            "trailer-exists"
        ]
    );
}

#[test]
fn what_cannot_be_carried_over_is_listed() {
    let printed = json!({
        "extends": ["@commitlint/config-conventional", "@company/shared"],
        "formatter": "@commitlint/format",
        "parserPreset": {"name": "./my-parser", "parserOpts": {"headerPattern": {}}},
        "ignores": [null],
        "plugins": {"jira": {"rules": {}}},
        "rules": {"body-max-line-length": [2, "always", null], "scope-enum": null, "type-enum": [2, "always", null], "jira-id": [2, "always"]},
    });
    let run = import(&printed.to_string()).ok();
    assert!(rules_of(&run).contains(&"body-max-line-length = \"off\""));
    let lost: Vec<&str> = run
        .stderr
        .lines()
        .filter(|line| line.starts_with("Not carried over"))
        .collect();
    assert_eq!(lost.len(), 6, "{lost:?}");
    for (line, what) in lost.iter().zip([
        "`jira`",
        "parserPreset",
        "`ignores`",
        "`scope-enum`",
        "`type-enum`",
        "`jira-id`",
    ]) {
        assert!(line.contains(what), "{line}");
    }
    import("extends: ['@company/shared']")
        .ok()
        .says("Not carried over: the shared config `@company/shared`");
    let unlimited =
        import("extends: '@commitlint/config-conventional'\nrules:\n  body-max-line-length: [2, always, .inf]").ok();
    assert_eq!(rules_of(&unlimited), ["body-max-line-length = \"off\""]);
}

#[test]
fn it_never_overwrites_unasked_and_runs_no_javascript() {
    let repo = Repo::new();
    repo.write(".pith.toml", "# mine\n");
    repo.write("c.json", r#"{"rules": {}}"#);
    repo.pith(&["import", "c.json"]).exits(2).says("--force");
    repo.pith(&["import", "commitlint.config.js"])
        .exits(2)
        .says("--print-config json");
    assert_eq!(repo.read(".pith.toml"), "# mine\n");
    repo.pith(&["import", "c.json", "--force"]).ok();
    for bad in [
        "",
        "{",
        "[1]",
        r#"{"name": "a package"}"#,
        "module.exports = {}",
        r#"{"rules": 1}"#,
    ] {
        import(bad).exits(2).says("cannot import standard input");
    }
}

#[test]
fn issue_prefixes_are_carried_over() {
    let repo = Repo::new();
    let config = json!({"parserPreset": {"parserOpts": {"issuePrefixes": ["PROJ-"]}}, "rules": {"references-empty": [2, "never"]}});
    assert!(
        !repo
            .run(BINARY, &["import", "-"], config.to_string())
            .ok()
            .stderr
            .contains("Not carried")
    );
    assert_eq!(broken_by(&repo, "fix: a (PROJ-1)"), [""; 0]);
    assert_eq!(
        broken_by(&repo, "fix: a #1 SUBPROJ-1"),
        ["references-empty"]
    );
}

/// A repository that has imported this config.
fn imported(repo: Repo, config: serde_json::Value) -> (Repo, Run) {
    let run = repo.run(BINARY, &["import", "-"], config.to_string()).ok();
    (repo, run)
}

#[test]
fn angulars_rules_are_known() {
    let config = json!({"extends": ["@commitlint/config-angular"], "rules": {"scope-enum": [2, "always", ["api"]]}});
    let (repo, run) = imported(Repo::new(), config);
    assert!(!run.stderr.contains("Not carried"));
    assert_eq!(broken_by(&repo, "fix(api): a"), [""; 0]);
    assert_eq!(
        broken_by(&repo, "anything"),
        ["type-empty", "subject-empty"]
    );
    assert_eq!(
        broken_by(&repo, "chore!: a"),
        ["type-enum", "subject-exclamation-mark"]
    );
    assert_eq!(
        broken_by(&repo, &format!("fix: {}", "a".repeat(68))),
        ["header-max-length"]
    );
}

#[test]
fn what_cannot_be_read_leaves_the_default_rules_on() {
    let own_header = json!({"name": "conventional-changelog-conventionalcommits", "parserOpts": {"headerPattern": {}}});
    for (config, loss) in [
        (
            json!({"extends": ["@company/shared"], "rules": {}}),
            "`@company/shared`",
        ),
        (
            json!({"plugins": ["jira"], "rules": {"jira-id": [2, "always"]}}),
            "`jira-id`",
        ),
        (
            json!({"formatter": "f", "plugins": {}, "parserPreset": own_header, "rules": {"type-empty": [0]}}),
            "`headerPattern`",
        ),
        (
            json!({"rules": {"type-enum": [2, "always", ["fix", "feat✨"]]}}),
            "`feat✨`",
        ),
        (
            json!({"rules": {"subject-empty": [2, "never"]}}),
            "1024 bytes",
        ),
    ] {
        let (repo, run) = imported(Repo::new(), config);
        run.says(loss);
        repo.pith(&["check", "--message", "anything"]).exits(1);
        repo.pith(&["check", "--message", "fix: a"]).ok();
    }
}

#[test]
fn the_presets_own_printed_patterns_are_no_loss() {
    let options = json!({"headerPattern": {}, "breakingHeaderPattern": {}, "headerCorrespondence": ["type", "scope", "subject"]});
    let preset =
        json!({"name": "conventional-changelog-conventionalcommits", "parserOpts": options});
    let config =
        json!({"formatter": "f", "plugins": {}, "prompt": {}, "parserPreset": preset, "rules": {}});
    assert!(
        !import(&config.to_string())
            .ok()
            .stderr
            .contains("Not carried")
    );
}

#[test]
fn workspace_scopes_follow_the_folders() {
    for (tool, file, content) in [
        ("lerna", "lerna.json", r#"{"packages": ["packages/*"]}"#),
        (
            "pnpm",
            "pnpm-workspace.yaml",
            "packages:\r\n  - 'packages/**'\r\n",
        ),
        ("nx", "nx.json", "{}"),
    ] {
        let extends = [format!("@commitlint/config-{tool}-scopes")];
        let frozen = json!({"scope-enum": [2, "always", ["api", "server"]]});
        for config in [
            json!({"extends": extends}),
            json!({"extends": extends, "formatter": "f", "plugins": {}, "rules": frozen}),
        ] {
            let repo = Repo::new();
            repo.write(file, content);
            repo.write("packages/api/package.json", r#"{"name": "@team/server"}"#);
            let (repo, _) = imported(repo, config);
            repo.write("packages/later/a", "");
            assert_eq!(broken_by(&repo, "fix(server,later): a"), [""; 0], "{tool}");
            assert_eq!(broken_by(&repo, "fix(other): a"), ["scope-enum"], "{tool}");
        }
    }
}

#[test]
fn a_header_pattern_with_a_ticket_becomes_a_format() {
    let options = json!({
        "headerPattern": r"^\[(ENG-\d+)\] (\w+)(?:\((.*)\))?: (.*)$",
        "headerCorrespondence": ["ticket", "type", "scope", "subject"],
    });
    let config = json!({"parserPreset": {"parserOpts": options}, "rules": {}});
    let (repo, run) = imported(Repo::new(), config);
    run.says("Not carried over: the exact `headerPattern`");
    assert_eq!(broken_by(&repo, "[ENG-1] fix: a"), [""; 0]);
    assert_eq!(broken_by(&repo, "[ENG-1] bugfix: a"), ["type-enum"]);
}

#[test]
fn a_printed_pattern_that_may_be_angulars_is_mentioned() {
    let config = json!({
        "extends": ["@commitlint/config-angular"], "formatter": "f", "plugins": {}, "rules": {},
        "parserPreset": {"parserOpts": {"headerPattern": {}}},
    });
    import(&config.to_string())
        .ok()
        .says("a `headerPattern` of your own, if you have one");
}
