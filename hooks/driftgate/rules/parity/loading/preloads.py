"""Skills that a subagent preloads."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial

from driftgate.analysis.loading.preloads import missing_preloads
from driftgate.analysis.loading.selection import agents_have, having, is_touched, touched
from driftgate.analysis.standing import has_stood
from driftgate.model.finding import FAIL, Cause, Finding
from driftgate.model.items import Agent
from driftgate.model.problem import Problem
from driftgate.model.root import Root
from driftgate.model.tool import Tool
from driftgate.project import Project, per_project
from driftgate.rules.rule import rule
from driftgate.tools import loaded


@rule(FAIL)
def agent_skill_missing(project: Project) -> Iterator[Finding]:
    """A subagent's `skills:` names a skill that it will not get.

    The subagent starts without it and says nothing. It is a FAIL when the repository has the skill only where the tool
    cannot see it, when your change removes it, or when the same subagent also runs on a tool that lacks the skill. A
    skill that is known nowhere may be personal or a plugin's, and is a WARN. Once settled it is an INFO, if git never
    had it and the project has no skill of a like name. So is, at once, one that has another plugin's name before it.

    Example: `skills: [release]` in `.claude/agents/reviewer.md`, with the skill only in `.agents/skills`.

    Remedy: link or port the skill to where the tool looks, or take it out of `skills:`.
    """
    for tool in having(project, "agent"):
        for agent in loaded.agents(project, tool) if _is_at_stake(project, tool.root) else ():
            yield from (_finding(project, agent, problem) for problem in missing_preloads(project, agent))


def _finding(project: Project, agent: Agent, problem: Problem) -> Finding:
    tool = agent.tool
    finding = problem.finding(agent.path, f"{tool.title} {problem.reason}", problem.part, agent.name)
    finding = finding._replace(
        line=agent.skills_line,
        label="MISSING_PRELOADED_SKILL",
        covers=tuple(f"{home}/{problem.part}" for home in tool.skills.homes),
        always_in_scope=problem.effect == "part lost",
        cause=_unknown(tool) if problem.may_be_meant else None,
    )
    return finding._replace(is_settled=partial(_is_from_elsewhere, project, finding, problem))


def _is_from_elsewhere(project: Project, finding: Finding, problem: Problem) -> bool:
    from driftgate.analysis.references.gone_names import once_defined

    if not (problem.may_be_meant and has_stood(project, finding.places[0])):
        return False
    return not once_defined(project, "skill", problem.part, is_worth_a_walk=True)


def _unknown(tool: Tool) -> Cause:
    summary = (
        "subagents preload skills that the project does not have, and start without them unless those are personal"
    )
    remedy = f"Add the skills under {tool.home('skill')}, or take them out of `skills:`."
    return Cause(f"unknown-preloads:{tool.home('agent')}", summary, remedy)


@per_project
def _touched_roots(project: Project) -> set[Root]:
    return {tool.root for tool in touched(project, "agent")}


@per_project
def _is_at_stake(project: Project, root: Root) -> bool:
    if root in _touched_roots(project):
        return True
    tools = loaded.tools_at(root)
    return is_touched(project, *(home for tool in tools for home in tool.skills.homes)) and any(
        agents_have(project, tool, "skills") for tool in tools if tool.agents.preloads_skills
    )
