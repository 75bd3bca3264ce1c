"""A parsed file whose positions are worked out only when somebody asks for one."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import cached_property
from typing import Any

from driftgate.base.errors import MAX_DEPTH, too_deep
from driftgate.formats.text import Positions

Key = str | int
Keys = tuple[Key, ...]


class Node:
    """Where one value is written: `head` is the offset of its key, `start` and `end` bound the value."""

    __slots__ = ("children", "end", "head", "is_repeat", "start")

    def __init__(self, head: int, start: int, end: int) -> None:
        self.head = head
        self.start = start
        self.end = end
        self.is_repeat = False
        self.children: dict[Key, Node] = {}


class Document:
    """`value` is plain data. A key path such as `("hooks", "Stop", 0)` leads to its place in `text`."""

    def __init__(self, text: str, value: Any, locate: Callable[[str], Node]) -> None:
        self.text = text
        self.value = value
        self._locate = locate

    @cached_property
    def _root(self) -> Node:
        return self._locate(self.text)

    @cached_property
    def _positions(self) -> Positions:
        return Positions(self.text)

    def node(self, *keys: Key) -> Node | None:
        node = self._root
        for key in keys:
            if key not in node.children:
                return None
            node = node.children[key]
        return node

    def line(self, *keys: Key) -> int | None:
        """The line of the last key, or of the list item; None when there is no such value."""
        node = self.node(*keys)
        return None if node is None else self._positions.at(node.head)[0]

    def span(self, *keys: Key) -> tuple[int, int] | None:
        """The offsets of the value in `text`, in characters, a BOM included."""
        node = self.node(*keys)
        return None if node is None else (node.start, node.end)

    def repeated(self) -> Iterator[tuple[Key, ...]]:
        """The key paths that are set more than once."""
        waiting: list[tuple[tuple[Key, ...], Node]] = [((), self._root)]
        for keys, node in waiting:
            if node.is_repeat:
                yield keys
            waiting += [((*keys, key), child) for key, child in node.children.items()]


def texts_in(value: object, keys: Keys = ()) -> Iterator[tuple[Keys, str]]:
    """Every string at any depth, with the way to it."""
    if isinstance(value, str):
        yield keys, value
    elif isinstance(value, (dict, list)):
        for key, inner in value.items() if isinstance(value, dict) else enumerate(value):
            yield from texts_in(inner, (*keys, key))


def dotted(keys: Keys) -> str:
    """Without the places in lists."""
    return ".".join(key for key in keys if isinstance(key, str))


def check_depth(value: object) -> None:
    """Refuse data that nests past the limit, so that nothing after the parser has to mind its stack."""
    level = [value]
    for _ in range(MAX_DEPTH + 1):
        containers = [item for item in level if isinstance(item, (dict, list))]
        if not containers:
            return
        level = [child for item in containers for child in (item.values() if isinstance(item, dict) else item)]
    raise too_deep()
