//! Git's own flags and config for a message: clean-up, trailers and the line of `cherry-pick -x`.

use crate::support::Repo;
use crate::{FOOTER, on_task};

const WITH_COMMENT: &str = "# type: subject\nfix: keep going";
const SCISSORS: &str = "# ------------------------ >8 ------------------------";

fn commit(repo: &Repo, flags: &str, message: &str) -> crate::support::Run {
    repo.stage_anything();
    let args: Vec<&str> = flags.split(' ').chain(["-q", "-m", message]).collect();
    repo.git(&args)
}

fn logged_task(repo: &Repo) -> serde_json::Value {
    repo.pith(&["log", "--format", "json"]).ok().json()[0]["task_id"].clone()
}

#[test]
#[cfg(target_os = "linux")]
fn a_comment_that_a_flag_drops_is_not_judged() {
    let repo = on_task();
    for flags in [
        "commit --cleanup=strip",
        "commit --cleanup strip",
        "commit --clean=strip",
        "commit --cleanup=verbatim --cl strip",
        "-c commit.cleanup=verbatim commit --cleanup=strip",
        "-c alias.save=commit save --cleanup=strip",
    ] {
        commit(&repo, flags, WITH_COMMENT).quiet();
        assert_eq!(repo.message(), format!("fix: keep going\n\n{FOOTER}\n"));
    }
    let flags = "-c core.commentChar=; commit --cleanup=strip";
    commit(&repo, flags, WITH_COMMENT).exits(1);
    commit(&repo, flags, &WITH_COMMENT.replace('#', ";")).quiet();
    let long_comment = format!("fix: a\n\n# {}", "word ".repeat(300));
    commit(&repo, "commit --cleanup=strip", &long_comment).quiet();
}

#[test]
#[cfg(target_os = "linux")]
fn a_comment_that_a_flag_keeps_is_judged() {
    let repo = on_task();
    repo.config("commit.cleanup", "strip");
    commit(&repo, "commit", WITH_COMMENT).quiet();
    for mode in ["whitespace", "verbatim", "scissors", "default"] {
        let refusal = commit(&repo, &format!("commit --cleanup={mode}"), WITH_COMMENT).exits(1);
        assert!(!refusal.stderr.contains("cannot see"), "{mode}");
    }
}

#[test]
#[cfg(target_os = "linux")]
fn the_hook_and_the_range_agree_under_every_flag() {
    let long_line = "word ".repeat(30);
    let messages = [
        "fix: a ".to_owned(),
        format!("fix: a\n\n# {long_line}"),
        format!("fix: a\n\n{SCISSORS}\n{long_line}"),
    ];
    let repo = Repo::hooked().env("GIT_EDITOR", "true");
    for mode in ["strip", "whitespace", "verbatim", "scissors", "default"] {
        for more in ["--no-edit", "--verb", "--edit --no-status"] {
            for message in &messages {
                let flags = format!("commit --cleanup={mode} {more}");
                let by_hook = commit(&repo, &flags, message).code;
                commit(&repo.env("PITH_SKIP", "1"), &flags, message).ok();
                let by_range = repo.pith(&["check", "HEAD"]).code;
                assert_eq!(by_hook, by_range, "{flags}: {message}");
            }
        }
    }
}

#[test]
fn where_gits_flags_are_hidden_a_refusal_names_the_setting() {
    // No git has started this hook, which is how it looks on a system that hides command lines.
    let repo = Repo::hooked().env("GIT_EDITOR", ":");
    repo.write("message", WITH_COMMENT);
    repo.pith(&["hook", "commit-msg", "message"])
        .exits(1)
        .says("git -c commit.cleanup=strip commit");
    commit(&repo, "-c commit.cleanup=strip commit", WITH_COMMENT).quiet();
}

#[test]
fn the_footer_joins_trailers_with_another_separator() {
    let repo = on_task();
    let flags = "-c trailer.separators==: commit --trailer Reviewed-by=A";
    commit(&repo, flags, "fix: a").quiet();
    assert_eq!(
        repo.message(),
        format!("fix: a\n\nReviewed-by= A\n{FOOTER}\n")
    );
    repo.pith(&["check", "--strict", "HEAD"]).ok();
    commit(&repo, &flags.replace("==:", "=%:"), "fix: a").quiet();
    assert_eq!(
        repo.message(),
        format!("fix: a\n\nReviewed-by% A\n{FOOTER}\n")
    );
    repo.config("trailer.separators", ":#");
    repo.commit("fix: a\n\nCloses #12").quiet();
    assert_eq!(repo.message(), format!("fix: a\n\nCloses #12\n{FOOTER}\n"));
}

#[test]
fn an_amend_with_another_separator_keeps_one_footer_that_colleagues_can_read() {
    let repo = on_task();
    repo.commit("fix: a").quiet();
    repo.env("PITH_TASK_ID", "another")
        .sh("git -c trailer.separators==: commit --amend --no-edit --trailer Reviewed-by=A");
    assert_eq!(
        repo.message(),
        format!("fix: a\n\nReviewed-by= A\n{FOOTER}\n")
    );
    assert_eq!(logged_task(&repo), "task-042");
}

#[test]
fn a_git_that_takes_no_colon_still_finds_its_trailers() {
    let repo = on_task();
    repo.config("trailer.separators", "=");
    commit(&repo, "commit --trailer Reviewed-by=A", "fix: a").quiet();
    repo.git(&["commit", "-q", "--amend", "--no-edit"]).quiet();
    assert_eq!(
        repo.message(),
        format!("fix: a\n\n{FOOTER}\n\nReviewed-by= A\n")
    );
    assert_eq!(repo.trailers(), "Reviewed-by= A");
    assert_eq!(logged_task(&repo), "task-042");
}

#[test]
fn a_key_from_the_config_keeps_its_paragraph() {
    let repo = on_task();
    repo.config("trailer.review.key", "Reviewed-by");
    repo.commit("fix: a\n\nsome prose\nReviewed-by: A").ok();
    assert_eq!(repo.trailers(), format!("Reviewed-by: A\n{FOOTER}"));
    assert_eq!(logged_task(&repo), "task-042");
}

#[test]
fn a_trailer_with_another_separator_is_no_subject() {
    let repo = on_task();
    repo.config("trailer.separators", "=:");
    for flags in ["--no-edit", "--message="] {
        repo.stage_anything();
        repo.env("PITH_HINT", "fix(net): keep going")
            .git(&["commit", "-q", flags, "--trailer", "Reviewed-by=A"])
            .ok();
        assert_eq!(
            repo.message(),
            format!("fix(net): keep going\n\nReviewed-by= A\n{FOOTER}\n")
        );
    }
}

/// A message that has exactly 1024 bytes once it has this footer.
fn filling_the_limit(footer: &str) -> String {
    let mut message = format!("fix: a\n\n{}", "a line of the body\n".repeat(60));
    message.truncate(1024 - footer.len() - "x\n".len());
    message + "x"
}

#[test]
fn a_cherry_picks_line_does_not_count_in_an_amend() {
    let state = format!(r#"{{"note":"{}"}}"#, "a word ".repeat(15));
    let with_state = format!("\n\ndevs-state-snapshot: {state}");
    for (state, footer) in [("", ""), (state.as_str(), with_state.as_str())] {
        let repo = Repo::hooked().env("PITH_STATE", state);
        repo.commit(&filling_the_limit(footer)).quiet();
        assert_eq!(repo.message().len(), 1024);
        repo.sh("git switch -qc release HEAD~; git cherry-pick -x main");
        let picked = repo.message();
        repo.git(&["commit", "-q", "--amend", "--no-edit"]).quiet();
        repo.git_editing(&["commit", "-q", "--amend"], ":").quiet();
        assert_eq!(repo.message(), picked);
        let longer = picked.replace("fix: a", "fix: ab");
        let refusal = repo.pith(&["check", "--message", &longer]);
        refusal.exits(1).says("1 byte must go");
    }
}

#[test]
fn a_sign_off_that_a_squash_repeated_does_not_count_in_an_amend() {
    let repo = Repo::hooked();
    let line = "\nSigned-off-by: A <a@example.com>";
    let squashed = format!("{}\n{line}{line}", filling_the_limit(&format!("\n{line}")));
    repo.env("PITH_SKIP", "1").commit(&squashed).quiet();
    repo.pith(&["check", "HEAD"]).ok();
    repo.git(&["commit", "-q", "--amend", "--no-edit"]).quiet();
}
