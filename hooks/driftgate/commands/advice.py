"""Remedies that have been tried, or that the reader may have followed already."""

from __future__ import annotations

from driftgate.base.wording import shell_word
from driftgate.engine import Report
from driftgate.model.finding import Result
from driftgate.project import Project
from driftgate.repo.listing import deleted_on_disk


def with_tried_remedies(project: Project, report: Report, *, is_full: bool = False) -> Report:
    """`port` is loaded only for a report that sends its reader there."""
    if not any(one.finding.porting and (is_full or one.needs_attention) for one in report.results):
        return report
    from driftgate.commands.port.remedies import with_working_remedies

    return report._replace(results=with_working_remedies(project, report.results, is_full=is_full))


def with_deletion_hints(project: Project, report: Report) -> Report:
    """Whoever has deleted a file as a remedy says, and hears of it again, needs to know why."""
    if project.snapshot.origin != "work tree":
        return report
    paths = filter(project.snapshot.mode, {one.finding.path for one in report.results})
    deleted = deleted_on_disk(project.repository, paths)

    def hinted(result: Result) -> Result:
        hint = f"The file's deletion counts only once it is staged: `git rm {shell_word(result.finding.path)}`."
        return result.with_remedy(f"{result.finding.remedy} {hint}")

    return report._replace(results=[hinted(one) if one.finding.path in deleted else one for one in report.results])
