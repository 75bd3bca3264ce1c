"""Gemini CLI, through the loaders that its bundle exports: it starts slowly, so one process answers for many."""

from __future__ import annotations

import json
from collections.abc import Iterator, Sequence
from pathlib import Path

from conformance.probes.loaded import Loaded, hook_name
from conformance.programs import installed_path, on_path
from conformance.sandbox import sandbox

_DRIVER = Path(__file__).with_name("gemini.mjs")
_PROJECTS_PER_PROCESS = 40  # well within one time limit


def probe_each(programs: Path, projects: Sequence[Path], run: bool) -> Iterator[Loaded]:
    bundle = installed_path(programs, "@google/gemini-cli/bundle")
    for start in range(0, len(projects), _PROJECTS_PER_PROCESS):
        yield from _question(bundle, projects[start : start + _PROJECTS_PER_PROCESS], run)


def _question(bundle: Path, projects: Sequence[Path], run: bool) -> list[Loaded]:
    reports = []
    with sandbox() as box:
        box.write(".gemini/trustedFolders.json", json.dumps({str(project): "TRUST_FOLDER" for project in projects}))
        with box.start([on_path("node"), _DRIVER, bundle], box.home) as process:
            for project in projects:
                process.send({"project": str(project), "run": run})
                answer = process.receive()
                hooks = [hook_name(*hook) for hook in answer.pop("hooks", [])]
                reports.append(Loaded(hooks=hooks, **answer))
    return reports
