//! A shell command that reads the prompt and prints a subject.

use std::fs::File;
use std::io::{self, Read, Seek, Write};
use std::path::PathBuf;
use std::process::{Child, ExitStatus, Stdio};
use std::time::{Duration, Instant};

use super::{Failure, MAX_REPLY_BYTES, Provider, excerpt};
use crate::git::program::Git;
use crate::prompt::Prompt;
use crate::{interrupt, shell};

pub struct Shell {
    pub script: String,
    pub root: Option<PathBuf>,
}

impl Provider for Shell {
    fn describe(&self) -> String {
        format!("`{}`", excerpt(&self.script))
    }

    fn ask(&mut self, prompt: &Prompt, deadline: Instant) -> Result<String, Failure> {
        // Files, not pipes: a server that the command leaves running would hold a pipe open.
        let outputs = [tempfile::tempfile()?, tempfile::tempfile()?];
        let (mut child, _guard) = interrupt::guard(|| {
            let child = self.start(&outputs)?;
            let id = child.id();
            Ok((child, move || kill_tree(id)))
        })?;
        let (stdin, input) = (child.stdin.take(), prompt.text());
        // Never waited for, as the command need not read it.
        std::thread::spawn(move || stdin.map(|mut stdin| stdin.write_all(input.as_bytes())));
        let status = wait(&mut child, &outputs, deadline).inspect_err(|_| {
            kill_tree(child.id());
            let _ = child.kill().and_then(|()| child.wait());
        })?;
        let (reply, complaint) = (read(&outputs[0])?, read(&outputs[1])?);
        match status.success() {
            true if reply.trim().is_empty() => Err(Failure::empty()),
            true => Ok(reply),
            false => Err(failure(
                status,
                if complaint.trim().is_empty() {
                    &reply
                } else {
                    &complaint
                },
            )),
        }
    }
}

impl Shell {
    fn start(&self, [stdout, stderr]: &[File; 2]) -> io::Result<Child> {
        let mut command = shell::command(&self.script);
        // An agent that commits by itself must not be asked again from that commit's hook.
        command.env("PITH_PROVIDER", "offline");
        // With a hook's `GIT_INDEX_FILE`, any git that the command runs would write to our index.
        let variables = Git::default().text(["rev-parse", "--local-env-vars"]);
        for name in variables.map_err(io::Error::other)?.lines() {
            command.env_remove(name);
        }
        if let Some(root) = &self.root {
            command.current_dir(root);
        }
        #[cfg(unix)]
        std::os::unix::process::CommandExt::process_group(&mut command, 0);
        command
            .stdin(Stdio::piped())
            .stdout(stdout.try_clone()?)
            .stderr(stderr.try_clone()?)
            .spawn()
    }
}

impl From<io::Error> for Failure {
    fn from(error: io::Error) -> Self {
        Self::lasting(format!("cannot run the command: {error}"))
    }
}

fn wait(child: &mut Child, outputs: &[File; 2], deadline: Instant) -> Result<ExitStatus, Failure> {
    loop {
        let status = child.try_wait()?;
        if outputs.iter().any(|file| {
            file.metadata()
                .is_ok_and(|file| file.len() > MAX_REPLY_BYTES)
        }) {
            return Err(Failure::oversized());
        }
        match status {
            Some(status) => return Ok(status),
            None if Instant::now() >= deadline => return Err(Failure::timed_out()),
            None => std::thread::sleep(Duration::from_millis(2)),
        }
    }
}

fn read(mut file: &File) -> io::Result<String> {
    let mut bytes = Vec::new();
    file.rewind()?;
    file.take(MAX_REPLY_BYTES).read_to_end(&mut bytes)?;
    Ok(encoding_rs::UTF_8.decode(&bytes).0.into_owned())
}

fn failure(status: ExitStatus, account: &str) -> Failure {
    let last_line = account.lines().rfind(|line| !line.trim().is_empty());
    let said = last_line
        .map(|line| format!(" ({})", excerpt(line)))
        .unwrap_or_default();
    let cause = format!("the command ended with {status}{said}");
    // The shell's own codes for a program that it cannot find or run.
    if matches!(status.code(), Some(126 | 127)) {
        Failure::lasting(cause)
    } else {
        Failure::passing(cause)
    }
}

/// Ends the shell and all that it started.
#[cfg(unix)]
fn kill_tree(id: u32) {
    use rustix::process::{Pid, Signal, kill_process_group};
    let _ = Pid::from_raw(id.cast_signed()).map(|group| kill_process_group(group, Signal::KILL));
}

#[cfg(not(unix))]
fn kill_tree(id: u32) {
    let _ = std::process::Command::new("taskkill")
        .args(["/T", "/F", "/PID", &id.to_string()])
        .output();
}
