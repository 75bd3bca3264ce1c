"""Suppressions and baseline entries that no longer hide anything."""

from __future__ import annotations

from collections.abc import Iterator

from driftgate.base.errors import NotApplicable
from driftgate.base.wording import quote
from driftgate.model.finding import INFO, Finding
from driftgate.model.hiding import BASELINE_FILE
from driftgate.rules.rule import Leftovers, rule_on_leftovers


@rule_on_leftovers(INFO)
def suppression_unused(leftovers: Leftovers) -> Iterator[Finding]:
    """An ignore comment or an `[[allow]]` entry suppresses nothing.

    It would silently hide the next real fault in that place. Only a whole-repository run can tell.

    Example: `<!-- driftgate: ignore path-stale -->` stands above a path that exists again.

    Remedy: remove it.
    """
    if leftovers.suppressions is None:
        raise NotApplicable
    for unused in leftovers.suppressions:
        message = f"this suppression of {quote(unused.rule)}{unused.target} suppresses nothing"
        yield Finding(unused.path, message, "Remove it.", unused.line, subject=unused.rule + unused.target)


@rule_on_leftovers(INFO)
def baseline_stale(leftovers: Leftovers) -> Iterator[Finding]:
    """An entry of the baseline matches no finding.

    The fault has been fixed, and the entry would hide its return. Only a whole-repository run can tell.

    Example: the baseline lists `skill-missing` for a skill that has been ported since.

    Remedy: run `driftgate baseline --prune`.
    """
    if leftovers.entries is None:
        raise NotApplicable
    for entry in leftovers.entries:
        message = f"the entry for {entry.rule} in {entry.path} matches no finding"
        yield Finding(BASELINE_FILE, message, "Run `driftgate baseline --prune`.", subject=" ".join(entry))
