"""SARIF 2.1.0, for code scanning."""

from __future__ import annotations

from collections import Counter
from hashlib import sha256
from typing import Any
from urllib.parse import quote

from driftgate import __version__
from driftgate.engine import Report
from driftgate.model.finding import FAIL, INFO, WARN, Result
from driftgate.output.json_report import dumps
from driftgate.repo.git import encode_path
from driftgate.rules import catalogue
from driftgate.rules.pages import Page, page

_LEVELS = {FAIL: "error", WARN: "warning", INFO: "note"}
# In a SARIF message, brackets make a link and braces a placeholder.
_ESCAPES = str.maketrans({"\\": "\\\\", "[": "\\[", "]": "\\]", "{": "{{", "}": "}}"})


def render(report: Report) -> str:
    known = catalogue()
    rule_ids = sorted({result.rule for result in report.results})
    occurrences: Counter[tuple[str, ...]] = Counter()
    results = []
    for result in report.results:
        occurrences[result.identity] += 1
        results.append(_result(result, rule_ids.index(result.rule), occurrences[result.identity]))
    driver = {"name": "driftgate", "version": __version__, "rules": [_rule(page(known[one])) for one in rule_ids]}
    return dumps(
        {
            "$schema": "https://json.schemastore.org/sarif-2.1.0.json",
            "version": "2.1.0",
            "runs": [{"tool": {"driver": driver}, "columnKind": "unicodeCodePoints", "results": results}],
        }
    )


def _rule(one: Page) -> dict[str, Any]:
    return {
        "id": one.id,
        "shortDescription": {"text": one.summary},
        "fullDescription": {"text": one.summary},
        "help": {"text": one.details, "markdown": one.details},
        "defaultConfiguration": {"level": _LEVELS[one.level]},
        "properties": {"tags": [one.hook]},
    }


def _result(result: Result, rule_index: int, occurrence: int) -> dict[str, Any]:
    finding = result.finding
    fingerprint = sha256(encode_path("\0".join(result.identity))).hexdigest()[:32]
    return {
        "ruleId": result.rule,
        "ruleIndex": rule_index,
        "level": _LEVELS[result.level],
        "message": {"text": f"{finding.message}. {finding.remedy}".translate(_ESCAPES)},
        "locations": [_location(finding.path, finding.line, finding.column)],
        "relatedLocations": [{"id": number, **_location(*place)} for number, place in enumerate(finding.related, 1)],
        "partialFingerprints": {"driftgate/v1": f"{fingerprint}:{occurrence}"},
        "properties": {"regression": result.regression, "fixed": result.fixed},
    }


def _location(path: str, line: int | None, column: int | None = None) -> dict[str, Any]:
    # GitHub shows a result only if it has a line.
    region = {"startLine": line or 1, **({"startColumn": column} if line and column else {})}
    return {"physicalLocation": {"artifactLocation": {"uri": quote(encode_path(path))}, "region": region}}
