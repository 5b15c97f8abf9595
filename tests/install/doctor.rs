use crate::support::Repo;

#[test]
fn a_sound_set_up_ends_with_the_next_footer() {
    let run = Repo::hooked()
        .env("PITH_TASK_ID", "t-1")
        .pith(&["doctor"])
        .quiet();
    assert!(
        run.stdout
            .ends_with("  TASK-ID: t-1\n  devs-state-snapshot: {}\n"),
        "{}",
        run.stdout
    );
}

#[test]
fn each_fault_is_named_with_its_repair() {
    Repo::new()
        .pith(&["doctor"])
        .exits(1)
        .says("not installed; run `git pith install`");
    for (damage, complaint) in [
        ("chmod -x .git/hooks/commit-msg", "not executable"),
        ("echo true >.git/hooks/commit-msg", "another program's"),
        ("echo '[rule]' >.pith.toml", "did you mean `rules`"),
        ("git config pith.autofix maybe", "true or false"),
        (
            "printf '[state]\\nfile = \"s.json\"' >.pith.toml",
            "s.json: it is missing",
        ),
    ] {
        let repo = Repo::hooked();
        repo.sh(damage);
        repo.pith(&["doctor"]).exits(1).says(complaint);
    }
}

#[test]
fn commitlint_users_are_shown_the_way_over() {
    for (file, command) in [
        (".commitlintrc.yml", "git pith import .commitlintrc.yml"),
        ("commitlint.config.js", "--print-config json"),
        ("package.json", "import package.json"),
    ] {
        let repo = Repo::new();
        repo.write(file, r#"{"commitlint": {}}"#);
        repo.pith(&["install"]).ok().says(command);
        repo.pith(&["doctor"]).ok().says(command);
    }
}
