"""Instruction files in the wrong letter case, which load on macOS and Windows and not on Linux."""

from __future__ import annotations

from collections.abc import Iterator

from driftgate.analysis.instructions.sources import own_names
from driftgate.analysis.loading.roots import workspaces
from driftgate.base.paths import file_name, join, parent
from driftgate.base.record import NamedTuple
from driftgate.model.root import Root
from driftgate.model.tool import SHARED_FILE, Tool
from driftgate.project import Project
from driftgate.project.documents import glance
from driftgate.tools import TOOLS
from driftgate.tools.reading.instructions import instructions

_FEWEST_PAGES = 3
"""With this many lower-case pages beside it, a file is one more page."""


class Miscased(NamedTuple):
    path: str
    home: str
    tool: Tool | None
    """None for the file that all share."""


def _spellings(name: str) -> set[str]:
    """The usual ones only: to look for every one would make each file in the folder count for a commit."""
    first, dot, rest = file_name(name).partition(".")
    stems = (first, first.lower(), first.upper(), first.capitalize(), first.title())
    return {join(parent(name), stem + dot + ending) for stem in stems for ending in (rest, rest.upper())} - {name}


OWNERS: dict[str, Tool | None] = {
    SHARED_FILE: None,
    **{name: tool for tool in TOOLS for name in own_names(tool) if name.endswith(".md")},
}
_MEANT = {spelling: name for name in OWNERS for spelling in sorted(_spellings(name))}


def miscased(project: Project) -> Iterator[Miscased]:
    """Those in scope, where the tools start. In any other folder such a name is mostly a page about the tool."""
    for root in workspaces(project):
        for spelling, name in _MEANT.items():
            path, tool = root.place(spelling), OWNERS[name]
            if project.snapshot.mode(path) and project.scope.has(path) and _is_meant(project, root, path, name, tool):
                yield Miscased(path, root.place(name), tool)


def _is_meant(project: Project, root: Root, path: str, name: str, tool: Tool | None) -> bool:
    from driftgate.analysis.loading.strays import is_referred_to

    named = project.config.platforms
    if tool and named is not None and tool.name not in named:
        return False
    if not project.snapshot.is_file(path) or not project.snapshot.is_missing(root.place(name)):
        return False
    if any(place.pattern == root.inner(path) for one in TOOLS for place in one.misplaced):
        return False  # the tool's own list has it
    readers = [one.at(root) for one in TOOLS if one.is_original]
    is_read = any(root.inner(path) in instructions(project, one).names(root.path) for one in TOOLS)
    return not (is_read or _is_a_page(project, path) or any(is_referred_to(project, one, path) for one in readers))


def _is_a_page(project: Project, path: str) -> bool:
    siblings = (name for name in project.snapshot.children(parent(path)) if name.endswith(".md") and name.islower())
    pages = [name for name in siblings if name not in _MEANT and name != "readme.md"]
    text = glance(project, path)
    return not text.strip() or text.startswith("---") or (len(pages) >= _FEWEST_PAGES and file_name(path).islower())
