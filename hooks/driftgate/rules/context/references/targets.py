"""Where a reference leads in a snapshot."""

from __future__ import annotations

from collections.abc import Iterable
from posixpath import normpath

from driftgate.project import Project, per_project
from driftgate.repo.snapshot import Snapshot, join


def find(snapshot: Snapshot, bases: Iterable[str], path: str) -> str | None:
    """The file, folder or link that a path names from the first base that has one."""
    for base in bases:
        place = placed(base, path)
        kind, real = snapshot.resolve(place)
        if kind in ("file", "folder", "submodule"):
            return real
        if snapshot.is_link(place):
            return place  # the name is there, wherever it leads
    return None


def placed(base: str, path: str) -> str:
    return normpath(join(base, path))


def ending_in(snapshot: Snapshot, path: str) -> list[str]:
    """The files and folders at any depth whose last parts are this path."""
    tail = "/" + normpath(path)
    folders = (f"/{name}".partition(tail + "/")[0] + tail for name in snapshot.containing(tail + "/"))
    return [*snapshot.named(tail[1:]), *dict.fromkeys(folder[1:] for folder in folders)]


def in_other_case(project: Project, bases: Iterable[str], path: str) -> str | None:
    """What a file system that ignores letter case, or the form of accents, would open."""
    for base in bases:
        found: str | None = ""
        for part in placed(base, path).split("/"):
            if found is not None:
                found = _folded_children(project, found).get(_folded(part))
        if found and found != placed(base, path):
            return found
    return None


@per_project
def _folded_children(project: Project, folder: str) -> dict[str, str]:
    return {_folded(name): join(folder, name) for name in project.snapshot.children(folder)}


def _folded(name: str) -> str:
    if name.isascii():
        return name.lower()
    from unicodedata import normalize

    return normalize("NFC", name).lower()


@per_project
def stems(project: Project, folder: str) -> frozenset[str]:
    """The names in a folder without their extensions, as an import or a wiki link gives them."""
    return frozenset(name.rpartition(".")[0] for name in project.snapshot.children(folder))
