"""Skills that a subagent preloads."""

from __future__ import annotations

from collections.abc import Iterator

from driftgate.analysis.loading.preloads import missing_preloads
from driftgate.analysis.loading.selection import agents_have, having, is_touched, touched
from driftgate.model.finding import FAIL, Finding
from driftgate.model.root import Root
from driftgate.project import Project, per_project
from driftgate.rules.rule import rule
from driftgate.tools import loaded


@rule(FAIL)
def agent_skill_missing(project: Project) -> Iterator[Finding]:
    """A subagent's `skills:` names a skill that it will not get.

    The subagent starts without it and says nothing. It is a FAIL when the repository has the skill only where the tool
    cannot see it, when your change removes it, or when the same subagent also runs on a tool that lacks the skill. A
    skill that is known nowhere may be personal or a plugin's, and is a WARN.

    Example: `skills: [release]` in `.claude/agents/reviewer.md`, with the skill only in `.agents/skills`.

    Remedy: link or port the skill to where the tool looks, or take it out of `skills:`.
    """
    for tool in having(project, "agent"):
        if not _is_at_stake(project, tool.root):
            continue
        for agent in loaded.agents(project, tool):
            for problem in missing_preloads(project, agent):
                finding = problem.finding(agent.path, f"{tool.title} {problem.reason}", problem.part, agent.name)
                yield finding._replace(
                    line=agent.skills_line,
                    label="MISSING_PRELOADED_SKILL",
                    covers=tuple(f"{home}/{problem.part}" for home in tool.skills.homes),
                    always_in_scope=problem.effect == "part lost",
                )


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
