//! Bounded reads, paths that stay in the work tree, and all-or-nothing writes.

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};

/// The most that we read of a message, a policy or a JSON file.
pub const MAX_BYTES: usize = 16 << 20;

const PAGE_BYTES: usize = 4096;

/// Opens a file that the user named, where `-` is standard input.
pub fn open(path: &Path) -> Result<Box<dyn Read>> {
    if path == Path::new("-") {
        return Ok(Box::new(io::stdin()));
    }
    Ok(Box::new(File::open(path).with_context(|| {
        format!("cannot read {}", path.display())
    })?))
}

/// The first `MAX_BYTES` and a little more, so that the caller can tell a longer file.
pub fn read_start(reader: impl Read, path: &Path) -> Result<Vec<u8>> {
    let mut bytes = Vec::with_capacity(PAGE_BYTES);
    let limit = (MAX_BYTES + PAGE_BYTES) as u64;
    reader
        .take(limit)
        .read_to_end(&mut bytes)
        .with_context(|| format!("cannot read {}", path.display()))?;
    Ok(bytes)
}

pub fn ensure_small(size: usize, path: &Path) -> Result<()> {
    ensure!(
        size <= MAX_BYTES,
        "{} is over 16 MiB, the most that git-pith reads; make it smaller",
        path.display()
    );
    Ok(())
}

/// A whole text file, in UTF-8 or as its byte order mark says.
pub fn read_text(path: &Path) -> Result<String> {
    let bytes = read_start(open(path)?, path)?;
    ensure_small(bytes.len(), path)?;
    decode(&bytes).with_context(|| format!("cannot read {}", path.display()))
}

pub fn decode(bytes: &[u8]) -> Result<String> {
    let (text, _, is_damaged) = encoding_rs::UTF_8.decode(bytes);
    ensure!(!is_damaged, "it is not valid UTF-8; save it as UTF-8");
    Ok(text.into_owned())
}

/// Replaces a file, so that a crash or a full disk leaves the old content or the new.
pub fn write(path: &Path, content: &[u8]) -> Result<()> {
    replace(path, content, io::empty())
}

/// As `write`, with `rest` copied after the content.
pub fn replace(path: &Path, content: &[u8], mut rest: impl Read) -> Result<()> {
    let attempt = || -> io::Result<()> {
        let target = if path.is_symlink() {
            fs::canonicalize(path)?
        } else {
            path.to_owned()
        };
        let folder = target.parent().unwrap_or(Path::new("."));
        // Made like any new file, so that it follows the umask.
        let mut file = tempfile::Builder::new()
            .prefix(".pith")
            .make_in(folder, |path| File::create_new(path))?;
        if let Ok(old) = fs::metadata(&target) {
            file.as_file().set_permissions(old.permissions())?;
        }
        file.as_file_mut().write_all(content)?;
        io::copy(&mut rest, file.as_file_mut())?;
        drop(rest);
        file.persist(&target).map(drop).map_err(|error| error.error)
    };
    attempt().with_context(|| format!("cannot write {}", path.display()))
}

/// The real path of a regular file that a policy names, which no symlink may lead out of the
/// work tree or into git's own files. `None` where there is no such file.
pub fn in_work_tree(root: &Path, name: &str, git_dir: &Path) -> Result<Option<PathBuf>> {
    let path = root.join(name);
    if path
        .symlink_metadata()
        .is_err_and(|error| error.kind() != io::ErrorKind::PermissionDenied)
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

/// A path that is right where the user stands. Git runs a hook at the top of the work tree, wherever that is.
pub fn shown_to_user(file: &Path) -> String {
    if crate::env::GIT_PREFIX.get().is_some() {
        file.display().to_string()
    } else {
        shown(file)
    }
}

/// A path as short as it can be from here.
pub fn shown(path: &Path) -> String {
    let here = std::env::current_dir().unwrap_or_default();
    path.strip_prefix(here)
        .unwrap_or(path)
        .display()
        .to_string()
}
