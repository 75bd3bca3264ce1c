"""Writes a hook: a group with one handler, under an event."""

from __future__ import annotations

from typing import cast

from driftgate.model.tool import Tool
from driftgate.project import Project

GIT_ROOT = "$(git rev-parse --show-toplevel)"


class HookWriter:
    has_exact_lists = True
    """A matcher of plain names and `|` selects just those; any other may match a part of a name."""

    def __init__(self, tool: Tool) -> None:
        self.tool = tool

    def home(self, project: Project) -> str:
        return self.tool.homes["hook"]

    def root(self, *, is_quoted: bool, is_joined: bool) -> str:
        """The root in a shell line, perhaps inside quotes, and perhaps with a letter straight after it."""
        variables = self.tool.hooks.root_variables
        if variables:
            root = f"${{{variables[0]}}}" if is_joined else f"${variables[0]}"
        else:
            root = f"{GIT_ROOT}/{self.tool.root.path}".rstrip("/")
        return root if is_quoted else f'"{root}"'

    def value_matchers(self, values: list[str]) -> list[str]:
        """One for each group that it takes to select these."""
        return ["|".join(values)]

    def action_names(self, meaning: str) -> list[str]:
        return [self.tool.action_for(meaning) or meaning]

    def server_matcher(self, parts: list[str]) -> str:
        """For the name of a server and of its action, which may be patterns."""
        return self.tool.servers.action_separator.join(("mcp", *parts))


def hook_writer(tool: Tool) -> HookWriter:
    return cast(HookWriter, tool.codec("writing").Hooks(tool))
