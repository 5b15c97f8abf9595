//! Finds the packages of a monorepo: npm, yarn, pnpm, lerna, nx, Cargo and uv workspaces.

use std::collections::BTreeSet;
use std::path::Path;

use serde_json::Value;

use super::import::Packages;
use crate::policy::folders;
use crate::{files, text};

/// A file that lists a workspace's patterns, and where in it they are.
const LISTS: &[(&str, &[&str])] = &[
    ("pnpm-workspace.yaml", &["/packages"]),
    ("package.json", &["/workspaces", "/workspaces/packages"]),
    ("lerna.json", &["/packages"]),
    ("Cargo.toml", &["/workspace/members"]),
    ("pyproject.toml", &["/tool/uv/workspace/members"]),
];
const NX_PROJECT: &str = "project.json";
/// The files that may give a package its name.
const NAMING_MANIFESTS: [&str; 2] = [NX_PROJECT, "package.json"];
/// The files that make a folder a package.
const MANIFESTS: [&str; 4] = [NX_PROJECT, "package.json", "Cargo.toml", "pyproject.toml"];
/// How many folders deep we look where a workspace says `**`.
const MAX_DEPTH: usize = 3;

pub fn find(root: &Path) -> Packages {
    let mut packages = Packages::default();
    let mut patterns = BTreeSet::new();
    for pattern in listed_patterns(root, &mut packages.unread) {
        if let Some(start) = pattern.strip_suffix("**").or(pattern.strip_suffix("**/*")) {
            patterns.extend(patterns_below(root, start, &MANIFESTS));
        } else if let Ok(pattern) = folders::normalize(&pattern) {
            patterns.insert(pattern);
        } else if !matches!(pattern.as_str(), "." | "./") {
            let pattern = text::quoted(&pattern);
            packages.unread.push(format!(
                "the workspace's pattern {pattern}, which `folders` cannot express"
            ));
        }
    }
    // nx finds a project by its file, wherever that is.
    if root.join("nx.json").is_file() {
        patterns.extend(patterns_below(root, "", &[NX_PROJECT]));
    }
    if patterns.is_empty() {
        patterns.extend(usual_patterns(root));
    }
    let is_covered = |pattern: &String| {
        let parent = pattern
            .rsplit_once('/')
            .map(|(parent, _)| format!("{parent}/*"));
        parent.is_some_and(|all| all != *pattern && patterns.contains(&all))
    };
    packages.folders = patterns
        .iter()
        .filter(|pattern| !is_covered(pattern))
        .cloned()
        .collect();
    let paths = folders::on_disk(root, &packages.folders);
    packages.folder_names = folders::names(&paths);
    packages.names = paths
        .iter()
        .filter_map(|path| own_name(&root.join(path)))
        .collect();
    packages
}

fn listed_patterns(root: &Path, unread: &mut Vec<String>) -> Vec<String> {
    let mut patterns = Vec::new();
    for (file, pointers) in LISTS.iter().filter(|(file, _)| root.join(file).exists()) {
        let Some(document) =
            read(&root.join(file)).filter(|document| document.is_object() || document.is_null())
        else {
            unread.push(format!("the packages in {file}, which could not be read"));
            continue;
        };
        let lists = pointers
            .iter()
            .filter_map(|pointer| document.pointer(pointer)?.as_array());
        patterns.extend(lists.flatten().filter_map(Value::as_str).map(str::to_owned));
    }
    patterns
}

/// Where lerna and nx keep packages when nothing says otherwise.
fn usual_patterns(root: &Path) -> Vec<String> {
    if root.join("lerna.json").is_file() {
        return vec!["packages/*".into()];
    }
    let Some(nx) = read(&root.join("nx.json")) else {
        return Vec::new();
    };
    let folder = |key: &str, usual| {
        nx["workspaceLayout"][key]
            .as_str()
            .unwrap_or(usual)
            .to_owned()
    };
    [
        folder("appsDir", "apps"),
        folder("libsDir", "libs"),
        "packages".into(),
    ]
    .iter()
    .filter_map(|folder| folders::normalize(&format!("{folder}/*")).ok())
    .filter(|pattern| !folders::on_disk(root, std::slice::from_ref(pattern)).is_empty())
    .collect()
}

/// Patterns for the outermost packages below `start`: `packages/*` for one at `packages/api`.
fn patterns_below(root: &Path, start: &str, manifests: &[&str]) -> BTreeSet<String> {
    let depths = (1..=MAX_DEPTH)
        .filter_map(|depth| folders::normalize(&format!("{start}{}", "*/".repeat(depth))).ok());
    let mut paths = folders::on_disk(root, &depths.collect::<Vec<_>>());
    paths.retain(|path| {
        manifests
            .iter()
            .any(|name| root.join(path).join(name).is_file())
    });
    let is_outermost = |path: &&String| {
        !path
            .match_indices('/')
            .any(|(end, _)| paths.contains(&path[..end]))
    };
    let pattern = |path: &String| match path.rsplit_once('/') {
        Some((parent, _)) => format!("{parent}/*"),
        None => path.clone(),
    };
    let patterns = paths.iter().filter(is_outermost).map(pattern);
    patterns
        .filter(|pattern| folders::normalize(pattern).is_ok())
        .collect()
}

fn own_name(package: &Path) -> Option<String> {
    let name_in = |file: &&str| Some(read(&package.join(file))?["name"].as_str()?.to_owned());
    let name = NAMING_MANIFESTS.iter().find_map(name_in)?;
    Some(folders::name(&name).to_owned())
}

/// A JSON, YAML or TOML file of the repository.
pub fn read(path: &Path) -> Option<Value> {
    if path.is_symlink() || !path.is_file() {
        return None;
    }
    let text = files::read_text(path).ok()?;
    match path.extension()?.to_str()? {
        "toml" => serde_json::to_value(text.parse::<toml::Table>().ok()?).ok(),
        "json" => serde_json::from_str(&text).ok(),
        _ => serde_saphyr::from_str(&text).ok(),
    }
}
