"""Which items the comparison leaves out."""

from __future__ import annotations

from driftgate.model.finding import FAIL
from driftgate.model.items import Agent, Hook, Item, Server
from driftgate.project import Project
from driftgate.rules.parity.loading import preloads, scripts

_FAIL_RULES = ("mcp-unsupported-transport",)  # the others that a reader reports leave the item unloaded


def is_failing(project: Project, item: Item) -> bool:
    """Whether the tool does not load the item, or a loading rule has a FAIL for it."""
    if not item.is_loaded or any(rule in _FAIL_RULES or finding.level == FAIL for rule, finding in item.defects):
        return True
    if isinstance(item, Agent):
        return any(finding.level is None for finding in preloads.missing_skills(project, item))
    if isinstance(item, Hook) and any(scripts.not_executable(project, item)):
        return True
    return isinstance(item, (Hook, Server)) and any(scripts.missing(project, item))
