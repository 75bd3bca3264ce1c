"""The interface of a rule: a documented generator of findings over a project."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING

from driftgate.base.record import NamedTuple
from driftgate.model.finding import Finding, Level

if TYPE_CHECKING:
    from driftgate.project import Project

    Check = Callable[[Project], Iterable[Finding]]


class Rule(NamedTuple):
    level: Level
    check: Check
    regresses: bool
    """Its findings carry `was_sound`, and become a FAIL when the pending change causes them."""


def rule(level: Level, *, regresses: bool = False) -> Callable[[Check], Rule]:
    """Declare a rule. The function's name is its id with underscores; its docstring is its page."""
    return lambda check: Rule(level, check, regresses)
