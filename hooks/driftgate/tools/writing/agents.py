"""Writes a subagent."""

from __future__ import annotations

from typing import Any, cast

from driftgate.base.pattern import lazy_regex
from driftgate.formats.page_editor import Form, MarkdownForm
from driftgate.model.items import Agent
from driftgate.model.tool import Tool
from driftgate.project import Project


class AgentWriter:
    form: Form = MarkdownForm()
    names = lazy_regex(r".+")
    takes_no_actions = True
    """An empty list gives the subagent none, and not all."""
    denying_key = ""
    new_fields: tuple[tuple[str, Any], ...] = ()
    """What makes a new file a subagent."""
    own_keys: tuple[str, ...] = ()
    """Those that the model's terms stand for, besides the usual ones."""

    def check(self, agent: Agent) -> None:
        """Refuse a source that the tool would fail on."""

    def check_copy(self, project: Project, copy: Agent) -> None:
        """Refuse a copy of its own that cannot be changed."""

    def actions_field(self, actions: list[str] | None, source: Agent, copy: Agent | None) -> dict[str, Any]:
        return {"tools": actions}

    def server_action(self, server: str, action: str) -> str | None:
        """Its name for an MCP server's action, where either may be `*`; None if it has none."""
        return None


def agent_writer(tool: Tool) -> AgentWriter:
    return cast(AgentWriter, tool.codec("writing").Agents())
