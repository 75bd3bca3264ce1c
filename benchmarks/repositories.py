"""Synthetic repositories of any size."""

from __future__ import annotations

import subprocess
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import NamedTuple

import tomli

LAYOUT = Path(__file__).resolve().parents[1] / "testdata" / "three-tools.toml"


class File(NamedTuple):
    path: str
    text: str
    mode: str = "100644"


def git(folder: Path, *arguments: str, stdin: bytes = b"") -> str:
    done = subprocess.run(["git", *arguments], cwd=folder, input=stdin, capture_output=True, check=True)
    return done.stdout.decode()


def source_file(number: int) -> str:
    return f"packages/part{number // 500}/src/group{number // 25 % 20}/module{number}.py"


def build(folder: Path, files: Iterable[File]) -> Path:
    folder.mkdir(parents=True)
    git(folder, "init", "-q", "-b", "main")
    stream = ["commit refs/heads/main\ncommitter Benchmark <benchmark@example.invalid> 0 +0000\ndata 0\n"]
    stream += (f"M {mode} inline {path}\ndata {len(text)}\n{text}\n" for path, text, mode in files)
    git(folder, "fast-import", "--quiet", stdin="".join(stream).encode())
    git(folder, "reset", "-q", "--hard")
    return folder


def clone(source: Path, folder: Path) -> Path:
    """A copy to make changes in. The source may lack its large files."""
    subprocess.run(["git", "clone", "-q", "--shared", source, folder], capture_output=True)
    git(folder, "reset", "-q")
    return folder


def usual(*, files: int, skills: int) -> Iterator[File]:
    """Configured for three tools. `skills` are each copied to two tools' folders; `files` are source files besides."""
    for path, content in tomli.loads(LAYOUT.read_text("utf-8")).items():
        yield File(path, content) if isinstance(content, str) else File(path, content["executable"], "100755")
    for number in range(files):
        yield File(source_file(number), f"NUMBER = {number}\n")
        if number % 500 == 0:
            yield File(f"packages/part{number // 500}/AGENTS.md", _steps(number))
    yield from (skill(home, number, number % files) for number in range(skills) for home in (".claude", ".agents"))


def skill(home: str, number: int, names_file: int = 0) -> File:
    head = f"---\nname: job{number}\ndescription: Does job {number}. Use when asked to.\n---\n\n"
    return File(f"{home}/skills/job{number}/SKILL.md", head + _steps(names_file))


def _steps(number: int) -> str:
    prose = "".join(f"{step}. Take step {step} with care, and say what it changed.\n" for step in range(1, 21))
    return f"# Job {number}\n\nStart in `{source_file(number)}` and run `make test`.\n\n{prose}"
