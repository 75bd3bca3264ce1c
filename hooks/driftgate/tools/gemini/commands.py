"""Gemini CLI's commands: `.gemini/commands/**/*.toml`."""

from __future__ import annotations

from collections.abc import Iterator

from driftgate.base.errors import ParseError
from driftgate.formats import shapes, toml
from driftgate.model.items import Command
from driftgate.model.problem import Problem
from driftgate.model.tool import Tool
from driftgate.project import Project


def read(project: Project, tool: Tool) -> Iterator[Command]:
    folder = tool.homes["command"]
    for path in project.snapshot.walk(folder):
        if path.endswith(".toml"):
            name = path[len(folder) + 1 : -len(".toml")].replace("/", ":")
            command = Command(tool, name, project.snapshot.real(path), "", "", 1, {}, is_loaded=False)
            if (text := project.text(path)) is not None:
                with project.reading(path):
                    command = _filled(command, text)
            yield command


def _filled(command: Command, text: str) -> Command:
    try:
        document = toml.parse_v05(text)
    except ParseError as error:
        hint = ": in a `'''` string a backslash is plain text" if "backslash" in error.reason else ""
        return _dropped(command, error.reason, f"Make it valid TOML 0.5 there{hint}.", error.line)
    fields = document.value
    if "prompt" not in fields:
        return _dropped(command, "it has no top-level `prompt`", 'Add `prompt = "..."` above any table.', 1)
    if fault := shapes.wrong_type(fields, {"prompt": shapes.TEXT, "description": shapes.TEXT}):
        return _dropped(command, fault.reason, fault.remedy, document.line(*fault.keys))
    return command._replace(
        description=fields.get("description", "").strip(),
        body=fields["prompt"],
        body_line=toml.first_text_line(document, "prompt"),
        fields=fields,
        is_loaded=True,
    )


def _dropped(command: Command, reason: str, remedy: str, line: int | None) -> Command:
    return command._replace(problems=(Problem(reason, remedy, line),))
