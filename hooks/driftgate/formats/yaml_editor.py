"""Adds values to a YAML file: as new lines in the file's own style, or else inside the brackets that hold them."""

from __future__ import annotations

import json
import sys
from collections.abc import Iterator
from io import StringIO
from typing import Any

import yaml

from driftgate.base.errors import ParseError, Unwritable
from driftgate.base.record import NamedTuple
from driftgate.formats import yaml_full
from driftgate.formats.document import Keys
from driftgate.formats.editor import line_end
from driftgate.formats.text import BOM


class _Style(NamedTuple):
    unit: int = 2
    """How far a mapping is indented under its key."""
    offset: int = 2
    """The same for a list."""
    dash: str = "- "


class YamlEditor:
    """Each place is tried, and kept only if the file then means what it did, plus the new value."""

    def __init__(self, path: str, text: str) -> None:
        self.path = path
        self._mark, self._body = BOM * text.startswith(BOM), text.removeprefix(BOM)
        try:
            self._value = _load(self._body)
        except ParseError as error:
            raise Unwritable(f"{path}{f':{error.line}' if error.line else ''} {error.reason}") from None

    @property
    def text(self) -> str:
        return self._mark + self._body

    def get(self, keys: Keys) -> Any:
        value = self._value
        for key in keys:
            is_item = isinstance(value, list) and isinstance(key, int) and key < len(value)
            value = value[key] if is_item else value.get(key) if isinstance(value, dict) else None
        return value

    def assign(self, keys: Keys, value: Any) -> None:
        """Give a value to a key that has none."""
        if self._nodes(keys):
            self._add(keys, value)
        else:
            self._add(keys[:-1], {keys[-1]: value})

    def append(self, keys: Keys, value: Any) -> None:
        """Add an item to a list: at its end, unless only the start spares the old lines."""
        self._add(keys, [value])

    def _add(self, keys: Keys, part: Any) -> None:
        """Join a list or a mapping to the one at `keys`."""
        nodes, old = self._nodes(keys), self.get(keys)
        if keys and not nodes:
            return self._add(keys[:-1], {keys[-1]: part})
        if old is None or type(old) is type(part):
            joined = [part] if old is None else [old | part] if isinstance(old, dict) else [old + part, part + old]
            wanted = [_with(self._value, keys, one) for one in joined]
            name, node = nodes or (None, None)
            for text in self._attempts(name, node, part):
                if (value := _meaning(text)) in wanted:
                    self._body, self._value = text, value
                    return None
        raise Unwritable(f"`{(*keys, *part)[0]}` in {self.path} is written in a way that cannot be extended safely")

    def _nodes(self, keys: Keys) -> tuple[Any, Any] | None:
        """The last key on the way, and the value."""
        name, node = None, yaml.compose(self._body, yaml.SafeLoader)
        for key in keys:
            if isinstance(node, yaml.SequenceNode) and isinstance(key, int):
                node = node.value[key]
                continue
            pairs = node.value if isinstance(node, yaml.MappingNode) else []
            name, node = next((pair for pair in reversed(pairs) if pair[0].value == key), (None, None))
        return (name, node) if node else None

    def _attempts(self, name: Any, node: Any, part: Any) -> Iterator[str]:
        outer = name.start_mark.column if name else 0
        if name is None and not isinstance(node, yaml.CollectionNode):
            yield self._inserted(len(self._body), _lines(part, _Style()), 0)
        elif isinstance(node, yaml.ScalarNode):
            yield self._inserted(self._next_line(name.end_mark.index), _lines(part, _Style()), outer + 2)
        elif node.flow_style:
            yield from self._in_brackets(name, node, part)
        else:
            yield from self._in_block(name, node, part)

    def _in_block(self, name: Any, node: Any, part: Any) -> Iterator[str]:
        is_list = isinstance(node, yaml.SequenceNode)
        first = (node.value[0] if is_list else node.value[0][0]).start_mark
        start = self._body.rfind("\n", 0, first.index) + 1
        column, outer = first.column, name.start_mark.column if name else 0
        style = _Style(unit=column - outer or 2)
        if is_list:
            lead = self._body[start : first.index]
            column = lead.index("-") if "-" in lead else node.start_mark.column
            style = _Style(offset=column - outer, dash="- ".ljust(len(lead) - column) if "-" in lead else "- ")
            start = self._next_line(name.end_mark.index)
        end = self._end_of_block(node, column)
        # A setting of the whole file belongs above its long lists.
        is_setting = name is None and len(_lines(part, style)) == 1
        for at in (start, end) if is_setting or self._body[end - 1] != "\n" else (end, start):
            yield self._inserted(at, _lines(part, style), column)

    def _end_of_block(self, node: Any, column: int) -> int:
        """After its last line, and before the comments that belong to what follows."""
        end: int = node.end_mark.index
        lines = self._body[:end].splitlines(keepends=True)
        while not lines[-1].strip() or 0 <= lines[-1].find("#") == _indent(lines[-1]) <= column:
            end -= len(lines.pop())
        return end

    def _in_brackets(self, name: Any, node: Any, part: Any) -> Iterator[str]:
        text, inner = self._body, _flow(part)[1:-1]
        opener = node.start_mark.index + 1
        if node.value and node.start_mark.line < node.end_mark.line:
            at = self._next_line(opener)
            yield self._inserted(at, [f"{inner},"], _indent(text[at:]))
        if name and not name.start_mark.column and isinstance(part, list) and isinstance(part[0], dict):
            start, end = name.start_mark.index, self._next_line(node.end_mark.index)
            if block := _as_block(text[start:end], name.value, part):
                yield text[:start] + block.replace("\n", line_end(text)) + text[end:]
        last = node.value and (node.value[-1] if isinstance(node, yaml.SequenceNode) else node.value[-1][1])
        at = last.end_mark.index if last else opener
        yield f"{text[:at]}{', ' * bool(last)}{inner}{text[at:]}"

    def _next_line(self, offset: int) -> int:
        return self._body.find("\n", offset) + 1 or len(self._body)

    def _inserted(self, at: int, lines: list[str], column: int) -> str:
        text, newline = self._body, line_end(self._body)
        opening = newline if at and text[at - 1] != "\n" else ""
        return text[:at] + opening + "".join(" " * column + line + newline for line in lines) + text[at:]


def _load(text: str) -> Any:
    """As PyYAML reads it, with its merge keys."""
    try:
        yaml_full.load(text)  # it knows the limits on depth and aliases, and has the plainer words
        return yaml.safe_load(text)
    except ParseError as error:
        raise ParseError(f"is not valid YAML, or not a mapping: {error.reason}", error.line) from None
    except (yaml.YAMLError, ValueError, RecursionError) as error:
        raise ParseError(f"is not valid YAML: {getattr(error, 'problem', None) or 'a bad value'}") from None


def _meaning(text: str) -> Any:
    try:
        return _load(text)
    except ParseError:
        return None


def _with(value: Any, keys: Keys, new: Any) -> Any:
    """A copy with one value replaced, and not its aliases with it."""
    if not keys:
        return new
    copy = value.copy()
    copy[keys[0]] = _with(value[keys[0]], keys[1:], new)
    return copy


def _indent(line: str) -> int:
    return len(line) - len(line.lstrip(" "))


def _lines(value: Any, style: _Style) -> list[str]:
    lines = []
    if isinstance(value, list):
        for item in value:
            first, *rest = _lines(item, style) if isinstance(item, dict) else [_flow(item)]
            lines += [style.dash + first, *(" " * len(style.dash) + line for line in rest)]
        return lines
    for key, child in value.items():
        if isinstance(child, dict) or (isinstance(child, list) and isinstance(child[0], dict)):
            indent = " " * (style.unit if isinstance(child, dict) else style.offset)
            lines += [f"{key}:", *(indent + line for line in _lines(child, style))]
        else:
            lines.append(f"{key}: {_flow(child)}")
    return lines


def _flow(value: Any) -> str:
    if isinstance(value, dict):
        return "{" + ", ".join(f"{key}: {_flow(child)}" for key, child in value.items()) + "}"
    if isinstance(value, list):
        return f"[{', '.join(map(_flow, value))}]"
    # Quoted where YAML would read it as something else, like the revision 1.10.
    is_plain = yaml.safe_dump(value, width=sys.maxsize).startswith(f"{value}\n") and "," not in value
    return str(value) if is_plain else json.dumps(value)


def _as_block(old: str, key: str, items: list[Any]) -> str | None:
    """A key's bracketed list, extended and spread over lines; None if a comment would be lost.

    ruamel.yaml reformats what it writes, so it gets only that key's lines.
    """
    from ruamel.yaml import YAML
    from ruamel.yaml.error import YAMLError

    editor = YAML()
    editor.preserve_quotes, editor.width = True, sys.maxsize
    editor.indent(mapping=2, sequence=4, offset=2)
    try:
        table = editor.load(old.replace("\r\n", "\n"))
        table[key].extend(items)
        table[key].fa.set_block_style()
        editor.dump(table, written := StringIO())
    except (YAMLError, AttributeError, TypeError, KeyError):
        return None
    new = written.getvalue()
    return new if all(line.partition("#")[2].strip() in new for line in old.splitlines()) else None
