//! An agent's program, such as `claude`, run in an empty folder with the user's own login.

use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Instant;

use anyhow::{Context, Result};

use super::folder::EmptyFolder;
use super::process::{self, Leftovers};
use super::prompt::Prompt;
use super::settings::Program;
use super::{Failure, Provider};

pub struct Installed {
    program: &'static Program,
    path: PathBuf,
    model: Option<String>,
}

/// Whether a program is on `PATH`. It is not run.
pub fn is_installed(name: &str) -> bool {
    locate(name).is_some()
}

/// A relative entry of `PATH` is passed over, or a cloned repository could supply the program.
fn locate(name: &str) -> Option<PathBuf> {
    which::which_all_global(name)
        .ok()?
        .find(|path| path.is_absolute())
}

impl Installed {
    pub fn find(program: &'static Program, model: Option<&str>) -> Result<Self> {
        let name = program.name;
        let path = locate(name).with_context(|| {
            format!("`{name}` is not on PATH; install it, or choose another provider with `git pith connect`")
        })?;
        Ok(Self {
            program,
            path,
            model: model.map(str::to_owned),
        })
    }

    fn command(&self, folder: &Path) -> Command {
        let mut command = Command::new(&self.path);
        command.args(self.program.args);
        if let Some(model) = &self.model {
            command.args([self.program.model_flag, model]);
        }
        command
            .args(self.program.last_args)
            .envs(self.program.variables.iter().copied())
            .current_dir(folder)
            // Some programs trust this variable more than the real working directory.
            .env("PWD", folder);
        command
    }
}

impl Provider for Installed {
    fn describe(&self) -> String {
        let model = self.model.as_deref().unwrap_or("its default model");
        format!("{model} through {}", self.path.display())
    }

    fn destination(&self) -> String {
        let name = self.program.name;
        format!("`{name}`, which sends them to its model's service under your login")
    }

    fn ask(&mut self, prompt: &Prompt, deadline: Instant) -> Result<String, Failure> {
        let folder = EmptyFolder::new(self.program)?;
        let command = self.command(&folder.path);
        let output = process::run(command, prompt.text(), deadline, Leftovers::Kill)?;
        if output.status.success() && !output.stdout.trim().is_empty() {
            return Ok(output.stdout);
        }
        // These programs retry a busy server themselves, so what they report will not pass.
        let (name, login) = (self.program.name, self.program.login_command);
        Err(Failure::lasting(format!(
            "`{name}` gave no reply and {}; if you are not logged in, run `{login}`",
            output.how_it_ended()
        )))
    }
}
