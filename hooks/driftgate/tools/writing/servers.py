"""Writes an MCP server. Values come in with variables spelled `${NAME}`."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from typing import Any, cast

from driftgate.base.pattern import lazy_regex
from driftgate.base.record import NamedTuple
from driftgate.model.items import Server
from driftgate.model.tool import Tool
from driftgate.project import Project
from driftgate.tools.writing import Noted, no_notes

VARIABLE = lazy_regex(r"\$\{(\w+)(:-[^{}]*)?\}")


class Spelling(NamedTuple):
    """A way to name a variable that has no room for a default."""

    variable: str
    root: str = "."

    def of(self, value: str) -> str:
        value = VARIABLE.sub(lambda variable: self.variable.format(variable[1]), value)
        return self.root + value[1:] if value.startswith("./") else value


EDITOR_SPELLING = Spelling("${{env:{}}}", "${workspaceFolder}")
"""That of VS Code and its forks."""


class ServerWriter:
    table = "mcpServers"
    names = lazy_regex(r"(?s).*")
    local_keys: tuple[str, ...] = ("command", "args", "env")
    environment_key = "env"
    address_keys: tuple[str, ...] = ("type", "url")
    header_keys: tuple[str, ...] = ("headers",)
    folder_key = "cwd"
    """Empty if the tool cannot start a server in another folder."""
    timeout_key, timeout_per_second = "timeout", 1000
    filter_keys = ("", "")
    """For the actions that are offered, and for those that are not."""

    def home(self, project: Project, tool: Tool) -> str:
        return tool.homes["mcp"]

    def spelling(self, path: str) -> Spelling | None:
        """None where this file of the tool's takes values as they come."""
        return None

    def check(self, server: Server) -> None:
        """Refuse a source that would not work in the tool."""

    def losses(self, server: Server, inherited: Sequence[str]) -> Iterable[str]:
        """Notes on a local server that takes these variables from the user's environment."""
        return ()

    def entry(self, server: Server, copy: Server | None = None) -> Noted[dict[str, Any]]:
        """The keys by which the tool reaches the server, perhaps in place of those of its copy. Some may be empty."""
        if server.transport == "stdio":
            return no_notes(
                {"command": server.command, "args": list(server.arguments), "env": dict(server.environment)}
            )
        return no_notes({"type": server.transport, "url": server.url, "headers": dict(server.headers)})

    @property
    def keys(self) -> tuple[str, ...]:
        """All that `entry` stands for."""
        return (*self.local_keys, *self.address_keys, *self.header_keys, "cwd", "enabled", "disabled")


def server_writer(tool: Tool) -> ServerWriter:
    return cast(ServerWriter, tool.codec("writing").Servers())
