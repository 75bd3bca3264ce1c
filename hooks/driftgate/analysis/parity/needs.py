"""What a skill, subagent or command needs that another tool lacks."""

from __future__ import annotations

from functools import cache

from driftgate import tools as registry
from driftgate.analysis.parity.prompts import Prompt
from driftgate.base.pattern import lazy_regex

# Work that every tool can do in some way, whatever it calls it.
_EVERYDAY = frozenset(
    {
        *("Bash", "Edit", "Write", "Read", "Grep", "Glob", "LS", "WebFetch", "WebSearch", "PowerShell", "Agent"),
        *("Skill", "AskUserQuestion", "TodoWrite", "TaskCreate", "TaskGet", "TaskList", "TaskUpdate", "ToolSearch"),
        *("ReadMcpResourceTool", "ListMcpResourcesTool", "NotebookEdit", "read_many_files", "complete_task"),
    }
)
_OWN_WORDS = {"claude": ("subagent_type", "CLAUDE_PLUGIN_ROOT", "TeamCreate", "claude-in-chrome")}
_BLANKET_GRANT = 8
"""A longer list of tools allows all that there is, and shows no need."""
_COMPOUND = lazy_regex(r"[a-z][A-Z]|_")


def unmet_need(prompt: Prompt, target: str) -> str | None:
    """Completes "the target lacks ..."; None where the prompt is portable."""
    granted = str(prompt.fields.get("tools") or prompt.fields.get("allowed-tools") or "")
    text = prompt.body if granted.count(",") >= _BLANKET_GRANT else f"{prompt.body} {granted}"
    return next((f"`{word}`" for word in _exclusive_words(prompt.platform, target) if word in text), None)


@cache
def _exclusive_words(source: str, target: str) -> tuple[str, ...]:
    other = registry.facts(target)
    # A plain word such as Monitor or Workflow is too common in prose to show anything.
    tools = {name: meanings for name, meanings in registry.facts(source).tools.items() if _COMPOUND.search(name)}
    lacking = (
        name
        for name, meanings in tools.items()
        if _EVERYDAY.isdisjoint((name, *meanings)) and not any(map(other.tool_for, meanings))
    )
    return (*lacking, *_OWN_WORDS.get(source, ()))
