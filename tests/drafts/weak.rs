//! What the editor and the JSON say about a draft's worth.

use crate::Edit;
use crate::support::Repo;

const OLD: &str = "def total(rows):\n    kept = clean(rows)\n    return sum(kept)\n";
const REWRITTEN: &str =
    "def total(rows):\n    a, b = rows[0], rows[1:]\n    return a + sum(b) * 2\n";

/// What the editor opens on. It saves the file, so that a weak draft is taken too.
fn editor_text(edits: &[Edit]) -> String {
    let repo = Repo::with(edits);
    repo.pith(&["install"]).ok();
    repo.env(
        "GIT_EDITOR",
        "sh -c 'cp \"$0\" .git/MESSAGE; echo >>\"$0\"'",
    )
    .git(&["commit"])
    .ok();
    std::fs::read_to_string(repo.dir.join(".git/MESSAGE")).unwrap()
}

#[test]
fn a_draft_that_only_says_where_is_weak_and_the_editor_says_so() {
    let edit = [("report.py", OLD, REWRITTEN)];
    let reply = Repo::with(&edit)
        .pith(&["suggest", "--format", "json"])
        .json();
    assert_eq!(
        (&reply["description"], &reply["weak"]),
        (&"update total in report".into(), &true.into())
    );
    let text = editor_text(&edit);
    let advice: Vec<&str> = text.lines().filter(|line| line.contains("weak")).collect();
    assert!(
        advice.len() == 1 && advice[0].contains("Reword it, or save the file"),
        "{text}"
    );
}

#[test]
fn an_exact_draft_is_not_weak() {
    let edit = [("requirements.txt", "rich==1.2.0\n", "rich==1.3.0\n")];
    assert_eq!(
        Repo::with(&edit)
            .pith(&["suggest", "--format", "json"])
            .json()["weak"],
        false
    );
    assert!(!editor_text(&edit).contains("weak"));
}

#[test]
fn no_alternative_only_counts_files_or_names_a_place() {
    let repo = Repo::with(&[("src/hello.py", "", "def greet(name):\n    return name\n")]);
    let alternatives =
        repo.pith(&["suggest", "--format", "json"]).json()["alternatives"].to_string();
    assert!(
        alternatives.contains("greet")
            && !alternatives.contains("file")
            && !alternatives.contains("update"),
        "{alternatives}"
    );
}

#[test]
fn a_public_name_that_disappears_brings_a_warning_and_no_mark() {
    let old = "pub fn keep() {}\npub fn parse_line() {}\nfn helper() {}\n";
    for new in [
        old.replace("pub fn parse_line() {}\n", ""),
        old.replace("parse_line", "read_line"),
        old.replace("pub fn parse_line", "fn parse_line"),
    ] {
        let text = editor_text(&[("src/lib.rs", old, &new)]);
        let warning = text.lines().find(|line| line.contains("may be breaking"));
        assert!(
            warning.is_some_and(|line| line.contains("parse_line")),
            "{text}"
        );
        assert!(!text.contains("!:"), "{text}");
    }
}

#[test]
fn a_private_or_moved_name_brings_no_warning() {
    let old = "pub fn parse_line() {}\nfn helper() {}\n";
    let private: &[Edit] = &[("src/lib.rs", old, "pub fn parse_line() {}\n")];
    let moved: &[Edit] = &[
        ("src/lib.rs", old, "fn helper() {}\n"),
        ("src/parse.rs", "", "pub fn parse_line() {}\n"),
    ];
    for edits in [private, moved] {
        assert!(!editor_text(edits).contains("breaking"));
    }
}

#[test]
#[rustfmt::skip]
fn members_and_names_that_are_passed_on_are_public_too() {
    for (path, text, gone) in [
        ("src/a.ts", "export class Store {\n  keep() {}\n@}\n", "  purge() {}\n"),
        ("src/a.ts", "export interface Row {\n  id: number;\n@}\n", "  purge?: boolean;\n"),
        ("src/index.ts", "export { keep@ } from './a';\n", ", purge"),
        ("src/lib.rs", "pub use a::keep;\n@", "pub use a::purge;\n"),
        ("src/lib.rs", "pub enum Mode {\n    Keep,\n@}\n", "    Purge(u8),\n"),
        ("src/lib.rs", "pub trait Store {\n    fn keep(&self);\n@}\n", "    fn purge(&self);\n"),
        ("pkg/__init__.py", "from .a import keep\n@", "from .b import purge\n"),
        ("a.go", "package a\n\ntype Options struct {\n\tKeep bool\n@}\n", "\tPurge bool\n"),
    ] {
        let text = editor_text(&[(path, &text.replace('@', gone), &text.replace('@', ""))]).to_lowercase();
        assert!(text.contains("the public purge."), "{path}: {text}");
    }
}

#[test]
fn an_alias_or_a_private_member_brings_no_warning() {
    let aliased = (
        "src/a.py",
        "class Old:\n    x = 1\n",
        "class New:\n    x = 1\n\nOld = New\n",
    );
    let private = (
        "src/a.rs",
        "pub struct A {\n    pub x: u8,\n    y: u8,\n}\n",
        "pub struct A {\n    pub x: u8,\n}\n",
    );
    for edit in [aliased, private] {
        assert!(!editor_text(&[edit]).contains("breaking"));
    }
}

#[test]
fn a_change_that_is_one_new_function_is_not_weak() {
    let new = format!("{OLD}\ndef watch_folder(path):\n    return watch(path)\n");
    let reply = Repo::with(&[("src/report.py", OLD, &new)])
        .pith(&["suggest", "--format", "json"])
        .json();
    assert_eq!(reply["description"], "add watch_folder");
    assert_eq!(reply["weak"], false);
}
