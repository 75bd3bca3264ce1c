"""The health of a project's instruction files, from 0 to 100."""

from __future__ import annotations

from collections.abc import Callable

from driftgate import engine
from driftgate.analysis.instructions.guards import GUARD_TOOLS, guards, is_run
from driftgate.analysis.instructions.load import Load, loads
from driftgate.analysis.instructions.sources import tools_in_use
from driftgate.base.record import NamedTuple
from driftgate.commands.score.actions import Action, plan
from driftgate.commands.score.ages import stale_files
from driftgate.commands.score.deductions import MAXIMA, RULES, Deduction, deductions, lost_points
from driftgate.model.tool import Tool
from driftgate.project import Project
from driftgate.rules import entries

WINDOW_TOKENS = 200_000
GRADES = ((90, "A"), (80, "B"), (70, "C"), (60, "D"), (0, "F"))


class Dimension(NamedTuple):
    name: str
    score: int
    maximum: int
    deductions: tuple[Deduction, ...]

    @property
    def losses(self) -> dict[str, int]:
        """What each kind of deduction costs, the dearest first. Together they are what the dimension has lost."""
        costs = dict.fromkeys(one.cost for one in self.deductions)
        alone = {cost.kind: lost_points(one for one in self.deductions if one.cost == cost) for cost in costs}
        losses, left = {}, self.maximum - self.score
        for kind in sorted(alone, key=lambda kind: -alone[kind]):
            losses[kind] = min(alone[kind], left)
            left -= losses[kind]
        return {kind: points for kind, points in losses.items() if points}


class GuardStatus(NamedTuple):
    tool: Tool
    status: str
    """`none`, `registered`, `unregistered`, or `unknown` where the tool's settings do not parse."""
    scripts: tuple[str, ...]
    """Those that have this status."""


class Score(NamedTuple):
    points: int
    grade: str
    dimensions: tuple[Dimension, ...]
    loads: tuple[Load, ...]
    guards: tuple[GuardStatus, ...]
    actions: tuple[Action, ...]
    skipped: dict[str, str]
    """What could not be checked, and so cost nothing, with the reason."""


def measure(project: Project, on_start: Callable[[str], None]) -> Score:
    """A baseline hides findings from the hook, not from the score."""
    report = engine.run(project, entries(), wanted=RULES.__contains__, use_baseline=False, on_start=on_start)
    skipped = {rule: outcome.reason for rule, outcome in report.outcomes.items() if outcome.state == engine.SKIPPED}
    if project.repository.head is None:
        skipped["file ages"] = "there is no git history"
    elif project.repository.is_shallow:
        skipped["file ages"] = "a shallow clone shows only some of them"
    found = deductions(report.results, stale_files(project), project.config.budgets.stale_days)
    dimensions = tuple(_dimension(name, [one for one in found if one.cost.dimension == name]) for name in MAXIMA)
    points = sum(dimension.score for dimension in dimensions)
    grade = next(grade for least, grade in GRADES if points >= least)
    actions = plan(found, GRADES[0][0] - points)
    return Score(points, grade, dimensions, loads(project), _guard_statuses(project), actions, skipped)


def _dimension(name: str, found: list[Deduction]) -> Dimension:
    return Dimension(name, MAXIMA[name] - lost_points(found), MAXIMA[name], tuple(found))


def _guard_statuses(project: Project) -> tuple[GuardStatus, ...]:
    statuses = []
    for tool in GUARD_TOOLS:
        runs = {guard.name: is_run(project, guard) for guard in guards(project) if guard.tool == tool}
        if runs or tool in tools_in_use(project):
            worst = (("unregistered", False), ("unknown", None), ("registered", True))
            status, answer = next((pair for pair in worst if pair[1] in runs.values()), ("none", None))
            statuses.append(GuardStatus(tool, status, tuple(name for name in runs if runs[name] is answer)))
    return tuple(statuses)
