"""Follows `@imports` as each tool does."""

from __future__ import annotations

import posixpath
from collections import deque
from collections.abc import Iterator

from driftgate.base.paths import extension, is_outside, join, parent
from driftgate.base.record import NamedTuple
from driftgate.formats.regions import Regions
from driftgate.formats.text import BOM
from driftgate.model.tool import Tool
from driftgate.project import Project, per_project
from driftgate.project.documents import document, text
from driftgate.tools.reading.instructions import instructions

_PROSE_EXTENSIONS = ("md", "mdc", "mdx", "markdown", "txt", "text", "rst", "adoc", "")


class Import(NamedTuple):
    tool: Tool
    importer: str
    """The real file."""
    folder: str
    """Where the tool resolves it from."""
    written: str
    target: str
    """From the root, before links are followed. It may not exist."""
    line: int
    column: int
    is_prose: bool
    """False where the tool imports from code or a comment, which nobody meant."""


class Reached(NamedTuple):
    """A file that a tool loads, by the shortest way."""

    name: str
    path: str
    via: tuple[str, ...]
    """The importers by name, nearest first; the last is the instruction file. Its length is the number of hops."""


def is_prose_file(path: str) -> bool:
    return extension(path) in _PROSE_EXTENSIONS


def import_folder(project: Project, tool: Tool, name: str) -> str:
    return parent(project.snapshot.real(name) if instructions(project, tool).imports_from_real_file else name)


def import_path(folder: str, target: str) -> str:
    """What to write after the `@`."""
    return posixpath.relpath(f"/{target}", f"/{folder}").replace(" ", "\\ ")


@per_project
def imports_of(project: Project, tool: Tool, name: str) -> tuple[Import, ...]:
    """The imports of one file, without the words that name nothing and do not look like a path."""
    content = text(project, name)
    if not content or "@" not in content:
        return ()
    snapshot, reader = project.snapshot, instructions(project, tool)
    path = snapshot.real(name)
    folder = import_folder(project, tool, name)
    plain = content.removeprefix(BOM).replace("\r\n", "\n")
    found = []
    for offset, written in reader.mentions(plain):
        target = written if is_outside(written) else posixpath.normpath(join(folder, written))
        if "." in written or snapshot.exists(target) or target in project.change.removed:
            found.append((offset, written, target))
    markdown = document(project, name) if found else None
    if markdown is None:
        return ()
    regions = Regions(markdown)
    return tuple(
        Import(tool, path, folder, written, target, *markdown.position(offset), regions.is_prose(offset))
        for offset, written, target in found
        if reader.imports_at(regions, offset)
    )


@per_project
def with_imports(project: Project, tool: Tool, names: tuple[str, ...]) -> dict[str, Reached]:
    """These files and all that the tool imports from them, by real path."""
    snapshot = project.snapshot
    reached: dict[str, Reached] = {}
    waiting = deque(Reached(name, snapshot.real(name), ()) for name in names)
    while waiting:
        file = waiting.popleft()
        if file.path not in reached and not instructions(project, tool).leaves_out(file.name):
            reached[file.path] = file
            waiting.extend(_imported(project, tool, file))
    return reached


def _imported(project: Project, tool: Tool, file: Reached) -> Iterator[Reached]:
    if (
        len(file.via) >= tool.instructions.import_hops
        or text(project, file.name, file.via[-1] if file.via else None) is None
    ):
        return
    for found in imports_of(project, tool, file.name):
        kind, real = project.snapshot.resolve(found.target)
        if kind == "file" and instructions(project, tool).accepts(found.target):
            yield Reached(found.target, real, (file.name, *file.via))
