"""The interface of a rule: a documented generator of findings over a project."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING, Any

from driftgate.base.record import NamedTuple
from driftgate.model.finding import Finding, Level
from driftgate.model.hiding import BaselineEntry, Suppression

if TYPE_CHECKING:
    from driftgate.project import Project

    Check = Callable[[Project], Iterable[Finding]]


class Rule(NamedTuple):
    level: Level
    check: Callable[[Any], Iterable[Finding]]
    regresses: bool
    """Its findings carry `was_sound`, and become a FAIL when the pending change causes them."""
    judges_leftovers: bool = False
    is_prose: bool = False
    """It judges what a text says, which in a generated or installed file is its author's business."""


def rule(level: Level, *, regresses: bool = False, is_prose: bool = False) -> Callable[[Check], Rule]:
    """Declare a rule. The function's name is its id with underscores; its docstring is its page."""
    return lambda check: Rule(level, check, regresses, is_prose=is_prose)


class Leftovers(NamedTuple):
    """The suppressions and baseline entries that have hidden nothing in a run; None where there are none at all."""

    suppressions: list[Suppression] | None
    entries: list[BaselineEntry] | None


def rule_on_leftovers(level: Level) -> Callable[[Callable[[Leftovers], Iterable[Finding]]], Rule]:
    """As `rule`, for one that runs after the others and judges what they left unused."""
    return lambda check: Rule(level, check, regresses=False, judges_leftovers=True)
