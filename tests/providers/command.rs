//! The `command` provider.

use std::time::{Duration, Instant};

use crate::support::Repo;
use crate::{SUBJECT, staged};

/// Waits for the process whose id is in a file to end.
#[track_caller]
pub fn assert_ends(repo: &Repo, file: &str) {
    let deadline = Instant::now() + Duration::from_secs(10);
    let state = || {
        repo.run("ps", &["-o", "stat=", "-p", repo.read(file).trim()], "")
            .stdout
    };
    while state().trim().starts_with(['R', 'S']) {
        assert!(Instant::now() < deadline, "the process lives on");
        std::thread::sleep(Duration::from_millis(20));
    }
}

#[test]
fn it_reads_the_shown_prompt_at_the_top_of_the_work_tree() {
    let repo = staged().with_command(&format!(
        "cat >.git/prompt; echo thinking >&2; echo '{SUBJECT}'"
    ));
    let draft = repo
        .at("src")
        .pith(&["suggest", "--format", "json"])
        .quiet()
        .json();
    assert_eq!(
        (draft["subject"].as_str(), draft["source"].as_str()),
        (Some(SUBJECT), Some("command"))
    );
    assert_eq!(
        repo.read(".git/prompt"),
        repo.pith(&["suggest", "--show-prompt"]).quiet().stdout
    );
}

#[test]
fn it_need_not_read_its_input_and_may_leave_a_server_running() {
    let repo = staged().with_command(&format!("sleep 60 & echo $! >.git/pid; echo '{SUBJECT}'"));
    repo.commit_draft().quiet();
    assert_eq!(repo.subject(), SUBJECT);
    repo.sh("kill $(cat .git/pid)");
}

#[test]
fn what_a_failing_command_prints_is_no_subject() {
    staged()
        .with_command("echo 'fix: log in first'; exit 3")
        .falls_back("after 3 attempts: the command ended");
    staged()
        .with_command("no-such-program")
        .falls_back("after 1 attempt");
    staged()
        .with_command("true")
        .falls_back("the reply is empty");
    staged()
        .with_command("yes 'fix: it'")
        .falls_back("over 4 MiB");
}

#[test]
fn a_failing_command_is_tried_again_unless_it_cannot_start() {
    for (ending, runs) in [("exit 1", 3), ("true", 3), ("no-such-program", 1)] {
        let repo = staged().with_command(&format!("echo run >>.git/runs; {ending}"));
        repo.falls_back(&format!("after {runs} attempt"));
        assert_eq!(repo.read(".git/runs"), "run\n".repeat(runs));
    }
}

#[test]
fn a_hanging_command_is_ended_with_all_that_it_started() {
    let repo = staged().with_command("sleep 60 & echo $! >.git/pid; wait");
    repo.config("pith.timeout", "1");
    repo.falls_back("it timed out");
    assert_ends(&repo, ".git/pid");
}

#[test]
#[cfg(target_os = "linux")]
fn a_helper_that_left_the_process_group_is_ended_too() {
    let helper = "setsid sh -c 'setsid sleep 60 & echo $! >.git/pid; wait' &";
    let repo = staged().with_command(&format!(
        "{helper} until [ -s .git/pid ]; do sleep 0.1; done; exit 127"
    ));
    repo.falls_back("127");
    assert_ends(&repo, ".git/pid");
}

#[test]
fn git_in_a_command_does_not_touch_the_index_of_the_commit() {
    let repo = staged().with_command(&format!(
        "env >.git/env; git clone -q ../other ../copy; echo '{SUBJECT}'"
    ));
    repo.sh("git init -q ../other && cd ../other && echo a >a && git add a && git commit -qm a");
    repo.git(&["-c", "a.b=c", "commit", "--quiet", "--all", "--no-edit"])
        .quiet();
    assert_eq!(repo.subject(), SUBJECT);
    assert_eq!(repo.git(&["status", "--porcelain"]).quiet().stdout, "");
    let inherited = repo.read(".git/env");
    for name in repo.git(&["rev-parse", "--local-env-vars"]).stdout.lines() {
        assert!(!inherited.contains(&format!("{name}=")), "{name}");
    }
}
