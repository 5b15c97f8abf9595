//! The keys of `.pith.toml`, the git config and the variables that `acd79da` reads, but for a provider's.

use crate::support::Repo;

fn with_policy(policy: &str) -> Repo {
    let repo = Repo::hooked();
    repo.write(".pith.toml", policy);
    repo
}

#[test]
fn the_policy_decides_the_footer() {
    struct Case {
        policy: &'static str,
        branch: &'static str,
        trailers: &'static str,
    }
    let cases = [
        Case {
            policy: "[footer]\nwhen = 'always'",
            branch: "main",
            trailers: "TASK-ID: untracked\ndevs-state-snapshot: {}",
        },
        Case {
            policy: "[footer]\nwhen = 'always'\nsnapshot = 'state'",
            branch: "retry",
            trailers: "TASK-ID: retry",
        },
        Case {
            policy: "[footer]\nwhen = 'task'\nsnapshot = 'always'",
            branch: "retry",
            trailers: "",
        },
        Case {
            policy: "[footer]\nwhen = 'never'",
            branch: "ENG-204",
            trailers: "",
        },
        Case {
            policy: "[footer]\ntask-key = 'Refs'\nsnapshot = 'never'",
            branch: "ENG-204",
            trailers: "Refs: ENG-204",
        },
        Case {
            policy: "[task]\nkeys = ['ENG']",
            branch: "ann/eng-123-retry",
            trailers: "TASK-ID: ENG-123\ndevs-state-snapshot: {}",
        },
        Case {
            policy: "[task]\nissue-numbers = true",
            branch: "123-fix-login",
            trailers: "TASK-ID: #123\ndevs-state-snapshot: {}",
        },
    ];
    for case in cases {
        let repo = with_policy(case.policy);
        repo.git(&["switch", "-C", case.branch]).ok();
        repo.commit("fix: a").ok();
        assert_eq!(repo.trailers(), case.trailers, "{}", case.policy);
    }
}

#[test]
fn a_format_puts_text_around_the_header() {
    for (format, subject) in [
        ("[{task}] {header}", "[ENG-204] fix: retry"),
        ("{task}: {header}", "ENG-204: fix: retry"),
        ("{header} ({task})", "fix: retry (ENG-204)"),
        ("{emoji} {header}", "🐛 fix: retry"),
    ] {
        let repo = with_policy(&format!("[subject]\nformat = '{format}'"));
        repo.env("PITH_TASK_ID", "ENG-204")
            .commit("fix: retry")
            .ok();
        assert_eq!(repo.subject(), subject);
        repo.pith(&["check", "HEAD"]).ok();
    }
}

#[test]
fn since_passes_older_commits_over() {
    let repo = Repo::new();
    repo.env("GIT_AUTHOR_DATE", "2020-01-01T12:00:00Z")
        .commit("Bad")
        .ok();
    for (day, code) in [("2020-01-02", 0), ("2020-01-01", 1)] {
        repo.write(".pith.toml", format!("[check]\nsince = {day}"));
        repo.pith(&["check", "--all"]).exits(code);
    }
}

#[test]
fn scopes_come_from_folders_and_a_pattern_is_a_rule() {
    let repo = with_policy(
        "[rules]\nscope-enum = { folders = ['packages/*'], value = ['deps'] }\n\
         header-pattern = { when = 'never', value = '(?i)\\bwip\\b' }",
    );
    repo.write("packages/api/index.js", "");
    for (message, code) in [
        ("fix(api): a", 0),
        ("fix(deps): a", 0),
        ("fix(ui): a", 1),
        ("fix(api): still WIP", 1),
    ] {
        repo.pith(&["check", "--message", message]).exits(code);
    }
}

#[test]
fn every_rule_keeps_its_name() {
    let listing = Repo::folder().pith(&["schema"]).ok().json();
    for rule in include_str!("rules.txt").lines() {
        let entry = &listing["properties"]["rules"]["properties"][rule];
        assert!(entry.is_object(), "{rule}");
    }
}

#[test]
fn a_policy_with_a_mistake_cannot_run() {
    for policy in ["[subject]\nunknown = 1", "provider = 'claude'", "[rules"] {
        with_policy(policy)
            .pith(&["check", "--message", "fix: a"])
            .exits(2);
    }
}

#[test]
fn a_persons_footer_setting_gives_way_to_the_teams() {
    let repo = Repo::hooked();
    repo.config("pith.footer", "always");
    repo.commit("fix: a").ok();
    assert!(repo.trailers().starts_with("TASK-ID: untracked\n"));
    repo.write(".pith.toml", "[footer]\nwhen = 'task'");
    repo.commit("fix: b").ok();
    assert_eq!(repo.trailers(), "");
}

#[test]
fn autofix_applies_the_correction() {
    let repo = Repo::hooked();
    repo.commit("fix: a stop.").exits(1);
    repo.config("pith.autofix", "true");
    repo.commit("fix: a stop.").ok();
    assert_eq!(repo.subject(), "fix: a stop");
}

#[test]
fn the_draft_fills_the_first_line_or_is_a_comment_or_is_off() {
    let draft = "fix(net): survive a flaky network";
    for (mode, first_line, is_shown) in [
        ("fill", draft, true),
        ("comment", "", true),
        ("off", "", false),
    ] {
        let repo = Repo::hooked().env("PITH_HINT", draft);
        repo.config("pith.draft", mode);
        repo.stage_code();
        repo.git_typing(&["commit"], "fix: mine").ok();
        assert_eq!(repo.seen().lines().next(), Some(first_line), "{mode}");
        assert_eq!(repo.seen().contains(draft), is_shown, "{mode}");
    }
}

#[test]
fn a_variable_skips_the_hooks_and_an_empty_one_is_unset() {
    let repo = Repo::hooked().env("PITH_TASK_ID", "T-1");
    repo.env("PITH_SKIP", "1").commit("Bad").ok();
    assert_eq!(repo.message(), "Bad\n");
    let unset = repo.env("PITH_SKIP", "").env("PITH_TASK_ID", "");
    unset.commit("Bad").exits(1);
    unset.env("PITH_STATE", "").commit("fix: a").ok();
    assert_eq!(repo.message(), "fix: a\n");
}

#[test]
fn no_color_gives_plain_text() {
    let repo = Repo::hooked().env("PITH_TASK_ID", "T-1");
    repo.commit("fix: a").ok();
    let forced = repo.env("CLICOLOR_FORCE", "1");
    let table = forced.env("NO_COLOR", "1").pith(&["log"]).ok().stdout;
    assert!(table.contains("T-1") && !table.contains('\u{1b}'));
}

#[test]
#[cfg(unix)]
fn the_install_script_takes_a_folder_a_binary_and_a_task() {
    use crate::support::{BINARY, ROOT};

    let repo = Repo::new();
    let script = format!("{ROOT}/install.sh");
    let args = [&script, "--binary", BINARY, "--task", "T-1", "."];
    repo.env("PITH_BIN_DIR", repo.home().join("tools"))
        .run("sh", &args, "")
        .ok();
    assert!(repo.exists("../tools/git-pith"));
    assert_eq!(repo.git(&["config", "pith.footer"]).stdout, "always\n");
    repo.commit("fix: a").ok();
    assert_eq!(repo.trailers(), "TASK-ID: T-1\ndevs-state-snapshot: {}");
}
