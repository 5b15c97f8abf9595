//! Where git looks for hooks, and who else sees that folder.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

use crate::env;
use crate::git::program::Git;
use crate::git::repo::Repo;

const OWN_SHARED_FOLDER: &str = "pith-hooks";

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    /// This clone's alone.
    Private,
    /// In the work tree, so that colleagues get it.
    Tracked,
    /// The folder of users' scripts above husky's generated one.
    Husky,
    /// All of this user's repositories'.
    Shared,
    /// As `Shared`, but made by us, where each repository had its own before.
    Forwarding,
}

pub struct Folder {
    pub path: PathBuf,
    pub kind: Kind,
}

impl Folder {
    pub fn of(repo: &Repo) -> Result<Self> {
        let path = PathBuf::from(repo.git.text([
            "rev-parse",
            "--path-format=absolute",
            "--git-path",
            "hooks",
        ])?);
        let path = path.canonicalize().unwrap_or(path);
        ensure!(
            path.is_dir() || !path.exists(),
            "core.hooksPath is {}, which turns hooks off; unset it first",
            path.display()
        );
        let setting = repo
            .git
            .text(["config", "--show-scope", "--type=path", "core.hooksPath"])
            .unwrap_or_default();
        if setting.split_once('\t').is_some_and(|(scope, value)| {
            matches!(scope, "global" | "system") && Path::new(value).is_absolute()
        }) {
            return Ok(Self::shared_at(path));
        }
        let is_within = |folder: &Path| {
            folder
                .canonicalize()
                .is_ok_and(|folder| path.starts_with(folder))
        };
        let is_husky = |parent: &&Path| {
            path.ends_with("_") && (parent.ends_with(".husky") || path.join("h").exists())
        };
        Ok(match path.parent().filter(is_husky) {
            Some(parent) => Self {
                path: parent.to_owned(),
                kind: Kind::Husky,
            },
            None if repo.work_tree.as_deref().is_some_and(is_within)
                && !is_within(&repo.common_dir) =>
            {
                Self {
                    path,
                    kind: Kind::Tracked,
                }
            }
            None => Self {
                path,
                kind: Kind::Private,
            },
        })
    }

    /// The folder that all repositories share, if there is one.
    pub fn shared(git: &Git) -> Result<Option<Self>> {
        let setting = |scope: &str| {
            git.text([
                "config",
                scope,
                "--includes",
                "--type=path",
                "core.hooksPath",
            ])
            .ok()
        };
        let Some(path) = setting("--global").map(PathBuf::from) else {
            return Ok(None);
        };
        ensure!(
            path.is_absolute(),
            "the global core.hooksPath is relative, so each repository has its own; install without --global"
        );
        Ok(Some(Self::shared_at(path.canonicalize().unwrap_or(path))))
    }

    /// A shared folder for a user who has none, beside their git config.
    pub fn new_shared() -> Result<Self> {
        let home = || std::env::home_dir().map(|home| home.join(".config"));
        let config = env::XDG_CONFIG_HOME
            .get()
            .map(PathBuf::from)
            .or_else(home)
            .context("cannot find the home folder; set HOME")?;
        Ok(Self::shared_at(config.join("git").join(OWN_SHARED_FOLDER)))
    }

    fn shared_at(path: PathBuf) -> Self {
        Self {
            kind: if path.ends_with(OWN_SHARED_FOLDER) {
                Kind::Forwarding
            } else {
                Kind::Shared
            },
            path,
        }
    }

    pub fn is_shared(&self) -> bool {
        matches!(self.kind, Kind::Shared | Kind::Forwarding)
    }

    pub fn reaches_colleagues(&self) -> bool {
        matches!(self.kind, Kind::Tracked | Kind::Husky)
    }
}
