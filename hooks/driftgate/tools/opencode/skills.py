"""How OpenCode reads frontmatter, and what it demands of a skill's."""

from __future__ import annotations

from driftgate.base.pattern import lazy_regex
from driftgate.formats import frontmatter
from driftgate.formats.frontmatter import Frontmatter
from driftgate.formats.shapes import TEXT
from driftgate.formats.yaml_dialects import load_or_repair, quoted, reject_dates, strict
from driftgate.formats.yaml_values import YamlTable
from driftgate.model.problem import Problem
from driftgate.tools.reading import markdown

# A line at the top whose value holds a colon, with the indented lines after it.
_COLON_IN_VALUE = lazy_regex(r"""(?m)^([A-Za-z_]\w*)[ \t]*:[ \t]*([^\s"'].*:.*|:.*)((?:\n  .*)*)""")
_TAB_BEFORE_ENTRY = lazy_regex(r"(?m)^\t(?=- |[\w-]+: )")


def _load(block: str) -> YamlTable:
    """js-yaml, with a second try in which such values are text."""
    reject_dates(block)
    return load_or_repair(_TAB_BEFORE_ENTRY.sub("  ", block), _repaired, strict)


def _repaired(lines: list[str]) -> list[str]:
    return [_COLON_IN_VALUE.sub(lambda pair: f"{pair[1]}: {quoted(pair[2].strip() + pair[3])}", "\n".join(lines))]


# The frontmatter ends at the first line that starts with three dashes, or else with the file.
DIALECT = frontmatter.Dialect(_load, lazy_regex(r"(?m)^---(?:[ \t]*\r?\n)?|\Z"), openers=("---", "---yaml", "---yml"))


def objection(page: Frontmatter, folder_name: str) -> Problem | None:
    return markdown.wrong_type(page, {"name": TEXT, "description": TEXT})
