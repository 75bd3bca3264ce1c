"""A hook's matcher in another tool's names and syntax."""

from __future__ import annotations

import re
from collections.abc import Generator

from driftgate import tools as registry
from driftgate.analysis.parity.hooks import unmet_need
from driftgate.base.pattern import lazy_regex
from driftgate.base.wording import names, quote
from driftgate.model.items import Hook
from driftgate.project import Project

_NAME = lazy_regex(r"\w+")
_MORE_THAN_NAMES = lazy_regex(r"\(\?[!=<]|\[\^")


def translate(project: Project, hook: Hook, target: str) -> Generator[str, None, list[str | None]]:
    """Gives one matcher for each group that it takes there; None selects everything."""
    if hook.matches is None:
        return [None]
    facts = registry.facts(target)
    event = facts.events[facts.event_for(hook.concept or "") or ""]
    selected = sorted(hook.matches)
    kept = [name for name in selected if not unmet_need(hook._replace(matches=frozenset({name})), target)]
    if lost := [name for name in selected if name not in kept]:
        yield f"it does not run for {names(lost)}, which {facts.title} cannot match"
    if event.subject != "tool":
        if event.values and set(kept) >= set(event.values):
            return [None]
        return [*kept] if target == "gemini" else ["|".join(kept)]  # Gemini CLI compares one exact word
    if _MORE_THAN_NAMES.search(hook.matcher or ""):
        yield f"the pattern {quote(hook.matcher or '')} is spelled out as the built-in tools that it selects"
    if target == "codex" and ("Edit" in kept) != ("Write" in kept):
        yield "Codex edits and writes with one tool, so it runs for both"
    servers = [_mcp_name(project, hook, name, target) for name in kept if name.startswith("mcp_")]
    tools = list(dict.fromkeys(own for name in kept if not name.startswith("mcp_") for own in _own_names(name, target)))
    if target != "gemini" and not all(_NAME.fullmatch(name.replace("-", "_")) for name in servers):
        tools = [f"^{name}$" for name in tools]  # one pattern makes the whole list match parts of names
    return ["|".join((*tools, *servers))]


def _own_names(name: str, target: str) -> list[str]:
    if (name, target) == ("Agent", "codex"):
        return ["spawn_agent", "collaborationspawn_agent"]  # the name depends on the model
    return [registry.facts(target).tool_for(name) or name]


def _mcp_name(project: Project, hook: Hook, name: str, target: str) -> str:
    """`name` has `_` for every `-`, as Codex writes it; the others need the hyphens back."""
    if target == "codex":
        return name
    spellings = " ".join((*(server.name for server in registry.servers(project, hook.platform)), hook.matcher or ""))
    parts = []
    for part in name.split("__")[1:]:
        written = re.search(re.escape(part).replace("_", "[-_]"), spellings)
        parts.append(written[0] if written else part)
    result = ("_" if target == "gemini" else "__").join(("mcp", *parts))
    if target == "gemini" and not result[len("mcp_") :][:1].isalnum():
        return f"^{result}"  # or it would match `read_mcp_resource`
    # Gemini CLI's matcher may be the start of a name, where a plain word is a whole name to Claude Code.
    return f"{result}.*" if target == "claude" and result.endswith("_") else result
