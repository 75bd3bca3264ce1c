"""How Gemini CLI reads a skill's frontmatter."""

from __future__ import annotations

from driftgate.base.errors import ParseError
from driftgate.base.pattern import lazy_regex
from driftgate.formats import frontmatter
from driftgate.formats.yaml_dialects import BLOCK_HEADERS, strict
from driftgate.formats.yaml_values import YamlTable

_LOOSE_PAIR = lazy_regex(r"([ \t]*)([\w-]+)[ \t]*:(.*)")


def _load(block: str) -> YamlTable:
    """Unless YAML gives it both as text, Gemini CLI picks `name:` and `description:` out of the lines."""
    try:
        mapping = strict(block)
    except ParseError:
        mapping = YamlTable({}, {}, {}, [])
    if all(isinstance(mapping.fields.get(key), str) for key in ("name", "description")):
        return mapping
    for key, (line, parts) in _scan(block).items():
        value = " ".join(filter(None, parts))
        is_quoted = len(value) > 1 and value[0] in "\"'" and value[-1] == value[0]
        mapping.fields[key] = mapping.written[key] = value[1:-1] if is_quoted else value
        mapping.lines[key] = line
    return mapping


def _scan(block: str) -> dict[str, tuple[int, list[str]]]:
    found: dict[str, tuple[int, list[str]]] = {}
    open_indent: int | None = None  # of a description that the next line may continue
    for number, line in enumerate(block.split("\n"), 1):
        pair = _LOOSE_PAIR.match(line)
        indent, key, value = (len(pair[1]), pair[2].lower(), pair[3].strip()) if pair else (len(line), "", "")
        if key in ("name", "description"):
            is_header = key == "description" and value in BLOCK_HEADERS
            found[key] = number, [] if is_header else [value]
            open_indent = indent if key == "description" else None
        elif open_indent is not None and line.strip()[:1] not in ("", "#") and (not key or indent > open_indent):
            found["description"][1].append(line.strip())
        else:
            open_indent = None
    return found


DIALECT = frontmatter.Dialect(_load)
