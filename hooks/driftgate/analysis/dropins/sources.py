"""Finds each bundle on disk."""

from __future__ import annotations

import os
from collections.abc import Iterator

from driftgate.analysis.dropins import KERFJS, known_bundles
from driftgate.analysis.dropins.dependents import dependents
from driftgate.analysis.dropins.manifest import InvalidBundle, Shipped, read_manifest
from driftgate.base.paths import parent
from driftgate.base.record import NamedTuple
from driftgate.project import Project, per_project
from driftgate.project.settings import Bundle
from driftgate.repo import disk
from driftgate.repo.repository import Repository


class Source(NamedTuple):
    """A bundle as one folder of the project sees it."""

    bundle: Bundle
    folder: str
    asked_by: str
    """The `package.json` or the settings file that brings the bundle in."""
    manifest: str = ""
    """Relative to the root; it starts with `..` for a package that is installed above the repository."""
    files: tuple[Shipped, ...] = ()
    fault: InvalidBundle | None = None
    absence: str = ""
    """Why the bundle cannot be looked at on this machine."""

    @property
    def title(self) -> str:
        return self.bundle.package or self.manifest


@per_project
def sources(project: Project) -> tuple[Source, ...]:
    return tuple(source for bundle in known_bundles(project) for source in _sources_of(project, bundle))


def from_root(repository: Repository, place: str) -> str:
    return disk.relative(place, repository.root)


def _sources_of(project: Project, bundle: Bundle) -> Iterator[Source]:
    by_settings = Source(bundle, "", project.config.source or "")
    if bundle.manifest:
        yield _at_path(project, by_settings, bundle.manifest)
    elif bundle.package:
        for path in dependents(project, bundle.package):
            yield _in_package(project, Source(bundle, parent(path), path), bundle.package)
        is_undeclared = bundle is not KERFJS and not dependents(project, bundle.package)
        if is_undeclared and _installed(os.path.normpath(project.repository.on_disk("")), bundle.package):
            yield _in_package(project, by_settings, bundle.package)


def _at_path(project: Project, source: Source, name: str) -> Source:
    place = os.path.normpath(project.repository.on_disk(name))
    manifest = from_root(project.repository, place)
    if os.path.isfile(place):
        return _loaded(project, source, manifest)
    if project.snapshot.is_missing(manifest) and "node_modules" not in manifest.split("/"):
        return source._replace(manifest=manifest, fault=InvalidBundle("its manifest does not exist"))
    return source._replace(absence=f"{manifest} is not on this machine")


def _in_package(project: Project, source: Source, package: str) -> Source:
    folder = _installed(os.path.normpath(project.repository.on_disk(source.folder)), package)
    if folder is None:
        return source._replace(absence=f"{package} is not installed")
    place = os.path.join(folder, "ai", "manifest.json")
    if not os.path.lexists(place):
        return source._replace(absence=f"the installed {package} ships no ai/manifest.json")
    return _loaded(project, source, from_root(project.repository, place))


def _installed(folder: str, package: str) -> str | None:
    """As Node resolves it: the nearest `node_modules` upwards that has the package, links followed."""
    while not os.path.isdir(candidate := os.path.join(folder, "node_modules", package)):
        if folder == (folder := os.path.dirname(folder)):
            return None
    return candidate


def _loaded(project: Project, source: Source, manifest: str) -> Source:
    try:
        return source._replace(manifest=manifest, files=_files(project, manifest, source.bundle))
    except InvalidBundle as fault:
        return source._replace(manifest=manifest, fault=fault)


@per_project
def _files(project: Project, manifest: str, bundle: Bundle) -> tuple[Shipped, ...]:
    return tuple(read_manifest(project.repository.on_disk(manifest), bundle))
