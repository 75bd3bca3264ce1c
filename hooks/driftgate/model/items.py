"""What a tool loads from a project, in the same terms for every tool.

The readers in `platforms` build these; the loading rules, the comparison and `port` use them.
An item is one platform's view, so a skill that two tools see is two items with the same `path`.
"""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any, Literal

from driftgate.base.record import NamedTuple
from driftgate.formats.shell import Run
from driftgate.model.finding import Finding

Kind = Literal["skill", "agent", "hook", "command", "mcp"]
KINDS: tuple[Kind, ...] = ("skill", "agent", "hook", "command", "mcp")


class Defect(NamedTuple):
    """Something that a reader saw its tool drop or ignore, for the loading rule of that id to report."""

    rule: str
    finding: Finding


class Skill(NamedTuple):
    platform: str
    name: str
    """As the tool lists it."""
    path: str
    """The real SKILL.md."""
    folder: str
    """Where the tool finds it, such as `.claude/skills/release`; this may be or pass through a link."""
    description: str
    body: str
    body_line: int
    fields: Mapping[str, Any]
    """The whole frontmatter."""
    is_loaded: bool
    defects: tuple[Defect, ...] = ()


class Agent(NamedTuple):
    platform: str
    name: str
    path: str
    description: str
    body: str
    """Its instructions."""
    body_line: int
    tools: tuple[str, ...] | None
    """In the platform's own names; None where it gets every tool."""
    may_write: bool | None
    """None where the platform has no way to say so."""
    may_run: bool | None
    skills: tuple[str, ...]
    fields: Mapping[str, Any]
    is_loaded: bool
    defects: tuple[Defect, ...] = ()
    skills_line: int | None = None


class Command(NamedTuple):
    platform: str
    name: str
    """With its namespace: `git:ci`."""
    path: str
    description: str
    body: str
    """The prompt, with the platform's own placeholders."""
    body_line: int
    fields: Mapping[str, Any]
    is_loaded: bool
    defects: tuple[Defect, ...] = ()


class Hook(NamedTuple):
    """One handler on one event."""

    platform: str
    path: str
    line: int | None
    keys: tuple[str | int, ...]
    """The way to the handler in its file: `("hooks", "Stop", 0, "hooks", 1)`."""
    event: str
    """The platform's own name."""
    concept: str | None
    """The same for equivalent events: Claude's name where it has one. None for an unknown event."""
    matcher: str | None
    matches: frozenset[str] | None
    """What the matcher selects, tools by Claude's names; None is everything, or an event that ignores it."""
    handler: str
    """`command`, `http`, `prompt` ..."""
    command: str
    script: str | None
    """The file in the repository that the command runs, where that can be known."""
    arguments: tuple[str, ...]
    """The words after the script."""
    timeout_seconds: float | None
    fields: Mapping[str, Any]
    """The handler as written."""
    is_loaded: bool
    defects: tuple[Defect, ...] = ()
    runs: tuple[Run, ...] = ()
    """Every file that it runs; `script` is the first script among them."""


class Server(NamedTuple):
    """An MCP server. In its values every platform's way to pass a variable is spelled `${NAME}`."""

    platform: str
    name: str
    path: str
    line: int | None
    transport: str
    """`stdio`, `http`, `sse` or `ws`; `http-or-sse` where the tool tries both."""
    command: str
    arguments: tuple[str, ...]
    url: str
    environment: Mapping[str, str]
    headers: Mapping[str, str]
    is_enabled: bool
    fields: Mapping[str, Any]
    """The entry as written."""
    is_loaded: bool
    defects: tuple[Defect, ...] = ()
    runs: tuple[Run, ...] = ()


Item = Skill | Agent | Command | Hook | Server
