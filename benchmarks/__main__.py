"""python -m benchmarks [--only PART] [--peers BIN] [REPOSITORY ...]"""

from __future__ import annotations

import argparse
import shutil
import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path

from benchmarks.repositories import build, git, source_file
from benchmarks.timing import Cost, Job, in_turn

DRIFTGATE = str(Path(sys.executable).parent / "driftgate")
HOOK, AUDIT = [DRIFTGATE, "check", "--fix", "--changed"], [DRIFTGATE, "check"]
BARE = [sys.executable, "-c", "import subprocess; subprocess.run(['git', 'diff', '--cached', '--name-status'])"]
PEERS = ("agnix==0.59.3", "skillsaw==0.22.0")


def show(work: str, ours: Cost, theirs: Cost, against: str, bar: float | None) -> None:
    ratio = ours.seconds / theirs.seconds
    verdict = "" if bar is None else f"  bar {bar:g}: {'met' if ratio <= bar else 'MISSED'}"
    times = f"{ours.seconds * 1000:.0f} ms, {against} {theirs.seconds * 1000:.0f} ms"
    print(f"{work:58} {ratio:6.2f}x  ({times}){verdict}", flush=True)


def commits(scratch: Path) -> None:
    large, medium = build(scratch / "large", files=28_000, skills=40), build(scratch / "medium", files=5_000, skills=40)
    changes: tuple[tuple[str, Path, list[str], float], ...] = (
        ("a commit that edits a source file, 28,000 files", large, [source_file(77)], 1.5),
        (
            "a commit that edits a skill, 5,000 files",
            medium,
            [f".{to}/skills/job1/SKILL.md" for to in ("claude", "agents")],
            4,
        ),
        ("a commit that edits one copy of a skill, and is stopped", medium, [".claude/skills/job1/SKILL.md"], 4),
        ("a commit that deletes a file, 5,000 files", medium, [], 4),
    )
    for work, repository, edited, bar in changes:
        git(repository, "reset", "-q", "--hard")
        for path in edited:
            (repository / path).write_text((repository / path).read_text() + "# One more line.\n")
        git(repository, *(("add", *edited) if edited else ("rm", "-q", source_file(77))))
        ours, bare = in_turn([Job(HOOK, repository), Job(BARE, repository)], 31)
        show(work, ours, bare, "the script", bar)


def growth(scratch: Path) -> None:
    for what, small, large in (("skills", 1_000, 10_000), ("files", 10_000, 100_000)):
        sizes = [{"files": 1_000, "skills": 40, what: size} for size in (large, small)]
        jobs = [Job(AUDIT, build(scratch / f"{what}{size[what]}", **size)) for size in sizes]
        larger, smaller = in_turn(jobs, 3)
        show(f"a whole audit of {large:,} {what}", larger, smaller, f"of {small:,}", 12)
        print(
            f"  its peak memory: {larger.mebibytes:.0f} MiB  bar 200: {'met' if larger.mebibytes < 200 else 'MISSED'}"
        )


def audits(repositories: list[Path], peers: Path) -> None:
    for repository in repositories:
        cache = Path(git(repository, "rev-parse", "--absolute-git-dir").strip(), "driftgate", "cache")
        cold = Job(AUDIT, repository, partial(shutil.rmtree, cache, ignore_errors=True))
        warm = Job(AUDIT, repository)
        ours, agnix = in_turn([warm, Job([peers / "agnix", "."], repository)], 15)
        first, again, skillsaw = in_turn([cold, warm, Job([peers / "skillsaw", "."], repository)], 3)
        files = git(repository, "ls-files").count("\n")
        print(f"a whole audit of {repository.name}, {files:,} files")
        show("  against agnix", ours, agnix, "agnix", 1 if files >= 5_000 else None)
        show("  without the cache", first, again, "with it", None)
        show("  against skillsaw", again, skillsaw, "skillsaw", 0.25)


def install_peers(folder: Path) -> Path:
    subprocess.run([sys.executable, "-m", "venv", folder], check=True)
    subprocess.run([folder / "bin" / "pip", "install", "--quiet", *PEERS], check=True)
    return folder / "bin"


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description="Speed as ratios, each in one run.")
    parser.add_argument("repositories", nargs="*", type=Path, help="clones to audit; default: a synthetic one")
    parser.add_argument("--only", choices=("commits", "audits", "growth"))
    parser.add_argument("--peers", type=Path, metavar="BIN", help="a folder with agnix and skillsaw; default: install")
    args = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        if args.only in (None, "commits"):
            commits(scratch)
        if args.only in (None, "audits"):
            repositories = [path.resolve() for path in args.repositories]
            peers = args.peers.resolve() if args.peers else install_peers(scratch / "peers")
            audits(repositories or [build(scratch / "synthetic", files=5_000, skills=40)], peers)
        if args.only in (None, "growth"):
            growth(scratch)


main()
