//! Replays real changes through all three APIs of a server of your own. `docs/providers.md` says how to run it.

use crate::mock::Api;
use crate::support::{ROOT, Repo};

const CHANGES: &str = "-20";

#[test]
#[ignore = "needs a model server at PITH_TEST_BASE_URL"]
fn real_changes_get_valid_subjects() {
    let setting = |name: &str| std::env::var(format!("PITH_TEST_{name}")).unwrap_or_default();
    let (base, source) = (setting("BASE_URL"), setting("REPO"));
    assert!(
        !base.is_empty(),
        "set PITH_TEST_BASE_URL, as in http://127.0.0.1:8080"
    );
    let repo = Repo::folder()
        .env("ANTHROPIC_API_KEY", setting("KEY"))
        .env("OPENAI_API_KEY", setting("KEY"));
    repo.git(&[
        "clone",
        "--quiet",
        "--shared",
        if source.is_empty() { ROOT } else { &source },
        ".",
    ])
    .ok();
    repo.pith(&["install"]).ok();
    for (key, value) in [
        ("model", setting("MODEL").as_str()),
        ("timeout", "300"),
        ("maxOutputTokens", "64"),
    ] {
        repo.config(&format!("pith.{key}"), value);
    }
    let listing = repo
        .git(&[
            "rev-list",
            CHANGES,
            "--min-parents=1",
            "--max-parents=1",
            "HEAD",
            "--",
            ".",
        ])
        .ok()
        .stdout;
    let mut answered = [0; 3];
    for commit in listing.lines() {
        for (api, answered) in Api::ALL.into_iter().zip(&mut answered) {
            repo.sh(&format!(
                "git checkout --quiet --detach {commit} && git reset --quiet --soft HEAD^"
            ));
            let warning = api
                .at(base.trim_end_matches('/').trim_end_matches("/v1"), &repo)
                .commit_draft()
                .ok()
                .stderr;
            repo.pith(&["check", "--strict", "HEAD"]).ok();
            assert!(warning.lines().count() <= 1, "{warning}");
            *answered += usize::from(warning.is_empty());
            println!(
                "{commit:.8} {api:?}: {}  {}",
                repo.subject(),
                warning.trim_end()
            );
        }
    }
    for (api, answered) in Api::ALL.into_iter().zip(answered) {
        println!(
            "{api:?}: {answered} from the model, {} fell back",
            listing.lines().count() - answered
        );
    }
    assert!(
        !answered.contains(&0),
        "an API gave no valid subject at all"
    );
}
