"""Turns the fixes that findings carry into one plan, and writes that."""

from __future__ import annotations

from bisect import bisect_left, insort
from contextlib import suppress

from driftgate import engine
from driftgate.base.errors import Refused
from driftgate.base.record import NamedTuple
from driftgate.base.wording import shell_word
from driftgate.model.finding import Result
from driftgate.project import Project
from driftgate.repo import writer
from driftgate.repo.changeset import Changeset, Edit, Plan, Splice
from driftgate.rules import entries

_MOST_ROUNDS = 50


class Fixes(NamedTuple):
    plan: Plan
    left: set[tuple[str, str, str]]
    """The identities of the results whose fix found no room beside the others."""


def plan_fixes(project: Project, results: list[Result]) -> Fixes:
    """Fixes that get in each other's way take turns: the later one is worked out anew on the earlier one's result."""
    plan, waiting = Plan(project.snapshot), [result for result in results if result.finding.fix]
    for _ in range(_MOST_ROUNDS):
        together = _Round()
        left = [result for result in waiting if result.finding.fix and not together.admits(result.finding.fix)]
        plan.lay(together.changeset())
        if len(left) in (0, len(waiting)):
            break
        identities, rules = {result.identity for result in left}, {result.rule for result in left}
        report = engine.run(project.seeing(plan.snapshot), entries(), wanted=rules.__contains__)
        waiting = [result for result in report.results if result.finding.fix and result.identity in identities]
    return Fixes(plan, {result.identity for result in left})


class _Round:
    """Fixes that can be laid at once."""

    def __init__(self) -> None:
        self._edits: dict[str, dict[Edit, None]] = {}
        self._stretches: dict[str, list[tuple[float, float]]] = {}

    def admits(self, fix: Changeset) -> bool:
        new = [edit for edit in fix.edits if edit not in self._edits.get(edit.path, ())]
        if any(map(self._is_taken, new)) or all(map(_is_idle, fix.edits)):
            return False
        for edit in new:
            self._edits.setdefault(edit.path, {})[edit] = None
            insort(self._stretches.setdefault(edit.path, []), _stretch(edit))
        return True

    def _is_taken(self, edit: Edit) -> bool:
        (start, end), taken = _stretch(edit), self._stretches.get(edit.path, [])
        index = bisect_left(taken, (start, end))
        return any(start < their_end and theirs < end for theirs, their_end in taken[max(index - 1, 0) : index + 1])

    def changeset(self) -> Changeset:
        edits = tuple(edit for edits in self._edits.values() for edit in edits)
        return Changeset("", edits, is_safe=True)


def _is_idle(edit: Edit) -> bool:
    """It stands in for an edit that needs another fix to come first."""
    return isinstance(edit, Splice) and edit.start == edit.end and not edit.text


def _stretch(edit: Edit) -> tuple[float, float]:
    return (edit.start, edit.end) if isinstance(edit, Splice) else (-1, float("inf"))


def apply_fixes(project: Project, results: list[Result]) -> tuple[list[Result], bool]:
    """Write the fixes. Returns the results with what became of each, and whether the commit must stop for them."""
    plan, left = plan_fixes(project, results)
    unstaged = _unstaged(project, plan) if project.snapshot.origin == "index" else {}
    outcomes = dict(writer.apply(project.repository, plan, leaving=unstaged))
    concluded = [result if result.identity in left else _concluded(result, outcomes, unstaged) for result in results]
    return concluded, bool(unstaged) or any(isinstance(outcome, str) for outcome in outcomes.values())


def _unstaged(project: Project, plan: Plan) -> dict[str, str]:
    """The files whose work-tree copy is not the staged one that was judged, each with what to do."""
    advice = {}
    for path, (before, after, *_) in plan.writes.items():
        with suppress(Refused):
            on_disk, add = project.repository.read(path), f"`git add {shell_word(path)}`"
            if before and after and on_disk == after.content:
                advice[path] = f"The fix is written, but not staged: run {add}."
            elif before and on_disk not in (None, before.content):
                advice[path] = f"Not fixed: {path} has edits that are not staged. Run {add}, and try again."
    return advice


def _concluded(result: Result, outcomes: dict[str, str | writer.WriteRefused], unstaged: dict[str, str]) -> Result:
    finding, fix = result.finding, result.finding.fix
    if fix is None:
        return result
    if advice := dict.fromkeys(unstaged[edit.path] for edit in fix.edits if edit.path in unstaged):
        return result._replace(finding=finding._replace(remedy=" ".join(advice)))
    own = {edit.path: outcomes[edit.path] for edit in fix.edits if edit.path in outcomes}
    saved = "".join(f" {note}" for note in writer.backup_notes(own.items()))
    if refusal := next((outcome for outcome in own.values() if not isinstance(outcome, str)), None):
        return result._replace(finding=finding._replace(remedy=f"Not fixed: {refusal}. {finding.remedy}{saved}"))
    return result._replace(finding=finding._replace(remedy=fix.title + saved), fixed=True) if own else result
