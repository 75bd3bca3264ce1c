"""Writes and splices TOML, in the part of the language that version 0.5 and 1.1 share."""

from __future__ import annotations

import json
import re
from collections.abc import Iterator, Mapping
from typing import Any

from driftgate.base.pattern import lazy_regex
from driftgate.formats import toml
from driftgate.formats.document import Document, Keys, Node
from driftgate.formats.editor import Editor, cut
from driftgate.formats.text import BOM

_COMMA_AND_LINE_END = lazy_regex(r"[ \t]*,[ \t]*(?:#[^\n]*|\r)?\n")
_BARE_KEY = lazy_regex(r"[A-Za-z0-9_-]+")
_HEADER = lazy_regex(r"""\[+(?:[^\]"'\n]|"(?:[^"\\]|\\.)*"|'[^']*')*\]+""")
_CONTROL = lazy_regex(r"[\x00-\x08\x0b-\x1f\x7f]")
_QUOTE_BY_A_QUOTE = lazy_regex(r'"(?="|\Z)')


def pairs(table: Mapping[str, Any]) -> str:
    return "".join(f"{_key(key)} = {_value(value)}\n" for key, value in table.items())


def _key(key: object) -> str:
    return str(key) if _BARE_KEY.fullmatch(str(key)) else _inline(key)


def _value(value: Any) -> str:
    if not isinstance(value, str) or "\n" not in value:
        return _inline(value)
    if "\\" in value and "'''" not in value and not value.endswith("'") and not _CONTROL.search(value):
        return f"'''\n{value}'''"
    escaped = _QUOTE_BY_A_QUOTE.sub(r'\\"', value.replace("\\", "\\\\"))
    return '"""\n' + _CONTROL.sub(lambda match: f"\\u{ord(match[0]):04x}", escaped) + '"""'


def _inline(value: Any) -> str:
    if isinstance(value, dict):
        members = ", ".join(f"{_key(key)} = {_inline(child)}" for key, child in value.items())
        return f"{{ {members} }}" if members else "{}"
    if isinstance(value, list):
        return f"[{', '.join(map(_inline, value))}]"
    return json.dumps(value, ensure_ascii=False, default=str).replace("\x7f", "\\u007f")


def _is_table_list(value: Any) -> bool:
    return isinstance(value, list) and bool(value) and all(isinstance(item, dict) for item in value)


def _sections(keys: Keys, value: Any, *, is_item: bool = False) -> Iterator[str]:
    """A table or a list of tables, under headers."""
    if isinstance(value, list):
        for item in value:
            yield from _sections(keys, item, is_item=True)
        return
    is_section = {
        key: _is_table_list(child) or (len(keys) == 1 and isinstance(child, dict)) for key, child in value.items()
    }
    own = pairs({key: child for key, child in value.items() if not is_section[key]})
    if own or is_item or not value:
        name = ".".join(_key(key) for key in keys if isinstance(key, str))
        yield (f"[[{name}]]\n" if is_item else f"[{name}]\n") + own
    for key in filter(is_section.get, value):
        yield from _sections((*keys, key), value[key])


class TomlEditor(Editor):
    def _parse(self, text: str) -> Document:
        return toml.parse(text)

    def _replaced(self, keys: Keys, value: Any) -> str:
        node = self._node(keys)
        old = self.text[node.start : node.end]
        if isinstance(value, list) and "\n" in old and node.children:
            indent, outer = self._indent(node.children[0].start), self._indent(node.head)
            new = "".join(("[\n", *(f"{indent}{_inline(item)},\n" for item in value), f"{outer}]"))
            return self._splice(node.start, node.end, new)
        return self._splice(node.start, node.end, _value(value) if len(keys) == 1 else _inline(value))

    def _added(self, keys: Keys, value: Any) -> str:
        holder = self._node(keys[:-1])
        if self._is_inline(keys[:-1]):
            self._spare_comments(keys[:-1])
            return self._replaced(keys[:-1], {**self.get(keys[:-1]), keys[-1]: value})
        has_header = all(isinstance(key, str) for key in keys)
        if (len(keys) <= 2 and isinstance(value, dict)) or (has_header and _is_table_list(value)):
            return self._with_sections(_sections(keys, value), may_lead=True)
        own = [child for child in holder.children.values() if self.text[child.head] != "["]
        last = max(own, key=lambda node: node.end, default=holder)
        at = self._next_line(last.end) if own or keys[:-1] else self._line_start(0)
        opening = "\n" if at == len(self.text) and self.text[-1:] not in ("", "\n") else ""
        return self._splice(at, at, opening + self._indent(last.head) + pairs({str(keys[-1]): value}))

    def _extended(self, keys: Keys, value: Any, must_be_last: bool) -> tuple[str, int]:
        old = self.get(keys)
        if self._is_inline(keys):
            return self._with_item(self._node(keys), _inline(value)), len(old)
        return self._with_sections(_sections(keys, [value]), may_lead=False), len(old)

    def _with_item(self, holder: Node, item: str) -> str:
        """Nothing in the list is written anew, so its comments stay."""
        if not holder.children:
            return self._splice(holder.start + 1, holder.start + 1, item)
        last = max(holder.children.values(), key=lambda node: node.end)
        if rest := _COMMA_AND_LINE_END.match(self.text, last.end):
            return self._splice(rest.end(), rest.end(), f"{self._indent(last.start)}{item},\n")
        return self._splice(last.end, last.end, f", {item}")

    def _removed(self, keys: Keys) -> str:
        if self._is_inline(keys[:-1]):
            self._spare_comments(keys[:-1])
            rest = self.get(keys[:-1]).copy()
            del rest[keys[-1]]
            return self._replaced(keys[:-1], rest)
        # Piece by piece, so that the comments between them stay.
        text = self.text
        for start, end in sorted(set(self._pieces(self._node(keys))), reverse=True):
            text = cut(text, start, end)
        return text

    def _renamed(self, keys: Keys, name: str) -> str:
        """It stands in each header, or before each `=`, of what it holds."""
        text, old = self.text, re.compile(rf"(?<![\w-]){re.escape(str(keys[-1]))}(?![\w-])")
        for start, end in sorted(set(self._pieces(self._node(keys))), reverse=True):
            if found := old.search(text[start:end].partition("=")[0]):
                text = text[: start + found.start()] + name + text[start + found.end() :]
        return text

    def _pieces(self, node: Node) -> Iterator[tuple[int, int]]:
        if node.head != node.start:
            yield node.head, node.end
            return
        if header := _HEADER.match(self.text, node.head):
            yield header.span()
        for child in node.children.values():
            yield from self._pieces(child)

    def _is_inline(self, keys: Keys) -> bool:
        node = self._node(keys)
        return bool(keys) and (node.head != node.start or self.text[node.start] == "{")

    def _with_sections(self, sections: Iterator[str], *, may_lead: bool) -> str:
        new, end = "\n".join(sections), len(self.text)
        if not self.text.strip(BOM):
            return self._splice(end, end, new)
        if self.text.endswith("\n"):
            return self._splice(end, end, new if self.text.endswith(("\n\n", "\n\r\n")) else f"\n{new}")
        # Ending the last line would change it.
        heads = [node.head for node in self._node(()).children.values() if self.text[node.head] == "["]
        if not (heads and may_lead):
            return self._splice(end, end, f"\n\n{new}")
        at = self._line_start(max(heads))
        while at > 1 and self.text[self._line_start(at - 1) : at].lstrip().startswith("#"):
            at = self._line_start(at - 1)
        return self._splice(at, at, f"{new}\n")
