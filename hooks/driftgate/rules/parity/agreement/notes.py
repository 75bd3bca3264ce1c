"""Differences that are no fault."""

from __future__ import annotations

from collections.abc import Iterator

from driftgate.analysis.parity.row import MISSING, OK, UNSUPPORTED, Row, place_of
from driftgate.analysis.parity.selection import about, compared
from driftgate.analysis.parity.servers import sign_in
from driftgate.base.errors import NotApplicable
from driftgate.model.finding import INFO, Finding
from driftgate.model.items import Server
from driftgate.model.tool import KINDS, titles
from driftgate.project import Project
from driftgate.rules.rule import rule


@rule(INFO)
def platform_only(project: Project) -> Iterator[Finding]:
    """A resource needs a tool, event, handler type or transport that another configured tool lacks.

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
    reasons = "; ".join(f"{tool.title} lacks {row.cells[tool].reason}" for tool in row.tools(UNSUPPORTED))
    message = f"{row.title} is for {titles(row.tools(OK))} only: {reasons}"
    label = f"INTENTIONALLY_{'_AND_'.join(tool.name for tool in row.tools(OK)).upper()}_ONLY"
    finding = about(row, place_of(row.items[0]), message, "Nothing to do, unless it can be rewritten without that.")
    return finding._replace(label=label, subject=row.kind)


@rule(INFO)
def mcp_auth_mismatch(project: Project) -> Iterator[Finding]:
    """The tools sign in to one server in different ways.

    Each may work, but a teammate who changes tools needs another credential.

    Example: Codex sends `bearer_token_env_var`, and Claude Code has no header and so signs in with OAuth.

    Remedy: use one way in all tools, or say in the README which credential each needs.
    """
    for row in compared(project, "mcp"):
        ways = {item.tool: sign_in(item) for item in row.items if isinstance(item, Server) and item.url}
        if len(set(ways.values())) > 1:
            each = "; ".join(f"{tool.title} uses {way}" for tool, way in ways.items())
            message = f"the tools sign in to {row.title} differently: {each}"
            remedy = "Use one way in all of them, or document what each needs."
            yield about(row, place_of(row.items[0]), message, remedy)._replace(label="AUTH_MISMATCH")
