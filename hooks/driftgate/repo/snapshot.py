"""The files of the work tree, of the index or of one commit, as the rules see them.

Unless a method says otherwise it follows symlinks inside the repository, as the tools do.
"""

from __future__ import annotations

import os
from collections.abc import Container, Iterator, Mapping
from contextlib import suppress
from functools import cached_property
from typing import Literal

from driftgate.base.errors import Refused, Unavailable
from driftgate.base.paths import ancestors, is_outside, join
from driftgate.base.record import NamedTuple
from driftgate.repo import disk
from driftgate.repo.footprint import key
from driftgate.repo.git import decode_path, encode_path
from driftgate.repo.ignores import OtherIgnores
from driftgate.repo.path_set import PathSet
from driftgate.repo.repository import Repository

FILE, EXECUTABLE, LINK, SUBMODULE = "100644", "100755", "120000", "160000"
_MAX_LINK_HOPS = 40  # as in Linux

Kind = Literal["file", "folder", "missing", "loop", "outside", "submodule"]


Origin = Literal["work tree", "index", "commit"]


class Resolved(NamedTuple):
    kind: Kind
    path: str
    """The real path of a file or folder, or where the missing thing would be."""


class Snapshot:
    def __init__(self, repository: Repository, entries: dict[str, str], origin: Origin) -> None:
        """`entries` gives each path's mode, followed by git's object id where git has one."""
        self.repository = repository
        self.origin = origin
        self.from_work_tree: Container[str] = ()
        """Files of the index that are read as they are on disk."""
        self._entries = entries
        self.differs_on_disk: set[str] = set()
        """The staged files read so far that have further edits."""
        self._as_on_disk: dict[str, bool] = {}
        self._laid: dict[str, bytes] = {}
        self._staged: dict[str, bytes | None] = {}
        self._footprint = repository.footprint
        self.paths = PathSet(entries, self._footprint.names if self._footprint else None)
        """Every file, link and submodule by its own name."""
        self._resolved: dict[str, Resolved] = {"": Resolved("folder", "")}

    def overlaid(self, files: Mapping[str, tuple[bytes, str] | None]) -> Snapshot:
        """With these contents and modes; None takes a file away."""
        entries = {path: entry for path, entry in self._entries.items() if files.get(path, True)}
        entries |= {path: file[1] + self._entries.get(path, "")[6:] for path, file in files.items() if file}
        overlay = Snapshot(self.repository, entries, self.origin)
        overlay.from_work_tree = self.from_work_tree
        overlay._laid = self._laid | {path: file[0] for path, file in files.items() if file}
        return overlay

    def mode(self, path: str) -> str | None:
        """Git's mode of exactly this path; no link is followed."""
        if self._footprint:
            self._footprint.names.add(key(path))
        entry = self._entries.get(path)
        return entry and entry[:6]

    def object_id(self, path: str) -> str | None:
        """The blob that the index or commit has for exactly this path. The work tree may differ from it."""
        if self._footprint:
            self._footprint.contents.add(key(path))
        fields = self._entries.get(path, "").split(" ")
        return max(fields[1:], key=len) if len(fields) > 1 else None

    def is_tracked(self, path: str) -> bool:
        return self.object_id(path) is not None

    def is_link(self, path: str) -> bool:
        """Whether the last part of the path is a symlink."""
        return self.mode(self._in_real_folder(path)) == LINK

    def link_target(self, path: str) -> str:
        path = self._in_real_folder(path)
        try:
            return decode_path(self._content(path) or b"")
        except Refused:
            return ""

    def is_file(self, path: str) -> bool:
        return self.resolve(path).kind == "file"

    def is_folder(self, path: str) -> bool:
        return self.resolve(path).kind == "folder"

    def exists(self, path: str) -> bool:
        return self.resolve(path).kind in ("file", "folder")

    def is_executable(self, path: str) -> bool:
        return self.mode(self.real(path)) == EXECUTABLE

    def real(self, path: str) -> str:
        """The one name of a file that can be reached by several."""
        return self.resolve(path).path

    def is_missing(self, path: str) -> bool:
        """Provably absent. False for what cannot be judged: ignored, in a submodule or outside the repository."""
        kind, real = self.resolve(path)
        return kind == "loop" or (kind == "missing" and not self.is_ignored(real))

    def is_ignored(self, path: str) -> bool:
        """By this snapshot's own `.gitignore` files. One that cannot be read may cover anything."""
        names = [join(folder, ".gitignore") for folder in ancestors(path)]
        try:
            if self.repository.git is None or all(map(self._is_as_on_disk, names)):
                return self.repository.is_ignored(path)
            self._ignores.add({name: content for name in names if (content := self._ignore_file(name))})
        except Refused:
            return True
        return self._ignores.covers(path)

    @cached_property
    def _ignores(self) -> OtherIgnores:
        return self.repository.other_ignores()

    def _is_as_on_disk(self, name: str) -> bool:
        if name not in self._as_on_disk:
            self._as_on_disk[name] = self._ignore_file(name) == self.repository.read(name, follow=False)
        return self._as_on_disk[name]

    def _ignore_file(self, name: str) -> bytes | None:
        if self.mode(name) in (FILE, EXECUTABLE):
            return self.read(name)
        return None if self.origin == "commit" else self.repository.read(name, follow=False)  # it may ignore itself

    def is_unadded(self, path: str) -> bool:
        """On disk but not in the snapshot, so that the remedy is `git add`."""
        kind, real = self.resolve(path)
        if self.origin == "commit" or kind != "missing":
            return False
        folder, _, name = real.rpartition("/")
        return name in disk.children(self.repository.on_disk(folder))  # in this letter case

    def read(self, path: str) -> bytes | None:
        """A file's bytes, or None if it is no file. Raises Refused; `Project.text` reports that for you."""
        kind, real = self.resolve(path)
        if kind != "file":
            return None
        content = self._content(real)
        if content is None:
            raise Unavailable("is neither on disk nor in git's object store", "Check it out.")
        return content

    def children(self, folder: str) -> list[str]:
        """The sorted names directly in a folder."""
        kind, real = self.resolve(folder)
        return self.paths.children(real) if kind == "folder" else []

    def below(self, folder: str) -> list[str]:
        """The files and links under a real folder, by their own names; no link is followed."""
        return self.paths.below(folder)

    def links_below(self, folder: str) -> list[str]:
        return [path for path in self.below(folder) if self._entries[path].startswith(LINK)]

    def walk(self, folder: str) -> Iterator[str]:
        """Every file under a folder, by its name through that folder. Each linked folder is entered once."""
        waiting, entered = [folder], set()
        while waiting:
            name = waiting.pop(0)
            kind, real = self.resolve(name)
            if kind != "folder" or real in entered:
                continue
            entered.add(real)
            for path in self.below(real):
                seen_as = join(name, path[len(real) :].lstrip("/"))
                mode = self.mode(path)
                if mode in (FILE, EXECUTABLE) or self.is_file(path):
                    yield seen_as
                elif mode == LINK and not (path + "/").startswith(join(self.real(path), "")):
                    waiting.append(seen_as)

    def named(self, *names: str) -> list[str]:
        """The paths at any depth that end in one of these names, such as `AGENTS.md` or `.claude/CLAUDE.md`."""
        return self.paths.ending_in(*(f"/{name}" for name in names))

    def resolve(self, path: str) -> Resolved:
        """Where a path leads. It may hold `.` and `..`; an absolute or `~` path is outside."""
        if path not in self._resolved:
            mode = self.mode(path)
            if mode in (FILE, EXECUTABLE):
                return Resolved("file", path)
            folder, _, name = path.rpartition("/")
            if is_outside(path):
                self._resolved[path] = Resolved("outside", path)
            elif mode or name in ("", ".", "..") or not self.paths.holds(folder):
                self._resolved[path] = self._follow(path)
            else:  # a plain name in a real folder, as most are
                self._resolved[path] = Resolved("folder" if self.paths.holds(path) else "missing", path)
        return self._resolved[path]

    def _follow(self, path: str) -> Resolved:
        real: list[str] = []
        waiting, hops = path.split("/")[::-1], 0
        while waiting:
            part = waiting.pop()
            if part in ("", "."):
                continue
            if part == "..":
                if not real:
                    return Resolved("outside", path)
                real.pop()
                continue
            here = "/".join((*real, part))
            mode = self.mode(here)
            if mode == LINK:
                target, hops = self.link_target(here), hops + 1
                if hops > _MAX_LINK_HOPS:
                    return Resolved("loop", path)
                if is_outside(target):
                    return Resolved("outside", path)
                waiting += target.split("/")[::-1]
            elif mode == SUBMODULE:
                return Resolved("submodule", here)
            elif mode and not any(waiting):
                return Resolved("file", here)
            elif not mode and self.paths.holds(here):
                real.append(part)
            else:
                return _missing("/".join((here, *waiting[::-1])))
        return Resolved("folder", "/".join(real))

    def _in_real_folder(self, path: str) -> str:
        if path in self.paths:
            return path
        folder, _, name = path.rpartition("/")
        return join(self.real(folder), name)

    def _content(self, path: str) -> bytes | None:
        if path in self._laid:
            return self._laid[path]
        object_id = self.object_id(path)
        is_staged = self._entries.get(path, "").endswith(" 0")  # a file in conflict has no staged content
        if self.origin == "index" and object_id and is_staged and path not in self.from_work_tree:
            if path not in self._staged:
                self._staged[path] = self._staged_content(path, object_id)
            return self._staged[path]
        content = None if self.origin == "commit" else self._on_disk(path)
        if content is None and object_id:
            return self.repository.blob(object_id)  # a commit, or left out by a sparse checkout
        return content

    def _staged_content(self, path: str, object_id: str) -> bytes | None:
        from driftgate.repo.staged import staged_content

        on_disk = None
        with suppress(Refused):
            on_disk = self._on_disk(path)
        staged = staged_content(self.repository, path, object_id, on_disk)
        if on_disk not in (None, staged):
            self.differs_on_disk.add(path)
        return staged

    def _on_disk(self, path: str) -> bytes | None:
        target = self.repository.link_target(path) if self.mode(path) == LINK else None
        # With core.symlinks=false a link is checked out as a file that holds its target.
        return self.repository.read(path, follow=False) if target is None else encode_path(target)


def _missing(path: str) -> Resolved:
    normal = os.path.normpath(path).replace(os.sep, "/")
    return Resolved("outside" if normal.partition("/")[0] == ".." else "missing", normal)
