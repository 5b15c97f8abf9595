//! Dependencies in each ecosystem, and releases.

use crate::{expect_rated, expect_replacing};

const CARGO: &str = "[package]\nname = \"app\"\nversion = \"0.3.0\"\n\n[dependencies]\nanyhow = \"1.0.80\"\n\
    serde = { version = \"1.0.190\", features = [\"derive\"] }\n\n[dependencies.tokio]\nversion = \"1.35\"\n";
const NPM: &str = "{\n  \"name\": \"app\",\n  \"version\": \"1.2.0\",\n  \"scripts\": {\n    \"test\": \"jest\"\n  },\n  \
    \"dependencies\": {\n    \"@scope/kit\": \"~2.0.0\",\n    \"lodash\": \"^4.17.20\"\n  }\n}\n";
const PYPROJECT: &str = "[project]\nname = \"app\"\nversion = \"0.1.0\"\ndependencies = [\n    \"httpx[http2]>=0.26\",\n]\n\n\
    [project.optional-dependencies]\ndev = [\"pytest>=7.0\", \"ruff==0.1.0\"]\n\n[tool.poetry.dependencies]\nrich = \"^13.0\"\n";
const GO: &str = "module example.com/app\n\ngo 1.21\n\nrequire (\n\tgithub.com/spf13/cobra v1.7.0\n\tgolang.org/x/sys v0.9.0 // indirect\n)\n";
const POM: &str = "<project>\n  <artifactId>app</artifactId>\n  <version>1.0.0</version>\n  <properties>\n    \
    <jackson.version>2.15.0</jackson.version>\n  </properties>\n  <dependencies>\n    <dependency>\n      \
    <groupId>junit</groupId>\n      <artifactId>junit</artifactId>\n      <version>4.12</version>\n    </dependency>\n  \
    </dependencies>\n</project>\n";
const GUAVA: &str = "    <dependency>\n      <groupId>com.google.guava</groupId>\n      <artifactId>guava</artifactId>\n      \
    <version>33.0</version>\n    </dependency>\n  </dependencies>";
const GRADLE: &str = "plugins {\n    id(\"org.jetbrains.dokka\") version \"1.9.0\"\n}\nversion = \"2.0.0\"\n\
    dependencies {\n    implementation(\"com.squareup.okhttp3:okhttp:4.11.0\")\n}\n";
const CSPROJ: &str = "<Project>\n  <PropertyGroup>\n    <Version>3.0.0</Version>\n  </PropertyGroup>\n  <ItemGroup>\n    \
    <PackageReference Include=\"Serilog\" Version=\"2.12.0\" />\n  </ItemGroup>\n</Project>\n";
const WORKFLOW: &str = "jobs:\n  test:\n    steps:\n      - uses: actions/checkout@v3\n      \
    - uses: actions/cache@1111111111111111111111111111111111111111 # v4.0.0\n";
const DOCKERFILE: &str = "FROM node:18-alpine AS build\nRUN npm ci\n";

#[test]
#[rustfmt::skip]
fn a_bump_has_its_name_and_version() {
    expect_replacing(&[
        ["Cargo.toml", CARGO, "1.0.80", "1.0.81", "chore(deps): bump anyhow to 1.0.81"],
        ["Cargo.toml", CARGO, "1.0.190", "1.0.200", "chore(deps): bump serde to 1.0.200"],
        ["Cargo.toml", CARGO, "1.35", "1.36", "chore(deps): bump tokio to 1.36"],
        ["package.json", NPM, "4.17.20", "4.17.21", "chore(deps): bump lodash to 4.17.21"],
        ["package.json", NPM, "~2.0.0", "~2.10.0", "chore(deps): bump @scope/kit to 2.10.0"],
        ["package.json", "{\"version\":\"1.0.0\",\"dependencies\":{\"a\":\"1.0.0\",\"b\":\"2.0.0\"}}", "2.0.0", "2.1.0", "chore(deps): bump b to 2.1.0"],
        ["pnpm-workspace.yaml", "catalog:\n  react: ^18.2.0\n", "18.2.0", "18.3.0", "chore(deps): bump react to 18.3.0"],
        ["Cargo.toml", CARGO, "anyhow =", "log.workspace = true\nanyhow =", "chore(deps): add log dependency"],
        ["requirements.txt", "flask==2.3.0\nrequests==2.30.0\n", "2.30.0", "2.31.0", "chore(deps): bump requests to 2.31.0"],
        ["pyproject.toml", PYPROJECT, "0.26", "0.27", "chore(deps): bump httpx to 0.27"],
        ["pyproject.toml", PYPROJECT, "ruff==0.1.0", "ruff==0.2.0", "chore(deps): bump ruff to 0.2.0"],
        ["pyproject.toml", PYPROJECT, "13.0", "13.7", "chore(deps): bump rich to 13.7"],
        ["go.mod", GO, "v1.7.0", "v1.8.0", "chore(deps): bump github.com/spf13/cobra to v1.8.0"],
        ["go.mod", GO, "1.21", "1.22", "chore(deps): bump go to 1.22"],
        ["pom.xml", POM, "4.12", "4.13.2", "chore(deps): bump junit to 4.13.2"],
        ["pom.xml", POM, "2.15.0", "2.16.1", "chore(deps): bump jackson to 2.16.1"],
        ["build.gradle.kts", GRADLE, "4.11.0", "4.12.0", "chore(deps): bump okhttp to 4.12.0"],
        ["build.gradle.kts", GRADLE, "1.9.0", "1.9.10", "chore(deps): bump org.jetbrains.dokka to 1.9.10"],
        ["gradle/libs.versions.toml", "[versions]\nktor = \"2.3.0\"\n", "2.3.0", "2.3.7", "chore(deps): bump ktor to 2.3.7"],
        ["App.csproj", CSPROJ, "2.12.0", "3.1.1", "chore(deps): bump Serilog to 3.1.1"],
        [".github/workflows/ci.yml", WORKFLOW, "@v3", "@v4", "ci(deps): bump actions/checkout to v4"],
        [".github/workflows/ci.yml", WORKFLOW, "1 # v4.0.0", "2 # v4.1.0", "ci(deps): bump actions/cache to v4.1.0"],
        ["Dockerfile", DOCKERFILE, "18", "20", "chore(deps): bump node to 20-alpine"],
        ["Gemfile", "gem \"rails\", \"~> 7.0\"\n", "7.0", "7.1", "chore(deps): bump rails to 7.1"],
        ["composer.json", "{\n  \"require\": {\n    \"twig/twig\": \"^3.0\"\n  }\n}\n", "3.0", "3.8", "chore(deps): bump twig/twig to 3.8"],
        ["pubspec.yaml", "dependencies:\n  http: ^1.1.0\n", "1.1.0", "1.2.0", "chore(deps): bump http to 1.2.0"],
        ["Cargo.lock", "[[package]]\nname = \"libc\"\nversion = \"0.2.1\"\n", "0.2.1", "0.2.2", "chore(deps): bump libc to 0.2.2"],
    ]);
}

#[test]
#[rustfmt::skip]
fn a_dependency_may_go_down_come_or_go() {
    expect_replacing(&[
        ["Cargo.toml", CARGO, "1.0.80", "1.0.9", "chore(deps): downgrade anyhow to 1.0.9"],
        ["Cargo.toml", CARGO, "1.0.80", "1.0.80-rc.1", "chore(deps): downgrade anyhow to 1.0.80-rc.1"],
        ["Dockerfile", DOCKERFILE, "18", "16", "chore(deps): downgrade node to 16-alpine"],
        ["Cargo.toml", CARGO, "serde =", "log = \"0.4\"\nserde =", "chore(deps): add log 0.4"],
        ["Cargo.toml", CARGO, "anyhow = \"1.0.80\"\n", "", "chore(deps): remove anyhow dependency"],
        ["package.json", NPM, "20\"\n", "20\",\n    \"zod\": \"^3.22.0\"\n", "chore(deps): add zod 3.22.0"],
        ["package.json", NPM, "\"lodash\": \"^4.17.20\"", "\"ramda\": \"^0.29.0\"", "chore(deps): replace lodash with ramda"],
        ["package.json", NPM, "^4.17.20", ">=4.0.0 <6", "chore(deps): update lodash dependency (weak)"],
        ["requirements.txt", "types-psutil\n", "psutil", "psutil>=0", "chore(deps): update types-psutil dependency (weak)"],
        ["requirements.txt", "rich\n", "rich", "rich>=2.1", "chore(deps): update rich dependency (weak)"],
        ["package.json", NPM.replace("^4.17.20", "*").as_str(), "*", "^4.0.0", "chore(deps): update lodash dependency (weak)"],
        ["requirements.txt", "flask\n", "\n", "\nrich>=0\n", "chore(deps): add rich dependency"],
        ["requirements.txt", "flask==2.3.0\n", "0\n", "0\nrich\n", "chore(deps): add rich dependency"],
        ["pom.xml", POM, "  </dependencies>", GUAVA, "chore(deps): add guava 33.0"],
        ["go.mod", GO, "\tgithub.com/spf13/cobra v1.7.0\n", "", "chore(deps): remove github.com/spf13/cobra dependency"],
        ["requirements.txt", "a==1.0\nb==2.0\n", ".0", ".1", "chore(deps): bump a to 1.1 and b to 2.1"],
        ["requirements.txt", "a==1.0\nb==2.0\nc==3.0\nd==4.0\n", ".0", ".1", "chore(deps): bump dependencies"],
    ]);
}

#[test]
#[rustfmt::skip]
fn the_projects_own_version_is_no_dependency() {
    expect_replacing(&[
        ["Cargo.toml", CARGO, "0.3.0", "0.4.0", "chore: bump version to 0.4.0"],
        ["package.json", NPM, "1.2.0", "1.3.0", "chore: bump version to 1.3.0"],
        ["pyproject.toml", PYPROJECT, "\"0.1.0", "\"0.2.0", "chore: bump version to 0.2.0"],
        ["pom.xml", POM, "1.0.0", "1.1.0", "chore: bump version to 1.1.0"],
        ["build.gradle.kts", GRADLE, "2.0.0", "2.0.1", "chore: bump version to 2.0.1"],
        ["App.csproj", CSPROJ, "3.0.0", "3.1.0", "chore: bump version to 3.1.0"],
        ["app/__init__.py", "__version__ = \"1.0.0\"\n", "1.0.0", "1.0.1", "chore: bump version to 1.0.1"],
        ["VERSION", "1.0.0\n", "1.0.0", "2.0.0", "chore: bump version to 2.0.0"],
        ["package.json", NPM, "\"test\":", "\"lint\": \"eslint .\",\n    \"test\":", ": add lint script to package.json"],
    ]);
}

#[test]
fn lock_files_and_notes_go_with_the_manifest() {
    let (bumped, released) = (
        NPM.replace("4.17.20", "4.17.21"),
        NPM.replace("1.2.0", "1.3.0"),
    );
    let notes = (
        "CHANGELOG.md",
        "# Changelog\n",
        "# Changelog\n\n## 1.3.0\n\n- Add a thing\n",
    );
    expect_rated(&[
        (
            &[("package.json", NPM, &bumped), ("yarn.lock", "a\n", "b\n")],
            "chore(deps): bump lodash to 4.17.21",
        ),
        (
            &[("yarn.lock", "a\n", "b\n")],
            "chore(deps): update lock file (weak)",
        ),
        (
            &[("package.json", NPM, &released), notes],
            "chore: release 1.3.0",
        ),
    ]);
}

#[test]
fn a_version_under_any_key_is_a_release_if_the_notes_gain_it() {
    let notes = (
        "CHANGELOG.md",
        "# Changelog\n",
        "# Changelog\n\n## 1.3.0 - 2026-03-01\n\n- Add a thing\n",
    );
    for (path, text) in [
        ("pyproject.toml", "[tool.bump]\ncurrent = \"@\"\n"),
        ("setup.cfg", "[bumpversion]\ncurrent_version = @\n"),
        ("gradle.properties", "release=@\n"),
        ("src/about.go", "package a\n\nconst Tag = \"v@\"\n"),
    ] {
        let (old, new) = (text.replace('@', "1.2.0"), text.replace('@', "1.3.0"));
        expect_rated(&[(&[(path, &old, &new), notes], ": release 1.3.0")]);
    }
    // Beside other work, the notes of a release still sum up earlier commits.
    let work = ("app.py", "x = 1\n", "x = 2\ny = 3\nz = 4\n");
    expect_rated(&[(&[work, notes], ": update app (weak)")]);
}

#[test]
fn a_dependency_that_gives_way_in_the_code_is_named() {
    let manifest =
        |name| format!("{{\n  \"dependencies\": {{\n    \"{name}\": \"1.0.0\"\n  }}\n}}\n");
    let (old, new) = (manifest("execa"), manifest("tinyexec"));
    let source = (
        "src/run.js",
        "import { a } from 'execa';\na(1);\n",
        "import { x } from 'tinyexec';\nx(1).wait();\n",
    );
    expect_rated(&[(
        &[("package.json", &old, &new), source],
        ": replace execa with tinyexec",
    )]);
}
