"""Annotations for GitHub Actions."""

from __future__ import annotations

from collections.abc import Iterator

from driftgate.engine import Report
from driftgate.model.finding import FAIL, INFO, WARN, Result
from driftgate.output.causes import location
from driftgate.output.terminal import inert
from driftgate.output.text import totals

_COMMANDS = {FAIL: "error", WARN: "warning", INFO: "notice"}


def render(report: Report, *, verbose: bool) -> Iterator[str]:
    yield from (_annotation(result) for result in report.results if verbose or result.needs_attention)
    yield totals(report)


def _annotation(result: Result) -> str:
    finding = result.finding
    properties = {"file": finding.path, "line": finding.line, "col": finding.column, "title": result.rule}
    given = ",".join(f"{name}={_property(str(value))}" for name, value in properties.items() if value)
    lines = [
        finding.message,
        *finding.details,
        finding.remedy,
        *(f"See {location(*place)}" for place in finding.related),
    ]
    return f"::{_COMMANDS[result.level]} {given}::{'%0A'.join(map(_data, lines))}"


def _data(text: str) -> str:
    return inert(text).replace("%", "%25")


def _property(text: str) -> str:
    return _data(text).replace(":", "%3A").replace(",", "%2C")
