//! One file a command: the wiring between what is gathered and what is decided.

mod check;
mod commit;
mod connect;
mod doctor;
mod explain;
mod gate;
mod hook;
mod hook_entry;
mod import;
mod init;
mod install;
mod log;
mod manual;
mod questions;
mod refusal;
mod state;
mod suggest;
mod task;
mod task_list;
mod verify;

use std::ffi::OsString;
use std::io;
use std::process::ExitCode;

use anyhow::Result;
use clap::Parser;

use crate::cli::{Cli, Command};
use crate::console;
use crate::install::Hook;
use hook_entry::HookCall;

/// How a command ended, if it could run.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outcome {
    Fine = 0,
    Wrong = 1,
    /// The command has said why.
    CannotRun = 2,
}

impl Outcome {
    fn wrong_if(is_wrong: bool) -> Self {
        if is_wrong { Self::Wrong } else { Self::Fine }
    }
}

pub fn run() -> ExitCode {
    let args: Vec<OsString> = std::env::args_os().collect();
    let outcome = match HookCall::in_command_line(&args) {
        Some(call) => call.run(),
        None => dispatch(Cli::parse_from(args).command),
    };
    let outcome = outcome.unwrap_or_else(|error| {
        // A reader such as `head` that has had enough needs no explanation.
        if !is_broken_pipe(&error) {
            console::error(&error);
        }
        Outcome::CannotRun
    });
    ExitCode::from(outcome as u8)
}

fn is_broken_pipe(error: &anyhow::Error) -> bool {
    let cause = error.downcast_ref::<io::Error>();
    cause.is_some_and(|cause| cause.kind() == io::ErrorKind::BrokenPipe)
}

fn dispatch(command: Command) -> Result<Outcome> {
    match command {
        Command::Install(args) => install::install(&args),
        Command::Uninstall { global } => install::uninstall(global),
        Command::Doctor => doctor::run(),
        Command::Connect(args) => connect::run(&args),
        Command::Suggest(args) => suggest::run(&args),
        Command::Commit(args) => commit::run(&args),
        Command::Check(args) => check::run(&args),
        Command::Explain {
            for_agents: true, ..
        } => explain::for_agents(),
        Command::Explain { rule, .. } => explain::run(rule.as_deref()),
        Command::Init { yes } => init::run(yes),
        Command::Import(args) => import::run(&args),
        Command::Task(command) => task::run(command),
        Command::Log(args) => log::run(&args),
        Command::State(command) => state::run(command),
        Command::Verify(args) => verify::run(&args),
        Command::Completions { shell } => manual::completions(shell),
        Command::Man => manual::man(),
        Command::Schema => manual::schema(),
        Command::Hook { name, .. } => {
            anyhow::bail!(
                "unknown hook {}; use one of {}",
                crate::text::quoted(&name),
                Hook::ALL.map(Hook::name).join(", ")
            )
        }
    }
}
