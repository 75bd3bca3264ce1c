"""Subagents, matched by name across Markdown and TOML."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from functools import partial

from driftgate.analysis.parity import prompts
from driftgate.analysis.parity.meaning import slug
from driftgate.analysis.parity.needs import unmet_need
from driftgate.analysis.parity.row import (
    COVERED,
    IN_A_PLUGIN,
    Cell,
    Difference,
    Row,
    build,
    grouped,
    joined,
    offered,
    pairwise,
    place_of,
    vacancy,
)
from driftgate.base.paths import file_name
from driftgate.model.items import Agent
from driftgate.model.root import Root
from driftgate.model.tool import Tool
from driftgate.project import Project, per_project
from driftgate.tools import loaded


def rows(project: Project, root: Root) -> Iterator[Row]:
    agents = [agent for agent in offered(project, root, "agent") if agent.is_compared]
    compare, declared = (
        pairwise(partial(_differences, project)),
        {slug(one.name) for one in agents if not one.other_name},
    )

    def key(agent: Agent) -> str:
        """Where `name` is only a title, the file's name is what matches the other tools'."""
        return slug(agent.other_name if slug(agent.name) not in declared and agent.other_name else agent.name)

    for group in joined(grouped(agents, key), lambda agent: slug(agent.name)):
        yield build(project, "agent", group.items[0].name, group, partial(_absence, project), compare)


def _absence(project: Project, tool: Tool, agents: Sequence[Agent]) -> Cell:
    name = slug(agents[0].name)
    if loaded.is_in_a_plugin(project, tool, f"agents/{name}.md"):
        return IN_A_PLUGIN
    if any(
        name in (slug(one.name), slug(one.other_name)) for one in loaded.agents(project, tool) if not one.is_compared
    ):
        return Cell(COVERED, "a mode")
    if name in _skill_names(project, tool):
        return Cell(COVERED, "a skill")
    home = tool.home("agent")
    return vacancy(project, f"{home}/{name}", unmet_need(agents[0], tool) if home else "subagents")


@per_project
def _skill_names(project: Project, tool: Tool) -> frozenset[str]:
    return frozenset(slug(file_name(folder)) for folder in loaded.skill_folders(project, tool))


def _differences(project: Project, one: Agent, other: Agent) -> Iterator[Difference]:
    texts = prompts.description_difference(one, other), prompts.body_difference(project, one, other, "instructions")
    yield from prompts.unless_pointer(project, one, other, filter(None, texts))
    for power, freer in differing_powers(one, other):
        yield Difference(f"whether it may {power} (only in {freer.tool.title})", place_of(one), place_of(other))


def differing_powers(one: Agent, other: Agent) -> Iterator[tuple[str, Agent]]:
    """Each with the copy that has it."""
    if {one.may_run, other.may_run} == {True, None} and not (one if one.may_run else other).may_write:
        return  # a tool with one switch for both cannot take away the files and leave the commands
    powers = (("write files", one.may_write, other.may_write), ("run commands", one.may_run, other.may_run))
    for power, ours, theirs in powers:
        if None not in (ours, theirs) and ours != theirs:
            yield power, one if ours else other
