"""Finds the names under which the tools look for instructions. No instruction file is read here."""

from __future__ import annotations

from driftgate.base.paths import join
from driftgate.model.items import Source
from driftgate.model.root import TOP
from driftgate.model.tool import SHARED_FILE, Tool
from driftgate.project import Project, per_project
from driftgate.project.roots import holders
from driftgate.tools import TOOL_FOLDERS, TOOLS, loaded
from driftgate.tools.reading.instructions import Listed, instructions

IMPORTERS = tuple(tool for tool in TOOLS if tool.instructions.import_hops and tool.instructions.owns_imports)
BRIDGES = tuple(filter(None, (tool.instructions.bridge for tool in TOOLS)))
IMPORTING_BRIDGES = tuple(tool.instructions.bridge for tool in IMPORTERS)
SETTINGS_FILES = tuple(filter(None, (tool.instructions.settings for tool in TOOLS)))


def own_names(tool: Tool) -> tuple[str, ...]:
    return tuple(filter(None, (tool.instructions.bridge, *tool.instructions.other_names)))


# A name comes before any shorter one that it ends in.
_NAMES = dict(
    sorted(
        ((SHARED_FILE, None), *((name, tool) for tool in TOOLS for name in own_names(tool))),
        key=lambda entry: "/" not in entry[0],
    )
)


@per_project
def sources(project: Project) -> tuple[Source, ...]:
    return (*instruction_files(project), *rule_files(project))


@per_project
def instruction_files(project: Project) -> tuple[Source, ...]:
    files = (source for source in instruction_names(project) if project.snapshot.is_file(source.name))
    return tuple(one for one in files if not (one.tool and instructions(project, one.tool).leaves_out(one.name)))


@per_project
def instruction_names(project: Project) -> tuple[Source, ...]:
    """As `instruction_files`, with what is no file: a dangling link, or a folder of that name."""
    owners = dict(_NAMES)
    for reader in reversed([tool for tool in TOOLS if tool.instructions.settings]):
        owners |= {name: reader for name in instructions(project, reader).names("") if name not in owners}
    found: dict[str, Source] = {}
    for ending, tool in owners.items():
        is_fallback = tool and tool.instructions.override and ending not in _NAMES
        for folder in holders(project, ending):
            name, is_spare = join(folder, ending), is_fallback and join(folder, SHARED_FILE) in found
            if name not in found and not is_spare and not project.is_excluded(name):
                found[name] = Source(name, project.snapshot.real(name), tool, folder)
    return tuple(sorted(found.values(), key=lambda source: (source.folder, source.name)))


@per_project
def rule_files(project: Project) -> tuple[Source, ...]:
    return tuple(
        Source(name, project.snapshot.real(name), tool, folder, True)
        for tool in TOOLS
        for place, endings in tool.instructions.rule_folders.items()
        for folder in holders(project, place)
        if not tool.instructions.rules_are_shared or loaded.is_configured(project, tool)
        for name in project.snapshot.walk(join(folder, place))
        if name.endswith(endings) and not project.is_excluded(name)
        if not name.removeprefix(join(folder, "")).startswith(tool.instructions.not_rules)
        if instructions(project, tool).is_rule(name[len(join(folder, place)) + 1 :])
        if not instructions(project, tool).leaves_out(name)
    )


@per_project
def listings(project: Project) -> tuple[tuple[Tool, Listed], ...]:
    """What the tools' settings list as further instructions."""
    tools = (tool for tool in loaded.in_play(project, TOP) if tool.instructions.listing_files)
    return tuple((tool, listed) for tool in tools for listed in instructions(project, tool).listed())


@per_project
def tool_homes(project: Project) -> tuple[str, ...]:
    """Every tool folder of the project's own, such as `web/.claude`."""
    return tuple(sorted(join(folder, name) for name in TOOL_FOLDERS for folder in holders(project, name)))


@per_project
def tools_in_use(project: Project) -> tuple[Tool, ...]:
    """Those in play, and those with a context file of their own. AGENTS.md is nobody's own."""
    used = {*loaded.in_play(project, TOP), *(source.tool for source in sources(project))}
    used |= {tool for tool in TOOLS if not tool.is_compared and loaded.is_configured(project, tool)}
    return tuple(tool for tool in TOOLS if tool in used)
