"""Gemini CLI, through the loaders that its bundle exports."""

from __future__ import annotations

import json
from collections.abc import Iterator, Sequence
from pathlib import Path

from conformance.probes.driver import answers
from conformance.probes.loaded import Loaded, hook_name
from conformance.programs import installed_path


def probe_each(programs: Path, projects: Sequence[Path], run: bool) -> Iterator[Loaded]:
    bundle = installed_path(programs, "@google/gemini-cli/bundle")
    for _, answer in answers("gemini.mjs", [bundle], projects, run, home=_trusting):
        hooks = [hook_name(*hook) for hook in answer.pop("hooks", [])]
        yield Loaded(hooks=hooks, **answer)


def _trusting(projects: Sequence[Path]) -> dict[str, str]:
    return {".gemini/trustedFolders.json": json.dumps({str(project): "TRUST_FOLDER" for project in projects})}
