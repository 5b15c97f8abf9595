//! Lines that people add to our scripts: they keep running, or are set aside with a message.

use crate::support::{ROOT, Repo};
use crate::tools::{put_released_stub, with_older_git};

const MINE: &str = "echo mine >>\"$HOME/ran\"";
const GLOBAL: &str = "../.config/git/pith-hooks";

/// A set of released scripts under `tests/release/stubs`, and the folder that it belongs in.
struct Kind {
    stubs: &'static str,
    folder: &'static str,
}

#[rustfmt::skip]
const KINDS: &[Kind] = &[
    Kind { stubs: "private", folder: ".git/hooks" },
    Kind { stubs: "after-earlier", folder: ".git/hooks" },
    Kind { stubs: "tracked", folder: ".githooks" },
    Kind { stubs: "global", folder: GLOBAL },
    Kind { stubs: "husky", folder: ".husky" },
    Kind { stubs: "format-2/private", folder: ".git/hooks" },
    Kind { stubs: "format-2/npm", folder: ".git/hooks" },
    Kind { stubs: "format-2/tracked", folder: ".githooks" },
    Kind { stubs: "format-2/tracked-acd79da", folder: ".githooks" },
    Kind { stubs: "format-2/global", folder: GLOBAL },
    Kind { stubs: "husky-2", folder: ".husky" },
];

impl Kind {
    fn named(stubs: &str) -> &'static Self {
        KINDS.iter().find(|kind| kind.stubs == stubs).unwrap()
    }

    fn set_up(&self) -> Repo {
        let repo = with_older_git(&Repo::new());
        for entry in
            std::fs::read_dir(format!("{ROOT}/tests/release/stubs/{}", self.stubs)).unwrap()
        {
            let name = entry.unwrap().file_name().into_string().unwrap();
            let stub = format!("{}/{name}", self.stubs);
            put_released_stub(&repo, &stub, &self.path(&name));
        }
        match self.folder {
            GLOBAL => drop(repo.sh("git config --global core.hooksPath ~/.config/git/pith-hooks")),
            ".husky" => {
                repo.write_script(".husky/_/commit-msg", "sh -e .husky/commit-msg \"$@\"");
                repo.config("core.hooksPath", ".husky/_");
            }
            folder => repo.config("core.hooksPath", folder),
        }
        repo
    }

    fn path(&self, hook: &str) -> String {
        format!("{}/{hook}", self.folder)
    }

    fn copies(&self) -> String {
        format!("{}.edited", self.folder)
    }

    /// Runs `install` or `uninstall`, and returns its warnings.
    #[track_caller]
    fn run(&self, repo: &Repo, command: &str) -> String {
        let mut args = vec![command];
        if self.folder == GLOBAL {
            args.push("--global");
        }
        repo.pith(&args).ok().stderr
    }
}

fn edit(repo: &Repo, path: &str, change: impl Fn(&str) -> String) {
    let script = repo.read(path);
    let changed = change(&script);
    assert_ne!(changed, script);
    repo.write("../changed", changed);
    // Written by a child, as in `write_script`.
    repo.sh(&format!("cat ../changed >'{path}'"));
}

/// Adds our line under the heading, which is inside the block of a husky script.
fn add_line(script: &str) -> String {
    script
        .replacen("removes it.\n", &format!("removes it.\n{MINE}\n"), 1)
        .replace(&format!("{MINE}\n)\n"), &format!(")\n{MINE}\n"))
}

#[track_caller]
fn assert_runs_once_and_checks(repo: &Repo) {
    repo.sh("rm -f ~/ran");
    repo.commit("Bad").exits(1).says("type-empty");
    assert_eq!(repo.read("../ran"), "mine\n");
}

#[test]
fn no_released_script_counts_as_edited() {
    for kind in KINDS {
        for commands in [&["uninstall"][..], &["install", "install", "uninstall"]] {
            let repo = kind.set_up();
            for command in commands {
                let warnings = kind.run(&repo, command);
                assert!(!warnings.contains("edited"), "{}: {warnings}", kind.stubs);
            }
            assert!(!repo.exists(&kind.copies()), "{}", kind.stubs);
        }
    }
}

#[test]
fn an_added_line_still_runs_after_install_and_is_set_aside_by_uninstall() {
    for kind in KINDS {
        let (repo, path) = (kind.set_up(), kind.path("commit-msg"));
        edit(&repo, &path, add_line);
        let edited = repo.read(&path);
        assert!(kind.run(&repo, "install").contains("has been edited"));
        let by_npm = kind.run(&repo.env("npm_lifecycle_event", "prepare"), "install");
        assert!(!by_npm.contains("edited"), "{by_npm}");
        assert_eq!(repo.read(&path), edited, "{}", kind.stubs);
        assert_runs_once_and_checks(&repo);

        assert!(kind.run(&repo, "uninstall").contains(".edited/commit-msg"));
        assert_eq!(repo.read(&format!("{}/commit-msg", kind.copies())), edited);
        repo.commit("Bad").ok();
    }
}

#[test]
fn an_edit_is_found_wherever_it_is() {
    let changes: [fn(&str) -> String; 5] = [
        |script| script.replacen("#!/bin/sh\n", &format!("#!/bin/sh\n{MINE}\n"), 1),
        |script| format!("{}{MINE}\n", script.replace("exec ", "")),
        |script| script.replace("hook commit-msg \"$@\"", "hook commit-msg \"$@\" 2>&1"),
        |script| script.replacen("#!/bin/sh", "#!/bin/sh -x", 1),
        |script| script.replacen("removes it.\n", "removes it.\nexit 0\n", 1),
    ];
    for kind in ["format-2/private", "format-2/npm", "tracked"].map(Kind::named) {
        let (repo, path) = (kind.set_up(), kind.path("commit-msg"));
        for (index, change) in changes.into_iter().enumerate() {
            edit(&repo, &path, change);
            let edited = repo.read(&path);
            kind.run(&repo, "install");
            assert_eq!(repo.read(&path), edited);
            kind.run(&repo, "uninstall");
            let number = if index == 0 {
                String::new()
            } else {
                format!(".{}", index + 1)
            };
            assert_eq!(
                repo.read(&format!("{}/commit-msg{number}", kind.copies())),
                edited
            );
            kind.run(&repo, "install");
        }
    }
}

#[test]
fn a_line_that_could_never_run_is_set_aside_with_a_message() {
    for kind in ["format-2/private", "format-2/npm", "private"].map(Kind::named) {
        for hook in ["commit-msg", "prepare-commit-msg"] {
            let (repo, path) = (kind.set_up(), kind.path(hook));
            edit(&repo, &path, |script| format!("{script}\n{MINE}\n"));
            let warnings = kind.run(&repo, "install");
            assert!(
                warnings.contains("do not run"),
                "{}: {warnings}",
                kind.stubs
            );
            assert!(
                repo.read(&format!("{}/{hook}", kind.copies()))
                    .contains(MINE)
            );
            assert!(!repo.read(&path).contains(MINE));
        }
    }
}

#[test]
fn an_edited_script_follows_the_binary_and_loses_its_carriage_returns() {
    let kind = Kind::named("format-2/private");
    let (repo, path) = (kind.set_up(), kind.path("commit-msg"));
    let wanted = add_line(&repo.read(&path));
    edit(&repo, &path, |_| {
        wanted
            .replace("pith='", "pith='/gone")
            .replace('\n', "\r\n")
    });
    kind.run(&repo, "install");
    assert_eq!(repo.read(&path), wanted);
}

#[test]
fn lines_around_a_husky_block_stay_in_the_script() {
    let changes: [fn(&str) -> String; 2] = [
        |script| format!("{MINE}\n{script}"),
        |script| format!("{script}{MINE}\n"),
    ];
    for kind in ["husky", "husky-2"].map(Kind::named) {
        for change in changes {
            let (repo, path) = (kind.set_up(), kind.path("commit-msg"));
            edit(&repo, &path, change);
            kind.run(&repo, "install");
            repo.commit("fix: a").ok();
            assert_eq!(repo.read("../ran"), "mine\n");
            kind.run(&repo, "uninstall");
            assert!(repo.read(&path).contains(MINE) && !repo.read(&path).contains("pith"));
        }
    }
}

#[test]
fn a_husky_block_without_its_last_line_loses_nothing() {
    let kind = Kind::named("husky-2");
    let (repo, path) = (kind.set_up(), kind.path("commit-msg"));
    edit(&repo, &path, |script| {
        script.replace("# end of the git-pith hook", MINE)
    });
    kind.run(&repo, "install");
    kind.run(&repo, "install");
    repo.commit("fix: a").ok();
    assert_eq!(repo.read("../ran"), "mine\n");
}

#[test]
fn an_edited_forwarder_keeps_running_even_after_uninstall() {
    for kind in ["global", "format-2/global"].map(Kind::named) {
        let repo = kind.set_up();
        edit(&repo, &kind.path("pre-commit"), add_line);
        kind.run(&repo, "install");
        assert!(kind.run(&repo, "uninstall").contains("pre-commit"));
        repo.commit("Bad").ok();
        assert_eq!(repo.read("../ran"), "mine\n");
    }
}

#[test]
fn an_edited_pre_push_that_blocks_git_lfs_is_set_aside() {
    for kind in ["private", "global"].map(Kind::named) {
        let (repo, path) = (kind.set_up(), kind.path("pre-push"));
        edit(&repo, &path, add_line);
        repo.sh("git config filter.lfs.clean cat; mkdir -p .git/lfs/objects");
        repo.commit("fix: a").ok().says(".edited/pre-push");
        assert!(repo.read(&path).contains("git lfs pre-push"));
        assert!(
            repo.read(&format!("{}/pre-push", kind.copies()))
                .contains(MINE)
        );
    }
}

#[test]
fn an_edited_script_that_a_manager_renamed_is_set_aside() {
    let kind = Kind::named("format-2/npm");
    let repo = kind.set_up();
    edit(&repo, &kind.path("commit-msg"), add_line);
    repo.sh("mv .git/hooks/commit-msg .git/hooks/commit-msg.old");
    assert!(
        kind.run(&repo, "install")
            .contains(".edited/commit-msg.old")
    );
    assert!(repo.read(".git/hooks.edited/commit-msg.old").contains(MINE));
}

#[test]
fn an_edited_command_in_gits_config_is_shown_when_it_goes() {
    struct Case {
        config: String,
        is_edited: bool,
    }
    let released = include_str!("../release/stubs/format-2/gitconfig");
    let cases = [
        Case {
            config: released.to_owned(),
            is_edited: false,
        },
        Case {
            config: released.replace("run() {", "run() { lint;"),
            is_edited: true,
        },
    ];
    for case in cases {
        let repo = Repo::new();
        repo.write("../.gitconfig", case.config);
        let warnings = repo.pith(&["uninstall", "--global"]).ok().stderr;
        assert_eq!(warnings.contains("It was: run() {"), case.is_edited);
    }
}
