//! What kind of file a path names.

use serde::{Deserialize, Serialize};

use super::language;
use crate::path;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord, Serialize, Deserialize)]
pub enum Class {
    Lock,
    Ci,
    Changelog,
    /// A package manifest.
    Deps,
    Doc,
    Test,
    Example,
    Build,
    Config,
    Asset,
    Src,
}

// Each list is of lower-case names.
#[rustfmt::skip]
const LOCKS: &[&str] = &[
    "package-lock.json", "npm-shrinkwrap.json", "pnpm-lock.yaml", "go.sum", "go.work.sum",
    "package.resolved", "packages.lock.json",
];
#[rustfmt::skip]
const CI_FILES: &[&str] = &[
    ".gitlab-ci.yml", ".travis.yml", "jenkinsfile", "azure-pipelines.yml", "appveyor.yml",
    ".appveyor.yml", ".drone.yml", "bitbucket-pipelines.yml", ".cirrus.yml", ".woodpecker.yml",
    "cloudbuild.yaml", "codecov.yml", ".codecov.yml",
];
#[rustfmt::skip]
const CI_FOLDERS: &[&str] = &[
    ".circleci", ".buildkite", ".ci", "ci", ".woodpecker", ".azure-pipelines", ".teamcity",
];
const FORGE_FOLDERS: &[&str] = &[".github", ".gitlab", ".gitea", ".forgejo"];
#[rustfmt::skip]
const CHANGELOGS: &[&str] = &[
    "changelog", "changes", "history", "news", "releases", "release-notes", "release_notes",
];
#[rustfmt::skip]
const MANIFESTS: &[&str] = &[
    "cargo.toml", "package.json", "pyproject.toml", "setup.py", "setup.cfg", "pipfile",
    "go.mod", "pom.xml", "gemfile", "build.gradle", "build.gradle.kts", "libs.versions.toml",
    "composer.json", "pubspec.yaml", "package.swift", "podfile", "mix.exs", "packages.config",
    "directory.packages.props", "pnpm-workspace.yaml", "deno.json", "conanfile.txt",
    "vcpkg.json",
];
#[rustfmt::skip]
const MANIFEST_EXTENSIONS: &[&str] = &[
    "csproj", "fsproj", "vbproj", "gemspec", "podspec", "rockspec",
];
#[rustfmt::skip]
const PROSE_EXTENSIONS: &[&str] = &[
    "md", "mdx", "markdown", "rst", "adoc", "asciidoc", "txt", "org", "pod", "rdoc",
];
#[rustfmt::skip]
const DOC_STEMS: &[&str] = &[
    "readme", "license", "licence", "copying", "notice", "authors", "contributors",
    "contributing",
];
const DOC_FOLDERS: &[&str] = &["docs", "doc", "documentation"];
/// These hold a program as often as its manual, so code in them is no document.
const SITE_FOLDERS: &[&str] = &["website", "www", "man"];
#[rustfmt::skip]
const TEST_FOLDERS: &[&str] = &[
    "test", "tests", "__tests__", "spec", "specs", "testdata", "fixtures", "__fixtures__",
    "__snapshots__", "__mocks__", "e2e", "cypress", "androidtest", "benches",
];
const COMMAND_FOLDERS: &[&str] = &["cmd", "command", "commands", "subcommands"];
#[rustfmt::skip]
const EXAMPLE_FOLDERS: &[&str] = &[
    "example", "examples", "sample", "samples", "demo", "demos", "playground",
];
#[rustfmt::skip]
const BUILD_STEMS: &[&str] = &[
    "makefile", "gnumakefile", "dockerfile", "containerfile", "justfile", "taskfile",
    "rakefile", "cmakelists", "docker-compose", "goreleaser", "dockerignore", "gradlew",
    "rust-toolchain", "gulpfile", "gruntfile",
];
#[rustfmt::skip]
const BUILD_FILES: &[&str] = &[
    "meson.build", "configure.ac", "flake.nix", "default.nix", "shell.nix",
    "compose.yml", "compose.yaml", "gradle.properties", "gradle-wrapper.properties",
    "settings.gradle", "settings.gradle.kts", "manifest.in", "build.bazel",
];
#[rustfmt::skip]
const BUILD_EXTENSIONS: &[&str] = &[
    "mk", "cmake", "gradle", "bzl", "props", "targets", "sln", "slnx", "dockerfile", "cake",
];
#[rustfmt::skip]
const BUNDLERS: &[&str] = &[
    "webpack", "rollup", "rolldown", "vite", "esbuild", "tsup", "tsdown", "babel", "build",
];
#[rustfmt::skip]
const CONFIG_EXTENSIONS: &[&str] = &[
    "json", "jsonc", "json5", "yml", "yaml", "toml", "ini", "cfg", "conf", "properties", "xml",
    "env", "plist", "neon", "dist",
];
#[rustfmt::skip]
const ASSET_EXTENSIONS: &[&str] = &[
    "png", "jpg", "jpeg", "gif", "svg", "ico", "webp", "avif", "bmp", "mp3", "mp4", "wav",
    "ogg", "webm", "woff", "woff2", "ttf", "otf", "eot", "pdf", "zip", "gz", "tar", "jar",
    "bin",
];
#[rustfmt::skip]
const GENERATED_FOLDERS: &[&str] = &[
    "node_modules", "vendor", "dist", "generated", "__generated__", "third_party",
];
#[rustfmt::skip]
const GENERATED_ENDINGS: &[&str] = &[
    ".min.js", ".min.css", ".js.map", ".css.map", ".pb.go", "_pb2.py", ".pb.cc", ".pb.h",
    ".g.dart", ".freezed.dart", ".designer.cs", ".g.cs", "_gen.go", ".snap",
];

impl Class {
    pub fn of(original: &str) -> Self {
        let path = original.to_ascii_lowercase();
        let (name, stem, extension) =
            (path::name(&path), path::stem(&path), path::extension(&path));
        let is_prose = PROSE_EXTENSIONS.contains(&extension) && !BUILD_STEMS.contains(&stem);
        let is_text = is_prose || extension.is_empty();
        let is_code = language::of(&path).is_some();
        let top = path::folders(&path).next().unwrap_or("");
        if ["lock", "lockb", "lockfile"].contains(&extension) || LOCKS.contains(&name) {
            Self::Lock
        } else if CI_FILES.contains(&name) || (!is_prose && is_ci_folder(top, &path)) {
            Self::Ci
        } else if (is_text && CHANGELOGS.contains(&stem))
            || [".changeset", "changelog.d"].contains(&top)
        {
            Self::Changelog
        } else if MANIFESTS.contains(&name)
            || MANIFEST_EXTENSIONS.contains(&extension)
            || is_requirements(&path)
        {
            Self::Deps
        } else if DOC_FOLDERS.contains(&top)
            || (SITE_FOLDERS.contains(&top) && !is_code)
            || (is_text && DOC_STEMS.contains(&stem))
        {
            Self::Doc
        } else if is_test(&path, path::stem(original), is_code)
            && !(is_prose && is_spec_folder(top))
        {
            Self::Test
        } else if is_prose || (!is_code && under(&path, &["docs", "doc"])) || name == "mkdocs.yml" {
            Self::Doc
        } else if path::folders(&path)
            .take(2)
            .any(|folder| EXAMPLE_FOLDERS.contains(&folder))
            && top != "com"
        {
            Self::Example
        } else if is_build(&path) {
            Self::Build
        } else if CONFIG_EXTENSIONS.contains(&extension)
            || name.starts_with('.')
            || is_tool_config(name, top)
        {
            Self::Config
        } else if ASSET_EXTENSIONS.contains(&extension) {
            Self::Asset
        } else {
            Self::Src
        }
    }

    /// How much a file of this class says about a change's purpose.
    pub fn rank(self) -> u8 {
        match self {
            Self::Src => 3,
            Self::Test => 1,
            Self::Lock | Self::Changelog | Self::Asset => 0,
            _ => 2,
        }
    }
}

pub fn is_generated(path: &str) -> bool {
    let path = path.to_ascii_lowercase();
    under(&path, GENERATED_FOLDERS)
        || path::name(&path).contains(".generated.")
        || GENERATED_ENDINGS
            .iter()
            .any(|ending| path.ends_with(ending))
}

fn under(path: &str, folders: &[&str]) -> bool {
    path::folders(path).any(|folder| folders.contains(&folder))
}

fn is_ci_folder(top: &str, path: &str) -> bool {
    let is_for_people =
        path.contains("_template") || ["codeowners", "funding"].contains(&path::stem(path));
    CI_FOLDERS.contains(&top)
        || (FORGE_FOLDERS.contains(&top) && !is_for_people && !under(path, &["fixtures"]))
}

fn is_requirements(path: &str) -> bool {
    let stem = path::stem(path);
    ["txt", "in"].contains(&path::extension(path))
        && (stem.contains("requirements")
            || stem == "constraints"
            || under(path, &["requirements"]))
}

/// At the top, `spec` holds specifications as often as tests.
fn is_spec_folder(folder: &str) -> bool {
    ["spec", "specs"].contains(&folder)
}

fn is_test(path: &str, cased_stem: &str, is_code: bool) -> bool {
    let (name, stem) = (path::name(path), path::stem(path));
    let is_test_project = |folder: &str| {
        [".tests", ".test", "-tests", "_tests"]
            .iter()
            .any(|end| folder.ends_with(end))
    };
    // `commands/test.rs` is the program's own `test` command.
    let is_command = stem == "test" && COMMAND_FOLDERS.contains(&path::name(path::folder(path)));
    let is_named_so = stem.starts_with("test_")
        || (["test", "tests", "conftest"].contains(&stem) && !is_command)
        || ["_test", "_tests", "_spec", "-test"]
            .iter()
            .any(|end| stem.ends_with(end))
        || ["Test", "Tests"]
            .iter()
            .any(|end| cased_stem.ends_with(end));
    under(path, TEST_FOLDERS)
        || path::folders(path).any(is_test_project)
        || [".test.", ".spec.", ".test-d.", ".cy."]
            .iter()
            .any(|mark| name.contains(mark))
        || ["snap", "golden", "feature", "bats"].contains(&path::extension(path))
        || (is_code && is_named_so)
}

fn is_build(path: &str) -> bool {
    let (name, stem) = (path::name(path), path::stem(path));
    // `dockerfile.rs` is source code about a build file, while `gulpfile.js` is one.
    let is_named_so = match language::of(name) {
        Some(_) => ["gulpfile", "gruntfile"].contains(&stem),
        None => BUILD_STEMS.contains(&stem),
    };
    is_named_so
        || BUILD_FILES.contains(&name)
        || is_cargo_script(path)
        || BUILD_EXTENSIONS.contains(&path::extension(path))
        || (BUNDLERS.contains(&stem) && name.contains(".config."))
}

/// Cargo runs the `build.rs` beside a manifest. One among the sources is a module like any other.
fn is_cargo_script(path: &str) -> bool {
    path::name(path) == "build.rs" && !under(path, &["src"])
}

fn is_tool_config(name: &str, top: &str) -> bool {
    top.starts_with('.') || name == "codeowners" || (name.contains(".config.") && top != "src")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_module_named_build_is_source() {
        assert_eq!(Class::of("src/commands/build.rs"), Class::Src);
        assert_eq!(Class::of("src/dockerfile.rs"), Class::Src);
        assert_eq!(Class::of("cmd/test.go"), Class::Src);
        assert_eq!(Class::of("crates/core/build.rs"), Class::Build);
    }

    #[test]
    fn code_in_a_web_root_is_source() {
        for path in ["www/login.php", "website/views.py", "man/parser.c"] {
            assert_eq!(Class::of(path), Class::Src, "{path}");
        }
        assert_eq!(Class::of("www/guide.md"), Class::Doc);
        assert_eq!(Class::of("docs/conf.py"), Class::Doc);
    }

    #[test]
    fn a_test_is_known_by_its_folder_or_its_name() {
        for path in [
            "tests/a.py",
            "a_test.go",
            "src/a.spec.ts",
            "src/ParserTest.java",
        ] {
            assert_eq!(Class::of(path), Class::Test, "{path}");
        }
        assert_eq!(Class::of("src/latest.rs"), Class::Src);
    }
}
