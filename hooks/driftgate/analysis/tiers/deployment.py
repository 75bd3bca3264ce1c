"""The adapters and settings that the tiers deploy."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator

from driftgate.analysis.tiers import ADAPTER, Layout, layouts
from driftgate.analysis.tiers.wiring import settings_paths
from driftgate.base.errors import NotApplicable, Skipped
from driftgate.model.finding import Finding
from driftgate.project import Project

REDEPLOY = "Run the bootstrap script again"


def adapters(project: Project) -> list[tuple[Layout, str]]:
    """Each tool's tier that has an adapter. Raises NotApplicable where none has."""
    pairs = ((layout, tool) for layout in layouts(project) for tool in layout.tools)
    found = [(layout, tool) for layout, tool in pairs if project.snapshot.is_file(layout.path(tool, ADAPTER))]
    if not found:
        raise NotApplicable
    return found


def tier_settings(project: Project) -> Iterator[tuple[Layout, str, str]]:
    """Each settings file that a tier has, with its tool."""
    for layout in layouts(project):
        for tool in layout.tools:
            yield from ((layout, tool, path) for path in settings_paths(layout, tool) if project.snapshot.is_file(path))


def each(checks: Iterable[Callable[[], Iterable[Finding]]]) -> Iterator[Finding]:
    """Run every check, so that one file that is absent or unreadable does not hide the findings in the others."""
    skipped, applied = None, False
    for check in checks:
        try:
            yield from check()
            applied = True
        except NotApplicable:
            continue
        except Skipped as error:
            skipped = skipped or error
    if skipped or not applied:
        raise skipped or NotApplicable
