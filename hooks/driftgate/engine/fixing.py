"""Turns the fixes that findings carry into one plan, and writes that."""

from __future__ import annotations

from bisect import bisect_left, insort
from collections.abc import Mapping
from contextlib import suppress

from driftgate import engine
from driftgate.base.errors import Refused
from driftgate.base.record import NamedTuple
from driftgate.base.wording import shell_word
from driftgate.model.finding import Result
from driftgate.project import Project
from driftgate.repo import writer
from driftgate.repo.changeset import Changeset, Edit, Move, Plan, Splice, paths_of
from driftgate.rules import entries

_MOST_ROUNDS = 50
_Stretch = tuple[float, float]
_ALL = (-1, float("inf"))


class Fixes(NamedTuple):
    plan: Plan
    left: set[tuple[str, str, str]]
    """The identities of the results whose fix found no room beside the others."""


def plan_fixes(project: Project, results: list[Result]) -> Fixes:
    """Fixes that get in each other's way take turns: the later one is worked out anew on the earlier one's result."""
    plan, waiting = Plan(project.snapshot), [result for result in results if result.finding.fix]
    for _ in range(_MOST_ROUNDS):
        together = Round()
        left = [result for result in waiting if result.finding.fix and not together.admits(result.finding.fix)]
        plan.lay(together.changeset())
        if len(left) in (0, len(waiting)):
            break
        identities, rules = {result.identity for result in left}, {result.rule for result in left}
        report = engine.run(project.seeing(plan.snapshot), entries(), wanted=rules.__contains__)
        waiting = [result for result in report.results if result.finding.fix and result.identity in identities]
    return Fixes(plan, {result.identity for result in left})


class Round:
    """Fixes that can be laid at once."""

    def __init__(self) -> None:
        self._edits: dict[str, dict[Edit, None]] = {}
        self._stretches: dict[str, list[_Stretch]] = {}

    def admits(self, fix: Changeset) -> bool:
        new = [edit for edit in fix.edits if edit not in self._edits.get(edit.path, ())]
        claims = [claim for edit in new for claim in _claims(edit)]
        if any(self._is_taken(*claim) for claim in claims) or all(map(_is_idle, fix.edits)):
            return False
        for edit in new:
            self._edits.setdefault(edit.path, {})[edit] = None
        for path, stretch in claims:
            insort(self._stretches.setdefault(path, []), stretch)
        return True

    def _is_taken(self, path: str, stretch: _Stretch) -> bool:
        (start, end), taken = stretch, self._stretches.get(path, [])
        index = bisect_left(taken, stretch)
        near = (*taken[:1], *taken[max(index - 1, 0) : index + 1])
        return any(start < their_end and theirs < end for theirs, their_end in near)

    def changeset(self) -> Changeset:
        return Changeset("", tuple(edit for edits in self._edits.values() for edit in edits), is_safe=True)


def _is_idle(edit: Edit) -> bool:
    """It stands in for an edit that needs another fix to come first."""
    return isinstance(edit, Splice) and edit.start == edit.end and not edit.text


def _claims(edit: Edit) -> list[tuple[str, _Stretch]]:
    if isinstance(edit, Splice) and (edit.start, edit.end) != (0, len(edit.seen)):
        return [(edit.path, (edit.start, edit.end))]
    return [(path, _ALL) for path in (edit.path, *([edit.to] if isinstance(edit, Move) else []))]


def apply_fixes(project: Project, results: list[Result]) -> tuple[list[Result], bool]:
    """Write the fixes. Returns the results with what became of each, and whether the commit must stop for them."""
    plan, left = plan_fixes(project, results)
    unstaged = _unstaged(project, plan) if project.snapshot.origin == "index" else {}
    outcomes = dict(writer.apply(project.repository, plan, leaving=unstaged))

    def judged(result: Result) -> Result:
        if result.identity in left or result.finding.fix is None:
            return result
        advice = [unstaged[path] for path in paths_of(result.finding.fix) if path in unstaged]
        return result.with_remedy(" ".join(advice)) if advice else concluded(result, outcomes)

    return list(map(judged, results)), bool(unstaged) or any(isinstance(one, str) for one in outcomes.values())


def _unstaged(project: Project, plan: Plan) -> dict[str, str]:
    """The files whose work-tree copy is not the staged one that was judged, each with what to do."""
    advice = {}
    for path, (before, after, *_) in plan.writes.items():
        with suppress(Refused):
            on_disk = project.repository.read(path)
            if before and after and on_disk == after.content:
                advice[path] = not_staged(path)
            elif before and on_disk not in (None, before.content):
                advice[path] = f"Not fixed: {unstaged_edits(path)}."
    return advice


def not_staged(*paths: str) -> str:
    return f"The fix is written, but not staged: run `git add {' '.join(map(shell_word, paths))}`."


def unstaged_edits(path: str) -> str:
    return f"{path} has edits that are not staged. Run `git add {shell_word(path)}`, and try again"


def concluded(result: Result, outcomes: Mapping[str, str | writer.WriteRefused]) -> Result:
    """With what the writer did about its fix."""
    fix = result.finding.fix
    assert fix
    own = {path: outcomes[path] for path in paths_of(fix) if path in outcomes}
    if refusal := next((outcome for outcome in own.values() if not isinstance(outcome, str)), None):
        result = result.not_fixed(str(refusal))
    elif own:
        result = result.with_remedy(fix.title)._replace(fixed=True)
    remedy = " ".join((result.finding.remedy, *writer.backup_notes(own.items())))
    return result._replace(finding=result.finding._replace(remedy=remedy))
