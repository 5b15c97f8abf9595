//! Drafts from what the author has already said.

use crate::support::Repo;

const UPLOAD: &str = "def send_file(path):\n    data = read(path)\n    return post(data)\n";

/// A repository on a new branch, with a change to `upload.py` staged.
fn on_branch(name: &str) -> Repo {
    let changed = UPLOAD.replace("post(data)", "post(data) or post(data[:]) or 0");
    let repo = Repo::with(&[("upload.py", UPLOAD, &changed)]);
    repo.git(&["checkout", "-qB", name]).ok();
    repo
}

fn suggest(repo: &Repo, arguments: &[&str]) -> String {
    repo.pith(&[&["suggest"], arguments].concat())
        .ok()
        .stdout
        .trim_end()
        .to_owned()
}

fn commit_and_stage_more(repo: &Repo, message: &str) {
    repo.git(&["commit", "-qm", message]).ok();
    repo.sh("echo 'LIMIT = 3' >>upload.py; git add upload.py");
}

#[test]
fn a_branchs_name_that_makes_a_sentence_describes_its_first_commit() {
    for branch in [
        "fix/retry-dropped-uploads",
        "ann/fix/ENG-12-retry-dropped-uploads-x7k2p",
        "fix/ops-8592-prd-697-retry-dropped-uploads",
    ] {
        assert_eq!(
            on_branch(branch).rated_draft(),
            "fix: retry dropped uploads",
            "{branch}"
        );
    }
}

#[test]
fn a_name_that_only_names_what_changes_is_weak() {
    assert_eq!(
        on_branch("fix/upload-data").rated_draft(),
        "fix: upload data (weak)"
    );
    let repo = Repo::with(&[("theme.py", "x = 1\n", "x = 1\ndark_mode = True\n")]);
    repo.git(&["checkout", "-qb", "feat/dark-mode"]).ok();
    assert_eq!(repo.rated_draft(), "feat: add dark mode (weak)");
}

#[test]
fn a_name_that_makes_no_sentence_or_that_the_diff_does_not_show_gives_way_to_it() {
    for branch in [
        "feat/top-ten-list",
        "fix/upload-memory-leak",
        "kmo-retry-dropped-uploads",
        "fix/send-file-crash",
        "remove-upload-is-broken",
        "rotate-old-logs",
        "push-kxqzyttsoktu",
    ] {
        let draft = on_branch(branch).rated_draft();
        assert!(
            draft.ends_with(": update send_file in upload (weak)"),
            "{branch}: {draft}"
        );
    }
}

#[test]
fn the_template_is_learned_from_local_remote_former_and_merged_branches() {
    for teach in [
        "git branch $name",
        "git update-ref refs/remotes/origin/$name HEAD",
        "git checkout -qb $name; git checkout -q -; git branch -qD $name",
        "git stash -q; git checkout -qb $name; git commit -q --allow-empty -m 'fix: mend'; git checkout -q -
         git merge -q --no-ff --no-edit $name; git branch -qD $name; git stash pop -q --index; rm -r .git/logs",
    ] {
        let repo = on_branch("main");
        repo.sh(&format!("for name in kmo-infra-11-dark-mode kmo-login-infra-12 kmo-tabs; do {teach}; done"));
        repo.git(&["checkout", "-qb", "kmo-retry-dropped-uploads-infra-13"]).ok();
        let draft = repo.rated_draft();
        assert!(draft.ends_with(": retry dropped uploads"), "{teach}: {draft}");
    }
}

#[test]
fn a_name_that_says_too_little_changes_no_description() {
    let description = |branch| {
        on_branch(branch)
            .pith(&["suggest", "--format", "json"])
            .json()["description"]
            .clone()
    };
    for branch in ["patch-1", "wip", "docs", "fix/1415-1784397045"] {
        assert_eq!(description(branch), description("main"), "{branch}");
    }
}

#[test]
fn a_later_commit_does_not_repeat_the_name_even_in_another_clone() {
    let repo = on_branch("fix/retry-dropped-uploads");
    commit_and_stage_more(&repo, "fix: try twice");
    assert!(!repo.draft().contains("dropped"));
    repo.sh("rm -r .git/logs");
    assert!(!repo.draft().contains("dropped"));
}

#[test]
fn a_name_that_the_diff_contradicts_is_dropped() {
    let bump = Repo::with(&[("requirements.txt", "rich==1.2.0\n", "rich==1.3.0\n")]);
    bump.git(&["checkout", "-qb", "feat/add-dark-mode"]).ok();
    assert_eq!(bump.draft(), "chore(deps): bump rich to 1.3.0");
    let addition = Repo::with(&[("cache.py", "", "def warm_cache():\n    pass\n")]);
    addition.git(&["checkout", "-qb", "remove-the-cache"]).ok();
    assert!(!addition.draft().contains("remove"));
}

#[test]
fn a_prefix_counts_only_as_far_as_the_merges_bear_it_out() {
    let repo = Repo::with(&[("upload.py", UPLOAD, UPLOAD)]);
    repo.sh(
        "trunk=$(git branch --show-current); for n in 1 2 3 4 5 6 7 8 9 10 11 12; do
        git checkout -qb feature/b$n; echo \"x = $n\" >>upload.py; git commit -qam 'fix: mend'
        git checkout -q $trunk; git merge -q --no-ff --no-edit feature/b$n; done
        git checkout -qb feature/upload-limit; echo 'x = 0' >>upload.py; git add .",
    );
    assert!(repo.draft().starts_with("fix: "), "{}", repo.draft());
}

#[test]
fn a_tasks_title_describes_its_first_commit_before_the_branchs_name() {
    let repo = on_branch("fix/retry-dropped-uploads");
    repo.pith(&[
        "task",
        "start",
        "ENG-12",
        "Fix the stalled upload of large files",
    ])
    .ok();
    assert!(
        repo.draft().starts_with("fix: ")
            && repo.draft().ends_with("stalled upload of large files"),
        "{}",
        repo.draft()
    );
    commit_and_stage_more(&repo, "fix: try twice\n\nTASK-ID: ENG-12");
    assert!(!repo.draft().contains("stalled"));
}

#[test]
fn a_hint_only_gets_a_prefix_and_beats_everything_else() {
    let repo = on_branch("fix/retry-dropped-uploads");
    assert_eq!(
        suggest(&repo, &["--hint", "survive a flaky network"]),
        "fix: survive a flaky network"
    );
    assert_eq!(
        suggest(&repo, &["--hint", "perf(net): post less"]),
        "perf(net): post less"
    );
    assert_eq!(
        repo.env("PITH_HINT", "survive a storm").draft(),
        "fix: survive a storm"
    );
}

#[test]
fn a_hint_stays_one_line_with_no_trailer_or_secret() {
    let token = format!("ghp_{}", "a1B2c3".repeat(6));
    let draft = suggest(
        &on_branch("main"),
        &["--hint", &format!("use {token}\n\nTASK-ID: t-1\u{1b}[2J")],
    );
    assert!(
        !draft.contains(['\n', '\u{1b}']) && !draft.contains("a1B2c3"),
        "{draft}"
    );
    assert!(
        !on_branch(&format!("fix/upload-with-{token}"))
            .draft()
            .to_lowercase()
            .contains("a1b2c3")
    );
}

#[test]
fn the_type_the_scope_and_the_mark_can_be_fixed() {
    let repo = on_branch("fix/retry-dropped-uploads");
    assert_eq!(
        suggest(&repo, &["--type", "perf", "--scope", "net", "--breaking"]),
        "perf(net)!: retry dropped uploads"
    );
    let refused = repo.pith(&["suggest", "--type", "banana"]);
    assert!(
        refused.stderr.contains("banana") && refused.stdout.is_empty(),
        "{}",
        refused.stderr
    );
}

#[test]
fn a_range_takes_the_type_that_releases_the_most_and_keeps_the_mark() {
    let repo = on_branch("main");
    repo.sh("git tag start");
    commit_and_stage_more(
        &repo,
        "fix(net): wait longer\n\nBREAKING CHANGE: the limit is gone",
    );
    assert_eq!(suggest(&repo, &["start..HEAD"]), "fix(net): wait longer");
    commit_and_stage_more(&repo, "feat: resume uploads");
    commit_and_stage_more(&repo, "wip");
    assert_eq!(suggest(&repo, &["start..HEAD"]), "feat!: resume uploads");
    assert!(
        repo.pith(&["suggest", "HEAD..HEAD"])
            .stderr
            .contains("holds no commits")
    );
}

#[test]
fn a_name_that_says_the_opposite_of_the_edit_is_dropped() {
    let lodash =
        |version| format!("{{\n  \"dependencies\": {{\n    \"lodash\": \"{version}\"\n  }}\n}}\n");
    let (old, new) = (lodash("4.17.20"), lodash("4.17.21"));
    let bump = ("package.json", old.as_str(), new.as_str());
    let login = (
        "app.py",
        "x = 1\n",
        "x = 1\n\ndef login(user):\n    return user\n",
    );
    let renamed = UPLOAD.replace("send_file", "post_file");
    let edited = UPLOAD.replace("read(path)", "load(path)");
    for (branch, edit, description) in [
        (
            "disable-cache",
            ("app.yml", "cache: false\n", "cache: true\n"),
            "set cache to true in app.yml",
        ),
        (
            "increase-timeout-to-60",
            ("app.yml", "timeout: 10\n", "timeout: 30\n"),
            "set timeout to 30 in app.yml",
        ),
        ("chore/bump-lodash-to-5.0.0", bump, "bump lodash to 4.17.21"),
        ("downgrade-lodash", bump, "bump lodash to 4.17.21"),
        ("remove-lodash", bump, "bump lodash to 4.17.21"),
        (
            "rename-post-file-to-send-file",
            ("a.py", UPLOAD, &renamed),
            "rename send_file to post_file",
        ),
        (
            "remove-send-file",
            ("a.py", UPLOAD, &edited),
            "update send_file in a.py",
        ),
        (
            "feat/dark-mode",
            ("a.py", UPLOAD, &renamed),
            "rename send_file to post_file",
        ),
        ("test/add-login-tests", login, "add login function"),
        ("docs/update-readme", login, "add login function"),
        ("claude/elegant-wozniak", login, "add login function"),
    ] {
        let repo = Repo::with(&[edit]);
        repo.git(&["checkout", "-qb", branch]).ok();
        let draft = repo.draft();
        assert!(
            draft.ends_with(&format!(": {description}")),
            "{branch}: {draft}"
        );
    }
}

#[test]
fn a_title_that_is_a_sentence_stays_as_it_is() {
    for (title, description) in [
        ("Survive a flaky network", "survive a flaky network"),
        (
            "[Bug] Uploads fail when the file is empty",
            "uploads fail when the file is empty",
        ),
        ("修复上传失败", "修复上传失败"),
    ] {
        let repo = on_branch("main");
        repo.pith(&["task", "start", "T-1", title]).ok();
        assert!(
            repo.draft().ends_with(&format!(": {description}")),
            "{}",
            repo.draft()
        );
    }
}

#[test]
fn a_hint_is_kept_whole_as_far_as_the_check_allows_and_in_the_alternatives() {
    let hint = "send each chunk of a large upload three times before the whole file is given up";
    let reply = on_branch("main")
        .pith(&["suggest", "--hint", hint, "--format", "json"])
        .json();
    assert_eq!(reply["description"], hint);
    let alternatives = reply["alternatives"].as_array().unwrap();
    assert!(!alternatives.is_empty());
    assert!(
        alternatives
            .iter()
            .all(|other| other.as_str().unwrap().ends_with(hint))
    );
    assert!(
        !suggest(&on_branch("main"), &["--hint", "set password=swordfish"]).contains("swordfish")
    );
}

#[test]
fn a_scope_that_cannot_stand_in_a_subject_is_an_error() {
    let repo = on_branch("main");
    for scope in ["a): x", "a\nTASK-ID: 1", &"a".repeat(90)] {
        repo.pith(&["suggest", "--scope", scope])
            .exits(2)
            .says("--scope");
    }
}

#[test]
fn reverted_work_does_not_describe_a_range() {
    let repo = on_branch("main");
    repo.sh("git tag start");
    for message in [
        "feat: resume uploads",
        "revert: feat: resume uploads",
        "fix: stop a crash",
    ] {
        commit_and_stage_more(&repo, message);
    }
    assert_eq!(suggest(&repo, &["start..HEAD"]), "fix: stop a crash");
}
