"""Skills that a subagent preloads."""

from __future__ import annotations

from collections.abc import Iterator

from driftgate import tools as registry
from driftgate.analysis.loading.selection import agents_have, holders, is_touched, touched
from driftgate.base.paths import parent
from driftgate.base.wording import quote, shell_word
from driftgate.model.finding import FAIL, WARN, Finding, Level, Place
from driftgate.model.items import Agent, Command, Skill
from driftgate.project import Project, per_project
from driftgate.rules.rule import rule

_EVERY_TOOL = (*registry.NAMES, *registry.OTHERS)


@rule(FAIL)
def agent_skill_missing(project: Project) -> Iterator[Finding]:
    """A subagent's `skills:` names a skill that it will not get.

    The subagent starts without it and says nothing. It is a FAIL when the repository has the skill only where the tool
    cannot see it, when the pending change removes it, or when the same subagent also runs on a platform that lacks the
    skill. A skill that is known nowhere may be personal or a plugin's, and is a WARN.

    Example: `skills: [release]` in `.claude/agents/reviewer.md`, with the skill only in `.agents/skills`.

    Remedy: link or port the skill to where the tool looks, or take it out of `skills:`.
    """
    tools = holders(project, "agent")
    roots = [root for name in _EVERY_TOOL for root in registry.facts(name).skills.roots]
    if touched(project, "agent") or (is_touched(project, *roots) and agents_have(project, "skills")):
        for platform in tools:
            for agent in registry.agents(project, platform):
                yield from missing_skills(project, agent)


def missing_skills(project: Project, agent: Agent) -> Iterator[Finding]:
    """For a subagent that names skills, or for its twin on another platform."""
    if not agent.is_loaded:
        return
    if agent.platform == "claude":
        for name in dict.fromkeys(agent.skills):
            yield from _unpreloaded(project, agent, name)
    elif twin := _preloading_agents(project).get(agent.name):
        for name in dict.fromkeys(twin.skills):
            skill = _find(project, "claude", name)
            if skill and _lacks(project, agent.platform, name) and _lacks(project, agent.platform, skill.name):
                title = registry.facts(agent.platform).title
                message = f"{title} does not see the skill {quote(name)}, which this agent preloads in Claude Code"
                yield _finding(agent, name, message, _port(skill.name, agent.platform), twin.path, skill.path)


@per_project
def _preloading_agents(project: Project) -> dict[str, Agent]:
    agents = registry.agents(project, "claude") if registry.is_configured(project, "claude") else ()
    return {agent.name: agent for agent in agents if agent.is_loaded and agent.skills}


def _unpreloaded(project: Project, agent: Agent, name: str) -> Iterator[Finding]:
    start = f"Claude Code cannot preload the skill {quote(name)}"
    own = _find(project, "claude", name)
    if own and own.fields.get("disable-model-invocation") is True:
        remedy = "Remove that key from the skill, or the skill from `skills:`."
        yield _finding(agent, name, f"{start}: it has `disable-model-invocation`", remedy, own.path, level=WARN)
    elif not _lacks(project, "claude", name):
        return
    elif other := next(filter(None, (_find(project, tool, name) for tool in _EVERY_TOOL)), None):
        where = parent(other.folder) if isinstance(other, Skill) else other.path
        yield _finding(agent, name, f"{start}: it is only in {where}", _port(other.name, "claude"), other.path)
    elif project.change and (old := next(filter(None, (_find(p, "claude", name) for p in project.parents)), None)):
        remedy = "Keep the skill, or take it out of `skills:`."
        yield _finding(agent, name, f"{start}: this change removes it", remedy, old.path)._replace(always_in_scope=True)
    else:
        remedy = "Add it under .claude/skills, or take it out of `skills:`."
        yield _finding(agent, name, f"{start} unless it is personal or a plugin's", remedy, level=WARN)


def _find(project: Project, platform: str, name: str) -> Skill | Command | None:
    """By its folder, which needs one file read, else by its `name`. A dropped skill has its own finding."""
    for root in registry.facts(platform).skills.roots:
        if f"{root}/{name}" in _folders(project, platform):
            skill: Skill = registry.skill_at(project, platform, f"{root}/{name}")
            return skill
    return _by_name(project, platform).get(name)


@per_project
def _folders(project: Project, platform: str) -> frozenset[str]:
    return frozenset(registry.skill_folders(project, platform))


@per_project
def _by_name(project: Project, platform: str) -> dict[str, Skill | Command]:
    commands = registry.commands(project, platform) if platform == "claude" else ()
    return {item.name: item for items in (commands, registry.skills(project, platform)) for item in items}


def _lacks(project: Project, platform: str, name: str) -> bool:
    """Provably: not where its place is ignored by git or leads out of sight, or a plugin in the project has it."""
    places = (f"{root}/{name}/SKILL.md" for root in registry.facts(platform).skills.roots)
    return (
        _find(project, platform, name) is None
        and all(map(project.snapshot.is_missing, places))
        and not registry.is_in_a_plugin(project, platform, f"skills/{name.rpartition(':')[2]}/SKILL.md")
    )


def _port(name: str, platform: str) -> str:
    return f"Run `driftgate port skill {shell_word(name)} --to {platform} --write`."


def _finding(agent: Agent, skill: str, message: str, remedy: str, *related: str, level: Level | None = None) -> Finding:
    return Finding(
        agent.path,
        message,
        remedy,
        agent.skills_line,
        related=tuple(map(Place, related)),
        covers=tuple(f"{root}/{skill}" for root in registry.facts(agent.platform).skills.roots),
        level=level,
        label="MISSING_PRELOADED_SKILL",
        name=agent.name,
        subject=skill,
    )
