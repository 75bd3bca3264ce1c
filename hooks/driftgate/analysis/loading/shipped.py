"""The files of a plugin that several tools share, and the hooks of a tier."""

from __future__ import annotations

from collections.abc import Iterator

from driftgate.analysis import tiers
from driftgate.analysis.loading.roots import plugins
from driftgate.base.paths import join, parent
from driftgate.base.pattern import lazy_regex
from driftgate.formats.shell import Run
from driftgate.model.items import Hook, having_effect
from driftgate.model.tool import Tool
from driftgate.project import Project, per_project
from driftgate.project.documents import glance
from driftgate.tools import loaded
from driftgate.tools.reading.hooks import doubted

_SETS_MODES = lazy_regex(r"\bchmod\b[^\n]*(?:\+x|\b0?7\d\d\b)|\binstall\b[^\n]* -m")


@per_project
def shipped_hooks(project: Project, tool: Tool) -> list[Hook]:
    if tool.root.kind == "plugin":
        return list(_meant_for(project, tool))
    return [_with_tier_scripts(project, hook) for hook in loaded.hooks(project, tool)]


def other_readers(project: Project, tool: Tool) -> list[Tool]:
    """The other tools that have a manifest in this one's plugin."""
    from driftgate.tools.reading.plugin_places import placed

    others = (other for other in plugins(project).get(tool.root, ()) if other.name != tool.name)
    return [reader for other in others if (reader := placed(project, other, tool.root))]


def serves_another(project: Project, tool: Tool, path: str) -> bool:
    """Whether another tool of the plugin loads this file. Both look in one place, so it may be meant for that alone."""
    return any(path in _loaded_files(project, other) for other in other_readers(project, tool))


@per_project
def _loaded_files(project: Project, tool: Tool) -> set[str]:
    files = {file.path for file in loaded.config_files(project, tool) if file.is_loaded}
    return files | {agent.path for agent in loaded.agents(project, tool) if agent.is_loaded}


def _meant_for(project: Project, tool: Tool) -> Iterator[Hook]:
    """One file can hold the hooks of several tools, each of which passes over those of the others."""
    others = (hook for other in other_readers(project, tool) for hook in loaded.hooks(project, other))
    served = {(hook.path, hook.keys[:3]) for hook in others if hook.is_loaded}
    for hook in loaded.hooks(project, tool):
        if (hook.path, hook.keys[:3]) not in served:
            yield hook
        elif not having_effect(hook, "foreign event", "unknown event", "never selected"):
            yield doubted(hook)


def _with_tier_scripts(project: Project, hook: Hook) -> Hook:
    """They count as guarded, since `deploy-check` is the one to say that a script is missing."""
    from driftgate.analysis.tiers.wiring import Command

    folder = parent(hook.tool.root.path)
    scripts = Command(hook.keys, dict(hook.fields), "command").scripts(hook.tool.name) if hook.command else ()
    runs = tuple(
        Run(join(folder, f"{one.tool}/{one.name}"), (), one.is_direct and not _deploy_sets_modes(project, folder), True)
        for one in scripts
    )
    return hook._replace(runs=runs, script=runs[0].path if runs else None)


@per_project
def _deploy_sets_modes(project: Project, folder: str) -> bool:
    from driftgate.analysis.tiers.files import DEPLOYING_FOLDERS

    places = (
        join(folder, f"{tier}/{name}") for tier in (tiers.SHARED, *tiers.TOOL_TITLES) for name in DEPLOYING_FOLDERS
    )
    scripts = (path for place in places for path in project.snapshot.walk(place.rstrip("/")))
    return any(_SETS_MODES.search(glance(project, path)) for path in scripts)
