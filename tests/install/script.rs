use crate::support::{BINARY, ROOT, Repo, Run};

fn install_sh(repo: &Repo, args: &[&str]) -> Run {
    repo.run(
        &format!("{ROOT}/install.sh"),
        &[args, &["--binary", BINARY]].concat(),
        "",
    )
}

#[test]
fn it_places_the_binary_and_the_manual_and_installs_the_hooks() {
    let repo = Repo::new();
    install_sh(&repo.at(".."), &["repo", "--task", "t-1"])
        .ok()
        .says("is not on PATH")
        .says("TASK-ID: t-1");
    assert!(
        repo.read("../.local/share/man/man1/git-pith.1")
            .contains(".TH git-pith 1")
    );
    assert!(
        repo.read(".git/hooks/commit-msg")
            .contains(".local/bin/git-pith")
    );
    repo.commit("fix: a").quiet();
    assert!(repo.trailers().contains("t-1"));
}

#[test]
fn it_takes_the_current_repository_and_a_chosen_folder() {
    let repo = Repo::new().env("PITH_BIN_DIR", "../tools");
    install_sh(&repo, &[]).ok();
    assert!(repo.exists("../tools/git-pith") && repo.exists(".git/hooks/commit-msg"));
}

#[test]
fn a_wrong_repository_is_found_before_anything_is_done() {
    let repo = Repo::folder();
    install_sh(&repo, &["nowhere"])
        .exits(2)
        .says("nowhere is not a git repository");
    assert!(!repo.exists("../.local"));
}

#[test]
fn the_demo_makes_real_commits_and_touches_nothing() {
    let repo = Repo::new().env("PITH_SKIP", "1");
    let before = repo.sh("find .. | sort").stdout;
    install_sh(&repo, &["--demo"])
        .ok()
        .says("TASK-ID: task-042")
        .says("try: feat: retry dropped uploads")
        .says("3 checked");
    assert_eq!(repo.sh("find .. | sort").stdout, before);
}

#[test]
fn only_a_first_install_turns_the_footer_on() {
    let footer = |repo: &Repo| repo.git(&["config", "pith.footer"]).stdout;
    let repo = Repo::new();
    install_sh(&repo, &[]).ok();
    assert_eq!(footer(&repo), "always\n");
    install_sh(&repo, &["--footer", "never"]).ok();
    install_sh(&repo, &[]).ok();
    assert_eq!(footer(&repo), "never\n");

    let set_up_before = Repo::hooked();
    install_sh(&set_up_before, &[]).ok();
    assert_eq!(footer(&set_up_before), "");
}

#[cfg(unix)]
#[test]
fn only_a_first_install_in_a_terminal_asks() {
    let in_terminal = |repo: &Repo, flags: &[&str]| {
        let mut command = repo
            .env("PITH_PROVIDER", "command")
            .command(&format!("{ROOT}/install.sh"));
        command.args(["--binary", BINARY]).args(flags);
        rexpect::session::spawn_command(command, Some(60_000)).unwrap()
    };
    let settings = |repo: &Repo| {
        repo.git(&["config", "--get-regexp", "pith.(autofix|footer)"])
            .stdout
    };
    let repo = Repo::new();
    let mut terminal = in_terminal(&repo, &[]);
    for question in ["Finish your words? [Y/n]", "with a task? [Y/n]"] {
        terminal.exp_string(question).unwrap();
        terminal.send_line("").unwrap();
    }
    terminal.exp_eof().unwrap();
    assert_eq!(settings(&repo), "pith.autofix true\npith.footer always\n");
    assert!(!in_terminal(&repo, &[]).exp_eof().unwrap().contains("[Y/n]"));

    let unasked = Repo::new();
    in_terminal(&unasked, &["--yes"]).exp_eof().unwrap();
    assert_eq!(settings(&unasked), "pith.footer always\n");
}
