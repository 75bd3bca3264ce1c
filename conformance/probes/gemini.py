"""Gemini CLI, through the loaders that its bundle exports: it starts slowly, so one process answers for all."""

from __future__ import annotations

import json
from collections.abc import Iterator, Sequence
from pathlib import Path

from conformance.probes.loaded import Loaded, hook_name
from conformance.programs import installed_path, on_path
from conformance.sandbox import TIME_LIMIT, sandbox

_DRIVER = Path(__file__).with_name("gemini.mjs")


def probe_each(programs: Path, projects: Sequence[Path], run: bool) -> Iterator[Loaded]:
    command = [on_path("node"), str(_DRIVER), str(installed_path(programs, "@google/gemini-cli/bundle"))]
    with sandbox() as box:
        box.write(".gemini/trustedFolders.json", json.dumps({str(project): "TRUST_FOLDER" for project in projects}))
        with box.start(command, box.home, limit=TIME_LIMIT + len(projects)) as process:
            for project in projects:
                process.send({"project": str(project), "run": run})
                answer = process.receive()
                hooks = [hook_name(*hook) for hook in answer.pop("hooks", [])]
                yield Loaded(hooks=hooks, **answer)
