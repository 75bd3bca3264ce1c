"""Deliberate exceptions: `[[allow]]` entries in the settings, and ignore comments in Markdown."""

from __future__ import annotations

from collections import Counter
from collections.abc import Callable, Container, Iterator
from functools import cache

from driftgate.base.pattern import lazy_regex
from driftgate.model.finding import Result
from driftgate.model.hiding import Suppression
from driftgate.project import Project, per_project, read_log

_DIRECTIVE = lazy_regex(r"driftgate:\s*ignore(-file)?\s+([a-z][a-z-]*(?:\s*,\s*[a-z][a-z-]*|\s+[a-z]+-[a-z-]+)*)")
_PLAIN = lazy_regex(r"\.?\w[\w.-]*")
_WHOLE_FILE = 0
_MARKDOWN = (".md", ".mdc", ".mdx", ".markdown", "rules")  # and .cursorrules, .clinerules, .windsurfrules


class Suppressions:
    """Remembers which of them have been of use."""

    def __init__(self, project: Project) -> None:
        self._project = project
        self._allowed = [Suppression(one.rule, project.config.source or "", allow=one) for one in project.config.allow]
        self._by_clue: dict[tuple[str, str | None], list[Suppression]] = {}
        """By rule, and by the name or else the rarest part of the path, so that few are tried for a finding."""
        parts = Counter(part for allow in project.config.allow for part in _plain_parts(allow.path))
        for one, allow in zip(self._allowed, project.config.allow, strict=True):
            clue = allow.name or min(_plain_parts(allow.path), key=parts.__getitem__, default=None)
            self._by_clue.setdefault((one.rule, clue), []).append(one)
        self._used: set[Suppression] = set()

    def hide(self, result: Result) -> bool:
        matching = {*self._allowing(result), *self._ignoring(result)}
        self._used |= matching
        return bool(matching)

    def everything(self) -> list[Suppression]:
        files = (_comments(self._project, path) for path in sorted(read_log(self._project).with_comments))
        comments = (comment for file in files for covering in file.values() for comment in covering)
        return [*self._allowed, *dict.fromkeys(comments)]

    def unused(self, ran: Container[str]) -> list[Suppression]:
        return [one for one in self.everything() if one.rule in ran and one not in self._used]

    def _allowing(self, result: Result) -> Iterator[Suppression]:
        finding = result.finding
        paths = (*(place.path for place in finding.places), *finding.covers)
        names = {None, finding.name, finding.stored_name or None}
        for clue in names.union(*(path.split("/") for path in paths)):
            for one in self._by_clue.get((result.rule, clue), ()):
                allow = one.allow
                is_meant = allow and allow.name in names and allow.cause in (None, result.cause.id)
                if allow and is_meant and (allow.path is None or any(map(_path_matcher(allow.path), paths))):
                    yield one

    def _ignoring(self, result: Result) -> Iterator[Suppression]:
        for index, place in enumerate(result.finding.places):
            comments = _comments(self._project, self._project.snapshot.real(place.path))
            # Copies are peers; elsewhere a related file is only the one that leads to the fault.
            owns_finding = index == 0 or result.hook == "parity-check"
            for line in (_WHOLE_FILE, place.line or 1) if owns_finding else filter(None, [place.line]):
                yield from comments.get((result.rule, line), ())


def _plain_parts(pattern: str | None) -> list[str]:
    """Every path that the pattern matches has these."""
    return (
        [] if not pattern or "[" in pattern or "\\" in pattern else list(filter(_PLAIN.fullmatch, pattern.split("/")))
    )


@cache
def _path_matcher(pattern: str) -> Callable[[str], bool]:
    from driftgate.formats.globs import gitignore_matcher

    return gitignore_matcher([pattern])


@per_project
def _comments(project: Project, path: str) -> dict[tuple[str, int], list[Suppression]]:
    """A file's ignore comments, by each rule and line that they cover."""
    found: dict[tuple[str, int], list[Suppression]] = {}
    text = project.text(path) if path.endswith(_MARKDOWN) else None
    if not text or "driftgate:" not in text:
        return found
    from driftgate.formats.markdown import Markdown

    document = Markdown(text)
    for comment in document.comments:
        if match := _DIRECTIVE.search(document.text, comment.start, comment.end):
            first, last = document.position(comment.start)[0], document.position(comment.end - 1)[0]
            for rule in match[2].replace(",", " ").split():
                for line in {_WHOLE_FILE} if match[1] else {first, last, last + 1}:
                    found.setdefault((rule, line), []).append(Suppression(rule, path, first))
    return found
