#!/usr/bin/env python3
"""Four worktrees replay 100 real commits in parallel while a writer fills a log table. Then the work is rebased,
squashed, collected, pushed and cloned afresh. Every commit must have the right task, and every state must restore."""

import argparse
import json
import shutil
import sqlite3
import sys
import tempfile
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from pathlib import Path

import common
from common import git

AGENTS = 4
COMMITS_EACH = 25
LOGS_A_SECOND = 30
DATABASE = ".devs/state.sqlite"
POLICY = '[state]\nkeep = true\nignore = ["agent_logs", "tasks.git_commit_hash"]\n'
SCHEMA = """PRAGMA journal_mode = WAL;
CREATE TABLE tasks(id TEXT PRIMARY KEY, status TEXT NOT NULL, git_commit_hash TEXT NOT NULL UNIQUE);
CREATE TABLE steps(id INTEGER PRIMARY KEY AUTOINCREMENT, task_id REFERENCES tasks, source TEXT);
CREATE TABLE agent_logs(id INTEGER PRIMARY KEY, line TEXT);"""


def connect(main: Path) -> closing[sqlite3.Connection]:
    return closing(sqlite3.connect(main / DATABASE, isolation_level=None, timeout=30))


def write_logs(main: Path, done: threading.Event) -> None:
    with connect(main) as database:
        while not done.wait(1 / LOGS_A_SECOND):
            database.execute("INSERT INTO agent_logs(line) VALUES (?)", [time.ctime()])


def work(main: Path, real: Path, task: str, sources: list[str]) -> None:
    """Each commit takes one real commit's files into the task's own folder, and lets the hook draft the subject."""
    worktree = main.parent / task
    with connect(main) as database:
        database.execute("INSERT INTO tasks VALUES (?, 'in_progress', ?)", [task, task])
        for source in sources:
            for name in changed_files(real, source):
                path = worktree / task / name
                path.parent.mkdir(parents=True, exist_ok=True)
                path.write_bytes(common.run(["git", "cat-file", "blob", f"{source}:{name}"], real, check=False).stdout)
            database.execute("INSERT INTO steps(task_id, source) VALUES (?, ?)", [task, source])
            git(worktree, "add", "--force", task)
            git(worktree, "commit", "--quiet", "--no-edit")
            head = git(worktree, "rev-parse", "HEAD").strip()
            database.execute("UPDATE tasks SET git_commit_hash = ? WHERE id = ?", [head, task])


def changed_files(real: Path, commit: str) -> list[str]:
    return git(real, "diff-tree", "-r", "-z", "--name-only", "--no-commit-id", "--diff-filter=AM", commit).split("\0")[:-1]


def commit_in_parallel(main: Path, real: Path, tasks: list[str]) -> None:
    newest = git(real, "rev-list", "--no-merges", f"--max-count={2 * AGENTS * COMMITS_EACH}", "HEAD").split()
    sources = [commit for commit in newest if changed_files(real, commit)][: AGENTS * COMMITS_EACH][::-1]
    done = threading.Event()
    with ThreadPoolExecutor(AGENTS + 1) as pool:
        writer = pool.submit(write_logs, main, done)
        agents = [pool.submit(work, main, real, task, sources[number::AGENTS]) for number, task in enumerate(tasks)]
        try:
            for agent in agents:
                agent.result()
        finally:
            done.set()
        writer.result()


def rewrite_and_clone(main: Path, pith: Path, tasks: list[str]) -> Path:
    """The first task is squashed, and its branch is pushed too, so that the clone has all 100 commits."""
    squashed, *rebased = tasks
    for task in rebased:
        git(main.parent / task, "rebase", "--quiet", "main")
        git(main, "merge", "--quiet", "--ff-only", task)
    git(main, "merge", "--quiet", "--squash", squashed)
    git(main, "commit", "--quiet", "--no-edit")
    git(main, "reflog", "expire", "--expire=now", "--all")
    git(main, "gc", "--quiet", "--prune=now")
    git(main.parent, "init", "--quiet", "--bare", "--initial-branch=main", "remote.git")
    git(main, "push", "--quiet", "../remote.git", "main", squashed)
    print(common.run([pith, "state", "push", "../remote.git"], main).stdout.decode(), end="")
    git(main.parent, "clone", "--quiet", "--no-local", "remote.git", "clone")
    print(common.run([pith, "state", "fetch"], main.parent / "clone").stdout.decode(), end="")
    return main.parent / "clone"


def audit(clone: Path, pith: Path, start: str) -> bool:
    rows = json.loads(common.run([pith, "log", "--all", f"{start}..", "--format", "json"], clone).stdout)
    right_tasks = restored = 0
    for row in rows:
        folders = {name.split("/")[0] for name in changed_files(clone, row["commit"])}
        right_tasks += folders == {row["task_id"]}
        shutil.rmtree(clone / ".devs", ignore_errors=True)
        (clone / ".devs").mkdir()
        common.run([pith, "state", "restore", row["commit"], DATABASE], clone, check=False)
        restored += common.run([pith, "verify", row["commit"]], clone, check=False).returncode == 0
    commits = AGENTS * COMMITS_EACH + 1
    print(f"Of {commits} commits with the squash, {right_tasks} have the right task and {restored} restore to their hash.")
    return len(rows) == right_tasks == restored == commits


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("repo", type=Path, help="a real repository, whose newest commits are the work")
    real, pith = parser.parse_args().repo.resolve(), common.binary()
    tasks = [f"ENG-{number}" for number in range(1, AGENTS + 1)]
    with tempfile.TemporaryDirectory() as scratch:
        repo = Path(scratch, "main")
        (repo / ".devs").mkdir(parents=True)
        (repo / ".pith.toml").write_text(POLICY)
        git(repo, "init", "--quiet", "--initial-branch=main")
        git(repo, "add", ".pith.toml")
        git(repo, "commit", "--quiet", "-m", "chore: keep the states")
        start = git(repo, "rev-parse", "HEAD").strip()
        common.run([pith, "install"], repo)
        with connect(repo) as database:
            database.executescript(SCHEMA)
        for task in tasks:
            git(repo, "worktree", "add", "--quiet", f"../{task}")
        commit_in_parallel(repo, real, tasks)
        return int(not audit(rewrite_and_clone(repo, pith, tasks), pith, start))


if __name__ == "__main__":
    sys.exit(main())
