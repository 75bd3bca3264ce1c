"""Where a reference leads in a snapshot."""

from __future__ import annotations

from bisect import bisect_left
from collections.abc import Iterable
from posixpath import normpath

from driftgate.base.paths import join, parent
from driftgate.project import Project, per_project

_SPECIMEN_MARKS = ("example", "sample", "template")


def find(project: Project, bases: Iterable[str], path: str) -> str | None:
    """The file, folder or link that a path names from the first base that has one."""
    snapshot, first = project.snapshot, path.partition("/")[0]
    for base in bases:
        if first in _names(project, base):
            place = placed(base, path)
            kind, real = snapshot.resolve(place)
            if kind in ("file", "folder", "submodule"):
                return real
            if snapshot.is_link(place):
                return place  # the name is there, wherever it leads
    return None


@per_project
def _names(project: Project, folder: str) -> frozenset[str]:
    return frozenset((".", "..", *project.snapshot.children(folder)))


def is_provably_missing(project: Project, bases: Iterable[str], path: str, former: str | None) -> bool:
    """For a path that leads nowhere: whether no place that it could mean is ignored or outside the repository."""
    snapshot = project.snapshot
    if former and not snapshot.exists(former):
        return snapshot.is_missing(former) and not has_specimen(project, former)
    places = [place for base in bases if not (place := placed(base, path)).startswith("..")]
    return bool(former) or (
        bool(places) and all(snapshot.is_missing(one) and not has_specimen(project, one) for one in places)
    )


def has_specimen(project: Project, path: str) -> bool:
    """Whether each user makes the file from one beside it, such as `AGENTS.md.example` or `config.sample.json`."""
    start, dot, ending = path.rpartition(".")
    names = (name for mark in _SPECIMEN_MARKS for name in (f"{path}.{mark}", f"{start}.{mark}{dot}{ending}"))
    return any(map(project.snapshot.is_file, names))


def with_one_climb_less(project: Project, path: str, written: str) -> str | None:
    """What a link in or at `path` would lead to without one `../`, where as written it leaves the repository."""
    if written.startswith("../") and placed(parent(path), written).partition("/")[0] == "..":
        place = placed(parent(path), written[3:])
        if written[3:].strip("./") and place != path and project.snapshot.exists(place):
            return place
    return None


def placed(base: str, path: str) -> str:
    return normpath(join(base, path))


def real_place(project: Project, base: str, path: str) -> str:
    """Where the path would be, links followed. Most ways end at their first step, which is quick to see."""
    if path.partition("/")[0] in _names(project, base):
        return project.snapshot.real(placed(base, path))
    return placed(project.snapshot.real(base), path)


@per_project
def ending_in(project: Project, path: str) -> list[str]:
    """The files and folders at any depth whose last parts are this path."""
    backwards, tail = _backwards(project), normpath(path)[::-1]
    matches = backwards[bisect_left(backwards, tail + "/") : bisect_left(backwards, tail + "0")]  # "0" follows "/"
    return [match[-2::-1] for match in matches]


@per_project
def _backwards(project: Project) -> list[str]:
    """Every `/path` and `/folder`, spelled backwards and sorted."""
    paths = set(level := list(project.snapshot.paths))
    while level := list({path.rpartition("/")[0] for path in level} - paths - {""}):
        paths.update(level)
    return sorted(f"/{path}"[::-1] for path in paths)


def in_other_case(project: Project, bases: Iterable[str], path: str) -> str | None:
    """What a file system that ignores letter case, or the form of accents, would open."""
    for base in bases:
        found, rest = ("", placed(base, path)) if path.startswith(("./", "../")) else (base, path.rstrip("/"))
        for part in rest.split("/"):
            if not (found := _folded_children(project, found).get(_folded(part), "")):
                break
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
