"""Which findings a run answers for."""

from __future__ import annotations

from collections.abc import Iterable

from driftgate.model.finding import Finding
from driftgate.repo.path_set import PathSet
from driftgate.repo.snapshot import Snapshot


class Scope:
    """The FILE arguments and the paths of the pending change; `paths=None` is the whole repository."""

    def __init__(self, snapshot: Snapshot, paths: PathSet | None) -> None:
        self._snapshot = snapshot
        self.is_everything = paths is None
        self.paths = PathSet() if paths is None else paths

    @classmethod
    def of(cls, snapshot: Snapshot, paths: Iterable[str]) -> Scope:
        """A folder stands for its files, and a link for what it leads to."""
        names: set[str] = set()
        for path in paths:
            kind, real = snapshot.resolve(path)
            names.update((path, real, *(snapshot.below(real) if kind == "folder" else ())))
        return cls(snapshot, PathSet(names))

    def has(self, *paths: str) -> bool:
        """Whether one of these files is in scope, by this name or its real one."""
        return self.is_everything or any(
            path in self.paths or self._snapshot.real(path) in self.paths for path in paths
        )

    def touches(self, *paths: str) -> bool:
        """As `has`, and a folder counts when anything under it is in scope."""
        return self.has(*paths) or any(
            self.paths.holds(path) or self.paths.holds(self._snapshot.real(path)) for path in paths
        )

    def includes(self, finding: Finding) -> bool:
        paths = [place.path for place in finding.places]
        return (
            finding.always_in_scope
            or any(path.startswith("~/") for path in paths)
            or self.has(*paths)
            or self.touches(*finding.covers)
        )
