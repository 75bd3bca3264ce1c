"""How Codex reads a skill's frontmatter."""

from __future__ import annotations

from driftgate.base.errors import ParseError
from driftgate.base.pattern import lazy_regex
from driftgate.formats import frontmatter
from driftgate.formats.yaml_dialects import load_or_repair, load_yaml, quoted
from driftgate.formats.yaml_values import YamlTable

_COMMENT = lazy_regex(r"(?:^|[ \t])#")
_KEYS = ("name", "description", "metadata")


def _load(block: str) -> YamlTable:
    """Codex tries again with quotes around values that hold `: ` or start like a list."""
    mapping = load_or_repair(block, _repaired, lambda text: load_yaml(text, as_libyaml=True))
    for key, line in mapping.duplicates:
        if key in _KEYS:
            raise ParseError(f"`{key}` is set twice", line)
    return mapping


def _repaired(lines: list[str]) -> list[str]:
    repaired = []
    scalar_indent: int | None = None
    for line in lines:
        indent = len(line) - len(line.lstrip(" "))
        if scalar_indent is not None and (indent > scalar_indent or not line.strip()):
            repaired.append(line)
            continue
        key, _, rest = line.partition(":")
        value = _COMMENT.split(rest, 1)[0].strip() if key.strip() and rest[:1].isspace() else ""
        scalar_indent = indent if value.startswith(("|", ">")) else None
        repaired.append(f"{key}: {quoted(value)}" if _gets_quotes(value) else line)
    return repaired


def _gets_quotes(value: str) -> bool:
    if value.startswith(("|", ">", "'", '"')):
        return False
    if ": " in value or ":\t" in value:
        return True
    if value.startswith(("[", "{", "@", "`")):
        try:
            load_yaml(f"key: {value}\n")
        except ParseError:
            return True
    return False


DIALECT = frontmatter.Dialect(_load, frontmatter.INDENTED_FENCE, bom=False)


ONLY_ON_REQUEST = b"policy:\n  allow_implicit_invocation: false\n"
"""The settings file of a skill that the model may not pick by itself."""
