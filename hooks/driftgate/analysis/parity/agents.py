"""Subagents, matched by name across Markdown and TOML."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import partial

from driftgate.analysis.parity import prompts
from driftgate.analysis.parity.meaning import slug
from driftgate.analysis.parity.needs import unmet_need
from driftgate.analysis.parity.row import (
    IN_A_PLUGIN,
    Cell,
    Difference,
    Row,
    build,
    grouped,
    pairwise,
    place_of,
    vacancy,
)
from driftgate.model.items import Agent
from driftgate.model.root import Root
from driftgate.model.tool import Tool
from driftgate.project import Project
from driftgate.tools import loaded


def rows(project: Project, root: Root) -> Iterator[Row]:
    agents = (agent for tool in loaded.in_play(project, root, "agent") for agent in loaded.agents(project, tool))
    compare = pairwise(partial(_difference, project))
    for group in grouped(agents, lambda agent: slug(agent.name)):
        yield build(project, "agent", group.items[0].name, group, partial(_absence, project), compare)


def _absence(project: Project, tool: Tool, agents: Sequence[Agent]) -> Cell:
    name = slug(agents[0].name)
    if loaded.is_in_a_plugin(project, tool, f"agents/{name}.md"):
        return IN_A_PLUGIN
    home = tool.home("agent")
    return vacancy(project, f"{home}/{name}", unmet_need(agents[0], tool) if home else "subagents")


def _difference(project: Project, one: Agent, other: Agent) -> Difference | None:
    text = prompts.description_difference(one, other) or prompts.body_difference(project, one, other, "instructions")
    if text and not prompts.is_pointer_between(project, one, other):
        return text
    powers = (("write files", one.may_write, other.may_write), ("run commands", one.may_run, other.may_run))
    for power, ours, theirs in powers:
        if None not in (ours, theirs) and ours != theirs:
            freer = (one if ours else other).tool.title
            return Difference(f"its tools: it may {power} only in {freer}", place_of(one), place_of(other))
    return None
