"""A hook's matcher in another tool's names and syntax."""

from __future__ import annotations

import re

from driftgate.analysis.parity.hooks import unmet_need
from driftgate.base.pattern import lazy_regex
from driftgate.base.wording import names, quote
from driftgate.model.items import Hook
from driftgate.model.tool import Tool
from driftgate.project import Project
from driftgate.tools import loaded
from driftgate.tools.writing import Noted
from driftgate.tools.writing.hooks import hook_writer

_NAME = lazy_regex(r"\w+")
_MORE_THAN_NAMES = lazy_regex(r"\(\?[!=<]|\[\^")


def translate(project: Project, hook: Hook, target: Tool) -> Noted[list[str | None]]:
    """Gives one matcher for each group that it takes there; None selects everything."""
    if hook.matches is None:
        return [None]
    event, writer = target.event_like(hook.concept), hook_writer(target)
    assert event
    selected = sorted(hook.matches)
    kept = [name for name in selected if not unmet_need(hook._replace(matches=frozenset({name})), target)]
    if lost := [name for name in selected if name not in kept]:
        yield f"it does not run for {names(lost)}, which {target.title} cannot match"
    if event.subject != "action":
        if event.values and set(kept) >= set(event.values):
            return [None]
        return [*writer.value_matchers(kept)]
    if _MORE_THAN_NAMES.search(hook.matcher or ""):
        yield f"the pattern {quote(hook.matcher or '')} is spelled out as the built-in tools that it selects"
    if target.action_for("Edit") == target.action_for("Write") and ("Edit" in kept) != ("Write" in kept):
        yield f"{target.title} edits and writes with one tool, so it runs for both"
    servers = [_mcp_name(project, hook, name, target) for name in kept if name.startswith("mcp_")]
    tools = list(
        dict.fromkeys(own for name in kept if not name.startswith("mcp_") for own in writer.action_names(name))
    )
    if writer.has_exact_lists and not all(_NAME.fullmatch(name.replace("-", "_")) for name in servers):
        tools = [f"^{name}$" for name in tools]  # one pattern makes the whole list match parts of names
    return ["|".join((*tools, *servers))]


def _mcp_name(project: Project, hook: Hook, name: str, target: Tool) -> str:
    """`name` has `_` for every `-`, and most tools need the hyphens back."""
    if not target.servers.keeps_hyphens:
        return name
    servers = (*loaded.servers(project, hook.tool), *loaded.borrowed(project, hook.tool, "mcp"))
    spellings = " ".join((*(server.name for server in servers), hook.matcher or ""))
    parts = []
    for part in name.split("__")[1:]:
        written = re.search(re.escape(part).replace("_", "[-_]"), spellings)
        parts.append(written[0] if written else part)
    return hook_writer(target).server_matcher(parts)
