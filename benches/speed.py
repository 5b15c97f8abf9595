#!/usr/bin/env python3
"""Measure git-pith side by side with its peers, and print the tables of docs/performance.md. Linux only."""

import argparse
import sqlite3
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Iterable
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from random import Random

import common
from common import Command, git

DATABASE = ".devs/state.sqlite"
DATABASE_ROWS = 450_000


@dataclass(frozen=True)
class Job:
    cwd: Path
    commands: list[Command]
    prepare: Callable[[], object] = lambda: None

    def seconds(self) -> float:
        self.prepare()
        start = time.perf_counter()
        for command in self.commands:
            subprocess.run(command, cwd=self.cwd, env=common.ENV, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        return time.perf_counter() - start

    def peak_megabytes(self) -> float:
        """Of the first command's own process, without its children."""
        process = subprocess.Popen(self.commands[0], cwd=self.cwd, env=common.ENV, stdout=subprocess.DEVNULL)
        peak = 0
        while process.poll() is None:
            lines = Path(f"/proc/{process.pid}/status").read_text().splitlines()
            peak = max([peak, *(int(line.split()[1]) for line in lines if line.startswith("VmHWM"))])
        return peak / 1024


@dataclass(frozen=True)
class Row:
    work: str
    beside: str
    target: float | None
    ours: Job
    peer: Job
    rounds: int
    shows_memory: bool = True
    # The job whose memory to show, where `ours` only starts it.
    memory_of: Job | None = None

    def measure(self) -> bool:
        for job in (self.ours, self.peer):
            job.prepare()
            for command in job.commands:
                common.run(command, job.cwd)
        # In turns, so that a slow moment of the machine costs both alike.
        times = [(self.ours.seconds(), self.peer.seconds()) for _ in range(self.rounds)]
        ours, peer = (statistics.median(column) for column in zip(*times))
        memory = f"{(self.memory_of or self.ours).peak_megabytes():.0f} MB" if self.shows_memory else ""
        target = f"{self.target}×" if self.target else ""
        print(f"| {self.work} | {self.beside} | {ours * 1000:.1f} | {peer * 1000:.1f} | {ours / peer:.2f}× | {target} | {memory} |", flush=True)
        return self.target is None or ours / peer <= self.target


@dataclass(frozen=True)
class Growth:
    """How much the packed repository grows over many commits, the first included."""

    commit: Job
    commits: int = 100
    target: float = 2.0

    def packed_megabytes(self) -> float:
        git(self.commit.cwd, "gc", "--quiet", "--prune=now")
        return sum(file.stat().st_size for file in (self.commit.cwd / ".git/objects/pack").iterdir()) / 1e6

    def measure(self) -> bool:
        before = self.packed_megabytes()
        for _ in range(self.commits):
            self.commit.prepare()
            common.run(self.commit.commands[0], self.commit.cwd)
        growth, database = self.packed_megabytes() - before, (self.commit.cwd / DATABASE).stat().st_size / 1e6
        print(f"| the packed repository's growth in {self.commits} such commits | the database's size | {growth:.1f} MB | {database:.1f} MB | {growth / database:.2f}× | {self.target}× |  |", flush=True)
        return growth / database < self.target


class Bench:
    def __init__(self, scratch: Path, real: Path, pith: Path) -> None:
        self.scratch, self.real, self.pith = scratch, real, pith

    def repository(self, name: str, commits: int, files: int = 50) -> Path:
        """`files` files, then commits that each change one and carry a footer, packed as in a clone."""
        repo = self.scratch / name
        if repo.exists():
            return repo
        git(self.scratch, "init", "--quiet", "--initial-branch=main", repo)

        def path(number: int) -> str:
            return f"src/part{number % 97}/unit{number % 13}/file{number}.py"

        def commit(number: int, changed: Iterable[int]) -> str:
            message = f"fix(part{number % 97}): handle case {number}\n\nThe old code missed it.\n\nTASK-ID: task-{number // 10}\ndevs-state-snapshot: {{}}\n"
            content = f"def case_{number}():\n    pass\n"
            edits = "".join(f"M 644 inline {path(file)}\ndata {len(content)}\n{content}\n" for file in changed)
            return f"commit refs/heads/main\ncommitter A <a@example.com> {1_600_000_000 + number} +0000\ndata {len(message)}\n{message}{edits}\n"

        stream = commit(0, range(files)) + "".join(commit(number, [number % files]) for number in range(1, commits + 1))
        git(repo, "fast-import", "--quiet", stdin=stream.encode())
        git(repo, "read-tree", "HEAD")
        git(repo, "config", "gc.auto", "0")
        (repo / ".git/info/exclude").write_text("node_modules\n")
        (repo / "committed.toml").write_text('style = "conventional"\nimperative_subject = false\nsubject_capitalized = false\n')
        return repo

    def one_message(self) -> Row:
        repo = self.repository("small", 100)
        (repo / "message").write_text("fix(api): retry the upload\n\nThe proxy drops idle links.\n")
        ours, peer = Job(repo, [[self.pith, "check", "--file", "message"]]), Job(repo, [[common.committed(), "--commit-file", "message"]])
        return Row("`check --file`", "`committed` 1.1", 0.7, ours, peer, 500, shows_memory=False)

    def committing(self, name: str, files: int = 50) -> Job:
        repo = self.repository(name, 100, files)
        git(repo, "reset", "--quiet", "--hard")
        git(repo, "switch", "--quiet", "-C", "task-042")

        def stage() -> None:
            (repo / "file").write_text(str(time.time_ns()))
            git(repo, "add", "file")

        return Job(repo, [["git", "commit", "--quiet", "-m", "fix(api): retry the upload"]], stage)

    def hooked(self, files: int = 50) -> Job:
        job = self.committing(f"hooked{files}", files)
        common.run([self.pith, "install"], job.cwd)
        return job

    def commit(self, files: int, rounds: int) -> Row:
        idle = self.committing(f"idle{files}", files)
        for hook in ("prepare-commit-msg", "commit-msg"):
            (idle.cwd / ".git/hooks" / hook).write_text("#!/bin/sh\nexec /bin/true\n")
            (idle.cwd / ".git/hooks" / hook).chmod(0o755)
        return Row(f"`git commit -m` with a footer, {files:,} files", "two hooks that `exec /bin/true`", 1.3, self.hooked(files), idle, rounds, shows_memory=False)

    def through_husky(self) -> Row:
        """As a team has it: our npm packages in `node_modules`, and our blocks in husky's scripts."""
        ours, idle = self.committing("npm"), self.committing("idle-husky")
        for job in (ours, idle):
            common.run([common.husky()], job.cwd)
        for hook in ("prepare-commit-msg", "commit-msg"):
            (idle.cwd / ".husky" / hook).write_text("exec /bin/true\n")
        packages = self.scratch / "packages"
        subprocess.run([common.ROOT / "packaging/build", "--binary", self.pith, "--out", packages], stdout=subprocess.DEVNULL, check=True)
        common.run(["npm", "install", "--offline", "--prefix", ".", *packages.glob("*.tgz")], ours.cwd)
        common.run(["node_modules/.bin/git-pith", "install"], ours.cwd)
        return Row("`git commit -m` with a footer, from npm through husky", "husky 9 with two hooks that `exec /bin/true`", 1.3, ours, idle, 300, shows_memory=False)

    def husky(self) -> Row:
        peer = self.committing("husky")
        common.set_up_commitlint(peer.cwd, {})
        common.run(["node_modules/.bin/husky"], peer.cwd)
        (peer.cwd / ".husky/commit-msg").write_text('commitlint --edit "$1"\n')
        return Row("a whole `git commit -m`", "husky 9 with commitlint 21", None, self.hooked(), peer, 15, shows_memory=False)

    def range(self, commits: int, rounds: int) -> Row:
        repo = self.repository("long", 100_000)
        span = git(repo, "rev-parse", f"HEAD~{commits}").strip() + "..HEAD"
        return Row(f"`check`, {commits:,} commits", "`committed` 1.1", 0.6, Job(repo, [[self.pith, "check", span]]), Job(repo, [[common.committed(), span]]), rounds)

    def range_with_settings(self) -> Row:
        long = self.repository("long", 100_000)
        repo = common.borrow(long, self.scratch / "settings")
        (repo / "committed.toml").write_text((long / "committed.toml").read_text())
        # One folder for each scope in the history.
        for number in range(97):
            (repo / f"src/part{number}").mkdir(parents=True)
        (repo / ".pith.toml").write_text('[rules]\nscope-enum = { folders = ["src/*"] }\n[check]\nsince = 2020-01-01\n')
        span = git(repo, "rev-parse", "HEAD~10000").strip() + "..HEAD"
        ours, peer = Job(repo, [[self.pith, "check", span]]), Job(repo, [[common.committed(), span]])
        return Row("`check`, 10,000 commits, with `folders` and `since`", "`committed` 1.1", 0.6, ours, peer, 21)

    def log(self) -> Row:
        repo = self.repository("long", 100_000)
        ours, peer = Job(repo, [[self.pith, "log", "--task", "task-4242"]]), Job(repo, [["git", "log", "--grep", "TASK-ID: task-4242"]])
        return Row("`log --task`, 100,000 commits", "`git log --grep`", 1.3, ours, peer, 9)

    def suggest(self, work: str, repo: Path, target: float | None, rounds: int) -> Row:
        peer = Job(repo, [["git", "diff", "--cached"], ["git", "log", "-1000", "--raw", "--no-renames"]])
        return Row(f"`suggest`, {work}", "`git diff --cached`, then `git log -1000 --raw --no-renames`", target, Job(repo, [[self.pith, "suggest"]]), peer, rounds)

    def suggest_real(self) -> Row:
        repo = common.borrow(self.real, self.scratch / "real")
        commit = git(repo, "rev-list", "-1", "--no-merges", "HEAD", "--", ".").strip()
        git(repo, "read-tree", commit)
        git(repo, "update-ref", "HEAD", f"{commit}~")
        return self.suggest("a real repository's newest commit", repo, 1.0, 100)

    def suggest_staging(self, work: str, name: str, files: int, staged: dict[str, str], rounds: int) -> Row:
        repo = self.repository(name, 1000, files)
        for path, content in staged.items():
            (repo / path).parent.mkdir(parents=True, exist_ok=True)
            (repo / path).write_text(content)
        git(repo, "update-index", "--add", "--stdin", stdin="\n".join(staged).encode())
        return self.suggest(work, repo, 1.0, rounds)

    def with_database(self, name: str) -> Path:
        repo = self.repository(name, 1)
        (repo / ".devs").mkdir()
        with closing(sqlite3.connect(repo / DATABASE)) as database, database:
            database.executescript("PRAGMA journal_mode = WAL; CREATE TABLE agent_logs(id INTEGER PRIMARY KEY, task_id, role, content, at)")
            rows = ((number % 500, "developer", f"step {number} " * 16, 1.6e9 + number) for number in range(DATABASE_ROWS))
            database.executemany("INSERT INTO agent_logs(task_id, role, content, at) VALUES (?, ?, ?, ?)", rows)
        return repo

    def database(self) -> Row:
        repo = self.with_database("state")
        size = (repo / DATABASE).stat().st_size / 1e6
        ours, peer = Job(repo, [[self.pith, "task", "message", "t"]]), Job(repo, [["sha256sum", DATABASE]])
        return Row(f"hashing a {size:.0f} MB database of {DATABASE_ROWS:,} rows", "`sha256sum`", 3.0, ours, peer, 9)

    def keeping(self, name: str) -> Job:
        """A commit with `[state] keep`, after one row of the database has changed."""
        repo = self.with_database(name)
        (repo / ".pith.toml").write_text("[state]\nkeep = true\n")
        common.run([self.pith, "install"], repo)
        random = Random(0)

        def change_a_row() -> None:
            with closing(sqlite3.connect(repo / DATABASE)) as database, database:
                database.execute("UPDATE agent_logs SET content = ? WHERE id = ?", (random.randbytes(20).hex(), random.randint(1, DATABASE_ROWS)))

        return Job(repo, [["git", "commit", "--quiet", "--allow-empty", "-m", "fix: change a row"]], change_a_row)

    def keep(self) -> Row:
        commit = self.keeping("keep")
        (commit.cwd / "message").write_text("fix: change a row\n")
        hook = Job(commit.cwd, [[self.pith, "hook", "commit-msg", "message"]])
        hashing = Job(commit.cwd, [[self.pith, "task", "message", "t"]])
        return Row("`git commit -m` with `keep`, one row of that database changed", "the hash alone", 3.0, commit, hashing, 9, memory_of=hook)

    def task_list(self) -> Row:
        repo = self.repository("long", 100_000)
        ours, peer = Job(repo, [[self.pith, "task", "list"]]), Job(repo, [["git", "log", "--grep", "TASK-ID: task-4242"]])
        return Row("`task list`, 100,000 commits", "`git log --grep`", 1.5, ours, peer, 9)

    def rows(self) -> dict[str, Callable[[], Row | Growth]]:
        code = "def retry(call):\n    return call()\n"
        return {
            "message": self.one_message,
            "commit": lambda: self.commit(50, 300),
            "range": lambda: self.range(10_000, 21),
            "range-settings": self.range_with_settings,
            "suggest": self.suggest_real,
            "through-husky": self.through_husky,
            "husky": self.husky,
            "database": self.database,
            "keep": self.keep,
            "keep-growth": lambda: Growth(self.keeping("growth")),
            "log": self.log,
            "task-list": self.task_list,
            "long-range": lambda: self.range(100_000, 5),
            "wide-commit": lambda: self.commit(100_000, 9),
            "wide-suggest": lambda: self.suggest_staging("100,000 files", "wide", 100_000, {"src/retry.py": code}, 9),
            "many-staged": lambda: self.suggest_staging("20,000 staged files", "many", 50, {f"new/{n % 100}/f{n}.py": f"# {n}\n{code}" for n in range(20_000)}, 5),
            "big-staged": lambda: self.suggest_staging("a staged 200 MB file", "big", 50, {"data.csv": "1,2,3,4,5,6,7,8,9,0\n" * 10_000_000}, 3),
        }


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("repo", type=Path, help="a real repository with a long history, for `suggest`")
    parser.add_argument("--only", help="names of rows, with commas between")
    parser.add_argument("--packaged", action="store_true", help="measure the binary that packaging/build makes")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        rows = Bench(Path(scratch), args.repo, common.packaged_binary() if args.packaged else common.binary()).rows()
        names = args.only.split(",") if args.only else list(rows)
        if unknown := set(names) - set(rows):
            sys.exit(f"no row is named {', '.join(unknown)}; the names are {', '.join(rows)}")
        print("| work | beside | ours, ms | theirs, ms | ratio | target | our peak memory |\n|---|---|--:|--:|--:|--:|--:|")
        return int(not all([rows[name]().measure() for name in names]))


if __name__ == "__main__":
    sys.exit(main())
