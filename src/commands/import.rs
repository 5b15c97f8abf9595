//! `git pith import`.

use anyhow::{Context, Result, bail, ensure};

use super::Outcome;
use crate::cli::ImportArgs;
use crate::config::commitlint::{self, PRINT_CONFIG};
use crate::config::entry::FILE;
use crate::git::repo::Repo;
use crate::{console, files};

pub fn run(args: &ImportArgs) -> Result<Outcome> {
    let name = if args.file.as_os_str() == "-" {
        "standard input".into()
    } else {
        args.file.to_string_lossy()
    };
    if commitlint::is_script(&name) {
        bail!("{name} is JavaScript, which git-pith does not run; use `{PRINT_CONFIG}`");
    }
    let source = files::read_text(&args.file)?;
    let import = parse(&source)
        .and_then(|config| commitlint::convert(&config))
        .with_context(|| format!("cannot import {name}"))?;
    if args.stdout {
        console::result(import.toml.trim_end())?;
    } else {
        let path = Repo::open()?
            .work_tree
            .context("this repository has no work tree; use --stdout")?
            .join(FILE);
        ensure!(
            !path.is_symlink(),
            "{FILE} is a symlink; remove it, or print the result with --stdout"
        );
        ensure!(
            args.force || !path.exists(),
            "{FILE} already exists; replace it with --force, or print the result with --stdout"
        );
        files::write(&path, import.toml.as_bytes())?;
        console::result(&format!(
            "Wrote {}. Commit it, so that the whole team gets it.",
            console::path(&path)
        ))?;
    }
    for lost in &import.not_carried {
        console::note(&format!("Not carried over: {lost}"));
    }
    console::note(
        "git-pith also limits a message to 1024 bytes; `message-max-bytes` under [rules] changes that.",
    );
    Ok(Outcome::Fine)
}

/// JSON is YAML too, so one parser reads every form.
fn parse(source: &str) -> Result<serde_json::Value> {
    // `.inf` becomes null, as `Infinity` does in `--print-config`.
    let options = serde_saphyr::options! { non_finite_float_policy: serde_saphyr::NonFiniteFloatPolicy::PassThrough };
    serde_saphyr::from_str_with_options(source, options).map_err(|error| {
        let cause = error.without_snippet().to_string();
        anyhow::anyhow!(
            "it is not JSON or YAML: {cause}; for a JavaScript config, use `{PRINT_CONFIG}`"
        )
    })
}
