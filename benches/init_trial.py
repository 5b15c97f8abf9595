#!/usr/bin/env python3
"""Run `git pith init --yes` in copies of local repositories, and print how many recent commits would pass."""

import argparse
import json
import re
import sys
import tempfile
import tomllib
from collections import Counter, defaultdict
from pathlib import Path

import common
from common import git

COMMITS = 200
TARGET = 0.95


def copy(source: Path, folder: Path) -> Path:
    """With its files checked out, and its branches as those of a remote."""
    repo = common.borrow(source, folder)
    refs = git(source, "for-each-ref", "--format=create refs/remotes/origin/%(refname:lstrip=2) %(objectname)", "refs/heads")
    git(repo, "update-ref", "--stdin", stdin=refs.encode())
    git(repo, "read-tree", "HEAD")
    common.run(["git", "checkout-index", "--all"], repo, check=False)
    return repo


def by_people(repo: Path, ignored_authors: list[str]) -> list[str]:
    rows = (line.split(" ", 1) for line in git(repo, "log", "--no-merges", "--max-count=2000", "--format=%H %an").splitlines())
    return [commit for commit, author in rows if not any(re.search(pattern, author) for pattern in ignored_authors)][:COMMITS]


def refusals(binary: Path, repo: Path, commits: list[str]) -> dict[str, set[str]]:
    """The rules that refuse each commit. `since` is taken out first, or it would pass them all."""
    policy = repo / ".pith.toml"
    policy.write_text(re.sub(r"(?m)^since = .*\n", "", policy.read_text()))
    report = json.loads(common.run([binary, "check", "--all", "--format", "json"], repo, check=False).stdout)
    found: defaultdict[str, set[str]] = defaultdict(set)
    for problem in report["problems"]:
        if problem["level"] == "error" and problem["commit"] in commits:
            found[problem["commit"]].add(problem["rule"])
    return found


def try_on(binary: Path, name: str, source: Path, shows_output: bool) -> bool:
    with tempfile.TemporaryDirectory() as scratch:
        repo = copy(source, Path(scratch) / "repo")
        said = common.run([binary, "init", "--yes"], repo).stdout.decode()
        if shows_output:
            print(f"--- {name}\n{said}", file=sys.stderr)
        is_settled = "Nothing was changed" in common.run([binary, "init", "--yes"], repo).stdout.decode()
        policy = tomllib.loads((repo / ".pith.toml").read_text())
        commits = by_people(repo, policy.get("check", {}).get("ignore-authors", [r"\[bot\]"]))
        refused = refusals(binary, repo, commits)
    rules = Counter(rule for broken in refused.values() for rule in broken)
    unnamed = [rule for rule in rules if f"{rule} refuses" not in said]
    share = 1 - len(refused) / len(commits)
    keys = [key for table, settings in policy.items() if table != "footer" for key in settings if key != "since"]
    # A header with no type breaks two rules, and one of them says enough here.
    top = [f"`{rule}` {count}" for rule, count in sorted(rules.items(), key=lambda item: (-item[1], item[0])) if rule != "subject-empty"][:3]
    print(f"| {name} | {', '.join(f'`{key}`' for key in keys)} | {share:.1%} | {', '.join(top)} | {'no' if unnamed else 'yes'} |", flush=True)
    return is_settled and (share >= TARGET or not unnamed)


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("repos", nargs="+", metavar="NAME=PATH")
    parser.add_argument("--show", action="store_true", help="also print what `init` said, on standard error")
    args = parser.parse_args()
    binary = common.binary()
    print("| repository | proposed | pass | the rules that refuse most | `init` named every such rule |\n|---|---|--:|---|---|")
    named = (repo.split("=", 1) for repo in args.repos)
    return int(not all([try_on(binary, name, Path(path), args.show) for name, path in named]))


if __name__ == "__main__":
    sys.exit(main())
