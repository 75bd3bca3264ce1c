"""Where two instruction files plainly disagree."""

from __future__ import annotations

from collections.abc import Hashable, Iterator

from driftgate.analysis.instructions.claims import Claim, are_compatible, prose_claims
from driftgate.analysis.instructions.command_claims import command_claims
from driftgate.analysis.instructions.load import is_always
from driftgate.analysis.instructions.statements import statements
from driftgate.model.items import Source
from driftgate.project import Project, per_project

_MOST_VALUES = 8  # with more answers than this, a file is not prescribing one


@per_project
def _claims(project: Project, path: str, folder: str) -> dict[Hashable, dict[str, Claim]]:
    """By topic, the first claim of each value."""
    found: dict[Hashable, dict[str, Claim]] = {}
    for statement in statements(project, path, folder):
        for claim in (*command_claims(statement), *prose_claims(statement)):
            found.setdefault(claim.topic, {}).setdefault(claim.value, claim)
    return found


def clashes(project: Project, one: Source, other: Source) -> Iterator[tuple[Claim, Claim]]:
    """Topics on which nothing that one file says agrees with anything that the other says; each line once."""
    if other.is_rule and not is_always(project, other):
        return  # a scope is the way to make an exception
    theirs = _claims(project, other.path, one.folder)
    if not theirs:
        return  # as in most bridges, which spares reading the longer file
    ours = _claims(project, one.path, one.folder)
    spoken = [{statement.words for statement in statements(project, file.path, one.folder)} for file in (one, other)]
    lines = set()
    for topic in theirs:
        if topic in ours and not _agree(ours[topic], theirs[topic]):
            first, second = next(iter(ours[topic].values())), next(iter(theirs[topic].values()))
            is_shared = first.statement.words in spoken[1] or second.statement.words in spoken[0]
            if not is_shared and second.statement.line not in lines:
                lines.add(second.statement.line)
                yield first, second


def agree_on(project: Project, one: str, other: str, folder: str, topic: Hashable) -> bool:
    """Whether both files speak of this topic, and alike."""
    ours, theirs = _claims(project, one, folder).get(topic), _claims(project, other, folder).get(topic)
    return bool(ours and theirs and _agree(ours, theirs))


def _agree(ours: dict[str, Claim], theirs: dict[str, Claim]) -> bool:
    if max(len(ours), len(theirs)) > _MOST_VALUES:
        return True
    return any(are_compatible(one, other) for one in ours.values() for other in theirs.values())
