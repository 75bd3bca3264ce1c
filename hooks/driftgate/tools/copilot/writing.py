"""How Copilot's files are written: in the forms that all of its surfaces read."""

from __future__ import annotations

from typing import Any

from driftgate.base.errors import Unwritable
from driftgate.base.pattern import lazy_regex
from driftgate.base.wording import quote
from driftgate.formats import frontmatter
from driftgate.formats.page_editor import MarkdownForm
from driftgate.model.items import Agent, Command, Hook
from driftgate.model.tool import Tool
from driftgate.project import Project
from driftgate.tools import claude
from driftgate.tools.copilot import EDITOR_MCP_FILE
from driftgate.tools.copilot.agents import GROUPS
from driftgate.tools.copilot.hooks import SHELL_KEYS
from driftgate.tools.copilot.skills import DIALECT
from driftgate.tools.writing import Noted
from driftgate.tools.writing.agents import AgentWriter
from driftgate.tools.writing.commands import CommandWriter, Piece
from driftgate.tools.writing.hooks import HookWriter
from driftgate.tools.writing.servers import EDITOR_SPELLING, ServerWriter, Spelling

_EDITOR_VARIABLE = lazy_regex(r"\$\{(?:input:|selec|file|workspaceFolder)[^{}\n]{0,80}\}")


class Agents(AgentWriter):
    form = MarkdownForm(DIALECT, ".agent.md")

    def actions_field(self, actions: list[str] | None, source: Agent, copy: Agent | None) -> dict[str, Any]:
        groups = {action: name for name, members in GROUPS.items() for action in members}
        return {"tools": actions and list(dict.fromkeys(groups.get(action, action) for action in actions))}

    def server_action(self, server: str, action: str) -> str | None:
        return None if server == "*" else f"{server}/{action}"


class Commands(CommandWriter):
    form = MarkdownForm(frontmatter.LOOSE)

    def pieces(self, project: Project, command: Command) -> Noted[list[Piece]]:
        if own := _EDITOR_VARIABLE.search(command.body):
            yield f"{quote(own[0])} is left as written: only VS Code fills it in"
        return [Piece("text", command.body)]


class Hooks(HookWriter):
    is_flat = True
    new_file = (("version", 1),)
    own_keys = ("bash", "linux", "osx", "exec", "cwd", "comment")
    matcher_limit = "VS Code ignores matchers, so there it runs for every tool"

    def command_key(self, copy: Hook) -> str:
        keys = [key for key in (*SHELL_KEYS, "exec") if key in copy.fields]
        if len(keys) != 1 or keys == ["exec"]:
            raise Unwritable("its copy there is not one shell command for all systems; change it by hand")
        return keys[0]

    def check(self, hook: Hook) -> None:
        if hook.fields.keys().isdisjoint(("bash", "linux", "command", "exec")):
            raise Unwritable("it has no command for Linux")
        if hook.fields.get("cwd", ".") not in (".", "./"):
            raise Unwritable("no other tool can start a hook in its `cwd`; put a `cd` in the command")

    def home(self, project: Project) -> str:
        return self.tool.root.place(self.tool.hooks.registers_guards_in)

    def event(self, concept: str) -> str:
        """Under Claude Code's name for an event, a script gets its input in Claude Code's form."""
        return concept

    def root(self, *, is_quoted: bool, is_joined: bool) -> str:
        """Only the CLI is known to set a variable."""
        return self.git_root(is_quoted=is_quoted)

    def server_matcher(self, parts: list[str]) -> str:
        return "-".join(parts)


class Servers(ServerWriter):
    filter_keys = ("tools", "")

    def home(self, project: Project, tool: Tool) -> str:
        """Beside a `.mcp.json` the CLI reads no other file."""
        shared = tool.root.place(claude.MCP_FILE)
        return shared if project.snapshot.is_file(shared) else super().home(project, tool)

    def spelling(self, path: str) -> Spelling | None:
        return EDITOR_SPELLING if path.endswith(EDITOR_MCP_FILE) else None
