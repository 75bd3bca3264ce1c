"""Scopes that the tool does not read."""

from __future__ import annotations

from driftgate.base.pattern import lazy_regex
from driftgate.model.items import Source
from driftgate.model.problem import Problem
from driftgate.project import Project
from driftgate.project.documents import text
from driftgate.tools.reading.rules import EVERY_FILE, RuleScope, form_of, rule_scope

_SCOPE_KEYS = ("paths", "path", "globs", "glob", "applyto")
_SCOPE_LINE = lazy_regex(r"(?im)^[ \t]*(?:paths?|globs?|applyTo|alwaysApply|trigger)[ \t]*:")
_SCOPE_IN_TEXT = lazy_regex(
    r"""(?i)\s*(?:#+ *|<!-- *)?(paths|globs?|applyTo):[\s"'`\[-]{1,20}(?!\*\*(?:/\*)?["'`\s])[\w./{},-]*\*"""
)


def scope_problem(project: Project, source: Source) -> Problem | None:
    scope, form = rule_scope(project, source), form_of(source)
    if scope is None:
        return None
    header = scope.frontmatter
    if header.problem:
        if not (form.needs_frontmatter or _SCOPE_LINE.search(text(project, source.name) or "")):
            return None
        remedy = "Put `---` on the first line, close it with another, and quote each glob that starts with `*` or `{`."
        return Problem(f"the frontmatter does not parse ({header.problem.reason})", remedy, header.problem.line)
    if not header.fields.get(form.key) and (other := _other_key(scope)):
        remedy = f"Replace `{other}` with `{form.key}`."
        return Problem(f"`{other}` does not scope this rule", remedy, header.lines.get(other)).correcting(
            other, form.key
        )
    if not header.fields.get(form.key) and (stray := _SCOPE_IN_TEXT.match(header.body)):
        remedy = f"Give the globs under `{form.key}`, between two `---` lines at the very top."
        line = header.body_line + header.body.count("\n", 0, stray.start(1))
        return Problem(f"`{stray[1]}` stands outside the frontmatter", remedy, line)
    return form.fault(scope)


def _other_key(scope: RuleScope) -> str | None:
    """A key that scopes the rule in another tool, unless the rule is meant for every file anyway."""
    fields = scope.frontmatter.fields
    if fields.get("alwaysApply") in (True, "true"):
        return None
    others = (key for key, value in fields.items() if value and not (scope.is_always and value in EVERY_FILE))
    return next((key for key in others if str(key).lower() in _SCOPE_KEYS), None)
