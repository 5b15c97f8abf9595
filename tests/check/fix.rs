//! `check --fix` wraps prose.

use crate::support::Repo;

#[test]
fn prose_is_wrapped_and_the_rest_is_left_alone() {
    let repo = Repo::new();
    repo.write(".pith.toml", "[rules]\nbody-max-line-length = 20");
    let kept = "```\nlet long = line(of, code, here);\n```\n\nsee https://example.com for all of it\n\n\
                Co-authored-by: Some Body <some.body@example.com>\n";
    let message =
        format!("Fix: a\n\nthe proxy drops idle links\n\n- an item that is too long\n\n{kept}");
    let wrapped =
        format!("fix: a\n\nthe proxy drops idle\nlinks\n\n- an item that is\n  too long\n\n{kept}");
    assert_eq!(
        repo.pith(&["check", "--fix", "--message", &message]).stdout,
        wrapped
    );
    assert_eq!(
        repo.pith(&["check", "--fix", "--message", &wrapped]).stdout,
        wrapped
    );
}

#[test]
fn a_file_keeps_every_word_and_its_comments() {
    let repo = Repo::new();
    let body = "as in #12 and #13 too ".repeat(30);
    repo.write("m", format!("fix: a\r\n\r\n{body}\r\n# a comment\r\n"));
    repo.pith(&["check", "--fix", "--file", "m"]).ok();
    let fixed = repo.read("m");
    let (text, comment) = fixed.split_once("\n#").unwrap();
    assert_eq!(comment.trim(), "a comment");
    assert!(text.split_whitespace().skip(2).eq(body.split_whitespace()));
}
