"""Writes a hook: a group with one handler, under an event."""

from __future__ import annotations

from typing import cast

from driftgate.model.items import Hook
from driftgate.model.tool import Tool
from driftgate.project import Project

GIT_ROOT = "$(git rev-parse --show-toplevel)"


class HookWriter:
    has_exact_lists = True
    """A matcher of plain names and `|` selects just those; any other may match a part of a name."""
    is_flat = False
    """A handler stands straight under its event, with its matcher."""
    new_file: tuple[tuple[str, object], ...] = ()
    """What its file needs beside the hooks."""
    own_keys: tuple[str, ...] = ()
    """A handler's keys that the model's terms stand for, besides the usual ones."""
    matcher_limit = ""

    def __init__(self, tool: Tool) -> None:
        self.tool = tool

    def check(self, hook: Hook) -> None:
        """Refuse one of its own hooks that no other tool could run."""

    def event(self, concept: str) -> str:
        return self.tool.event_for(concept) or ""

    def command_key(self, copy: Hook) -> str:
        return "command"

    def home(self, project: Project) -> str:
        return self.tool.homes["hook"]

    def root(self, *, is_quoted: bool, is_joined: bool) -> str:
        """The root in a shell line, perhaps inside quotes, and perhaps with a letter straight after it."""
        variables = self.tool.hooks.root_variables
        if not variables:
            return self.git_root(is_quoted=is_quoted)
        root = f"${{{variables[0]}}}" if is_joined else f"${variables[0]}"
        return root if is_quoted else f'"{root}"'

    def git_root(self, *, is_quoted: bool) -> str:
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
