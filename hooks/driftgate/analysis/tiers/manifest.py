"""`ai/AGENTS.manifest`: one path a line, with `#` comments. Each edit leaves all other lines as they are."""

from __future__ import annotations

import posixpath
from codecs import BOM_UTF8
from collections.abc import Iterator
from functools import cache, cached_property
from itertools import accumulate

from driftgate.analysis.tiers import SHARED, Layout, layouts
from driftgate.base.errors import NotApplicable, Refused, Skipped
from driftgate.base.paths import is_outside, parent
from driftgate.base.pattern import lazy_regex
from driftgate.base.record import NamedTuple
from driftgate.formats.text import BOM
from driftgate.project import Project, per_project
from driftgate.repo.changeset import Changeset, Splice

_LINE = lazy_regex(r"[^\n]*\n|[^\n]+")
_WORD = lazy_regex(r"[^\s`'\"(),;:#]+")
_COMMENT = lazy_regex(r"(?<!\S)#")


class Entry(NamedTuple):
    name: str
    """From `ai/`, normalised."""
    line: int


class Manifest:
    """The lines of a manifest, and the splices by which fixes edit them."""

    def __init__(self, path: str, content: bytes) -> None:
        self.path = path
        self.content = content
        text = content.decode().removeprefix(BOM)
        self._newline = "\r\n" if 2 * text.count("\r\n") > text.count("\n") else "\n"
        self._lines: list[str] = _LINE.findall(text)
        first = len(BOM_UTF8) * content.startswith(BOM_UTF8)
        self._starts = list(accumulate((len(line.encode()) for line in self._lines), initial=first))
        self.entries = [Entry(name, line) for line, name in enumerate(map(name_on, self._lines), 1) if name]
        self._last_in = {parent(name): line - 1 for name, line in self.entries}
        self._indexes: dict[str, list[int]] = {}
        for name, line in self.entries:
            self._indexes.setdefault(name, []).append(line - 1)

    @cached_property
    def comments(self) -> str:
        return "".join(line[found.end() :] for line in self._lines if (found := _COMMENT.search(line)))

    def first_memory_entry(self) -> Entry | None:
        return next((entry for entry in self.entries if entry.name.startswith("memory/")), None)

    def lists(self, name: str) -> bool:
        return name in self._indexes

    def fix(self, title: str, splices: list[Splice]) -> Changeset:
        """Without any splice, it waits for another fix of this file."""
        return Changeset(title, tuple(splices or [Splice(self.path, self.content, 0, 0, b"")]), is_safe=True)

    def add(self, name: str) -> list[Splice]:
        """After the last entry from the same folder."""
        index = self._last_in.get(parent(name))
        if index is None or self.lists(name):
            return []
        end = len(self._text(index))
        return [self._splice(index, end, end, self._ending(index) + _indent(self._lines[index]) + name)]

    def drop(self, name: str, keep: int = 0) -> list[Splice]:
        """Remove the lines that list this name, except the first `keep`. A comment on such a line stays."""
        splices = []
        for index in self._indexes.get(name, [])[keep:]:
            line = self._lines[index]
            comment = _COMMENT.search(line)
            start, end = (len(_indent(line)), comment.start()) if comment else (0, len(line))
            splices.append(self._splice(index, start, end, ""))
        return splices

    def rename(self, old: str, new: str) -> list[Splice]:
        index = self._indexes[old][0]
        start = len(_indent(self._lines[index]))
        return [self._splice(index, start, start + len(_written(self._lines[index])), new), *self.drop(old, keep=1)]

    def lead_memory_with(self, name: str) -> list[Splice]:
        """Make this the first `memory/` entry, by moving its line or by adding one."""
        first = self.first_memory_entry()
        if first is None or first.name == name:
            return []
        top = first.line - 1
        if not self.lists(name):
            return [self._splice(top, 0, 0, _indent(self._lines[top]) + name + self._ending(top))]
        index = self._indexes[name][0]
        removal = self._splice(index, 0, len(self._lines[index]), "")
        if not self._lines[index].endswith("\n"):  # the file goes on ending without a line end
            removal = removal._replace(start=removal.start - len(self._ending(index - 1)))
        return [self._splice(top, 0, 0, self._text(index) + self._ending(index)), removal]

    def _text(self, index: int) -> str:
        return self._lines[index].removesuffix("\n").removesuffix("\r")

    def _ending(self, index: int) -> str:
        line = self._lines[index]
        return line[len(self._text(index)) :] if line.endswith("\n") else self._newline

    def _splice(self, index: int, start: int, end: int, text: str) -> Splice:
        """`start` and `end` count the characters of one line."""
        offsets = (self._starts[index] + len(self._lines[index][:count].encode()) for count in (start, end))
        return Splice(self.path, self.content, next(offsets), next(offsets), text.encode())


def _indent(line: str) -> str:
    return line[: len(line) - len(line.lstrip())]


def _written(line: str) -> str:
    return _COMMENT.split(line, maxsplit=1)[0].strip()


@cache
def name_on(line: str) -> str:
    """The path that a line lists, or ""."""
    written = _written(line)
    return written and posixpath.normpath(written)


@per_project
def manifest_of(project: Project, layout: Layout) -> Manifest | None:
    text = project.text(layout.manifest)
    if text is not None:
        with project.reading(layout.manifest):
            lines = text.rstrip()
            if "\r" in lines and "\n" not in lines:
                raise Refused("has CR-only line ends, so a script reads it as one line", "Save it with LF line ends.")
            return Manifest(project.snapshot.real(layout.manifest), text.encode())
    return None


def target_of(layout: Layout, name: str) -> str:
    """An entry's path from the repository's root."""
    return name if is_outside(name) else posixpath.normpath(layout.path(SHARED, name))


def manifests(project: Project) -> Iterator[tuple[Layout, Manifest]]:
    present = [layout for layout in layouts(project) if project.snapshot.is_file(layout.manifest)]
    if not present:
        raise NotApplicable
    yield from ((layout, manifest) for layout in present if (manifest := manifest_of(project, layout)))
    for layout in present:
        if manifest_of(project, layout) is None:
            raise Skipped(f"{layout.manifest} is not readable")


def is_commented_out(project: Project, manifest: Manifest, name: str) -> bool:
    if not _WORD.fullmatch(name):
        return name in manifest.comments
    return name in _commented_words(project, manifest)


@per_project
def _commented_words(project: Project, manifest: Manifest) -> frozenset[str]:
    words = _WORD.findall(manifest.comments)
    return frozenset(word.rstrip(".").removeprefix("./").removeprefix("ai/") for word in words)
