"""A resource that some tools lack, as the rules report it and as `port` looks it up in the suppressions."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from driftgate.analysis import parity
from driftgate.analysis.parity.meaning import slug
from driftgate.analysis.parity.row import COVERED, OK, Row, place_of
from driftgate.analysis.parity.selection import about, is_recent, port_command
from driftgate.analysis.parity.skills import is_allow_listed
from driftgate.base.paths import file_name
from driftgate.model.finding import Finding, Span
from driftgate.model.items import Skill
from driftgate.model.tool import Tool, titles
from driftgate.project import Project


def rules_for_gap(row: Row, tool: Tool) -> list[str]:
    """The ids under which a team may have allowed this tool's lack."""
    rules = [f"{row.kind}-missing"]
    if row.kind == "command" and not tool.home("command"):
        rules.append("command-needs-skill")
    if row.kind == "skill" and tool.skills.lists_copies:
        rules.append("skill-gemini-only")
    return rules


def lacking(project: Project, row: Row, tools: Sequence[Tool]) -> Finding:
    """One finding for the resource, naming every tool that lacks it."""
    having = row.owners
    # The first release knew of fewer tools, and its baselines must go on hiding their gaps.
    keyed = [tool for tool in tools if tool.is_original] or tools
    homes = [Span(tool.home(row.kind) or tool.skills.homes[0]) for tool in tools]
    verbs = ("lacks" if len(tools) == 1 else "lack"), ("has" if len(having) == 1 else "have")
    message = f"{titles(tools)} {verbs[0]} {row.title}, which {titles(having)} {verbs[1]}"
    remedy = (
        f"`{port_command(row, *(f'--to {tool.name}' for tool in tools))}`, or record the difference under [[allow]]."
    )
    first = row.items[0]
    is_hidden = isinstance(first, Skill) and any(is_allow_listed(project, home.path, first) for home in homes)
    start = "Add an exception for it to `.gitignore` and run" if is_hidden else "Run"
    finding = about(row, place_of(first), message, f"{start} {remedy}", *homes)
    label = f"MISSING_FROM_{tools[0].name.upper()}" if len(tools) == 1 else f"{having[0].name.upper()}_ONLY"
    return finding._replace(
        label=label,
        spares_old=is_recent(project, having, tools),
        subject=" ".join(tool.name for tool in keyed),
        covers=(*finding.covers, *_places(row, tools)),
        was_sound=lambda old: _had(old, row, tools),
        # Whoever deletes or renames a resource seldom wants it back.
        regression_remedy=f"Remove or rename it for {titles(having)} too, bring it back with {remedy}",
    )


def _places(row: Row, tools: Sequence[Tool]) -> Iterator[str]:
    """Where a file would fill the gap, so that deleting one there brings the finding into scope."""
    yield from (f"{tool.home(row.kind)}/{slug(row.name)}.md" for tool in tools if row.kind in tool.hearsay_kinds)
    if row.kind in ("skill", "command"):
        names = {slug(row.name), *(file_name(item.folder) for item in row.items if isinstance(item, Skill))}
        yield from (f"{home}/{name}" for tool in tools for home in tool.sources("skill") for name in names)


def _had(old: Project, row: Row, tools: Sequence[Tool]) -> bool:
    """Only the loss of something that a tool had is a regression, so taking up a new tool never blocks."""
    known = [tool for tool in tools if row.kind not in tool.hearsay_kinds]
    for before in parity.earlier_rows(old, row):
        if not {*before.tools(OK), *before.tools(COVERED)}.isdisjoint(known):
            return True
    return False
