"""Shows which of a repository's last commits the hook would have stopped. The repository itself is only read."""

from __future__ import annotations

import argparse
import re
import subprocess
import sys
import tempfile
from pathlib import Path

from driftgate.analysis.passed_files import pattern

HOOK = [sys.executable, "-m", "driftgate", "check", "--changed", "--check"]


def git(folder: Path | str, *arguments: str, check: bool = True) -> str:
    return subprocess.run(["git", *arguments], cwd=folder, capture_output=True, text=True, check=check).stdout


def last_commits(repository: Path, count: int, config_only: bool) -> list[list[str]]:
    """Each with its first parent, the oldest first."""
    names = ("--name-only", "--no-renames", "--diff-merges=first-parent") if config_only else ()
    log = git(repository, "log", "--first-parent", "--format=%x00%H %P", *names)
    commits = (entry.splitlines() for entry in log.split("\0")[1:])
    # The hook is also passed package.json, for the scripts and bundles that it names.
    is_config = re.compile(pattern().replace(r"|package\.json", "")).search
    steps = [ids.split()[:2] for ids, *paths in commits if not config_only or any(map(is_config, paths))]
    return [step for step in steps if len(step) > 1][:count][::-1]


def replay(repository: Path, steps: list[list[str]]) -> None:
    stopped = 0
    with tempfile.TemporaryDirectory() as clone:
        git(clone, "clone", "--quiet", "--shared", "--no-checkout", str(repository.resolve()), ".")
        for commit, parent in steps:
            # The commit's content, staged on its parent. Where a mirror lacks large files, the checkout is partial.
            git(clone, "read-tree", "-u", "--reset", commit, check=False)
            git(clone, "read-tree", "--reset", commit)
            git(clone, "update-ref", "--no-deref", "HEAD", parent)
            done = subprocess.run(HOOK, cwd=clone, capture_output=True, text=True)
            if done.returncode:
                stopped += 1
                print(f"== exit {done.returncode}: {git(clone, 'log', '-1', '--format=%h %s', commit)}", end="")
                print(
                    *(line for line in done.stdout.splitlines() if ": FAIL " in line), done.stderr, sep="\n", flush=True
                )
    print(f"{repository.name}: {stopped} of {len(steps)} commits stopped", flush=True)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("repositories", nargs="+", type=Path)
    parser.add_argument("--commits", type=int, default=200, help="how many, along first parents")
    parser.add_argument("--config-only", action="store_true", help="count only those that touch agent configuration")
    args = parser.parse_args()
    for repository in args.repositories:
        replay(repository, last_commits(repository, args.commits, args.config_only))


if __name__ == "__main__":
    main()
