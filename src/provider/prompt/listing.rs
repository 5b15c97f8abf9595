//! The list of changed files, which grows coarser as they grow in number, and which of them are only named.

use std::cmp::Reverse;
use std::collections::BTreeMap;

use fast_glob::glob_match;

use super::budget::{lines_within, phrase};
use crate::draft::change::{Class, File, Status};
use crate::{path, secrets, text};

const MAX_BY_FILE: usize = 10;
const MAX_BY_FOLDER: usize = 30;
const MAX_LINE_BYTES: usize = 600;

pub fn section(files: &[File], room: usize) -> String {
    let (title, lines) = match files.len() {
        ..=MAX_BY_FILE => ("", files.iter().map(file_line).collect()),
        count if count <= MAX_BY_FOLDER => (", by directory", by_folder(files)),
        _ => (", by kind and directory", by_kind(files)),
    };
    let lines = lines_within(
        lines
            .iter()
            .map(|line| format!("- {}", phrase(line, MAX_LINE_BYTES))),
        room,
    );
    format!(
        "{} changed{title}:\n{lines}\n",
        text::count(files.len(), "file")
    )
}

/// What happened to a file, with its line counts.
pub fn file_line(file: &File) -> String {
    let verb = match file.status {
        Status::Added => "added",
        Status::Deleted => "deleted",
        Status::Renamed => "renamed",
        Status::Modified => "modified",
    };
    let from = file
        .old_path
        .as_ref()
        .map(|old| format!("{old} -> "))
        .unwrap_or_default();
    let mut notes = String::new();
    match file.executable {
        Some(true) => notes += ", now executable",
        Some(false) => notes += ", no longer executable",
        None => {}
    }
    if file.submodule {
        notes += ", submodule";
    }
    if let Some(reason) = reason_to_withhold(file) {
        notes += &format!(", {reason}");
    }
    format!("{verb} {from}{}{}{notes}", file.path, counts(&[file]))
}

/// Why a file is only named.
pub fn reason_to_withhold(file: &File) -> Option<&'static str> {
    if file
        .old_path
        .iter()
        .chain([&file.path])
        .any(|path| secrets::is_secret_file(path))
    {
        Some("may hold secrets")
    } else if file.class == Class::Lock {
        Some("lock file")
    } else if file.binary {
        Some("binary or very large")
    } else if file.generated {
        Some("generated")
    } else {
        None
    }
}

fn by_folder(files: &[File]) -> Vec<String> {
    let line = |(folder, files): (&str, Vec<&File>)| {
        let names: Vec<&str> = files.iter().map(|file| file.name()).collect();
        format!("{}: {}", summary(folder, &files), names.join(", "))
    };
    groups(files, |file| path::folder(&file.path))
        .into_iter()
        .map(line)
        .collect()
}

fn by_kind(files: &[File]) -> Vec<String> {
    let line = |((kind, folder), files): ((&str, &str), Vec<&File>)| match files[..] {
        [file] => format!("{kind}: {}", file_line(file)),
        _ => format!("{kind} in {}", summary(folder, &files)),
    };
    groups(files, |file| (kind(file), top_folders(&file.path)))
        .into_iter()
        .map(line)
        .collect()
}

/// The most telling groups first, as the last may find no room.
fn groups<'a, K: Ord>(files: &'a [File], key: impl Fn(&'a File) -> K) -> Vec<(K, Vec<&'a File>)> {
    let mut groups: BTreeMap<K, Vec<&File>> = BTreeMap::new();
    for file in files {
        groups.entry(key(file)).or_default().push(file);
    }
    let mut groups: Vec<_> = groups.into_iter().collect();
    groups.sort_by_cached_key(|(_, files)| {
        Reverse((files.iter().map(|file| file.rank()).max(), files.len()))
    });
    groups
}

fn top_folders(path: &str) -> &str {
    path.match_indices('/')
        .nth(1)
        .map_or(path::folder(path), |(end, _)| &path[..end])
}

fn summary(folder: &str, files: &[&File]) -> String {
    let folder = if folder.is_empty() { "." } else { folder };
    let mut summary = format!("{folder}/, {}", text::count(files.len(), "file"));
    for (status, word) in [
        (Status::Added, "new"),
        (Status::Deleted, "deleted"),
        (Status::Renamed, "renamed"),
    ] {
        let count = files.iter().filter(|file| file.status == status).count();
        if count > 0 {
            summary += &format!(", {count} {word}");
        }
    }
    summary + &counts(files)
}

fn counts(files: &[&File]) -> String {
    let (mut added, mut deleted) = (0, 0);
    for file in files {
        added += file.added;
        deleted += file.deleted;
    }
    if added + deleted == 0 {
        return String::new();
    }
    let is_partial = files.iter().any(|file| !file.counted && !file.binary);
    let bound = if is_partial { "at least " } else { "" };
    format!(" ({bound}+{added} -{deleted})")
}

fn kind(file: &File) -> &'static str {
    match file.class {
        Class::Lock => "lock files",
        _ if file.generated => "generated",
        Class::Ci => "CI",
        Class::Doc | Class::Changelog => "documentation",
        Class::Test => "tests",
        Class::Example => "examples",
        Class::Deps | Class::Build => "build",
        Class::Config => "configuration",
        Class::Asset => "assets",
        _ => "source",
    }
}

/// Whether a path, from the repository's root, is excluded. The last pattern that matches decides.
/// The patterns are those of `[prompt] exclude`, which read like those of `.gitignore`.
pub fn is_excluded(patterns: &[String], path: &str) -> bool {
    for pattern in patterns.iter().rev() {
        match pattern.strip_prefix('!') {
            Some(exception) if pattern_covers(exception, path) => return false,
            None if pattern_covers(pattern, path) => return true,
            _ => {}
        }
    }
    false
}

/// Whether a pattern names the file or a folder above it.
fn pattern_covers(pattern: &str, path: &str) -> bool {
    // One policy serves Windows and the rest, so both separators do.
    let pattern = pattern.replace('\\', "/");
    let pattern = pattern.trim_end_matches('/');
    // Without a slash, a pattern names a file or a folder at any depth.
    let glob = if pattern.contains('/') {
        pattern
            .trim_start_matches("./")
            .trim_start_matches('/')
            .to_owned()
    } else {
        format!("**/{pattern}")
    };
    let folders = path.match_indices('/').map(|(end, _)| &path[..end]);
    // A path such as `app/[id]` is also taken as it is written.
    folders
        .chain([path])
        .any(|path| glob == path || glob_match(&glob, path))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_pattern_without_a_slash_matches_at_any_depth() {
        for path in ["a.ipynb", "x/y/a.ipynb", ".hidden/é b.ipynb"] {
            assert!(pattern_covers("*.ipynb", path), "{path}");
        }
        assert!(!pattern_covers("*.ipynb", "a.ipynb.py"));
    }

    #[test]
    fn a_folder_covers_all_that_is_under_it() {
        for pattern in [
            "legal/**",
            "legal/",
            "legal",
            "/legal",
            "./legal/*",
            r"legal\**",
        ] {
            assert!(pattern_covers(pattern, "legal/2026/terms.md"), "{pattern}");
            assert!(!pattern_covers(pattern, "legalese/terms.md"), "{pattern}");
        }
        assert!(!pattern_covers("legal/**", "src/legal/terms.md"));
    }

    #[test]
    fn a_path_with_brackets_covers_itself() {
        assert!(pattern_covers("app/[id]", "app/[id]/page.tsx"));
    }

    #[test]
    fn a_later_exception_wins() {
        let patterns = ["*.md", "!README.md"].map(String::from);
        assert!(is_excluded(&patterns, "terms.md"));
        assert!(!is_excluded(&patterns, "README.md"));
    }
}
