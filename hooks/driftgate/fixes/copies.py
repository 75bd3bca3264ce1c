"""Brings the other copies along, when the change has edited just one of several that agreed."""

from __future__ import annotations

from collections.abc import Sequence

from driftgate.analysis.parity.row import Row, copy_id, is_edited
from driftgate.base.errors import Unwritable
from driftgate.base.wording import listed
from driftgate.commands.port.plan import replacements
from driftgate.commands.port.request import copies, pointee
from driftgate.commands.port.step import REFUSED
from driftgate.model.finding import Finding
from driftgate.model.items import Item
from driftgate.project import Project, per_project
from driftgate.repo.change import Change, pending_change
from driftgate.repo.changeset import Changeset


def skill_drifted(project: Project, finding: Finding, row: Row, edited: Sequence[Item]) -> Changeset | None:
    changed = project if project.change else _uncommitted(project)
    if not project.change:
        edited = [item for item in row.items if is_edited(changed, item)]
    if len({item.path for item in edited}) != 1 or pointee(project, row, edited[0]):
        return None
    # Copies that differed before may do so on purpose.
    if not (finding.was_sound and changed.parents and all(map(finding.was_sound, changed.parents))):
        return None
    source = next(copy for copy in copies(row) if copy_id(copy[0]) == copy_id(edited[0]))
    steps = replacements(project, row, source)
    if refused := next((step for step in steps if step.outcome == REFUSED), None):
        raise Unwritable(refused.notes[0])
    if fault := next((step.fault for step in steps if step.fault), None):
        raise Unwritable(f"the other copies would get the fault that {fault} reports")
    written = [step for step in steps if step.files]
    places = listed(dict.fromkeys(step.copy.path for step in written if step.copy))
    notes = "".join(f" Note: {note}." for step in written for note in step.notes)
    return Changeset(f"Brought {places} along.{notes}", tuple(edit for step in written for edit in step.edits), False)


@per_project
def _uncommitted(project: Project) -> Project:
    """Where no change is named, it is all that is not committed."""
    change = pending_change(project.repository, "HEAD") if project.repository.head else Change()
    return Project(project.snapshot, project.config, change, project.scope, project.options)


agent_drifted = hook_drifted = command_drifted = mcp_drifted = skill_drifted
