"""Which tools a root uses, and what each loads there. Everything is read on first use, and through the snapshot."""

from __future__ import annotations

from functools import cache
from typing import TYPE_CHECKING, Any

from driftgate.model.items import Agent, Command, Hook, Server, Skill
from driftgate.model.root import Root
from driftgate.model.tool import SHARED_SKILLS, Kind, Tool
from driftgate.project import Project, per_project
from driftgate.project.roots import plugin_roots
from driftgate.tools import TOOLS

if TYPE_CHECKING:
    from driftgate.tools.reading.files import ConfigFile


@cache
def tools_at(root: Root) -> tuple[Tool, ...]:
    return tuple(tool.at(root) for tool in TOOLS)


@per_project
def markers(project: Project, tool: Tool) -> list[str]:
    """The files and folders in its root that are this tool's own."""
    snapshot = project.snapshot
    present = (path for path in tool.markers if snapshot.exists(path) or snapshot.is_link(path))
    return [path for path in present if not project.is_excluded(path)]


@per_project
def is_configured(project: Project, tool: Tool) -> bool:
    """Whether the root has configuration that is this tool's own, or the settings name the tool."""
    if project.config.platforms is not None and tool.is_compared:
        return tool.name in project.config.platforms
    found = markers(project, tool)
    if found and all(tool.root.inner(path) in tool.doubtful_markers for path in found):
        return not tool.codec("settings").is_for_another_tool(project, tool)
    return bool(found)


@per_project
def in_play(project: Project, root: Root, kind: Kind | None = None) -> tuple[Tool, ...]:
    """The compared tools that a root uses. `.agents/skills` brings its readers in for skills alone."""
    shared = kind == "skill" and project.config.platforms is None and _skill_files(project, root.place(SHARED_SKILLS))
    compared = (tool for tool in tools_at(root) if tool.is_compared)
    return tuple(tool for tool in compared if is_configured(project, tool) or (shared and tool.reads_shared_skills))


def config_files(project: Project, tool: Tool, kind: Kind | None = None) -> tuple[ConfigFile, ...]:
    """The tool's settings, hooks and MCP files that exist; with `kind`, those that can hold it."""
    from driftgate.tools.reading import files

    return tuple(files.read(project, tool, path, form) for path, form in files.find(project, tool, kind))


def is_readable(project: Project, tool: Tool, kind: Kind) -> bool:
    """False when a file that holds this kind is dropped whole or refused, so that nothing can be said of it."""
    return kind in ("skill", "command") or all(file.is_loaded for file in config_files(project, tool, kind))


def _skill_files(project: Project, home: str) -> dict[str, str]:
    if not project.snapshot.is_folder(home):
        return {}
    from driftgate.tools.reading.skills import skill_files

    return skill_files(project, home)


@per_project
def skill_folders(project: Project, tool: Tool) -> dict[str, str]:
    """Where the tool's skills are, dropped ones included, each with its home."""
    return {folder: home for home in tool.skills.homes for folder in _skill_files(project, home)}


@per_project
def skill_at(project: Project, tool: Tool, folder: str) -> Skill:
    """The skill in one of the tool's `skill_folders`."""
    from driftgate.tools.reading.skills import read

    return read(project, tool, skill_folders(project, tool)[folder], folder)


@per_project
def skills(project: Project, tool: Tool) -> tuple[Skill, ...]:
    return tuple(skill_at(project, tool, folder) for folder in skill_folders(project, tool))


def agents(project: Project, tool: Tool) -> tuple[Agent, ...]:
    return _read(project, tool, "agent", "agents")


def commands(project: Project, tool: Tool) -> tuple[Command, ...]:
    return _read(project, tool, "command", "commands")


def hooks(project: Project, tool: Tool) -> tuple[Hook, ...]:
    return _read(project, tool, "hook", "hooks")


def servers(project: Project, tool: Tool) -> tuple[Server, ...]:
    return _read(project, tool, "mcp", "servers")


@per_project
def _read(project: Project, tool: Tool, kind: Kind, codec: str) -> tuple[Any, ...]:
    is_there = any(map(project.snapshot.exists, tool.sources(kind)))
    return tuple(tool.codec(codec).read(project, tool)) if is_there else ()


def is_in_a_plugin(project: Project, tool: Tool, *names: str) -> bool:
    """Whether a plugin of the tool's in this repository has one of these files, which it gets by installing that."""
    roots = plugin_roots(project, tool.plugins.manifest)
    return any(project.snapshot.is_file(root.place(name)) for root in roots for name in names)
