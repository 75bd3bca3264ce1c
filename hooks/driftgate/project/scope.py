"""Which findings a run answers for."""

from __future__ import annotations

from collections.abc import Iterable

from driftgate.base.paths import ancestors
from driftgate.model.finding import Finding
from driftgate.repo.snapshot import Snapshot


class Scope:
    """The FILE arguments and the paths of the pending change; `paths=None` is the whole repository."""

    def __init__(self, snapshot: Snapshot, paths: Iterable[str] | None) -> None:
        self._snapshot = snapshot
        self.is_everything = paths is None
        self.paths = frozenset(name for path in paths or () for name in self._names(path))
        self._folders = {folder for path in self.paths for folder in ancestors(path)}

    def _names(self, path: str) -> Iterable[str]:
        """A folder stands for its files, and a link for what it leads to."""
        kind, real = self._snapshot.resolve(path)
        return (path, real, *self._snapshot.below(real)) if kind == "folder" else (path, real)

    def has(self, *paths: str) -> bool:
        """Whether one of these files is in scope, by this name or its real one."""
        return self.is_everything or any(
            path in self.paths or self._snapshot.real(path) in self.paths for path in paths
        )

    def touches(self, *paths: str) -> bool:
        """As `has`, and a folder counts when anything under it is in scope."""
        return self.has(*paths) or any(
            path in self._folders or self._snapshot.real(path) in self._folders for path in paths
        )

    def includes(self, finding: Finding) -> bool:
        paths = [place.path for place in finding.places]
        return (
            finding.always_in_scope
            or any(path.startswith("~/") for path in paths)
            or self.has(*paths)
            or self.touches(*finding.covers)
        )
