"""Lays fixes over the snapshot and checks again, until nothing changes: one repair can uncover the next."""

from __future__ import annotations

from bisect import bisect_left
from collections import Counter
from collections.abc import Callable, Sequence

from driftgate.analysis.loading.roots import readers
from driftgate.analysis.parity.row import is_failing
from driftgate.base.errors import Unwritable
from driftgate.base.record import NamedTuple
from driftgate.engine import Report
from driftgate.engine.fixing import Round
from driftgate.fixes.offers import offer, why_not_ours
from driftgate.model.finding import Result
from driftgate.project import Project, per_project
from driftgate.project.scope import Scope
from driftgate.repo.changeset import Changeset, Move, Plan, Write, paths_of
from driftgate.tools import loaded

_MOST_ROUNDS = 200

Check = Callable[[Project], Report]
Obstacle = Callable[[str, Write], str | None]
_Signature = tuple[str, ...]


class Repair(NamedTuple):
    plan: Plan
    fixed: list[Result]
    """Each with its fix. One without went along with another's."""
    left: Report
    """What a check reports once the plan is written and added."""


def repair(project: Project, check: Check, obstacle: Obstacle, *, is_unsafe: bool, with_notes: bool) -> Repair:
    """A fix that turns out not to work, or not to be writable, is struck off, and the others are planned anew."""
    attempt = _Attempt(project, check, is_unsafe, with_notes)
    while True:
        if found := attempt.run():
            blocked = {path: why for path, write in found.plan.writes.items() if (why := obstacle(path, write))}
            if not blocked:
                return found
            attempt.blocked |= blocked


class _Attempt:
    def __init__(self, project: Project, check: Check, is_unsafe: bool, with_notes: bool) -> None:
        self._project = project
        self._check = check
        self._is_unsafe = is_unsafe
        self._with_notes = with_notes
        self._first = check(project)
        self._vetoes: dict[_Signature, str] = {}
        self.blocked: dict[str, str] = {}

    def run(self) -> Repair | None:
        """None after a new veto."""
        plan, view, report = Plan(self._project.snapshot), self._project, self._first
        fixed: list[Result] = []
        reached = {_state(plan): 0}
        for _ in range(_MOST_ROUNDS):
            together = Round()
            results = [self._offered(view, plan, result) for result in report.results]
            chosen = [one for one in results if (fix := self._wanted(one)) and together.admits(fix)]
            if not chosen:
                report = report._replace(results=results)
                break
            plan.lay(together.changeset())
            after = self._view(plan)
            before, report = report, self._check(after)
            if vetoes := _in_vain(chosen, before, report) or _harmful(chosen, view, after):
                self._vetoes |= vetoes
                return None
            view, fixed = after, [*fixed, *chosen]
            if circle := fixed[reached.setdefault(_state(plan), len(fixed)) :]:
                self._vetoes |= dict.fromkeys(map(_signature, circle), "the tools that read it want different things")
                return None
        return Repair(plan, [*fixed, *self._gone(plan, fixed, report)], report)

    def _wanted(self, result: Result) -> Changeset | None:
        fix = result.finding.fix
        return fix if fix and (fix.is_safe or self._is_unsafe) else None

    def _offered(self, view: Project, plan: Plan, result: Result) -> Result:
        if not (result.needs_attention or self._with_notes):
            return result.with_fix(None)  # `check` does not show it, so nobody expects the change
        try:
            if veto := self._vetoes.get(_signature(result)):
                raise Unwritable(veto)
            offered = result.with_fix(offer(view, result))
            fix = self._wanted(offered)
            if fix and result.finding.evidence is not None and view is not self._project:
                self._spare_generated(fix)
            if fix and any(isinstance(edit, Move) for edit in fix.edits):
                from driftgate.fixes.relocation import with_references

                offered = result.with_fix(fix := with_references(view, fix, plan.writes))
            if reason := fix and next(filter(None, map(self.blocked.get, paths_of(fix))), None):
                raise Unwritable(reason)
        except Unwritable as reason:
            return result.not_fixed(str(reason)).with_fix(None)
        return offered

    def _spare_generated(self, fix: Changeset) -> None:
        """A copy that is known by its likeness to the source no longer looks generated once that is repaired."""
        for path in filter(self._project.snapshot.mode, paths_of(fix)):
            if reason := why_not_ours(self._project, path):
                raise Unwritable(reason)

    def _view(self, plan: Plan) -> Project:
        """A new file is in scope. A commit also answers for every other file that it will then touch."""
        project = self._project
        view = project.seeing(plan.snapshot)
        if not project.scope.is_everything:
            added = (path for path, write in plan.writes.items() if project.options.changed or not write.before)
            view.scope = Scope.of(view.snapshot, (*project.scope.paths, *added))
        return view

    def _gone(self, plan: Plan, fixed: Sequence[Result], left: Report) -> list[Result]:
        known = {result.identity for result in (*fixed, *left.results)}
        moved = {write.origin for write in plan.writes.values()}  # those findings are there under the new name
        gone = (one for one in self._first.results if one.identity not in known and one.finding.path not in moved)
        return [one.with_fix(None) for one in gone if one.needs_attention]


def _state(plan: Plan) -> frozenset[object]:
    return frozenset((path, write.after) for path, write in plan.writes.items())


def _signature(result: Result) -> _Signature:
    return (*result.identity, result.finding.message)


def _in_vain(chosen: Sequence[Result], before: Report, after: Report) -> dict[_Signature, str]:
    old, new = (Counter(map(_signature, report.results)) for report in (before, after))
    tried = {_signature(result) for result in chosen if result.finding.evidence is not None}
    return {key: "the repair that driftgate knows would not be enough" for key in tried if new[key] >= old[key]}


def _harmful(chosen: Sequence[Result], before: Project, after: Project) -> dict[_Signature, str]:
    """The first fix after which a tool loads less."""
    if all(one.finding.fix and one.finding.fix.is_safe for one in chosen) or not _loads(before) - _loads(after):
        return {}

    def lost(count: int) -> Counter[str]:
        together = Round()
        for result in chosen[: count + 1]:
            assert result.finding.fix
            together.admits(result.finding.fix)
        return _loads(before) - _loads(before.seeing(Plan(before.snapshot, [together.changeset()]).snapshot))

    index = bisect_left(range(len(chosen) - 1), True, key=lambda count: bool(lost(count)))
    return {_signature(chosen[index]): f"the repair would cost {next(iter(lost(index)), 'something that loads')}"}


@per_project
def _loads(project: Project) -> Counter[str]:
    found: Counter[str] = Counter()
    for tool in (tool for tools in readers(project).values() for tool in tools if loaded.markers(project, tool)):
        files = loaded.config_files(project, tool)
        found.update(f"{tool.title} all of {file.place}" for file in files if file.is_loaded)
        for noun, items in (("skills", loaded.skills), ("subagents", loaded.agents), ("commands", loaded.commands)):
            found[f"{tool.title} one of its {noun}"] += sum(item.is_loaded for item in items(project, tool))
        hooks = {one.script or one.command for one in loaded.hooks(project, tool) if not is_failing(project, one)}
        servers = [one for one in loaded.servers(project, tool) if not is_failing(project, one)]
        found.update({f"{tool.title} one of its hooks": len(hooks), f"{tool.title} one of its servers": len(servers)})
    return found
