"""Copilot's MCP servers: `.github/mcp.json` and `.vscode/mcp.json`."""

from __future__ import annotations

from collections.abc import Iterator

from driftgate.model.items import Server
from driftgate.model.tool import Tool
from driftgate.project import Project
from driftgate.tools.reading import servers


def read(project: Project, tool: Tool) -> Iterator[Server]:
    return servers.lenient(project, tool)
