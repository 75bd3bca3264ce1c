"""The whole comparison with its verdict, as `driftgate parity` shows it."""

from __future__ import annotations

from driftgate.analysis import parity
from driftgate.analysis.parity.row import MISSING, NOT_LOADED, OK, UNSUPPORTED, Row, place_of
from driftgate.base.record import NamedTuple
from driftgate.engine import Report
from driftgate.model.finding import FAIL, INFO, WARN, Result, Span
from driftgate.model.root import TOP, Root
from driftgate.model.tool import KINDS, Tool
from driftgate.project import Project
from driftgate.rules.parity import agreement
from driftgate.tools import loaded

CONFIGURED, SKILLS_ONLY, NOT_CONFIGURED = "CONFIGURED", "SKILLS_ONLY", "NOT_CONFIGURED"
ACCEPTED = "ACCEPTED"
"""A gap or a drift that the settings or the baseline keep from being reported."""
_Key = tuple[str, str | None, Span]


class Line(NamedTuple):
    row: Row
    labels: tuple[str, ...]
    """Empty where the tools agree."""


class Matrix(NamedTuple):
    platforms: dict[Tool, str]
    lines: list[Line]
    actions: list[Result]
    """Gravest first."""
    notes: list[Result]
    verdict: str


def matrix(project: Project, report: Report, root: Root = TOP) -> Matrix:
    """The actions and the verdict are for all that lies below the root."""
    if root != TOP:
        report = report._replace(results=[one for one in report.results if one.finding.path.startswith(root.place(""))])
    labels: dict[_Key, list[str]] = {}
    for result in report.results:
        kind = result.finding.subject if result.rule == "platform-only" else result.rule.partition("-")[0]
        if result.finding.label and result.rule in agreement.RULES:
            for place in result.finding.places:
                labels.setdefault(_key(kind, result.finding.name, place), []).append(result.finding.label)
    rows = (row for kind in KINDS for row in sorted(parity.rows(project, root, kind), key=lambda row: row.name))
    lines = [Line(row, _labels(row, labels)) for row in rows]
    actions = [result for level in (FAIL, WARN) for result in report.results if result.level == level]
    notes = [result for result in report.results if result.level == INFO]
    verdict = "FAIL" if report.count(FAIL) else "WARNINGS" if report.count(WARN) else "PASS"
    return Matrix(
        {tool: _standing(project, tool) for tool in loaded.tools_at(root) if tool.is_compared},
        lines,
        actions,
        notes,
        verdict,
    )


def _key(kind: str, name: str | None, place: Span) -> _Key:
    """One file can hold several hooks of one name."""
    return kind, name, place if kind == "hook" else Span(place.path)


def _labels(row: Row, reported: dict[_Key, list[str]]) -> tuple[str, ...]:
    labels = [label for item in row.items for label in reported.get(_key(row.kind, row.name, place_of(item)), ())]
    if row.tools(NOT_LOADED):
        labels.insert(0, NOT_LOADED)
    if not labels and row.tools(OK) and (row.drifted or row.tools(MISSING) or row.tools(UNSUPPORTED)):
        labels.append(ACCEPTED)
    return tuple(dict.fromkeys(labels))


def _standing(project: Project, tool: Tool) -> str:
    if tool in loaded.in_play(project, tool.root):
        return CONFIGURED
    return SKILLS_ONLY if tool in loaded.in_play(project, tool.root, "skill") else NOT_CONFIGURED
