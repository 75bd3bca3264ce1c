"""Gemini CLI's hooks: `hooks` in its settings."""

from __future__ import annotations

from driftgate.formats import shapes
from driftgate.formats.shapes import Fault
from driftgate.model.items import Hook
from driftgate.model.problem import Problem
from driftgate.model.tool import Tool
from driftgate.project import Project
from driftgate.tools.gemini import TOOL
from driftgate.tools.reading import files, hooks, matchers
from driftgate.tools.reading.hooks import Entry


def _handler_fault(entry: Entry) -> Fault | None:
    if entry.fields.get("type") == "command" and not shapes.text(entry.fields.get("command")):
        return Fault("a handler has no `command`", "Give it a `command`, as a string.")
    return hooks.bad_type(entry.fields, (*TOOL.hooks.handlers, "plugin", "runtime"))


_DIALECT = hooks.Dialect(
    TOOL.hooks.events,
    matchers.Syntax(exact_values=True),
    _handler_fault,
    not_events=("enabled", "disabled", "notifications"),
    lone_group=True,
)


def read(project: Project, tool: Tool) -> list[Hook]:
    file = files.only(project, tool, "hook")
    found = [_hook(project, file, entry) for entry in hooks.entries(file.settings, _DIALECT)]
    if isinstance(file.settings.get("hooks"), list) and file.settings["hooks"]:
        entry = Entry(("hooks",), "")
        hook = hooks.plain_hook(file, entry, "", ())
        problem = Problem("`hooks` is a list", "Make it a table from events to groups.", hook.line)
        found.append(hooks.never_fires(hook, problem._replace(effect="all dropped")))
    switches = shapes.table(file.settings, "hooksConfig")
    if switches.get("enabled") is False:
        return hooks.switched_off(found, file, ("hooksConfig", "enabled"))
    # Switching off one hook by name is a choice, not a fault.
    disabled = set(shapes.texts(switches.get("disabled")))
    return [hook._replace(is_loaded=False) if name(hook) in disabled else hook for hook in found]


def _hook(project: Project, file: files.ConfigFile, entry: Entry) -> Hook:
    runs = hooks.shell_runs(file.tool, entry, *shapes.table(entry.fields, "env"))
    hook = hooks.build(project, _DIALECT, file, entry, runs)
    return hook._replace(environment=shapes.text_table(entry.fields.get("env")))


def name(hook: Hook) -> str:
    return shapes.text(hook.fields.get("name")) or hook.command
