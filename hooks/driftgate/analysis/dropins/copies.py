"""The project's copy of each bundled file: where it is or belongs, and whether it may be written."""

from __future__ import annotations

import os
from collections.abc import Iterator

from driftgate.analysis.dropins.manifest import Shipped
from driftgate.analysis.dropins.owners import SKILL_FOLDERS, owner_of
from driftgate.analysis.dropins.section import with_lf
from driftgate.analysis.dropins.sources import Source, from_root, sources
from driftgate.base.paths import ancestors, join
from driftgate.base.record import NamedTuple
from driftgate.formats.text import decode
from driftgate.project import Project, per_project
from driftgate.repo import disk


class Copy(NamedTuple):
    dest: str
    path: str
    """The real name of `dest`; `dest` itself where that lies outside the repository."""
    obstacle: str
    """Why nothing may be written there, if so."""


class Dropin(NamedTuple):
    source: Source
    shipped: Shipped
    base: str
    """The folder that the manifest's `dest` counts from."""
    copy: Copy


@per_project
def dropins(project: Project) -> tuple[Dropin, ...]:
    """One for each real file. Where workspaces install different versions, the newest counts."""
    found = (
        Dropin(source, shipped, base, locate(project, join(base, shipped.dest)))
        for source in sources(project)
        for shipped in source.files
        if shipped.owner.is_managed(project.config.dropins)
        for base in _bases(project, source, shipped)
    )
    newest: dict[str, Dropin] = {}
    for dropin in sorted(found, key=lambda one: one.shipped.section.precedence or (), reverse=True):
        newest.setdefault(dropin.copy.path, dropin)
    return tuple(newest.values())


def _bases(project: Project, source: Source, shipped: Shipped) -> list[str]:
    """From the dependent package upwards: the folders that have a copy, or else the nearest that uses the tool."""
    folders = (source.folder, *ancestors(source.folder))
    holding = [folder for folder in folders if is_there(project, join(folder, shipped.dest))]
    using = [folder for folder in folders if any(is_there(project, join(folder, one)) for one in shipped.owner.places)]
    return holding or using[:1]


def is_there(project: Project, path: str) -> bool:
    """In git or on disk: an ignored drop-in is still managed."""
    return project.snapshot.exists(path) or os.path.exists(project.repository.on_disk(path))


def locate(project: Project, dest: str) -> Copy:
    repository, snapshot = project.repository, project.snapshot
    place = repository.on_disk(dest)
    # The index knows a link even where the checkout holds a plain file in its place.
    real = os.path.realpath(repository.on_disk(snapshot.real(dest)) if snapshot.exists(dest) else place)
    if not disk.is_inside(real, repository.root):
        return Copy(dest, dest, "a link leads out of the repository")
    path = from_root(repository, real)
    if snapshot.resolve(path).kind == "submodule":
        return Copy(dest, path, "it lies in a submodule")
    if "node_modules" in path.split("/"):
        return Copy(dest, dest, "a link leads into node_modules")
    if not is_there(project, path) and (os.path.lexists(place) or snapshot.is_link(dest)):
        return Copy(dest, dest, "a broken link is in its place")
    return Copy(dest, path, "a folder is in its place" if os.path.isdir(real) else "")


def is_absent(project: Project, copy: Copy) -> bool:
    return not (project.snapshot.is_file(copy.path) or os.path.isfile(project.repository.on_disk(copy.path)))


@per_project
def content_of(project: Project, copy: Copy) -> bytes | None:
    """None where the file is absent, or refused and reported as that."""
    with project.reading(copy.path):
        snapshot, path = project.snapshot, copy.path
        content = snapshot.read(path) if snapshot.is_file(path) else disk.read(project.repository.on_disk(path))
        decode(content or b"")
        return content
    return None


def twins(project: Project, dropin: Dropin, content: bytes) -> Iterator[tuple[Copy, bytes]]:
    """The identical copies in other tools' skills folders, unless a bundle manages them in their own right."""
    dest = dropin.shipped.dest
    if not dest.startswith(SKILL_FOLDERS):
        return
    taken = {one.copy.path for one in dropins(project)}
    for folder in SKILL_FOLDERS:
        name = folder + dest.split("/", 2)[2]
        copy, owner = locate(project, join(dropin.base, name)), owner_of(name)
        is_ours = owner and owner.is_managed(project.config.dropins) and not project.is_excluded(copy.path)
        if is_ours and not copy.obstacle and copy.path not in taken:
            taken.add(copy.path)
            other = content_of(project, copy)
            if other is not None and with_lf(other) == with_lf(content):
                yield copy, other
