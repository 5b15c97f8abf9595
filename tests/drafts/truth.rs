//! Changes that invite a false description.

use crate::support::Repo;
use crate::{Edit, expect_rated, expect_replacing};

/// Checks that neither the draft nor an alternative makes the claim, and that the draft still names
/// something from the change: a bare count of files would pass the first test for any change.
#[track_caller]
fn never_claims(edits: &[Edit], claim: &str) {
    let reply = Repo::with(edits)
        .pith(&["suggest", "--format", "json"])
        .json();
    assert!(!reply.to_string().contains(claim), "{reply}");
    let description = reply["description"].as_str().unwrap().to_lowercase();
    let change = format!("{edits:?}").to_lowercase();
    let mut names = description
        .split([' ', ',', '"'])
        .skip(1)
        .filter(|word| word.len() > 2);
    assert!(names.any(|name| change.contains(name)), "{reply}");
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
fn a_password_is_not_quoted_under_any_spelling_of_its_name() {
    for key in ["dbpassword", "db_pass", "APITOKEN", "clientSecret"] {
        let (old, new) = (format!("{key}: oldword\n"), format!("{key}: swordfish\n"));
        never_claims(&[("settings.yml", &old, &new)], "swordfish");
        never_claims(&[("settings.yml", &old, &new)], "oldword");
        let (old, new) = (format!("{key}=oldword\n"), format!("{key}=swordfish\n"));
        never_claims(&[("deploy.sh", &old, &new)], "swordfish");
    }
}

#[test]
fn a_space_in_a_command_is_not_formatting() {
    let edit = [("clean.sh", "rm -rf ./out/old\n", "rm -rf . /out/old\n")];
    never_claims(&edit, "format");
    assert!(!Repo::with(&edit).draft().starts_with("style"));
}

#[test]
fn a_module_named_build_is_source() {
    let new = "pub fn run() {}\n\npub fn watch_folder() {\n    wait();\n}\n";
    expect_rated(&[(
        &[("src/commands/build.rs", "pub fn run() {}\n", new)],
        "feat: add watch_folder",
    )]);
}

#[test]
fn a_reworded_text_in_a_setting_adds_no_key() {
    let file = |text| format!("[cache]\ndescription = \"\"\"\n{text}\n\"\"\"\n");
    let (old, new) = (
        file("How long to keep them."),
        file("settings: how long they are kept."),
    );
    never_claims(&[("settings.toml", &old, &new)], "add ");
}

#[test]
fn a_dependency_that_moves_to_an_extra_is_not_new() {
    let old = "[project]\ndependencies = [\n    \"flask\",\n    \"requests\",\n]\n";
    let new = "[project]\ndependencies = [\n    \"flask\",\n]\n\n[project.optional-dependencies]\ntesting = [\"requests\"]\n";
    let poetry = "[tool.poetry.dependencies]\nrequests = \"^2.0\"\n";
    let optional = "[tool.poetry.dependencies]\nrequests = { version = \"^2.0\", optional = true }\n\n[tool.poetry.extras]\ntesting = [\"requests\"]\n";
    never_claims(&[("pyproject.toml", old, new)], "add requests");
    never_claims(&[("pyproject.toml", poetry, optional)], "add requests");
}

#[test]
fn a_test_that_moves_with_its_module_is_not_new() {
    let code = "def parse_line(text):\n    fields = text.split()\n    return fields[0]\n";
    let test = "def test_keeps_inner_spaces_of_text():\n    assert parse_line('a b')\n";
    let others: String = (0..20)
        .map(|n| format!("def test_case_{n}():\n    pass\n"))
        .collect();
    let edits = [
        ("app/util.py", code, ""),
        ("app/text/parser.py", "", code),
        ("tests/test_util.py", &format!("{others}{test}"), &others),
        ("tests/test_parser.py", "", test),
    ];
    never_claims(&edits, "inner spaces");
    assert!(Repo::with(&edits).draft().contains(": move util.py to "));
}

#[test]
fn a_change_to_tooling_does_not_take_the_scope_of_the_last_commits() {
    let repo = Repo::new();
    repo.sh("mkdir src; for n in 1 2 3 4 5 6 7 8 9 10 11 12; do
        echo \"x = $n\" >>src/client.py; git add .; git commit -qm 'feat(net): grow'; done");
    repo.change(&[(
        ".pre-commit-config.yaml",
        "fail_fast: false\n",
        "fail_fast: true\n",
    )]);
    assert!(!repo.draft().contains("(net)"), "{}", repo.draft());
}

#[test]
fn a_password_without_its_usual_name_is_not_quoted() {
    for (path, text) in [
        ("app.toml", "smtppass = \"@\"\n"),
        ("redis.conf", "requirepass @\n"),
        ("run.sh", "mysql -p@ shop\n"),
        ("run.sh", "sshpass -p @ ssh host\n"),
        ("run.sh", "curl -u admin:@ host\n"),
        ("app.py", "def start():\n    login(\"admin\", \"@\")\n"),
    ] {
        let (old, new) = (text.replace('@', "oldword"), text.replace('@', "swordfish"));
        let reply = Repo::with(&[(path, &old, &new)])
            .pith(&["suggest", "--format", "json"])
            .ok()
            .stdout;
        assert!(
            !reply.contains("swordfish") && !reply.contains("oldword"),
            "{reply}"
        );
    }
}

#[test]
fn the_test_that_names_the_changed_function_is_the_nearest() {
    let tests = "it('a', () => {});\nit('removes the temp folder on exit', () => {});\nit('retries a failed upload', () => {});\n";
    let edits = [
        (
            "up.ts",
            "function upload(f) {\n  send(f);\n}\n",
            "function upload(f) {\n  while (!send(f)) wait();\n}\n",
        ),
        ("up.test.ts", "it('a', () => {});\n", tests),
    ];
    never_claims(&edits, "temp folder");
}

#[test]
fn a_version_in_an_unindented_pom_is_not_taken_for_the_projects() {
    let pom = "<project>\n<dependency>\n<artifactId>guava</artifactId>\n<version>31.0</version>\n</dependency>\n</project>\n";
    never_claims(
        &[("pom.xml", pom, &pom.replace("31.0", "32.0"))],
        "bump version",
    );
}

#[test]
#[rustfmt::skip]
fn an_edit_that_changes_the_meaning_is_no_formatting_or_rewording() {
    let find = "def find(db):\n    return db.run(\"select day from visits\")\n";
    expect_replacing(&[
        ["a.rb", "puts '#{n}'\n", "'", "\"", ": update a.rb (weak)"],
        ["a.php", "<?php\necho join(', ', $a);\n", "', '", "','", ": update a.php (weak)"],
        ["README.md", "Needs >= 18 and 1.5 GB.\n", ">= 18 and 1.5", "<= 18 and 15", "docs: update README (weak)"],
        ["README.md", "Pass -1 to stop.\n", "-1", "1", "docs: update README (weak)"],
        ["README.md", "```\nrun --form\n```\n", "form", "from", "docs: update README (weak)"],
        ["store.py", find, "visits", "visits order by day", ": update find in store (weak)"],
        ["store.py", find, "visits", "vistas", ": update find in store (weak)"],
    ]);
}

#[test]
#[rustfmt::skip]
fn one_changed_word_is_never_sure() {
    let add = "def add(x):\n    return int(x * 100)\n";
    expect_replacing(&[
        ["money.py", add, "int", "round", ": update add in money (weak)"],
        ["money.py", add, "100", "1000", ": update add in money (weak)"],
        ["money.py", add, "*", "/", ": update add in money (weak)"],
        ["money.py", "def add(x):\n    return to_cents(x)\n", "to_cents", "to_pence", ": replace to_cents with to_pence in money (weak)"],
    ]);
}

#[test]
fn a_new_function_is_not_said_to_be_updated_in_any_folder() {
    let (old, new) = (
        "<?php\n",
        "<?php\nfunction check_token($t)\n{\n    return $t;\n}\n",
    );
    expect_rated(&[
        (&[("www/login.php", old, new)], "feat: add check_token"),
        (&[("website/login.php", old, new)], "feat: add check_token"),
        (&[("docs/login.php", old, new)], ": update login.php (weak)"),
        (&[("examples/login.php", old, new)], ": update login (weak)"),
    ]);
}

#[test]
fn a_line_of_a_recipe_or_of_a_list_is_no_key() {
    let matrix = "include:\n  - os: linux\n  - os: mac\n";
    never_claims(
        &[("matrix.yml", matrix, "include:\n  - os: linux\n")],
        "remove os",
    );
    let recipe = "all:\n\tGOOS=linux go build\n\tGOOS=darwin go build\n";
    never_claims(
        &[("Makefile", recipe, "all:\n\tGOOS=linux go build\n")],
        "remove GOOS",
    );
}

#[test]
#[rustfmt::skip]
fn a_file_that_comes_or_goes_is_called_what_it_is() {
    expect_rated(&[
        (&[("yarn.lock", "a\n", "")], ": remove yarn.lock"),
        (&[("go.sum", "", "a\n")], ": add go.sum"),
        (&[("tests/conftest.py", "def chdir():\n    pass\n", "")], ": remove conftest.py"),
        (&[("tests/helpers.js", "", "export const user = 1;\n")], ": add helpers.js (weak)"),
        (&[("tests/test_io.py", "def test_read():\n    pass\n", "")], ": remove io tests"),
    ]);
}
