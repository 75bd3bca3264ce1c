"""Edits of YAML that added lines cannot make. ruamel.yaml reformats what it writes, so it gets only one key's lines."""

from __future__ import annotations

import sys
from io import StringIO
from typing import Any

from ruamel.yaml import YAML
from ruamel.yaml.error import YAMLError

from driftgate.formats.editor import line_end
from driftgate.formats.text import BOM


def with_item(text: str, key: str, item: Any) -> str | None:
    """The text with an item added to the bracketed list under a top-level key; None if a comment would be lost."""
    yaml = YAML()
    yaml.preserve_quotes, yaml.width = True, sys.maxsize
    yaml.indent(mapping=2, sequence=4, offset=2)
    mark, lines = BOM * text.startswith(BOM), text.removeprefix(BOM).splitlines(keepends=True)
    try:
        name, value = next(pair for pair in yaml.compose("".join(lines)).value if pair[0].value == key)
        first, end = name.start_mark.line, value.end_mark.line + 1
        old = "".join(lines[first:end])
        table = yaml.load(old.replace("\r\n", "\n"))
        table[key].append(item)
        table[key].fa.set_block_style()
        yaml.dump(table, written := StringIO())
    except (YAMLError, StopIteration, AttributeError, TypeError, KeyError):
        return None
    new = written.getvalue()
    if not all(line.partition("#")[2].strip() in new for line in old.splitlines()):
        return None
    return "".join((mark, *lines[:first], new.replace("\n", line_end(text)), *lines[end:]))
