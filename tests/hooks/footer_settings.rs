//! `[footer]`, `pith.footer`, stand-in ids, and `[subject] format`.

use crate::support::Repo;

fn with_policy(policy: &str) -> Repo {
    let repo = Repo::hooked();
    repo.write(".git/info/exclude", ".pith.toml\n");
    repo.write(".pith.toml", policy);
    repo
}

fn always() -> Repo {
    with_policy("[footer]\nwhen = 'always'\nsnapshot = 'never'\n")
}

#[track_caller]
fn trailers_of_next(repo: &Repo) -> String {
    repo.commit("fix: a").quiet();
    repo.trailers()
}

#[test]
fn always_writes_the_branchs_name_or_untracked() {
    let repo = Repo::hooked();
    repo.config("pith.footer", "always");
    assert_eq!(
        trailers_of_next(&repo),
        "TASK-ID: untracked\ndevs-state-snapshot: {}"
    );
    repo.pith(&["task", "show"])
        .ok()
        .says("stands in")
        .says("`main` holds no id");
    repo.git(&["switch", "--detach"]).ok();
    assert!(trailers_of_next(&repo).starts_with("TASK-ID: untracked\n"));
    repo.git(&["switch", "-c", &"long".repeat(30)]).ok();
    assert!(trailers_of_next(&repo).starts_with(&format!("TASK-ID: {}\n", "long".repeat(20))));
}

#[test]
fn origins_head_names_the_default_branch() {
    let repo = always();
    repo.git(&[
        "symbolic-ref",
        "refs/remotes/origin/HEAD",
        "refs/remotes/origin/trunk",
    ])
    .ok();
    assert_eq!(trailers_of_next(&repo), "TASK-ID: main");
    repo.git(&["switch", "-c", "trunk"]).ok();
    assert_eq!(trailers_of_next(&repo), "TASK-ID: untracked");
}

#[test]
fn the_policy_outranks_git_config_and_never_reads_no_state() {
    let repo = with_policy("[footer]\nwhen = 'never'\n")
        .env("PITH_TASK_ID", "T-1")
        .env("PITH_STATE", "broken");
    repo.config("pith.footer", "always");
    assert_eq!(trailers_of_next(&repo), "");
    repo.commit("fix: b\n\nTASK-ID: mine").quiet();
    assert_eq!(repo.message(), "fix: b\n\nTASK-ID: mine\n");
}

#[test]
fn a_wrong_pith_footer_is_a_warning() {
    let repo = Repo::hooked();
    repo.config("pith.footer", "allways");
    repo.commit("fix: a").ok().says("use task, always or never");
    repo.pith(&["doctor"]).exits(1).says("pith.footer");
}

#[test]
fn a_stand_in_gives_way_in_an_amend() {
    for (on_branch, learn_task) in [
        ("true", "git-pith task start ENG-1"),
        ("git switch -c retry", "git-pith task start ENG-1"),
        ("git switch -c retry", "git branch -m ENG-1-retry"),
        (
            "git switch -c retry",
            "git switch -c ENG-1; git branch -D retry",
        ),
    ] {
        let repo = always();
        repo.sh(on_branch);
        repo.commit("fix: a").ok();
        repo.sh(learn_task);
        repo.git(&["commit", "-q", "--amend", "--no-edit"]).quiet();
        assert_eq!(repo.trailers(), "TASK-ID: ENG-1", "{learn_task}");
    }
}

#[test]
fn a_real_id_that_is_also_a_branchs_name_stays() {
    let repo = always();
    repo.git(&["switch", "-c", "ENG-1"]).ok();
    repo.commit("fix: a").ok();
    repo.env("PITH_TASK_ID", "other")
        .git(&["commit", "--amend", "--no-edit"])
        .ok();
    assert_eq!(repo.trailers(), "TASK-ID: ENG-1");
}

#[test]
fn a_stand_in_gives_way_in_a_squash_and_stays_where_there_is_no_other() {
    for (start, expected) in [
        ("git-pith task start ENG-1", "TASK-ID: ENG-1"),
        ("true", "TASK-ID: retry"),
    ] {
        let repo = always();
        repo.git(&["switch", "-c", "retry"]).ok();
        repo.commit("fix: a").ok();
        repo.sh(start);
        repo.commit("fix: b").ok();
        repo.sh("git switch main; git merge --squash retry; git commit --no-edit");
        assert_eq!(repo.trailers(), expected);
    }
}

#[test]
fn an_edited_revert_gets_the_footer_that_every_commit_has() {
    let repo = always();
    repo.commit("fix: a").ok();
    repo.git_editing(&["revert", "--edit", "HEAD"], ":").ok();
    assert_eq!(repo.trailers(), "TASK-ID: untracked");
}

#[test]
fn a_required_task_takes_no_stand_in() {
    let required = "[footer]\nwhen = 'always'\n[rules]\ntask-id-required = 'error'\n";
    let repo = with_policy(required);
    repo.git(&["switch", "-c", "retry"]).ok();
    repo.commit("fix: a").exits(1).says("task-id-required");
    repo.commit("fix: a\n\nTASK-ID: untracked")
        .exits(1)
        .says("task-id-required");
    repo.write(
        ".pith.toml",
        format!("{required}[task]\ndefault = 'untracked'\n"),
    );
    repo.commit("fix: a").quiet();
}

#[test]
fn a_team_can_have_refs_and_no_snapshot() {
    let repo = with_policy(
        "[footer]\ntask-key = 'Refs'\nsnapshot = 'state'\n[task]\nkeys = ['ENG']\n[rules]\ntask-id-required = 'error'\n",
    );
    repo.git(&["switch", "-c", "ann/eng-204-retry"]).ok();
    assert_eq!(trailers_of_next(&repo), "Refs: ENG-204");
    assert_eq!(
        trailers_of_next(&repo.env("PITH_STATE", r#"{"a":1}"#)),
        "Refs: ENG-204\ndevs-state-snapshot: {\"a\":1}"
    );
    for (typed, stored) in [
        ("Refs: #4, #5", "Refs: #4, #5\nRefs: ENG-204"),
        ("Refs: ENG-9", "Refs: ENG-9"),
        ("TASK-ID: old", "TASK-ID: old"),
    ] {
        repo.commit(&format!("fix: a\n\n{typed}")).quiet();
        assert_eq!(repo.trailers(), stored);
    }
    repo.pith(&["check", "main.."]).ok();
    assert_eq!(
        repo.pith(&["task", "message", "ENG-1"]).ok().stdout,
        "task: complete ENG-1\n\nRefs: ENG-1\n"
    );
}

#[test]
fn a_completion_names_its_own_task() {
    let repo = Repo::hooked();
    repo.pith(&["task", "start", "task-1"]).ok();
    repo.commit("task: complete task-99").quiet();
    assert_eq!(repo.trailers(), "TASK-ID: task-99\ndevs-state-snapshot: {}");
}

#[test]
fn a_detached_task_follows_to_a_new_branch_and_to_no_other() {
    let repo = Repo::hooked();
    repo.sh("git branch older; git worktree add --detach ../agent");
    let agent = repo.at("../agent");
    let current = || {
        agent
            .pith(&["task", "show", "--format", "json"])
            .ok()
            .json()
    };
    agent
        .pith(&["task", "start", "T-1", "Retry", "uploads"])
        .ok();
    agent.commit("fix: a").ok();
    agent.git(&["switch", "older"]).ok();
    assert!(current()["task_id"].is_null());
    agent.sh("git switch --detach -; git switch -c x");
    assert!(trailers_of_next(&agent).starts_with("TASK-ID: T-1\n"));
    agent.git(&["branch", "-m", "renamed"]).ok();
    assert_eq!(
        (&current()["task_id"], &current()["title"]),
        (&"T-1".into(), &"Retry uploads".into())
    );
    agent.sh("git-pith task stop; git switch --detach");
    assert!(current()["task_id"].is_null());
}

#[test]
fn task_show_says_why_there_is_no_task() {
    let repo = Repo::hooked();
    repo.git(&["switch", "-c", "ann/eng-1-retry"]).ok();
    repo.pith(&["task", "show"])
        .ok()
        .says("if ENG is your tracker's key");
    repo.write(".devs/.keep", "");
    let sql = "CREATE TABLE tasks(id, status); INSERT INTO tasks VALUES (1, 'in_progress'), (2, 'in_progress')";
    rusqlite::Connection::open(repo.dir.join(".devs/state.sqlite"))
        .unwrap()
        .execute_batch(sql)
        .unwrap();
    for command in [
        &["task", "show"][..],
        &["task", "show", "--format", "json"],
        &["doctor"],
    ] {
        repo.pith(command).says("several tasks (2) are in progress");
    }
}

#[test]
fn the_format_is_added_once_and_the_rules_read_inside_it() {
    let repo = with_policy(
        "[subject]\nformat = '{emoji} [{task}] {header}'\n[rules]\nheader-max-length = 12\n",
    );
    repo.config("pith.footer", "always");
    repo.git(&["switch", "-c", "retry"]).ok();
    repo.commit("fix: a").quiet();
    assert_eq!(repo.subject(), "🐛 fix: a");
    repo.pith(&["task", "start", "ENG-1"]).ok();
    repo.git_editing(&["commit", "-q", "--amend"], ":").quiet();
    repo.git(&["commit", "-q", "--amend", "--no-edit"]).quiet();
    assert_eq!(repo.subject(), "🐛 [ENG-1] fix: a");
    repo.commit("[ENG-7] docs: b").quiet();
    assert_eq!(
        repo.message(),
        "📝 [ENG-7] docs: b\n\nTASK-ID: ENG-7\ndevs-state-snapshot: {}\n"
    );
    repo.pith(&["check", "main.."]).ok();
    let run = repo
        .pith(&["check", "--message", "[ENG-1] fix: a.", "--format", "json"])
        .exits(1);
    assert_eq!(run.json()["problems"][0]["column"], 15);
    repo.commit("[ENG-1] Fix:a")
        .exits(1)
        .says("try: 🐛 [ENG-1] fix: a");
    repo.config("pith.autofix", "true");
    repo.commit("Fix:a").ok();
    assert_eq!(repo.subject(), "🐛 [ENG-1] fix: a");
}

#[test]
fn a_format_leaves_gits_own_subjects_alone() {
    let repo = with_policy("[subject]\nformat = '{task} {header}'\n[task]\nissue-numbers = true\n");
    repo.git(&["switch", "-c", "12-retry"]).ok();
    repo.commit("fix: a").quiet();
    assert_eq!(
        repo.message(),
        "fix: a\n\nTASK-ID: #12\ndevs-state-snapshot: {}\n"
    );
    repo.env("PITH_TASK_ID", "T-1")
        .git(&["revert", "--no-edit", "HEAD"])
        .ok();
    assert_eq!(repo.subject(), "Revert \"fix: a\"");
}

#[test]
fn a_wrong_setting_is_an_error_with_its_line() {
    for (policy, cause) in [
        ("[subject]\nformat = '[{task}]'", "needs {header}"),
        ("[footer]\nwhen = 'allways'", "did you mean `always`"),
        ("[footer]\ntask-key = 'Refs:'", "without its colon"),
        ("[task]\nkeys = ['ENG-']", "before the dash"),
    ] {
        with_policy(policy)
            .commit("fix: a")
            .exits(1)
            .says("line 2")
            .says(cause);
    }
}
