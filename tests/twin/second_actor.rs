//! Runs our commands while a second actor commits, stages, pulls, switches or sends a signal at a random moment.
//! No commit may revert a change that its user did not stage, and no staged change may be lost.
//!
//! A moment is the start or the end of any git process of ours, or the time in a hook or a provider. Moments are
//! counted and not timed, so a seed repeats. Every edit adds a line that is written nowhere else, so a line that a
//! commit removes was reverted, unless the user deleted its file.

use std::collections::HashSet;
use std::os::unix::process::CommandExt;
use std::process::Stdio;

use proptest::prelude::Rng;
use proptest::test_runner::{RngAlgorithm, TestRng};

use crate::support::Repo;

/// Takes the next number, and acts if that is the chosen one. `noclobber` keeps two processes from sharing one.
const MOMENT: &str = r#"
moment() {
    number=1
    until (set -C; true >"$HOME/moments/$number") 2>/dev/null; do number=$((number + 1)); done
    if [ "$number" = "$CHOSEN_MOMENT" ]; then
        env -i HOME="$HOME" PATH="$PLAIN_PATH" VICTIM="$VICTIM" GIT_CONFIG_NOSYSTEM=1 \
            GIT_CONFIG_PARAMETERS="'core.hooksPath=/dev/null'" \
            sh "$HOME/action" </dev/null >"$HOME/action.log" 2>&1
    fi
    true
}"#;

/// Each command with about as many moments as it has.
const COMMANDS: &[(&str, usize)] = &[
    ("git-pith commit --yes", 32),
    ("git-pith commit --yes", 32),
    ("git-pith commit --yes -- --all", 28),
    ("git-pith commit --yes -- user", 28),
    ("git-pith task complete T-1", 26),
    ("git-pith task complete T-1", 26),
    ("git-pith suggest", 6),
    ("git commit --all --no-edit", 5),
];

const SIGNALS: &[&str] = &[
    "kill -s INT -- -$VICTIM",
    "kill -s INT -- -$VICTIM",
    "kill -s HUP -- -$VICTIM",
    "kill -s TERM $VICTIM",
    "kill -s KILL $VICTIM",
];

#[derive(Clone, Copy, Debug, Default)]
pub struct Totals {
    pub acted: usize,
    pub signalled: usize,
    pub committed: usize,
    pub stopped: usize,
}

pub struct Stage {
    repo: Repo,
    random: TestRng,
    clock: usize,
    /// The lines of the files that the user deleted.
    deleted: HashSet<String>,
    /// The lines that were staged, and are in no commit yet.
    staged: HashSet<String>,
    /// The branches' commits when they were last checked.
    checked: Vec<String>,
    log: Vec<String>,
    pub totals: Totals,
}

impl Stage {
    pub fn new(seed: u64, totals: Totals) -> Self {
        let repo = Repo::new();
        repo.sh(
            "mkdir user actor && echo start >user/0 && echo start >actor/0
                 git add . && git commit -m 'chore: start'
                 git branch side && git worktree add -b upstream ../colleague",
        );
        repo.write(".env", "TOKEN=hidden\n");
        repo.pith(&["install"]).ok();
        let home = repo.at(repo.home());
        home.write("moment", MOMENT);
        let take_a_moment = r#". "$HOME/moment"; moment"#;
        home.write_script(
            "bin/git",
            &format!(r#"{take_a_moment}; PATH=$PLAIN_PATH git "$@"; code=$?; moment; exit $code"#),
        );
        repo.write_script(".git/hooks/pre-commit", take_a_moment);
        repo.write_script(".git/hooks/post-commit", take_a_moment);
        repo.config("pith.provider", "command");
        repo.config(
            "pith.command",
            &format!("cat >/dev/null; {take_a_moment}; echo 'fix: mend the thing'"),
        );
        Self {
            repo,
            random: TestRng::from_seed(RngAlgorithm::ChaCha, &seed.to_le_bytes().repeat(4)),
            clock: 0,
            deleted: HashSet::new(),
            staged: HashSet::new(),
            checked: Vec::new(),
            log: vec![format!("seed {seed}")],
            totals,
        }
    }

    pub fn play_one(&mut self) {
        self.clock += 1;
        self.edit_as_user();
        let (command, moments) = self.pick(COMMANDS);
        let moment = 1 + self.below(moments);
        let action = self.action();
        self.log
            .push(format!("{command}; at moment {moment}: {action}"));
        self.run(command, moment, &action);
        self.check();
    }

    fn below(&mut self, limit: usize) -> usize {
        self.random.next_u32() as usize % limit
    }

    fn pick<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len())]
    }

    /// Adds a line to an old file, a new file, or both, and may delete a file or stage a part of that.
    fn edit_as_user(&mut self) {
        let clock = self.clock;
        let new_file = format!("echo user-new-{clock} >user/{clock}");
        let old_file = format!("echo user-old-{clock} >>user/0");
        let mut script = match self.below(3) {
            0 => new_file,
            1 => old_file,
            _ => format!("{new_file}; {old_file}"),
        };
        let victim = 1 + self.below(4 * clock);
        let line = format!("user-new-{victim}");
        if victim < clock && !self.staged.contains(&line) {
            script += &format!("; rm -f user/{victim}");
            self.deleted.insert(line);
        }
        if self.below(4) == 0 {
            script += &format!("; echo user-staged-{clock} >user/s{clock}; git add user/s{clock}");
            self.staged.insert(format!("user-staged-{clock}"));
        }
        self.repo.sh(&script);
        self.log.push(script);
    }

    fn action(&mut self) -> String {
        let clock = self.clock;
        let file = self
            .pick(&["actor/0", &format!("actor/{clock}")])
            .to_owned();
        let stage = format!(
            "echo actor-{clock} >>{file} && git add {file} && echo actor-{clock} >\"$HOME/staged\""
        );
        match self.below(7) {
            0 => stage,
            1 => format!("{stage} && git commit -m 'chore: act'"),
            2 => format!("{stage} && git commit -m 'chore: act' -- {file}"),
            3 => {
                self.repo
                    .at("../colleague")
                    .env("PITH_SKIP", "1")
                    .sh(&format!(
                        "echo colleague-{clock} >c{clock}; git add .
                     git -c core.hooksPath=/dev/null commit -m 'chore: help'"
                    ));
                "git pull --no-rebase --no-edit . upstream".to_owned()
            }
            4 => format!("git switch {}", self.pick(&["main", "side"])),
            _ => self.pick(SIGNALS).to_owned(),
        }
    }

    fn run(&mut self, command: &str, moment: usize, action: &str) {
        let home = self.repo.at(self.repo.home());
        home.sh("rm -rf moments action.log; mkdir moments; : >staged");
        home.write("action", format!("cd \"$HOME/repo\" && {action}"));
        let script = format!(
            r#"export PLAIN_PATH="$PATH" PATH="$HOME/bin:$PATH" VICTIM=$$; exec {command} 9>&2"#
        );
        // Every descendant holds descriptor 9, so reading to the end also waits for those that outlive us.
        let output = self
            .repo
            .env("CHOSEN_MOMENT", moment.to_string())
            .command("sh")
            .args(["-c", &script])
            .process_group(0)
            .stdin(Stdio::null())
            .output()
            .unwrap();
        let stderr = String::from_utf8_lossy(&output.stderr);
        self.log.push(format!("{}\n{stderr}", output.status));
        self.require(!stderr.contains("panicked"), "we panicked");
        if home.exists("action.log") {
            self.log.push(home.read("action.log"));
            let is_signal = action.starts_with("kill");
            self.totals.signalled += usize::from(is_signal);
            self.totals.acted += usize::from(!is_signal);
            self.totals.committed += usize::from(output.status.success());
            self.totals.stopped += usize::from(stderr.contains("HEAD or the index changed"));
        }
        self.staged
            .extend(home.read("staged").lines().map(str::to_owned));
        // A pull that met git's lock has merged nothing, and the actor gives it up.
        if self.repo.exists(".git/MERGE_HEAD") {
            self.repo.git(&["merge", "--quit"]).ok();
        }
    }

    fn check(&mut self) {
        let known: Vec<String> = self.checked.iter().map(|id| format!("^{id}")).collect();
        let mut log = vec!["log", "-p", "-m", "--no-renames", "--format=", "--branches"];
        log.extend(known.iter().map(String::as_str));
        let committed = self.repo.git(&log).ok().stdout;
        let in_index = self
            .repo
            .git(&["diff", "--cached", "--no-renames"])
            .ok()
            .stdout;
        for (patch, place) in [(&committed, "a commit"), (&in_index, "the index")] {
            for line in changed_lines(patch, '-') {
                self.require(
                    self.deleted.contains(line),
                    &format!("{place} reverts {line}"),
                );
            }
            self.require(!patch.contains("TOKEN"), &format!("{place} holds .env"));
        }
        for line in changed_lines(&committed, '+') {
            self.staged.remove(line);
        }
        let still_staged: HashSet<&str> = changed_lines(&in_index, '+').collect();
        for line in &self.staged {
            let is_kept = still_staged.contains(line.as_str());
            self.require(is_kept, &format!("{line} was staged, and is lost"));
        }
        self.require(!self.repo.exists(".git/index.lock"), "the index is locked");
        let tips = self.repo.git(&["rev-parse", "--branches"]).ok().stdout;
        self.checked = tips.lines().map(str::to_owned).collect();
    }

    #[track_caller]
    fn require(&self, holds: bool, detail: &str) {
        let latest = &self.log[self.log.len().saturating_sub(8)..];
        assert!(
            holds,
            "{detail}\n\n{}, step {}, after\n{}",
            self.log[0],
            self.clock,
            latest.join("\n")
        );
    }
}

fn changed_lines(patch: &str, sign: char) -> impl Iterator<Item = &str> {
    let lines = patch
        .lines()
        .filter_map(move |line| line.strip_prefix(sign));
    lines.filter(move |line| !line.starts_with(sign))
}
