"""Asks a finding's fixer, and holds its answer to what no fix may do."""

from __future__ import annotations

from collections.abc import Iterable
from contextlib import suppress
from importlib import import_module

from driftgate.base.errors import ParseError, Refused, Unwritable
from driftgate.engine import with_staging_hint
from driftgate.fixes import FIXERS
from driftgate.model.finding import Result
from driftgate.project import Project
from driftgate.repo.changeset import Changeset, Chmod, Plan, paths_of


def offer(project: Project, result: Result) -> Changeset | None:
    """Raises Unwritable."""
    finding = result.finding
    if finding.fix or finding.evidence is None or result.rule not in FIXERS:
        return finding.fix
    fixer = getattr(import_module(f"{__package__}.{FIXERS[result.rule]}"), result.rule.replace("-", "_"))
    try:
        fix: Changeset | None = fixer(project, finding, *finding.evidence)
    except (Refused, ParseError, UnicodeError):  # another finding says what is wrong with that file
        return None
    if not (fix and fix.edits):
        return None
    for path in paths_of(fix):
        if reason := why_not_ours(project, path):
            raise Unwritable(reason)
    return fix._replace(title=f"{fix.title} Run the generator again.") if finding.generated else fix


def why_not_ours(project: Project, path: str) -> str | None:
    from driftgate.analysis.provenance import foreign_source

    snapshot = project.snapshot
    if project.is_excluded(path):
        return f"`exclude` covers {path}"
    if not snapshot.mode(path) and not snapshot.is_missing(path):
        if snapshot.is_ignored(path):
            return f"git ignores {path}"
        return f"git does not track what is at {path}"
    source = foreign_source(project, path) if snapshot.mode(path) else None
    return source and f"{path} {source}; correct it at its source"


def with_offers(project: Project, results: Iterable[Result]) -> list[Result]:
    """For a report: each finding with the fix that `driftgate fix` would try."""
    offered = []
    for result in results:
        with suppress(Unwritable):
            result = result.with_fix(offer(project, result))
        fix = result.finding.fix
        if fix and not result.fixed and (unstaged := _unstaged(project, fix)):
            result = with_staging_hint(result.with_fix(None), unstaged)
        offered.append(result)
    return offered


def _unstaged(project: Project, fix: Changeset) -> list[str]:
    """Its files that `fix --changed` would leave: it has written them already, or they have other edits."""
    snapshot = project.snapshot
    if snapshot.origin != "index":
        return []
    paths = paths_of(fix)
    if edited := [path for path in paths if path in snapshot.differs_on_disk]:
        return edited
    if all(map(snapshot.mode, paths)) and not any(isinstance(edit, Chmod) for edit in fix.edits):
        return []
    from driftgate.repo.writer import is_written

    writes = Plan(snapshot, [fix]).writes
    return list(writes) if all(is_written(project.repository, *one) for one in writes.items()) else []
