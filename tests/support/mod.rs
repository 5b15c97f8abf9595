//! Drives the real binary through real git, in scratch repositories that see none of the user's config.
#![allow(dead_code, reason = "each test binary uses its own part")]

use std::ffi::OsString;
use std::fs;
use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use tempfile::TempDir;

pub const BINARY: &str = env!("CARGO_BIN_EXE_git-pith");
pub const ROOT: &str = env!("CARGO_MANIFEST_DIR");

/// A folder to run commands in, with its environment. Clones share one scratch home.
#[derive(Clone)]
pub struct Repo {
    pub dir: PathBuf,
    home: Arc<TempDir>,
    variables: Vec<(String, OsString)>,
}

#[derive(Debug)]
pub struct Run {
    pub code: i32,
    pub stdout: String,
    pub stderr: String,
}

impl Run {
    #[track_caller]
    pub fn exits(self, code: i32) -> Self {
        assert_eq!(
            self.code, code,
            "\nstdout:\n{}\nstderr:\n{}",
            self.stdout, self.stderr
        );
        self
    }

    #[track_caller]
    pub fn ok(self) -> Self {
        self.exits(0)
    }

    /// Succeeded with nothing on standard error.
    #[track_caller]
    pub fn quiet(self) -> Self {
        assert_eq!(self.stderr, "");
        self.ok()
    }

    #[track_caller]
    pub fn says(self, part: &str) -> Self {
        assert!(
            self.stdout.contains(part) || self.stderr.contains(part),
            "no {part:?} in\n{}{}",
            self.stdout,
            self.stderr
        );
        self
    }

    #[track_caller]
    pub fn json(&self) -> serde_json::Value {
        serde_json::from_str(&self.stdout)
            .unwrap_or_else(|error| panic!("{error}:\n{}{}", self.stdout, self.stderr))
    }
}

impl Repo {
    /// An empty folder, with a space in its path, that is no repository yet.
    pub fn folder() -> Self {
        let home = tempfile::Builder::new()
            .prefix("pith test")
            .tempdir()
            .unwrap();
        let dir = dunce::canonicalize(home.path()).unwrap().join("repo");
        fs::create_dir(&dir).unwrap();
        let config = "[user]\nname = Tess\nemail = tess@example.com\n[init]\ndefaultBranch = main\n\
                      [protocol \"file\"]\nallow = always\n[maintenance]\nauto = false\n[advice]\nwaitingForEditor = false\n";
        fs::write(home.path().join(".gitconfig"), config).unwrap();
        Self {
            dir,
            home: Arc::new(home),
            variables: Vec::new(),
        }
    }

    /// A repository with no hooks and no commits.
    pub fn new() -> Self {
        let repo = Self::folder();
        repo.git(&["init", "--quiet", "--template="]).ok();
        repo
    }

    /// A repository with the hooks and one commit.
    pub fn hooked() -> Self {
        let repo = Self::new();
        repo.commit("chore: start").ok();
        repo.pith(&["install"]).ok();
        repo
    }

    pub fn home(&self) -> PathBuf {
        dunce::canonicalize(self.home.path()).unwrap()
    }

    /// The same environment in another folder, named from this one.
    pub fn at(&self, dir: impl AsRef<Path>) -> Self {
        Self {
            dir: self.dir.join(dir),
            ..self.clone()
        }
    }

    pub fn env(&self, name: &str, value: impl Into<OsString>) -> Self {
        let mut repo = self.clone();
        repo.variables.push((name.to_owned(), value.into()));
        repo
    }

    pub fn command(&self, program: &str) -> Command {
        let inherited = std::env::var_os("PATH").unwrap();
        let ours = Path::new(BINARY).parent().unwrap().to_owned();
        let path =
            std::env::join_paths([ours].into_iter().chain(std::env::split_paths(&inherited)))
                .unwrap();
        // Programs on Windows cannot start without these.
        let system =
            ["SYSTEMROOT", "TEMP", "PATHEXT"].map(|name| Some((name, std::env::var_os(name)?)));
        let mut command = Command::new(program);
        command
            .current_dir(&self.dir)
            .env_clear()
            .envs(system.into_iter().flatten())
            .env("USERPROFILE", self.home())
            .env("PATH", path)
            .env("HOME", self.home())
            .env("GIT_CONFIG_NOSYSTEM", "1");
        command
            .env("GIT_CEILING_DIRECTORIES", self.home())
            .env("GIT_EDITOR", "false")
            .envs(self.variables.iter().cloned());
        command
    }

    pub fn run(&self, program: &str, args: &[&str], input: impl AsRef<[u8]>) -> Run {
        let mut command = self.command(program);
        let mut child = command
            .args(args)
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn()
            .unwrap();
        let (mut stdin, input) = (child.stdin.take().unwrap(), input.as_ref().to_vec());
        let writer = std::thread::spawn(move || stdin.write_all(&input));
        let output = child.wait_with_output().unwrap();
        let _ = writer.join();
        let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
        Run {
            code: output.status.code().unwrap_or(-1),
            stdout: text(&output.stdout),
            stderr: text(&output.stderr),
        }
    }

    pub fn git(&self, args: &[&str]) -> Run {
        self.run("git", args, "")
    }

    pub fn pith(&self, args: &[&str]) -> Run {
        self.run(BINARY, args, "")
    }

    #[track_caller]
    pub fn sh(&self, script: &str) -> Run {
        self.run("sh", &["-ec", script], "").ok()
    }

    pub fn config(&self, key: &str, value: &str) {
        self.git(&["config", key, value]).ok();
    }

    pub fn write(&self, path: &str, content: impl AsRef<[u8]>) {
        let path = self.dir.join(path);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
    }

    pub fn write_script(&self, path: &str, body: &str) {
        self.write(&format!("{path}.text"), format!("#!/bin/sh\n{body}\n"));
        // Copied by a child: a file that this process wrote may still be open in another test's fork, and could not run.
        self.run("cp", &[&format!("{path}.text"), path], "").ok();
        fs::remove_file(self.dir.join(format!("{path}.text"))).unwrap();
        #[cfg(unix)]
        fs::set_permissions(
            self.dir.join(path),
            std::os::unix::fs::PermissionsExt::from_mode(0o755),
        )
        .unwrap();
    }

    #[track_caller]
    pub fn read(&self, path: &str) -> String {
        String::from_utf8_lossy(&fs::read(self.dir.join(path)).unwrap()).into_owned()
    }

    pub fn exists(&self, path: &str) -> bool {
        self.dir.join(path).symlink_metadata().is_ok()
    }

    pub fn stage(&self, path: &str, content: impl AsRef<[u8]>) {
        self.write(path, content);
        self.git(&["add", "--", path]).ok();
    }

    /// Stages a new source file, for which a draft names `retry`.
    pub fn stage_code(&self) {
        self.stage(
            "src/retry.py",
            "def retry(call):\n    return call() or call()\n",
        );
    }

    pub fn stage_anything(&self) {
        static COUNT: AtomicUsize = AtomicUsize::new(0);
        self.stage(
            &format!("file{}.txt", COUNT.fetch_add(1, Ordering::Relaxed)),
            "text\n",
        );
    }

    /// Stages a change and runs `git commit -m`.
    pub fn commit(&self, message: &str) -> Run {
        self.stage_anything();
        self.git(&["commit", "--quiet", "--allow-empty-message", "-m", message])
    }

    /// Runs git with an editor that is this shell code, given the file as `$1`.
    pub fn git_editing(&self, args: &[&str], edit: &str) -> Run {
        let editor = format!("edit() {{ cp \"$1\" \"$HOME/seen\"; {edit}\n}}; edit");
        self.env("GIT_EDITOR", editor).git(args)
    }

    /// Runs git with an editor in which the author types this above what is there, in the place of the first line.
    pub fn git_typing(&self, args: &[&str], text: &str) -> Run {
        let edit = r#"{ printf '%s\n' "$TYPED"; tail -n +2 "$HOME/seen"; } >"$1""#;
        self.env("TYPED", text).git_editing(args, edit)
    }

    /// What the editor was last opened on.
    pub fn seen(&self) -> String {
        self.at(self.home()).read("seen")
    }

    pub fn id(&self, revision: &str) -> String {
        self.git(&["rev-parse", revision])
            .ok()
            .stdout
            .trim()
            .to_owned()
    }

    /// HEAD's message, as stored.
    pub fn message(&self) -> String {
        self.git(&["cat-file", "commit", "HEAD"])
            .ok()
            .stdout
            .split_once("\n\n")
            .unwrap()
            .1
            .to_owned()
    }

    pub fn subject(&self) -> String {
        self.message().lines().next().unwrap_or_default().to_owned()
    }

    /// HEAD's trailers, as git finds them.
    pub fn trailers(&self) -> String {
        self.git(&["log", "-1", "--format=%(trailers:only)"])
            .ok()
            .stdout
            .trim_end()
            .to_owned()
    }

    /// Whether the git under test is at least this 2.x version.
    pub fn has_git(&self, minor: u32) -> bool {
        let version = self.git(&["version"]).stdout;
        let mut numbers = version
            .split([' ', '.'])
            .filter_map(|part| part.trim().parse::<u32>().ok());
        (numbers.next().unwrap(), numbers.next().unwrap()) >= (2, minor)
    }
}
