"""Claude Code's hooks: `hooks` in its settings, and in the frontmatter of subagents and skills."""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from typing import Any

from driftgate.base.paths import join
from driftgate.base.pattern import lazy_regex
from driftgate.base.wording import quote
from driftgate.formats import shapes, shell
from driftgate.formats.shapes import BOOLEAN, POSITIVE, TEXT, TEXTS, Fault
from driftgate.formats.shell import Run
from driftgate.model.items import Agent, Hook, Skill
from driftgate.model.tool import FileForm, Tool
from driftgate.project import Project
from driftgate.project.documents import glance
from driftgate.tools import loaded
from driftgate.tools.claude import GUARD_EVENTS, TOOL
from driftgate.tools.reading import hooks, matchers
from driftgate.tools.reading.files import ConfigFile
from driftgate.tools.reading.hooks import Entry

_NEEDS = {
    "command": ("command",),
    "http": ("url",),
    "mcp_tool": ("server", "tool"),
    "prompt": ("prompt",),
    "agent": ("prompt",),
}
_ASK_NO_MODEL = ("SessionStart", "SessionEnd", "PreCompact", "PostCompact")
_SHAPES = {
    **dict.fromkeys(("command", "url", "server", "tool", "prompt", "if", "statusMessage"), TEXT),
    **dict.fromkeys(("async", "once"), BOOLEAN),
    "args": TEXTS,
    "timeout": POSITIVE,
    "shell": shapes.one_of("bash", "powershell"),
    "onFailure": shapes.one_of("continue", "block"),
}


def guard_fault(settings: Mapping[str, Any]) -> Fault | None:
    """A malformed hook that would guard a tool. Rather than run without it, Claude Code drops all that holds it."""
    value = settings.get("hooks")
    if isinstance(value, list) and any(isinstance(item, dict) for item in value):
        return Fault("`hooks` is a list", "Make it a table from events to groups.", ("hooks",))
    for key, inner in shapes.table(value).items():
        if key not in TOOL.hooks.events and any(map(shapes.table(inner).get, GUARD_EVENTS)):
            return Fault(f"events are nested under {quote(key)}", "Put them directly under `hooks`.", ("hooks", key))
    for entry in hooks.entries(settings, _DIALECT):
        if entry.event in GUARD_EVENTS and (fault := _malformed(entry)):
            return fault._replace(reason=f"under `{entry.event}`, {fault.reason}").under(*entry.keys)
    return None


def _malformed(entry: Entry) -> Fault | None:
    fields = entry.fields
    return (
        entry.fault
        or hooks.bad_type(fields, TOOL.hooks.handlers)
        or hooks.lacking(fields, *_NEEDS[fields["type"]])
        or shapes.wrong_type(fields, _SHAPES)
    )


def _handler_fault(entry: Entry) -> Fault | None:
    event = TOOL.hooks.events.get(entry.event)
    if entry.fields.get("if") and event and event.subject != "action":
        return Fault("`if` tests a tool call, and this event has none", "Remove `if`.", ("if",))
    fault = _malformed(entry)
    if not fault and entry.fields.get("type") == "prompt" and entry.event in _ASK_NO_MODEL:
        remedy = "Use a `command` handler; on `SessionStart` and `PreCompact`, what that prints goes to the model."
        return Fault("this event runs no handler of the type `prompt`", remedy, ("type",), is_sure=False)
    return fault


_DIALECT = hooks.Dialect(
    TOOL.hooks.events, matchers.Syntax(exact_list=lazy_regex(r"[A-Za-z0-9_,| -]+")), _handler_fault, null_matcher=False
)


def read(project: Project, tool: Tool) -> list[Hook]:
    files = loaded.config_files(project, tool, "hook")
    variables = [name for file in files for name in shapes.table(file.settings, "env")]
    found = [
        _hook(project, file, entry, _runs(tool, entry, *variables))
        for file in files
        for entry in hooks.entries(file.settings, _DIALECT)
    ]
    deciding = next((file for file in reversed(files) if "disableAllHooks" in file.settings), None)
    if deciding and deciding.settings["disableAllHooks"] is True:
        return hooks.switched_off(found, deciding, ("disableAllHooks",))
    return found


def in_frontmatter(project: Project, owner: Agent | Skill) -> Iterator[Hook]:
    """They run only while their subagent or skill does, so they are not compared."""
    file = ConfigFile(owner.tool, owner.path, owner.path, FileForm(owner.path, (), ""), None, is_loaded=True)
    for entry in hooks.entries(owner.fields if owner.is_loaded else {}, _DIALECT):
        runs = _runs(owner.tool, entry, "CLAUDE_PLUGIN_ROOT")
        if isinstance(owner, Skill):  # whether a path may start at the skill's folder is not established
            runs = tuple(
                run for run in runs if not project.snapshot.exists(join(owner.folder, owner.tool.root.inner(run.path)))
            )
        hook = _hook(project, file, entry, runs)
        line = _line_in_frontmatter(glance(project, owner.path), hook.command)
        yield hook._replace(line=line, problems=tuple(one._replace(line=line) for one in hook.problems))


def _line_in_frontmatter(text: str, command: str) -> int:
    """Of the command if it is written without escapes, or else of `hooks`."""
    start = text.find("\nhooks:") + 1
    return text.count("\n", 0, max(text.find(command.partition("\n")[0], start), start)) + 1


def _hook(project: Project, file: ConfigFile, entry: Entry, runs: tuple[Run, ...]) -> Hook:
    return hooks.build(project, _DIALECT, file, entry, runs)._replace(words=_words(entry))


def _words(entry: Entry) -> tuple[str, ...] | None:
    fields = entry.fields
    return (shapes.text(fields.get("command")), *shapes.texts(fields["args"])) if "args" in fields else None


def _runs(tool: Tool, entry: Entry, *variables: str) -> tuple[Run, ...]:
    if (words := _words(entry)) is None:
        return hooks.shell_runs(tool, entry, *variables)
    # With `args` no shell reads the command, so only the braced form of a variable is substituted.
    found = shell.runs_of_arguments(words, hooks.setting(tool))
    bare = shell.runs_of_arguments(words, hooks.setting(tool), bare_variables=True)
    unexpanded = [run for run in bare if f"$CLAUDE_PROJECT_DIR/{tool.root.inner(run.path)}" in words]
    return (*found, *(run._replace(unset_variable="CLAUDE_PROJECT_DIR") for run in unexpanded))
