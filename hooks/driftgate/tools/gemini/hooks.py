"""Gemini CLI's hooks: `hooks` in its settings."""

from __future__ import annotations

from driftgate.formats import shapes
from driftgate.formats.shapes import Fault
from driftgate.model.items import Hook
from driftgate.project import Project
from driftgate.tools.gemini import FACTS, SETTINGS
from driftgate.tools.reading import files, hooks, matchers
from driftgate.tools.reading.hooks import Entry


def _handler_fault(entry: Entry) -> Fault | None:
    if entry.fields.get("type") == "command" and not shapes.text(entry.fields.get("command")):
        return Fault("a handler has no `command`", "Give it a `command`, as a string.")
    return hooks.bad_type(entry.fields, (*FACTS.handlers, "plugin", "runtime"))


_DIALECT = hooks.Dialect(
    FACTS,
    matchers.Syntax(exact_values=True),
    _handler_fault,
    not_events=("enabled", "disabled", "notifications"),
    lone_group=True,
)


def read(project: Project) -> list[Hook]:
    file = files.at(project, FACTS.name, SETTINGS)
    found = [
        hooks.build(project, _DIALECT, file, entry, hooks.shell_runs(FACTS, entry, *shapes.table(entry.fields, "env")))
        for entry in hooks.entries(file.settings, _DIALECT)
    ]
    if isinstance(file.settings.get("hooks"), list) and file.settings["hooks"]:
        entry = Entry(("hooks",), "")
        message = f"{FACTS.title} runs none of these hooks: `hooks` is a list"
        hook = hooks.plain_hook(FACTS, file, entry, "", ())
        found.append(hooks.never_fires(hook, message, "Make it a table from events to groups.", hook.line))
    switches = shapes.table(file.settings, "hooksConfig")
    if switches.get("enabled") is False:
        return hooks.switched_off(found, file, ("hooksConfig", "enabled"))
    # Switching off one hook by name is a choice, not a fault.
    disabled = set(shapes.texts(switches.get("disabled")))
    return [hook._replace(is_loaded=False) if name(hook) in disabled else hook for hook in found]


def name(hook: Hook) -> str:
    return shapes.text(hook.fields.get("name")) or hook.command
