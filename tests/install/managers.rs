//! The set-ups of `docs/hook-managers.md`, run by the real programs. Each needs its own on `PATH`:
//! `cargo test --test install -- --ignored`.

use crate::support::{ROOT, Repo};

/// The page's block that starts with this file's name as a comment.
fn documented(file: &str) -> String {
    let page = std::fs::read_to_string(format!("{ROOT}/docs/hook-managers.md")).unwrap();
    page.split(&format!("# {file}\n"))
        .nth(1)
        .unwrap()
        .split("```")
        .next()
        .unwrap()
        .to_owned()
}

fn assert_does_the_job(repo: &Repo) {
    let repo = repo.env("PITH_TASK_ID", "t-1");
    repo.sh("git add .; git commit -qm 'chore: set up the hooks'");
    repo.stage_code();
    repo.git_editing(&["commit", "-q"], ":").ok();
    assert!(
        repo.subject().contains("retry") && !repo.message().contains("pith"),
        "{}",
        repo.message()
    );
    assert_eq!(repo.trailers(), "TASK-ID: t-1\ndevs-state-snapshot: {}");
    let message = repo.message();
    repo.stage_anything();
    repo.git(&["commit", "-q", "--amend", "--no-edit"]).ok();
    assert_eq!(repo.message(), message);
    repo.commit("Fix:it\n\nmy text").exits(1).says("fix: it");
    repo.git_typing(&["commit", "-q"], "fix: it").ok();
    assert!(repo.message().starts_with("fix: it\n\nmy text\n"));
    // A commit that changes no file is still checked.
    repo.git(&["commit", "--allow-empty", "-m", "oops"])
        .exits(1);
    repo.pith(&["doctor"]).ok();
}

#[test]
#[ignore = "needs husky"]
fn husky() {
    let repo = Repo::new();
    repo.sh("husky; git pith install; husky");
    assert_does_the_job(&repo);
}

#[test]
#[ignore = "needs lefthook"]
fn lefthook() {
    let repo = Repo::new();
    repo.write("lefthook.yml", documented("lefthook.yml"));
    repo.sh("lefthook install");
    assert_does_the_job(&repo);
}

#[test]
#[ignore = "needs pre-commit"]
fn pre_commit_with_the_binary_on_path() {
    let repo = Repo::new();
    repo.write(
        ".pre-commit-config.yaml",
        documented(".pre-commit-config.yaml"),
    );
    repo.sh("pre-commit install");
    assert_does_the_job(&repo);
}

#[test]
#[ignore = "needs pre-commit, and builds this checkout's HEAD"]
fn pre_commit_building_from_source() {
    let home = std::env::var("HOME").unwrap();
    let inherited = std::env::vars().filter(|(name, _)| {
        name.starts_with("CARGO_") || name.starts_with("RUSTUP_") || name.contains("SSL")
    });
    let repo = Repo::new()
        .env("CARGO_HOME", format!("{home}/.cargo"))
        .env("RUSTUP_HOME", format!("{home}/.rustup"));
    let repo = inherited.fold(repo, |repo, (name, value)| repo.env(&name, value));
    let config = documented(".pre-commit-config.yaml, built from source");
    repo.write(
        ".pre-commit-config.yaml",
        config
            .replace("URL", ROOT)
            .replace("REV", &repo.at(ROOT).id("HEAD")),
    );
    repo.sh("pre-commit install --install-hooks");
    assert_does_the_job(&repo);
}
