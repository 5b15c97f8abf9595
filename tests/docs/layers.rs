//! Imports run one way, so a reader of one folder need only know those below it.

use std::fs;
use std::path::{Path, PathBuf};

use crate::support::ROOT;

/// The modules of `src/`. Each may use only those that stand after it, as `docs/contributing.md` shows.
#[rustfmt::skip]
const ORDER: &[&str] = &[
    "internal", "cli", "hook", "console", "committing", "setup", "provider", "draft", "check", "trail", "state",
    "project", "policy", "rules", "shell", "git", "message",
    "files", "interrupt", "invocation", "processes", "style", "env", "text", "secrets", "path",
];

fn sources(path: &Path) -> Vec<PathBuf> {
    if path.is_file() {
        return vec![path.to_owned()];
    }
    let entries = fs::read_dir(path).unwrap();
    entries
        .flat_map(|entry| sources(&entry.unwrap().path()))
        .collect()
}

/// The first name of each path that starts with `crate::`, also of those in braces.
fn modules_used(source: &str) -> Vec<&str> {
    let mut used = Vec::new();
    for rest in source.split("crate::").skip(1) {
        let paths: Vec<&str> = match rest.strip_prefix('{') {
            Some(list) => list.split(';').next().unwrap().split(',').collect(),
            None => vec![rest],
        };
        let is_end = |c: char| !c.is_alphanumeric() && c != '_';
        used.extend(
            paths
                .iter()
                .filter_map(|path| path.trim_start().split(is_end).next()),
        );
    }
    used
}

#[test]
fn a_module_uses_only_those_below_it() {
    let src = Path::new(ROOT).join("src");
    let mut faults = Vec::new();
    for file in sources(&src) {
        let top = Path::new(file.strip_prefix(&src).unwrap().iter().next().unwrap());
        let module = top.file_stem().unwrap().to_str().unwrap();
        if file.extension().is_none_or(|ending| ending != "rs") || ["lib", "main"].contains(&module)
        {
            continue;
        }
        let place = ORDER.iter().position(|name| *name == module);
        let above = &ORDER[..place.unwrap_or_else(|| panic!("give {module} its place in ORDER"))];
        for used in modules_used(&fs::read_to_string(&file).unwrap()) {
            if above.contains(&used) {
                faults.push(format!("{} uses {used}", file.display()));
            }
        }
    }
    assert!(faults.is_empty(), "{faults:#?}");
}

#[test]
fn imports_are_found_alone_and_in_braces() {
    let source = "use crate::git::repo;\nuse crate::{cli::run, text};\ncrate::env::var()";
    assert_eq!(modules_used(source), ["git", "cli", "text", "env"]);
}
