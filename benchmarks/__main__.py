"""python -m benchmarks [--only PART] [--peers BIN] [REPOSITORY ...]"""

from __future__ import annotations

import argparse
import shutil
import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path

from benchmarks.growing import GROWING
from benchmarks.repositories import build, clone, git, source_file, usual
from benchmarks.timing import Cost, Job, in_turn

DRIFTGATE = str(Path(sys.executable).parent / "driftgate")
HOOK, AUDIT = [DRIFTGATE, "check", "--fix", "--changed"], [DRIFTGATE, "check"]
BARE = [sys.executable, "-c", "import subprocess; subprocess.run(['git', 'diff', '--cached', '--name-status'])"]
PEER = "agnix==0.59.3"


def show(work: str, ours: Cost, theirs: Cost, against: str, bar: float | None) -> None:
    ratio = ours.seconds / theirs.seconds
    verdict = "" if bar is None else f"  bar {bar:g}: {'met' if ratio <= bar else 'MISSED'}"
    times = f"{ours.seconds * 1000:.0f} ms, {against} {theirs.seconds * 1000:.0f} ms"
    print(f"{work:58} {ratio:6.2f}x  ({times}){verdict}", flush=True)


def commit(work: str, repository: Path, bar: float, *edited: str, deleted: str = "") -> None:
    for path in edited:
        with (repository / path).open("a") as file:
            file.write("# One more line.\n")
    git(repository, *(("add", *edited) if edited else ("rm", "-q", deleted)))
    ours, bare = in_turn([Job(HOOK, repository), Job(BARE, repository)], 21)
    show(work, ours, bare, "the script", bar)
    git(repository, "checkout", "-q", "HEAD", "--", *edited or [deleted])


def commits(scratch: Path) -> None:
    large = build(scratch / "large", usual(files=28_000, skills=40))
    medium = build(scratch / "medium", usual(files=5_000, skills=40))
    copies = [f".{home}/skills/job1/SKILL.md" for home in ("claude", "agents")]
    commit("a commit that edits a source file, 28,000 files", large, 1.3, source_file(77))
    commit("a commit that edits a skill, 5,000 files", medium, 4, *copies)
    commit("a commit that edits one copy of a skill, and is stopped", medium, 4, copies[0])
    commit("a commit that deletes a file, 5,000 files", medium, 4, deleted=source_file(77))


def commits_in(source: Path, scratch: Path) -> None:
    repository = clone(source, scratch / f"copy of {source.name}")
    paths = [path for path in git(repository, "ls-files", "-z").split("\0") if (repository / path).is_file()]
    paths = [path for path in paths if not (repository / path).is_symlink()]
    main_files = sorted((path for path in paths if path.endswith(("AGENTS.md", "CLAUDE.md"))), key=len)
    skills = [path for path in paths if path.endswith("/SKILL.md") and not path.startswith("docs/")]
    sources = [path for path in paths if path.endswith((".py", ".ts", ".js", ".sh"))]
    print(f"commits in {source.name}")
    for path in main_files[:1]:
        commit(f"  edits {path}", repository, 4, path)
    for path in skills[len(skills) // 2 :][:1]:
        commit("  edits a skill", repository, 4, path)
    for path in sources[-1:]:
        commit("  deletes a file", repository, 4, deleted=path)


def growth(scratch: Path) -> None:
    for index, (what, size, files, arguments, moves) in enumerate(GROWING):
        repositories = [build(scratch / f"growing{index}-{count}", files(count)) for count in (size, size // 10)]
        for repository in repositories if moves else ():
            git(repository, "mv", *moves)
        larger, smaller = in_turn([Job([DRIFTGATE, *arguments], repository) for repository in repositories], 1)
        show(f"`{arguments[0]}` with {size:,} {what}", larger, smaller, "with a tenth", 12)
        verdict = "met" if larger.mebibytes < 200 else "MISSED"
        print(f"  its peak memory: {larger.mebibytes:.0f} MiB  bar 200: {verdict}")


def audits(repositories: list[Path], peers: Path) -> None:
    for repository in repositories:
        cache = Path(git(repository, "rev-parse", "--absolute-git-dir").strip(), "driftgate", "cache")
        cold = Job(AUDIT, repository, partial(shutil.rmtree, cache, ignore_errors=True))
        first, ours, agnix = in_turn([cold, Job(AUDIT, repository), Job([peers / "agnix", "."], repository)], 5)
        files = git(repository, "ls-files").count("\n")
        print(f"a whole audit of {repository.name}, {files:,} files")
        bar = 1 if files >= 5_000 else 2 if agnix.seconds >= 0.4 else None
        show("  against agnix", ours, agnix, "agnix", bar)
        show("  without the cache", first, agnix, "agnix", 1.5 if files >= 5_000 else None)


def install_peers(folder: Path) -> Path:
    subprocess.run([sys.executable, "-m", "venv", folder], check=True)
    subprocess.run([folder / "bin" / "pip", "install", "--quiet", PEER], check=True)
    return folder / "bin"


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks", description="Speed as ratios, each in one run.")
    parser.add_argument(
        "repositories", nargs="*", type=Path, help="clones to audit and to commit in; default: a synthetic one"
    )
    parser.add_argument("--only", choices=("commits", "audits", "growth"))
    parser.add_argument("--peers", type=Path, metavar="BIN", help="the folder that holds agnix; default: install")
    args = parser.parse_args()
    repositories = [path.resolve() for path in args.repositories]
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        if args.only in (None, "commits"):
            commits(scratch)
            for repository in repositories:
                commits_in(repository, scratch)
        if args.only in (None, "audits"):
            peers = args.peers.resolve() if args.peers else install_peers(scratch / "peers")
            audits(repositories or [build(scratch / "synthetic", usual(files=5_000, skills=40))], peers)
        if args.only in (None, "growth"):
            growth(scratch)


main()
