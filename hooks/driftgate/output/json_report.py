"""The report for programs."""

from __future__ import annotations

import json
from typing import Any

from driftgate.engine import Report
from driftgate.model.finding import FAIL, INFO, WARN, Result

FORMAT_VERSION = 1


def dumps(document: dict[str, Any]) -> str:
    """ASCII only, so that it survives any terminal, and with nothing that a CI log would obey."""
    return json.dumps(document, indent=2).replace("##[", "#\\u0023[").replace("##vso[", "#\\u0023vso[")


def render(report: Report) -> str:
    return dumps(
        {
            "version": FORMAT_VERSION,
            "findings": [_finding(result) for result in report.results],
            "rules": {rule: outcome.state for rule, outcome in report.outcomes.items()},
            "reasons": {rule: outcome.reason for rule, outcome in report.outcomes.items() if outcome.reason},
            "summary": {
                "fail": report.count(FAIL),
                "warn": report.count(WARN),
                "info": report.count(INFO),
                "pass": report.passed,
                "fixed": sum(result.fixed for result in report.results),
            },
        }
    )


def _finding(result: Result) -> dict[str, Any]:
    finding = result.finding
    return {
        "rule": result.rule,
        "hook": result.hook,
        "level": result.level,
        "regression": result.regression,
        "path": finding.path,
        "line": finding.line,
        "column": finding.column,
        "message": finding.message,
        "remedy": finding.remedy,
        "details": finding.details,
        "cause": result.cause.id,
        "label": finding.label,
        "name": finding.name,
        "fixed": result.fixed,
        "fix": finding.fix and ("safe" if finding.fix.is_safe else "unsafe"),
        "related": [place._asdict() for place in finding.related],
    }
