"""Cursor's MCP servers: `.cursor/mcp.json`."""

from __future__ import annotations

from collections.abc import Iterator

from driftgate.model.items import Server
from driftgate.model.tool import Tool
from driftgate.project import Project
from driftgate.tools import loaded
from driftgate.tools.reading import servers


def read(project: Project, tool: Tool) -> Iterator[Server]:
    for file in loaded.config_files(project, tool, "mcp"):
        yield from map(servers.in_an_editor, servers.entries(file, "mcpServers"))
