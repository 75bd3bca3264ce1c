"""Follows `@imports` as Claude Code and Gemini CLI do."""

from __future__ import annotations

import posixpath
from collections import deque
from collections.abc import Iterator

from driftgate.analysis.instructions.import_syntax import CLAUDE_EXTENSIONS, Regions, claude_mentions, gemini_mentions
from driftgate.base.paths import extension, is_outside, join, parent
from driftgate.base.record import NamedTuple
from driftgate.formats.text import BOM
from driftgate.project import Project, per_project
from driftgate.project.documents import document, text

MAX_HOPS = {"claude": 4, "gemini": 5}
_PROSE_EXTENSIONS = ("md", "mdc", "mdx", "markdown", "txt", "text", "rst", "adoc", "")
_BINARY_EXTENSIONS = ("png", "jpg", "jpeg", "gif", "webp", "ico", "pdf", "zip", "gz")


class Import(NamedTuple):
    tool: str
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


def accepts(tool: str, target: str) -> bool:
    """Whether the tool imports a file of this name."""
    ending = extension(target)
    return not ending or ending in CLAUDE_EXTENSIONS if tool == "claude" else ending not in _BINARY_EXTENSIONS


def import_folder(project: Project, tool: str, name: str) -> str:
    """Claude Code resolves a file's imports from where a link leads, Gemini CLI from where the link stands."""
    return parent(project.snapshot.real(name) if tool == "claude" else name)


def import_path(folder: str, target: str) -> str:
    """What to write after the `@`."""
    return posixpath.relpath(f"/{target}", f"/{folder}").replace(" ", "\\ ")


@per_project
def imports_of(project: Project, tool: str, name: str) -> tuple[Import, ...]:
    """The imports of one file, without the words that name nothing and do not look like a path."""
    content = text(project, name)
    if not content or "@" not in content:
        return ()
    snapshot = project.snapshot
    path = snapshot.real(name)
    folder = import_folder(project, tool, name)
    plain = content.removeprefix(BOM).replace("\r\n", "\n")
    found = []
    for offset, written in claude_mentions(plain) if tool == "claude" else gemini_mentions(plain):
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
        if _counts(tool, regions, offset)
    )


def _counts(tool: str, regions: Regions, offset: int) -> bool:
    if tool == "claude":
        return regions.is_prose(offset) or regions.is_code_in_list(offset)
    return not regions.is_in_backticks(offset)


@per_project
def reach(project: Project, tool: str, names: tuple[str, ...]) -> dict[str, Reached]:
    """These files and all that the tool imports from them, by real path."""
    snapshot = project.snapshot
    reached: dict[str, Reached] = {}
    waiting = deque(Reached(name, snapshot.real(name), ()) for name in names)
    while waiting:
        file = waiting.popleft()
        if file.path not in reached:
            reached[file.path] = file
            waiting.extend(_imported(project, tool, file))
    return reached


def _imported(project: Project, tool: str, file: Reached) -> Iterator[Reached]:
    if len(file.via) >= MAX_HOPS[tool] or text(project, file.name, file.via[-1] if file.via else None) is None:
        return
    for found in imports_of(project, tool, file.name):
        kind, real = project.snapshot.resolve(found.target)
        if kind == "file" and accepts(tool, found.target):
            yield Reached(found.target, real, (file.name, *file.via))
