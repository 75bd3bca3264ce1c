"""Scopes that the tool does not read."""

from __future__ import annotations

from collections.abc import Iterator

from driftgate.analysis.instructions.rule_scopes import RuleScope, rule_scope
from driftgate.analysis.instructions.sources import Source
from driftgate.analysis.instructions.tools import TITLES
from driftgate.base.pattern import lazy_regex
from driftgate.model.finding import Finding, Place
from driftgate.project import Project
from driftgate.project.documents import text

_SCOPE_KEYS = ("paths", "path", "globs", "glob", "applyto")
_SCOPE_LINE = lazy_regex(r"(?im)^[ \t]*(?:paths?|globs?|applyTo|alwaysApply|trigger)[ \t]*:")
_EVERYTHING = ("**", "**/*", "*", ["**"], ["**/*"], ["*"])
_ALWAYS_ON = ("claude", "cline")


def ignored_scope_in(project: Project, source: Source) -> Iterator[Finding]:
    scope = rule_scope(project, source)
    if scope and (fault := _fault(project, source, scope)):
        cause, remedy, line = fault
        effect = "loads it in every conversation" if source.tool in _ALWAYS_ON else "never applies it by file"
        related = (Place(source.name),) if source.name != source.path else ()
        message = f"{cause}, so {TITLES[source.tool]} {effect}"
        yield Finding(source.path, message, remedy, line, related=related, subject=source.tool)


def _fault(project: Project, source: Source, scope: RuleScope) -> tuple[str, str, int | None] | None:
    """The cause, the remedy and the line."""
    header, key, tool = scope.frontmatter, scope.key, source.tool
    fields, line = header.fields, header.lines.get(key)
    if header.problem:
        if tool != "copilot" and not _SCOPE_LINE.search(text(project, source.name) or ""):
            return None
        remedy = "Put `---` on the first line, close it with another, and quote each glob that starts with `*` or `{`."
        return f"The frontmatter of this rule is lost ({header.problem.reason})", remedy, header.problem.line
    if not fields.get(key) and (other := _other_key(scope)):
        return f"`{other}` does not scope this rule", f"Give the globs under `{key}`.", header.lines.get(other)
    if tool == "cline" and fields.get(key) and not isinstance(fields[key], list):
        return "`paths` is not a list", 'Write it as a list: `paths: ["src/**"]`.', line
    if tool == "claude" and key in fields and not scope.globs and fields[key] not in _EVERYTHING:
        return "`paths` holds no glob", "List the globs, or remove the key.", line
    if tool == "copilot" and not (fields.get(key) or fields.get("description")):
        return "This file has neither `applyTo` nor a description", 'Add `applyTo`; `"**"` is every file.', line or 1
    if tool == "windsurf" and fields.get("trigger") == "glob" and not scope.globs:
        return "`trigger` is `glob` without `globs`", "Add `globs`.", header.lines.get("trigger")
    return None


def _other_key(scope: RuleScope) -> str | None:
    """A key that scopes the rule in another tool, unless the rule is meant for every file anyway."""
    fields = scope.frontmatter.fields
    if fields.get("alwaysApply") in (True, "true"):
        return None
    others = (key for key, value in fields.items() if value and not (scope.is_always and value in _EVERYTHING))
    return next((key for key in others if str(key).lower() in _SCOPE_KEYS), None)
