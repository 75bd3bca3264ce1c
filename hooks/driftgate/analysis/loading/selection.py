"""Which tools and items the loading rules look at. Nothing out of the run's scope is parsed."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from typing import Protocol

from driftgate import tools as registry
from driftgate.base.errors import NotApplicable
from driftgate.base.paths import ancestors, file_name, parent
from driftgate.model.finding import Finding
from driftgate.model.items import Defect, Kind
from driftgate.project import Project, per_project
from driftgate.repo.snapshot import LINK

_MOST_NAMES = 100


class _Judged(Protocol):
    @property
    def defects(self) -> tuple[Defect, ...]: ...


@per_project
def judged(project: Project) -> tuple[str, ...]:
    """The tools whose own files are checked: those that the settings name, or else all that have any."""
    named = project.config.platforms
    tools = (*(name for name in registry.NAMES if named is None or name in named), *registry.OTHERS)
    return tuple(name for name in tools if registry.markers(project, name))


def holders(project: Project, kind: Kind) -> list[str]:
    """The judged tools that have a place for this kind in the project. Raises NotApplicable for none."""
    found = [name for name in judged(project) if any(map(project.snapshot.exists, registry.facts(name).sources(kind)))]
    if not found:
        raise NotApplicable
    return found


def touched(project: Project, kind: Kind, *, or_scripts: bool = False) -> list[str]:
    """The holders whose places for this kind are in scope; with `or_scripts`, also if a script of theirs may be."""
    return [
        name
        for name in holders(project, kind)
        if is_touched(project, *registry.facts(name).sources(kind))
        or (or_scripts and _may_run_what_is_touched(project, name, kind))
    ]


@per_project
def is_touched(project: Project, *places: str) -> bool:
    """Whether one of these files or folders is in scope, or something that a link in one leads to."""
    return project.scope.touches(*places) or any(_touched_links(project, place) for place in places)


@per_project
def _touched_links(project: Project, folder: str) -> list[str]:
    snapshot = project.snapshot
    links = (path for path in snapshot.below(snapshot.real(folder)) if snapshot.mode(path) == LINK)
    return list(filter(project.scope.touches, links))


def touched_skills(project: Project, platform: str) -> list[str]:
    """The tool's skill folders that are in scope."""
    if not is_touched(project, *registry.facts(platform).skills.roots):
        return []
    is_in_scope = skill_scope(project, platform)
    return [folder for folder in registry.skill_folders(project, platform) if is_in_scope(below_root(folder))]


def below_root(folder: str) -> str:
    """`/release` for `.claude/skills/release`: the same for the copies of a skill."""
    return folder.partition("/skills")[2]


@per_project
def skill_scope(project: Project, platform: str) -> Callable[[str], bool]:
    """Tells by `below_root` whether a skill, present or deleted, is in scope, without resolving each of thousands."""
    roots = registry.facts(platform).skills.roots
    if project.scope.has(*roots, *map(parent, roots)):
        return lambda key: True
    reached: set[str] = set()
    linked_groups: list[str] = []
    for root in roots:
        real, links = project.snapshot.real(root), _touched_links(project, root)
        linked_groups += [f"{link[len(real) :]}/" for link in links if not project.snapshot.is_file(f"{link}/SKILL.md")]
        for path in (*project.scope.paths, *links):
            if path.startswith(f"{real}/"):
                reached.update(name[len(real) :] for name in (path, *ancestors(path)))
    groups = tuple(linked_groups)
    return lambda key: key in reached or key.startswith(groups)


@per_project
def _may_run_what_is_touched(project: Project, platform: str, kind: Kind) -> bool:
    snapshot = project.snapshot
    sources = registry.facts(platform).sources(kind)
    return may_name_scripts(project, (path for source in sources for path in (source, *snapshot.walk(source))))


def may_name_scripts(project: Project, paths: Iterable[str]) -> bool:
    """Whether these files may name a script that is in scope, by a look at their text."""
    names = {file_name(path) for path in project.scope.paths if not path.endswith(".md")}
    if not names:
        return False
    # A script may be reached through a link of another name.
    if len(names) > _MOST_NAMES or displaced(project):
        return True
    texts = (registry.glance(project, path) for path in paths)
    return any(name in text for text in texts for name in names)


@per_project
def displaced(project: Project) -> list[str]:
    """The files that the pending change deletes, renames or gives another mode."""
    return [one.old for one in project.change.deltas if one.old and (one.old, one.old_mode) != (one.new, one.new_mode)]


def agents_have(project: Project, key: str) -> bool:
    """Whether a subagent of Claude Code may have this key, by a look at its text."""
    paths = project.snapshot.walk(registry.facts("claude").homes["agent"]) if "claude" in judged(project) else ()
    return any(f"\n{key}:" in registry.glance(project, path) for path in paths if path.endswith(".md"))


def reported(rule_id: str, items: Iterable[_Judged]) -> Iterator[Finding]:
    """What the readers found for this rule."""
    return (defect.finding for item in items for defect in item.defects if defect.rule == rule_id)
