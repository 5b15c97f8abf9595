//! `git pith import`.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use clap::Args;

use crate::console::{self, Outcome};
use crate::git::repo::Repo;
use crate::policy::entry::FILE;
use crate::setup::import::{self, PRINT_CONFIG};
use crate::{files, project};

#[derive(Args)]
pub struct ImportArgs {
    /// A JSON or YAML config, a package.json, or - for standard input
    pub file: PathBuf,
    /// Replace a .pith.toml that is already there
    #[arg(long)]
    pub force: bool,
    /// Print the result, and write no file
    #[arg(long, conflicts_with = "force")]
    pub stdout: bool,
}

pub fn run(args: &ImportArgs) -> Result<Outcome> {
    let name = if args.file.as_os_str() == "-" {
        "standard input".into()
    } else {
        args.file.to_string_lossy()
    };
    ensure!(
        !import::is_script(&name),
        "{name} is JavaScript, which git-pith does not run; use `{PRINT_CONFIG}`"
    );
    let work_tree = Repo::find().ok().flatten().and_then(|repo| repo.work_tree);
    let root = work_tree.as_deref().unwrap_or(Path::new("."));
    let import =
        import::read_config(&args.file, root).with_context(|| format!("cannot import {name}"))?;
    if args.stdout {
        console::result(import.toml().trim_end())?;
    } else {
        let path = destination(args.force)?;
        files::write(&path, import.toml().as_bytes())?;
        let path = files::shown(&path);
        console::result(&format!(
            "Wrote {path}. Commit it, so that the whole team gets it."
        ))?;
    }
    for lost in &import.not_carried {
        console::note(&format!("Not carried over: {lost}"));
    }
    if import.lets_any_header_pass() {
        console::note(
            "As in this commitlint config, a subject needs no type. To demand one, remove the lines for `type-empty` and `subject-empty`.",
        );
    }
    console::note(
        "git-pith also limits a message to 1024 bytes; `message-max-bytes` under [rules] changes that.",
    );
    Ok(Outcome::Fine)
}

fn destination(may_replace: bool) -> Result<PathBuf> {
    let repo = Repo::open()?;
    let path = repo
        .work_tree
        .as_ref()
        .context("this repository has no work tree; use --stdout")?
        .join(FILE);
    ensure!(
        !path.is_symlink(),
        "{FILE} is a symlink; remove it, or print the result with --stdout"
    );
    project::ensure_policy_is_checked_out(&repo)?;
    ensure!(
        may_replace || !path.exists(),
        "{FILE} already exists; replace it with --force, or print the result with --stdout"
    );
    Ok(path)
}
