#!/usr/bin/env python3
"""Write start-up.ld, the list of functions that a plain commit runs. Needs Linux and valgrind.

Run it when the `commit` row of speed.py has grown. A stale list only costs time.
"""

import re
import subprocess
import tempfile
import textwrap
from collections import Counter
from pathlib import Path

import common
from common import Command, git

HEADING = """\
/* Written by benches/start_up.py, and used by build.rs. The kernel maps a program in pieces as they are first
   touched, so a hook starts sooner where the functions that it runs stand together. */
"""
FEW_INSTANCES = 8
POLICY = '[rules]\ntype-enum = ["feat", "fix"]\n[footer]\nwhen = "always"\n'
MESSAGE = "fix(api): retry the upload\n\nThe proxy drops idle links.\n"


def binary_with_symbols() -> Path:
    command = ["cargo", "rustc", "--release", "--locked", "--quiet", "--bin", "git-pith", "--", "-Cstrip=none"]
    subprocess.run(command, cwd=common.ROOT, check=True)
    return common.TARGET / "release/git-pith"


def functions_run(command: Command, repo: Path) -> set[str]:
    with tempfile.TemporaryDirectory() as reports:
        options = ["--trace-children=yes", "--demangle=no", "--compress-strings=no", f"--callgrind-out-file={reports}/%p"]
        common.run(["valgrind", "--tool=callgrind", *options, *command], repo)
        lines = [line for report in Path(reports).iterdir() for line in report.read_text().splitlines()]
    names, is_ours = set(), False
    for line in lines:
        if line.startswith("ob="):
            is_ours = line.endswith("git-pith")
        elif is_ours and (function := re.match(r"fn=([A-Za-z_][\w$.]*)", line)):
            names.add(pattern(function[1]))
    return names


def pattern(symbol: str) -> str:
    """Without the hashes, which differ from one build or compiler to the next."""
    if symbol.startswith("_ZN"):
        return re.sub(r"17h[0-9a-f]{16}E.*", "17h*", symbol)
    if symbol.startswith("_R"):
        return re.sub(r"Cs[0-9A-Za-z]{8,11}_", "Cs*_", symbol)
    return symbol


def main() -> None:
    pith = binary_with_symbols()
    with tempfile.TemporaryDirectory() as scratch:
        repo = Path(scratch)
        git(repo, "init", "--quiet", "--initial-branch=task-042")
        common.run([pith, "install"], repo)
        commit: Command = ["git", "commit", "--allow-empty", "-m", MESSAGE]
        common.run(commit, repo)
        # The first of these commits reads packed objects, and the second loose ones.
        git(repo, "gc")
        plain = functions_run(commit, repo) | functions_run(commit, repo)
        (repo / ".pith.toml").write_text(POLICY)
        with_policy = functions_run(commit, repo) - plain
        checking = functions_run([pith, "check", "--file", ".git/COMMIT_EDITMSG"], repo) - plain - with_policy

    # The instances of a generic function share a name, and most of them do not run, so they stand apart.
    symbols = common.run(["nm", "--just-symbols", pith], common.ROOT).stdout.decode().split()
    generic = {name for name, count in Counter(map(pattern, symbols)).items() if count > FEW_INSTANCES}
    script = HEADING + "SECTIONS { .text.start : {\n"
    for names in (plain - generic, with_policy - generic, checking - generic, plain & generic):
        sections = " ".join(f".text.{name}" for name in sorted(names))
        script += textwrap.fill(f"*({sections})", width=1000, break_long_words=False) + "\n"
    (common.ROOT / "start-up.ld").write_text(script + "} } INSERT BEFORE .text;\n")


if __name__ == "__main__":
    main()
