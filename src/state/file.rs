//! The file that holds the present state.

use std::fs::File;
use std::io::Read;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail};

use super::database::{Database, StateTask};
use super::kept::{self, Kept};
use super::tables::IgnoreList;
use super::{Content, Kind, digest};
use crate::files;
use crate::git::program::Git;
use crate::message::snapshot::Snapshot;

const SQLITE_HEADER: &[u8] = b"SQLite format 3\0";
const DATABASE_EXTENSIONS: [&str; 3] = ["sqlite", "sqlite3", "db"];

#[derive(Clone, Debug)]
pub struct StateFile {
    /// As the policy names it.
    pub name: String,
    pub kind: Kind,
    /// What a database's state leaves out.
    ignore: IgnoreList,
    /// Whether it also leaves out the copies that full-text tables make of those names.
    ignores_copies: bool,
    path: PathBuf,
}

impl StateFile {
    /// Looks in each of the work trees in turn.
    pub fn find(roots: &[PathBuf], name: &str, git_dir: &Path) -> Result<Option<Self>> {
        let find = || -> Result<Option<Self>> {
            for root in roots {
                if let Some(path) = files::in_work_tree(root, name, git_dir)? {
                    return Ok(Some(Self {
                        name: name.to_owned(),
                        kind: kind_of(name, &path)?,
                        ignore: IgnoreList::default(),
                        ignores_copies: false,
                        path,
                    }));
                }
            }
            Ok(None)
        };
        find().with_context(|| unreadable(name))
    }

    pub fn ignoring(self, names: &[String]) -> Self {
        Self {
            ignores_copies: true,
            ..self.ignoring_only(names)
        }
    }

    /// For the list that a state was recorded under, which must not grow.
    pub fn ignoring_only(self, names: &[String]) -> Self {
        Self {
            ignore: IgnoreList(names.to_vec()),
            ignores_copies: false,
            ..self
        }
    }

    /// The database, and all that its state leaves out.
    fn database(&self) -> Result<(Database, IgnoreList)> {
        let database = Database::open(&self.path)?;
        let ignore = if self.ignores_copies {
            database.with_copies(&self.ignore)?
        } else {
            self.ignore.clone()
        };
        Ok((database, ignore))
    }

    pub fn snapshot(&self, summarizes: bool) -> Result<Snapshot> {
        if summarizes && self.kind == Kind::Database {
            return Ok(Snapshot::verbatim(&self.query(Database::summary)?));
        }
        let content = self.open()?;
        content.snapshot().with_context(|| unreadable(&self.name))
    }

    /// The snapshot that `keep` would give. Nothing is stored.
    pub fn snapshot_if_kept(&self, git: &Git) -> Result<Snapshot> {
        match self.open()? {
            Content::Database(tables) => {
                let layout = tables.layout();
                let usual = digest::snapshot(layout, tables.row_sets());
                Ok(kept::database_snapshot(git, &usual, &layout.counters))
            }
            content => content
                .snapshot()
                .with_context(|| unreadable(&self.name))
                .map(|usual| kept::json_snapshot(&usual)),
        }
    }

    /// Stores the state in git, and gives its snapshot from the same read.
    pub fn keep(&self, git: &Git) -> Result<Kept> {
        let keep = || match self.kind {
            Kind::Json => kept::keep_json(git, &self.small_bytes()?),
            Kind::Database => {
                let (database, ignore) = self.database()?;
                kept::keep_database(git, &database, &ignore)
            }
            Kind::PlainFile => kept::keep_file(git, File::open(&self.path)?),
        };
        keep().with_context(|| format!("cannot keep the state file {}", self.name))
    }

    pub fn open(&self) -> Result<Content<'static>> {
        let open = || -> Result<Content> {
            Ok(match self.kind {
                Kind::Json => Content::Json(files::decode(&self.small_bytes()?)?),
                Kind::Database => {
                    let (database, ignore) = self.database()?;
                    Content::Database(Box::new(database.hashed(&ignore)?))
                }
                Kind::PlainFile => Content::PlainFile(Box::new(File::open(&self.path)?)),
            })
        };
        open().with_context(|| unreadable(&self.name))
    }

    /// Whether a full-text table holds a copy of something that is ignored.
    pub fn has_ignored_copies(&self) -> Result<bool> {
        self.query(|database| Ok(database.with_copies(&self.ignore)?.0.len() > self.ignore.0.len()))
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
    File::open(path)?
        .take(SQLITE_HEADER.len() as u64)
        .read_to_end(&mut start)?;
    let is_named_as_database = DATABASE_EXTENSIONS.iter().any(|known| extension == *known);
    match start.as_slice() {
        SQLITE_HEADER => Ok(Kind::Database),
        // SQLite leaves a new database empty until its first write.
        [] if is_named_as_database => Ok(Kind::Database),
        _ if is_named_as_database => {
            bail!("it is corrupt, or not a database; restore it, or name another under [state]")
        }
        _ => Ok(Kind::PlainFile),
    }
}
