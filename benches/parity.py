#!/usr/bin/env python3
"""Compare our errors with commitlint 21's, rule by rule, on the messages of local repositories."""

import argparse
import json
import re
import sys
import tempfile
from collections import Counter, defaultdict
from itertools import takewhile
from pathlib import Path

import common

OTHER_RULES = {
    "body-case": [2, "always", "sentence-case"],
    "body-empty": [2, "never"],
    "body-full-stop": [2, "never", "."],
    "body-leading-blank": [2, "always"],
    "body-max-length": [2, "always", 400],
    "body-min-length": [2, "always", 30],
    "breaking-change-exclamation-mark": [2, "always"],
    "footer-empty": [2, "never"],
    "footer-leading-blank": [2, "always"],
    "footer-max-length": [2, "always", 120],
    "footer-min-length": [2, "always", 12],
    "header-case": [2, "always", "lower-case"],
    "header-full-stop": [2, "never", "."],
    "header-min-length": [2, "always", 20],
    "references-empty": [2, "never"],
    "scope-case": [2, "always", ["kebab-case", "camel-case", "snake-case"]],
    "scope-delimiter-style": [2, "always", ["/"]],
    "scope-empty": [2, "never"],
    "scope-enum": [2, "always", ["deps", "core", "cli", "api", "types"]],
    "scope-max-length": [2, "always", 10],
    "scope-min-length": [2, "always", 3],
    "signed-off-by": [2, "always", "Signed-off-by:"],
    "subject-exclamation-mark": [2, "never"],
    "subject-max-length": [2, "always", 50],
    "subject-min-length": [2, "always", 10],
    "trailer-exists": [2, "always", "Co-authored-by:"],
    "type-max-length": [2, "always", 5],
    "type-min-length": [2, "always", 3],
}
CONFIGS = {"config-conventional": {}, "all 39 rules": OTHER_RULES}


FOOTER = re.compile(r"([\w-]+)(?::\s|\s+(?=#))(.+)")


def starts_with_prose(rest: str) -> bool:
    """Whether the first line that looks like a footer continues a paragraph as prose, as docs/check.md defines that."""
    lines = rest.split("\n")
    for index, line in enumerate(lines):
        if re.match(r"BREAKING[ -]CHANGE:", line):
            return False
        if found := FOOTER.match(line) or re.match(r"(?i)(?:\* +)?(breaking)[ -]change:(.*)", line):
            key, value = found.groups()
            only_references = all(re.search(r"#\d", word) for word in re.split(r"[ ,]+", value.strip()) if word)
            paragraph = takewhile(str.strip, lines[index:])
            is_footer = key[0].isupper() and ("-" in key or only_references) and all(map(FOOTER.match, paragraph))
            return index > 0 and bool(lines[index - 1].strip()) and not is_footer
    return False


def documented_difference(message: str, ours: set[str], theirs: set[str]) -> str | None:
    """The difference in docs/check.md that accounts for every rule on which the two disagree."""
    header, _, rest = message.partition("\n")
    subject = header.partition(": ")[2].lstrip()
    excuses = {
        "an acronym or a name starts the description": ({"subject-case"}, re.match(r"\w\w*[A-Z]|[A-Z][\d/#+]", subject)),
        "no blank line under the subject": ({"body-leading-blank", "footer-leading-blank"}, rest[:1] not in ("", "\n")),
        "empty parentheses": ({"scope-empty-parentheses"}, re.match(r"\w+\(\s*\)", header)),
        "prose that looks like a footer": ({"footer-leading-blank"}, "footer-leading-blank" in theirs and starts_with_prose(rest)),
        "a reference beside a URL": ({"references-empty"}, "references-empty" in theirs and re.search(r"://.*#\d|#\d.*://", message)),
        "a second `):` in the header": ({rule for rule in ours | theirs if rule.startswith(("scope-", "subject-"))}, len(re.findall(r"\)!?: ", header)) > 1),
        "a `gpg:` line": ({rule for rule in ours | theirs if rule.startswith(("body-", "footer-"))}, re.search(r"^\s*gpg:", message, re.MULTILINE)),
        "text that nobody typed": (theirs - ours, not ours and re.match(r"(?i)initial commit($| from )|(Add|Split|Squashed) '.*/' ", header)),
        "`task` is a type": ({"type-enum"}, header.startswith("task")),
    }
    applying = {name: rules for name, (rules, applies) in excuses.items() if applies and rules & (ours ^ theirs)}
    return next(iter(applying)) if ours ^ theirs <= set().union(*applying.values()) else None


def compare(binary: Path, repo: Path, rules: dict[str, list[object]], limit: int, tally: Counter[str], shown: list[str]) -> None:
    common.set_up_commitlint(repo, rules)
    policy = common.run([binary, "import", "--stdout", "-"], repo, common.run(["node_modules/.bin/commitlint", "--print-config", "json"], repo).stdout)
    (repo / ".pith.toml").write_bytes(policy.stdout + b'message-max-bytes = "off"\n[check]\nignore-authors = []\n')
    log = common.git(repo, "log", "-z", "--no-merges", f"--max-count={limit}", "--format=%H%B").split("\0")[:-1]
    commits, messages = [entry[:40] for entry in log], [entry[40:] for entry in log]
    found: defaultdict[str, set[str]] = defaultdict(set)
    for problem in json.loads(common.run([binary, "check", "--all", "--format", "json"], repo, check=False).stdout)["problems"]:
        if problem["level"] == "error":
            found[problem["commit"]].add(problem["rule"])
    verdicts = common.commitlint_errors(repo, messages)
    for commit, message, theirs in zip(commits, messages, verdicts):
        ours = found[commit]
        if ours == set(theirs or []):
            tally["same"] += 1
        elif theirs is None or not message.strip():
            tally["documented: commitlint skips it and we do not"] += 1
        elif difference := documented_difference(message, ours, set(theirs)):
            tally[f"documented: {difference}"] += 1
        else:
            tally["different"] += 1
            shown.append(f"  {commit[:10]} only ours {sorted(ours - set(theirs))}, only theirs {sorted(set(theirs) - ours)}: {message[:70]!r}")


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("repos", type=Path, nargs="+")
    parser.add_argument("--limit", type=int, default=1000, help="the newest messages to take from each repository")
    args = parser.parse_args()
    binary = common.binary()
    worst = 1.0
    for name, rules in CONFIGS.items():
        tally: Counter[str] = Counter()
        shown: list[str] = []
        for source in args.repos:
            with tempfile.TemporaryDirectory() as scratch:
                repo = common.borrow(source, Path(scratch) / "repo")
                compare(binary, repo, rules, args.limit, tally, shown)
        share = tally["same"] / (tally["same"] + tally["different"])
        worst = min(worst, share)
        print(f"{name}: {tally.total()} messages, {share:.2%} the same outside the documented differences")
        print(*(f"{count:7} {kind}" for kind, count in tally.most_common()), *shown, sep="\n")
    return int(worst < 0.995)


if __name__ == "__main__":
    sys.exit(main())
