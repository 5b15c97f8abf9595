//! Set-ups that several of these tests need.

use std::path::PathBuf;

use crate::support::{BINARY, ROOT, Repo};

/// A folder in the scratch home that holds one program, `git`, which is this script.
fn folder_with_git(repo: &Repo, name: &str, script: &str) -> PathBuf {
    let real = repo.sh("command -v git").stdout;
    let script = script.replace("REAL", &format!("'{}'", real.trim()));
    repo.at(repo.home())
        .write_script(&format!("{name}/git"), &script);
    repo.home().join(name)
}

/// As a GUI starts git: the git under test, the system's programs, and no git-pith.
pub fn with_bare_path(repo: &Repo) -> Repo {
    let folder = folder_with_git(repo, "bare", "exec REAL \"$@\"");
    repo.env("PATH", format!("{}:/usr/bin:/bin", folder.display()))
}

/// With a git that says that it is too old for config hooks.
pub fn with_older_git(repo: &Repo) -> Repo {
    let script = "[ \"$1\" = version ] && echo git version 2.47.0 && exit\nexec REAL \"$@\"";
    let folder = folder_with_git(repo, "older", script);
    let path = repo.sh("printf %s \"$PATH\"").stdout;
    repo.env("PATH", format!("{}:{path}", folder.display()))
}

/// Installs from a copy of the binary, and gives a `PATH` that has no git-pith.
pub fn installed_from_copy(repo: &Repo) -> Repo {
    repo.env("BINARY", BINARY).sh(
        "mkdir \"../it's here\"; cp \"$BINARY\" \"../it's here/\"; \"../it's here/git-pith\" install",
    );
    with_bare_path(repo)
}

/// Writes a hook as the first release did. `name` is a file under `tests/release/stubs`.
pub fn put_released_stub(repo: &Repo, name: &str, path: &str) {
    let script = std::fs::read_to_string(format!("{ROOT}/tests/release/stubs/{name}")).unwrap();
    let body = script.trim_start_matches("#!/bin/sh\n").trim_end();
    repo.write_script(path, &body.replace("BINARY", BINARY));
}

/// A message with one warning shows how often it was checked.
#[track_caller]
pub fn assert_checks_once(repo: &Repo) {
    let run = repo.commit("Bad").exits(1);
    let output = run.stdout + &run.stderr;
    assert_eq!(
        output.matches("Nothing was committed").count(),
        1,
        "{output}"
    );
    let run = repo.commit("fix: a\n\nbody\nCloses #1").ok();
    assert!(
        run.stderr.matches("warning[").count() <= 1,
        "{}",
        run.stderr
    );
}
