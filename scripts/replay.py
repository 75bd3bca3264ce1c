"""Shows which of a repository's last commits the hook would have stopped. The repository itself is only read."""

from __future__ import annotations

import argparse
import subprocess
import sys
import tempfile
from pathlib import Path

HOOK = [sys.executable, "-m", "driftgate", "check", "--changed", "--check"]


def git(folder: Path | str, *arguments: str, check: bool = True) -> str:
    return subprocess.run(["git", *arguments], cwd=folder, capture_output=True, text=True, check=check).stdout


def replay(repository: Path, count: int) -> None:
    commits = git(repository, "log", "--first-parent", f"-{count}", "--reverse", "--format=%H %P").splitlines()
    steps = [line.split()[:2] for line in commits if len(line.split()) > 1]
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
    args = parser.parse_args()
    for repository in args.repositories:
        replay(repository, args.commits)


if __name__ == "__main__":
    main()
