"""What the measuring scripts share: the release binary, peers from their registries, and scratch repositories."""

import json
import os
import shutil
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
TARGET = Path(os.environ.get("CARGO_TARGET_DIR", ROOT / "target"))
PEERS = TARGET / "peers"

ENV = {
    "PATH": os.environ["PATH"],
    "HOME": str(PEERS),
    "GIT_CONFIG_NOSYSTEM": "1",
    "GIT_CONFIG_GLOBAL": os.devnull,
    "GIT_NO_LAZY_FETCH": "1",
    **{f"GIT_{role}_{field}": value for role in ("AUTHOR", "COMMITTER") for field, value in (("NAME", "Bench"), ("EMAIL", "bench@example.com"))},
}

Command = list[str | Path]


def run(command: Command, cwd: Path, stdin: bytes = b"", check: bool = True, **variables: str) -> subprocess.CompletedProcess[bytes]:
    done = subprocess.run(command, cwd=cwd, env=ENV | variables, input=stdin, capture_output=True)
    if check and done.returncode:
        sys.exit(f"{' '.join(map(str, command))} failed:\n{done.stderr.decode(errors='replace')}")
    return done


def git(cwd: Path, *args: str | Path, stdin: bytes = b"") -> str:
    return run(["git", *args], cwd, stdin).stdout.decode(errors="replace")


def binary() -> Path:
    """The one that PITH_BINARY names, else a fresh release build."""
    if given := os.environ.get("PITH_BINARY"):
        return Path(given).resolve()
    subprocess.run(["cargo", "build", "--release", "--locked", "--quiet"], cwd=ROOT, check=True)
    return TARGET / "release/git-pith"


def packaged_binary() -> Path:
    """The one in the wheel and the npm packages: static, and optimised as a whole."""
    subprocess.run([ROOT / "packaging/build"], stdout=subprocess.DEVNULL, check=True)
    return TARGET / "dist/git-pith"


def husky() -> Path:
    program = PEERS / "husky/node_modules/.bin/husky"
    if not program.exists():
        subprocess.run(["npm", "install", "--silent", "--prefix", PEERS / "husky", "husky@9"], check=True)
    return program


def committed() -> Path:
    program = PEERS / "venv/bin/committed"
    if not program.exists():
        subprocess.run([sys.executable, "-m", "venv", PEERS / "venv"], check=True)
        subprocess.run([PEERS / "venv/bin/pip", "install", "--quiet", "committed==1.1.*"], check=True)
    return program


def node_modules() -> Path:
    """commitlint 21 and husky 9."""
    version = subprocess.run(["node", "--version"], capture_output=True, text=True, check=True).stdout
    if int(version.lstrip("v").split(".")[0]) < 22:
        sys.exit(f"commitlint 21 needs Node 22 or newer on PATH, and this is {version.strip()}")
    if not (PEERS / "node_modules").exists():
        packages = ["@commitlint/cli@21", "@commitlint/config-conventional@21", "husky@9"]
        subprocess.run(["npm", "install", "--silent", "--prefix", PEERS, *packages], check=True)
    return PEERS / "node_modules"


def borrow(source: Path, folder: Path) -> Path:
    """A new repository on the objects and HEAD of a local one, with nothing checked out."""
    git(folder.parent, "init", "--quiet", "--initial-branch=main", folder)
    (folder / ".git/objects/info/alternates").write_text(git(source, "rev-parse", "--path-format=absolute", "--git-path", "objects"))
    git(folder, "update-ref", "HEAD", git(source, "rev-parse", "HEAD").strip())
    return folder


def set_up_commitlint(repo: Path, rules: dict[str, list[object]]) -> None:
    """With `config-conventional`, and these rules on top."""
    (repo / "node_modules").symlink_to(node_modules())
    (repo / ".commitlintrc.json").write_text(json.dumps({"extends": ["@commitlint/config-conventional"], "rules": rules}))


def commitlint_errors(repo: Path, messages: list[str]) -> list[list[str] | None]:
    """For each message the rules that it breaks, or None where commitlint skips it."""
    shutil.copy(ROOT / "benches/commitlint.mjs", repo)
    return json.loads(run(["node", "commitlint.mjs"], repo, json.dumps(messages).encode()).stdout)
