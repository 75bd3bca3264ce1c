"""Remedies that have been tried."""

from __future__ import annotations

from driftgate.engine import Report
from driftgate.project import Project


def with_tried_remedies(project: Project, report: Report, *, is_full: bool = False) -> Report:
    """`port` is loaded only for a report that sends its reader there."""
    if not any(one.finding.porting and (is_full or one.needs_attention) for one in report.results):
        return report
    from driftgate.commands.port.remedies import with_working_remedies

    return report._replace(results=with_working_remedies(project, report.results, is_full=is_full))
