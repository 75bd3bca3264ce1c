"""Every context file once: instruction files, rule files, and the prose that they import."""

from __future__ import annotations

from driftgate.analysis.instructions.imports import Reached, is_prose_file, reach
from driftgate.analysis.instructions.settings import CODEX_CONFIG, GEMINI_SETTINGS, gemini_names
from driftgate.analysis.instructions.sources import CLAUDE_NAMES, SHARED, Source, sources
from driftgate.base.paths import join
from driftgate.base.record import NamedTuple
from driftgate.project import Project, per_project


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
    for tool in ("claude", "gemini"):
        for path, file in reached_by(project, tool).items():
            if path not in files and is_prose_file(path) and not project.is_excluded(path):
                files[path] = ContextFile(path, (), (folder_of[file.via[-1]],), file.via)
    return tuple(files[path] for path in sorted(files))


@per_project
def reached_by(project: Project, tool: str) -> dict[str, Reached]:
    """All that Claude Code or Gemini CLI may load, in any folder. For Claude that includes every AGENTS.md."""
    return reach(project, tool, tuple(source.name for source in sources(project) if _reads(project, tool, source)))


def _reads(project: Project, tool: str, source: Source) -> bool:
    if tool == "claude":
        return source.tool in ("claude", SHARED)
    return any(source.name == join(source.folder, name) for name in gemini_names(project))


@per_project
def touches_context(project: Project) -> bool:
    """Whether anything is in scope that can change what a tool loads. If not, the costly rules have no work."""
    scope = project.scope
    return (
        scope.has(GEMINI_SETTINGS, CODEX_CONFIG, *(source.name for source in sources(project)))
        or any(path.endswith(("AGENTS.md", *CLAUDE_NAMES, "GEMINI.md")) for path in scope.paths)
        or scope.has(*reached_by(project, "claude"), *reached_by(project, "gemini"))
    )
