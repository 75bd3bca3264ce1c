"""Synthetic repositories of any size, configured for three tools."""

from __future__ import annotations

import subprocess
from collections.abc import Iterator
from pathlib import Path

import tomli

LAYOUT = Path(__file__).resolve().parents[1] / "testdata" / "three-tools.toml"


def git(folder: Path, *arguments: str, stdin: bytes = b"") -> str:
    done = subprocess.run(["git", *arguments], cwd=folder, input=stdin, capture_output=True, check=True)
    return done.stdout.decode()


def source_file(number: int) -> str:
    return f"packages/part{number // 500}/src/group{number // 25 % 20}/module{number}.py"


def build(folder: Path, *, files: int, skills: int) -> Path:
    """`skills` are each copied to two tools' folders; `files` are source files besides."""
    folder.mkdir(parents=True)
    git(folder, "init", "-q", "-b", "main")
    stream = ["commit refs/heads/main\ncommitter Benchmark <benchmark@example.invalid> 0 +0000\ndata 0\n"]
    stream += (f"M {mode} inline {path}\ndata {len(text)}\n{text}\n" for mode, path, text in _files(files, skills))
    git(folder, "fast-import", "--quiet", stdin="".join(stream).encode())
    git(folder, "reset", "-q", "--hard")
    return folder


def _files(files: int, skills: int) -> Iterator[tuple[str, str, str]]:
    for path, content in tomli.loads(LAYOUT.read_text("utf-8")).items():
        yield ("100644", path, content) if isinstance(content, str) else ("100755", path, content["executable"])
    for number in range(files):
        yield "100644", source_file(number), f"NUMBER = {number}\n"
        if number % 500 == 0:
            yield "100644", f"packages/part{number // 500}/AGENTS.md", _steps(number)
    for number in range(skills):
        head = f"---\nname: job{number}\ndescription: Does job {number}. Use when asked to.\n---\n\n"
        for root in (".claude", ".agents"):
            yield "100644", f"{root}/skills/job{number}/SKILL.md", head + _steps(number % files)


def _steps(number: int) -> str:
    prose = "".join(f"{step}. Take step {step} with care, and say what it changed.\n" for step in range(1, 21))
    return f"# Job {number}\n\nStart in `{source_file(number)}` and run `make test`.\n\n{prose}"
