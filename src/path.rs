//! The parts of a path as git writes it, with `/` on every system.

pub fn name(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}

/// Empty at the root.
pub fn folder(path: &str) -> &str {
    path.rsplit_once('/').map_or("", |(folder, _)| folder)
}

/// The names of the folders above a file, outermost first.
pub fn folders(path: &str) -> impl DoubleEndedIterator<Item = &str> + Clone {
    folder(path).split('/').filter(|name| !name.is_empty())
}

/// Without the dot; empty where there is none, as in `.gitignore`.
pub fn extension(path: &str) -> &str {
    name(path)
        .trim_start_matches('.')
        .rsplit_once('.')
        .map_or("", |(_, extension)| extension)
}

/// The file's name up to its first inner dot.
pub fn stem(path: &str) -> &str {
    let name = name(path).trim_start_matches('.');
    name.split('.').next().unwrap_or(name)
}

/// The deepest folder that holds all of the paths.
pub fn common_folder<'a>(paths: impl IntoIterator<Item = &'a str>) -> &'a str {
    let narrow = |mut common: &'a str, other: &'a str| {
        while !common.is_empty() && !is_within(other, common) {
            common = folder(common);
        }
        common
    };
    paths.into_iter().map(folder).reduce(narrow).unwrap_or("")
}

/// Whether `path` is `folder` or lies under it.
fn is_within(path: &str, folder: &str) -> bool {
    path.strip_prefix(folder)
        .is_some_and(|rest| rest.is_empty() || rest.starts_with('/'))
}
