"""Antigravity's rule files, which it discards without a valid `trigger`."""

from __future__ import annotations

from driftgate.base.wording import listed
from driftgate.formats import frontmatter, shapes
from driftgate.formats.globs import ANY_COMMON
from driftgate.model.problem import Problem
from driftgate.tools.reading.rules import RuleForm, RuleScope

_NEEDS = {"always_on": "", "glob": "globs", "model_decision": "description", "manual": ""}


def _fault(scope: RuleScope) -> Problem | None:
    fields, line = scope.frontmatter.fields, scope.frontmatter.lines.get("trigger", 1)
    trigger = shapes.text(fields.get("trigger"))
    if trigger not in _NEEDS:
        remedy = f"Set `trigger` in its frontmatter to {listed((f'`{name}`' for name in _NEEDS), 'or')}."
        return Problem("this rule has no valid `trigger`", remedy, line)
    if (key := _NEEDS[trigger]) and not fields.get(key):
        return Problem(f"`trigger` is `{trigger}` without `{key}`", f"Add `{key}`.", line)
    return None


FORM = RuleForm(
    "globs",
    frontmatter.LOOSE,
    ANY_COMMON,
    lambda fields, _: fields.get("trigger") == "always_on",
    _fault,
    uses_globs=lambda fields: fields.get("trigger") == "glob",
    without_scope="discards it",
    needs_frontmatter=True,
)
