"""How Cursor's files are written."""

from __future__ import annotations

from typing import Any

from driftgate.formats import frontmatter
from driftgate.formats.page_editor import MarkdownForm
from driftgate.model.items import Agent, Server
from driftgate.tools.writing import Noted
from driftgate.tools.writing.agents import AgentWriter
from driftgate.tools.writing.commands import CommandWriter
from driftgate.tools.writing.hooks import HookWriter
from driftgate.tools.writing.servers import EDITOR_SPELLING, ServerWriter, Spelling


class Agents(AgentWriter):
    form = MarkdownForm(frontmatter.LOOSE)
    own_keys = ("readonly",)

    def actions_field(self, actions: list[str] | None, source: Agent, copy: Agent | None) -> dict[str, Any]:
        return {"readonly": True if source.may_write is False and not source.may_run else None}


class Commands(CommandWriter):
    form = MarkdownForm(frontmatter.LOOSE)
    file_form = "@{}"
    has_namespaces = False


class Hooks(HookWriter):
    has_exact_lists = False
    is_flat = True
    new_file = (("version", 1),)


class Servers(ServerWriter):
    folder_key = timeout_key = ""

    def spelling(self, path: str) -> Spelling | None:
        return EDITOR_SPELLING

    def entry(self, server: Server, copy: Server | None = None) -> Noted[dict[str, Any]]:
        """It finds out the transport by itself."""
        fields = yield from super().entry(server)
        return {key: value for key, value in fields.items() if key != "type"}
