"""Each rule's page, from its own docstring."""

from __future__ import annotations

import re
from textwrap import dedent

from driftgate.base.record import NamedTuple
from driftgate.model.finding import FAIL, LEVELS, Level
from driftgate.rules import Entry


class Page(NamedTuple):
    id: str
    hook: str
    level: Level
    regresses: bool
    summary: str
    details: str
    """Markdown: why it matters, an example and the remedy."""

    @property
    def other_levels(self) -> list[Level]:
        """Those for which the details name a case, as in "it is a WARN where"."""
        named = re.findall(r"\ban?\s+(FAIL|WARN|INFO)\b", self.details)
        return [level for level in reversed(LEVELS) if level != self.level and level in named]

    @property
    def standing(self) -> str:
        regression = ["FAIL when your change causes it"] * (self.regresses and self.level != FAIL)
        others = [f"{' or '.join(self.other_levels)} in the cases below"] * bool(self.other_levels)
        return "; ".join((self.level, *regression, *others))


def page(entry: Entry) -> Page:
    rule = entry.load()
    summary, _, details = (rule.check.__doc__ or "").partition("\n\n")
    return Page(entry.id, entry.hook, rule.level, rule.regresses, " ".join(summary.split()), dedent(details).strip())
