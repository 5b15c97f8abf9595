//! Descriptions of small edits, and of one edit made in many places.

use crate::{expect, expect_replacing};

const UPLOAD: &str = "import os\n\ndef upload(path, retries):\n    if retries > 3:\n        return None\n    \
    data = read(path)\n    return send(data)\n";
const LOGIN: &str = "function login(user) {\n  if (user.active) {\n    greet(user.name);\n  }\n  return open(user);\n}\n";
const THEME: &str = "const theme = {\n  icon: '*',\n};\n";

#[test]
#[rustfmt::skip]
fn a_condition_is_told_in_its_own_words() {
    expect_replacing(&[
        ["app.js", LOGIN, "(user.active)", "(!user.active)", ": invert the user.active check in login"],
        ["app.js", LOGIN, "(user.active)", "(user && user.active)", ": handle missing user in login"],
        ["app.js", LOGIN, "(user.active)", "(user.active && !user.banned)", ": also check user.banned in login"],
        ["app.js", LOGIN, "  return open", "  if (user.age < 18) {\n    return;\n  }\n  return open", ": return early when user.age < 18 in login"],
        ["app.js", LOGIN, "  return open", "  if (user.age < 18) {\n    user.age = 0;\n  }\n  return open", ": handle the case where user.age < 18 in login"],
        ["app.js", LOGIN, "user.name", "user.name ?? user.email", ": fall back to user.email in login"],
    ]);
}

#[test]
#[rustfmt::skip]
fn a_new_call_value_or_import_is_named() {
    expect_replacing(&[
        ["app.py", UPLOAD, "    data =", "    validate(path)\n    data =", ": call validate in upload"],
        ["app.py", UPLOAD, "send(data)", "send(data, timeout=5)", ": pass timeout to send in upload"],
        ["app.py", UPLOAD, "(path, retries)", "(path: str, retries: int) -> bool", ": add type hints to upload"],
        ["app.py", UPLOAD, "import os\n", "import os\nimport sys\n", ": import sys in app"],
        ["app.js", LOGIN, "  if (user", "  user.seen = true;\n  if (user", ": set user.seen to true in login"],
        ["theme.js", THEME, "'*'", "'>'.repeat(2)", ": change icon in theme"],
        ["theme.js", THEME, "'*'", "'→'", ": change icon in theme"],
        ["a.ts", "type Native = null | string\n", " null | string", "\n  | null\n  | undefined\n  | string", ": add undefined to Native"],
        ["io.c", "#include <stdio.h>\n", ">\n", ">\n#include <errno.h>\n", ": import errno.h in io.c"],
        ["error.rs", "use io::ReadError;\n", "use", "pub use", ": re-export ReadError from error"],
        ["error.rs", "pub(crate) struct ReadError;\n", "(crate)", "", ": make ReadError public"],
        ["build.sh", "set -e\ncargo build\n", "build", "build --locked", ": use --locked in build.sh"],
    ]);
}

#[test]
fn one_name_replaced_in_many_places_is_named() {
    let (old, new) = ("runShell(a);\n", "await spawnChild(a, []);\n");
    expect(&[(
        &[("a.js", old, new), ("b.js", old, new), ("c.js", old, new)],
        ": replace runShell with spawnChild",
    )]);
}

#[test]
fn a_dependency_that_gives_way_in_the_code_is_named() {
    let manifest =
        |name| format!("{{\n  \"dependencies\": {{\n    \"{name}\": \"1.0.0\"\n  }}\n}}\n");
    let (old, new) = (
        "import { a } from 'execa';\na(1);\n",
        "import { x } from 'tinyexec';\nx(1).wait();\n",
    );
    expect(&[(
        &[
            ("package.json", &manifest("execa"), &manifest("tinyexec")),
            ("src/run.js", old, new),
        ],
        ": replace execa with tinyexec",
    )]);
}

#[test]
fn a_test_named_after_the_changed_function_gives_the_case() {
    let source = |index| format!("package a\nfunc Launch(a []string) {{\n\tstart(a{index})\n}}\n");
    let test = "package a\nfunc TestLaunchEmptyCommand(t *testing.T) {\n\tLaunch(nil)\n}\n";
    expect(&[(
        &[
            ("run.go", &source("[0]"), &source("...")),
            ("run_test.go", "package a\n", test),
        ],
        "fix: handle empty command in Launch",
    )]);
}

#[test]
fn a_long_test_name_loses_its_articles_to_fit() {
    let source = |argument| format!("function parse(text) {{\n  return split({argument});\n}}\n");
    let test = "setup();\nit('should ignore the spaces at the end of a line in the body of a long message', run);\n";
    expect(&[(
        &[
            ("parse.js", &source("text"), &source("text.trim()")),
            ("parse.test.js", "setup();\n", test),
        ],
        ": ignore spaces at end of line in body of long message",
    )]);
}
