"""Cursor's hooks: `.cursor/hooks.json`, and those in Claude Code's settings."""

from __future__ import annotations

from collections.abc import Iterator

from driftgate.base.wording import words
from driftgate.formats import shapes
from driftgate.formats.shapes import Fault
from driftgate.model.items import Hook
from driftgate.model.problem import Problem
from driftgate.model.tool import Tool
from driftgate.project import Project
from driftgate.tools import claude, loaded
from driftgate.tools.cursor import TOOL
from driftgate.tools.reading import hooks, matchers
from driftgate.tools.reading.files import ConfigFile
from driftgate.tools.reading.hooks import Entry

_MAPPED = words("PreToolUse PostToolUse UserPromptSubmit Stop SubagentStop SessionStart SessionEnd PreCompact")


def _handler_fault(entry: Entry) -> Fault | None:
    return hooks.lacking(entry.fields, "prompt" if entry.fields.get("type") == "prompt" else "command")


_OWN = hooks.Dialect(TOOL.hooks.events, matchers.Syntax(), _handler_fault, is_flat=True)
_BORROWED = hooks.Dialect(
    _MAPPED,
    matchers.Syntax(also_known={name: (name,) for name in claude.TOOL.actions if TOOL.action_for(name)}),
    lambda entry: None,
    spellings={name: TOOL.event_for(name) or "" for name in _MAPPED},
)


def read(project: Project, tool: Tool) -> Iterator[Hook]:
    files = loaded.config_files(project, tool, "hook")
    own = (_own(file, hook) for file in files for hook in _hooks(project, file, _OWN))
    lent = loaded.borrowed_files(project, tool, "hook")
    borrowed = (hook for file in lent for hook in _hooks(project, file, _BORROWED))
    return hooks.borrowing(own, (hook for hook in borrowed if hook.handler in ("command", "prompt")))


def _hooks(project: Project, file: ConfigFile, dialect: hooks.Dialect) -> Iterator[Hook]:
    for entry in hooks.entries(file.settings, dialect):
        yield hooks.build(project, dialect, file, entry, hooks.shell_runs(file.tool, entry))


def _own(file: ConfigFile, hook: Hook) -> Hook:
    if hook.is_loaded and not shapes.NUMBER.holds(file.settings.get("version")):
        reason = "users report that it needs a number as `version`"
        problem = Problem(reason, 'Put `"version": 1` at the top.', file.line("version") or 1, effect="all dropped")
        hook = hooks.never_fires(hook, problem)
    return hooks.doubted(hook)
