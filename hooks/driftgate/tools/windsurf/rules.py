"""Windsurf's rule files."""

from __future__ import annotations

from driftgate.formats import frontmatter
from driftgate.formats.globs import ANY_COMMON
from driftgate.model.problem import Problem
from driftgate.tools.reading.rules import RuleForm, RuleScope


def _fault(scope: RuleScope) -> Problem | None:
    header = scope.frontmatter
    if header.fields.get("trigger") == "glob" and not scope.globs:
        return Problem("`trigger` is `glob` without `globs`", "Add `globs`.", header.lines.get("trigger"))
    return None


FORM = RuleForm(
    "globs",
    frontmatter.LOOSE,
    ANY_COMMON,
    lambda fields, _: fields.get("trigger") == "always_on",
    _fault,
    uses_globs=lambda fields: fields.get("trigger") in ("glob", None),
)
