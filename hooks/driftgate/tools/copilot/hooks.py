"""Copilot's hooks: `.github/hooks/*.json`."""

from __future__ import annotations

from collections.abc import Iterator

from driftgate.model.items import Hook
from driftgate.project import Project
from driftgate.tools.copilot import FACTS
from driftgate.tools.reading import hooks


def read(project: Project) -> Iterator[Hook]:
    return hooks.flat(project, FACTS, ("bash", "command", "powershell"))
