"""What the drop-in rules share: which copies a run answers for."""

from __future__ import annotations

import os
from collections.abc import Iterator

from driftgate.analysis.dropins.copies import Dropin, dropins
from driftgate.analysis.dropins.sources import Source, from_root, sources
from driftgate.base.errors import NotApplicable, Skipped
from driftgate.model.finding import Finding, Span
from driftgate.project import Project, per_project
from driftgate.repo.changeset import Changeset

_DEPENDENCY_FILES = frozenset(
    {"package.json", "package-lock.json", "npm-shrinkwrap.json", "pnpm-lock.yaml", "yarn.lock", "bun.lock", "bun.lockb"}
)


def every_dropin(project: Project) -> Iterator[Dropin]:
    """Ends in Skipped if a bundle is absent or invalid, and in NotApplicable if no file applies."""
    yield from dropins(project)
    for source in sources(project):
        if source.absence or source.fault:
            raise Skipped(source.absence or f"the bundle of {source.title} is invalid")
    if not dropins(project):
        raise NotApplicable


def dropins_in_scope(project: Project) -> Iterator[Dropin]:
    for dropin in every_dropin(project):
        if may_have_changed(project, dropin.source) or project.scope.has(dropin.copy.dest, dropin.copy.path):
            yield dropin


def may_have_changed(project: Project, source: Source) -> bool:
    """Whether the run covers something that decides which version of the bundle is installed."""
    real = from_root(project.repository, os.path.realpath(project.repository.on_disk(source.manifest)))
    return _covers_dependencies(project) or project.scope.has(source.manifest, real)


@per_project
def _covers_dependencies(project: Project) -> bool:
    return bool(project.scope.paths.ending_in(*(f"/{name}" for name in _DEPENDENCY_FILES)))


def finding_in(
    dropin: Dropin, message: str, remedy: str, line: int | None = None, fix: Changeset | None = None
) -> Finding:
    """The caller has judged the scope, which is wider than the paths shown."""
    copy = dropin.copy
    related = (*([Span(copy.dest)] if copy.dest != copy.path else []), Span(dropin.source.manifest))
    return Finding(copy.path, message, remedy, line, related=related, always_in_scope=True, subject="drop-in", fix=fix)
