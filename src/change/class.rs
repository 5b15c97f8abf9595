//! What kind of file a path names.

use super::{language, path};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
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

// Each list is of lower-case names, with one space between them.
const LOCKS: &str = "package-lock.json npm-shrinkwrap.json pnpm-lock.yaml go.sum go.work.sum package.resolved \
    packages.lock.json";
const CI_FILES: &str = ".gitlab-ci.yml .travis.yml jenkinsfile azure-pipelines.yml appveyor.yml .appveyor.yml \
    .drone.yml bitbucket-pipelines.yml .cirrus.yml .woodpecker.yml cloudbuild.yaml codecov.yml .codecov.yml";
const CI_FOLDERS: &str = ".circleci .buildkite .ci ci .woodpecker .azure-pipelines .teamcity";
const FORGE_FOLDERS: &str = ".github .gitlab .gitea .forgejo";
const CHANGELOGS: &str = "changelog changes history news releases release-notes release_notes";
const MANIFESTS: &str = "cargo.toml package.json pyproject.toml setup.py setup.cfg pipfile go.mod pom.xml gemfile \
    build.gradle build.gradle.kts libs.versions.toml composer.json pubspec.yaml package.swift podfile mix.exs \
    packages.config directory.packages.props pnpm-workspace.yaml deno.json conanfile.txt vcpkg.json";
const MANIFEST_EXTENSIONS: &str = "csproj fsproj vbproj gemspec podspec rockspec";
const PROSE_EXTENSIONS: &str = "md mdx markdown rst adoc asciidoc txt org pod rdoc";
const DOC_STEMS: &str = "readme license licence copying notice authors contributors contributing";
const DOC_FOLDERS: &str = "docs doc documentation website www man";
const TEST_FOLDERS: &str = "test tests __tests__ spec specs testdata fixtures __fixtures__ __snapshots__ __mocks__ \
    e2e cypress androidtest benches";
const EXAMPLE_FOLDERS: &str = "example examples sample samples demo demos playground";
const BUILD_STEMS: &str = "makefile gnumakefile dockerfile containerfile justfile taskfile rakefile cmakelists \
    docker-compose goreleaser dockerignore gradlew rust-toolchain gulpfile gruntfile";
const BUILD_FILES: &str = "build.rs meson.build configure.ac flake.nix default.nix shell.nix compose.yml compose.yaml \
    gradle.properties gradle-wrapper.properties settings.gradle settings.gradle.kts manifest.in build.bazel";
const BUILD_EXTENSIONS: &str = "mk cmake gradle bzl props targets sln dockerfile cake";
const BUNDLERS: &str = "webpack rollup rolldown vite esbuild tsup tsdown babel build";
const CONFIG_EXTENSIONS: &str =
    "json jsonc json5 yml yaml toml ini cfg conf properties xml env plist neon dist";
const ASSET_EXTENSIONS: &str = "png jpg jpeg gif svg ico webp avif bmp mp3 mp4 wav ogg webm woff woff2 ttf otf eot \
    pdf zip gz tar jar bin";
const GENERATED_FOLDERS: &str = "node_modules vendor dist generated __generated__ third_party";
const GENERATED_ENDINGS: &str = ".min.js .min.css .js.map .css.map .pb.go _pb2.py .pb.cc .pb.h .g.dart .freezed.dart \
    .designer.cs .g.cs _gen.go .snap";

impl Class {
    pub fn of(original: &str) -> Self {
        let path = original.to_ascii_lowercase();
        let (name, stem, extension) =
            (path::name(&path), path::stem(&path), path::extension(&path));
        let is_prose = listed(PROSE_EXTENSIONS, extension) && !listed(BUILD_STEMS, stem);
        let is_text = is_prose || extension.is_empty();
        let is_code = language::of(&path).is_some();
        let top = path::folders(&path).next().unwrap_or("");
        if listed("lock lockb lockfile", extension) || listed(LOCKS, name) {
            Self::Lock
        } else if listed(CI_FILES, name) || (!is_prose && is_ci_folder(top, &path)) {
            Self::Ci
        } else if (is_text && listed(CHANGELOGS, stem)) || listed(".changeset changelog.d", top) {
            Self::Changelog
        } else if listed(MANIFESTS, name)
            || listed(MANIFEST_EXTENSIONS, extension)
            || is_requirements(&path)
        {
            Self::Deps
        } else if listed(DOC_FOLDERS, top) || (is_text && listed(DOC_STEMS, stem)) {
            Self::Doc
        } else if is_test(&path, path::stem(original), is_code)
            && !(is_prose && is_spec_folder(top))
        {
            Self::Test
        } else if is_prose || (!is_code && under(&path, "docs doc")) || name == "mkdocs.yml" {
            Self::Doc
        } else if path::folders(&path)
            .take(2)
            .any(|folder| listed(EXAMPLE_FOLDERS, folder))
            && top != "com"
        {
            Self::Example
        } else if is_build(name, stem, extension) {
            Self::Build
        } else if listed(CONFIG_EXTENSIONS, extension)
            || name.starts_with('.')
            || is_tool_config(name, top)
        {
            Self::Config
        } else if listed(ASSET_EXTENSIONS, extension) {
            Self::Asset
        } else {
            Self::Src
        }
    }

    pub fn rank(self) -> u8 {
        match self {
            Self::Src => 3,
            Self::Test => 1,
            Self::Lock | Self::Changelog | Self::Asset => 0,
            _ => 2,
        }
    }
}

pub(super) fn is_generated(path: &str) -> bool {
    let path = path.to_ascii_lowercase();
    under(&path, GENERATED_FOLDERS)
        || path::name(&path).contains(".generated.")
        || GENERATED_ENDINGS
            .split(' ')
            .any(|ending| path.ends_with(ending))
}

/// Whether a word is in a list of words with one space between them.
pub fn listed(list: &str, word: &str) -> bool {
    // The search rules out most words much faster than splitting does.
    list.contains(word)
        && list
            .as_bytes()
            .split(|byte| *byte == b' ')
            .any(|entry| entry == word.as_bytes())
}

fn under(path: &str, folders: &str) -> bool {
    path::folders(path).any(|folder| listed(folders, folder))
}

fn is_ci_folder(top: &str, path: &str) -> bool {
    let is_for_people =
        path.contains("_template") || listed("codeowners funding", path::stem(path));
    listed(CI_FOLDERS, top)
        || (listed(FORGE_FOLDERS, top) && !is_for_people && !under(path, "fixtures"))
}

fn is_requirements(path: &str) -> bool {
    let stem = path::stem(path);
    listed("txt in", path::extension(path))
        && (stem.contains("requirements") || stem == "constraints" || under(path, "requirements"))
}

/// At the top, `spec` holds specifications as often as tests.
fn is_spec_folder(folder: &str) -> bool {
    listed("spec specs", folder)
}

fn is_test(path: &str, cased_stem: &str, is_code: bool) -> bool {
    let (name, stem) = (path::name(path), path::stem(path));
    let is_test_project = |folder: &str| {
        [".tests", ".test", "-tests", "_tests"]
            .iter()
            .any(|end| folder.ends_with(end))
    };
    let is_named_so = stem.starts_with("test_")
        || listed("test tests conftest", stem)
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
        || listed("snap golden feature bats", path::extension(path))
        || (is_code && is_named_so)
}

fn is_build(name: &str, stem: &str, extension: &str) -> bool {
    (listed(BUILD_STEMS, stem)
        && language::of(name).is_none_or(|_| stem.ends_with("tfile") || stem == "gulpfile"))
        || listed(BUILD_FILES, name)
        || listed(BUILD_EXTENSIONS, extension)
        || (listed(BUNDLERS, stem) && name.contains(".config."))
}

fn is_tool_config(name: &str, top: &str) -> bool {
    top.starts_with('.') || name == "codeowners" || (name.contains(".config.") && top != "src")
}
