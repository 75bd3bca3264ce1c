"""What a coding agent is told before it ends its turn."""

from __future__ import annotations

import json
from collections.abc import Iterable

from driftgate import engine
from driftgate.commands.advice import with_tried_remedies
from driftgate.model.finding import FAIL, INFO, Result
from driftgate.project import Project
from driftgate.repo import cache, writer
from driftgate.repo.repository import Repository
from driftgate.rules import entries

_RECORD = "told"
_MOST_REMEMBERED = 2000


def broken_by_edits(project: Project) -> engine.Report:
    """The FAILs and WARNs that the last commit did not have."""
    report = with_tried_remedies(project, engine.run(project, entries(), only_new=True))
    return report._replace(results=[one for one in report.results if one.level != INFO], is_whole=False)


class Session:
    """Remembers what was said, so that a warning which was left on purpose does not prolong every later turn."""

    def __init__(self, repository: Repository, name: str, *, may_write: bool) -> None:
        self._may_write = may_write
        self._repository = repository
        self._name = name
        self._lines = (cache.load(repository.git_dir, _RECORD) or b"").decode().splitlines()

    def news(self, results: list[Result], *, with_old_failures: bool) -> list[Result]:
        due = [one for one in results if not self.knows(*one.identity) or (with_old_failures and one.level == FAIL)]
        self.remember(one.identity for one in due)
        return due

    def knows(self, *words: str) -> bool:
        return self._line(words) in self._lines

    def remember(self, things: Iterable[tuple[str, ...]]) -> None:
        new = [self._line(words) for words in things if not self.knows(*words)]
        if new and self._may_write:
            self._lines = [*self._lines[-_MOST_REMEMBERED:], *new]
            writer.save_in_cache(self._repository, _RECORD, "\n".join(self._lines).encode())

    def _line(self, words: tuple[str, ...]) -> str:
        return json.dumps([self._name, *words])
