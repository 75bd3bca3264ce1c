"""The skills, subagents and commands in scope, each with the views of all the tools that read its file."""

from __future__ import annotations

from driftgate.analysis.loading.roots import workspaces
from driftgate.analysis.loading.selection import is_touched, judged, touched_commands, touched_skills
from driftgate.base.errors import NotApplicable
from driftgate.base.pattern import lazy_regex
from driftgate.formats import shapes
from driftgate.model.finding import Span
from driftgate.model.items import Agent, Prompt, Skill
from driftgate.model.tool import Kind, Tool
from driftgate.project import Project, per_project
from driftgate.tools import loaded

_GRANT = lazy_regex(r"\bBash\b(?:\(([^()]*)\))?")


@per_project
def skill_readers(project: Project) -> list[Tool]:
    """The judged tools, and those that `.agents/skills` implies."""
    tools = [tool for root in workspaces(project) for tool in loaded.in_play(project, root, "skill")]
    return list(dict.fromkeys((*tools, *(tool for tool in judged(project) if tool.skills.homes))))


@per_project
def touched_prompts(project: Project) -> list[list[Prompt]]:
    """Raises NotApplicable where there can be none."""
    tools = dict.fromkeys((*skill_readers(project), *judged(project)))
    if not any(project.snapshot.exists(path) for tool in tools for path in tool.sources("skill", "command", "agent")):
        raise NotApplicable
    prompts: list[Prompt] = []
    for tool in skill_readers(project):
        prompts += (loaded.skill_at(project, tool, folder) for folder in touched_skills(project, tool))
    for tool in judged(project):
        prompts += touched_commands(project, tool)
        prompts += loaded.agents(project, tool) if is_touched(project, *tool.sources("agent")) else ()
    views: dict[str, list[Prompt]] = {}
    for prompt in prompts:
        views.setdefault(prompt.path, []).append(prompt)
    return list(views.values())


def grants(prompt: Prompt) -> str:
    allowed = prompt.fields.get("allowed-tools")
    return " ".join(shapes.texts(allowed)) or shapes.text(allowed)


def shell_grants(prompt: Prompt) -> list[str]:
    """What stands in each rule's parentheses. It is empty for bare `Bash`, and for a rule with further parentheses."""
    return [grant.replace('"', "") for grant in _GRANT.findall(grants(prompt))]


def linked_names(project: Project, prompt: Prompt) -> tuple[Span, ...]:
    """Where its tool finds it, if that is through a link. A finding's own path is the link's target."""
    if isinstance(prompt, Skill):
        names = [
            name for name in (f"{prompt.folder}/SKILL.md", prompt.folder) if project.snapshot.real(name) == prompt.path
        ]
    else:
        names = _names_by_file(project, prompt.tool, "agent" if isinstance(prompt, Agent) else "command").get(
            prompt.path, []
        )
    return () if prompt.path in names else tuple(map(Span, names))


@per_project
def _names_by_file(project: Project, tool: Tool, kind: Kind) -> dict[str, list[str]]:
    found: dict[str, list[str]] = {}
    for name in (name for home in tool.sources(kind) for name in project.snapshot.walk(home)):
        found.setdefault(project.snapshot.real(name), []).append(name)
    return found
