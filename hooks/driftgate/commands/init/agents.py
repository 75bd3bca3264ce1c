"""The hook with which a coding agent hears what its edits broke."""

from __future__ import annotations

from collections.abc import Iterator

from driftgate.base.errors import Unwritable
from driftgate.commands.init import shell_line
from driftgate.commands.init.draft import Draft
from driftgate.formats.editor import Editor
from driftgate.model.items import OUR_HOOK, Hook, having_effect
from driftgate.model.tool import Tool
from driftgate.project import Project
from driftgate.tools import TOOLS, loaded
from driftgate.tools.writing.hooks import hook_writer

AGENTS = {tool.name: tool for tool in TOOLS if tool.hooks.can_be_sent_back}
_END_OF_TURN = "Stop"


def set_up(project: Project, draft: Draft, tool: Tool) -> list[str]:
    """Gives what the user should know."""
    path = hook_writer(tool).home(project)
    for file in loaded.config_files(project, tool, "hook"):
        if file.place == path and file.problems:
            raise Unwritable(f"{tool.title} drops {path}, so a hook there would not run: {file.problems[0].reason}")
    if _ours(project, tool) or OUR_HOOK in draft.read(path):
        return [f"The hook is set up already, for {tool.title}."]
    group = {"hooks": [{"type": "command", "command": shell_line.AGENT_LINE}]}
    with draft.editing(path, f"Added the hook for {tool.title} to {path}.") as editor:
        assert isinstance(editor, Editor)
        # An approval is recorded by position.
        editor.append(("hooks", tool.event_for(_END_OF_TURN) or ""), group, must_be_last=tool.trust is not None)
    return list(_notes(project.seeing(draft.plan.snapshot), tool, path))


def _ours(project: Project, tool: Tool) -> list[Hook]:
    shared = (hook for hook in loaded.hooks(project, tool) if hook.path not in tool.instructions.personal)
    return [hook for hook in shared if hook.concept == _END_OF_TURN and OUR_HOOK in hook.command]


def _notes(after: Project, tool: Tool, path: str) -> Iterator[str]:
    for problem in (problem for hook in _ours(after, tool) for problem in having_effect(hook, "switched off")):
        yield f"{tool.title} runs none of this project's hooks: {problem.reason}."
    if not after.snapshot.is_tracked(path) and after.repository.is_ignored(path):
        yield f"git ignores {path}, so only you will have this hook."
    if tool.trust:
        yield f"For each user of {tool.title}: {tool.trust.how_to_approve or tool.trust.how}"
