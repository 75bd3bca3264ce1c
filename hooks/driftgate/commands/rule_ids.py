"""A rule id that the user has typed."""

from __future__ import annotations

from driftgate.base.wording import nearest
from driftgate.rules import catalogue


def no_such_rule(rule_id: str) -> str:
    meant = nearest(rule_id, catalogue())
    hint = f"the nearest is `{meant}`" if meant else "`driftgate explain` lists them"
    return f"there is no rule `{rule_id}`; {hint}"
