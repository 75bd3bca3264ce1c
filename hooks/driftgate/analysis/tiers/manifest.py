"""`ai/AGENTS.manifest`: one path a line, with `#` comments. Each edit leaves all other lines as they are."""

from __future__ import annotations

import posixpath
from codecs import BOM_UTF8
from collections.abc import Callable
from functools import cache

from driftgate.analysis.tiers import SHARED, Layout
from driftgate.base.errors import Refused
from driftgate.base.paths import is_outside, parent
from driftgate.base.pattern import lazy_regex
from driftgate.base.record import NamedTuple
from driftgate.formats.text import BOM
from driftgate.project import Project, per_project

_COMMENT = lazy_regex(r"(?<!\S)#")


class Entry(NamedTuple):
    name: str
    """From `ai/`, normalised."""
    line: int


class Manifest:
    """The lines of a manifest, and the edits that fixes make to them."""

    def __init__(self, content: bytes) -> None:
        self.content = content
        text = content.decode().removeprefix(BOM)
        self._is_open_ended = not text.endswith("\n")
        self._return = "\r" if 2 * text.count("\r\n") > text.count("\n") else ""
        self._lines = (text + self._return if self._is_open_ended else text[:-1]).split("\n")

    @property
    def entries(self) -> list[Entry]:
        return [Entry(name, line) for line, name in enumerate(map(name_on, self._lines), 1) if name]

    @property
    def comments(self) -> str:
        return "\n".join(line[found.end() :] for line in self._lines if (found := _COMMENT.search(line)))

    def first_memory_entry(self) -> Entry | None:
        return next((entry for entry in self.entries if entry.name.startswith("memory/")), None)

    def add(self, name: str) -> None:
        """After the last entry from the same folder."""
        siblings = [entry for entry in self.entries if parent(entry.name) == parent(name)]
        if siblings and not self._indexes(name):
            self._insert_like(siblings[-1].line - 1, name, after=True)

    def drop(self, name: str, keep: int = 0) -> None:
        """Remove the lines that list this name, except the first `keep`. A comment on such a line stays."""
        for index in reversed(self._indexes(name)[keep:]):
            line = self._lines[index]
            if comment := _COMMENT.search(line):
                self._lines[index] = _indent(line) + line[comment.start() :]
            else:
                self._is_open_ended &= index < len(self._lines) - 1
                del self._lines[index]

    def rename(self, old: str, new: str) -> None:
        for index in self._indexes(old)[:1]:
            self._lines[index] = self._lines[index].replace(_written(self._lines[index]), new, 1)
        self.drop(old)

    def lead_memory_with(self, name: str) -> None:
        """Make this the first `memory/` entry, by moving its line or by adding one."""
        first, indexes = self.first_memory_entry(), self._indexes(name)
        if first and not indexes:
            self._insert_like(first.line - 1, name, after=False)
        elif first and first.name != name:
            self._lines.insert(first.line - 1, self._lines.pop(indexes[0]))

    def lists(self, name: str) -> bool:
        return bool(self._indexes(name))

    def to_bytes(self) -> bytes:
        text = "".join(f"{line}\n" for line in self._lines)
        if self._is_open_ended:
            ends_in_own_return = self.content.endswith(b"\r") and not self._return
            text = text[:-1] if ends_in_own_return else text[:-1].removesuffix("\r")
        return (BOM_UTF8 if self.content.startswith(BOM_UTF8) else b"") + text.encode()

    def _indexes(self, name: str) -> list[int]:
        return [index for index, listed in enumerate(map(name_on, self._lines)) if listed == name]

    def _insert_like(self, index: int, name: str, *, after: bool) -> None:
        model = self._lines[index]
        self._lines.insert(index + after, _indent(model) + name + ("\r" if model.endswith("\r") else ""))


def _indent(line: str) -> str:
    return line[: len(line) - len(line.lstrip())]


def _written(line: str) -> str:
    return _COMMENT.split(line, maxsplit=1)[0].strip()


@cache
def name_on(line: str) -> str:
    """The path that a line lists, or ""."""
    written = _written(line)
    return written and posixpath.normpath(written)


def rewriter(edit: Callable[[Manifest], None]) -> Callable[[bytes], bytes]:
    def rewrite(content: bytes) -> bytes:
        manifest = Manifest(content)
        edit(manifest)
        return manifest.to_bytes()

    return rewrite


@per_project
def manifest_of(project: Project, layout: Layout) -> Manifest | None:
    """For reading only: an edit works on its own copy."""
    text = project.text(layout.manifest)
    if text is not None:
        with project.reading(layout.manifest):
            lines = text.rstrip()
            if "\r" in lines and "\n" not in lines:
                raise Refused("has CR-only line ends, so a script reads it as one line", "Save it with LF line ends.")
            return Manifest(text.encode())
    return None


def target_of(layout: Layout, name: str) -> str:
    """An entry's path from the repository's root."""
    return name if is_outside(name) else posixpath.normpath(layout.path(SHARED, name))
