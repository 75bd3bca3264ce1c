"""A change to files, as data. A `Plan` lays changes over a snapshot, and `writer.apply` writes the plan.

Paths are real ones. An edit that overwrites something names the bytes that it has seen, and holds for those alone.
"""

from __future__ import annotations

from collections.abc import Iterable
from itertools import groupby
from typing import cast

from driftgate.base.record import NamedTuple
from driftgate.repo.git import encode_path
from driftgate.repo.snapshot import EXECUTABLE, FILE, LINK, Snapshot


class Splice(NamedTuple):
    path: str
    seen: bytes
    start: int
    end: int
    text: bytes


class Create(NamedTuple):
    path: str
    content: bytes
    is_executable: bool = False
    copy_of: str | None = None
    """The new file is no more open to others than this one."""


class Delete(NamedTuple):
    path: str
    seen: bytes


class Move(NamedTuple):
    path: str
    to: str


class Link(NamedTuple):
    path: str
    target: str


class Chmod(NamedTuple):
    path: str
    is_executable: bool


Edit = Splice | Create | Delete | Move | Link | Chmod


class Changeset(NamedTuple):
    title: str
    """What it has done, once it is written: "Added it to ai/AGENTS.manifest."."""
    edits: tuple[Edit, ...]
    """Splices of one file stand together, and their offsets all count in the same bytes."""
    is_safe: bool
    """It changes no meaning and involves no guess."""


class File(NamedTuple):
    content: bytes
    """For a link, its target."""
    mode: str = FILE


class Write(NamedTuple):
    """All that a plan does to one path. None is no file."""

    before: File | None
    after: File | None
    origin: str | None = None
    """The file that this one is moved or copied from."""


def paths_of(changeset: Changeset) -> list[str]:
    moved_to = (edit.to for edit in changeset.edits if isinstance(edit, Move))
    return list(dict.fromkeys((*(edit.path for edit in changeset.edits), *moved_to)))


def rewrite(path: str, seen: bytes | None, content: bytes) -> Edit:
    """The edit that gives a file this content; where `seen` is None, a new file."""
    return Create(path, content) if seen is None else Splice(path, seen, 0, len(seen), content)


def spliced(splices: Iterable[Splice]) -> bytes:
    """What these splices of one file make of it. Insertions at one offset keep their order."""
    pieces, end, seen = [], 0, b""
    for splice in sorted(splices, key=lambda one: (one.start, one.end)):
        assert splice.start >= end, "splices overlap"
        pieces += [splice.seen[end : splice.start], splice.text]
        end, seen = splice.end, splice.seen
    return b"".join((*pieces, seen[end:]))


class Plan:
    """Changesets, laid one after another over a snapshot. Nothing reaches the disk."""

    def __init__(self, base: Snapshot, changesets: Iterable[Changeset] = ()) -> None:
        self.base = base
        self._writes: dict[str, Write] = {}
        for changeset in changesets:
            self.lay(changeset)

    @property
    def writes(self) -> dict[str, Write]:
        return {path: write for path, write in self._writes.items() if write.before != write.after}

    @property
    def snapshot(self) -> Snapshot:
        """The files as they are once the plan is written."""
        return self.base.overlaid({path: write.after for path, write in self._writes.items()})

    def __contains__(self, path: str) -> bool:
        return path in self._writes

    def file(self, path: str) -> File | None:
        if path in self._writes:
            return self._writes[path].after
        mode = self.base.mode(path)
        if mode == LINK:
            return File(encode_path(self.base.link_target(path)), LINK)
        return File(self.base.read(path) or b"", mode) if mode else None

    def lay(self, changeset: Changeset) -> None:
        for _, run in groupby(
            changeset.edits, lambda edit: (edit.path, edit.seen) if isinstance(edit, Splice) else edit
        ):
            edits = list(run)
            match edits[0]:
                case Splice(path, seen):
                    now = self._writes[path].after if path in self else None
                    old = File(seen, now.mode if now else self.base.mode(path) or FILE)
                    self._set(path, old, old._replace(content=spliced(cast(list[Splice], edits))))
                case Create(path, content, is_executable, copy_of):
                    self._set(path, None, File(content, EXECUTABLE if is_executable else FILE), copy_of)
                case Link(path, target):
                    self._set(path, None, File(encode_path(target), LINK))
                case Delete(path, seen):
                    self._set(path, self._existing(path)._replace(content=seen), None)
                case Move(path, to):
                    self._set(to, None, self._existing(path), path)
                    self._set(path, self._existing(path), None)
                case Chmod(path, is_executable):
                    old = self._existing(path)
                    self._set(path, old, old._replace(mode=EXECUTABLE if is_executable else FILE))

    def _existing(self, path: str) -> File:
        file = self.file(path)
        assert file, f"{path} is no file"
        return file

    def _set(self, path: str, old: File | None, new: File | None, origin: str | None = None) -> None:
        if origin in self._writes:
            origin = self._writes[origin].origin or origin
        so_far = self._writes.get(path, Write(old, old, origin))
        assert so_far.after in (old, new), f"{path} is not as the edit saw it"
        self._writes[path] = so_far._replace(after=new)
