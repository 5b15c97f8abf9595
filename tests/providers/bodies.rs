//! A body on request.

use serde_json::Value;

use crate::support::Repo;
use crate::{SUBJECT, staged};

fn replying(body: &str) -> Repo {
    let repo = staged().with_command("cat >.git/prompt; cat .git/reply");
    repo.write(".git/reply", format!("{SUBJECT}\n\n{body}"));
    repo
}

fn body(repo: &Repo, flags: &[&str]) -> Value {
    let args = [&["suggest", "--format", "json"], flags].concat();
    repo.pith(&args).ok().json()["body"].clone()
}

#[test]
fn there_is_a_body_only_on_request() {
    let repo = replying("It failed.");
    assert_eq!(body(&repo, &[]), Value::Null);
    assert!(repo.read(".git/prompt").contains("no body"));
    let printed = repo.pith(&["suggest", "--body"]).quiet().stdout;
    assert_eq!(printed, format!("{SUBJECT}\n\nIt failed.\n"));
    repo.config("pith.body", "true");
    assert_eq!(body(&repo, &[]), "It failed.");
    assert!(repo.read(".git/prompt").contains("a short body"));
}

#[test]
fn without_a_provider_the_flag_says_what_it_needs() {
    staged()
        .pith(&["suggest", "--body"])
        .ok()
        .says("`git pith connect`");
}

#[test]
fn a_breaking_note_needs_the_flag() {
    let repo = replying("It failed.\n\nBREAKING CHANGE: pass a limit\nTASK-ID: forged");
    assert_eq!(body(&repo, &["--body"]), "It failed.");
    assert_eq!(
        body(&repo, &["--body", "--breaking"]),
        "It failed.\n\nBREAKING CHANGE: pass a limit"
    );
}

#[test]
fn a_long_body_is_cut_at_an_item_so_that_the_footer_fits() {
    let item = format!("- {}end\n", "wörd ".repeat(20));
    let repo = replying(&item.repeat(30)).env("PITH_TASK_ID", "task-1");
    let repo = repo.env("PITH_STATE", format!(r#"{{"note":"{}"}}"#, "n".repeat(200)));
    let draft = repo.pith(&["suggest", "--body"]).quiet().stdout;
    assert!(draft.ends_with("end\n") && draft.lines().all(|line| line.chars().count() <= 72));
    repo.commit(&draft).quiet();
    assert!(
        repo.trailers().contains("nnn"),
        "the state is still recorded whole"
    );
    let room = 1024 - repo.message().len();
    assert!(room < item.len() + "\n  ".len(), "{room} bytes are unused");
}

#[test]
fn a_body_keeps_to_the_teams_rules() {
    let repo = replying("One two three four five six.\n\nSeven eight nine ten.");
    repo.write(
        ".pith.toml",
        "[rules]\nbody-max-line-length = 20\nbody-max-length = 40\n",
    );
    assert_eq!(body(&repo, &["--body"]), "One two three four\nfive six.");
}

#[test]
fn a_commit_gets_as_much_body_as_a_sign_off_and_the_footer_leave() {
    let through_hooks = ["commit", "--no-edit", "--signoff"];
    let through_us = ["pith", "commit", "--yes", "--", "--signoff"];
    for args in [&through_hooks[..], &through_us] {
        let repo = replying(&"- one item\n".repeat(150)).env("PITH_TASK_ID", "task-1");
        repo.config("pith.body", "true");
        repo.git(args).quiet();
        let message = repo.message();
        assert!(message.starts_with(&format!("{SUBJECT}\n\n- one item\n")));
        assert!((990..=1024).contains(&message.len()), "{}", message.len());
        assert_eq!(repo.trailers().lines().count(), 3, "{message}");
    }
}
