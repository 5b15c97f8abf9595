//! The user's own shell command, which reads the prompt and prints a subject.

use std::path::PathBuf;
use std::time::Instant;

use super::process::{self, Leftovers};
use super::prompt::Prompt;
use super::{Failure, Provider, excerpt};
use crate::shell;

/// The shell's own exit codes for a program that it cannot run or cannot find.
const CANNOT_START: [i32; 2] = [126, 127];

pub struct Shell {
    pub script: String,
    pub root: Option<PathBuf>,
}

impl Provider for Shell {
    fn describe(&self) -> String {
        format!("`{}`", excerpt(&self.script))
    }

    fn destination(&self) -> String {
        format!(
            "the command {}, and wherever it sends them",
            self.describe()
        )
    }

    fn ask(&mut self, prompt: &Prompt, deadline: Instant) -> Result<String, Failure> {
        let mut command = shell::command(&self.script);
        if let Some(root) = &self.root {
            command.current_dir(root);
        }
        let output = process::run(command, prompt.text(), deadline, Leftovers::Spare)?;
        if !output.status.success() {
            let cause = format!("the command {}", output.how_it_ended());
            return Err(match output.status.code() {
                Some(code) if CANNOT_START.contains(&code) => Failure::lasting(cause),
                _ => Failure::transient(cause),
            });
        }
        if output.stdout.trim().is_empty() {
            return Err(Failure::empty());
        }
        Ok(output.stdout)
    }
}
