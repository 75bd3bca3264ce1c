"""Splices JSON, with or without comments. An addition is whole new lines wherever the layout allows it."""

from __future__ import annotations

import json
from collections.abc import Sequence
from typing import Any

from driftgate.base.pattern import lazy_regex
from driftgate.formats import jsonc
from driftgate.formats.document import Document, Keys, Node
from driftgate.formats.editor import Editor, cut

_GAP = lazy_regex(r"(?:\s|//[^\n]*|/\*[\s\S]*?\*/)*")
_REST_OF_LINE = lazy_regex(r"(?:[ \t]|/\*(?:[^*\n]|\*(?!/))*\*/)*(?://[^\n]*|\r)?\n")
_INNER_SPACES = lazy_regex(r"[ \t]+(?=\S)")
_FIRST_INDENT = lazy_regex(r'\n([ \t]+)"')


class JsonEditor(Editor):
    def __init__(self, path: str, text: str, *, trailing_commas: bool = False) -> None:
        self._trailing_commas = trailing_commas
        super().__init__(path, text)

    def _parse(self, text: str) -> Document:
        return jsonc.parse(text, comments=True, bom=True, trailing_commas=self._trailing_commas)

    def _replaced(self, keys: Keys, value: Any) -> str:
        node = self._node(keys)
        is_spread = "\n" in self.text[node.start : node.end]
        return self._splice(node.start, node.end, self._dump(value, self._indent(node.head) if is_spread else None))

    def _added(self, keys: Keys, value: Any) -> str:
        return self._inserted(self._node(keys[:-1]), f"{self._dump(keys[-1], None)}: ", [value], must_be_last=False)[0]

    def _extended(self, keys: Keys, value: Any, must_be_last: bool) -> tuple[str, int]:
        return self._inserted(self._node(keys), "", [value], must_be_last)

    def extend(self, keys: Keys, values: Sequence[Any], *, must_be_last: bool = False) -> None:
        """In one splice, as each costs a parse of the file."""
        text, index = self._inserted(self._node(keys), "", values, must_be_last)
        self._accept(text, (*keys, index), lambda items: items.__setitem__(slice(index, index), values))

    def _inserted(self, holder: Node, label: str, values: Sequence[Any], must_be_last: bool) -> tuple[str, int]:
        if not holder.children:
            return self._filled(holder, label, values[0]), 0
        count, last = len(holder.children), max(holder.children.values(), key=lambda node: node.end)
        indent = self._indent(last.head)
        entry = label + f",\n{indent}".join(self._dump(value, indent) for value in values)
        after_last, after_opener = (_REST_OF_LINE.match(self.text, at) for at in (last.end, holder.start + 1))
        last_line = self.text[self._line_start(last.end) : self._next_line(last.end)].rstrip("\r\n")
        if last_line == entry.rpartition("\n")[2]:
            # Ours ends in the same line, so the old one lives on as our last.
            return self._splice(last.end, last.end, f",\n{indent}{entry}"), count
        if after_opener and not must_be_last:
            return self._splice(after_opener.end(), after_opener.end(), f"{indent}{entry},\n"), 0
        if after_last:
            return self._splice(after_last.end(), after_last.end(), f"{indent},\n{indent}{entry}\n"), count
        return self._splice(last.end, last.end, "".join(f", {label}{self._dump(one, None)}" for one in values)), count

    def _filled(self, holder: Node, label: str, value: Any) -> str:
        outer = self._indent(holder.start)
        inner = outer + self._unit()
        entry = f"{inner}{label}{self._dump(value, inner)}\n"
        if after_opener := _REST_OF_LINE.match(self.text, holder.start + 1):
            return self._splice(after_opener.end(), after_opener.end(), entry)
        return self._splice(holder.start + 1, holder.start + 1, f"\n{entry}{outer}")

    def _removed(self, keys: Keys) -> str:
        node = self._node(keys)
        comma = self._after_gap(node.end)
        if self.text[comma] == ",":
            return cut(self.text, node.head, self._next_on_line(comma + 1))
        text = cut(self.text, node.head, node.end)
        earlier = [other.end for other in self._node(keys[:-1]).children.values() if other.end <= node.head]
        if not earlier:
            return text
        comma = self._after_gap(max(earlier))
        if not self.text[comma + 1 : node.head].strip(" \t"):
            return self._splice(comma, node.end, "")
        return text[:comma] + text[comma + 1 :]

    def _next_on_line(self, offset: int) -> int:
        """Past the spaces, if more follows them on this line."""
        spaces = _INNER_SPACES.match(self.text, offset)
        return spaces.end() if spaces else offset

    def _renamed(self, keys: Keys, name: str) -> str:
        head = self._node(keys).head
        return self._splice(head, json.JSONDecoder().raw_decode(self.text, head)[1], self._dump(name, None))

    def _after_gap(self, offset: int) -> int:
        gap = _GAP.match(self.text, offset)
        return gap.end() if gap else offset

    def _unit(self) -> str:
        first = _FIRST_INDENT.search(self.text)
        return first[1] if first else "  "

    def _dump(self, value: Any, indent: str | None) -> str:
        """On one line, or spread over lines that go on at `indent`."""
        if indent is None:
            return json.dumps(value, ensure_ascii=False)
        return json.dumps(value, ensure_ascii=False, indent=self._unit()).replace("\n", f"\n{indent}")
