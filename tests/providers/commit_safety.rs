//! `git pith commit` and `task complete` make a commit in one way, which loses nothing and lets no secret out.

use crate::SUBJECT;
use crate::support::{Repo, Run};
use crate::terminal::{QUESTION, Terminal};

const COMMIT: &[&str] = &["commit", "--yes"];
const COMPLETE: &[&str] = &["task", "complete", "T-1"];
/// Makes the git that follows it in a hook or a provider act as one in another shell does.
const OTHER_SHELL: &str = "env -u GIT_INDEX_FILE git -c core.hooksPath=/dev/null";

/// `old` is changed and `new` is untracked. The branch `side` is one commit ahead, which adds `n`.
fn working() -> Repo {
    let repo = Repo::new();
    repo.sh("echo one >old && git add . && git commit -m 'chore: start'
             git switch -c side && echo n >n && git add n && git commit -m 'feat: add n'
             git switch main && echo two >>old && echo new >new");
    repo.pith(&["install"]).ok();
    repo
}

fn status(repo: &Repo) -> String {
    repo.git(&["status", "--porcelain", "-uall"]).ok().stdout
}

fn committed(repo: &Repo) -> String {
    let show = ["show", "--format=", "--name-status", "--no-renames"];
    repo.git(&show).ok().stdout
}

/// Runs each of the two commands in a repository of its own.
fn with_both(prepare: impl Fn(&Repo), check: impl Fn(&Repo, Run)) {
    for command in [COMMIT, COMPLETE] {
        let repo = working();
        prepare(&repo);
        check(&repo, repo.pith(command));
    }
}

#[test]
fn work_that_arrives_at_the_prompt_is_kept_and_the_change_is_shown_again() {
    for other_shell in [
        "echo n >n && git add n && git commit -m 'feat: add n'",
        "git pull --ff-only . side",
        "git switch side",
    ] {
        let repo = working();
        let mut terminal = Terminal::start(&repo, &[]);
        terminal.choose("d keep my words");
        terminal.press(QUESTION, "");
        repo.sh(other_shell);
        terminal.press("", "y\n");
        let shown = terminal.answer(QUESTION, "y");
        assert!(shown.contains("no longer the one that you saw"), "{shown}");
        terminal.exits(0);
        assert_eq!(committed(&repo), "A\tnew\nM\told\n");
        assert!(repo.subject().ends_with(": keep my words"));
        assert_eq!(
            (status(&repo), repo.read("n")),
            (String::new(), "n\n".into())
        );
    }
}

#[test]
fn an_edit_or_an_add_at_the_prompt_is_not_committed_unseen() {
    for (other_shell, line) in [
        ("echo three >>old", "modified old (+2 -0)"),
        ("echo more >another", "added another"),
        ("git add new", "To be committed"),
    ] {
        let repo = working();
        let mut terminal = Terminal::start(&repo, &[]);
        terminal.press(QUESTION, "");
        repo.sh(other_shell);
        terminal.press("", "y\n");
        let shown = terminal.answer(QUESTION, "n");
        assert!(shown.contains(line), "{shown}");
        terminal.exits(1);
        assert_eq!(repo.subject(), "chore: start");
    }
}

#[test]
fn a_commit_during_a_slow_provider_stops_ours_with_the_text_saved() {
    let repo = working().with_command(&format!("git merge -q side; echo '{SUBJECT}'"));
    repo.pith(COMMIT).exits(1).says("HEAD or the index changed");
    assert_eq!(repo.subject(), "feat: add n");
    assert_eq!(status(&repo), " M old\n?? new\n");
    assert_eq!(repo.read(".git/pith-message"), format!("{SUBJECT}\n"));
}

#[test]
fn during_a_slow_hook_git_holds_its_lock() {
    let add = format!("echo late >late; {OTHER_SHELL} add late 2>.git/refusal; true");
    with_both(
        |repo| repo.write_script(".git/hooks/pre-commit", &add),
        |repo, run| {
            run.ok();
            assert!(repo.read(".git/refusal").contains("index.lock"));
            assert_eq!(status(repo), "?? late\n");
        },
    );
}

#[test]
fn an_add_after_the_commit_stays_staged() {
    let add = format!("echo late >late; {OTHER_SHELL} add late");
    with_both(
        |repo| repo.write_script(".git/hooks/post-commit", &add),
        |repo, run| {
            run.ok();
            assert_eq!(status(repo), "A  late\n");
        },
    );
}

#[test]
fn another_process_keeps_its_lock() {
    with_both(
        |repo| repo.write(".git/index.lock", "theirs"),
        |repo, run| {
            assert_ne!(run.code, 0);
            run.says("index.lock");
            assert_eq!(repo.read(".git/index.lock"), "theirs");
            assert_eq!(status(repo), " M old\n?? new\n");
        },
    );
}

#[test]
fn after_ctrl_c_in_a_hook_the_index_matches_what_happened() {
    struct Case {
        hook: &'static str,
        exit_code: i32,
        status_after: &'static str,
    }
    let cases = [
        Case {
            hook: "post-commit",
            exit_code: 0,
            status_after: "",
        },
        Case {
            hook: "pre-commit",
            exit_code: 1,
            status_after: " M old\n?? new\n",
        },
    ];
    for case in cases {
        let hook = case.hook;
        for command in [COMMIT, COMPLETE] {
            let repo = working();
            repo.pith(&["task", "start", "T-1"]).ok();
            repo.write_script(&format!(".git/hooks/{hook}"), "kill -s INT 0");
            Terminal::run(&repo, command).exits(case.exit_code);
            assert_eq!(status(&repo), case.status_after);
            let is_started = repo.git(&["config", "branch.main.pithTask"]).code == 0;
            assert_eq!(is_started, command == COMMIT || case.exit_code != 0);
        }
    }
}

#[test]
fn another_shells_commit_is_not_taken_for_ours() {
    let repo = working();
    repo.sh("git add old");
    let hook = format!("{OTHER_SHELL} commit --allow-empty --only -m 'chore: theirs'");
    repo.write_script(".git/hooks/pre-commit", &hook);
    repo.pith(COMMIT).exits(1).says("Your message is saved");
    assert_eq!(status(&repo), "M  old\n?? new\n");
}

#[test]
fn an_operation_that_has_its_own_message_is_left_to_git() {
    for (start, name) in [
        ("git rebase side", "a rebase"),
        ("git rebase --apply side", "a rebase"),
        ("git rebase --exec false HEAD~", "a rebase"),
        ("git merge side", "a merge"),
        ("git cherry-pick side", "a cherry-pick"),
        ("git cherry-pick -n side~", "a cherry-pick"),
        ("git revert -n HEAD", "a revert"),
        ("git format-patch -1 --stdout side | git am", "`git am`"),
    ] {
        let repo = working();
        repo.sh(&format!(
            "git add . && git commit -m 'feat: ours'
             git switch side && echo theirs >>old && git commit -am 'feat: theirs' && git switch main
             {start} || true
             echo resolved >old && git add old"
        ));
        let head = repo.id("HEAD");
        for command in [COMMIT, COMPLETE] {
            repo.pith(command).exits(2).says(name).says("is under way");
        }
        assert_eq!(repo.id("HEAD"), head);
    }
}

#[test]
fn new_secrets_the_state_and_other_repositories_are_left_out_and_named() {
    let token = format!("npm_{}", "a1B2".repeat(9));
    let left_out = [
        ".devs/state.sqlite-wal",
        ".env",
        ".npmrc",
        "agent/",
        "credentials.json",
        "id_rsa",
    ];
    with_both(
        |repo| {
            repo.sh("git init agent && touch id_rsa && echo A=1 >.env");
            repo.write(
                ".npmrc",
                format!("//registry.example.com/:_authToken={token}\n"),
            );
            repo.write("credentials.json", r#"{"password": "x9"}"#);
            repo.write(".devs/state.sqlite-wal", "");
        },
        |repo, run| {
            let mut run = run.ok();
            for path in left_out {
                run = run.says(&format!("left out {path},"));
            }
            assert_eq!(committed(repo), "A\tnew\nM\told\n");
        },
    );
}

#[test]
fn the_state_file_is_left_out_under_any_spelling_unless_it_is_tracked() {
    struct Case {
        state_file: &'static str,
        prepare: &'static str,
        is_committed: bool,
    }
    let cases = [
        Case {
            state_file: "run/state.json",
            prepare: "",
            is_committed: false,
        },
        Case {
            state_file: "./run/state.json",
            prepare: "",
            is_committed: false,
        },
        Case {
            state_file: "link.json",
            prepare: "ln -s run/state.json link.json",
            is_committed: false,
        },
        Case {
            state_file: "run/state.json",
            prepare: "git add -N run",
            is_committed: true,
        },
    ];
    for case in cases {
        let name = case.state_file;
        with_both(
            |repo| {
                repo.write(".pith.toml", format!("[state]\nfile = \"{name}\"\n"));
                repo.write("run/state.json", r#"{"step":1}"#);
                repo.sh(case.prepare);
            },
            |repo, run| {
                let is_named = run.ok().stderr.contains("left out run/state.json,");
                assert_eq!(
                    committed(repo).contains("state.json"),
                    case.is_committed,
                    "{name}"
                );
                assert_eq!(is_named, !case.is_committed, "{name}");
            },
        );
    }
}

#[test]
fn what_git_status_hides_is_neither_committed_nor_sent() {
    let moved_submodule = "git init sub && git -C sub commit --allow-empty -m a && git add sub
         git commit -m 'chore: add sub' -- sub && git -C sub commit --allow-empty -m b";
    for (prepare, taken) in [
        ("git config status.showUntrackedFiles no", "M\told\n"),
        ("git config status.showUntrackedFiles false", "M\told\n"),
        ("git update-index --assume-unchanged old", "A\tnew\n"),
        ("git update-index --skip-worktree old", "A\tnew\n"),
        (
            &format!("{moved_submodule}; git config diff.ignoreSubmodules all"),
            "A\tnew\nM\told\n",
        ),
    ] {
        for command in [COMMIT, COMPLETE] {
            let repo = working().with_command(&format!("cat >.git/prompt; echo '{SUBJECT}'"));
            if prepare.ends_with("false") && !repo.has_git(45) {
                continue;
            }
            repo.sh(prepare);
            repo.pith(command).quiet();
            repo.git(&["config", "--unset", "diff.ignoreSubmodules"]);
            assert_eq!(committed(&repo), taken, "{prepare}");
            if command == COMMIT {
                assert_eq!(
                    repo.read(".git/prompt").contains("+new"),
                    taken.contains("new")
                );
            }
        }
    }
}

#[test]
fn a_staged_removal_is_not_undone() {
    let repo = working();
    repo.sh("git rm --cached old");
    repo.pith(COMPLETE).ok();
    assert_eq!(committed(&repo), "A\tnew\nD\told\n");
    assert_eq!(status(&repo), "?? old\n");
}

#[test]
fn a_file_and_a_folder_may_change_places() {
    let swap = "mkdir d && echo x >d/x && git add . && git commit -m 'chore: add d'
                rm -r d old && mkdir old && echo y >old/y && echo d >d";
    with_both(
        |repo| drop(repo.sh(swap)),
        |repo, run| {
            run.ok();
            assert_eq!(committed(repo), "A\td\nD\td/x\nD\told\nA\told/y\n");
        },
    );
    with_both(
        |repo| {
            repo.sh(swap);
            repo.write_script(".git/hooks/pre-commit", "exit 1");
        },
        |repo, run| {
            run.exits(1);
            assert_eq!(status(repo), " D d/x\n D old\n?? d\n?? old/y\n");
        },
    );
}

#[test]
fn a_name_is_never_read_as_a_pattern() {
    for command in [COMMIT, COMPLETE] {
        let repo = working().env("GIT_LITERAL_PATHSPECS", "1");
        repo.sh("mkdir sub && touch '.e*' ':!old' .env \"$(printf 'a\\nb')\"");
        repo.at("sub").pith(command).ok();
        assert_eq!(status(&repo), "?? .env\n");
    }
}

#[test]
fn files_that_the_arguments_choose_are_never_widened_to_all_changes() {
    let repo = working();
    repo.sh("git checkout old");
    for args in [&["-a"][..], &["--all"], &["old"], &["-s", "--", "old"]] {
        repo.pith(&[COMMIT, &["--"], args].concat())
            .exits(1)
            .says("nothing to commit");
    }
}
