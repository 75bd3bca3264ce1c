"""Resources that cannot be had in another tool."""

from __future__ import annotations

from collections.abc import Iterator

from driftgate.analysis.parity.row import MISSING, OK, UNSUPPORTED, Row, place_of
from driftgate.base.errors import NotApplicable
from driftgate.model.finding import INFO, Finding
from driftgate.model.items import KINDS
from driftgate.project import Project
from driftgate.rules.parity.agreement.findings import about, compared, described, titles
from driftgate.rules.rule import rule


@rule(INFO)
def platform_only(project: Project) -> Iterator[Finding]:
    """A resource needs a tool, event, handler type or transport that another tool in play lacks.

    This stands in place of a `-missing` warning, as there is nothing to port.

    Example: a `SubagentStop` hook has no equivalent in Gemini CLI, and an SSE server none in Codex.

    Remedy: none is needed. To share it, rewrite it without what the other tool lacks.
    """
    is_applicable = False
    for kind in KINDS:
        try:
            rows = compared(project, kind)
        except NotApplicable:
            continue
        is_applicable = True
        yield from (_finding(row) for row in rows if row.tools(UNSUPPORTED) and not row.tools(MISSING))
    if not is_applicable:
        raise NotApplicable


def _finding(row: Row) -> Finding:
    reasons = "; ".join(f"{titles([tool])} lacks {row.cells[tool].reason}" for tool in row.tools(UNSUPPORTED))
    message = f"{described(row)} is for {titles(row.tools(OK))} only: {reasons}"
    label = f"INTENTIONALLY_{'_AND_'.join(row.tools(OK)).upper()}_ONLY"
    finding = about(row, place_of(row.items[0]), message, "Nothing to do, unless it can be rewritten without that.")
    return finding._replace(label=label, subject=row.kind)
