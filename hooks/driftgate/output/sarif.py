"""SARIF 2.1.0, for code scanning."""

from __future__ import annotations

import os
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import closing, suppress
from functools import cache, cached_property, reduce
from hashlib import sha256
from typing import Any
from urllib.parse import quote

from driftgate import __version__
from driftgate.base.errors import Refused
from driftgate.engine import Report
from driftgate.formats.text import BOM
from driftgate.model.finding import FAIL, INFO, WARN, Result
from driftgate.output.causes import location
from driftgate.output.json_report import dumps
from driftgate.repo.git import encode_path
from driftgate.repo.repository import Repository, discover
from driftgate.rules import catalogue
from driftgate.rules.pages import Page, page

_LEVELS = {FAIL: "error", WARN: "warning", INFO: "note"}
# In a SARIF message, brackets make a link and braces a placeholder.
_ESCAPES = str.maketrans({"\\": "\\\\", "[": "\\[", "]": "\\]", "{": "{{", "}": "}}"})
_HASHED_CHARACTERS, _HASH_BASE, _END_OF_FILE = 100, 37, "\uffff"


class _Source:
    """A file as it is checked out, which is how GitHub shows and hashes it."""

    def __init__(self, repository: Repository, path: str) -> None:
        self._text = ""
        with suppress(Refused):
            self._text = (repository.read(path, follow=False) or b"").decode(errors="replace")
        self._lines = self._text.removeprefix(BOM).split("\n")

    def width(self, line: int) -> int:
        return len(self._lines[line - 1].rstrip("\r")) if line <= len(self._lines) else 0

    def line_hash(self, line: int) -> str | None:
        """The one that GitHub's `upload-sarif` works out; it warns of any other."""
        if not self._text or line > len(self._windows):
            return None
        window, occurrence = self._windows[line - 1]
        units = (window[at] | window[at + 1] << 8 for at in range(0, len(window), 2))
        return f"{reduce(lambda value, unit: (value * _HASH_BASE + unit) % 2**64, units):x}:{occurrence}"

    @cached_property
    def _windows(self) -> list[tuple[bytes, int]]:
        """The characters from each line's start on, in UTF-16 and without blanks; and which repeat of them it is."""
        text = self._text.replace("\r\n", "\n").replace("\r", "\n").replace(" ", "").replace("\t", "")
        units = (text + _END_OF_FILE + "\0" * _HASHED_CHARACTERS).encode("utf-16-le")
        seen: Counter[bytes] = Counter()
        windows, start = [], 0
        for line in text.split("\n"):
            window = units[start : start + 2 * _HASHED_CHARACTERS]
            seen[window] += 1
            windows.append((window, seen[window]))
            start += len(line.encode("utf-16-le")) + 2
        return windows


def render(report: Report) -> str:
    known = catalogue()
    rule_ids = sorted({result.rule for result in report.results})
    with closing(discover(os.getcwd())) as repository:
        source = cache(lambda path: _Source(repository, path))
        results = [
            {**_result(result, rule_ids.index(result.rule), source), "partialFingerprints": fingerprints}
            for result, fingerprints in zip(report.results, _fingerprints(report.results, source), strict=True)
        ]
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


def _fingerprints(results: list[Result], source: Callable[[str], _Source]) -> Iterator[dict[str, str]]:
    occurrences: Counter[tuple[str, ...]] = Counter()
    taken = set()
    for result in results:
        occurrences[result.identity] += 1
        digest = sha256(encode_path("\0".join(result.identity))).hexdigest()[:32]
        ours, path, line = f"{digest}:{occurrences[result.identity]}", result.finding.path, result.finding.line or 1
        # GitHub would make one alert of two results with the same rule, path and hash.
        theirs = None if (result.rule, path, line) in taken else source(path).line_hash(line)
        taken.add((result.rule, path, line))
        yield {"driftgate/v1": ours, "primaryLocationLineHash": theirs or ours}


def _result(result: Result, rule_index: int, source: Callable[[str], _Source]) -> dict[str, Any]:
    finding = result.finding
    related = list(enumerate(finding.related, 1))
    # GitHub shows a related location only where the message links to it.
    links = ", ".join(f"[{location(*place).translate(_ESCAPES)}]({number})" for number, place in related)
    text = "\n".join((f"{finding.message}. {finding.remedy}", *finding.details)).translate(_ESCAPES)
    return {
        "ruleId": result.rule,
        "ruleIndex": rule_index,
        "level": _LEVELS[result.level],
        "message": {"text": f"{text} See {links}." if links else text},
        "locations": [_location(source(finding.path), finding.path, finding.line, finding.column)],
        "relatedLocations": [{"id": number, **_location(source(place.path), *place)} for number, place in related],
        "properties": {"regression": result.regression, "fixed": result.fixed},
    }


def _location(source: _Source, path: str, line: int | None, column: int | None = None) -> dict[str, Any]:
    """To the end of the line. GitHub shows a result only if it has a line."""
    line, column = (line, column or 1) if line else (1, 1)
    end = max(source.width(line) + 1, column)
    region = {"startLine": line, "startColumn": column, "endLine": line, "endColumn": end}
    return {"physicalLocation": {"artifactLocation": {"uri": quote(encode_path(path))}, "region": region}}
