use crate::broken_by;
use crate::support::Repo;

#[test]
fn a_policy_reads_the_same_however_it_was_saved() {
    let repo = Repo::new();
    let policy = "\u{feff}[rules]\r\ntype-enum = [\"fix\"] # é\r\nsubject-full-stop = \"warn\"\r\n";
    for bytes in [
        policy.as_bytes().to_vec(),
        policy.encode_utf16().flat_map(u16::to_be_bytes).collect(),
    ] {
        repo.write(".pith.toml", bytes);
        assert_eq!(broken_by(&repo, "feat: a"), ["type-enum"]);
        repo.pith(&["check", "--message", "fix: a."])
            .ok()
            .says("warning");
    }
}

#[test]
fn a_fault_names_its_line_and_the_nearest_valid_name() {
    let repo = Repo::new();
    for (policy, error) in [
        (
            "\n[subjet]",
            "line 2: unknown table `subjet`; did you mean `subject`?",
        ),
        (
            "[subject]\nmax_chars = 50",
            "line 2: unknown [subject] key `max_chars`; did you mean `max-chars`?",
        ),
        (
            "[subject]\nmax-chars = '50'",
            "line 2: `max-chars` must be a whole number",
        ),
        (
            "[subject]\nstyle = 'tasks'",
            "line 2: unknown `style` value `tasks`; did you mean `task`?",
        ),
        (
            "[subject]\nprovider = 'openai'",
            "line 2: unknown key `provider`; personal choices are git config",
        ),
        (
            "type-enum = ['a']",
            "line 1: `type-enum` belongs under [rules]",
        ),
        (
            "[rules]\nsubject-full-stop = 'warning'",
            "line 2: unknown `subject-full-stop` value `warning`; did you mean `warn`?",
        ),
        (
            "[rules]\nscope-empty = { level = 'error', wen = 'never' }",
            "did you mean `when`?",
        ),
        (
            "[rules]\ntype-case = 'lower-cas'",
            "did you mean `lower-case`?",
        ),
        (
            "[rules]\ntype-enum = 'fix'",
            "line 2: `type-enum` must be a list",
        ),
        (
            "[rules]\nheader-max-length = -1",
            "line 2: `header-max-length` must be a whole number",
        ),
        (
            "[rules]\nbody-max-length = 'error'",
            "line 2: `body-max-length` needs a number",
        ),
        ("[rules]\ntask-footer-format = 'off'", "cannot be set"),
        (
            "[task]\nbranch-pattern = '('",
            "line 2: `(` in `branch-pattern` is not a regex",
        ),
        (
            "[task]\nbranch-pattern = 'a'",
            "line 2: `branch-pattern` needs a group",
        ),
        (
            "[task]\ndefault = 'a b'",
            "line 2: the `default` task id has white space",
        ),
        ("[task]\ndefault = “a”", "use straight quotes"),
        ("[task]\ndefault\u{a0}= 'a'", "no-break space"),
        (
            "[rules]\nsubject-full-stop = ''",
            "unknown `subject-full-stop` value",
        ),
        ("[rules", ".pith.toml, line 1: "),
    ] {
        repo.write(".pith.toml", policy);
        repo.pith(&["check", "--message", "fix: a"])
            .exits(2)
            .says(error);
    }
    repo.write(".pith.toml", b"# caf\xe9\n");
    repo.pith(&["check", "--message", "fix: a"])
        .exits(2)
        .says("save it as UTF-8");
    repo.write(".pith.toml", "#".repeat(17 << 20));
    repo.pith(&["check", "--message", "fix: a"])
        .exits(2)
        .says("over 16 MiB");
}

#[test]
fn every_draft_obeys_the_policy() {
    let repo = Repo::new();
    repo.stage(
        "src/a_folder_with_a_long_name/module.py",
        "def retry_the_upload_after_a_timeout_or_an_error(call):\n    pass\n",
    );
    for rules in [
        "type-enum = ['change']",
        "scope-empty = 'error'",
        "scope-empty = 'error'\nscope-enum = ['api', 'ui']",
        "scope-empty = { when = 'always' }",
        "header-max-length = 24",
        "subject-max-length = 12",
        "subject-min-length = 50",
        "subject-case = { when = 'always', value = 'sentence-case' }\nsubject-full-stop = { when = 'always' }",
        "[subject]\nmax-chars = 1",
    ] {
        repo.write(".pith.toml", format!("[rules]\n{rules}\n"));
        let draft = repo.pith(&["suggest", "--format", "json"]).quiet().json();
        for subject in draft["alternatives"]
            .as_array()
            .unwrap()
            .iter()
            .chain([&draft["subject"]])
        {
            let subject = subject.as_str().unwrap();
            assert_eq!(broken_by(&repo, subject), [""; 0], "{rules}: {subject}");
            assert!(
                subject.chars().count() <= if rules.contains("max-chars") { 32 } else { 72 },
                "{subject}"
            );
        }
    }
}
