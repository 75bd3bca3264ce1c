"""What a skill, subagent or command needs that another tool lacks."""

from __future__ import annotations

from functools import cache

from driftgate.base.pattern import lazy_regex
from driftgate.model.items import Prompt
from driftgate.model.tool import Tool

# Work that every tool can do in some way, whatever it calls it.
_EVERYDAY = frozenset(
    {
        *("Bash", "Edit", "Write", "Read", "Grep", "Glob", "LS", "WebFetch", "WebSearch", "PowerShell", "Agent"),
        *("Skill", "AskUserQuestion", "TodoWrite", "TaskCreate", "TaskGet", "TaskList", "TaskUpdate", "ToolSearch"),
        *("ReadMcpResourceTool", "ListMcpResourcesTool", "NotebookEdit", "read_many_files", "complete_task"),
    }
)
_BLANKET_GRANT = 8
"""A longer list of tools allows all that there is, and shows no need."""
_COMPOUND = lazy_regex(r"[a-z][A-Z]|_")


def unmet_need(prompt: Prompt, target: Tool) -> str | None:
    """Completes "the target lacks ..."; None where the prompt is portable."""
    granted = str(prompt.fields.get("tools") or prompt.fields.get("allowed-tools") or "")
    text = prompt.body if granted.count(",") >= _BLANKET_GRANT else f"{prompt.body} {granted}"
    return next((f"`{word}`" for word in _exclusive_words(prompt.tool, target) if word in text), None)


@cache
def _exclusive_words(source: Tool, target: Tool) -> tuple[str, ...]:
    # A plain word such as Monitor or Workflow is too common in prose to show anything.
    tools = {name: meanings for name, meanings in source.actions.items() if _COMPOUND.search(name)}
    lacking = (
        name
        for name, meanings in tools.items()
        if _EVERYDAY.isdisjoint((name, *meanings)) and not any(map(target.action_for, meanings))
    )
    return (*lacking, *source.own_words)
