"""When each tool applies a rule file."""

from __future__ import annotations

from driftgate.analysis.instructions.sources import Source
from driftgate.base.record import NamedTuple
from driftgate.formats import frontmatter
from driftgate.formats.frontmatter import Frontmatter
from driftgate.formats.glob_syntax import split_commas
from driftgate.project import Project, per_project
from driftgate.project.documents import text

_KEYS = {"claude": "paths", "cursor": "globs", "copilot": "applyTo", "cline": "paths", "windsurf": "globs"}
_DIALECTS = {"claude": frontmatter.CLAUDE, "cline": frontmatter.STRICT}
_EVERY_FILE = ("**", "**/*")


class RuleScope(NamedTuple):
    frontmatter: Frontmatter
    key: str
    """Where this tool looks for globs."""
    globs: tuple[str, ...]
    """Those that have an effect."""
    is_always: bool
    """Whether the rule loads at start, whatever file is open."""


@per_project
def rule_scope(project: Project, rule: Source) -> RuleScope | None:
    """None where the file cannot be read."""
    content = text(project, rule.name)
    if content is not None:
        with project.reading(rule.name):
            return _scope(rule.tool, frontmatter.parse(content, _DIALECTS.get(rule.tool, frontmatter.CURSOR)))
    return None


def _scope(tool: str, header: Frontmatter) -> RuleScope:
    key, fields = _KEYS[tool], header.fields
    value = fields.get(key)
    written = [item for item in (value if isinstance(value, list) else [value]) if isinstance(item, str)]
    globs = tuple(glob for item in written for glob in split_commas(item))
    if tool == "claude":
        is_always = all(glob == "**" for glob in globs)
    elif tool == "cline":
        globs, is_always = tuple(filter(None, map(str.strip, written))), not isinstance(value, list)
    elif tool == "cursor":
        is_always = fields.get("alwaysApply") in (True, "true")
    elif tool == "copilot":
        is_always = any(glob in _EVERY_FILE for glob in globs)
    else:
        is_always = fields.get("trigger") == "always_on"
        globs = globs if fields.get("trigger") in ("glob", None) else ()
    return RuleScope(header, key, () if is_always else globs, is_always)
