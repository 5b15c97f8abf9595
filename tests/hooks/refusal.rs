//! What a refused author sees, and how their text comes back.

use crate::support::Repo;
use crate::{FOOTER, on_task};

#[test]
fn a_refusal_names_every_problem_the_correction_and_the_saved_text() {
    let run = Repo::hooked().commit("Fix(api): Retry.\nthe body").exits(1);
    let expected = "\
git-pith: the type must be lower-case (and 4 more problems); try: fix(api): retry
To commit it corrected, run `git commit -F .git/pith-message.corrected`.
With the git config pith.autofix=true, that is done at once.

error[type-case]: the type must be lower-case
  |
1 | Fix(api): Retry.
  | ^^^

error[type-enum]: `Fix` is not a type; use one of build, chore, ci, docs, feat, fix, perf, refactor, revert, style, test, task
  |
1 | Fix(api): Retry.
  | ^^^

error[subject-case]: the description must not start with a capital letter
  |
1 | Fix(api): Retry.
  |           ^

error[subject-full-stop]: the description must not end with `.`
  |
1 | Fix(api): Retry.
  |                ^

error[body-leading-blank]: leave a blank line under the subject
  |
2 | the body
  | ^^^^^^^^

Nothing was committed. Your message is saved in .git/pith-message.
";
    assert_eq!(run.stderr, expected);
}

#[test]
fn words_with_no_type_get_one_from_the_staged_change() {
    let repo = Repo::hooked();
    repo.stage_code();
    repo.git(&["commit", "-m", "Add retry"])
        .exits(1)
        .says("try: feat: add retry\n");
    repo.git(&["commit", "-m", "parser: add retry"])
        .exits(1)
        .says("try: feat(parser): add retry");
}

#[test]
fn the_next_editor_starts_from_the_refused_text_without_a_stale_footer() {
    let repo = on_task();
    repo.env("PITH_TASK_ID", "stale")
        .commit("oops\n\na long explanation\n#12 too")
        .exits(1);
    repo.git_typing(&["commit", "-q"], "fix: mended").quiet();
    assert!(repo.seen().starts_with("oops\n\na long explanation\n"));
    assert_eq!(
        repo.message(),
        format!("fix: mended\n\na long explanation\n #12 too\n\n{FOOTER}\n")
    );
    repo.git(&["reset", "--soft", "HEAD~"]).ok();
    repo.git_editing(&["commit", "-q"], ":").quiet();
    assert!(!repo.seen().contains("explanation"));
}

#[test]
fn the_refused_text_belongs_to_its_head() {
    let repo = Repo::hooked();
    repo.commit("oops").exits(1);
    repo.git(&["commit", "-qnm", "fix: another"]).ok();
    repo.stage_code();
    repo.git_editing(&["commit", "-q"], ":").quiet();
    assert!(!repo.seen().contains("oops"));
}

#[test]
fn an_amend_resumes_only_a_refused_amend() {
    let repo = Repo::hooked();
    repo.commit("oops").exits(1);
    repo.git_typing(&["commit", "--amend"], "bad amend\n\nwith a body")
        .exits(1);
    assert!(repo.seen().starts_with("chore: start\n") && repo.seen().contains(".git/pith-message"));
    assert_eq!(repo.read(".git/pith-message.old"), "oops\n");
    repo.git_typing(&["commit", "-q", "--amend"], "chore: amended")
        .quiet();
    assert_eq!(repo.message(), "chore: amended\n\nwith a body\n");
}

#[test]
fn autofix_applies_the_correction_and_says_so() {
    let repo = on_task();
    repo.config("pith.autofix", "true");
    repo.commit("Fix:add x.\nThe Body.")
        .ok()
        .says("corrected the subject to: fix: add x");
    assert_eq!(
        repo.message(),
        format!("fix: add x\n\nThe Body.\n\n{FOOTER}\n")
    );
    let long = format!("Fix: {}", "word ".repeat(30).trim());
    repo.commit(&long).exits(1);
    assert_eq!(repo.read(".git/pith-message"), long + "\n");
}

#[test]
fn a_refusal_shows_no_escape_and_no_token() {
    let token = format!("ghp_{}", "a1B2".repeat(9));
    let run = Repo::hooked()
        .commit(&format!("use {token} \x1b[2J ##[error]x"))
        .exits(1);
    assert!(
        !run.stderr.contains(&token[..12])
            && !run.stderr.contains('\x1b')
            && !run.stderr.contains("##["),
        "{}",
        run.stderr
    );
}

#[test]
fn a_resumed_message_takes_the_new_commands_trailers() {
    let repo = Repo::hooked();
    repo.commit("oops\n\nbody").exits(1);
    repo.git_typing(&["commit", "-qs", "--trailer", "Refs: 1"], "fix: a")
        .quiet();
    assert_eq!(
        repo.message(),
        "fix: a\n\nbody\n\nSigned-off-by: Tess <tess@example.com>\nRefs: 1\n"
    );
}

#[test]
fn a_refused_amend_is_resumed_by_an_amend_with_its_footer() {
    let repo = on_task();
    repo.env("PITH_STATE", r#"{"a":1}"#)
        .env("GIT_AUTHOR_DATE", "1600000000 +0100")
        .commit("fix: a")
        .quiet();
    repo.git_typing(&["commit", "--amend"], "oops")
        .exits(1)
        .says("run `git commit --amend -F .git/pith-message`");
    repo.git_typing(&["commit", "-q", "--amend"], "fix: b")
        .quiet();
    assert_eq!(
        repo.message(),
        "fix: b\n\nTASK-ID: task-042\ndevs-state-snapshot: {\"a\":1}\n"
    );
    repo.git(&["commit", "--amend", "-m", "oops", "-m", "precious"])
        .exits(1)
        .says("run `git commit --amend -F .git/pith-message`");
    repo.git_typing(&["commit", "-q", "--amend"], "fix: c")
        .quiet();
    assert!(repo.message().starts_with("fix: c\n\nprecious\n"));
}

#[test]
fn a_subject_that_looks_like_a_trailer_is_still_the_authors() {
    Repo::hooked()
        .commit("sort-by: name")
        .exits(1)
        .says("1 | sort-by: name");
}

#[test]
fn a_fault_in_the_state_is_not_blamed_on_the_message() {
    let repo = Repo::hooked().env("PITH_STATE", "{");
    repo.commit("fix: a")
        .exits(1)
        .says("put that error right, then run `git commit -F .git/pith-message");
}

#[test]
fn our_commit_command_says_where_the_refused_text_is() {
    let repo = Repo::hooked();
    repo.stage_anything();
    repo.commit("oops").exits(1);
    repo.pith(&["commit", "--yes"])
        .ok()
        .says("your refused message, which is still in .git/pith-message");
}
