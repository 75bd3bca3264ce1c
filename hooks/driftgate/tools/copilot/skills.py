"""How Copilot CLI reads a skill's frontmatter, and that of Claude Code's commands, which it takes for skills."""

from __future__ import annotations

from driftgate.base.errors import ParseError
from driftgate.base.pattern import lazy_regex
from driftgate.formats import frontmatter, shapes
from driftgate.formats.frontmatter import Frontmatter
from driftgate.formats.shapes import BOOLEAN, TEXT, TEXT_OR_TEXTS
from driftgate.formats.yaml_dialects import load_yaml
from driftgate.formats.yaml_values import YamlTable
from driftgate.model.problem import Problem
from driftgate.model.tool import LONGEST_DESCRIPTION, LONGEST_SKILL_NAME
from driftgate.tools.reading import markdown

_NAME = lazy_regex(r"[A-Za-z0-9][A-Za-z0-9_.: -]*")
_SHAPES = {
    **dict.fromkeys(("name", "description"), TEXT),
    **dict.fromkeys(("user-invocable", "disable-model-invocation"), BOOLEAN),
    "argument-hint": TEXT._replace(holds=lambda value: value is None or TEXT.holds(value)),
    "allowed-tools": TEXT_OR_TEXTS,
}


def _load(block: str) -> YamlTable:
    """libyaml, with no second try and no key twice."""
    mapping = load_yaml(block, as_libyaml=True)
    for _, line in mapping.duplicates:
        raise ParseError("a key is set twice", line)
    return mapping


DIALECT = frontmatter.Dialect(_load)


def objection(page: Frontmatter, folder_name: str) -> Problem | None:
    if problem := markdown.wrong_type(page, _SHAPES):
        return problem
    name, line = page.fields.get("name", folder_name), page.lines.get("name", 1)
    if not _NAME.fullmatch(name):
        remedy = "Give it a `name` of ASCII letters, digits and `-` that starts with a letter."
        return Problem("its name is empty or holds a character that is not allowed", remedy, line)
    if len(name) > LONGEST_SKILL_NAME:
        return Problem(f"its name is over {LONGEST_SKILL_NAME} characters", "Shorten it.", line)
    description = shapes.text(page.fields.get("description"))
    if max(page.lines, key=page.lines.__getitem__, default="") == "description":
        description = description.removesuffix("\n")  # it cuts the frontmatter before the last line break
    if len(description.encode("utf-16-le", "replace")) > 2 * LONGEST_DESCRIPTION:
        reason = f"`description` is over {LONGEST_DESCRIPTION:,} characters"
        return Problem(reason, "Shorten it.", page.lines.get("description"))
    return None
