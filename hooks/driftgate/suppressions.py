"""Deliberate exceptions: `[[allow]]` entries in the settings, and ignore comments in Markdown."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import cache
from typing import NamedTuple

from driftgate.config import Allow
from driftgate.finding import Finding, Place, Result
from driftgate.formats.pattern import lazy_regex
from driftgate.project import Project, per_project
from driftgate.wording import quote

_DIRECTIVE = lazy_regex(r"driftgate:\s*ignore(-file)?\s+([a-z][a-z-]*(?:\s*,\s*[a-z][a-z-]*|\s+[a-z]+-[a-z-]+)*)")
_MARKDOWN = (".md", ".mdc", ".mdx", ".markdown", "rules")  # and .cursorrules, .clinerules, .windsurfrules


class Suppression(NamedTuple):
    rule: str
    path: str
    line: int | None = None
    lines: range | None = None
    """The lines that a comment covers; None is the whole file."""
    allow: Allow | None = None

    @property
    def target(self) -> str:
        return f" for {quote(self.allow.name or self.allow.path or '')}" if self.allow else ""


class Suppressions:
    """Remembers which of them have been of use."""

    def __init__(self, project: Project) -> None:
        self._project = project
        self._allowed = [Suppression(one.rule, project.config.source or "", allow=one) for one in project.config.allow]
        self._used: set[Suppression] = set()

    def hide(self, result: Result) -> bool:
        matching = {*self._allowing(result), *self._ignoring(result)}
        self._used |= matching
        return bool(matching)

    def everything(self) -> list[Suppression]:
        files = sorted(self._project.suppressing_files)
        return [*self._allowed, *(comment for path in files for comment in _comments(self._project, path))]

    def unused(self) -> list[Suppression]:
        ran = self._project.completed_rules
        return [one for one in self.everything() if one.rule in ran and one not in self._used]

    def _allowing(self, result: Result) -> Iterator[Suppression]:
        for one in self._allowed:
            if one.rule == result.rule and one.allow and _allows(one.allow, result.finding):
                yield one

    def _ignoring(self, result: Result) -> Iterator[Suppression]:
        for index, place in enumerate(result.finding.places):
            # Copies are peers; elsewhere a related file is only the one that leads to the fault.
            owns_finding = index == 0 or result.hook == "parity-check"
            for comment in _comments(self._project, self._project.snapshot.real(place.path)):
                if comment.rule == result.rule and _covers(comment, place, owns_finding):
                    yield comment


@per_project
def suppressions(project: Project) -> Suppressions:
    return Suppressions(project)


def _covers(comment: Suppression, place: Place, owns_finding: bool) -> bool:
    if comment.lines is None:
        return owns_finding
    return place.line in comment.lines or (place.line is None and owns_finding and comment.line == 1)


def _allows(allow: Allow, finding: Finding) -> bool:
    if allow.name is not None and allow.name != finding.name:
        return False
    if allow.path is None:
        return True
    return any(map(_path_matcher(allow.path), (*(place.path for place in finding.places), *finding.covers)))


@cache
def _path_matcher(pattern: str) -> Callable[[str], bool]:
    from driftgate.formats.globs import gitignore_matcher

    return gitignore_matcher([pattern])


@per_project
def _comments(project: Project, path: str) -> tuple[Suppression, ...]:
    text = project.text(path) if path.endswith(_MARKDOWN) else None
    if not text or "driftgate:" not in text:
        return ()
    from driftgate.formats.markdown import Markdown

    document, found = Markdown(text), []
    for comment in document.comments:
        if match := _DIRECTIVE.search(document.text, comment.start, comment.end):
            first, last = document.position(comment.start)[0], document.position(comment.end - 1)[0]
            lines = None if match[1] else range(first, last + 2)
            found += [Suppression(rule, path, first, lines) for rule in match[2].replace(",", " ").split()]
    return tuple(found)
