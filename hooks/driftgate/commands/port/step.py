"""One resource on its way to one tool."""

from __future__ import annotations

from collections.abc import Collection
from typing import Literal

from driftgate.analysis.parity.row import Row
from driftgate.base.record import NamedTuple
from driftgate.commands.port.draft import Listed
from driftgate.commands.port.settings import add_waiting
from driftgate.model.items import Item
from driftgate.model.tool import Tool
from driftgate.project import Project
from driftgate.repo.changeset import Changeset, Edit, Plan

ADDED: Literal["added"] = "added"
REPLACED: Literal["replaced"] = "replaced"
REFUSED: Literal["refused"] = "refused"
SKIPPED: Literal["skipped"] = "skipped"
"""Nothing is to be done, or the project does not want it done."""

Key = tuple[str, str, str, str]


class Step(NamedTuple):
    row: Row
    target: Tool | None
    copy: Item | None = None
    """The drifted copy that it replaces."""
    outcome: Literal["added", "replaced", "refused", "skipped"] = SKIPPED
    notes: tuple[str, ...] = ()
    """What is lost, or else why nothing is done."""
    source: Item | None = None
    edits: tuple[Edit, ...] = ()
    is_unsupported: bool = False
    """It is refused because the tool lacks something, which no finding asks to change."""
    waiting: tuple[tuple[Listed, object], ...] = ()
    """Items for lists, which `plan_of` adds."""
    fault: str = ""
    """The rule that reports a fault of the source, which the copy would have too."""
    is_unwarned: bool = False
    """`check` does not warn of the gap: it takes it to be deliberate, or the baseline has it."""

    @property
    def key(self) -> Key:
        """The same while copies are added to the row. Several rows can share a name, but not a key."""
        return (
            self.row.kind,
            max(sorted(self.row.keys), key=len, default=""),
            self.target.name if self.target else "",
            self.copy.path if self.copy else "",
        )

    @property
    def has_remedy(self) -> bool:
        """A reason is one clause, unless it goes on to say what to do."""
        return any(mark in self.notes[0] for mark in ("; ", ". "))

    @property
    def files(self) -> list[str]:
        return list(dict.fromkeys((*(edit.path for edit in self.edits), *(listed.path for listed, _ in self.waiting))))

    @property
    def changeset(self) -> Changeset:
        return Changeset(f"Ported {self.row.title}.", self.edits, is_safe=False)

    def refused(self, reason: str) -> Step:
        return self._replace(outcome=REFUSED, notes=(reason,), edits=(), waiting=())

    def skipped(self, reason: str) -> Step:
        return self._replace(outcome=SKIPPED, notes=(reason,), edits=(), waiting=())


def plan_of(project: Project, steps: Collection[Step]) -> Plan:
    plan = Plan(project.snapshot, (step.changeset for step in steps))
    add_waiting(project, plan, (item for step in steps for item in step.waiting))
    return plan
