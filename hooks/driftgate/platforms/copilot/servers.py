"""Copilot's MCP servers: `.github/mcp.json` and `.vscode/mcp.json`."""

from __future__ import annotations

from collections.abc import Iterator

from driftgate.model import Server
from driftgate.platforms.copilot import FACTS
from driftgate.platforms.reading import servers
from driftgate.project import Project


def read(project: Project) -> Iterator[Server]:
    return servers.lenient(project, FACTS.name)
