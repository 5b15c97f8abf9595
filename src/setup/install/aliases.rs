//! One script often serves several hooks through symbolic links, as in `pre-commit -> commit-msg`.
//! Such a link has to follow the script when it moves, or it would run our stub.

use std::fs;
use std::path::{Path, PathBuf};

use anyhow::Result;

use super::{Hook, earlier, paths, script};

pub fn follow_moved_hooks(hooks: &Path) -> Result<()> {
    for (link, target) in better_targets(hooks) {
        script::link(&link, &target)?;
    }
    Ok(())
}

/// A link that no longer leads to the user's script.
pub fn find_misdirected(hooks: &Path) -> Option<PathBuf> {
    let mut links = better_targets(hooks).into_iter();
    let leads_elsewhere = |(link, target): &(PathBuf, PathBuf)| {
        paths::resolve(link) != paths::resolve(&link.with_file_name(target))
    };
    Some(links.find(leads_elsewhere)?.0)
}

fn better_targets(hooks: &Path) -> Vec<(PathBuf, PathBuf)> {
    let entries = fs::read_dir(hooks).into_iter().flatten().flatten();
    let kept_hooks = Hook::ALL
        .into_iter()
        .filter_map(|hook| earlier::find(hooks, hook));
    entries
        .map(|entry| entry.path())
        .chain(kept_hooks)
        .filter_map(|link| Some((link.clone(), better_target(hooks, &link)?)))
        .collect()
}

fn better_target(hooks: &Path, link: &Path) -> Option<PathBuf> {
    let target = fs::read_link(link).ok()?;
    let hook = Hook::named(target.file_name()?.to_str()?)?;
    let (own_folder, kept) = (link.parent()?, earlier::folder(hooks));
    let target_folder = paths::resolve(&own_folder.join(target.parent()?));
    let right_folder = match earlier::find(hooks, hook) {
        Some(_) => &kept,
        None => hooks,
    };
    let leads_to_a_hook = target_folder == hooks || target_folder == kept;
    // A link that came back from the other folder still names the way from there.
    let is_roundabout = own_folder == right_folder && target.starts_with("..");
    if !leads_to_a_hook || (target_folder == right_folder && !is_roundabout) {
        return None;
    }
    let folder = if target.is_absolute() {
        right_folder.to_owned()
    } else if own_folder == right_folder {
        PathBuf::new()
    } else {
        Path::new("..").join(right_folder.file_name()?)
    };
    Some(folder.join(hook.name()))
}
