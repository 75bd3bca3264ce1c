"""Copilot's hooks: `.github/hooks/*.json`."""

from __future__ import annotations

from collections.abc import Iterator

from driftgate.model import Hook
from driftgate.platforms.copilot import FACTS
from driftgate.platforms.reading import hooks
from driftgate.project import Project


def read(project: Project) -> Iterator[Hook]:
    return hooks.flat(project, FACTS, ("bash", "command", "powershell"))
