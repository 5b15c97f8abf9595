//! Whether Git LFS still uploads its files.

use anyhow::{Result, anyhow};

use crate::files;
use crate::git::repo::Repo;
use crate::setup::install::folder::{self, Folder};
use crate::setup::install::{lfs, script, stub};

/// Whether a push would upload the LFS objects, in a clone that has any.
pub fn lfs_upload(repo: &Repo) -> Option<Result<String>> {
    if !lfs::is_in_use(repo) || repo.work_tree.is_none() {
        return None;
    }
    let hooks = folder::in_use(repo);
    let cure = match lfs::blocking_hook(repo, &hooks) {
        Some(path) if script::text(&path).contains(stub::MARK) => {
            let flag = if Folder::of(repo).is_ok_and(|folder| folder.is_shared()) {
                " --global"
            } else {
                ""
            };
            format!("run `git pith install{flag}`")
        }
        Some(path) => format!(
            "add the line `git lfs pre-push \"$@\"` to {}",
            files::shown(&path)
        ),
        None if lfs::has_hook(repo, &hooks) => return Some(Ok("a push uploads its files".into())),
        None => "run `git lfs update`".into(),
    };
    Some(Err(anyhow!(
        "no pre-push hook calls Git LFS, so a push would leave its files behind; {cure}"
    )))
}
