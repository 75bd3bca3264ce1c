"""How OpenCode's files are written."""

from __future__ import annotations

from typing import Any

from driftgate.base.errors import Unwritable
from driftgate.base.pattern import lazy_regex
from driftgate.formats.page_editor import MarkdownForm
from driftgate.model.items import Agent, Command, Server
from driftgate.model.tool import Tool
from driftgate.project import Project
from driftgate.tools import loaded
from driftgate.tools.claude import writing as claude
from driftgate.tools.opencode import TOOL
from driftgate.tools.opencode.agents import permissions
from driftgate.tools.opencode.skills import DIALECT
from driftgate.tools.writing import Noted, no_notes
from driftgate.tools.writing.agents import AgentWriter
from driftgate.tools.writing.servers import ServerWriter, Spelling

_EVERY_SERVER = "*_*"


class Agents(AgentWriter):
    form = MarkdownForm(DIALECT)
    new_fields = (("mode", "subagent"),)
    own_keys = ("mode", "permission", "prompt", "system")

    def check_copy(self, project: Project, copy: Agent) -> None:
        _refuse_declared(copy)

    def actions_field(self, actions: list[str] | None, source: Agent, copy: Agent | None) -> dict[str, Any]:
        """It only denies its own actions: to allow one would override what the project's settings ask or deny."""
        wanted = [*TOOL.actions, _EVERY_SERVER] if actions is None else actions
        old = permissions(copy.fields) if copy else {}
        rules = {key: rule for key, rule in old.items() if key != "*" and rule != "deny"}
        rules |= {name: "deny" for name in (*TOOL.actions, _EVERY_SERVER) if name not in wanted}
        for name in (name for name in wanted if name not in (*TOOL.actions, _EVERY_SERVER)):
            rules[name] = rules.pop(name, "allow")  # after the rule that it is an exception to
        return {"permission": rules or None, "tools": None}

    def server_action(self, server: str, action: str) -> str | None:
        return f"{server}_{action}"


class Commands(claude.Commands):
    """It has Claude Code's syntax."""

    form = MarkdownForm(DIALECT)
    runs = lazy_regex(r"!`[^`]+`")
    when_run = "runs an inlined command without asking"

    def check_copy(self, copy: Command) -> None:
        _refuse_declared(copy)


def _refuse_declared(copy: Agent | Command) -> None:
    if not copy.path.endswith(".md"):
        raise Unwritable(f"it is an entry in {copy.path}; change it by hand, or give it a file of its own")


class Servers(ServerWriter):
    table = "mcp"
    local_keys = ("command", "args", "env", "environment")
    environment_key = "environment"

    def spelling(self, path: str) -> Spelling | None:
        return Spelling("{{env:{}}}")

    def check(self, server: Server) -> None:
        if any("{file:" in value for value in server.values):
            raise Unwritable("OpenCode would put a file's text in place of `{file:...}`")

    def home(self, project: Project, tool: Tool) -> str:
        """Its files merge, so the one that has servers takes another."""
        files = sorted(loaded.config_files(project, tool, "mcp"), key=lambda file: "mcp" not in file.settings)
        return files[0].place if files else super().home(project, tool)

    def entry(self, server: Server, copy: Server | None = None) -> Noted[dict[str, Any]]:
        if server.transport == "stdio":
            command = [server.command, *server.arguments]
            return no_notes({"type": "local", "command": command, "environment": dict(server.environment)})
        return no_notes({"type": "remote", "url": server.url, "headers": dict(server.headers)})
