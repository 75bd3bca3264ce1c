"""Every context file once: instruction files, rule files, and the prose that they import."""

from __future__ import annotations

from driftgate.analysis.instructions.imports import Reached, is_prose_file, with_imports
from driftgate.analysis.instructions.sources import IMPORTERS, SETTINGS_FILES, listings, own_names, sources
from driftgate.base.record import NamedTuple
from driftgate.model.tool import SHARED_FILE, Tool
from driftgate.project import Project, per_project
from driftgate.tools.reading.instructions import instructions


class ContextFile(NamedTuple):
    path: str
    """The real file."""
    names: tuple[str, ...]
    """The names under which tools find it; none if it is only imported."""
    folders: tuple[str, ...]
    """The folders that it speaks for."""
    via: tuple[str, ...]
    """The links and importers that bring it in."""


@per_project
def context_files(project: Project) -> tuple[ContextFile, ...]:
    folder_of = {source.name: source.folder for source in sources(project)}
    names: dict[str, list[str]] = {}
    for source in sources(project):
        names.setdefault(source.path, []).append(source.name)
    files = {
        path: ContextFile(
            path,
            tuple(found_as),
            tuple(dict.fromkeys(folder_of[name] for name in found_as)),
            tuple(name for name in found_as if name != path),
        )
        for path, found_as in names.items()
    }
    for tool in IMPORTERS:
        for path, file in reached_by(project, tool).items():
            if path not in files and is_prose_file(path) and not project.is_excluded(path):
                files[path] = ContextFile(path, (), (folder_of[file.via[-1]],), file.via)
    for _, listed in listings(project):
        for path in map(project.snapshot.real, listed.files):
            is_context = is_prose_file(path) and not path.endswith("/SKILL.md")  # which speaks of any project
            if path not in files and is_context and not project.is_excluded(path):
                files[path] = ContextFile(path, (), ("",), (listed.settings,))
    return tuple(files[path] for path in sorted(files))


@per_project
def reached_by(project: Project, tool: Tool) -> dict[str, Reached]:
    """All that a tool may load, in any folder."""
    readable = filter(instructions(project, tool).may_read, sources(project))
    return with_imports(project, tool, tuple(source.name for source in readable))


@per_project
def touches_context(project: Project) -> bool:
    """Whether anything is in scope that can change what a tool loads. If not, the costly rules have no work."""
    scope = project.scope
    return (
        scope.has(*SETTINGS_FILES, *(source.name for source in sources(project)))
        or bool(scope.paths.ending_in(SHARED_FILE, *(name for tool in IMPORTERS for name in own_names(tool))))
        or scope.has(*(path for _, listed in listings(project) for path in (listed.settings, *listed.files)))
        or scope.has(*(path for tool in IMPORTERS for path in reached_by(project, tool)))
    )
