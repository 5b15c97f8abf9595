//! Describes what happens to whole files.

use super::english::plural;
use super::{Brief, Offers, docs, placed, symbols};
use crate::change::{Class, File, Status, language, listed, path};
use crate::draft::text::{distinct, list, sole, spell_out};
use crate::text::count;

/// What the files in a folder are, when the folder is named for it in the plural.
const ROLES: &str = "command preset provider plugin module component route handler rule adapter driver parser model \
    service migration page template controller filter theme backend integration package crate";

/// What a reader would call a file.
pub fn label(file: &File) -> String {
    let stem = path::stem(&file.path);
    let folder = path::folders(&file.path).rfind(|folder| !listed("src lib", folder));
    let is_code =
        language::of(&file.path).is_some_and(|language| !language.extensions.starts_with("sh"));
    match file.class {
        Class::Ci if file.path.contains("workflows/") => format!("{stem} workflow"),
        Class::Changelog if folder.is_none() => "changelog".to_owned(),
        Class::Doc if stem.eq_ignore_ascii_case("readme") => {
            folder.map_or("README".to_owned(), |folder| format!("{folder} README"))
        }
        Class::Doc
            if folder.is_some()
                && docs::is_prose(file)
                && docs::subject(file).contains(char::is_lowercase) =>
        {
            format!("{} docs", docs::subject(file))
        }
        Class::Test if is_code => format!("{} tests", tested(file)).trim_start().to_owned(),
        Class::Src | Class::Example if is_code => module(file).to_owned(),
        _ => file.name().to_owned(),
    }
}

/// The name that code goes by: its file's, or its folder's for an `index` or the like.
pub fn module(file: &File) -> &str {
    let stem = path::stem(&file.path);
    match path::folders(&file.path).rfind(|folder| !listed("src lib", folder)) {
        folder if listed("index mod init __init__ lib main", stem) => folder.unwrap_or(file.name()),
        _ if stem.chars().count() < 3 => file.name(),
        _ => stem,
    }
}

/// What a test file is named after; empty if nothing.
pub fn tested(file: &File) -> &str {
    let name = module(file).trim_start_matches("test_");
    let name = ["_tests", "_test", "_spec", "-test", "Tests", "Test"]
        .iter()
        .find_map(|end| name.strip_suffix(end))
        .unwrap_or(name);
    if listed("test tests __tests__ spec", name) {
        ""
    } else {
        name
    }
}

fn is_translation(file: &File) -> bool {
    let is_data = listed(
        "json yml yaml po ftl properties xlf arb",
        path::extension(&file.path),
    );
    is_data
        && path::folders(&file.path)
            .any(|folder| listed("i18n l10n locale locales lang translations", folder))
}

/// Names for several files together, the fullest first.
pub fn labels(files: &[&File]) -> Vec<String> {
    let each = distinct(files.iter().take(50).map(|file| label(file)));
    let folder = path::common_folder(files.iter().map(|file| file.path.as_str()));
    let place = Some(path::name(folder)).filter(|name| !name.is_empty() && !name.starts_with('.'));
    let kind = match sole(files.iter().map(|file| file.class)) {
        _ if files.iter().all(|file| is_translation(file)) => "translations",
        Some(Class::Test) => "tests",
        Some(Class::Doc) => "docs",
        Some(Class::Ci) => "CI settings",
        Some(Class::Lock) => "lock files",
        Some(Class::Deps) => "manifests",
        Some(Class::Example) => "examples",
        Some(Class::Asset) => "assets",
        _ => "",
    };
    let mut names = Vec::new();
    if kind == "translations" {
        names.extend((files.len() <= 3).then(|| {
            format!(
                "{} {kind}",
                list(files.iter().map(|file| path::stem(&file.path)))
            )
        }));
    } else if each.len() <= 3 && files.len() <= 50 {
        let shared = sole(
            each.iter()
                .map(|label| label.rsplit_once(' ').map(|(_, noun)| noun)),
        )
        .flatten();
        names.push(match shared.filter(|_| each.len() > 1) {
            Some(noun) => format!(
                "{} {}s",
                list(
                    each.iter()
                        .map(|label| label.trim_end_matches(noun).trim_end())
                ),
                noun.trim_end_matches('s')
            ),
            None => list(&each),
        });
    }
    // These may be the sources alone, out of a change with more files.
    let count = count(
        files.len(),
        if files.iter().all(|file| file.class == Class::Src) {
            "source file"
        } else {
            "file"
        },
    );
    match place {
        Some(place)
            if !kind.is_empty()
                && !kind.contains(place)
                && !listed("__tests__ workflows i18n locales", place) =>
        {
            names.push(format!("{place} {kind}"))
        }
        Some(place) if kind.is_empty() => names.push(format!("{count} in {place}")),
        _ => {}
    }
    names.push(if kind.is_empty() || files.len() == 1 {
        count
    } else {
        kind.to_owned()
    });
    names
}

fn each(verb: &str, names: Vec<String>) -> Offers {
    names
        .into_iter()
        .map(|name| format!("{verb} {name}"))
        .collect()
}

fn with_status<'a>(files: &[&'a File], status: Status) -> Vec<&'a File> {
    files
        .iter()
        .copied()
        .filter(|file| file.status == status)
        .collect()
}

pub fn first_commit(brief: &Brief) -> Offers {
    let is_project =
        brief.facts.change.is_first && brief.facts.files.len() > 3 && brief.focus.len() > 2;
    is_project
        .then(|| "add initial project files".to_owned())
        .into_iter()
        .collect()
}

pub fn formatting(brief: &Brief) -> Offers {
    let files: Vec<&File> = brief
        .facts
        .files
        .iter()
        .copied()
        .filter(|file| file.reformatted)
        .collect();
    let is_sweep = files.len() >= 5
        && 4 * files.len() >= 3 * brief.facts.files.iter().filter(|file| file.counted).count();
    if files.is_empty() || !(brief.facts.is_formatting() || is_sweep) {
        return Vec::new();
    }
    // Of a change too large to read, the files that were read are not all that were formatted.
    let names = if is_sweep && !brief.facts.is_formatting() {
        vec!["code".to_owned()]
    } else {
        labels(&files)
    };
    each("format", names)
}

pub fn moves(brief: &Brief) -> Offers {
    let files = with_status(&brief.facts.files, Status::Renamed);
    let pairs: Vec<(&str, &str)> = files
        .iter()
        .filter_map(|file| Some((file.old_path.as_deref()?, file.path.as_str())))
        .collect();
    let Some(&(old, new)) = pairs.first().filter(|_| brief.facts.is_move()) else {
        return Vec::new();
    };
    let keeps_names = pairs
        .iter()
        .all(|(old, new)| path::name(old) == path::name(new));
    let (from, to) = (
        path::common_folder(pairs.iter().map(|pair| pair.0)),
        path::common_folder(pairs.iter().map(|pair| pair.1)),
    );
    let target = if to.is_empty() { "the root" } else { to };
    let names = if pairs.len() <= 2 {
        list(pairs.iter().map(|(old, _)| path::name(old)))
    } else {
        format!("{} files", pairs.len())
    };
    let mut offers = Vec::new();
    if keeps_names
        && from != to
        && (!to.is_empty() || pairs.iter().all(|(_, new)| !new.contains('/')))
    {
        offers.extend(
            (pairs.len() > 1 && !from.is_empty())
                .then(|| format!("move {names} from {from} to {target}")),
        );
        offers.extend([
            format!("move {names} to {target}"),
            format!("move {names} to {}", path::name(target)),
        ]);
    } else if let [_] = pairs[..] {
        offers.extend((from != to).then(|| format!("move {old} to {new}")));
        offers.push(format!("rename {} to {}", path::name(old), path::name(new)));
    } else if let Some((old, new)) = sole(
        pairs
            .iter()
            .map(|(old, new)| (path::stem(old), path::stem(new))),
    )
    .filter(|(old, new)| old != new)
    {
        offers.push(format!("rename {old} to {new}"));
    } else if let Some((old, new)) = sole(
        pairs
            .iter()
            .map(|(old, new)| (path::extension(old), path::extension(new))),
    )
    .filter(|(old, new)| old != new)
    {
        offers.extend(
            (!old.is_empty() && !new.is_empty())
                .then(|| format!("rename {} .{old} files to .{new}", pairs.len())),
        );
    }
    offers.push(format!(
        "{} {names}",
        if keeps_names { "move" } else { "rename" }
    ));
    offers
}

pub fn modes(brief: &Brief) -> Offers {
    let files = &brief.facts.files;
    let names = || {
        if files.len() <= 2 {
            list(files.iter().map(|file| file.name()))
        } else {
            format!("{} files", files.len())
        }
    };
    if files.iter().all(|file| file.submodule) {
        let verb = sole(files.iter().map(|file| file.status)).map_or("update", verb);
        return files
            .first()
            .map(|_| {
                format!(
                    "{verb} {} {}",
                    if files.len() <= 2 {
                        names()
                    } else {
                        files.len().to_string()
                    },
                    plural("submodule", files.len())
                )
            })
            .into_iter()
            .collect();
    }
    match sole(files.iter().map(|file| {
        file.executable
            .filter(|_| file.counted && file.churn() == 0)
    }))
    .flatten()
    {
        Some(true) => vec![format!("make {} executable", names())],
        Some(false) => vec![format!("clear the executable bit of {}", names())],
        None => Vec::new(),
    }
}

/// The files with a status, if they are most of what the change is about.
fn leading<'a>(brief: &Brief<'a>, status: Status) -> Option<Vec<&'a File>> {
    let focus = &brief.focus;
    let files = with_status(focus, status);
    let size = |files: &[&File]| files.iter().map(|file| file.churn() + 1).sum::<usize>();
    (!files.is_empty() && 2 * size(&files) >= size(focus)).then_some(files)
}

pub fn deletions(brief: &Brief) -> Offers {
    let is_replaced = brief.focus.iter().any(|file| file.status == Status::Added)
        || !symbols::moved(brief).is_empty();
    let Some(files) = leading(brief, Status::Deleted).filter(|_| !is_replaced) else {
        return Vec::new();
    };
    let named = if let [file] = files[..] {
        Some(whole_name(file))
    } else {
        None
    };
    each("remove", named.into_iter().chain(labels(&files)).collect())
}

pub fn additions(brief: &Brief) -> Offers {
    let Some(files) = leading(brief, Status::Added) else {
        return Vec::new();
    };
    let main = files[0];
    let is_source = main.class == Class::Src;
    let mut names: Vec<String> = role(&files).filter(|_| is_source).into_iter().collect();
    names.extend(symbols::heart_of(brief, &files).filter(|_| is_source));
    names.extend(sole(files.iter().map(|file| module(file))).map(|_| whole_name(main)));
    names.extend(labels(&files));
    // Better one file by its name than many by their number.
    let counted = names
        .iter()
        .position(|name| name.starts_with(char::is_numeric));
    if let Some(at) = counted.filter(|_| is_source && (2..=8).contains(&files.len())) {
        names.insert(at, whole_name(main));
    }
    each("add", names)
}

/// `deploy command`, for a new file or folder `deploy` in a folder `commands`.
fn role(files: &[&File]) -> Option<String> {
    let folder = path::common_folder(files.iter().map(|file| file.path.as_str()));
    let holder = path::name(path::folder(folder));
    let is_entry = |file: &File| {
        module(file) == path::name(folder) || holder.strip_suffix('s') == Some(module(file))
    };
    // A folder that gains its entry point had none before.
    let is_new_folder = files
        .iter()
        .any(|file| path::folder(&file.path) == folder && is_entry(file));
    let (holder, name) = match files {
        _ if is_new_folder => (holder, path::name(folder)),
        [file] if module(file) == path::stem(&file.path) => (path::name(folder), module(file)),
        _ => return None,
    };
    let noun = holder
        .strip_suffix('s')
        .filter(|noun| listed(ROLES, noun))?;
    let name = name.trim_start_matches(|first: char| !first.is_alphabetic());
    // A name with capitals is a symbol, which says it better.
    (!name.is_empty() && !name.contains(char::is_uppercase)).then(|| {
        format!(
            "{} {noun}",
            name.trim_end_matches(noun).trim_end_matches(['-', '_'])
        )
    })
}

/// What a file is, when it comes or goes.
fn whole_name(file: &File) -> String {
    let name = label(file);
    match file.class {
        Class::Doc
            if let Some(title) = docs::page_title(file).filter(|_| name.ends_with(" docs")) =>
        {
            format!("{title} page")
        }
        Class::Src if name == file.name() || name.contains(char::is_uppercase) => name,
        Class::Src if path::extension(&file.path) == "vue" => format!("{name} component"),
        Class::Src if name.contains(['-', '_']) => format!("{} module", spell_out(&name)),
        Class::Src => format!("{name} module"),
        Class::Example if name != file.name() && !name.starts_with("example") => {
            format!("{name} example")
        }
        _ => name,
    }
}

fn verb(status: Status) -> &'static str {
    match status {
        Status::Added => "add",
        Status::Deleted => "remove",
        Status::Modified | Status::Renamed => "update",
    }
}

/// Always true, and always with one that no odd file name can spoil.
fn shared_verb(files: &[&File]) -> &'static str {
    sole(files.iter().map(|file| verb(file.status))).unwrap_or("update")
}

/// Names the files, where nothing more can be said.
pub fn fallback(brief: &Brief) -> Offers {
    let focus = &brief.focus;
    let Some(&main) = focus.first() else {
        return Vec::new();
    };
    let mut names = labels(focus);
    if focus.len() == 1 {
        names.pop();
    }
    let by_name = placed(
        format!("{} {}", verb(main.status), main.name()),
        "in",
        path::folders(&main.path).next_back(),
    );
    each(shared_verb(focus), names)
        .into_iter()
        .chain(by_name.into_iter().rev())
        .collect()
}

pub fn counted(files: &[&File]) -> String {
    format!("{} {}", shared_verb(files), count(files.len(), "file"))
}
