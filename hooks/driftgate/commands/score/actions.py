"""The mends that gain a number of points with the least work."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import accumulate

from driftgate.base.record import NamedTuple
from driftgate.commands.score.deductions import Deduction, lost_points


class Action(NamedTuple):
    """Findings to mend together: past a cap, the first few alone gain nothing."""

    points: int
    """What it gains once the actions before it are done."""
    deductions: tuple[Deduction, ...]


def plan(found: list[Deduction], needed: int) -> tuple[Action, ...]:
    chosen, left = [], found
    while needed > 0 and left:
        lost = lost_points(left)
        options = (Action(lost - lost_points(_without(left, batch)), batch) for batch in _batches(left))
        best = max(options, key=lambda action: min(action.points, needed) / len(action.deductions))
        chosen.append(best)
        left = _without(left, best.deductions)
        needed -= best.points
    return tuple(chosen)


def _without(found: list[Deduction], mended: tuple[Deduction, ...]) -> list[Deduction]:
    gone = {id(one.finding) for one in mended}  # one finding can cost twice
    return [one for one in found if id(one.finding) not in gone]


def _batches(found: list[Deduction]) -> Iterator[tuple[Deduction, ...]]:
    """For each kind: its dearest finding, and each longer run of them that ends below the cap."""
    for cost in dict.fromkeys(one.cost for one in found):
        pool = sorted((one for one in found if one.cost == cost), key=lambda one: -one.points)
        total = sum(one.points for one in pool)
        for size, mended in enumerate(accumulate(one.points for one in pool), 1):
            if total - mended < cost.cap:
                yield tuple(pool[:size])
