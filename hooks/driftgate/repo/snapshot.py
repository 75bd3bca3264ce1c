"""The files of the work tree or of one commit, as the rules see them.

Paths are relative to the root, with `/`; the root itself is "". Unless a method says otherwise it
follows symlinks inside the repository, as the tools do.
"""

from __future__ import annotations

import os
from bisect import bisect_left
from collections.abc import Iterator
from functools import cached_property
from typing import Literal

from driftgate.base.errors import Refused
from driftgate.base.paths import is_outside, join
from driftgate.base.record import NamedTuple
from driftgate.repo import disk
from driftgate.repo.git import decode_path
from driftgate.repo.repository import Repository

FILE, EXECUTABLE, LINK, SUBMODULE = "100644", "100755", "120000", "160000"
_MAX_LINK_HOPS = 40  # as in Linux

Kind = Literal["file", "folder", "missing", "loop", "outside", "submodule"]


class Resolved(NamedTuple):
    kind: Kind
    path: str
    """The real path of a file or folder, or where the missing thing would be."""


class Snapshot:
    def __init__(self, repository: Repository, entries: dict[str, str], *, is_work_tree: bool) -> None:
        """`entries` gives each path's mode, followed by git's object id where git has one."""
        self.repository = repository
        self.is_work_tree = is_work_tree
        self._entries = entries
        self._resolved: dict[str, Resolved] = {"": Resolved("folder", "")}

    @cached_property
    def paths(self) -> list[str]:
        """Every file, link and submodule by its own name, sorted."""
        return sorted(self._entries)

    def mode(self, path: str) -> str | None:
        """Git's mode of exactly this path; no link is followed."""
        entry = self._entries.get(path)
        return entry and entry[:6]

    def object_id(self, path: str) -> str | None:
        """The blob that the index or commit has for exactly this path. The work tree may differ from it."""
        fields = self._entries.get(path, "").split(" ")
        return max(fields[1:], key=len) if len(fields) > 1 else None

    def is_tracked(self, path: str) -> bool:
        return self.object_id(path) is not None

    def is_link(self, path: str) -> bool:
        """Whether the last part of the path is a symlink."""
        return self.mode(self._in_real_folder(path)) == LINK

    def link_target(self, path: str) -> str:
        path = self._in_real_folder(path)
        if self.is_work_tree and os.path.islink(place := self.repository.on_disk(path)):
            return os.readlink(place).replace(os.sep, "/")
        # With core.symlinks=false a link is checked out as a file that holds its target.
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
        return kind == "loop" or (kind == "missing" and not self.repository.is_ignored(real))

    def is_unadded(self, path: str) -> bool:
        """On disk but not in the snapshot, so that the remedy is `git add`."""
        kind, real = self.resolve(path)
        if not self.is_work_tree or kind != "missing":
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
            raise Refused("is neither on disk nor in git's object store", "Check it out.")
        return content

    def children(self, folder: str) -> list[str]:
        """The sorted names directly in a folder."""
        kind, real = self.resolve(folder)
        if kind != "folder":
            return []
        prefix, names = real and real + "/", set()
        index, end = self._span(real)
        while index < end:
            name, is_folder, _ = self.paths[index][len(prefix) :].partition("/")
            names.add(name)
            index = self._span(prefix + name)[1] if is_folder else index + 1
        return sorted(names)

    def below(self, folder: str) -> list[str]:
        """The files and links under a real folder, by their own names; no link is followed."""
        start, end = self._span(folder)
        return self.paths[start:end]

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
        return sorted({path for name in names for path in self._search(f"/{name}\0")})

    def containing(self, fragment: str) -> list[str]:
        """The paths that hold this text, each read with a leading `/`: `/.claude/rules/` finds any depth."""
        return list(self._search(fragment))

    def resolve(self, path: str) -> Resolved:
        """Where a path leads. It may hold `.` and `..`; an absolute or `~` path is outside."""
        if path not in self._resolved:
            mode = self.mode(path)
            if mode in (FILE, EXECUTABLE):
                return Resolved("file", path)
            folder, _, name = path.rpartition("/")
            if is_outside(path):
                self._resolved[path] = Resolved("outside", path)
            elif mode or name in ("", ".", "..") or not self._holds_files(folder):
                self._resolved[path] = self._follow(path)
            else:  # a plain name in a real folder, as most are
                self._resolved[path] = Resolved("folder" if self._holds_files(path) else "missing", path)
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
            elif not mode and self._holds_files(here):
                real.append(part)
            else:
                return _missing("/".join((here, *waiting[::-1])))
        return Resolved("folder", "/".join(real))

    def _in_real_folder(self, path: str) -> str:
        if path in self._entries:
            return path
        folder, _, name = path.rpartition("/")
        return join(self.real(folder), name)

    def _content(self, path: str) -> bytes | None:
        content = disk.read(self.repository.on_disk(path), follow=False) if self.is_work_tree else None
        if content is None and (object_id := self.object_id(path)):
            return self.repository.blob(object_id)  # a commit, or left out by a sparse checkout
        return content

    def _holds_files(self, folder: str) -> bool:
        paths, prefix = self.paths, folder and folder + "/"
        index = bisect_left(paths, prefix)
        return index < len(paths) and paths[index].startswith(prefix)

    def _span(self, folder: str) -> tuple[int, int]:
        if not folder:
            return 0, len(self.paths)
        return bisect_left(self.paths, folder + "/"), bisect_left(self.paths, folder + "0")  # "0" follows "/"

    @cached_property
    def _listing(self) -> str:
        # One search through one string is many times faster than a loop over 100,000 paths.
        return "\0/" + "\0/".join(self.paths) + "\0"

    def _search(self, fragment: str) -> Iterator[str]:
        listing, end = self._listing, 0
        while (hit := listing.find(fragment, end + 1)) >= 0:
            start, end = listing.rfind("\0", 0, hit), listing.index("\0", hit)
            yield listing[start + 2 : end]


def _missing(path: str) -> Resolved:
    normal = os.path.normpath(path).replace(os.sep, "/")
    return Resolved("outside" if normal.partition("/")[0] == ".." else "missing", normal)
