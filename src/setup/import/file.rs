//! Finds and reads a repository's commitlint config.

use std::path::Path;

use anyhow::{Context, Result, anyhow};

use super::{Import, PRINT_CONFIG, script};
use crate::files;
use crate::setup::{import, packages};

/// The name of the file that holds the config.
pub fn find(root: &Path) -> Option<&'static str> {
    let has_key = |name: &&str| {
        packages::read(&root.join(name)).is_some_and(|package| package.get("commitlint").is_some())
    };
    let own_file = import::FILES
        .iter()
        .copied()
        .find(|name| root.join(name).is_file());
    own_file.or_else(|| ["package.json", "package.yaml"].into_iter().find(has_key))
}

/// `file` is `-` for standard input. The workspace's packages are looked for under `root`.
pub fn import(file: &Path, root: &Path) -> Result<Import> {
    let mut source = files::read_text(file)?;
    if import::is_script(&file.to_string_lossy()) {
        source = script::as_yaml(&source)
            .context("it computes its settings, and git-pith runs no JavaScript")?;
    }
    import::convert(&parse(&source)?, || packages::find(root))
}

/// JSON is YAML too, so one parser reads every form.
fn parse(source: &str) -> Result<serde_json::Value> {
    // `.inf` becomes null, as `Infinity` does in `--print-config`.
    let options = serde_saphyr::options! { non_finite_float_policy: serde_saphyr::NonFiniteFloatPolicy::PassThrough };
    serde_saphyr::from_str_with_options(source, options).map_err(|error| {
        let cause = error.without_snippet().to_string();
        anyhow!("it is not JSON or YAML: {cause}; for a JavaScript config, use `{PRINT_CONFIG}`")
    })
}
