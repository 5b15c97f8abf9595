//! The state file: finding it, and reading it without ever writing to it.

pub mod database;
pub mod digest;

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};
use sha2::{Digest, Sha256};

use crate::files;
use crate::trail::snapshot::{self, Snapshot};
use database::{Database, StateTask};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Kind {
    Json,
    Database,
    Other,
}

#[derive(Clone, Debug)]
pub struct StateFile {
    /// As the policy names it.
    pub name: String,
    pub kind: Kind,
    path: PathBuf,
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
                path,
            })
        };
        found
            .map(|path| path.and_then(identify))
            .transpose()
            .with_context(|| unreadable(name))
    }

    pub fn snapshot(&self, summarizes: bool) -> Result<Snapshot> {
        let read = || match self.kind {
            Kind::Json => Snapshot::from_json(&files::decode(&self.small_bytes()?)?),
            Kind::Database if summarizes => Database::open(&self.path)?
                .summary()
                .map(|summary| Snapshot::verbatim(&summary)),
            Kind::Database => Database::open(&self.path)?
                .digest()
                .map(|digest| Snapshot::verbatim(&snapshot::label(&digest))),
            Kind::Other => Ok(Snapshot::verbatim(&snapshot::label(&digest_of_bytes(
                &self.path,
            )?))),
        };
        read().with_context(|| unreadable(&self.name))
    }

    /// The id of the one task that a database has in progress.
    pub fn task_in_progress(&self) -> Result<Option<String>> {
        Ok(match self.tasks_in_progress()?.as_slice() {
            [only] => Some(only.id.clone()),
            _ => None,
        })
    }

    /// Every task that a database has in progress. Other kinds of state have none.
    pub fn tasks_in_progress(&self) -> Result<Vec<StateTask>> {
        self.query(Database::tasks_in_progress)
    }

    /// What a database's `tasks.title` says for this id.
    #[allow(dead_code, reason = "the drafts are about to use it")]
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

pub fn unreadable(name: &str) -> String {
    format!("cannot read the state file {name}")
}

fn kind_of(name: &str, path: &Path) -> Result<Kind> {
    let extension = Path::new(name)
        .extension()
        .unwrap_or_default()
        .to_ascii_lowercase();
    if extension == "json" {
        return Ok(Kind::Json);
    }
    let mut start = Vec::new();
    File::open(path)?.take(16).read_to_end(&mut start)?;
    let is_named_so = ["sqlite", "sqlite3", "db"]
        .iter()
        .any(|known| extension == *known);
    match start.as_slice() {
        b"SQLite format 3\0" => Ok(Kind::Database),
        // SQLite leaves a new database empty until its first write.
        [] if is_named_so => Ok(Kind::Database),
        _ if is_named_so => {
            bail!("it is corrupt, or not a database; restore it, or name another under [state]")
        }
        _ => Ok(Kind::Other),
    }
}

fn digest_of_bytes(path: &Path) -> Result<Vec<u8>> {
    let (mut file, mut hasher, mut chunk) = (File::open(path)?, Sha256::new(), vec![0; 1 << 16]);
    loop {
        match file.read(&mut chunk)? {
            0 => return Ok(hasher.finalize().to_vec()),
            length => hasher.update(&chunk[..length]),
        }
    }
}
