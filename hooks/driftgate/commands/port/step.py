"""One resource on its way to one tool."""

from __future__ import annotations

from collections.abc import Iterable
from types import MappingProxyType
from typing import Literal

from driftgate.analysis.parity.row import Row
from driftgate.base.record import NamedTuple
from driftgate.commands.port.draft import File, Files
from driftgate.model.items import Item

ADDED: Literal["added"] = "added"
REPLACED: Literal["replaced"] = "replaced"
REFUSED: Literal["refused"] = "refused"
SKIPPED: Literal["skipped"] = "skipped"
"""Nothing is to be done, or the project does not want it done."""

Key = tuple[str, str, str, str]


class Step(NamedTuple):
    row: Row
    target: str
    copy: Item | None = None
    """The drifted copy that it replaces."""
    outcome: Literal["added", "replaced", "refused", "skipped"] = SKIPPED
    notes: tuple[str, ...] = ()
    """What is lost, or else why nothing is done."""
    source: Item | None = None
    files: Files = MappingProxyType({})
    is_unsupported: bool = False
    """It is refused because the tool lacks something, which no finding asks to change."""

    @property
    def key(self) -> Key:
        """The same while copies are added to the row. Several rows can share a name, but not a key."""
        return (
            self.row.kind,
            max(sorted(self.row.keys), key=len, default=""),
            self.target,
            self.copy.path if self.copy else "",
        )

    def refused(self, reason: str) -> Step:
        return self._replace(outcome=REFUSED, notes=(reason,), files={})

    def skipped(self, reason: str) -> Step:
        return self._replace(outcome=SKIPPED, notes=(reason,), files={})


def files_of(steps: Iterable[Step]) -> dict[str, File | None]:
    """A later step's version of a settings file holds the earlier ones' changes too."""
    return {path: file for step in steps for path, file in step.files.items()}
