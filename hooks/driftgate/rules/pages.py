"""Each rule's page, from its own docstring."""

from __future__ import annotations

from textwrap import dedent

from driftgate.base.record import NamedTuple
from driftgate.model.finding import Level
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
    def standing(self) -> str:
        return f"{self.level}, and FAIL when the pending change causes it" if self.regresses else self.level


def page(entry: Entry) -> Page:
    rule = entry.load()
    summary, _, details = (rule.check.__doc__ or "").partition("\n\n")
    return Page(entry.id, entry.hook, rule.level, rule.regresses, " ".join(summary.split()), dedent(details).strip())
