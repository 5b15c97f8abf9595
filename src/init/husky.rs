//! Adds our hooks to husky's scripts in a clone where `npm install` has not turned husky on yet. Where it has, the
//! installer edits them.

use std::path::Path;

use anyhow::Result;

use super::changes::Changes;
use super::{HOOKS, package};
use crate::git::repo::Repo;
use crate::install::folder::HOOKS_PATH_KEY;
use crate::install::{husky, manager, tracked};

pub const FOLDER: &str = ".husky";
/// How husky 8 and older are turned on. Their scripts have another form, which the installer writes once they run.
const OLD_COMMAND: &str = "husky install";

pub fn add_hooks(repo: &Repo, root: &Path, changes: &mut Changes) -> Result<()> {
    let folder = root.join(FOLDER);
    let is_waiting = folder.is_dir() && repo.config.get(HOOKS_PATH_KEY).is_none();
    if !is_waiting || folder.is_symlink() || package::prepare_script(root).contains(OLD_COMMAND) {
        return Ok(());
    }
    let attributes = folder.join(tracked::ATTRIBUTES_FILE);
    for hook in HOOKS {
        let script = folder.join(hook.name());
        if script.is_symlink() || attributes.is_symlink() || manager::has_entry(&script, hook) {
            continue;
        }
        let text = changes.text(&script)?;
        let teams_own = if script.exists() {
            Some(text.as_bytes())
        } else {
            None
        };
        let edited = String::from_utf8(husky::with_block(teams_own, hook))?;
        changes.set(&script, edited, "a block that runs git-pith")?;

        let lines = changes.text(&attributes)?.into_bytes();
        if let Some(lines) = tracked::with_attribute_line(lines, &script) {
            let addition = format!("Unix line ends for {}", hook.name());
            changes.set(&attributes, String::from_utf8(lines)?, &addition)?;
        }
    }
    Ok(())
}
