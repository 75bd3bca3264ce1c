"""Copilot's instructions files."""

from __future__ import annotations

from driftgate.formats import frontmatter
from driftgate.formats.globs import GlobDialect
from driftgate.model.problem import Problem
from driftgate.tools.reading.rules import RuleForm, RuleScope


def _fault(scope: RuleScope) -> Problem | None:
    header = scope.frontmatter
    if header.fields.get("applyTo") or header.fields.get("description"):
        return None
    reason = "This file has neither `applyTo` nor a description"
    return Problem(reason, 'Add `applyTo`; `"**"` is every file.', header.lines.get("applyTo", 1))


FORM = RuleForm(
    "applyTo",
    frontmatter.LOOSE,
    GlobDialect(any_depth=False, folders=False),
    lambda fields, globs: any(glob in ("**", "**/*") for glob in globs),
    _fault,
    needs_frontmatter=True,
)
