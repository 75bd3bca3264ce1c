"""Which tools and items the loading rules look at. Nothing out of the run's scope is parsed."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from driftgate.analysis.loading.roots import has_only_a_plugins_files, shipping, workspaces
from driftgate.base.errors import NotApplicable
from driftgate.base.paths import ancestors, parent
from driftgate.model.items import Agent, Command, Hook, Skill
from driftgate.model.problem import Problem
from driftgate.model.tool import Kind, Tool
from driftgate.project import Project, per_project
from driftgate.project.documents import glance
from driftgate.tools import loaded


@per_project
def judged(project: Project) -> tuple[Tool, ...]:
    """The tools whose own files are checked: those that the settings name, or else all that have any."""
    named = project.config.platforms
    tools = (tool for root in workspaces(project) for tool in loaded.tools_at(root))
    wanted = (one for one in tools if named is None or one.name in named or not one.is_compared or one.is_always_judged)
    present = (tool for tool in wanted if loaded.has_files(project, tool))
    return (*(tool for tool in present if not has_only_a_plugins_files(project, tool)), *shipping(project))


@per_project
def having(project: Project, kind: Kind) -> list[Tool]:
    """The judged tools that have a place for this kind in their root. Raises NotApplicable for none."""
    found = [tool for tool in judged(project) if any(map(project.snapshot.exists, tool.sources(kind)))]
    if not found:
        raise NotApplicable
    return found


def touched(project: Project, kind: Kind, *, or_scripts: bool = False) -> list[Tool]:
    """Those whose places for this kind are in scope; with `or_scripts`, all if a script may be."""
    is_wide = or_scripts and _may_have_scripts(project)
    return [tool for tool in having(project, kind) if is_wide or is_touched(project, *tool.sources(kind))]


def _may_have_scripts(project: Project) -> bool:
    return project.scope.paths.may_have(lambda path: not path.endswith(".md"))


@per_project
def is_touched(project: Project, *places: str) -> bool:
    """Whether one of these files or folders is in scope, or something that a link in one leads to."""
    return project.scope.touches(*places) or any(touched_links(project, place) for place in places)


@per_project
def touched_links(project: Project, folder: str) -> list[str]:
    snapshot = project.snapshot
    return list(filter(project.scope.touches, snapshot.links_below(snapshot.real(folder))))


def touched_commands(project: Project, tool: Tool) -> tuple[Command, ...]:
    return loaded.commands(project, tool) if is_touched(project, *tool.sources("command")) else ()


def touched_skills(project: Project, tool: Tool) -> list[str]:
    """The tool's skill folders that are in scope."""
    if not is_touched(project, *tool.sources("skill")):
        return []
    is_in_scope, folders = skill_scope(project, tool), loaded.skill_folders(project, tool)
    return [
        folder
        for folder, home in folders.items()
        if (is_touched(project, home) if folder == home else is_in_scope(folder[len(home) :]))
    ]


@per_project
def skill_scope(project: Project, tool: Tool) -> Callable[[str], bool]:
    """Tells by its path from its home, such as `/release`, whether a skill, present or deleted, is in scope."""
    homes = tool.sources("skill")
    if project.scope.has(*homes, *map(parent, homes)):
        return lambda key: True
    reached: set[str] = set()
    linked_groups: list[str] = []
    for home in homes:
        real, links = project.snapshot.real(home), touched_links(project, home)
        linked_groups += [f"{link[len(real) :]}/" for link in links if not project.snapshot.is_file(f"{link}/SKILL.md")]
        for path in (*project.scope.paths.below(real), *links):
            reached.update(name[len(real) :] for name in (path, *ancestors(path)))
    groups = tuple(linked_groups)
    return lambda key: key in reached or key.startswith(groups)


def agents_have(project: Project, tool: Tool, key: str) -> bool:
    """Whether one of the tool's subagents may have this key, by a look at its text."""
    paths = (path for home in tool.sources("agent") for path in (home, *project.snapshot.walk(home)))
    return any(f"\n{key}:" in glance(project, path) for path in paths if path.endswith(".md"))


def touched_hooks(project: Project, *, or_scripts: bool = False) -> list[Hook]:
    """Those in frontmatter too. Raises NotApplicable where there can be none."""
    inline = [hook for tool in judged(project) if tool.hooks.in_frontmatter for hook in _in_frontmatter(project, tool)]
    try:
        tools = touched(project, "hook", or_scripts=or_scripts)
    except NotApplicable:
        if not inline:
            raise
        tools = []
    return [*inline, *(hook for tool in tools for hook in _hooks_of(project, tool))]


def as_shared(project: Project, tool: Tool, path: str, problem: Problem) -> Problem:
    """A doubt, where the file is a plugin's and serves another of its tools."""
    if tool.root.kind != "plugin":
        return problem
    from driftgate.analysis.loading.shipped import serves_another

    return problem.doubted() if serves_another(project, tool, path) else problem


def _hooks_of(project: Project, tool: Tool) -> Sequence[Hook]:
    if not tool.root.is_shipped:
        return loaded.hooks(project, tool)
    from driftgate.analysis.loading.shipped import shipped_hooks

    return shipped_hooks(project, tool)


@per_project
def _in_frontmatter(project: Project, tool: Tool) -> list[Hook]:
    is_wide, owners = _may_have_scripts(project), list[Agent | Skill]()
    are_read = "hooks" in tool.agents.keys
    if (is_wide or is_touched(project, *tool.sources("agent"))) and are_read and agents_have(project, tool, "hooks"):
        owners += loaded.agents(project, tool)
    folders = touched_skills(project, tool)
    if is_wide and project.change.displaced:  # reading every skill takes too long for a mere edit
        everywhere = loaded.skill_folders(project, tool)
        folders = [folder for folder in everywhere if "\nhooks:" in glance(project, f"{folder}/SKILL.md")]
    owners += (loaded.skill_at(project, tool, folder) for folder in folders)
    hooked = (owner for owner in owners if owner.fields.get("hooks"))
    return [hook for owner in hooked for hook in tool.codec("hooks").in_frontmatter(project, owner)]
