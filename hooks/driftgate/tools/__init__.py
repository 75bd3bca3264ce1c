"""What each tool loads from a project.

A tool is a package here: `FACTS` in its `__init__`, and a module for each kind that it reads in its own way.
Everything is read on first use, once for each project, and through the snapshot alone.
"""

from __future__ import annotations

from importlib import import_module
from typing import TYPE_CHECKING, Any, cast

from driftgate.base.errors import Refused
from driftgate.base.paths import file_name
from driftgate.model.items import Agent, Command, Hook, Kind, Server, Skill
from driftgate.model.tool import Facts
from driftgate.project import Project, per_project

if TYPE_CHECKING:
    from driftgate.tools.reading.files import ConfigFile

NAMES = ("claude", "codex", "gemini")
"""The tools that are compared."""
OTHERS = ("cursor", "copilot")
"""The tools whose files are only checked for whether they load."""
SHARED_SKILLS = ".agents/skills"


def facts(platform: str) -> Facts:
    return cast(Facts, import_module(f"{__name__}.{platform}").FACTS)


def reader(platform: str, module: str) -> Any:
    return import_module(f"{__name__}.{platform}.{module}")


@per_project
def is_configured(project: Project, platform: str) -> bool:
    """Whether the project has configuration that is this tool's own, or the settings name the tool."""
    if project.config.platforms is not None and platform in NAMES:
        return platform in project.config.platforms
    found = markers(project, platform)
    if found == [".mcp.json"]:
        return not reader("claude", "settings").is_for_copilot(project)
    return bool(found)


@per_project
def markers(project: Project, platform: str) -> list[str]:
    """The files and folders in the project that are this tool's own."""
    snapshot = project.snapshot
    present = (path for path in facts(platform).markers if snapshot.exists(path) or snapshot.is_link(path))
    return [path for path in present if not project.is_excluded(path)]


def in_play(project: Project, kind: Kind | None = None) -> tuple[str, ...]:
    """The compared tools that the project uses. `.agents/skills` brings its readers in for skills alone."""
    shared = kind == "skill" and project.config.platforms is None and _has_shared_skills(project)
    return tuple(
        name for name in NAMES if is_configured(project, name) or (shared and SHARED_SKILLS in facts(name).skills.roots)
    )


@per_project
def _has_shared_skills(project: Project) -> bool:
    if not project.snapshot.is_folder(SHARED_SKILLS):
        return False
    from driftgate.tools.reading.skills import skill_files

    return bool(skill_files(project, SHARED_SKILLS))


@per_project
def plugin_folders(project: Project, platform: str) -> tuple[str, ...]:
    """The folders of the tool's plugins that the project holds, each with a final slash; the root is empty."""
    manifest = facts(platform).plugin_manifest
    paths = project.snapshot.named(file_name(manifest)) if manifest else ()
    folders = (path.removesuffix(manifest) for path in paths if f"/{path}".endswith(f"/{manifest}"))
    return tuple(folder for folder in folders if not project.is_foreign(folder.rstrip("/")))


def is_in_a_plugin(project: Project, platform: str, *paths: str) -> bool:
    """Whether one of those plugins has one of these files, which the tool then gets by installing it."""
    return any(
        project.snapshot.is_file(folder + path) for folder in plugin_folders(project, platform) for path in paths
    )


def glance(project: Project, path: str) -> str:
    """A file's text for a quick search. What is wrong with the file is for its own reader to say."""
    try:
        return (project.snapshot.read(path) or b"").decode(errors="replace")
    except Refused:
        return ""


def config_files(project: Project, platform: str, kind: Kind | None = None) -> tuple[ConfigFile, ...]:
    """The tool's settings, hooks and MCP files that exist; with `kind`, those that can hold it."""
    from driftgate.tools.reading import files

    return tuple(files.read(project, platform, path, form) for path, form in files.find(project, platform, kind))


def is_readable(project: Project, platform: str, kind: Kind) -> bool:
    """False when a file that holds this kind is dropped whole or refused, so that nothing can be said of it."""
    return kind in ("skill", "command") or all(file.is_loaded for file in config_files(project, platform, kind))


@per_project
def skill_folders(project: Project, platform: str) -> tuple[str, ...]:
    """Where the tool's skills are, dropped ones included."""
    from driftgate.tools.reading.skills import skill_files

    return tuple(folder for root in facts(platform).skills.roots for folder in skill_files(project, root))


@per_project
def skill_at(project: Project, platform: str, folder: str) -> Skill:
    """The skill in one of the tool's `skill_folders`."""
    from driftgate.tools.reading.skills import read

    return read(project, facts(platform), folder)


@per_project
def skills(project: Project, platform: str) -> tuple[Skill, ...]:
    return tuple(skill_at(project, platform, folder) for folder in skill_folders(project, platform))


@per_project
def agents(project: Project, platform: str) -> tuple[Agent, ...]:
    return _read(project, platform, "agent", "agents")


@per_project
def commands(project: Project, platform: str) -> tuple[Command, ...]:
    return _read(project, platform, "command", "commands")


@per_project
def hooks(project: Project, platform: str) -> tuple[Hook, ...]:
    return _read(project, platform, "hook", "hooks")


@per_project
def servers(project: Project, platform: str) -> tuple[Server, ...]:
    return _read(project, platform, "mcp", "servers")


def _read(project: Project, platform: str, kind: Kind, module: str) -> tuple[Any, ...]:
    snapshot = project.snapshot
    if not any(snapshot.exists(path) for path in facts(platform).sources(kind)):
        return ()
    return tuple(reader(platform, module).read(project))
