//! Changes that invite a false description.

use crate::support::Repo;
use crate::{Edit, expect_replacing};

/// Checks that neither the draft nor an alternative makes the claim.
#[track_caller]
fn never_claims(edits: &[Edit], claim: &str) {
    let reply = Repo::with(edits)
        .pith(&["suggest", "--format", "json"])
        .ok()
        .stdout;
    assert!(!reply.contains(claim), "{reply}");
}

#[test]
fn a_string_that_moves_into_an_import_is_not_removed() {
    let (old, new) = (
        "setup();\nload('polyfill');\n",
        "import 'polyfill';\nsetup();\n",
    );
    never_claims(&[("app.js", old, new)], "remove polyfill");
    never_claims(&[("app.js", new, old)], "add polyfill");
}

#[test]
#[rustfmt::skip]
fn the_first_key_of_a_list_member_is_not_its_parent() {
    let hooks = "hooks:\n  - id: ruff\n    args: [a]\n";
    let rules = "rules:\n  - match: src\n    args: [a]\n";
    let edit = "    args: [b, \"c d\"]\n    x: y z\n    q: 1\n    r: 2\n";
    expect_replacing(&[["lint.yml", hooks, "    args: [a]\n", edit, ": add x, q and r to ruff in lint.yml"]]);
    never_claims(&[("lint.yml", rules, &rules.replace("    args: [a]\n", edit))], "match");
}

#[test]
fn a_renamed_function_is_not_new() {
    let body = "(rows):\n    kept = clean(rows)\n    return sum(kept)\n\n";
    let report = "def print_report(rows):\n    heading()\n    show(NAME(rows))\n\n";
    let old = format!("def total{body}{}", report.replace("NAME", "total"));
    let new = format!(
        "{}def grand_total{body}",
        report.replace("NAME", "grand_total")
    );
    let edited = old
        .replace("total", "grand_total")
        .replace("clean(rows)", "[row for row in rows if row]");
    for new in [new, edited] {
        never_claims(&[("report.py", &old, &new)], "new grand_total");
        never_claims(&[("report.py", &old, &new)], "add grand_total");
    }
}

#[test]
fn a_test_that_guards_old_behaviour_describes_nothing() {
    let code =
        |argument| format!("function parse(text) {{\n  return split({argument}, commas);\n}}\n");
    let (old, new) = (code("text"), code("text.trim()"));
    let source = ("src/parse.js", old.as_str(), new.as_str());
    let case = |name: &str, size: u8| {
        format!("it('{name}', () => {{\n  expect(run()).toBe({size});\n}});\n")
    };
    let (first, guard) = (case("works", 1), case("should split text at commas", 3));
    let suites = [
        format!(
            "{first}{}",
            case("should continue to split text at commas", 3)
        ),
        format!("{first}{guard}{}", case("should trim the input", 4)),
        format!(
            "{}{}",
            case("works", 2),
            case("should cut lines at each mark", 3)
        ),
    ];
    for suite in suites {
        for claim in ["split text at commas", "cut lines"] {
            never_claims(&[source, ("src/parse.test.js", &first, &suite)], claim);
        }
    }
}

#[test]
fn a_bump_beside_a_feature_does_not_describe_it() {
    let feature: String = (0..40).map(|step| format!("    draw({step})\n")).collect();
    let (old, new) = (
        "def render():\n    start()\n",
        format!("def render():\n    start()\n{feature}"),
    );
    let (before, after) = ("# Needs 1.2.0\n", "# Needs 1.3.0\n");
    let edits = [
        ("src/view.py", old, new.as_str()),
        ("requirements.txt", "rich==1.2.0\n", "rich==1.3.0\n"),
        ("a.md", before, after),
        ("b.md", before, after),
        ("c.md", before, after),
    ];
    never_claims(&edits, "rich");
}

#[test]
fn a_count_of_the_sources_is_not_given_as_the_count_of_files() {
    let repo = Repo::new();
    repo.sh("for n in 1 2 3 4 5 6; do mkdir $n; echo \"x = $n\" >$n/m$n.py; echo $n >$n/t$n.md; done; git add .; git commit -qm a; git rm -qr .");
    let reply = repo.pith(&["suggest", "--format", "json"]).ok().stdout;
    assert!(
        reply.contains("remove 6 source files") && !reply.contains("6 files"),
        "{reply}"
    );
}

#[test]
fn tests_that_are_merged_are_not_removed() {
    let apart =
        "def test_one():\n    x(1)\n\ndef test_two():\n    x(2)\n\ndef test_three():\n    x(3)\n";
    let merged = "@pytest.mark.parametrize(\"n\", [1, 2, 3])\ndef test_one(n):\n    x(n)\n";
    never_claims(&[("tests/test_b.py", apart, merged)], "remove test");
}

#[test]
fn a_null_check_around_new_code_is_not_its_purpose() {
    let class = |body: &str| format!("class A {{\n  void Run() {{\n{body}  }}\n}}\n");
    let guarded = class("    if (proxy != null) {\n      Use(proxy);\n    }\n");
    never_claims(&[("a.cs", &class(""), &guarded)], "handle missing");
    let reply = Repo::with(&[("a.cs", &class("    Use(proxy);\n"), &guarded)])
        .pith(&["suggest"])
        .ok()
        .stdout;
    assert!(reply.contains("handle missing proxy"), "{reply}");
}
