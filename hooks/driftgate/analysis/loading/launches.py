"""Whatever a tool starts because its configuration says so: hooks, MCP servers, and commands such as a status line."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import suppress
from typing import TYPE_CHECKING

from driftgate.analysis.loading.scripts import hooks_at_stake
from driftgate.analysis.loading.selection import judged, touched
from driftgate.analysis.loading.settings import named
from driftgate.base.errors import NotApplicable
from driftgate.base.record import NamedTuple
from driftgate.base.wording import quote
from driftgate.formats import shapes
from driftgate.model.finding import Span
from driftgate.model.items import Hook, Server
from driftgate.model.tool import Tool
from driftgate.project import Project, per_project
from driftgate.tools import loaded

if TYPE_CHECKING:
    from driftgate.formats.shell import Run


class Launch(NamedTuple):
    tool: Tool
    place: Span
    what: str
    """For a message: "this `Stop` hook"."""
    line: str
    """Empty where no shell reads it."""
    words: tuple[str, ...]
    """Otherwise, the program and its arguments."""
    runs: tuple[Run, ...]
    values: tuple[str, ...] = ()
    """Its folder and its variables."""
    name: str | None = None
    """Of a server."""

    @property
    def is_shared(self) -> bool:
        """Whether others are meant to run it from this file, in their own clones."""
        return (
            self.tool.root.kind != "tier"
            and self.tool.root.inner(self.place.path) not in self.tool.instructions.personal
        )


@per_project
def launches(project: Project) -> list[Launch]:
    """Those whose file or script is in scope. Raises NotApplicable without any tool."""
    if not judged(project):
        raise NotApplicable
    found = [*_hooks(project), *servers(project), *_settings(project)]
    return [one for one in found if project.scope.has(one.place.path, *(run.path for run in one.runs))]


def _hooks(project: Project) -> Iterator[Launch]:
    with suppress(NotApplicable):
        yield from map(launch_of, hooks_at_stake(project))


def servers(project: Project) -> Iterator[Launch]:
    with suppress(NotApplicable):
        for tool in touched(project, "mcp", or_scripts=True):
            for server in loaded.servers(project, tool):
                if server.is_loaded and server.is_enabled and server.command:
                    yield launch_of(server)


def launch_of(item: Hook | Server) -> Launch:
    place, values = Span(item.path, item.line), tuple(item.environment.values())
    if isinstance(item, Hook):
        line, words = (item.command, ()) if item.words is None else ("", item.words)
        return Launch(item.tool, place, f"this `{item.event}` hook", line, words, item.runs, values)
    words, values = (item.command, *item.arguments), (shapes.text(item.fields.get("cwd")), *values)
    return Launch(item.tool, place, f"the server {quote(item.name)}", "", words, item.runs, values, item.name)


def _settings(project: Project) -> Iterator[Launch]:
    for one in named(project):
        if one.setting.kind == "command":
            what = f"`{one.setting.key.removesuffix('.command')}`"
            yield Launch(one.file.tool, Span(one.file.path, one.line), what, one.written, (), one.runs)
