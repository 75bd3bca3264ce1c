"""Changes single values in a settings file, and leaves every other byte."""

from __future__ import annotations

import json
from abc import ABC, abstractmethod
from collections.abc import Callable, Sequence
from typing import Any

from driftgate.base.errors import ParseError, Unwritable
from driftgate.base.pattern import lazy_regex
from driftgate.formats.document import Document, Keys, Node
from driftgate.formats.text import BOM, shared_end, shared_start

_CHARACTER = lazy_regex(r"(?s)\\u[dD][89abAB]..\\u....|\\u....|\\U.{8}|\\.|.")


def line_end(text: str) -> str:
    return "\r\n" if text[: text.find("\n") + 1].endswith("\r\n") else "\n"


def cut(text: str, start: int, end: int) -> str:
    """The text without this span, and without its line if nothing else is on it."""
    first, last = text.rfind("\n", 0, start) + 1, text.find("\n", end) + 1 or len(text)
    is_alone = not (text[first:start] + text[end:last]).strip()
    return text[:first] + text[last:] if is_alone else text[:start] + text[end:]


def editor_for(path: str, text: str, *, trailing_commas: bool = False) -> Editor:
    """For a JSON or TOML file, which may be empty."""
    from driftgate.formats.json_editor import JsonEditor
    from driftgate.formats.toml_editor import TomlEditor

    if path.endswith(".toml"):
        return TomlEditor(path, text)
    return JsonEditor(path, text if text.strip(f" \t\r\n{BOM}") else text + "{}\n", trailing_commas=trailing_commas)


class Editor(ABC):
    """Each splice is parsed again, and stands only if the file then means what it did, but for that one value."""

    def __init__(self, path: str, text: str) -> None:
        self.path = path
        self.newline = line_end(text)
        try:
            self.document = self._parse(text)
        except ParseError as error:
            raise Unwritable(f"{path} does not parse: {error.reason}") from None

    @property
    def text(self) -> str:
        return self.document.text

    def get(self, keys: Keys) -> Any:
        value = self.document.value
        for key in keys:
            is_item = isinstance(value, list) and isinstance(key, int) and key < len(value)
            value = value[key] if is_item else value.get(key) if isinstance(value, dict) else None
        return value

    def written(self, keys: Keys) -> list[str]:
        """The pieces of text that make up a value."""
        nodes = [self._node(keys)]
        for node in nodes:
            nodes += (child for child in node.children.values() if not node.head <= child.head < node.end)
        return [self.text[node.head : node.end] for node in nodes]

    def assign(self, keys: Keys, value: Any) -> None:
        """Give `keys` this value, touching only what differs."""
        old, holder = self.get(keys), self.get(keys[:-1])
        if isinstance(old, dict) and isinstance(value, dict):
            for key, child in value.items():
                self.assign((*keys, key), child)
            for key in old.keys() - value.keys():
                self.remove((*keys, key))
        elif isinstance(old, list) and isinstance(value, list) and len(old) == len(value):
            for index, child in enumerate(value):
                self.assign((*keys, index), child)
        elif holder is None:
            self.assign(keys[:-1], {keys[-1]: value})
        elif self.document.node(*keys):
            if old != value:
                self._spare_comments(keys)
                text = self._retyped(keys, old, value) or self._replaced(keys, value)
                self._accept(text, keys, lambda table: table.__setitem__(keys[-1], value))
        elif isinstance(holder, dict):
            self._accept(self._added(keys, value), keys, lambda table: table.__setitem__(keys[-1], value))
        else:
            raise self._refusal(keys[:-1])

    def append(self, keys: Keys, value: Any, *, must_be_last: bool = False) -> None:
        """Add an item to a list: at its end, unless the start spares an old line and may be used."""
        old = self.get(keys)
        if old is None:
            self.assign(keys, [value])
        elif isinstance(old, list):
            text, index = self._extended(keys, value, must_be_last)
            self._accept(text, (*keys, index), lambda items: items.insert(index, value))
        else:
            raise self._refusal(keys)

    def extend(self, keys: Keys, values: Sequence[Any], *, must_be_last: bool = False) -> None:
        """As `append` for each, to a list that has items."""
        for value in values:
            self.append(keys, value, must_be_last=must_be_last)

    def remove(self, keys: Keys) -> None:
        self._spare_comments(keys)
        self._accept(self._removed(keys), keys, lambda holder: holder.pop(keys[-1]))

    def rename(self, keys: Keys, name: str) -> None:
        """Give a key another name, in its place."""
        if name in self.get(keys[:-1]):
            raise Unwritable(f"{self.path} has `{name}` too")
        self._accept(self._renamed(keys, name), keys, lambda table: table.__setitem__(name, table.pop(keys[-1])))

    def _retyped(self, keys: Keys, old: Any, new: Any) -> str | None:
        """A string in which only what differs is written anew, so that its quotes and its other escapes stay."""
        node = self._node(keys)
        mark, inner = self.text[node.start], self.text[node.start + 1 : node.end - 1]
        if not (isinstance(old, str) and isinstance(new, str)) or "\n" in new:
            return None
        units = list(inner) if mark == "'" else _CHARACTER.findall(inner)
        if len(units) != len(old) or (mark == "'" and ("'" in new or not new.isprintable())):
            return None
        start = shared_start(old, new)
        kept = shared_end(old[start:], new[start:])
        middle = new[start : len(new) - kept]
        middle = middle if mark == "'" else json.dumps(middle, ensure_ascii=False)[1:-1]
        return self._splice(node.start + 1, node.end - 1, "".join((*units[:start], middle, *units[len(old) - kept :])))

    def _spare_comments(self, keys: Keys) -> None:
        """Refuse to overwrite a list or an inline table that has a comment between its values."""
        nodes = [self._node(keys)]
        for node in nodes:
            is_holder = node.children or self.text[node.start] in "[{"
            if is_holder and (node.head != node.start or self.text[node.start] == "{"):
                children = sorted(node.children.values(), key=lambda child: child.head)
                starts = (node.start, *(child.end for child in children))
                ends = (*(child.head for child in children), node.end)
                if any(mark in self.text[start:end] for start, end in zip(starts, ends, strict=True) for mark in "#/"):
                    raise Unwritable(
                        f"a comment in {self.path} would be lost with the value around it; edit it by hand"
                    )
            nodes += node.children.values()

    def _accept(self, text: str, keys: Keys, change_holder: Callable[[Any], object]) -> None:
        expected = holder = self._parse(self.text).value
        for key in keys[:-1]:
            holder = holder[key]
        change_holder(holder)
        try:
            document = self._parse(text)
        except ParseError:
            raise self._refusal(keys) from None
        if document.value != expected:
            raise self._refusal(keys)
        self.document = document

    def _refusal(self, keys: Keys) -> Unwritable:
        return Unwritable(f"`{keys[0]}` in {self.path} is written in a way that cannot be changed safely")

    def _node(self, keys: Keys) -> Node:
        node = self.document.node(*keys)
        assert node
        return node

    def _splice(self, start: int, end: int, new: str) -> str:
        return self.text[:start] + new.replace("\n", self.newline) + self.text[end:]

    def _line_start(self, offset: int) -> int:
        return self.text.rfind("\n", 0, offset) + 1 or int(self.text.startswith(BOM))

    def _next_line(self, offset: int) -> int:
        return self.text.find("\n", offset) + 1 or len(self.text)

    def _indent(self, offset: int) -> str:
        line = self.text[self._line_start(offset) : offset]
        return line[: len(line) - len(line.lstrip(" \t"))]

    @abstractmethod
    def _parse(self, text: str) -> Document: ...

    @abstractmethod
    def _replaced(self, keys: Keys, value: Any) -> str: ...

    @abstractmethod
    def _added(self, keys: Keys, value: Any) -> str: ...

    @abstractmethod
    def _extended(self, keys: Keys, value: Any, must_be_last: bool) -> tuple[str, int]:
        """The new text, and the index that the item has in it."""

    @abstractmethod
    def _removed(self, keys: Keys) -> str: ...

    @abstractmethod
    def _renamed(self, keys: Keys, name: str) -> str: ...
