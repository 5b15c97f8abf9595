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
fn a_branchs_name_describes_its_first_commit() {
    for (branch, draft) in [
        ("fix/retry-dropped-uploads", "fix: retry dropped uploads"),
        (
            "ann/fix/ENG-12-retry-dropped-uploads-x7k2p",
            "fix: retry dropped uploads",
        ),
        ("feature/resumable-uploads", "feat: add resumable uploads"),
        ("fix/upload-memory-leak", "fix: prevent upload memory leak"),
        ("fix/send-file-crash", "fix: prevent send_file crash"),
        (
            "feat/resume-uploads-and-rotate-logs",
            "feat: resume uploads",
        ),
    ] {
        assert_eq!(on_branch(branch).draft(), draft, "{branch}");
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
