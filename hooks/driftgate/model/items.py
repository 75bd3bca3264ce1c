"""What a tool loads from a root, in the same terms for every tool.

An item is one tool's view, so a skill that two tools see is two items with the same `path`. Its `tool` is placed at
the root that it was read from. It `is_borrowed` if it lies in a place that is not that tool's own.
"""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from driftgate.base.record import NamedTuple
from driftgate.model.problem import Effect, Problem
from driftgate.model.tool import Tool

if TYPE_CHECKING:
    from driftgate.formats.shell import Run

ON_REQUEST_KEY = "disable-model-invocation"
OUR_HOOK = "driftgate agent-hook"
"""The command of the hook that `init --agent` registers."""


class Skill(NamedTuple):
    tool: Tool
    name: str
    """As the tool lists it."""
    path: str
    """The real SKILL.md."""
    folder: str
    """Where the tool finds it, such as `.claude/skills/release`; this may be or pass through a link."""
    home: str
    """The folder of skills that it is in, such as `.claude/skills`."""
    description: str
    body: str
    body_line: int
    fields: Mapping[str, Any]
    """The whole frontmatter."""
    is_loaded: bool
    problems: tuple[Problem, ...] = ()

    @property
    def is_borrowed(self) -> bool:
        return self.tool.borrows(self.home)


class Agent(NamedTuple):
    tool: Tool
    name: str
    path: str
    description: str
    body: str
    """Its instructions."""
    body_line: int
    actions: tuple[str, ...] | None
    """In the tool's own names; None where it gets every action."""
    may_write: bool | None
    """None where the tool has no way to say so."""
    may_run: bool | None
    skills: tuple[str, ...]
    fields: Mapping[str, Any]
    is_loaded: bool
    problems: tuple[Problem, ...] = ()
    skills_line: int | None = None
    denied: tuple[str, ...] = ()
    """Actions that it does not get, whatever `actions` says."""
    is_meant_read_only: bool = False
    """By a setting other than those two."""
    is_remote: bool = False
    other_name: str = ""
    """For a tool that needs no `name`, that of its file. Other tools may know it by either."""
    is_compared: bool = True
    """False for what is no subagent elsewhere: a mode of the main agent, or the text of a command."""
    is_borrowed: bool = False


class Command(NamedTuple):
    tool: Tool
    name: str
    """With its namespace: `git:ci`."""
    path: str
    description: str
    body: str
    """The prompt, with the tool's own placeholders."""
    body_line: int
    fields: Mapping[str, Any]
    is_loaded: bool
    problems: tuple[Problem, ...] = ()
    is_borrowed: bool = False


class Hook(NamedTuple):
    """One handler on one event."""

    tool: Tool
    path: str
    line: int | None
    keys: tuple[str | int, ...]
    """The way to the handler in its file: `("hooks", "Stop", 0, "hooks", 1)`."""
    event: str
    """The tool's own name."""
    concept: str | None
    """The same for equivalent events: Claude's name where it has one. None for an unknown event."""
    matcher: str | None
    matches: frozenset[str] | None
    """What the matcher selects, actions by Claude's names; None is everything, or an event that ignores it."""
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
    problems: tuple[Problem, ...] = ()
    runs: tuple[Run, ...] = ()
    """Every file that it runs; `script` is the first script among them."""
    group: Mapping[str, Any] = {}
    """The table that has its matcher."""
    words: tuple[str, ...] | None = None
    """The program and its arguments, where no shell reads `command`."""
    environment: Mapping[str, str] = {}
    is_borrowed: bool = False


class Server(NamedTuple):
    """An MCP server. In its values every tool's way to pass a variable is spelled `${NAME}`."""

    tool: Tool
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
    problems: tuple[Problem, ...] = ()
    runs: tuple[Run, ...] = ()
    keys: tuple[str | int, ...] = ()
    """The way to the entry in its file."""
    is_borrowed: bool = False

    @property
    def values(self) -> tuple[str, ...]:
        """All that can hold a variable."""
        return (self.command, self.url, *self.arguments, *self.environment.values(), *self.headers.values())


class Source(NamedTuple):
    """One name under which a tool finds instructions."""

    name: str
    path: str
    """The real file."""
    tool: Tool | None
    """None for AGENTS.md."""
    folder: str
    """The folder that it speaks for: `web` for `web/.claude/rules/a.md`."""
    is_rule: bool = False


Prompt = Skill | Agent | Command
Item = Prompt | Hook | Server


def having_effect(item: Item, *effects: Effect) -> list[Problem]:
    return [problem for problem in item.problems if problem.effect in effects]


def is_on_request(prompt: Prompt) -> bool:
    """Whether only a person may start it."""
    return prompt.fields.get(ON_REQUEST_KEY) is True


def takes_arguments(prompt: Prompt) -> bool:
    return isinstance(prompt, Command) or (isinstance(prompt, Skill) and prompt.tool.commands.are_skills)


def line_at(prompt: Prompt, offset: int) -> int:
    """The line in its file of an offset in its body."""
    return prompt.body_line + prompt.body.count("\n", 0, offset)


def origin(item: Item) -> tuple[str | int, ...]:
    """The same for each tool's view of one file, or of one entry in a file."""
    return (item.path, *item.keys) if isinstance(item, Hook | Server) else (item.path,)
