//! Tasks, states, and reading the trail back.

mod agents;
mod database;
mod files;
mod reading;
#[path = "../support/mod.rs"]
mod support;
mod tasks;

use support::Repo;

/// The snapshot that a commit would get now.
#[track_caller]
fn snapshot(repo: &Repo) -> String {
    let message = repo.pith(&["task", "message", "t"]).quiet().stdout;
    message
        .trim_end()
        .rsplit_once("devs-state-snapshot: ")
        .unwrap()
        .1
        .to_owned()
}

/// The commit stops with the file's name and the cause, and the text is saved.
#[track_caller]
fn assert_stops(repo: &Repo, name: &str, cause: &str) {
    let run = repo.commit("fix: my text").exits(1).says(name).says(cause);
    assert!(!run.stderr.contains("private"), "{}", run.stderr);
    assert_eq!(repo.read(".git/pith-message"), "fix: my text\n");
}
