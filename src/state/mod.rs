//! The state: finding its file, reading it without ever writing to it, and keeping it in git.

pub mod database;
pub mod diff;
pub mod digest;
pub mod ignore;
pub mod kept;
pub mod orchestrator;
pub mod restore;
pub mod row;
pub mod tables;

use std::fs::File;
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use crate::files;
use crate::git::program::Git;
use crate::trail::snapshot::{self, Snapshot};
use database::Database;
use ignore::IgnoreList;
use orchestrator::StateTask;
use tables::Tables;

const READ_BYTES: usize = 64 * 1024;

/// A kept state's manifest holds these names.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Kind {
    Json,
    Database,
    #[serde(rename = "file")]
    Other,
}

#[derive(Clone, Debug)]
pub struct StateFile {
    /// As the policy names it.
    pub name: String,
    pub kind: Kind,
    /// What a database's state leaves out.
    pub ignore: IgnoreList,
    path: PathBuf,
}

/// A state that is open for reading: the present one, or a kept one.
pub enum Content<'a> {
    Json(String),
    Database(Box<dyn Tables + 'a>),
    Other(Box<dyn Read + 'a>),
}

/// The real path of a regular file that a policy names, which no symlink may lead out of the
/// work tree or into git's own files. `None` where there is no such file.
pub fn confine(root: &Path, name: &str, git_dir: &Path) -> Result<Option<PathBuf>> {
    let path = root.join(name);
    if path
        .symlink_metadata()
        .is_err_and(|error| error.kind() != std::io::ErrorKind::PermissionDenied)
    {
        return Ok(None);
    }
    let real = path.canonicalize()?;
    let inside = real
        .strip_prefix(root.canonicalize()?)
        .ok()
        .context("it leads outside the work tree")?;
    let is_gits = inside.iter().any(|part| part.eq_ignore_ascii_case(".git"))
        || (real.starts_with(git_dir) && !root.starts_with(git_dir));
    ensure!(!is_gits, "it leads under .git");
    ensure!(real.is_file(), "it is not a regular file");
    Ok(Some(real))
}

impl StateFile {
    /// Looks in each of the work trees in turn.
    pub fn find(roots: &[PathBuf], name: &str, git_dir: &Path) -> Result<Option<Self>> {
        let found = roots
            .iter()
            .find_map(|root| confine(root, name, git_dir).transpose());
        let identify = |path: PathBuf| {
            Ok(Self {
                name: name.to_owned(),
                kind: kind_of(name, &path)?,
                ignore: IgnoreList::default(),
                path,
            })
        };
        found
            .map(|path| path.and_then(identify))
            .transpose()
            .with_context(|| unreadable(name))
    }

    pub fn ignoring(self, names: &[String]) -> Self {
        Self {
            ignore: IgnoreList(names.to_vec()),
            ..self
        }
    }

    pub fn snapshot(&self, summarizes: bool) -> Result<Snapshot> {
        if summarizes && self.kind == Kind::Database {
            return Ok(Snapshot::verbatim(&self.query(Database::summary)?));
        }
        let content = self.open()?;
        content.snapshot().with_context(|| unreadable(&self.name))
    }

    /// Stores the state in git, and gives its snapshot from the same read.
    pub fn keep(&self, git: &Git) -> Result<Snapshot> {
        let keep = || match self.kind {
            Kind::Json => kept::keep_json(git, &self.small_bytes()?),
            Kind::Database => kept::keep_database(git, &Database::open(&self.path)?, &self.ignore),
            Kind::Other => kept::keep_file(git, File::open(&self.path)?),
        };
        keep().with_context(|| format!("cannot keep the state file {}", self.name))
    }

    pub fn open(&self) -> Result<Content<'static>> {
        let open = || -> Result<Content> {
            Ok(match self.kind {
                Kind::Json => Content::Json(files::decode(&self.small_bytes()?)?),
                Kind::Database => {
                    Content::Database(Box::new(Database::open(&self.path)?.hashed(&self.ignore)?))
                }
                Kind::Other => Content::Other(Box::new(File::open(&self.path)?)),
            })
        };
        open().with_context(|| unreadable(&self.name))
    }

    /// Every name that `[state] ignore` could hold. Other kinds of state than a database have none.
    pub fn ignorable_names(&self) -> Result<Vec<String>> {
        self.query(Database::ignorable_names)
    }

    /// Every task that a database has in progress. Other kinds of state have none.
    pub fn tasks_in_progress(&self) -> Result<Vec<StateTask>> {
        self.query(Database::tasks_in_progress)
    }

    /// What a database's `tasks.title` says for this id.
    pub fn task_title(&self, id: &str) -> Result<Option<String>> {
        self.query(|database| database.task_title(id))
    }

    /// The answer is empty if the state is no database.
    fn query<T: Default>(&self, ask: impl FnOnce(&Database) -> Result<T>) -> Result<T> {
        if self.kind != Kind::Database {
            return Ok(T::default());
        }
        Database::open(&self.path)
            .and_then(|database| ask(&database))
            .with_context(|| unreadable(&self.name))
    }

    fn small_bytes(&self) -> Result<Vec<u8>> {
        let name = Path::new(&self.name);
        let bytes = files::read_start(File::open(&self.path)?, name)?;
        files::ensure_small(bytes.len(), name).map(|()| bytes)
    }
}

impl Content<'_> {
    pub fn snapshot(self) -> Result<Snapshot> {
        match self {
            Self::Json(text) => Snapshot::from_json(&text),
            Self::Database(tables) => Ok(digest::snapshot(tables.layout(), tables.row_sets())),
            Self::Other(bytes) => copy_and_hash(bytes, &mut io::sink()),
        }
    }
}

pub fn unreadable(name: &str) -> String {
    format!("cannot read the state file {name}")
}

const SQLITE_HEADER: &[u8] = b"SQLite format 3\0";

fn kind_of(name: &str, path: &Path) -> Result<Kind> {
    let extension = Path::new(name)
        .extension()
        .unwrap_or_default()
        .to_ascii_lowercase();
    if extension == "json" {
        return Ok(Kind::Json);
    }
    let mut start = Vec::new();
    File::open(path)?
        .take(SQLITE_HEADER.len() as u64)
        .read_to_end(&mut start)?;
    let is_named_so = ["sqlite", "sqlite3", "db"]
        .iter()
        .any(|known| extension == *known);
    match start.as_slice() {
        SQLITE_HEADER => Ok(Kind::Database),
        // SQLite leaves a new database empty until its first write.
        [] if is_named_so => Ok(Kind::Database),
        _ if is_named_so => {
            bail!("it is corrupt, or not a database; restore it, or name another under [state]")
        }
        _ => Ok(Kind::Other),
    }
}

/// The snapshot of a file that is neither JSON nor a database.
fn copy_and_hash(mut bytes: impl Read, copy: &mut impl Write) -> Result<Snapshot> {
    let (mut hasher, mut buffer) = (Sha256::new(), vec![0; READ_BYTES]);
    loop {
        let length = bytes.read(&mut buffer)?;
        if length == 0 {
            return Ok(Snapshot::verbatim(&snapshot::label(&hasher.finalize())));
        }
        hasher.update(&buffer[..length]);
        copy.write_all(&buffer[..length])?;
    }
}
