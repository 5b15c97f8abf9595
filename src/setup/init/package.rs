//! Makes `npm install` install the hooks in each new clone.

use std::path::Path;

use anyhow::{Context, Result, anyhow};
use serde_json::Value;

use super::changes::Changes;
use super::edit::{Entry, Format};
use crate::setup::packages;

const FILE: &str = "package.json";
const PACKAGE_NAME: &str = "git-pith";
/// It succeeds without git-pith or `.git`, as in a Docker build. Both `sh` and Windows' `cmd` read it alike.
const PREPARE_STEP: &str = "git-pith install || exit 0";

pub fn add_prepare_step(root: &Path, changes: &mut Changes, notes: &mut Vec<String>) -> Result<()> {
    let path = root.join(FILE);
    if !path.is_file() {
        return Ok(());
    }
    if path.is_symlink() {
        notes.push(format!("{FILE} is a symlink, so it is left alone. Add `{PREPARE_STEP}` to its `prepare` script."));
        return Ok(());
    }
    let text = changes.text(&path)?;
    let package: Value = serde_json::from_str(&text)
        .map_err(|error| anyhow!("{FILE} is not valid JSON: {error}; fix it and run this again"))?;
    let earlier = package["scripts"]["prepare"].as_str().unwrap_or_default();
    if earlier.contains("pith install") {
        return Ok(());
    }
    let entry = Entry::Value(&["scripts", "prepare"], with_our_step(earlier).into());
    let edited = Format::Json
        .with_entry(&text, entry)
        .with_context(|| format!("`scripts` in {FILE} is not an object"))?;
    changes.set(
        &path,
        edited,
        "a `prepare` step, so that `npm install` installs the hooks in each new clone",
    )?;
    if !depends_on_us(root) {
        notes.push(
            "The `prepare` step does nothing where git-pith is missing, and no dependency is added. If you add the npm \
             package yourself, run it as `npx --no git-pith`."
                .into(),
        );
    }
    if root.join(".yarnrc.yml").is_file() {
        notes.push(
            "Yarn 2 and later do not run `prepare`; colleagues run `yarn prepare` once.".into(),
        );
    }
    Ok(())
}

/// Our step after the team's own, which still fails the install if it fails.
fn with_our_step(earlier: &str) -> String {
    match earlier.trim_end_matches([' ', ';']) {
        "" => PREPARE_STEP.to_owned(),
        earlier => format!("{earlier} && ({PREPARE_STEP})"),
    }
}

/// Empty where there is none.
pub fn prepare_script(root: &Path) -> String {
    let package = packages::read(&root.join(FILE)).unwrap_or_default();
    let script = package["scripts"]["prepare"].as_str();
    script.unwrap_or_default().to_owned()
}

pub fn depends_on_us(root: &Path) -> bool {
    let package = packages::read(&root.join(FILE)).unwrap_or_default();
    ["dependencies", "devDependencies", "optionalDependencies"]
        .iter()
        .any(|list| package[list].get(PACKAGE_NAME).is_some())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn our_step_follows_the_teams_own() {
        assert_eq!(with_our_step(""), PREPARE_STEP);
        assert_eq!(
            with_our_step("husky; "),
            format!("husky && ({PREPARE_STEP})")
        );
    }
}
