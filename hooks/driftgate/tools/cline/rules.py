"""Cline's rule files."""

from __future__ import annotations

from driftgate.formats import frontmatter
from driftgate.formats.globs import GlobDialect
from driftgate.model.problem import Problem
from driftgate.tools.reading.rules import RuleForm, RuleScope


def _fault(scope: RuleScope) -> Problem | None:
    header = scope.frontmatter
    if header.fields.get("paths") and not isinstance(header.fields["paths"], list):
        return Problem("`paths` is not a list", 'Write it as a list: `paths: ["src/**"]`.', header.lines.get("paths"))
    return None


FORM = RuleForm(
    "paths",
    frontmatter.STRICT,
    GlobDialect(any_depth=False, folders=False, extended=True, takes_back=False),
    lambda fields, globs: not isinstance(fields.get("paths"), list),
    _fault,
    split=lambda glob: filter(None, [glob.strip()]),
    is_on_without_scope=True,
)
