"""Asks through a Node.js script beside this file. A program starts slowly, so one process answers for many."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from pathlib import Path
from typing import Any

from conformance.programs import on_path
from conformance.sandbox import sandbox


def answers(
    script: str,
    arguments: Sequence[str | Path],
    projects: Sequence[Path],
    run: bool,
    *,
    home: Callable[[Sequence[Path]], dict[str, str]] = lambda projects: {},
) -> Iterator[tuple[Path, Any]]:
    """`home` gives the files of the scratch home in which some of the projects are asked about."""
    size = 12 if run else 40  # well within one time limit
    for batch in (projects[start : start + size] for start in range(0, len(projects), size)):
        found = []
        with sandbox() as box:
            for path, text in home(batch).items():
                box.write(path, text)
            with box.start([on_path("node"), Path(__file__).with_name(script), *arguments], box.home) as process:
                for project in batch:
                    process.send({"project": str(project), "run": run})
                    found.append((project, process.receive()))
        yield from found
