//! Descriptions of changes to code.

use crate::support::Repo;
use crate::{expect_rated, expect_replacing};

/// A path, a file with `@` where a function goes, that function, and how a draft names it. The test edits the
/// function where it says `work(1)` or `work 1`.
#[rustfmt::skip]
const LANGUAGES: &[[&str; 4]] = &[
    ["a.rs", "fn keep() {}\n@", "pub async fn parse_line<T>(text: &str) -> T {\n    work(1)\n}\n", "parse_line"],
    ["a.ts", "let keep;\n@", "export const parseLine = (text: string): Row => {\n  return work(1);\n};\n", "parseLine"],
    ["a.js", "class Reader {\n@}\n", "  async parseLine(text) {\n    return work(1);\n  }\n", "parseLine to Reader"],
    ["a.py", "keep = 1\n@", "def parse_line(text):\n    return work(1)\n", "parse_line"],
    ["a.go", "package a\n@", "func (r *Reader) ParseLine(text string) error {\n\treturn work(1)\n}\n", "ParseLine"],
    ["A.java", "class Reader {\n@}\n", "  public List<Row> parseLine(String text) {\n    return work(1);\n  }\n", "parseLine to Reader"],
    ["A.kt", "package a\n@", "suspend fun <T> List<T>.parseLine(): T {\n    return work(1)\n}\n", "parseLine"],
    ["A.cs", "class Reader\n{\n@}\n", "    public async Task<Row> ParseLine(string text)\n    {\n        return work(1);\n    }\n", "ParseLine to Reader"],
    ["a.c", "int keep;\n@", "static struct row *parse_line(const char *text)\n{\n    return work(1);\n}\n", "parse_line"],
    ["a.cpp", "int keep;\n@", "std::vector<Row> Reader::parseLine(int at) const {\n  return work(1);\n}\n", "parseLine"],
    ["a.rb", "class Reader\n@end\n", "  def self.parse_line(text)\n    work(1)\n  end\n", "parse_line to Reader"],
    ["a.php", "<?php\n@", "function parseLine(string $text): Row\n{\n    return work(1);\n}\n", "parseLine"],
    ["a.swift", "import Foundation\n@", "public func parseLine(_ text: String) -> Row {\n    work(1)\n}\n", "parseLine"],
    ["a.dart", "int keep = 0;\n@", "Future<Row> parseLine(String text) async {\n  return work(1);\n}\n", "parseLine"],
    ["a.lua", "local M = {}\n@", "function M.parse_line(text)\n  return work(1)\nend\n", "parse_line"],
    ["a.sh", "set -e\n@", "parse_line() {\n  work 1\n}\n", "parse_line"],
];

#[test]
fn a_function_is_named_in_every_language_when_it_comes_changes_or_goes() {
    for [path, frame, function, name] in LANGUAGES {
        let (without, with) = (frame.replace('@', ""), frame.replace('@', function));
        let (added, removed) = (
            format!("feat: add {name}"),
            format!("refactor: remove {}", name.replace(" to ", " from ")),
        );
        expect_rated(&[
            (&[(path, &without, &with)], &added),
            (&[(path, &with, &without)], &removed),
        ]);
        let draft = Repo::with(&[(
            path,
            &with,
            &with
                .replace("work(1)", "work(1) + [2]")
                .replace("work 1", "work 1 | [ 2 ]"),
        )])
        .draft();
        let function = name.split(' ').next().unwrap();
        assert!(
            draft.contains(&format!(": update {function}")),
            "{path}: {draft}"
        );
    }
}

const CLIENT: &str = "import os\n\nTIMEOUT = 30\n\n\nclass Client:\n    def fetch_page(self, url):\n        \
    reply = self.send(url, retries=3)\n        if reply.size < LIMIT:\n            return reply\n\n    \
    def close_all(self):\n        self.pool.clear()\n";
const CONFIG: &str = "pub struct Config {\n    pub port: u16,\n}\n\npub enum Mode {\n    Fast,\n}\n\n\
    pub fn pick_port(mode: Mode) -> u16 {\n    match mode {\n        Mode::Fast => 1,\n    }\n}\n";

#[test]
#[rustfmt::skip]
fn a_small_edit_is_weak_and_says_only_where_it_is() {
    expect_replacing(&[
        ["client.py", CLIENT, " < ", " <= ", ": update fetch_page in client (weak)"],
        ["client.py", CLIENT, "self.send", "self.post", ": update fetch_page in client (weak)"],
        ["client.py", CLIENT, "        reply =", "        if url is None:\n            return None\n        reply =", ": update fetch_page in client (weak)"],
        ["client.py", CLIENT, "= 30", "= 60", ": update client (weak)"],
        ["config.rs", CONFIG, "pub fn", "/// The port to listen on.\npub fn", "docs: add comments to config (weak)"],
        ["config.rs", CONFIG, "-> u16", "-> Option<Port>", ": update pick_port in config (weak)"],
    ]);
}

#[test]
#[rustfmt::skip]
fn a_new_option_or_field_is_named() {
    expect_replacing(&[
        ["config.rs", CONFIG, "u16,\n}", "u16,\n    pub verbose: bool,\n}", "feat: add verbose option (weak)"],
        ["a.go", "type Config struct {\n\tPort int\n}\n", "}", "\tDryRun bool `yaml:\"dry_run,omitempty\"`\n}", ": add dry_run option (weak)"],
        ["user.ts", "interface User {\n  id: number;\n}\n", "}", "  email?: string;\n}", ": add email field to User (weak)"],
        ["cli.py", "def main():\n    parser.parse_args()\n", "    parser.p", "    parser.add_argument(\"--dry-run\")\n    parser.p", "feat: add --dry-run option (weak)"],
    ]);
}

#[test]
#[rustfmt::skip]
fn a_rename_a_typo_or_formatting_that_is_the_whole_change_is_sure() {
    expect_replacing(&[
        ["client.py", CLIENT, "close_all", "shut_down", "refactor: rename close_all to shut_down"],
        ["client.py", CLIENT, "close_all", "close_all_now", "refactor: rename close_all to close_all_now"],
        ["client.py", CLIENT, "(url, retries=3)", "( url,retries = 3 )", "style: format client"],
        ["a.js", "// Sends the recieved text.\nsend(text);\n", "recieved", "received", "docs: fix typo in a.js"],
    ]);
    let (old, new) = ("runShell(a);\n", "spawnChild(a);\n");
    expect_rated(&[
        (&[("a.js", old, new), ("b.js", old, new)], ": replace runShell with spawnChild"),
        (&[("a.js", old, new), ("b.js", old, "spawnChild(b);\n")], ": update a.js and b.js (weak)"),
        (&[("src/util.py", CLIENT, ""), ("src/helpers.py", "", CLIENT), ("src/app.py", "import util\n", "import helpers\n")], ": rename util.py to helpers.py"),
        (&[("util.py", CLIENT, ""), ("lib/util.py", "", CLIENT), ("app.py", "x = 1\n", "x = 2\n")], ": move util.py to lib (weak)"),
    ]);
}

#[test]
fn a_version_that_moves_with_its_checksum_is_named() {
    let formula = |version: &str, digit: &str| {
        format!(
            "class Widget < Formula\n  url \"https://example.com/v{version}.tar.gz\"\n  sha256 \"{}\"\nend\n",
            digit.repeat(32)
        )
    };
    let (old, new) = (formula("16.3.0", "a1"), formula("16.4.0", "b2"));
    expect_rated(&[(
        &[("Formula/widget.rb", &old, &new)],
        ": update version to 16.4.0 in widget (weak)",
    )]);
}

#[test]
#[rustfmt::skip]
fn a_new_file_is_named_for_what_it_holds() {
    expect_rated(&[
        (&[("src/hello.py", "", "def greet(name):\n    return name\n")], "feat: add greet function"),
        (&[("src/retry.rs", "", "pub struct RetryPolicy;\n\nimpl RetryPolicy {\n    pub fn delay(&self) {}\n}\n")], "feat: add RetryPolicy"),
        (&[("src/commands/deploy.ts", "", "export function run() {}\n")], "feat: add deploy command (weak)"),
        (&[("src/rate_limit.py", "", "x = 1\n")], "feat: add rate_limit module (weak)"),
        (&[("src/legacy.py", "x = 1\n", "")], "refactor: remove legacy module"),
        (&[(".github/workflows/audit.yml", "", "on: push\n")], "ci: add audit workflow"),
    ]);
}

#[test]
fn a_change_to_many_files_names_the_largest() {
    let small = |path| (path, "x = 1\n", "x = 2\n");
    let large = ("src/parser.py", "x = 1\n", "x = 3\ny = 4\n");
    let edits = [
        small("src/one.py"),
        small("src/two.py"),
        small("src/six.py"),
        large,
    ];
    expect_rated(&[(&edits, ": update parser and 3 other files (weak)")]);
}

#[test]
#[rustfmt::skip]
fn the_one_new_test_of_a_small_change_states_the_behaviour() {
    let source = (
        "src/parse.js",
        "function parse(text) {\n  return split(text);\n}\n",
        "function parse(text) {\n  return split(text.trim());\n}\n",
    );
    let suite = |name| format!("describe('parse', () => {{\n  it('{name}', () => {{\n    run();\n  }});\n}});\n");
    let empty = "describe('parse', () => {\n});\n";
    expect_rated(&[
        (&[source, ("src/parse.test.js", empty, &suite("should trim the text first"))], ": trim the text first"),
        (&[source, ("src/parse.test.js", empty, &suite("does not keep spaces in the text"))], ": do not keep spaces in the text"),
        (&[source, ("src/parse.test.js", empty, &suite("should send mail at noon"))], ": update parse (weak)"),
        (&[("src/parse.test.js", empty, &suite("keeps inner spaces"))], "test: check that parse keeps inner spaces (weak)"),
        (&[("tests/test_io.py", "import io\n", "import io\ndef test_empty_input():\n    run()\n")], "test: add test for empty input (weak)"),
    ]);
}

#[test]
fn crlf_and_a_bom_change_nothing() {
    let edited = CLIENT.replace("import os\n", "def first_thing():\n    pass\n");
    let windows = |text: &str| format!("\u{feff}{}", text.replace('\n', "\r\n"));
    let draft = Repo::with(&[("client.py", CLIENT, &edited)]).draft();
    assert_eq!(draft, "feat: add first_thing");
    assert_eq!(
        Repo::with(&[("client.py", &windows(CLIENT), &windows(&edited))]).draft(),
        draft
    );
}

#[test]
fn no_draft_or_alternative_quotes_a_secret() {
    struct Case<'a> {
        path: &'a str,
        /// The file, with `{}` where the secret comes.
        text: &'a str,
        old: &'a str,
        secret: &'a str,
    }
    let token = format!("ghp_{}", "a1B2c3".repeat(6));
    let (use_it, tell_it) = ("\n## Use {}\n", "\nThe password is {}.\n");
    #[rustfmt::skip]
    let replaced = [
        Case { path: "settings.yml", text: "password: {}\n", old: "opensesame", secret: "swordfish" },
        Case { path: "app.yml", text: "secrets:\n  prod:\n    db: {}\n", old: "lion", secret: "tiger" },
        Case { path: "app.toml", text: "[credentials.prod]\ndb = \"{}\"\n", old: "lion", secret: "tiger" },
        Case { path: "app.json", text: "{\n \"apiKeys\": {\n  \"eu\": {\n   \"maps\": \"{}\"\n  }\n }\n}\n", old: "lion", secret: "tiger" },
        Case { path: "app.py", text: "PIN = {}\n", old: "1111", secret: "4821" },
        Case { path: "app.py", text: "db_password = \"{}\"\n", old: "old", secret: "tiger" },
        Case { path: "app.py", text: "login(\"{}\")\n", old: "old", secret: &token },
        Case { path: ".env", text: "NAME={}\n", old: "old", secret: "marmalade" },
    ];
    let replaced = replaced.iter().map(|case| {
        let [old, new] = [case.old, case.secret].map(|value| case.text.replace("{}", value));
        ((case.path, old, new), case.secret)
    });
    let added = [(use_it, token.as_str()), (tell_it, "swordfish")].map(|(text, secret)| {
        let new = format!("# App\n{}", text.replace("{}", secret));
        (("README.md", "# App\n".to_owned(), new), secret)
    });
    for ((path, old, new), secret) in replaced.chain(added) {
        let reply = Repo::with(&[(path, &old, &new)])
            .pith(&["suggest", "--format", "json"])
            .ok()
            .stdout;
        // A part of the token would be too much already.
        let secret = if secret == token { "a1B2c3" } else { secret };
        assert!(
            !reply.to_lowercase().contains(&secret.to_lowercase()),
            "{reply}"
        );
    }
}
