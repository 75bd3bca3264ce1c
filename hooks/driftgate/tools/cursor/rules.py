"""Cursor's rule files. One with no scope at all is for the user to call by name."""

from __future__ import annotations

from driftgate.formats import frontmatter
from driftgate.formats.globs import ANY_COMMON
from driftgate.model.problem import Problem
from driftgate.tools.reading.rules import RuleForm, RuleScope

_SWITCH = "alwaysApply"


def _fault(scope: RuleScope) -> Problem | None:
    header = scope.frontmatter
    if header.fields.get(_SWITCH) is True or scope.globs:
        return None
    for key, value in header.fields.items():
        is_meant = str(key).lower().replace("_", "").replace("-", "") in ("alwaysapply", "always") and value in (
            True,
            "true",
        )
        if is_meant or (key, value) == ("trigger", "always_on"):
            reason = f"`{key}` is not the key that turns a rule on" if key != _SWITCH else "`true` is in quotes"
            return Problem(
                reason, f"Replace it with `{_SWITCH}: true`.", header.lines.get(key), effect="may be dropped"
            )
    return None


FORM = RuleForm("globs", frontmatter.LOOSE, ANY_COMMON, lambda fields, _: fields.get(_SWITCH) in (True, "true"), _fault)
