"""Writes a command, with what its prompt has filled in: the arguments, a shell command's output, and files."""

from __future__ import annotations

from typing import Literal, cast

from driftgate.base.record import NamedTuple
from driftgate.formats.page_editor import Form, MarkdownForm
from driftgate.model.items import Command
from driftgate.model.tool import SHELL_IN_WORDS, Tool
from driftgate.project import Project
from driftgate.tools.writing import Noted, no_notes


class Piece(NamedTuple):
    kind: Literal["text", "shell", "file"]
    text: str


class CommandWriter:
    """By itself, for a tool that inlines nothing."""

    form: Form = MarkdownForm()
    file_form = "`{}`"
    has_namespaces = True

    def __init__(self, tool: Tool) -> None:
        self.tool = tool

    def check_copy(self, copy: Command) -> None:
        """Refuse a copy of its own that cannot be changed."""

    def pieces(self, project: Project, command: Command) -> Noted[list[Piece]]:
        """One of its own prompts, in neutral pieces."""
        return no_notes([Piece("text", command.body)])

    def prompt(self, pieces: list[Piece]) -> Noted[str]:
        if any(kind != "text" for kind, _ in pieces):
            noun = "command" if self.tool.home("command") else "skill"
            instead = f"the {noun} names them and the model fetches them"
            yield f"{self.tool.title} inlines no output and no file, so {instead}"
        return joined(pieces, shell=SHELL_IN_WORDS + "`{}`", file=self.file_form)


def joined(pieces: list[Piece], *, shell: str, file: str) -> str:
    forms = {"text": "{}", "shell": shell, "file": file}
    return "".join(forms[kind].format(text) for kind, text in pieces)


def command_writer(tool: Tool) -> CommandWriter:
    return cast(CommandWriter, tool.codec("writing").Commands(tool) if tool.sources("command") else CommandWriter(tool))
