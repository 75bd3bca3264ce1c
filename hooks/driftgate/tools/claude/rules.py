"""Claude Code's rule files."""

from __future__ import annotations

from driftgate.formats import frontmatter
from driftgate.formats.globs import GlobDialect
from driftgate.model.problem import Problem
from driftgate.tools.reading.rules import EVERY_FILE, RuleForm, RuleScope


def _fault(scope: RuleScope) -> Problem | None:
    header = scope.frontmatter
    if "paths" in header.fields and not scope.globs and header.fields["paths"] not in EVERY_FILE:
        return Problem("`paths` holds no glob", "List the globs, or remove the key.", header.lines.get("paths"))
    return None


FORM = RuleForm(
    "paths",
    frontmatter.FORGIVING,
    GlobDialect(any_depth=True, folders=True, ignore_case=True, gitignore=True),
    lambda fields, globs: all(glob == "**" for glob in globs),
    _fault,
    is_on_without_scope=True,
    starts_in_own_folder=True,
)
