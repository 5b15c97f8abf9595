//! Reads the dependencies named on one side of a hunk, in each ecosystem's notation.

use crate::draft::change::{Class, File, Hunk};
use crate::draft::text::{quoted, setting, unquote, versions};
use crate::path;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Requirement<'a> {
    pub name: &'a str,
    pub range: &'a str,
    /// The range's lower bound without its operator; empty where none is given.
    pub version: &'a str,
    /// Whether it is only there for another dependency's sake.
    pub is_indirect: bool,
}

/// What the lines above have said.
pub struct Reader<'a> {
    notation: Notation,
    section: &'a str,
    /// The package that a lone version belongs to.
    package: &'a str,
}

type Notation = for<'a> fn(&mut Reader<'a>, &'a str) -> Vec<Requirement<'a>>;

impl<'a> Reader<'a> {
    /// `None` for a file that names no dependencies.
    pub fn new(file: &File, hunk: &'a Hunk) -> Option<Self> {
        let mut reader = Self {
            notation: notation(file)?,
            section: "",
            package: "",
        };
        for line in &hunk.parents {
            reader.read(line);
        }
        // The line above may name the package, but a bracket that it closes was not around the hunk.
        let section = reader.section;
        reader.read(&hunk.before);
        reader.section = section;
        Some(reader)
    }

    pub fn read(&mut self, line: &'a str) -> Vec<Requirement<'a>> {
        (self.notation)(self, line.trim())
    }
}

fn notation(file: &File) -> Option<Notation> {
    let (name, extension) = (
        file.name().to_ascii_lowercase(),
        path::extension(&file.path),
    );
    Some(match name.as_str() {
        "go.mod" => go,
        "pom.xml" => maven,
        "package-lock.json" | "composer.lock" | "cargo.lock" | "poetry.lock" | "uv.lock" => lock,
        "package.json" | "composer.json" | "deno.json" => json,
        "pubspec.yaml" | "pnpm-workspace.yaml" => yaml_manifest,
        "cargo.toml" | "pyproject.toml" | "pipfile" | "libs.versions.toml" | "setup.py" => toml,
        "gemfile" | "podfile" | "package.swift" | "mix.exs" => call,
        "gradle-wrapper.properties" => gradle,
        "packages.config" => nuget,
        _ if file.class == Class::Lock => return None,
        _ if extension == "gemspec" => call,
        _ if name.contains(".gradle") => gradle,
        _ if ["csproj", "fsproj", "vbproj", "props"].contains(&extension) => nuget,
        _ if name.contains("dockerfile") || name.contains("containerfile") => dockerfile,
        _ if file.class == Class::Deps && ["txt", "in"].contains(&extension) => {
            |_, line| python(line).into_iter().collect()
        }
        "setup.cfg" => |_, line| {
            python(line)
                .filter(|found| !found.version.is_empty())
                .into_iter()
                .collect()
        },
        _ if ["yml", "yaml"].contains(&extension)
            && !matches!(file.class, Class::Test | Class::Doc) =>
        {
            workflow
        }
        _ => return None,
    })
}

fn requirement<'a>(name: &'a str, range: &'a str) -> Requirement<'a> {
    let bound = range
        .trim_start_matches(['^', '~', '=', '>', ' ', '['])
        .split([',', ' ', ';', ']', '+'])
        .next()
        .unwrap_or("");
    let is_plain = bound.starts_with(|first: char| first.is_ascii_alphanumeric())
        && bound
            .chars()
            .all(|character| character.is_ascii_alphanumeric() || ".-_*".contains(character));
    // Of alternatives, such as `^7 || ^8`, no one version is the one in use.
    Requirement {
        name,
        range,
        version: if is_plain && !range.contains('|') && !range.contains(" <") {
            bound
        } else {
            ""
        },
        is_indirect: false,
    }
}

fn one<'a>(found: Option<(&'a str, &'a str)>) -> Vec<Requirement<'a>> {
    found
        .filter(|(name, _)| !name.is_empty())
        .map(|(name, range)| requirement(name, range))
        .into_iter()
        .collect()
}

/// The first quoted string after a key.
fn value_of<'a>(line: &'a str, key: &str) -> Option<&'a str> {
    quoted(line.split_once(key)?.1)
        .next()
        .map(|(value, _)| value)
}

fn holds_dependencies(section: &str) -> bool {
    let section = unquote(section.trim_matches(['[', ']']));
    [
        "ependencies",
        "_require",
        "_requires",
        "-groups",
        "_overrides",
    ]
    .iter()
    .any(|end| section.ends_with(end))
        || [
            "require",
            "require-dev",
            "requires",
            "overrides",
            "resolutions",
            "imports",
            "catalog",
            "catalogs",
        ]
        .contains(&section)
        || [
            "packages",
            "dev-packages",
            "versions",
            "libraries",
            "plugins",
        ]
        .contains(&section)
}

fn json<'a>(reader: &mut Reader<'a>, line: &'a str) -> Vec<Requirement<'a>> {
    let mut found = Vec::new();
    let mut strings = quoted(line);
    while let Some((key, rest)) = strings.next() {
        let Some(value) = rest.trim_start().strip_prefix(':').map(str::trim_start) else {
            continue;
        };
        if value.starts_with('{') {
            reader.section = key;
        } else if let Some((range, rest)) = value.starts_with('"').then(|| strings.next()).flatten()
        {
            if key == "packageManager" {
                found.extend(one(range.split_once('@')));
            } else if holds_dependencies(reader.section) {
                found.push(requirement(key, range));
            }
            if rest.trim_start().starts_with('}') {
                reader.section = "";
            }
        }
    }
    if line.starts_with('}') {
        reader.section = "";
    }
    found
}

fn toml<'a>(reader: &mut Reader<'a>, line: &'a str) -> Vec<Requirement<'a>> {
    if line.starts_with('[') && line.ends_with(']') {
        reader.section = line.trim_matches(['[', ']']);
        reader.package = "";
        return Vec::new();
    }
    let strings = || quoted(line).filter_map(|(text, _)| python(text)).collect();
    let Some((key, value)) = setting(line) else {
        let is_listed = holds_dependencies(reader.package)
            || ["optional-dependencies", "-groups"]
                .iter()
                .any(|end| reader.section.ends_with(end));
        return if is_listed { strings() } else { Vec::new() };
    };
    // The groups inside `extras_require` are still its dependencies.
    if !line.starts_with(['"', '\'']) {
        reader.package = key;
    }
    match reader.section.split_once("dependencies.") {
        Some((_, name)) => one((key == "version").then_some((name, value))),
        None if !holds_dependencies(reader.section) && !holds_dependencies(reader.package) => {
            Vec::new()
        }
        None if value.starts_with('[') => strings(),
        // In `extras_require={"test": ["pytest"]}`, a string before a colon names a group.
        None if value.starts_with('{') && holds_dependencies(key) => {
            let listed = quoted(line).filter(|(_, rest)| !rest.starts_with(':'));
            listed.filter_map(|(text, _)| python(text)).collect()
        }
        None if value.starts_with('{') => {
            one(Some((key, value_of(value, "version =").unwrap_or(""))))
        }
        None if holds_dependencies(key) => Vec::new(),
        None => one(Some(match key.strip_suffix(".workspace") {
            Some(name) => (name, ""),
            None => (key, value.rsplit(':').next().unwrap_or(value)),
        })),
    }
}

// name ["[" extras "]"] [operator version]
fn python(text: &str) -> Option<Requirement<'_>> {
    let end = text
        .find(|character: char| !character.is_ascii_alphanumeric() && !"-_.".contains(character));
    let (name, rest) = text.split_at(end.unwrap_or(text.len()));
    let range = rest
        .split_once(']')
        .map_or(rest, |(_, range)| range)
        .trim_start_matches([' ', '(']);
    let is_range = range.is_empty()
        || range.starts_with(['>', '<', '~', '!', ';', '#', '@'])
        || range.starts_with("==");
    (name.starts_with(char::is_alphabetic) && is_range)
        .then(|| requirement(name, range.trim_end_matches(')')))
}

fn yaml_manifest<'a>(reader: &mut Reader<'a>, line: &'a str) -> Vec<Requirement<'a>> {
    match setting(line) {
        Some((key, "")) => reader.section = key,
        pair if holds_dependencies(reader.section) => return one(pair),
        _ => {}
    }
    Vec::new()
}

fn go<'a>(_: &mut Reader<'a>, line: &'a str) -> Vec<Requirement<'a>> {
    let mut parts = line.trim_start_matches("require ").split_whitespace();
    let (Some(module), Some(version)) = (parts.next(), parts.next()) else {
        return Vec::new();
    };
    let is_major = |last: &str| last.bytes().all(|byte| byte.is_ascii_digit());
    let name = module
        .rsplit_once("/v")
        .filter(|(_, last)| is_major(last))
        .map_or(module, |(name, _)| name);
    let is_requirement =
        (module == "go" || module.contains('.')) && versions(version).next().is_some();
    let found = Requirement {
        is_indirect: line.ends_with("// indirect"),
        ..requirement(name, version)
    };
    is_requirement.then_some(found).into_iter().collect()
}

fn maven<'a>(reader: &mut Reader<'a>, line: &'a str) -> Vec<Requirement<'a>> {
    if let Some(block) = ["<dependency>", "<plugin>", "<parent>", "<exclusion>"]
        .into_iter()
        .find(|tag| line.starts_with(tag))
    {
        reader.section = block;
    }
    let element = |tag: &str| {
        line.split_once(tag)
            .and_then(|(_, rest)| rest.split('<').next())
    };
    let is_in_block = !reader.section.is_empty() && reader.section != "<exclusion>";
    reader.package = element("<artifactId>").unwrap_or(reader.package);
    match (element("<version>"), element("<artifactId>")) {
        (Some(version), _) if is_in_block => one(Some((reader.package, version))),
        (None, Some(name)) if is_in_block => one(Some((name, ""))),
        _ => version_variable(line),
    }
}

/// `junit.version`, `kotlinVersion` or `NODE_VERSION`, set to a version.
fn version_variable(line: &str) -> Vec<Requirement<'_>> {
    one(setting(line).and_then(|(key, value)| {
        let name = [".version", "_version", "-version", "Version", "_VERSION"]
            .iter()
            .find_map(|end| key.strip_suffix(end))?;
        let is_own = [
            "app",
            "package",
            "project",
            "current",
            "composer_root",
            "release",
        ]
        .contains(&name.to_ascii_lowercase().as_str());
        (!is_own
            && value
                .trim_start_matches('v')
                .starts_with(|first: char| first.is_ascii_digit()))
        .then_some((name, value))
    }))
}

fn gradle<'a>(_: &mut Reader<'a>, line: &'a str) -> Vec<Requirement<'a>> {
    let first = quoted(line).next().map_or("", |(text, _)| text);
    match first.split(':').collect::<Vec<_>>()[..] {
        [group, artifact, version, ..] if !group.is_empty() && !first.contains('/') => {
            one(Some((artifact, version)))
        }
        [group, artifact] if group.contains('.') && !first.contains(['/', ' ']) => {
            one(Some((artifact, "")))
        }
        _ if line.contains("name:") => one(value_of(line, "name:").zip(value_of(line, "version:"))),
        _ if line.starts_with("kotlin(") => {
            one(value_of(line, " version ").map(|version| ("kotlin", version)))
        }
        _ if line.contains(" version ") => {
            one(value_of(line, " version ").map(|version| (first, version)))
        }
        _ => match line.split_once("/gradle-") {
            Some((_, file)) => one(file
                .rsplit_once('-')
                .map(|(version, _)| ("gradle", version))),
            None => version_variable(line.trim_start_matches("ext.").trim_start_matches("val ")),
        },
    }
}

fn nuget<'a>(reader: &mut Reader<'a>, line: &'a str) -> Vec<Requirement<'a>> {
    if !["<PackageReference ", "<PackageVersion ", "<package "]
        .iter()
        .any(|tag| line.starts_with(tag))
    {
        let version = setting(line).filter(|(key, _)| *key == "Version");
        return one(version.map(|(_, version)| (reader.package, version)));
    }
    let name = ["Include=", "Update=", " id="]
        .iter()
        .find_map(|key| value_of(line, key))
        .unwrap_or("");
    reader.package = if line.ends_with("/>") { "" } else { name };
    one(Some((name, value_of(line, "ersion=").unwrap_or(""))))
}

/// `gem "rails", "~> 7.1"` and its like.
fn call<'a>(_: &mut Reader<'a>, line: &'a str) -> Vec<Requirement<'a>> {
    let mut strings = quoted(line).map(|(text, _)| text);
    let name = match line.strip_prefix("{:") {
        Some(tuple) => tuple.split(',').next(),
        None if ["gem ", "pod ", ".package("]
            .iter()
            .any(|start| line.starts_with(start))
            || line.contains("_dependency") =>
        {
            strings
                .next()
                .map(|name| path::name(name).trim_end_matches(".git"))
        }
        None => None,
    };
    one(name.map(|name| {
        (
            name,
            strings
                .find(|text| text.contains(|digit: char| digit.is_ascii_digit()))
                .unwrap_or(""),
        )
    }))
}

fn image(reference: &str) -> Vec<Requirement<'_>> {
    let tagged = reference.split('@').next().unwrap_or(reference);
    one(Some(
        tagged
            .rsplit_once(':')
            .filter(|(_, tag)| !tag.contains('/'))
            .unwrap_or((tagged, "")),
    ))
}

fn dockerfile<'a>(_: &mut Reader<'a>, line: &'a str) -> Vec<Requirement<'a>> {
    match line.split_once(' ') {
        Some(("FROM" | "from", rest)) => rest
            .split(' ')
            .find(|word| !word.starts_with("--"))
            .map(image)
            .unwrap_or_default(),
        Some(("ARG" | "ENV", rest)) => version_variable(rest),
        _ => Vec::new(),
    }
}

fn workflow<'a>(reader: &mut Reader<'a>, line: &'a str) -> Vec<Requirement<'a>> {
    // An action that is pinned to a commit gives its version in a comment.
    let noted = line.split_once(" #").and_then(|(_, note)| {
        note.split([' ', '='])
            .rfind(|word| word.contains(char::is_numeric))
    });
    match setting(line) {
        Some(("uses", action)) => one(action
            .split_once('@')
            .map(|(name, version)| (name, noted.unwrap_or(version)))),
        Some(("image", reference)) => image(reference),
        Some(("rev", version)) => one(Some((reader.package, version))),
        Some(("repo", address)) => {
            reader.package = path::name(address).trim_end_matches(".git");
            Vec::new()
        }
        _ => version_variable(line),
    }
}

fn lock<'a>(reader: &mut Reader<'a>, line: &'a str) -> Vec<Requirement<'a>> {
    match setting(line) {
        Some(("version", version)) => return one(Some((reader.package, version))),
        Some(("name", name)) => reader.package = name,
        Some((key, "{")) => {
            reader.package = key
                .rsplit_once("node_modules/")
                .map_or("", |(_, name)| name)
        }
        _ => {}
    }
    Vec::new()
}
