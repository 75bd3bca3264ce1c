"""What the commits before the pending change already had."""

from __future__ import annotations

from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from functools import cached_property

from driftgate.base.errors import NotApplicable, Refused, Skipped
from driftgate.model.finding import Finding
from driftgate.project import Project
from driftgate.repo.change import change_of_branch
from driftgate.rules import Entry


class Parents:
    def __init__(self, project: Project) -> None:
        self._project = project
        self._found: dict[str, Counter[tuple[str, str]]] = {}

    def had(self, entry: Entry, finding: Finding) -> bool:
        """Each finding of a parent answers for one, so one more of the same kind is new."""
        if entry.id not in self._found:
            self._found[entry.id] = Counter()
            for parent in self._projects:
                self._found[entry.id] |= Counter((one.path, _likeness(one)) for one in _findings(parent, entry))
        found = self._found[entry.id]
        for path in (finding.path, self._project.change.old_name(finding.path)):
            if found[path, _likeness(finding)] > 0:
                found[path, _likeness(finding)] -= 1
                return True
        return False

    @cached_property
    def _projects(self) -> list[Project]:
        """Each side of a merge with its own change, by which it knows the paths that it has broken."""
        git, tips = self._project.repository.git, self._project.change.parents
        projects = [parent.in_full() for parent in self._project.parents]
        for parent, tip in zip(projects, tips, strict=True):
            if git and len(tips) > 1:
                parent.change = change_of_branch(git, tip, [other for other in tips if other != tip])
        return projects


def _likeness(finding: Finding) -> str:
    return finding.likeness or finding.key


def _findings(project: Project, entry: Entry) -> Iterator[Finding]:
    rule = entry.load()
    with suppress(NotApplicable, Skipped):
        if entry.applies(project) and not rule.judges_leftovers:
            yield from rule.check(project)


def unignores(project: Project) -> bool:
    """Whether the pending change may bring an ignored path to light: it drops a rule, or adds an exception."""
    change = project.change
    for path in change.paths.ending_in("/.gitignore") if change.parents and not project.scope.is_everything else ():
        with suppress(Refused):
            old = _rules(project.repository.blob(f"{change.parents[0]}:{path}"))
            new = _rules(project.snapshot.read(path))
            if old - new or any(rule.startswith(b"!") for rule in new - old):
                return True
    return False


def _rules(content: bytes | None) -> set[bytes]:
    return {line.strip() for line in (content or b"").splitlines() if line.strip() and not line.startswith(b"#")}
