"""The interface of a rule: a documented generator of findings over a project."""

from __future__ import annotations

from collections.abc import Callable, Iterable
from typing import TYPE_CHECKING

from driftgate.finding import Finding, Level
from driftgate.record import NamedTuple

if TYPE_CHECKING:
    from driftgate.project import Project

    Check = Callable[[Project], Iterable[Finding]]


class NotApplicable(Exception):
    """Raised by a rule that has nothing to look at."""


class Skipped(Exception):
    """Raised by a rule that lacks its input, with the reason. What it yielded before still counts."""


class Rule(NamedTuple):
    level: Level
    check: Check
    regresses: bool
    """Its findings carry `was_sound`, and become a FAIL when the pending change causes them."""


def rule(level: Level, *, regresses: bool = False) -> Callable[[Check], Rule]:
    """Declare a rule. The function's name is its id with underscores; its docstring is its page."""
    return lambda check: Rule(level, check, regresses)
