"""Cursor's hooks: `.cursor/hooks.json`."""

from __future__ import annotations

from collections.abc import Iterator

from driftgate.model.items import Hook
from driftgate.model.tool import Tool
from driftgate.project import Project
from driftgate.tools import claude
from driftgate.tools.reading import hooks


def read(project: Project, tool: Tool) -> Iterator[Hook]:
    return hooks.flat(project, tool, ("command",), claude.TOOL.hooks.events)
